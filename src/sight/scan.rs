//! The allowed shortcuts from one waypoint, farthest first, without trying every pose.

use super::{Boxes, Rule, Verdict};
use crate::geometry::Block;
use crate::thin::Budget;

/// Obstacles met before it pays to look for the horizon. After a failed look, this doubles.
const PATIENCE: usize = 8;
/// Steps spent on the horizon for each obstacle met, which keeps the two efforts in proportion.
const EFFORT: usize = 8;
/// With fewer poses than this left to try, a horizon cannot save what it costs.
const WORTH_BOUNDING: usize = 64;

pub struct Scan<'a, R> {
    rule: &'a mut R,
    boxes: &'a Boxes<'a>,
    from: usize,
    /// Poses from here on have been dealt with.
    end: usize,
    horizon: Block,
    obstacles: usize,
    patience: usize,
}

impl<'a, R: Rule> Scan<'a, R> {
    pub fn new(rule: &'a mut R, boxes: &'a Boxes, from: usize) -> Self {
        let end = rule.begin(from) + 1;
        Self { rule, boxes, from, end, horizon: Block::EVERYWHERE, obstacles: 0, patience: PATIENCE }
    }

    /// The next pose, counting down to `nearest`, that is `wanted` and that an allowed shortcut reaches.
    /// There is none once the budget is spent.
    pub fn next(&mut self, nearest: usize, budget: &Budget, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        while self.end > nearest && !budget.is_spent() {
            self.end -= 1;
            let to = self.end;
            if !wanted(to) {
                continue;
            }
            match self.rule.judge(self.from, to) {
                Verdict::Allowed => return Some(to),
                Verdict::Forbidden => {}
                Verdict::Hidden(shadow) => {
                    self.note_obstacle(to);
                    let unseen = |poses: Block| shadow.hides(poses) | !poses.overlaps(self.horizon);
                    self.end = self.boxes.last_kept(nearest, to, unseen).map_or(nearest, |pose| pose + 1);
                }
            }
        }
        None
    }

    fn note_obstacle(&mut self, to: usize) {
        self.obstacles += 1;
        if self.obstacles == self.patience && to - self.from > WORTH_BOUNDING {
            match self.rule.horizon(self.from, to, EFFORT * self.obstacles) {
                Some(horizon) => self.horizon = horizon,
                None => self.patience *= 2,
            }
        }
    }
}
