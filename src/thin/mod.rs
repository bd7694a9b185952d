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

use crate::geometry::Trail;
use crate::request::{Budget, Plan, Strategy};
use crate::rule::Rule;
use farthest::farthest;
use fewest::fewest;
use full_sieve::FullSieve;
use scan::Scan;
use sieve::{CellSieve, Sieve};

/// The plan's first and last poses, its pins, and as few between as the strategy finds.
pub fn choose_waypoints(plan: &Plan, budget: &Budget) -> Vec<usize> {
    let trail = Trail::new(&plan.cells, plan.grid.size());
    let rule = Rule::new(plan, &trail, budget);
    if rule.is_only_sight() && plan.rough_steps.is_empty() {
        choose(plan, Scan::new(&mut CellSieve { index: &plan.index, cells: &plan.cells }, &trail, budget))
    } else {
        choose(plan, Scan::new(&mut FullSieve::new(&rule), &trail, budget))
    }
}

fn choose(plan: &Plan, mut scan: Scan<impl Sieve>) -> Vec<usize> {
    let stops = || plan.pins.poses.iter().copied().chain([plan.goal()]);

    let kept = farthest(&mut scan, stops());
    if plan.options.strategy != Strategy::Fewest || scan.budget.cut_short() {
        return kept;
    }
    fewest(&mut scan, &plan.points, &kept, stops()).unwrap_or(kept)
}
