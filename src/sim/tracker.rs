//! Follows a route's pieces. It slows where the curvature changes, and stops only to reverse or to turn on the spot.

use std::collections::VecDeque;

use glam::DVec2;

use super::follower::{NEARBY, fastest_that_stops_in};
use super::mower::{ACCELERATION, Mower, TOP_SPEED, TURN_ACCELERATION, Velocity};
use crate::geometry::{Curve, Stroke, direction, sign, turn_between};
use crate::map::Placement;
use crate::route::Piece;

/// Metres from a stop, and radians from a heading, at which it counts as reached.
const REACHED: f64 = 0.003;
const FACING: f64 = 0.004;
/// Radians off course beyond which the mower stops and turns.
const STOPS_BEYOND: f64 = 0.5;
/// The turn rate on an arc, and its jump from one piece to the next, in radians a second.
const ARC_RATE: f64 = 1.1;
const RATE_JUMP: f64 = 0.5;
/// The curvature that corrects a metre to the side, and a radian of heading. Together they settle without overshoot.
const GAINS: (f64, f64) = (25.0, 10.0);

#[derive(Default)]
pub struct Tracker {
    ahead: VecDeque<Stroke>,
    is_aligning: bool,
}

impl Tracker {
    /// Takes a new route. An empty one means stop.
    pub fn follow(&mut self, pieces: &[Piece], position: DVec2) {
        self.ahead = pieces.iter().map(|piece| piece.stroke(&Placement::UNIT)).collect();
        let distance = |number: &usize| self.ahead[*number].curve.distance_to(position);
        if self.ahead.front().is_some_and(|first| first.curve.start.point.distance(position) > NEARBY) {
            let nearest = (0..self.ahead.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.ahead.drain(..nearest.unwrap_or(0));
        }
    }

    pub fn steer(&mut self, mower: &Mower) -> Velocity {
        while self.is_done_with_first(mower) {
            self.ahead.pop_front();
        }
        let Some(&stroke @ Stroke { curve, .. }) = self.ahead.front() else { return Velocity::default() };
        let fraction = if curve.length == 0.0 { 1.0 } else { curve.nearest_to(mower.position) };
        let off_course = turn_between(direction(mower.heading), stroke.body_at(fraction).heading);
        self.is_aligning = off_course.abs() > if self.is_aligning { FACING } else { STOPS_BEYOND };
        if curve.length == 0.0 || self.is_aligning {
            let rate = fastest_that_stops_in(off_course.abs(), TURN_ACCELERATION).copysign(off_course);
            return Velocity { speed: 0.0, turn_rate: if mower.velocity.speed == 0.0 { rate } else { 0.0 } };
        }

        let (left, speed) = (curve.length * (1.0 - fraction), mower.velocity.speed.abs());
        // The turn rate takes time to change, so the change begins half of that time early.
        let next = self
            .ahead
            .get(1)
            .filter(|next| !must_stop(&stroke, next))
            .map_or(curvature(&curve), |next| curvature(&next.curve));
        // By then the mower has slowed, so the jump is no more than `RATE_JUMP`.
        let lead = speed * (speed * (next - curvature(&curve)).abs()).min(RATE_JUMP) / TURN_ACCELERATION / 2.0;
        let to_the_left = curve.at(fraction).locate(mower.position).y;
        let wanted = if left < lead { next } else { curvature(&curve) } + GAINS.1 * off_course
            - (GAINS.0 * to_the_left).clamp(-4.0, 4.0);
        Velocity { speed: self.speed_limit(left) * sign(stroke.is_backwards), turn_rate: speed * wanted }
    }

    fn is_done_with_first(&self, mower: &Mower) -> bool {
        self.ahead.front().is_some_and(|stroke @ Stroke { curve, .. }| {
            if curve.length == 0.0 {
                return turn_between(direction(mower.heading), stroke.body_at(1.0).heading).abs() < FACING;
            }
            curve.length * (1.0 - curve.nearest_to(mower.position)) < REACHED
        })
    }

    /// The most from which it can slow in time for all that lies ahead. `left` is what remains of the first piece.
    fn speed_limit(&self, left: f64) -> f64 {
        let on = |stroke: &Stroke| TOP_SPEED.min(ARC_RATE / curvature(&stroke.curve).abs());
        let (mut limit, mut distance) = (on(&self.ahead[0]), left);
        for (number, stroke) in self.ahead.iter().enumerate() {
            let Some(next) = self.ahead.get(number + 1).filter(|next| !must_stop(stroke, next)) else {
                return limit.min(fastest_that_stops_in(distance, ACCELERATION));
            };
            let at_joint = on(next).min(RATE_JUMP / (curvature(&next.curve) - curvature(&stroke.curve)).abs());
            limit = limit.min((at_joint * at_joint + 1.5 * ACCELERATION * distance).sqrt());
            distance += next.curve.length;
        }
        limit
    }
}

fn curvature(curve: &Curve) -> f64 {
    curve.turn / curve.length
}

fn must_stop(before: &Stroke, after: &Stroke) -> bool {
    after.curve.length == 0.0 || before.is_backwards != after.is_backwards
}
