//! Choosing the poses to keep, and how to avoid asking the rule about most legs.

mod cells;
mod dead_ends;
mod farthest;
mod fewest;
mod full_sieve;
mod horizon;
mod scan;
mod shadow;
mod shape;
mod sieve;
mod walls;

pub use cells::shortcut;

use crate::geometry::{Curve, Stroke};
use crate::request::{Budget, Clearance, Plan, Span, Strategy};
use crate::rule::Checker;
use farthest::farthest;
use fewest::fewest;
use full_sieve::FullSieve;
use scan::Scan;
use sieve::{CellSieve, Sieve};

/// Lines through a span's first and last poses, its pins, and as few between as the strategy finds.
pub fn thin_span(checker: &Checker, budget: &Budget, span: Span) -> Vec<Stroke> {
    let (plan, trail) = (checker.plan, &checker.sight.trail);
    let tolerance = plan.tolerance_at(span.first);
    let is_only_cell_line = plan.rules.clearance == Clearance::CellLine && !checker.costs.matter && tolerance.is_none();
    let kept = if is_only_cell_line && plan.rough_steps.is_empty() {
        choose(plan, span, Scan::new(&mut CellSieve { index: &plan.index, cells: &plan.cells }, trail, budget))
    } else {
        choose(plan, span, Scan::new(&mut FullSieve::new(checker, budget, tolerance), trail, budget))
    };
    lines_through(plan, &kept)
}

/// A line from each of some poses to the next. It goes nowhere between poses that are in one place.
pub fn lines_through(plan: &Plan, poses: &[usize]) -> Vec<Stroke> {
    let line = |ends: &[usize]| {
        let (curve, stretch) =
            (Curve::line(plan.points[ends[0]], plan.points[ends[1]]), [ends[0] as f64, ends[1] as f64]);
        let kind = plan.kind_at(ends[0].midpoint(ends[1]));
        Stroke { curve, is_backwards: plan.headings.is_backwards(ends[0]), kind, plan_index: ends[0], stretch }
    };
    poses.windows(2).map(line).collect()
}

fn choose(plan: &Plan, span: Span, mut search: Scan<impl Sieve>) -> Vec<usize> {
    let mut stops = plan.pins_between(span.first, span.last).to_vec();
    stops.extend(plan.headings.sections(span.first, span.last).map(|section| section.last));
    stops.sort_unstable();
    let kept = farthest(&mut search, span.first, stops.iter().copied());
    if plan.rules.strategy != Strategy::Fewest || search.budget.cut_short() {
        return kept;
    }
    fewest(&mut search, &plan.points[..=span.last], &kept, stops.into_iter()).unwrap_or(kept)
}
