//! The allowed shortcuts from one waypoint, farthest first, without trying every pose.

use super::sieve::{Sieve, Sifted};
use crate::geometry::{Block, Trail, Wedge};
use crate::request::Budget;

/// Obstacles met before it pays to look for the horizon. After a failed look, this doubles.
const PATIENCE: usize = 16;
/// Steps spent on the horizon for each obstacle met, which keeps the two efforts in proportion.
const EFFORT: usize = 6;
/// Where the last waypoint had a horizon, the next probably has a near one, and this many steps find it.
const EFFORT_WHEN_ENCLOSED: usize = 80;
/// With fewer poses than this left to try, a horizon cannot save what it costs.
const WORTH_BOUNDING: usize = 200;

pub struct Scan<'a, S> {
    pub sieve: &'a mut S,
    pub budget: &'a Budget<'a>,
    trail: &'a Trail<'a>,
    from: usize,
    /// Poses from here on have been dealt with.
    end: usize,
    horizon: Option<Block>,
    obstacles: usize,
    patience: usize,
}

impl<'a, S: Sieve> Scan<'a, S> {
    pub fn new(sieve: &'a mut S, trail: &'a Trail<'a>, budget: &'a Budget<'a>) -> Self {
        Self { sieve, budget, trail, from: 0, end: 0, horizon: None, obstacles: 0, patience: PATIENCE }
    }

    /// Starts afresh from a waypoint, for shortcuts to the poses up to `last`.
    #[inline(always)]
    pub fn leave(&mut self, from: usize, last: usize) {
        (self.from, self.end) = (from, self.sieve.reach(from, last) + 1);
        (self.obstacles, self.patience) = (0, PATIENCE);
        self.budget.pose.set(from);
        if self.horizon.take().is_some() && self.end - from > WORTH_BOUNDING {
            self.horizon = self.sieve.horizon(from, self.end - 1, EFFORT_WHEN_ENCLOSED);
            self.keep_within_horizon(from + 1);
        }
    }

    /// The next pose, counting down to `nearest`, that is `wanted` and that an allowed shortcut reaches.
    /// There is none once the budget is spent.
    pub fn next(&mut self, nearest: usize, mut wanted: impl FnMut(&S, usize) -> bool) -> Option<usize> {
        while self.end > nearest && !self.budget.is_spent() {
            self.end -= 1;
            let to = self.end;
            if !wanted(self.sieve, to) {
                continue;
            }
            match self.sieve.sift(self.from, to, nearest) {
                Sifted::Allowed => return Some(to),
                Sifted::Forbidden(since) => self.end = since,
                Sifted::Hidden(shadow, since) => self.pass_over(&shadow, since.max(nearest), nearest),
            }
        }
        None
    }

    #[inline(always)]
    fn pass_over(&mut self, shadow: &Wedge, first: usize, nearest: usize) {
        let hidden = self.end;
        self.end = self.trail.last_outside(first, hidden + 1, shadow).map_or(first, |pose| pose + 1).min(hidden);

        self.obstacles += 1;
        if self.obstacles == self.patience && self.horizon.is_none() && self.end - self.from > WORTH_BOUNDING {
            self.horizon = self.sieve.horizon(self.from, hidden, EFFORT * self.obstacles);
            self.patience *= 2;
        }
        self.keep_within_horizon(nearest);
    }

    #[inline(always)]
    fn keep_within_horizon(&mut self, nearest: usize) {
        if let Some(horizon) = self.horizon {
            self.end = self.trail.last_inside(nearest, self.end, horizon).map_or(nearest, |pose| pose + 1);
        }
    }
}
