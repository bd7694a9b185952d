//! The poses that lead only to where the waypoint being left already gets in one leg.
//!
//! A way through such a pose never has the fewest waypoints, so no leg to it need be judged. All of a long stripe but its
//! end is like that.

use super::sieve::Sieve;

pub struct DeadEnds<'a> {
    /// Each pose's rough reach, or 0 until it is needed.
    reaches: &'a mut [usize],
    stop: usize,
    /// The pose asked about last, and whether it was a dead end.
    latest: (usize, bool),
    /// The earliest later pose that may be worth a second leg.
    unreached: usize,
}

impl<'a> DeadEnds<'a> {
    pub fn new(reaches: &'a mut [usize], stop: usize) -> Self {
        Self { reaches, stop, latest: (0, false), unreached: 0 }
    }

    /// Poses are asked about from the far end.
    #[inline(always)]
    pub fn holds(&mut self, sieve: &impl Sieve, pose: usize, is_reached: impl Fn(usize) -> bool) -> bool {
        let (latest, was_dead_end) = self.latest;
        if latest != pose + 1 || !(was_dead_end || is_reached(latest)) {
            self.unreached = pose + 1;
        }
        // Every pose has a step to the next, and the stop is never a dead end.
        let may_be = self.unreached > pose + 1;
        if may_be && self.reaches[pose] == 0 {
            self.reaches[pose] = sieve.rough_reach(pose, self.stop);
        }
        self.latest = (pose, may_be && self.reaches[pose] < self.unreached);
        self.latest.1
    }
}
