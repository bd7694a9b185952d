//! An SVG picture of what really happened in some runs, one above the other.

use glam::DVec2;
use svg::Document;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Group, Path, Rectangle, Text};

use super::grass::TUFT;
use super::logbook::MarkKind;
use super::{Lawn, runs};
use crate::geometry::{self, Polygon};
use crate::map::FREE;

/// In pixels.
const PANEL: DVec2 = DVec2::new(780.0, 450.0);
const MARGIN: f64 = 20.0;
const HEADING: f64 = 34.0;

const HEDGE: &str = "#3f5544";
const UNCUT: &str = "#6fae4e";
const BED: &str = "#8a6a4a";
const RED: &str = "#e01020";
const TRACKS: [(MarkKind, &str, &str); 3] = [
    (MarkKind::Mowing, "mowing", "#1259b8"),
    (MarkKind::Crossing, "blade off", "#e07b00"),
    (MarkKind::Reversing, "backwards", "#a02fc0"),
];

/// Takes each run with its name.
pub fn picture(runs: &[(&str, &Lawn)]) -> String {
    let row = HEADING + PANEL.y;
    let size = DVec2::new(PANEL.x + 2.0 * MARGIN, row * runs.len() as f64 + 2.0 * MARGIN);
    let page = Document::new()
        .set("width", size.x)
        .set("height", size.y)
        .set("viewBox", (0, 0, size.x, size.y))
        .set("font-family", "DejaVu Sans, sans-serif")
        .set("font-size", 14)
        .set("stroke-linejoin", "round")
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
    let panels = runs.iter().zip(1..).map(|(&(name, lawn), number)| {
        let caption = text(DVec2::new(0.0, -9.0), &format!("{name}: {}", lawn.logbook));
        panel(lawn).add(caption).set("transform", format!("translate({MARGIN} {})", row * f64::from(number) - PANEL.y))
    });
    format!("{}\n", panels.fold(page, Document::add).add(legend(size.y - MARGIN + 4.0)))
}

fn panel(lawn: &Lawn) -> Group {
    let (garden, log, placement) = (&lawn.garden, &lawn.logbook, lawn.garden.ground.placement());
    let in_metres = |col: f64, row: f64| DVec2::from(placement.to_world(DVec2::new(col, row)));
    let edge = geometry::corners_of((DVec2::ZERO, garden.ground.size().as_dvec2())).map(|at| in_metres(at.x, at.y));
    let (low, high) = geometry::bounds(edge);
    let scale = (PANEL / (high - low)).min_element();
    let pixel = |at: DVec2| DVec2::new(at.x - low.x, high.y - at.y) * scale;
    let area = |outline: &Polygon, fill| lines([outline.0.iter().copied().map(pixel)], "none", 0.0).set("fill", fill);

    let solid = garden.ground.values().chunks(garden.ground.cols()).zip(0..).flat_map(|(values, row)| {
        let is_solid: Vec<_> = values.iter().map(|&value| value != FREE).collect();
        let at = |col: usize| pixel(in_metres(col as f64, f64::from(row) + 0.5));
        runs(&is_solid).map(|run| [at(run.start), at(run.end)]).collect::<Vec<_>>()
    });
    // The rows overlap a little, so that no seam shows between them.
    let mut group = Group::new()
        .add(area(&Polygon(edge.into()), "#f1ede2"))
        .add(area(&garden.lawn, "#e2f2cf"))
        .add(lines(log.grass.uncut_runs().map(|ends| ends.map(pixel)), UNCUT, TUFT * scale + 0.3))
        .add(lines(solid, HEDGE, garden.ground.resolution() * scale + 0.3));
    for bed in &garden.beds {
        group = group.add(circle(pixel(bed.centre), bed.radius * scale).set("fill", BED));
    }
    let track: Vec<_> = log.marks.iter().filter(|mark| TRACKS.iter().any(|track| track.0 == mark.kind)).collect();
    let steps: Vec<_> = track.windows(2).collect();
    for (kind, _, colour) in TRACKS {
        let parts = steps.chunk_by(|a, b| a[1].kind == b[1].kind).filter(|part| part[0][1].kind == kind);
        let parts = parts.map(|part| [part[0][0]].into_iter().chain(part.iter().map(|step| step[1])));
        group = group.add(lines(parts.map(|marks| marks.map(|mark| pixel(mark.position))), colour, 1.5));
    }
    for mark in &log.marks {
        group = match mark.kind {
            MarkKind::SharpTurn => group.add(sharp_turn(pixel(mark.position))),
            MarkKind::Contact => group.add(contact(pixel(mark.position))),
            _ => group,
        };
    }
    group.add(area(&lawn.chassis.outline(lawn.mower.pose), "#202020").set("fill-opacity", 0.7))
}

fn legend(y: f64) -> Group {
    let (mut group, mut at) = (Group::new(), DVec2::new(MARGIN, y));
    let mut key = |name: &str, sample: &dyn Fn(DVec2) -> Box<dyn svg::Node>| {
        let label = text(at + DVec2::new(22.0, 5.0), name);
        group = std::mem::take(&mut group).add(sample(at + DVec2::X * 8.0)).add(label);
        at.x += 7.5 * name.len() as f64 + 40.0;
    };
    let dash = |at: DVec2, colour, width| lines([[at - DVec2::X * 8.0, at + DVec2::X * 8.0]], colour, width).into();
    for (_, name, colour) in TRACKS {
        key(name, &|at| dash(at, colour, 2.5));
    }
    key("uncut", &|at| dash(at, UNCUT, 10.0));
    key("bed or toy", &|at| circle(at, 6.0).set("fill", BED).into());
    key("sharp turn", &|at| sharp_turn(at).into());
    key("contact", &|at| contact(at).into());
    group
}

fn lines(lines: impl IntoIterator<Item = impl IntoIterator<Item = DVec2>>, colour: &str, width: f64) -> Path {
    let points = lines.into_iter().flat_map(|line| line.into_iter().map(tenths).enumerate());
    let data =
        points.fold(Data::new(), |data, (number, at)| if number == 0 { data.move_to(at) } else { data.line_to(at) });
    Path::new().set("d", data).set("fill", "none").set("stroke", colour).set("stroke-width", width as f32)
}

fn circle(at: DVec2, radius: f64) -> Circle {
    Circle::new().set("cx", tenths(at).0).set("cy", tenths(at).1).set("r", radius as f32)
}

fn sharp_turn(at: DVec2) -> Circle {
    circle(at, 4.0).set("fill", "none").set("stroke", RED).set("stroke-width", 1.5)
}

fn contact(at: DVec2) -> Path {
    lines([DVec2::ONE, DVec2::ONE.perp()].map(|arm| [at - arm * 6.0, at + arm * 6.0]), "black", 2.5)
}

fn text(at: DVec2, words: &str) -> Text {
    Text::new(words).set("x", tenths(at).0).set("y", tenths(at).1)
}

fn tenths(at: DVec2) -> (f64, f64) {
    ((at * 10.0).round() / 10.0).into()
}
