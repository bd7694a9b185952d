//! The grass that the plan's blade cuts and the route's does not.
//!
//! Parallel rows are laid over the lawn, and both blades' strips are cut from each row exactly.

use glam::DVec2;

use crate::geometry::{Pose, Segment, Stroke, direction, douglas_peucker};
use crate::request::{Plan, SpanKind};

/// Rows for each width of the blade.
const ROWS_A_WIDTH: f64 = 10.0;
/// The rows are at this many radians to the longest stripe. At none, a thin wedge could lie between two of them.
const SLANT: f64 = 0.2;
/// On a very long plan the rows are farther apart, so that there are no more crossings than this.
const MOST_CROSSINGS: f64 = 2e6;

#[derive(Default)]
pub struct Uncut {
    /// In square cells.
    pub area: f64,
    /// The parts of rows that are left standing.
    pub strips: Vec<Segment>,
}

/// A part of a row: the row's number, and how far along it the part starts and ends.
type Crossing = (i64, f64, f64);

impl Uncut {
    pub fn new(plan: &Plan, strokes: &[Stroke]) -> Self {
        let half_width = plan.in_cells(plan.spans.cut_width) / 2.0;
        // A route that is made again has the rest of the plan to cut.
        let begins = strokes
            .first()
            .filter(|_| plan.request.settled.is_some_and(|settled| !settled.starts_late))
            .map_or(0.0, |first| first.stretch[0]);
        let mown = plan.spans.list.iter().filter(|span| span.kind == SpanKind::Mowing && span.last as f64 > begins);
        let planned = mown.flat_map(|span| {
            let from = begins.max(span.first as f64);
            let points = [&[plan.point_at(from)], &plan.points[from as usize + 1..=span.last]].concat();
            let corners = douglas_peucker(&points, half_width / 200.0);
            corners.windows(2).map(|ends| Segment { start: points[ends[0]], end: points[ends[1]] }).collect::<Vec<_>>()
        });
        let planned: Vec<_> = planned.collect();
        let Some(longest) = planned.iter().max_by(|a, b| a.length().total_cmp(&b.length())) else {
            return Self::default();
        };
        let heading = direction(SLANT).rotate((longest.end - longest.start).normalize_or(DVec2::X));
        let reach = planned.iter().map(|line| line.length() + 2.0 * half_width).sum::<f64>();
        let spacing = (2.0 * half_width / ROWS_A_WIDTH).max(reach / MOST_CROSSINGS);
        let rows = Rows { frame: Pose { point: longest.start, heading }, spacing, half_width };

        let cutting = strokes.iter().filter(|stroke| stroke.cuts_grass());
        let driven = cutting.flat_map(|stroke| stroke.curve.split(stroke.curve.parts_within(half_width / 50.0)));
        let left =
            without(&rows.covered_by(planned.iter().copied()), &rows.covered_by(driven.map(|part| part.chord())));
        let strip = |&(row, from, to): &Crossing| {
            let [start, end] =
                [from, to].map(|along| rows.frame.place(DVec2::new(along, (row as f64 + 0.5) * spacing)));
            Segment { start, end }
        };
        Self {
            area: left.iter().map(|part| part.2 - part.1).sum::<f64>() * spacing + 0.0,
            // A strip of a few millimetres along a stripe counts, but is not worth drawing.
            strips: left.iter().filter(|part| part.2 - part.1 > half_width / 1.5).map(strip).collect(),
        }
    }
}

struct Rows {
    /// Rows run along its heading.
    frame: Pose,
    spacing: f64,
    half_width: f64,
}

impl Rows {
    /// In order, with none overlapping.
    fn covered_by(&self, lines: impl Iterator<Item = Segment>) -> Vec<Crossing> {
        let mut crossings: Vec<_> = lines.flat_map(|line| self.crossings(line)).collect();
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        crossings.dedup_by(|later, earlier| {
            let overlaps = later.0 == earlier.0 && later.1 <= earlier.2 + 1e-9;
            earlier.2 = if overlaps { earlier.2.max(later.2) } else { earlier.2 };
            overlaps
        });
        crossings
    }

    /// A blade that moves along a line covers a convex shape: two discs, and the sides between them.
    fn crossings(&self, line: Segment) -> impl Iterator<Item = Crossing> {
        let (radius, [start, end]) = (self.half_width, [line.start, line.end].map(|point| self.frame.locate(point)));
        let aside = (end - start).normalize_or_zero().perp() * radius;
        let [first, last] =
            [start.y.min(end.y) - radius, start.y.max(end.y) + radius].map(|y| (y / self.spacing).round() as i64);
        (first..last).filter_map(move |row| {
            let y = (row as f64 + 0.5) * self.spacing;
            let on_disc =
                |centre: DVec2, side: f64| centre.x + side * (radius * radius - (y - centre.y).powi(2)).sqrt();
            let on_side = |by: DVec2| {
                let share = (y - start.y - by.y) / (end.y - start.y);
                if (0.0..=1.0).contains(&share) { start.x + by.x + share * (end.x - start.x) } else { f64::NAN }
            };
            // `min` and `max` pass over what is not a number, which is what misses the row.
            let from = on_disc(start, -1.0).min(on_disc(end, -1.0)).min(on_side(aside)).min(on_side(-aside));
            let to = on_disc(start, 1.0).max(on_disc(end, 1.0)).max(on_side(aside)).max(on_side(-aside));
            (from < to).then_some((row, from, to))
        })
    }
}

fn without(some: &[Crossing], mut others: &[Crossing]) -> Vec<Crossing> {
    let mut left = Vec::new();
    for &(row, mut from, to) in some {
        others = &others[others.iter().take_while(|other| (other.0, other.2) <= (row, from)).count()..];
        for other in others.iter().take_while(|other| other.0 == row && other.1 < to) {
            left.extend((other.1 > from).then_some((row, from, other.1)));
            from = other.2;
        }
        left.extend((to > from).then_some((row, from, to)));
    }
    left.retain(|part| part.2 - part.1 > 1e-6);
    left
}
