//! What really happened. Every figure comes from the mower's true motion, and none from a route.

use std::collections::VecDeque;

use glam::DVec2;

use super::grass::Grass;
use super::mower::{Mower, Velocity, WHEEL_TRACK};
use super::{TIME_STEP, has_arrived};
use crate::geometry::Polygon;
use crate::route::count;

/// Older trips and marks are forgotten, so that a simulation can run for ever.
const TRIPS_KEPT: usize = 100;
const MARKS_KEPT: usize = 100_000;
/// Metres between the marks of the track.
const TRACK_SPACING: f64 = 0.04;
/// A turn is sharp if it goes through this many radians, about 10 degrees, with the inner wheel still or reversed.
const LEAST_TURN: f64 = 0.17;

/// One plan, driven.
#[derive(Default)]
pub struct Trip {
    pub number: usize,
    pub poses: usize,
    pub waypoints: usize,
    pub metres: f64,
    pub sharp_turns: usize,
    pub has_mown: bool,
    pub has_met_obstacle: bool,
    pub has_reached_goal: bool,
    pub goal: Option<DVec2>,
}

/// A place on the track, and what happened there.
#[derive(Clone, Copy)]
pub struct Mark {
    pub position: DVec2,
    pub kind: MarkKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Crossing,
    Mowing,
    Reversing,
    SharpTurn,
    Contact,
}

pub struct Logbook {
    pub goals_reached: usize,
    /// Trips that ended short of their goal.
    pub goals_missed: usize,
    pub contacts: usize,
    pub sharp_turns: usize,
    /// Simulated seconds spent driving.
    pub seconds: f64,
    pub grass: Grass,
    pub trips: VecDeque<Trip>,
    pub current: Trip,
    pub marks: VecDeque<Mark>,
    last_mark: DVec2,
    is_touching: bool,
    /// Radians, in the sharp turn that is being made.
    turned: f64,
}

impl Logbook {
    pub fn new(lawn: &Polygon) -> Self {
        Self {
            goals_reached: 0,
            goals_missed: 0,
            contacts: 0,
            sharp_turns: 0,
            seconds: 0.0,
            grass: Grass::new(lawn),
            trips: VecDeque::new(),
            current: Trip::default(),
            marks: VecDeque::new(),
            last_mark: DVec2::INFINITY,
            is_touching: false,
            turned: 0.0,
        }
    }

    pub fn note_plan(&mut self, plan: &[DVec2]) {
        (self.current.poses, self.current.goal) = (plan.len(), plan.last().copied());
    }

    pub fn note_step(&mut self, mower: &Mower, is_touching: bool) {
        let (position, Velocity { speed, turn_rate }) = (mower.pose.point, mower.over_ground);
        self.seconds += TIME_STEP;
        self.current.metres += speed.abs() * TIME_STEP;
        if mower.blade {
            self.grass.cut(position);
            self.current.has_mown = true;
        }
        if !std::mem::replace(&mut self.is_touching, is_touching) && is_touching {
            self.contacts += 1;
            self.mark(position, MarkKind::Contact);
        }
        let (was_sharp, is_tight) = (self.turned >= LEAST_TURN, speed.abs() <= turn_rate.abs() * WHEEL_TRACK / 2.0);
        self.turned = if is_tight { self.turned + turn_rate.abs() * TIME_STEP } else { 0.0 };
        if self.turned >= LEAST_TURN && !was_sharp {
            (self.sharp_turns, self.current.sharp_turns) = (self.sharp_turns + 1, self.current.sharp_turns + 1);
            self.mark(position, MarkKind::SharpTurn);
        }
        if position.distance(self.last_mark) > TRACK_SPACING {
            self.last_mark = position;
            let forwards = if mower.blade { MarkKind::Mowing } else { MarkKind::Crossing };
            self.mark(position, if speed < 0.0 { MarkKind::Reversing } else { forwards });
        }
    }

    /// The mower stands, with nothing more to follow.
    pub fn note_rest(&mut self, position: DVec2) {
        let trip = std::mem::take(&mut self.current);
        let Some(has_reached_goal) = trip.goal.map(|goal| has_arrived(position, goal)) else { return };
        *(if has_reached_goal { &mut self.goals_reached } else { &mut self.goals_missed }) += 1;
        if self.trips.len() == TRIPS_KEPT {
            self.trips.pop_front();
        }
        self.trips.push_back(Trip { number: self.goals_reached + self.goals_missed, has_reached_goal, ..trip });
    }

    fn mark(&mut self, position: DVec2, kind: MarkKind) {
        if self.marks.len() == MARKS_KEPT {
            self.marks.pop_front();
        }
        self.marks.push_back(Mark { position, kind });
    }
}

impl std::fmt::Display for Logbook {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (contacts, turns) = (count(self.contacts, "contact"), count(self.sharp_turns, "sharp turn"));
        let (uncut, area, seconds) = (self.grass.uncut_area(), self.grass.area, self.seconds);
        write!(f, "{contacts}, {turns}, {uncut:.1} of {area:.1} m² uncut, {seconds:.0} s")
    }
}

impl std::fmt::Display for Trip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { number, poses, waypoints, metres, .. } = self;
        let (kind, turns) = (if self.has_mown { "mowing" } else { "transit" }, count(self.sharp_turns, "sharp turn"));
        write!(f, "trip {number}, {kind}: {poses} poses to {waypoints} waypoints, {metres:.1} m, {turns}")?;
        f.write_str(if self.has_met_obstacle { ", with a new obstacle" } else { "" })?;
        f.write_str(if self.has_reached_goal { "" } else { ", stopped short of its goal" })
    }
}
