//! The robot can make each motion: it turns no tighter than it can, and reverses only where it may.

use super::{Rule, Run, Verdict, Violation};
use crate::geometry::{PieceKind, Stroke};
use crate::request::Plan;

pub struct Turning<'a>(&'a Plan<'a>);

impl Plan<'_> {
    /// Whether a turn or a detour that stands for a stretch may go backwards: if the robot may, or the plan does there.
    pub fn may_reverse_in(&self, [from, to]: [f64; 2]) -> bool {
        let cusps = &self.headings.cusps;
        let next_cusp = cusps.get(cusps.partition_point(|&cusp| (cusp as f64) < from));
        self.robot.may_reverse
            || self.headings.is_backwards(from as usize)
            || next_cusp.is_some_and(|&cusp| cusp as f64 <= to)
    }
}

impl<'a> Rule<'a> for Turning<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        Self(plan)
    }

    fn moved(&self, run: &Run) -> Verdict {
        run.each(|stroke @ &Stroke { ref curve, is_backwards, kind, stretch, .. }| {
            let is_right_way = match kind {
                _ if curve.length == 0.0 => true,
                PieceKind::Dock => true,
                _ if stroke.follows_plan() => {
                    is_backwards == self.0.headings.is_backwards(stretch[0].midpoint(stretch[1]) as usize)
                        || self.0.headings.cusps.binary_search(&(stretch[1] as usize)).is_ok()
                }
                _ => !is_backwards || self.0.may_reverse_in(stretch),
            };
            if curve.radius() < self.0.robot.min_turning_radius {
                Err(Violation::TooSharp.at(curve.at(0.5).point))
            } else if is_right_way {
                Ok(())
            } else {
                Err(Violation::WrongWay.at(curve.start.point))
            }
        })
    }
}
