//! A differential drive with limits on speed and acceleration, in metres, radians and seconds.

use glam::DVec2;

use super::TIME_STEP;
use crate::geometry::{Pose, direction};

pub const TOP_SPEED: f64 = 0.8;
pub const ACCELERATION: f64 = 1.0;
pub const TOP_TURN_RATE: f64 = 1.5;
pub const TURN_ACCELERATION: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub speed: f64,
    pub turn_rate: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mower {
    pub position: DVec2,
    pub heading: f64,
    pub velocity: Velocity,
}

impl Mower {
    /// Advances one time step, getting as near the wanted velocity as the limits allow.
    pub fn drive(&mut self, wanted: Velocity) {
        let approach = |now: f64, wanted: f64, top: f64, acceleration: f64| {
            wanted.clamp(-top, top).clamp(now - acceleration * TIME_STEP, now + acceleration * TIME_STEP)
        };
        self.velocity = Velocity {
            speed: approach(self.velocity.speed, wanted.speed, TOP_SPEED, ACCELERATION),
            turn_rate: approach(self.velocity.turn_rate, wanted.turn_rate, TOP_TURN_RATE, TURN_ACCELERATION),
        };
        self.heading += self.velocity.turn_rate * TIME_STEP;
        self.position += DVec2::from_angle(self.heading) * self.velocity.speed * TIME_STEP;
    }

    pub fn pose(&self) -> Pose {
        Pose { point: self.position, heading: direction(self.heading) }
    }

    pub fn is_at_rest(&self) -> bool {
        self.velocity == Velocity::default()
    }
}
