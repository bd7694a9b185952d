//! The lines, arcs and turns on the spot that a route is made of.

use glam::DVec2;
use serde::Serialize;

use crate::geometry::{Curve, Pose, Stroke, angle_of, direction, sign};
use crate::map::Placement;
use crate::request::Plan;

/// One motion of the robot. A line has no turn, a turn on the spot has no length, and an arc has both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Piece {
    /// The body's `(x, y, yaw)` as it begins, which is where the piece before it ended.
    pub start: (f64, f64, f64),
    /// Metres driven. Negative is backwards.
    pub length: f64,
    /// The change of yaw, in radians. Left is positive.
    pub turn: f64,
    /// The pose of the plan that its start stands for. It never falls from one piece to the next.
    pub plan_index: usize,
}

impl Piece {
    /// The body's `(x, y, yaw)` at a fraction of the way, from 0 to 1.
    #[must_use]
    pub fn at(&self, fraction: f64) -> (f64, f64, f64) {
        let Pose { point, heading } = self.stroke(&Placement::UNIT).body_at(fraction);
        (point.x, point.y, angle_of(heading))
    }

    /// Whether it is a turn on the spot, or an arc whose radius is under `turning_radius`.
    #[must_use]
    pub fn is_sharp(&self, turning_radius: f64) -> bool {
        self.turn != 0.0 && (self.length == 0.0 || self.length.abs() < turning_radius * self.turn.abs())
    }

    pub(super) fn end_yaw(&self) -> f64 {
        if self.turn == 0.0 { self.start.2 } else { self.at(1.0).2 }
    }

    pub(crate) fn position(&self) -> (f64, f64) {
        (self.start.0, self.start.1)
    }

    pub(crate) fn stroke(&self, placement: &Placement) -> Stroke {
        let is_backwards = self.length < 0.0;
        let facing = placement.turn_to_cells(direction(self.start.2));
        let start = Pose { point: placement.to_cells(self.position()), heading: facing * sign(is_backwards) };
        let curve = Curve::new(start, self.length.abs() / placement.resolution, self.turn);
        Stroke { curve, is_backwards, plan_index: self.plan_index }
    }
}

impl Stroke {
    /// `known` is a heading with its yaw. A turn starts as the line before it ended, which saves an arctangent.
    pub fn piece(&self, plan: &Plan, known: &mut (DVec2, f64)) -> Piece {
        let (placement, Pose { point, heading }) = (plan.grid.placement(), self.body_at(0.0));
        // A pose of the plan is given back to the last digit.
        let is_on_pose = point.distance_squared(plan.points[self.plan_index]) < 1e-12;
        let (x, y) = if is_on_pose { plan.request.plan[self.plan_index] } else { placement.to_world(point) };
        if known.0 != heading {
            *known = (heading, angle_of(placement.heading.rotate(heading) + 0.0));
        }
        Piece {
            start: (x, y, known.1),
            length: self.curve.length * placement.resolution * sign(self.is_backwards) + 0.0,
            turn: self.curve.turn,
            plan_index: self.plan_index,
        }
    }
}

/// Lines between the poses kept, and a turn on the spot at each corner. A repeated pose gives an empty stroke.
pub fn strokes_through<'a>(plan: &'a Plan, kept: &'a [usize]) -> impl Iterator<Item = Stroke> + 'a {
    let mut facing = plan.heading(0).filter(|_| plan.options.keep_start_heading);
    (0..kept.len()).flat_map(move |number| {
        let (pose, point) = (kept[number], plan.points[kept[number]]);
        let line = kept.get(number + 1).map(|&next| Stroke {
            curve: Curve::line(point, plan.points[next]),
            is_backwards: plan.pins.is_backwards(pose),
            plan_index: pose,
        });
        let wanted = match line {
            Some(line) => (line.curve.length > 0.0).then(|| line.body_at(0.0).heading),
            None => plan.heading(pose).filter(|_| plan.options.keep_goal_heading),
        };
        let turn = facing.zip(wanted).and_then(|(from, to)| Stroke::turn(point, from, to, pose));
        facing = wanted.or(facing);
        turn.into_iter().chain(line)
    })
}
