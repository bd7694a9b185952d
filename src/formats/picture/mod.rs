//! An SVG picture of plans and routes on a map.

mod ground;
mod legend;
mod shapes;
mod view;

use glam::DVec2;
use svg::Document;
use svg::node::element::{Circle, Group, Rectangle, Text};

use crate::geometry::{PieceKind, Position};
use crate::map::Grid;
use crate::request::Options;
use crate::route::Drawing;
pub use ground::Garden;
use legend::Legend;
use shapes::{Pen, circle, text};
use view::View;

const MARGIN: f64 = 24.0;
const LINE_HEIGHT: f64 = 18.0;
const NARROWEST: f64 = 720.0;
/// The length of an arrowhead, and the least distance between two, in pixels.
const ARROW: (f64, f64) = (7.0, 16.0);

const BLUE: &str = "#1259b8";
const RED: &str = "#e01020";
const PLAN: Pen = Pen::new("plan", [0xb9, 0xa0, 0x7a], 1.0);
const UNCUT: Pen = Pen::new("uncut grass", [0xf2, 0xd0, 0x2c], 3.0);
const SKIPPED: Pen = Pen { dashes: "3 4", ..Pen::new("skipped", [0xe0, 0x10, 0x20], 2.0) };
const TIGHT: Pen = Pen { opacity: 0.6, ..Pen::new("tight", [0xff, 0x9a, 0x80], 6.0) };
const BACKWARDS: Pen = Pen { dashes: "2 4", ..Pen::new("backwards", [0xe0, 0x30, 0xd0], 2.5) };
const BODY: Pen = Pen::new("body", [0x60, 0x60, 0x60], 1.5);

/// What to draw. Positions are in the map's frame.
#[derive(Default)]
pub struct Picture {
    pub caption: Vec<String>,
    /// Whether rows count upwards, as on a robot's map, and not downwards, as in a text grid.
    pub y_up: bool,
    pub whole_map: bool,
    /// They say which cells are drawn as occupied.
    pub options: Options,
    pub garden: Option<Garden>,
    pub plans: Vec<Vec<Position>>,
    pub routes: Vec<Drawing>,
    /// Places with a name, which is shown in place of the waypoints' numbers.
    pub labels: Vec<(Position, String)>,
    pub faults: Vec<Position>,
}

impl Picture {
    pub fn to_svg(&self, grid: &Grid) -> String {
        let strokes = self.strokes();
        let shown = strokes.iter().flat_map(|(_, lines)| lines).flatten().chain(self.each(|route| &route.waypoints));
        let shown = shown.chain(&self.faults).chain(self.labels.iter().map(|label| &label.0));
        let view = View::around(grid, self.y_up, shown.copied().filter(|_| !self.whole_map));
        let map = view.size();
        let width = (map.x.max(NARROWEST) + 2.0 * MARGIN).ceil();
        let caption: Vec<_> =
            self.caption.iter().flat_map(|line| textwrap::wrap(line, (width / 8.0) as usize)).collect();
        let top = MARGIN + LINE_HEIGHT * (caption.len() as f64 + 0.7);

        let mut legend = Legend::new(&view, width - 2.0 * MARGIN);
        let ground = ground::draw(&view, self.options.thresholds(grid), self.garden.as_ref(), &mut legend);
        let mut scene = Group::new().set("transform", format!("translate({MARGIN} {top})")).add(ground);
        for (pen, lines) in &strokes {
            scene = scene.add(pen.draw(lines.iter().map(|line| line.iter().filter_map(|&at| view.pixel(at)))));
            legend.add_line(*pen);
        }
        let scene = scene.add(self.arrows(&view)).add(self.marks(&view, &mut legend)).add(self.names(&view));
        let height = (top + legend.bottom() + MARGIN).ceil();

        let page = Document::new()
            .set("width", width)
            .set("height", height)
            .set("viewBox", (0, 0, width, height))
            .set("font-family", "DejaVu Sans, sans-serif")
            .set("font-size", 13)
            .set("stroke-linecap", "round")
            .set("stroke-linejoin", "round")
            .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
        let lines =
            (0..).zip(&caption).map(|(n, words)| text(DVec2::new(MARGIN, MARGIN + LINE_HEIGHT * f64::from(n)), words));
        format!("{}\n", lines.fold(page, Document::add).add(scene.add(legend.finish())))
    }

    fn each<'a, T: 'a>(&'a self, part: impl Fn(&'a Drawing) -> &'a Vec<T>) -> impl Iterator<Item = &'a T> {
        self.routes.iter().flat_map(part)
    }

    fn has(&self, kind: PieceKind) -> bool {
        self.routes.iter().any(|route| !route.lines(kind).is_empty())
    }

    /// A pen for each kind of piece. Stripes lie close, so a mowing route has thinner ones.
    fn pens(&self) -> [(PieceKind, Pen); 5] {
        let is_mowing = self.has(PieceKind::Stripe);
        Drawing::KINDS.map(|(kind, name, colour)| {
            let is_fine = is_mowing && matches!(kind, PieceKind::Stripe | PieceKind::Turn);
            (kind, Pen::new(name, colour, if is_fine { 1.3 } else { 2.4 }))
        })
    }

    /// The lines that each pen draws, from the lowest layer up.
    fn strokes(&self) -> Vec<(Pen, Vec<Vec<Position>>)> {
        let legs = |part: fn(&Drawing) -> &Vec<[Position; 2]>| joined(self.each(part).copied());
        let outline = |route: &Drawing| route.body.iter().chain(route.body.first()).copied().collect();
        let below = [
            (UNCUT, legs(|route| &route.uncut)),
            (TIGHT, legs(|route| &route.tight_legs)),
            (PLAN, self.plans.clone()),
            (SKIPPED, legs(|route| &route.skipped)),
        ];
        let kinds =
            self.pens().map(|(kind, pen)| (pen, joined(self.routes.iter().flat_map(|route| route.lines(kind)))));
        let above = [(BACKWARDS, legs(|route| &route.backwards)), (BODY, self.routes.iter().map(outline).collect())];
        let strokes = below.into_iter().chain(kinds).chain(above);
        strokes.filter(|stroke| stroke.1.iter().any(|line| !line.is_empty())).collect()
    }

    fn arrows(&self, view: &View) -> Group {
        let (mut group, mut taken) = (Group::new(), std::collections::HashSet::new());
        for (kind, pen) in self.pens().into_iter().rev() {
            let arrows = self.routes.iter().flat_map(|route| route.arrows(kind, ARROW.0 / view.pixels_a_metre()));
            let mut has_room = |tip: DVec2| taken.insert((tip / ARROW.1).as_ivec2());
            let arrows: Vec<_> = arrows.filter(|arrow| view.pixel(arrow[1]).is_some_and(&mut has_room)).collect();
            group = group.add(pen.draw(arrows.iter().map(|arrow| arrow.iter().filter_map(|&at| view.pixel(at)))));
        }
        group
    }

    fn marks(&self, view: &View, legend: &mut Legend) -> Group {
        let dot: fn(DVec2) -> Circle = |at| circle(at, 2.5, BLUE, "white", 0.8);
        let kinds = [
            ("waypoint", self.each(|route| &route.waypoints).collect::<Vec<_>>(), dot),
            ("via point", self.each(|route| &route.via_points).collect(), |at| {
                circle(at, 5.5, "#8c33bf", "white", 1.5)
            }),
            ("sharp turn", self.each(|route| &route.sharp_turns).collect(), |at| circle(at, 5.0, "none", RED, 1.6)),
            ("fault", self.faults.iter().collect(), |at| circle(at, 11.0, "none", RED, 3.5)),
        ];
        let mut group = Group::new();
        for (name, places, mark) in kinds.into_iter().filter(|kind| !kind.1.is_empty()) {
            let mut pixels: Vec<_> = places.into_iter().filter_map(|&at| view.pixel(at)).collect();
            pixels.dedup_by(|a, b| a.distance(*b) < 2.0);
            group = pixels.into_iter().map(mark).fold(group, Group::add);
            legend.add(name, 18.0, |at| mark(at + DVec2::X * 9.0));
        }
        group
    }

    /// The labels or the waypoints' numbers, and then the garden's names. One that would cover another is left out.
    fn names(&self, view: &View) -> Group {
        // Numbers would hide the arcs, and are not those of the waypoints that split them.
        let are_numbered = self.labels.is_empty() && !self.has(PieceKind::Turn);
        let numbers = self.each(|route| &route.waypoints).filter(|_| are_numbered).enumerate();
        let ringed = self.labels.iter().cloned().chain(numbers.map(|(number, &at)| (at, number.to_string())));
        let areas = self.garden.iter().flat_map(|garden| &garden.names).filter(|name| view.shows(name.0)).cloned();
        let (mut group, mut taken) = (Group::new(), Vec::<(DVec2, f64)>::new());
        for (is_ringed, (position, words)) in ringed.map(|one| (true, one)).chain(areas.map(|one| (false, one))) {
            let (Some(at), half) = (view.pixel(position), shapes::width_of(&words) / 2.0) else { continue };
            let middle = at.with_x(at.x.min(view.size().x - half).max(half));
            let middle = middle + DVec2::Y * if is_ringed { -10.0 } else { 18.0 };
            let is_apart = |&(other, reach): &(DVec2, f64)| {
                (other.x - middle.x).abs() > reach + half + 8.0 || (other.y - middle.y).abs() > 16.0
            };
            if taken.iter().all(is_apart) {
                taken.push((middle, half));
                group = is_ringed.then(|| circle(at, 5.0, "white", BLUE, 2.5)).into_iter().fold(group, Group::add);
                group = group.add(label(middle, &words));
            }
        }
        group
    }
}

fn label(middle: DVec2, words: &str) -> Text {
    let label = text(middle, words).set("text-anchor", "middle");
    label.set("stroke", "white").set("stroke-width", 3).set("paint-order", "stroke")
}

/// Makes one line of those that follow on from each other.
fn joined(legs: impl Iterator<Item = [Position; 2]>) -> Vec<Vec<Position>> {
    let mut lines: Vec<Vec<Position>> = Vec::new();
    for [start, end] in legs {
        let meets = |&last: &Position| DVec2::from(last).abs_diff_eq(start.into(), 1e-6);
        match lines.last_mut().filter(|line| line.last().is_some_and(meets)) {
            Some(line) => line.push(end),
            None => lines.push(vec![start, end]),
        }
    }
    lines
}
