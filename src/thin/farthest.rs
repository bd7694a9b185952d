//! From each waypoint, go to the farthest pose that an allowed leg reaches.

use super::Budget;
use crate::sight::{Rule, Scan, Trail};

/// Once the budget is spent every further pose is kept, since a step is always allowed.
pub fn farthest(rule: &mut impl Rule, trail: &Trail, last: usize, budget: &Budget) -> Vec<usize> {
    let mut kept = Vec::with_capacity(16);
    let (mut scan, mut from) = (Scan::new(rule, trail), 0);
    while from < last && !budget.cut_short() {
        kept.push(from);
        scan.leave(from);
        from = scan.next(from + 2, budget, |_| true).unwrap_or(from + 1);
    }
    kept.extend(from..=last);
    kept
}
