//! A route's measurements, in cells.

use super::Thinned;
use crate::geometry::{Block, Curve, SLACK, Stroke};
use crate::map::{CellLine, Grid};
use crate::request::{Options, Plan};
use crate::rule::moved::{Body, docks_of};

pub fn tight_legs(route: &Thinned, plan: &Plan) -> Vec<usize> {
    let (placement, radius) = (plan.grid.placement(), plan.in_cells(plan.options.clearance) - SLACK);
    let is_moved = plan.is_moved();
    if plan.options.clearance == 0.0 && !is_moved && plan.rough_steps.is_empty() {
        return Vec::new();
    }
    let is_tight = |&leg: &usize| {
        if plan.options.clearance > 0.0 {
            let curve = route.leg_curve(leg, placement);
            return plan.index.sweep_curve(&curve, radius, |_, _| std::ops::ControlFlow::Break(())).is_break();
        }
        // A shortcut's cell line is clear, or it would not have been allowed.
        let cell = |waypoint| plan.grid.cell_holding(placement.to_cells(route.waypoint(waypoint)));
        let ends = || cell(leg).zip(cell(leg + 1));
        (is_moved || route.kept[leg + 1] == route.kept[leg] + 1)
            && ends().is_none_or(|(from, to)| CellLine::new(from, to).first_blocked(&plan.index).is_some())
    };
    (0..route.legs.len()).filter(is_tight).collect()
}

pub fn max_deviation(route: &Thinned, plan: &Plan) -> f64 {
    if plan.is_moved() {
        return deviation_of_pieces(route, plan);
    }
    let of_leg = |ends: &[usize]| plan.segment(ends[0], ends[1]).farthest_squared(&plan.points[ends[0] + 1..ends[1]]);
    route.kept.windows(2).map(of_leg).fold(0.0, f64::max).sqrt()
}

/// Each pose is measured to the pieces that stand for it, and to the piece on either side of those.
fn deviation_of_pieces(route: &Thinned, plan: &Plan) -> f64 {
    let curves: Vec<_> = route.pieces.iter().map(|piece| piece.stroke(plan.grid.placement()).curve).collect();
    let (mut most, mut first) = (0.0_f64, 0);
    for run in route.pieces.chunk_by(|a, b| a.plan_index == b.plan_index) {
        let end = first + run.len();
        let last_pose = route.pieces.get(end).map_or(plan.goal(), |next| next.plan_index);
        let neighbours = curves[end..].iter().take(2).chain(&curves[first.saturating_sub(2)..first]);
        let nearby = curves[first..end].iter().chain(neighbours);
        for &point in &plan.points[run[0].plan_index..last_pose] {
            if nearby.clone().all(|curve| curve.distance_to(point) > most) {
                most = nearby.clone().map(|curve| curve.distance_to(point)).fold(f64::INFINITY, f64::min);
            }
        }
        first = end;
    }
    most
}

pub fn least_clearance(route: &Thinned, grid: &Grid) -> f64 {
    /// Legs under one bounding box. A long route is mostly far from the nearest cell found so far.
    const BATCH: usize = 32;

    let (index, placement) = (grid.index(route.thresholds.blocking()), grid.placement());
    let goal = placement.to_cells(route.waypoint(route.legs.len()));
    let to_edge = goal.min(grid.size().as_dvec2() - goal).min_element().max(0.0);
    let nearer = |least: f64, curve: &Curve| index.nearest(curve, least).map_or(least, |nearest| nearest.1);
    let mut least = nearer(to_edge, &Curve::line(goal, goal));
    for first in (0..route.legs.len()).step_by(BATCH) {
        let legs = first..route.legs.len().min(first + BATCH);
        let curves: Vec<_> = legs.map(|leg| route.leg_curve(leg, placement)).collect();
        let ends: Vec<_> = curves.iter().flat_map(|curve| [curve.start.point, curve.end.point]).collect();
        if least > 0.0 && !index.is_clear(Block::around(&ends, least + super::CHORD_ERROR)) {
            least = curves.iter().fold(least, nearer);
        }
    }
    least
}

/// The corners of the footprint, in the map's frame, where it comes nearest to anything solid.
pub fn tightest_body(route: &Thinned, grid: &Grid, options: &Options) -> Option<Vec<(f64, f64)>> {
    let outline = options.outline().ok()??.map(|corner| corner / grid.resolution());
    let (body, placement) = (Body::new(outline, grid, route.thresholds), grid.placement());
    let strokes: Vec<_> = route.pieces.iter().map(|piece| piece.stroke(placement)).collect();
    let (mut least, docks) = (body.outline.reach(), docks_of(&strokes));
    let mut tightest_of = |strokes: &mut dyn Iterator<Item = Stroke>| {
        least += 1e-6;
        let is_nearer = |stroke: &Stroke| {
            body.approach(&stroke.curve, stroke.is_backwards, least, &docks)
                .inspect(|found| least = found.gap)
                .is_some()
        };
        strokes.filter(is_nearer).last()
    };
    let stroke = tightest_of(&mut strokes.iter().copied()).or(strokes.first().copied())?;
    let parts = stroke.curve.split((stroke.curve.length + 16.0 * stroke.curve.turn.abs()) as usize + 1);
    let part = tightest_of(&mut parts.map(|curve| Stroke { curve, ..stroke })).unwrap_or(stroke);
    Some(body.at(part.body_at(0.5)).0.into_iter().map(|corner| placement.to_world(corner)).collect())
}
