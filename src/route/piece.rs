//! The lines, arcs and turns on the spot that a route is made of.

use serde::Serialize;

use crate::geometry::{Curve, PieceKind, Pose, Stroke, angle_of, direction};
use crate::map::Placement;

/// Where the body is on the ground, and the way that it faces. It serializes as `[x, y, yaw]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(into = "[f64; 3]")]
pub struct PlanarPose {
    /// In metres.
    pub x: f64,
    /// In metres.
    pub y: f64,
    /// In radians, from the x axis towards the y axis.
    pub yaw: f64,
}

impl PlanarPose {
    /// Its `(x, y)`.
    #[must_use]
    pub fn position(self) -> (f64, f64) {
        (self.x, self.y)
    }

    pub(crate) fn new((x, y): (f64, f64), yaw: f64) -> Self {
        Self { x, y, yaw }
    }

    pub(crate) fn in_cells(self, placement: &Placement) -> Pose {
        Pose { point: placement.to_cells(self.position()), heading: placement.turn_to_cells(direction(self.yaw)) }
    }
}

impl From<PlanarPose> for [f64; 3] {
    fn from(PlanarPose { x, y, yaw }: PlanarPose) -> Self {
        [x, y, yaw]
    }
}

/// One motion of the robot. A line has no turn, a turn on the spot has no length, and an arc has both.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Piece {
    /// The body's pose as it begins, which is where the piece before it ended.
    pub start: PlanarPose,
    /// Metres driven. Negative is backwards.
    pub length: f64,
    /// The change of yaw, in radians. Left is positive.
    pub turn: f64,
    /// The pose of the plan that its start stands for. It never falls from one piece to the next.
    pub plan_index: usize,
    /// What it is for.
    pub kind: PieceKind,
    /// As a [`Stroke`] has it.
    #[serde(skip)]
    pub(crate) stretch: [f64; 2],
}

impl Piece {
    /// A piece of a transit, for a route that comes from elsewhere.
    #[must_use]
    pub fn new(start: PlanarPose, length: f64, turn: f64, plan_index: usize) -> Self {
        Self { start, length, turn, plan_index, kind: PieceKind::Transit, stretch: [plan_index as f64; 2] }
    }

    /// The body's pose at a fraction of the way, from 0 to 1.
    #[must_use]
    pub fn at(&self, fraction: f64) -> PlanarPose {
        let Pose { point, heading } = self.stroke(&Placement::UNIT).body_at(fraction);
        PlanarPose::new(point.into(), angle_of(heading))
    }

    /// Whether it is a turn on the spot, or an arc whose radius is under `turning_radius`.
    #[must_use]
    pub fn is_sharp(&self, turning_radius: f64) -> bool {
        self.turn != 0.0 && (self.length == 0.0 || self.length.abs() < turning_radius * self.turn.abs())
    }

    pub(super) fn end_yaw(&self) -> f64 {
        if self.turn == 0.0 { self.start.yaw } else { self.at(1.0).yaw }
    }

    pub(crate) fn position(&self) -> (f64, f64) {
        self.start.position()
    }

    pub(crate) fn stroke(&self, placement: &Placement) -> Stroke {
        let (Self { kind, plan_index, stretch, .. }, is_backwards) = (*self, self.length < 0.0);
        let start = self.start.in_cells(placement).reversed_if(is_backwards);
        let curve = Curve::new(start, self.length.abs() / placement.resolution, self.turn);
        Stroke { curve, is_backwards, kind, plan_index, stretch }
    }
}
