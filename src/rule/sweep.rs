//! The cells that a moving body comes near, and how near.
//!
//! Two shapes that start apart come closest where a corner of one passes a side of the other. Along a curve each
//! corner moves on a line or an arc, so that distance is exact.

use std::ops::ControlFlow::{self, Continue};

use glam::{DVec2, IVec2};

use crate::geometry::{Arc, Block, Curve, HALF_DIAGONAL, Polygon, Pose, SLACK, Segment, Stroke, bounds, direction};
use crate::map::Index;
use crate::request::Footprint;

/// Radians turned in each part of a curve. A box round a short part holds few cells that the body misses.
const TURN_A_PART: f64 = 0.4;

/// Visits the cells of an index that the body comes nearer to than `within`, with the gap. Each visit gives the gap that
/// matters from then on. A cell may be visited twice.
pub fn sweep<T>(
    footprint: &Footprint,
    index: &Index,
    stroke: &Stroke,
    mut within: f64,
    mut visit: impl FnMut(IVec2, f64) -> ControlFlow<T, f64>,
) -> ControlFlow<T> {
    let (curve, widest) = (&stroke.curve, within);
    let mut offer = |cell, gap: &dyn Fn(f64) -> Option<f64>| {
        if let Some(gap) = gap(within) {
            within = visit(cell, gap)?;
        }
        Continue(())
    };
    let outline = match footprint {
        Footprint::Polygon(outline) => outline,
        Footprint::Disc(radius) => {
            return index.sweep_curve(curve, radius + widest, |cell, distance| {
                offer(cell, &|within| Some((distance - radius).max(0.0)).filter(|&gap| gap < within))
            });
        }
    };
    let is_open = |curve: &Curve| {
        let margin = outline.reach() + curve.bulge() + widest;
        index.is_clear(Block::around(&[curve.start.point, curve.end.point], margin))
    };
    parts_of(curve).filter(|part| !is_open(part)).try_for_each(|part| {
        let sweep = Sweep::new(outline, part, stroke.is_backwards);
        let (spine, half_width) = sweep.spine();
        index.suspects(spine, half_width + widest, |cell| offer(cell, &|within| sweep.gap(cell, within)))
    })
}

/// The least gap to one cell along a stroke, if that is under `within`.
pub fn gap_along(footprint: &Footprint, stroke: &Stroke, cell: IVec2, within: f64) -> Option<f64> {
    match footprint {
        Footprint::Polygon(outline) => {
            let gap = |part| Sweep::new(outline, part, stroke.is_backwards).gap(cell, within);
            parts_of(&stroke.curve).filter_map(gap).reduce(f64::min)
        }
        Footprint::Disc(radius) => {
            let (curve, block) = (stroke.curve, Block::cell(cell));
            let distance =
                curve.arc().map_or_else(|| curve.chord().distance_to_block(block), |arc| arc.distance_to_block(block));
            Some((distance - radius).max(0.0)).filter(|&gap| gap < within)
        }
    }
}

pub fn gap_at_rest(footprint: &Footprint, pose: Pose, cell: IVec2) -> f64 {
    match footprint {
        Footprint::Polygon(outline) => outline_gap(&outline.map(|corner| pose.place(corner)), cell),
        Footprint::Disc(radius) => (Block::cell(cell).distance_to(pose.point) - radius).max(0.0),
    }
}

fn parts_of(curve: &Curve) -> impl Iterator<Item = Curve> + use<> {
    curve.split((curve.turn.abs() / TURN_A_PART) as usize + 1)
}

fn outline_gap(outline: &Polygon, cell: IVec2) -> f64 {
    let to_sides = outline.sides().map(|side| side.distance_to_block(Block::cell(cell)));
    if outline.contains(cell.as_dvec2() + 0.5) { 0.0 } else { to_sides.fold(f64::INFINITY, f64::min) }
}

/// The body's motion along a curve that turns little.
struct Sweep {
    curve: Curve,
    /// At the start.
    outline: Polygon,
    /// The point that it turns about, the direction at half the turn, and the ring that the outline stays in.
    turning: Option<(DVec2, DVec2, (f64, f64))>,
    /// A box round all of it, in the frame of the curve's start.
    bounds: (DVec2, DVec2),
}

impl Sweep {
    fn new(body: &Polygon, curve: Curve, is_backwards: bool) -> Self {
        let [start, end] = [curve.start, curve.end].map(|pose| pose.reversed_if(is_backwards));
        let outline = body.map(|corner| start.place(corner));
        let turning = curve.centre().map(|centre| {
            let inner = outline.sides().map(|side| side.distance_squared_to(centre)).fold(f64::INFINITY, f64::min);
            let outer = outline.0.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
            (centre, direction(curve.turn / 2.0), (if outline.contains(centre) { 0.0 } else { inner.sqrt() }, outer))
        });
        let at_the_end = body.0.iter().map(|&corner| end.place(corner));
        let corners = outline.0.iter().copied().chain(at_the_end).map(|corner| curve.start.locate(corner));
        let (low, high) = bounds(corners);
        let bulge = turning.map_or(0.0, |(_, _, (_, outer))| outer * curve.turn * curve.turn / 8.0);
        Self { curve, outline, turning, bounds: (low - bulge, high + bulge) }
    }

    /// A segment along the box, and how far the box reaches to each side of it.
    fn spine(&self) -> (Segment, f64) {
        let (low, high) = self.bounds;
        let [start, end] = [low.x, high.x].map(|x| self.curve.start.place(DVec2::new(x, low.y.midpoint(high.y))));
        (Segment { start, end }, (high.y - low.y) / 2.0)
    }

    /// The least distance to a cell, if that is under `within`.
    fn gap(&self, cell: IVec2, within: f64) -> Option<f64> {
        let (centre, too_far) = (cell.as_dvec2() + 0.5, within + HALF_DIAGONAL);
        // The cell reaches this far along each axis of the box.
        let (local, half) = (self.curve.start.locate(centre), self.curve.start.heading.abs().element_sum() / 2.0);
        let is_off_ring = |(pivot, _, (inner, outer)): (DVec2, DVec2, (f64, f64))| {
            let farthest = (centre - pivot).abs() + 0.5;
            Block::cell(cell).distance_squared_to(pivot) >= (outer + within + SLACK).powi(2)
                || farthest.length_squared() < (inner - within - SLACK).max(0.0).powi(2)
        };
        if (self.bounds.0 - local).max(local - self.bounds.1).max_element() >= half + within + SLACK
            || self.turning.is_some_and(is_off_ring)
        {
            return None;
        }
        if self.outline.contains(centre) {
            return Some(0.0);
        }
        let (block, mut least) = (Block::cell(cell), within);
        let (sides, centres_way) = (block.sides(), self.way(centre, -1.0));
        for side in self.outline.sides() {
            let to_centre = centres_way.distance_to_segment(side);
            if to_centre < 0.5 {
                return Some(0.0);
            } else if to_centre < too_far {
                let its_corners = sides.iter().map(|own| self.way(own.start, -1.0).distance_to_segment(side));
                least = its_corners.fold(least.min(side.distance_to_block(block)), f64::min);
                // A side comes as near as its corners do, so each corner is tried with the side that it starts.
                let our_corner = self.way(side.start, 1.0);
                if our_corner.distance_to(centre) < least + HALF_DIAGONAL {
                    least = sides.iter().map(|&own| our_corner.distance_to_segment(own)).fold(least, f64::min);
                }
            }
        }
        (least < within).then_some(least)
    }

    /// The way of a point as it moves with the body, or against it if `sense` is -1.
    fn way(&self, point: DVec2, sense: f64) -> Way {
        match self.turning {
            Some((pivot, half_turn, _)) => {
                Way::Arc(Arc::by_halves(pivot, point, half_turn.with_y(half_turn.y * sense)))
            }
            None => Way::Line(Segment {
                start: point,
                end: point + (self.curve.end.point - self.curve.start.point) * sense,
            }),
        }
    }
}

enum Way {
    Line(Segment),
    Arc(Arc),
}

impl Way {
    fn distance_to(&self, point: DVec2) -> f64 {
        match self {
            Self::Line(line) => line.distance_squared_to(point).sqrt(),
            Self::Arc(arc) => arc.distance_to(point),
        }
    }

    fn distance_to_segment(&self, side: Segment) -> f64 {
        match self {
            Self::Line(line) => line.distance_to_segment(side),
            Self::Arc(arc) => arc.distance_to_segment(side),
        }
    }
}
