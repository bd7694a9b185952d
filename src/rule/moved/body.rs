//! The room that the body has as it moves.
//!
//! Two shapes that start apart come closest where a corner of one passes a side of the other. Along a curve each
//! corner moves on a line or an arc, so that distance is exact.

use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc as Shared;

use glam::{DVec2, IVec2};

use crate::geometry::{Arc, Block, Curve, HALF_DIAGONAL, Polygon, Pose, SLACK, Segment, bounds, direction, sign};
use crate::map::{Grid, Index, Thresholds};

/// Radians turned in each part of a curve. A box round a short part holds few cells that the body misses.
const TURN_A_PART: f64 = 0.4;

pub struct Body {
    /// With x forward, in cells.
    pub outline: Polygon,
    /// The cells that it must not touch.
    pub index: Shared<Index>,
}

/// The cell that the body comes nearest to.
#[derive(Clone, Copy)]
pub struct Approach {
    pub cell: IVec2,
    pub gap: f64,
}

impl Approach {
    pub fn touches(&self) -> bool {
        self.gap < SLACK
    }
}

impl Body {
    pub fn new(outline: Polygon, grid: &Grid, thresholds: Thresholds) -> Self {
        Self { outline, index: grid.index(thresholds.solid()) }
    }

    pub fn at(&self, pose: Pose) -> Polygon {
        self.outline.map(|corner| pose.place(corner))
    }

    /// The nearest approach along a curve, if its gap is under `within`. The cells that the body touches at one of
    /// the `docks` do not count.
    pub fn approach(&self, curve: &Curve, is_backwards: bool, within: f64, docks: &[Pose]) -> Option<Approach> {
        // A robot that follows poses cannot tell which way round an about-turn goes.
        let is_about_turn = curve.length == 0.0 && curve.turn.abs() > PI - 0.01;
        let curve = if is_about_turn { Curve::new(curve.start, 0.0, TAU) } else { *curve };
        let is_docked = |cell| docks.iter().any(|&dock| gap_at_rest(&self.at(dock), cell) < SLACK);
        let mut nearest = None::<Approach>;
        let _ = curve.split((curve.turn.abs() / TURN_A_PART) as usize + 1).try_for_each(|part| {
            let sweep = Sweep::new(self, part, is_backwards);
            let (spine, half_width) = sweep.spine();
            self.index.sweep(spine, half_width + within, |cell, _| {
                let least = nearest.map_or(within, |nearest| nearest.gap);
                if let Some(gap) = sweep.gap(cell, least).filter(|_| !is_docked(cell)) {
                    nearest = Some(Approach { cell, gap });
                }
                if nearest.is_some_and(|nearest| nearest.touches()) { Break(()) } else { Continue(()) }
            })
        });
        nearest
    }
}

fn gap_at_rest(outline: &Polygon, cell: IVec2) -> f64 {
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
    fn new(body: &Body, curve: Curve, is_backwards: bool) -> Self {
        let facing = |pose: Pose| Pose { heading: pose.heading * sign(is_backwards), ..pose };
        let outline = body.at(facing(curve.start));
        let turning = curve.centre().map(|centre| {
            let inner = outline.sides().map(|side| side.distance_squared_to(centre)).fold(f64::INFINITY, f64::min);
            let outer = outline.0.iter().map(|corner| corner.distance(centre)).fold(0.0, f64::max);
            (centre, direction(curve.turn / 2.0), (if outline.contains(centre) { 0.0 } else { inner.sqrt() }, outer))
        });
        let at_the_end = body.outline.0.iter().map(|&corner| facing(curve.end).place(corner));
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
        let local = self.curve.start.locate(centre);
        let is_off_ring = |(pivot, _, (inner, outer)): (DVec2, DVec2, (f64, f64))| {
            !(inner - too_far..outer + too_far).contains(&centre.distance(pivot))
        };
        if local.distance(local.max(self.bounds.0).min(self.bounds.1)) >= too_far
            || self.turning.is_some_and(is_off_ring)
        {
            return None;
        }
        let to_centre =
            if self.outline.contains(centre) { 0.0 } else { self.passing(centre, -1.0, self.outline.sides()) };
        if !(0.5..too_far).contains(&to_centre) {
            return (to_centre < 0.5).then_some(0.0);
        }
        let sides = Block::cell(cell).sides();
        let our_corners = self.outline.0.iter().map(|&corner| self.passing(corner, 1.0, sides.into_iter()));
        let its_corners = sides.iter().map(|side| self.passing(side.start, -1.0, self.outline.sides()));
        Some(our_corners.chain(its_corners).fold(gap_at_rest(&self.outline, cell), f64::min))
            .filter(|&gap| gap < within)
    }

    /// How near a point comes to some sides as it moves with the body, or against it if `sense` is -1.
    fn passing(&self, point: DVec2, sense: f64, sides: impl Iterator<Item = Segment>) -> f64 {
        if let Some((pivot, half_turn, _)) = self.turning {
            let path = Arc::by_halves(pivot, point, half_turn.with_y(half_turn.y * sense));
            sides.map(|side| path.distance_to_segment(side)).fold(f64::INFINITY, f64::min)
        } else {
            let path = Segment { start: point, end: point + (self.curve.end.point - self.curve.start.point) * sense };
            sides.map(|side| path.distance_to_segment(side)).fold(f64::INFINITY, f64::min)
        }
    }
}
