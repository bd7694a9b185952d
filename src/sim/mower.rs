//! A differential drive that obeys late, and whose wheels slip. All is in metres, radians and seconds.

use std::collections::VecDeque;

use glam::DVec2;

use super::{Dice, TIME_STEP};
use crate::geometry::{Pose, angle_of};

/// The limits that routes are timed for. `launch/simulation.yaml` has them too.
pub const TOP_SPEED: f64 = 0.5;
pub const ACCELERATION: f64 = 0.5;
pub const YAW_RATE: f64 = 1.0;
/// The motors have this many times the acceleration and the yaw rate, so that errors can be corrected.
const RESERVE: f64 = 2.0;
pub const YAW_ACCELERATION: f64 = 6.0;
/// From one wheel to the other.
pub const WHEEL_TRACK: f64 = 0.36;
/// From a command until the motors hear of it.
pub const LAG: f64 = 0.3;
/// The greatest share by which a wheel goes faster or slower over the ground than it should.
const SLIP: f64 = 0.015;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    pub speed: f64,
    pub turn_rate: f64,
}

impl Velocity {
    /// One time step later, as near to the wanted velocity as the motors can get.
    pub fn approach(self, wanted: Self) -> Self {
        let approach = |now: f64, wanted: f64, top: f64, acceleration: f64| {
            wanted.clamp(-top, top).clamp(now - acceleration * TIME_STEP, now + acceleration * TIME_STEP)
        };
        Self {
            speed: approach(self.speed, wanted.speed, TOP_SPEED, RESERVE * ACCELERATION),
            turn_rate: approach(self.turn_rate, wanted.turn_rate, RESERVE * YAW_RATE, YAW_ACCELERATION),
        }
    }

    /// Where a pose is after one time step.
    pub fn carry(self, Pose { point, heading }: Pose) -> Pose {
        let half_turn = DVec2::from_angle(self.turn_rate * TIME_STEP / 2.0);
        let midway = half_turn.rotate(heading);
        Pose { point: point + midway * self.speed * TIME_STEP, heading: half_turn.rotate(midway) }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Command {
    pub velocity: Velocity,
    pub blade: bool,
}

pub struct Mower {
    /// Where it really is, and how it really moves.
    pub pose: Pose,
    pub over_ground: Velocity,
    /// What the wheels' encoders say.
    pub wheels: Velocity,
    pub blade: bool,
    /// The commands that are on their way, the oldest first.
    pub(super) pending: VecDeque<Command>,
    /// Of the left wheel and the right.
    grip: [f64; 2],
}

impl Mower {
    pub(super) fn new(pose: Pose, dice: &mut Dice) -> Self {
        Self {
            pose,
            over_ground: Velocity::default(),
            wheels: Velocity::default(),
            blade: false,
            pending: vec![Command::default(); (LAG / TIME_STEP).round() as usize].into(),
            grip: [(); 2].map(|()| 1.0 + dice.between(-SLIP, SLIP)),
        }
    }

    /// Advances one time step.
    pub fn drive(&mut self, command: Command) {
        self.pending.push_back(command);
        let Command { velocity, blade } = self.pending.pop_front().unwrap_or_default();
        (self.wheels, self.blade) = (self.wheels.approach(velocity), blade);
        let spread = self.wheels.turn_rate * WHEEL_TRACK / 2.0;
        let (left, right) = ((self.wheels.speed - spread) * self.grip[0], (self.wheels.speed + spread) * self.grip[1]);
        self.over_ground = Velocity { speed: left.midpoint(right), turn_rate: (right - left) / WHEEL_TRACK };
        self.pose = self.over_ground.carry(self.pose);
    }

    pub fn yaw(&self) -> f64 {
        angle_of(self.pose.heading)
    }

    /// Whether it stands, and has been told nothing else.
    pub fn is_at_rest(&self) -> bool {
        self.wheels == Velocity::default() && self.pending.iter().all(|&command| command == Command::default())
    }
}
