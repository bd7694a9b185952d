//! The parts of a route that gleaning must leave as they are.

use rustc_hash::FxHashMap;

use crate::geometry::{PieceKind, Stroke};
use crate::request::Plan;

/// Cells and radians within which two turns are the same.
const SAME_FORM: f64 = 1e-3;
/// A way round an obstacle begins within this many scales of where `max_detour` reaches.
const ROUND_OBSTACLE: f64 = 4.0;

/// For each stroke, whether it is one. Those are outside the mowing, at a pin, round an obstacle, or in a turn that the
/// route makes more than once: the same corner gets the same turn.
pub fn strokes(plan: &Plan, route: &[Stroke], scale: f64) -> Vec<bool> {
    let groups = || route.chunk_by(|a, b| a.is_join() && b.is_join());
    let form = |turn: &[Stroke]| -> Vec<_> {
        let sizes = turn.iter().flat_map(|stroke| [stroke.curve.length, stroke.curve.turn.abs()]);
        sizes.map(|size| (size / SAME_FORM).round() as i64).collect()
    };
    let mut counts = FxHashMap::<_, u32>::default();
    groups().filter(|group| group[0].is_join()).for_each(|turn| *counts.entry(form(turn)).or_default() += 1);
    let is_repeated = |group: &[Stroke]| group[0].is_join() && counts[&form(group)] > 1;
    let repeated = groups().flat_map(|group| std::iter::repeat_n(is_repeated(group), group.len()));
    repeated.zip(route).map(|(is_repeated, stroke)| is_repeated || is_bound(plan, stroke, scale)).collect()
}

fn is_bound(plan: &Plan, stroke: &Stroke, scale: f64) -> bool {
    let ([from, to], span) = (stroke.stretch, plan.spans.at(stroke.stretch[0] as usize));
    let is_by_obstacle = |farthest: f64| {
        let ([from, to], around) = ([from, to].map(|at| plan.samples().mark_at(at)), farthest + ROUND_OBSTACLE * scale);
        plan.is_obstructed([from - around, to + around])
    };
    let mows = stroke.is_join() || stroke.kind == PieceKind::Stripe && !stroke.is_backwards;
    let is_in_mowing = mows && plan.mows_at(from as usize) && to <= span.last as f64;
    let is_by_pin = !plan.pins_between((from as usize).saturating_sub(1), to as usize + 2).is_empty();
    !is_in_mowing || is_by_pin || plan.rules.max_detour.is_some_and(is_by_obstacle)
}
