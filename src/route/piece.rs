//! The lines, arcs and turns on the spot that a route is made of.

use serde::Serialize;

use crate::geometry::{Curve, Pose, Stroke, angle_of, direction, sign};
use crate::map::Placement;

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
