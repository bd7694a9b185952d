//! Where the mower believes that it is: dead reckoning by its wheels and a gyro, drawn towards noisy fixes.

use glam::DVec2;

use super::Dice;
use super::mower::{Mower, Velocity};
use crate::geometry::{Pose, turn_between};

/// Time steps between fixes, which makes ten a second.
const STEPS_A_FIX: u32 = 5;
/// The standard deviations of a fix: metres along each axis, and radians.
const NOISE: (f64, f64) = (0.03, 0.02);
/// The share of the way to a fix by which the position moves, and the heading.
const TRUST: (f64, f64) = (0.06, 0.05);
/// The standard deviation of the gyro, in radians a second.
const GYRO_NOISE: f64 = 0.01;

pub struct Navigator {
    pub pose: Pose,
    dice: Dice,
    steps: u32,
}

impl Navigator {
    pub(super) fn new(pose: Pose, dice: Dice) -> Self {
        Self { pose, dice, steps: 0 }
    }

    /// Takes the mower after a time step.
    pub fn observe(&mut self, mower: &Mower) {
        let turn_rate = mower.over_ground.turn_rate + self.dice.normal(GYRO_NOISE);
        self.pose = Velocity { turn_rate, ..mower.wheels }.carry(self.pose);
        self.steps = (self.steps + 1) % STEPS_A_FIX;
        if self.steps == 0 {
            let fix = mower.pose.point + DVec2::new(self.dice.normal(NOISE.0), self.dice.normal(NOISE.0));
            let off_course = turn_between(self.pose.heading, mower.pose.heading) + self.dice.normal(NOISE.1);
            self.pose.point = self.pose.point.lerp(fix, TRUST.0);
            self.pose.heading = DVec2::from_angle(TRUST.1 * off_course).rotate(self.pose.heading).normalize();
        }
    }

    /// Where the mower should be by the time that a new command reaches its motors.
    pub fn forecast(&self, mower: &Mower) -> Pose {
        let obey = |(pose, velocity): (Pose, Velocity), wanted| {
            let velocity = velocity.approach(wanted);
            (velocity.carry(pose), velocity)
        };
        mower.pending.iter().map(|command| command.velocity).fold((self.pose, mower.wheels), obey).0
    }
}
