//! A route's measurements, in cells.

use std::ops::ControlFlow::{Break, Continue};

use super::Route;
use crate::geometry::{Block, Curve, SLACK, Stroke};
use crate::map::{CellLine, Grid};
use crate::request::{Clearance, Options, Plan, Robot};
use crate::rule::sweep;

pub fn tight_legs(route: &Route, plan: &Plan) -> Vec<usize> {
    let (placement, radius) = (plan.grid.placement(), plan.rules.clearance.distance() - SLACK);
    let (is_moved, is_bare) = (!plan.rules.keeps_poses, plan.rules.clearance == Clearance::CellLine);
    if is_bare && !is_moved && plan.rough_steps.is_empty() {
        return Vec::new();
    }
    let is_tight = |&leg: &usize| {
        if !is_bare {
            let curve = route.leg_curve(leg, placement);
            return plan.index.sweep_curve(&curve, radius, |_, _| Break(())).is_break();
        }
        // A shortcut's cell line is clear, or it would not have been allowed.
        let cell = |waypoint| plan.grid.cell_holding(placement.to_cells(route.waypoint(waypoint)));
        let ends = || cell(leg).zip(cell(leg + 1));
        (is_moved || route.kept[leg + 1] == route.kept[leg] + 1)
            && ends().is_none_or(|(from, to)| CellLine::new(from, to).first_blocked(&plan.index).is_some())
    };
    (0..route.legs.len()).filter(is_tight).collect()
}

pub fn least_clearance(route: &Route, grid: &Grid) -> f64 {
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

/// The corners of the body, in the map's frame, where it comes nearest to anything solid without touching it.
pub fn tightest_body(route: &Route, grid: &Grid, options: &Options) -> Option<Vec<(f64, f64)>> {
    let (shape, placement) = (Robot::new(options, grid).ok()?.body?, grid.placement());
    let (solid, mut least) = (grid.under_body().index(route.thresholds.solid()), shape.reach());
    let mut tightest_of = |strokes: &mut dyn Iterator<Item = Stroke>| {
        least += 1e-6;
        let is_nearer = |stroke: &Stroke| {
            let before = least;
            let _ = sweep::<()>(&shape, &solid, stroke, before, |_, gap| {
                least = if gap < SLACK { least } else { gap };
                Continue(least)
            });
            least < before
        };
        strokes.filter(is_nearer).last()
    };
    let mut strokes = route.pieces.iter().map(|piece| piece.stroke(placement));
    let stroke = tightest_of(&mut strokes.clone()).or(strokes.next())?;
    let parts = stroke.curve.split((stroke.curve.length + 16.0 * stroke.curve.turn.abs()) as usize + 1);
    let part = tightest_of(&mut parts.map(|curve| Stroke { curve, ..stroke })).unwrap_or(stroke);
    Some(shape.corners_at(part.body_at(0.5)).into_iter().map(|corner| placement.to_world(corner)).collect())
}
