//! From each waypoint, go to the farthest pose that an allowed leg reaches.

use super::scan::Scan;
use super::sieve::Sieve;

/// `stops` are the poses that must be kept, rising, and end with the last. Once the budget is spent every further
/// pose is kept, since a step is always allowed.
pub fn farthest(scan: &mut Scan<impl Sieve>, mut from: usize, stops: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut kept = Vec::with_capacity(16);
    for stop in stops {
        while from < stop && !scan.budget.cut_short() {
            kept.push(from);
            scan.leave(from, stop);
            from = scan.next(from + 2, |_, _| true).unwrap_or(from + 1);
        }
        kept.extend(from..stop);
        from = stop;
    }
    kept.push(from);
    kept
}
