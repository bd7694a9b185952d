//! Choosing the poses to keep, and how to avoid asking the rule about most legs.

mod cells;
mod cones;
mod farthest;
mod fewest;
mod horizon;
mod scan;
mod shadow;
mod sieve;

pub use cells::shortcut;

use crate::geometry::Trail;
use crate::request::{Budget, Plan, Strategy};
use crate::rule::Rule;
use farthest::farthest;
use fewest::fewest;
use scan::Scan;
use sieve::FullSieve;

/// The plan's first and last poses, its pins, and as few between as the strategy finds.
pub fn choose_waypoints(plan: &Plan, budget: &Budget) -> Vec<usize> {
    let trail = Trail::new(&plan.cells, plan.grid.size());
    let rule = Rule::new(plan, &trail, budget);
    let mut sieve = FullSieve::new(&rule);
    let mut scan = Scan::new(&mut sieve, &trail, budget);
    let stops = || plan.pins.poses.iter().copied().chain([plan.goal()]);

    let kept = farthest(&mut scan, stops());
    if plan.options.strategy != Strategy::Fewest || budget.cut_short() {
        return kept;
    }
    fewest(&mut scan, &plan.points, &kept, stops()).unwrap_or(kept)
}
