//! Follows a trajectory by place, not by time: its speed and curvature where the mower is, and a correction.

use std::collections::VecDeque;

use glam::DVec2;

use super::mower::{ACCELERATION, Command, Velocity, YAW_ACCELERATION, YAW_RATE};
use crate::geometry::{Pose, direction, sign, turn_between};
use crate::route::TimedPose;

/// Metres from a pose, and radians from its heading, at which it counts as reached.
const REACHED: f64 = 0.002;
const FACING: f64 = 0.01;
/// The least speed, at which the mower sets off and arrives.
const CREEP: f64 = 0.04;
/// Radians off course beyond which the mower stops and turns.
const STOPS_BEYOND: f64 = 0.6;
/// The curvature that corrects a metre to the side, and a radian of heading. Together they settle without overshoot.
const GAINS: (f64, f64) = (16.0, 8.0);
/// A mower that is far to the side steers back as it would from this many metres.
const FAR_ASIDE: f64 = 0.2;
/// The turn rate takes time to change, so a change begins this many seconds early.
const LEAD: f64 = YAW_RATE / YAW_ACCELERATION / 2.0;

#[derive(Default)]
pub struct Tracker {
    /// From the pose that was passed last.
    ahead: VecDeque<TimedPose>,
    is_aligning: bool,
}

impl Tracker {
    /// Takes a new trajectory. An empty one means stop.
    pub fn follow(&mut self, trajectory: &[TimedPose]) {
        self.ahead = trajectory.iter().copied().collect();
    }

    pub fn is_idle(&self) -> bool {
        self.ahead.len() < 2
    }

    /// The rest of the way.
    pub fn ahead(&self) -> impl Iterator<Item = &TimedPose> {
        self.ahead.iter()
    }

    pub fn steer(&mut self, mower: Pose) -> Command {
        while !self.is_idle() {
            let (from, to) = (self.ahead[0], self.ahead[1]);
            let velocity = if is_on_the_spot(&from, &to) { self.turn(mower) } else { self.drive(mower) };
            if let Some(velocity) = velocity {
                return Command { velocity, blade: from.blade };
            }
            self.ahead.pop_front();
        }
        Command::default()
    }

    /// `None` once it faces as the next pose does.
    fn turn(&self, mower: Pose) -> Option<Velocity> {
        let steps = self.ahead.iter().zip(self.ahead.range(1..)).take_while(|(from, to)| is_on_the_spot(from, to));
        let mut turns = steps.map(|(from, to)| turn_between(pose(from).heading, pose(to).heading));
        let (first, left) = (turns.next()?, turn_between(mower.heading, pose(&self.ahead[1]).heading));
        (left * first.signum() > FACING).then(|| on_the_spot(left + turns.sum::<f64>()))
    }

    /// `None` once it has passed the next pose.
    fn drive(&mut self, mower: Pose) -> Option<Velocity> {
        let (from, to) = (self.ahead[0], self.ahead[1]);
        let (start, chord) = (pose(&from), pose(&to).point - pose(&from).point);
        let (way, length) = (sign(chord.dot(start.heading) < 0.0), chord.length());
        let done = (mower.point - start.point).dot(chord) / length;
        if length - done < REACHED {
            return None;
        }
        let done = done.max(0.0);
        let heading = DVec2::from_angle(from.curvature * done * way).rotate(start.heading);
        let off_course = turn_between(heading, mower.heading);
        self.is_aligning = off_course.abs() > if self.is_aligning { FACING } else { STOPS_BEYOND };
        if self.is_aligning {
            return Some(on_the_spot(-off_course));
        }

        let reachable = |end: &TimedPose, distance: f64| (end.speed.powi(2) + 2.0 * ACCELERATION * distance).sqrt();
        let top = from.speed.abs().max(to.speed.abs()).max(length / (to.time - from.time));
        let speed = top.min(reachable(&from, done)).min(reachable(&to, length - done)).max(CREEP);
        let curvature = if length - done < speed * LEAD && to.speed != 0.0 { to.curvature } else { from.curvature };
        let aside = (start.locate(mower.point).y - from.curvature * done * done / 2.0).clamp(-FAR_ASIDE, FAR_ASIDE);
        let turn_rate = speed * (way * (curvature - GAINS.0 * aside) - GAINS.1 * off_course);
        Some(Velocity { speed: speed * way, turn_rate })
    }
}

/// It plans to brake at half of what it can, which leaves a reserve for the coarseness of time steps.
fn on_the_spot(left: f64) -> Velocity {
    Velocity { speed: 0.0, turn_rate: (YAW_ACCELERATION * left.abs()).sqrt().min(YAW_RATE).copysign(left) }
}

fn pose(timed: &TimedPose) -> Pose {
    Pose { point: timed.pose.position().into(), heading: direction(timed.pose.yaw) }
}

fn is_on_the_spot(from: &TimedPose, to: &TimedPose) -> bool {
    DVec2::from(from.pose.position()).distance(to.pose.position().into()) < 1e-6
}
