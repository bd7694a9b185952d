//! The least possible waypoints, and of such routes the shortest.

use glam::DVec2;

use super::dead_ends::DeadEnds;
use super::scan::Scan;
use super::sieve::Sieve;

/// Lengths this close, in cells, are equal. Otherwise rounding would have equal routes tested over and over.
const SAME_LENGTH: f64 = 1e-9;

/// The best known way to a pose.
#[derive(Clone, Copy)]
struct Way {
    legs: usize,
    length: f64,
    previous: usize,
}

impl Way {
    fn beats(self, other: Self) -> bool {
        self.legs < other.legs || (self.legs == other.legs && self.length < other.length - SAME_LENGTH)
    }
}

/// Improves on `known`, a valid choice of waypoints that holds all the `stops`, or returns `None` if the budget runs out.
///
/// Legs only go forward, so the best way to a pose is settled once every earlier pose has been left from.
/// A leg is judged only if it would improve a way.
pub fn fewest(
    scan: &mut Scan<impl Sieve>,
    points: &[DVec2],
    known: &[usize],
    mut stops: impl Iterator<Item = usize>,
) -> Option<Vec<usize>> {
    let (first, last) = (known[0], points.len() - 1);
    let extended = |way: Way, from: usize, to: usize| Way {
        legs: way.legs + 1,
        length: way.length + points[from].distance(points[to]),
        previous: from,
    };
    let mut best = vec![Way { legs: usize::MAX, length: 0.0, previous: 0 }; points.len()];
    best[first].legs = 0;

    let (mut stop, mut reaches) = (0, vec![0; points.len()]);
    for from in first..last {
        while stop <= from {
            stop = stops.next()?;
            // The best way to the stop before may have improved since `known` was counted.
            let onwards =
                &known[known.partition_point(|&pose| pose < from)..known.partition_point(|&pose| pose <= stop)];
            for leg in onwards.windows(2) {
                best[leg[1]] = extended(best[leg[0]], leg[0], leg[1]);
            }
        }
        let here = best[from];
        // Even one straight leg to the stop would be no better.
        if here.legs == usize::MAX || !extended(here, from, stop).beats(best[stop]) {
            continue;
        }
        let nearest = if here.legs + 1 == best[stop].legs { stop } else { from + 1 };
        let improves = |best: &[Way], to: usize| best[to].legs > here.legs && extended(here, from, to).beats(best[to]);
        scan.leave(from, stop);
        let mut dead_ends = DeadEnds::new(&mut reaches, stop);
        let mut is_wanted = |sieve: &_, best: &[Way], to: usize| {
            !dead_ends.holds(sieve, to, |pose| best[pose].legs <= here.legs + 1) && improves(best, to)
        };
        while let Some(to) = scan.next(nearest.max(from + 2), |sieve, to| is_wanted(sieve, &best, to)) {
            best[to] = extended(here, from, to);
        }
        if is_wanted(scan.sieve, &best, from + 1) {
            best[from + 1] = extended(here, from, from + 1);
        }
        if scan.budget.cut_short() {
            return None;
        }
    }

    let mut kept: Vec<_> =
        std::iter::successors(Some(last), |&pose| (pose > first).then(|| best[pose].previous)).collect();
    kept.reverse();
    Some(kept)
}
