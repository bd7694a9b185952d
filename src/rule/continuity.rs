//! A route is all of one piece. It leads from the plan's start to its goal, through its pins, at the headings asked for.

use glam::DVec2;

use super::{Rule, Verdict, Violation};
use crate::geometry::{Pose, Stroke};
use crate::request::Plan;

/// Cells and radians within which two poses are the same. It is far more than rounding, and far less than any robot sees.
const SAME: f64 = 2e-5;

/// Where a route starts or ends. Its heading is free if there is none.
#[derive(Clone, Copy)]
pub struct End {
    pub point: DVec2,
    pub heading: Option<DVec2>,
    pub place: f64,
}

pub struct Continuity<'a>(&'a Plan<'a>);

impl Pose {
    pub fn is_at(self, point: DVec2) -> bool {
        self.point.distance_squared(point) < SAME * SAME
    }

    pub fn faces(self, heading: DVec2) -> bool {
        self.heading.distance_squared(heading) < SAME * SAME / 100.0
    }
}

impl End {
    pub fn is_met_by(self, pose: Pose) -> bool {
        pose.is_at(self.point) && self.heading.is_none_or(|heading| pose.faces(heading))
    }
}

impl Plan<'_> {
    /// The start and the goal.
    pub fn ends(&self) -> [End; 2] {
        let ends = [(0, self.headings.start), (self.goal(), self.headings.goal)];
        ends.map(|(pose, heading)| End { point: self.points[pose], heading, place: pose as f64 })
    }

    /// Whether the route may leave out the start of the plan, and its end. That is so for mowing that the body cannot
    /// reach, unless the robot is known to be there or must get there.
    pub fn may_skip_ends(&self) -> [bool; 2] {
        let ends = [(0, self.headings.start), (self.goal().saturating_sub(1), self.headings.goal)];
        let is_free = !self.rules.keeps_poses && self.rules.max_deviation.is_none();
        [0, 1].map(|end| is_free && self.mows_at(ends[end].0) && ends[end].1.is_none() && self.docks[end].is_none())
    }
}

impl<'a> Rule<'a> for Continuity<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        Self(plan)
    }

    fn whole(&self, strokes: &[Stroke], start: End) -> Verdict {
        let (plan, mut pins) = (self.0, self.0.pins.iter().filter(|&&pin| pin as f64 > start.place).peekable());
        let (goal, mut point, mut heading, mut index) = (plan.ends()[1], start.point, start.heading, 0);
        let [may_start_late, may_end_early] = plan.may_skip_ends().map(|may| may && !strokes.is_empty());
        for (number, stroke) in strokes.iter().enumerate() {
            let (start, goes_nowhere) = (stroke.body_at(0.0), stroke.curve.length == 0.0 && stroke.curve.turn == 0.0);
            let is_in_place = start.is_at(point) || (number == 0 && may_start_late);
            let is_aligned = goes_nowhere || heading.is_none_or(|heading| start.faces(heading));
            let violation = match (number, is_in_place && is_aligned && stroke.plan_index >= index) {
                (_, true) => None,
                (0, _) => Some(if is_in_place { Violation::MissesHeading } else { Violation::MissesPose }),
                _ => Some(Violation::Gap),
            };
            violation.map_or(Ok(()), |violation| Err(violation.at(point).after(number)))?;
            while pins
                .next_if(|&&pin| start.is_at(plan.points[pin]) || stroke.curve.end.is_at(plan.points[pin]))
                .is_some()
            {}
            (point, index) = (stroke.curve.end.point, stroke.plan_index);
            heading = if goes_nowhere { heading } else { Some(stroke.body_at(1.0).heading) };
        }

        let (end, last) =
            (Pose { point, heading: heading.or(goal.heading).unwrap_or(DVec2::X) }, strokes.len().max(1) - 1);
        let missed =
            pins.map(|&pin| plan.points[pin]).chain((!may_end_early).then_some(goal.point)).find(|&at| !end.is_at(at));
        match missed {
            Some(point) => Err(Violation::MissesPose.at(point).after(last)),
            None if goal.heading.is_some_and(|wanted| !end.faces(wanted)) => {
                Err(Violation::MissesHeading.at(point).after(last))
            }
            None => Ok(()),
        }
    }
}
