//! Quick looks at whether the robot fits. Most turns fail, and these spare the checker from saying so.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec2;

use super::words::Word;
use crate::geometry::{Curve, Pose, direction, floor};
use crate::map::Index;
use crate::request::Shape;
use crate::rule::Checker;

/// Cells between the poses that are looked at along a word.
const STRIDE: f64 = 1.5;
const MOST_CORNERS: usize = 8;

pub struct Probe<'a> {
    checker: &'a Checker<'a>,
    /// Some points of the body's outline.
    corners: Vec<DVec2>,
    reach: f64,
}

impl<'a> Probe<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let at_rest = Pose { point: DVec2::ZERO, heading: DVec2::X };
        let corners = checker.plan.robot.body.as_ref().map_or(vec![], |shape: &Shape| shape.corners_at(at_rest));
        let step = corners.len().div_ceil(MOST_CORNERS).max(1);
        Self { checker, corners: corners.into_iter().step_by(step).collect(), reach: checker.plan.robot.reach() }
    }

    /// Whether the body surely touches something along a word.
    pub fn hits(&self, word: &Word) -> bool {
        let Some(solid) = self.checker.body.solid() else { return false };
        word.curves().any(|(curve, is_backwards)| {
            let parts = ((curve.length + curve.turn.abs() * self.reach) / STRIDE / 2.0).min(64.0) as u32 + 1;
            let (turn, length) = (curve.turn / f64::from(parts), curve.length / f64::from(parts));
            let half_turn = if turn == 0.0 { DVec2::X } else { direction(turn / 2.0) };
            let (chord, mut pose) = (if turn == 0.0 { length } else { 2.0 * length * half_turn.y / turn }, curve.start);
            (0..parts).any(|_| {
                let along = half_turn.rotate(pose.heading);
                pose = Pose { point: pose.point + along * chord, heading: half_turn.rotate(along) };
                self.is_in(solid, pose.reversed_if(is_backwards))
            })
        })
    }

    /// Whether the robot may stand at a pose.
    pub fn fits(&self, pose: Pose) -> bool {
        let Checker { plan, body, margin, .. } = self.checker;
        let judge = |cell, distance| if distance < margin.demand(cell) { Break(()) } else { Continue(()) };
        !body.solid().is_some_and(|solid| self.is_in(solid, pose))
            && body.gap_at(pose, body.contact) >= body.contact
            && plan.index.sweep_curve(&Curve::new(pose, 0.0, 0.0), margin.wanted, judge).is_continue()
    }

    #[inline]
    fn is_in(&self, solid: &Index, pose: Pose) -> bool {
        self.corners.iter().map(|&corner| pose.place(corner)).any(|point| {
            let cell = glam::IVec2::new(floor(point.x), floor(point.y));
            !solid.contains(cell) || solid.is_blocked(cell)
        })
    }
}
