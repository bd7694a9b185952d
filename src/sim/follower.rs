//! Follows waypoints: stop, turn on the spot, drive straight.

use std::collections::VecDeque;

use glam::DVec2;

use super::TIME_STEP;
use super::mower::{ACCELERATION, Mower, TURN_ACCELERATION, Velocity};

/// Metres from a waypoint at which it counts as reached.
const REACHED: f64 = 0.015;
/// A route that starts within this many metres is driven from its start.
pub const NEARBY: f64 = 0.3;
/// Radians off course within which the mower sets off, and beyond which it stops to turn.
const SETS_OFF_WITHIN: f64 = 0.005;
const STOPS_BEYOND: f64 = 0.1;

#[derive(Default)]
pub struct Follower {
    ahead: VecDeque<DVec2>,
}

impl Follower {
    /// Takes a new route. An empty one means stop.
    pub fn follow(&mut self, waypoints: &[DVec2], position: DVec2) {
        self.ahead = waypoints.iter().copied().collect();
        if waypoints.first().is_some_and(|start| start.distance(position) > NEARBY) {
            // Every answer starts at the plan's first pose, wherever the mower has got to by now.
            let legs = waypoints.windows(2).map(|leg| nearest_on(leg[0], leg[1], position));
            let nearest = legs.enumerate().min_by(|a, b| a.1.distance(position).total_cmp(&b.1.distance(position)));
            if let Some((leg, joining_point)) = nearest {
                self.ahead.drain(..leg);
                self.ahead[0] = joining_point;
            }
        }
    }

    pub fn steer(&mut self, mower: &Mower) -> Velocity {
        while self.ahead.front().is_some_and(|next| next.distance(mower.position) < REACHED) {
            self.ahead.pop_front();
        }
        let Some(&next) = self.ahead.front() else { return Velocity::default() };
        let off_course = DVec2::from_angle(mower.heading).angle_to(next - mower.position);
        let turn_rate = fastest_that_stops_in(off_course.abs(), TURN_ACCELERATION).copysign(off_course);
        let is_moving = mower.velocity.speed > 0.0;
        if off_course.abs() < if is_moving { STOPS_BEYOND } else { SETS_OFF_WITHIN } {
            Velocity { speed: fastest_that_stops_in(next.distance(mower.position), ACCELERATION), turn_rate }
        } else {
            Velocity { speed: 0.0, turn_rate: if is_moving { 0.0 } else { turn_rate } }
        }
    }
}

/// Braking is planned at less than its limit, to leave a reserve for the coarseness of time steps.
pub fn fastest_that_stops_in(distance: f64, deceleration: f64) -> f64 {
    (1.5 * deceleration * distance).sqrt().min(distance / (2.0 * TIME_STEP))
}

fn nearest_on(start: DVec2, end: DVec2, position: DVec2) -> DVec2 {
    let direction = (end - start).normalize_or_zero();
    start + direction * direction.dot(position - start).min(start.distance(end)).max(0.0)
}
