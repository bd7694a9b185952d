//! An SVG picture of plans and routes on a map.

mod shapes;
mod view;

use glam::DVec2;
use svg::Document;
use svg::node::element::{Group, Image, Rectangle};

use crate::map::Grid;
use crate::request::Options;
use crate::route::Drawing;
use shapes::{Pen, circle, text};
use view::View;

type Position = (f64, f64);

const MARGIN: f64 = 24.0;
const LINE_HEIGHT: f64 = 18.0;
const NARROWEST: f64 = 720.0;

const BLUE: &str = "#1259b8";
const RED: &str = "#e01020";
const PLAN: Pen = Pen::new("plan", "#d9730d", 1.2);
const LEGS: Pen = Pen::new("legs", BLUE, 2.5);
const ARCS: Pen = Pen::new("arcs", "#00a5c8", 3.0);
const TIGHT: Pen = Pen::new("tight", "#ffb300", 3.0);
const BODY: Pen = Pen::new("body", "#202020", 1.5);
const WITHDRAWN: Pen = Pen { dashes: "4 5", ..Pen::new("withdrawn", "#8a93a0", 1.5) };
const TRACK: Pen = Pen { opacity: 0.55, ..Pen::new("track driven", "#58b368", 8.0) };

/// What to draw. Positions are in the map's frame.
#[derive(Default)]
pub struct Picture {
    pub caption: Vec<String>,
    /// Whether rows count upwards, as on a robot's map, and not downwards, as in a text grid.
    pub y_up: bool,
    pub whole_map: bool,
    /// They say which cells are drawn as occupied.
    pub options: Options,
    pub plans: Vec<Vec<Position>>,
    pub routes: Vec<Drawing>,
    pub withdrawn: Vec<Vec<Position>>,
    pub track: Vec<Position>,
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
        let height = (top + map.y + 2.0 * MARGIN).ceil();

        let backdrop = Image::new()
            .set("width", map.x.round())
            .set("height", map.y.round())
            .set("preserveAspectRatio", "none")
            .set("href", view.backdrop(self.options.thresholds(grid)));
        let mut scene = Group::new().set("transform", format!("translate({MARGIN} {top})")).add(backdrop);
        for (pen, lines) in &strokes {
            scene = scene.add(pen.draw(lines.iter().map(|line| line.iter().filter_map(|&at| view.pixel(at)))));
        }
        let scene = scene.add(self.marks(&view)).add(self.legend(&view, strokes.iter().map(|stroke| stroke.0)));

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
        format!("{}\n", lines.fold(page, Document::add).add(scene))
    }

    fn each<'a, T: 'a>(&'a self, part: impl Fn(&'a Drawing) -> &'a Vec<T>) -> impl Iterator<Item = &'a T> {
        self.routes.iter().flat_map(part)
    }

    /// The lines that each pen draws, from the lowest layer up.
    fn strokes(&self) -> Vec<(Pen, Vec<Vec<Position>>)> {
        let legs = |kind: fn(&Drawing) -> &Vec<[Position; 2]>| {
            let mut lines: Vec<Vec<Position>> = Vec::new();
            for &[start, end] in self.each(kind) {
                match lines.last_mut().filter(|line| line.last() == Some(&start)) {
                    Some(line) => line.push(end),
                    None => lines.push(vec![start, end]),
                }
            }
            lines
        };
        let outline = |route: &Drawing| route.body.iter().chain(route.body.first()).copied().collect();
        let strokes = [
            (TRACK, vec![self.track.clone()]),
            (WITHDRAWN, self.withdrawn.clone()),
            (PLAN, self.plans.clone()),
            (LEGS, legs(|route| &route.lines)),
            (ARCS, legs(|route| &route.arcs)),
            (TIGHT, legs(|route| &route.tight_legs)),
            (BODY, self.routes.iter().map(outline).collect()),
        ];
        strokes.into_iter().filter(|stroke| stroke.1.iter().any(|line| !line.is_empty())).collect()
    }

    fn marks(&self, view: &View) -> Group {
        let pixels = |positions: &mut dyn Iterator<Item = &Position>| {
            let mut pixels: Vec<_> = positions.filter_map(|&at| view.pixel(at)).collect();
            pixels.dedup_by(|a, b| a.distance(*b) < 2.0);
            pixels.into_iter()
        };
        let is_rounded = self.each(|route| &route.arcs).next().is_some();
        let dot = |at| circle(at, if is_rounded { 2.2 } else { 3.5 }, BLUE, "white", 0.8);
        let marks = (pixels(&mut self.each(|route| &route.waypoints)).map(dot))
            .chain(pixels(&mut self.each(|route| &route.via_points)).map(via_point))
            .chain(pixels(&mut self.each(|route| &route.sharp_turns)).map(sharp_turn))
            .chain(pixels(&mut self.faults.iter()).map(|at| circle(at, 13.0, "none", RED, 3.5)));
        let mut group = marks.fold(Group::new(), Group::add);

        // Numbers would hide the arcs, and are not those of the waypoints that split them.
        let numbers = self.each(|route| &route.waypoints).filter(|_| self.labels.is_empty() && !is_rounded);
        let numbers = numbers.enumerate().map(|(number, &at)| (at, number.to_string()));
        let mut labelled: Vec<DVec2> = Vec::new();
        for (position, label) in self.labels.iter().cloned().chain(numbers) {
            // A label that would cover another is left out.
            let is_clear = |at: &DVec2| labelled.iter().all(|other| other.distance(*at) > 20.0);
            let Some(at) = view.pixel(position).filter(is_clear) else { continue };
            labelled.push(at);
            let label = text(at - DVec2::new(0.0, 10.0), &label).set("text-anchor", "middle");
            let label = label.set("stroke", "white").set("stroke-width", 3).set("paint-order", "stroke");
            group = group.add(circle(at, 5.0, "white", BLUE, 2.5)).add(label);
        }
        group
    }

    fn legend(&self, view: &View, pens: impl Iterator<Item = Pen>) -> Group {
        let magnitude = 10_f64.powf((100.0 / view.pixels_a_metre()).log10().floor());
        let fits = |metres: &f64| metres * view.pixels_a_metre() <= 100.0;
        let metres = [5.0, 2.0].map(|digit| digit * magnitude).into_iter().find(fits).unwrap_or(magnitude);

        let (mut legend, mut at) = (Group::new(), DVec2::new(0.0, view.size().y + MARGIN));
        let mut key = |name: &str, length: f64, sample: &dyn Fn(DVec2) -> Box<dyn svg::Node>| {
            legend = std::mem::take(&mut legend).add(sample(at)).add(text(at + DVec2::new(length + 6.0, 4.0), name));
            at.x += length + 7.0 * name.len() as f64 + 22.0;
        };
        let mut line_key = |name: &str, pen: Pen, length: f64| {
            key(name, length, &|at| pen.draw([[at, at + DVec2::X * length].into_iter()].into_iter()).into());
        };
        line_key(&format!("{} m", metres as f32), Pen::new("", "black", 3.0), metres * view.pixels_a_metre());
        pens.for_each(|pen| line_key(pen.name, pen, 18.0));
        if self.each(|route| &route.sharp_turns).next().is_some() {
            key("sharp turn", 8.0, &|at| sharp_turn(at).into());
        }
        if self.each(|route| &route.via_points).next().is_some() {
            key("via point", 8.0, &|at| via_point(at).into());
        }
        legend
    }
}

fn sharp_turn(at: DVec2) -> svg::node::element::Circle {
    circle(at, 6.0, "none", RED, 2.0)
}

fn via_point(at: DVec2) -> svg::node::element::Circle {
    circle(at, 5.5, "#8c33bf", "white", 1.5)
}
