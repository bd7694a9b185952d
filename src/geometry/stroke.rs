//! A curve with what the robot needs to drive it.

use glam::DVec2;

use super::{Curve, NO_TURN, Pose, turn_between};

/// A piece as it is worked on: in cells, and headed the way that it moves.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub curve: Curve,
    pub is_backwards: bool,
    pub plan_index: usize,
}

impl Stroke {
    /// A turn on the spot from one way of facing to another, unless they are the same.
    pub fn turn(point: DVec2, from: DVec2, to: DVec2, plan_index: usize) -> Option<Self> {
        let [start, end] = [from, to].map(|heading| Pose { point, heading });
        let curve = Curve { start, end, length: 0.0, turn: turn_between(from, to) };
        (curve.turn.abs() > NO_TURN).then_some(Self { curve, is_backwards: false, plan_index })
    }

    /// Where the body is, and the way that it faces.
    pub fn body_at(&self, fraction: f64) -> Pose {
        let pose = if fraction >= 1.0 { self.curve.end } else { self.curve.at(fraction) };
        Pose { heading: pose.heading * sign(self.is_backwards), ..pose }
    }
}

pub fn sign(is_backwards: bool) -> f64 {
    if is_backwards { -1.0 } else { 1.0 }
}
