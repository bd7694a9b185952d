//! A curve with what the robot needs to drive it.

use glam::DVec2;
use serde::Serialize;

use super::{Curve, NO_TURN, Pose, turn_between};

/// What a piece of a route is for. It serializes as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PieceKind {
    /// It leads from one place to another.
    Transit,
    /// It mows a stripe or a lap, within `stripe_tolerance` of the plan.
    Stripe,
    /// It joins two other pieces.
    Turn,
    /// It leaves the plan, because something is in the way.
    Detour,
    /// It leaves or enters the dock.
    Dock,
}

/// A [`Piece`](crate::Piece) as it is worked on: in cells, and headed the way that it moves.
#[derive(Clone, Copy, Debug)]
pub struct Stroke {
    pub curve: Curve,
    pub is_backwards: bool,
    pub kind: PieceKind,
    pub plan_index: usize,
    /// The part of the plan that it stands for, in poses: 2.5 is halfway from pose 2 to pose 3. The strokes of one turn
    /// or detour all have the whole of its stretch.
    pub stretch: [f64; 2],
}

impl Stroke {
    /// Forwards, for a stretch of the plan.
    pub fn new(curve: Curve, kind: PieceKind, stretch: [f64; 2]) -> Self {
        Self { curve, is_backwards: false, kind, plan_index: stretch[0] as usize, stretch }
    }

    /// The shorter turn on the spot from one way of facing to another, unless they are the same.
    pub fn on_the_spot(point: DVec2, [from, to]: [DVec2; 2], kind: PieceKind, place: f64) -> Option<Self> {
        let [start, end] = [from, to].map(|heading| Pose { point, heading });
        let curve = Curve { start, end, length: 0.0, turn: turn_between(from, to) };
        (curve.turn.abs() > NO_TURN).then(|| Self::new(curve, kind, [place; 2]))
    }

    /// Where the body is, and the way that it faces.
    pub fn body_at(&self, fraction: f64) -> Pose {
        (if fraction >= 1.0 { self.curve.end } else { self.curve.at(fraction) }).reversed_if(self.is_backwards)
    }

    #[expect(clippy::float_cmp, reason = "the strokes of one turn have copies of one stretch")]
    pub fn shares_stretch(&self, other: &Self) -> bool {
        self.stretch == other.stretch
    }

    /// Whether it follows its stretch of the plan point by point.
    pub fn follows_plan(&self) -> bool {
        matches!(self.kind, PieceKind::Transit | PieceKind::Stripe)
    }

    /// Whether the blade is taken to cut along it, if the plan is for mowing.
    pub fn cuts_grass(&self) -> bool {
        !matches!(self.kind, PieceKind::Transit | PieceKind::Dock)
    }

    /// The place on the plan that a fraction of the way stands for, roughly.
    pub fn place_at(&self, fraction: f64) -> f64 {
        if fraction >= 1.0 { self.stretch[1] } else { self.stretch[0] + (self.stretch[1] - self.stretch[0]) * fraction }
    }
}

pub fn sign(is_backwards: bool) -> f64 {
    if is_backwards { -1.0 } else { 1.0 }
}
