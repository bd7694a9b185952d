//! The garden and the mower in it, advanced a time step at a time.

use std::ops::Range;

use glam::DVec2;
use oorandom::Rand32;

use super::garden::Bed;
use super::logbook::Logbook;
use super::mower::Mower;
use super::navigator::Navigator;
use super::tracker::Tracker;
use super::{Chassis, Dice, Garden};
use crate::geometry::turn_between;
use crate::route::TimedPose;

/// Simulated seconds a step.
pub const TIME_STEP: f64 = 0.02;
/// In metres.
const TOY_RADIUS: f64 = 0.15;
const NEW_BED_RADIUS: f64 = 0.4;
/// Metres from the mower at which the toy appears, so that there is room to go round it.
const TOY_DISTANCE: Range<f64> = 1.5..1.8;

/// What a time step may bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    /// The map has changed.
    Toy,
    /// The mower has come to rest, with nothing more to follow.
    Rest,
}

pub struct Lawn {
    pub garden: Garden,
    pub chassis: Chassis,
    pub mower: Mower,
    pub navigator: Navigator,
    pub logbook: Logbook,
    /// Where a toy is still to appear.
    toy: Option<DVec2>,
    tracker: Tracker,
    is_driving: bool,
}

impl Lawn {
    /// `seed` decides the mower's slip and noise.
    pub fn new(garden: Garden, chassis: Chassis, seed: u64, has_toy: bool) -> Self {
        let (mut dice, corners) = (Dice(Rand32::new_inc(seed, 1)), &garden.lawn.0);
        let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
        Self {
            chassis,
            mower: Mower::new(garden.start, &mut dice),
            navigator: Navigator::new(garden.start, dice),
            logbook: Logbook::new(&garden.lawn),
            toy: Some(middle).filter(|toy| has_toy && toy.distance(garden.start.point) > TOY_DISTANCE.start),
            tracker: Tracker::default(),
            is_driving: false,
            garden,
        }
    }

    /// Takes a new trajectory. An empty one means stop.
    pub fn follow(&mut self, trajectory: &[TimedPose]) {
        self.tracker.follow(trajectory);
        self.is_driving = true;
    }

    /// Nothing moves or is counted between trips, so a slow planner changes no figure.
    pub fn step(&mut self) -> Option<News> {
        if !self.is_driving {
            return None;
        }
        self.mower.drive(self.tracker.steer(self.navigator.forecast(&self.mower)));
        self.navigator.observe(&self.mower);
        self.logbook.note_step(&self.mower, self.garden.touches(&self.chassis.outline(self.mower.pose)));
        let position = self.mower.pose.point;
        if self.tracker.is_idle() && self.mower.is_at_rest() {
            self.is_driving = false;
            self.logbook.note_rest(position);
            return Some(News::Rest);
        }
        let near = self.toy.take_if(|toy| self.mower.blade && TOY_DISTANCE.contains(&toy.distance(position)))?;
        let ahead = self.tracker.ahead().filter(|timed| timed.blade).map(|timed| DVec2::from(timed.pose.position()));
        let centre = ahead.min_by(|a, b| a.distance(near).total_cmp(&b.distance(near)))?;
        self.drop(Bed { centre, radius: TOY_RADIUS }).then_some(News::Toy)
    }

    /// Returns whether it was dropped: not off the map, and not on the mower.
    pub fn drop_bed(&mut self, centre: DVec2) -> bool {
        self.drop(Bed { centre, radius: NEW_BED_RADIUS })
    }

    fn drop(&mut self, bed: Bed) -> bool {
        let is_dropped = self.garden.map().cell_at(bed.centre.into()).is_some()
            && bed.centre.distance(self.mower.pose.point) > bed.radius + self.chassis.reach()
            && self.garden.plant(bed).is_ok();
        self.logbook.current.has_met_obstacle |= is_dropped;
        is_dropped
    }

    /// How far the mower is from where it started, in metres and in degrees.
    pub fn dock_error(&self) -> (f64, f64) {
        let (dock, pose) = (self.garden.start, self.mower.pose);
        (dock.point.distance(pose.point), turn_between(dock.heading, pose.heading).abs().to_degrees())
    }
}
