//! The garden and the mower in it, advanced a time step at a time.

use glam::DVec2;

use super::follower::Follower;
use super::logbook::Logbook;
use super::mower::Mower;
use super::tracker::Tracker;
use super::{BODY_RADIUS, Chassis, Garden, RECTANGLE, outline, planner, room};
use crate::route::Piece;

/// Simulated seconds a step.
pub const TIME_STEP: f64 = 0.02;
const NEW_BED_RADIUS: f64 = 0.5;
/// The surprise comes once this many goals have been reached and this many metres driven since.
const SURPRISE_AFTER: (usize, f64) = (1, 2.0);
/// Metres from the mower within which no surprise appears, so that it can stop in time.
const WARNING_DISTANCE: f64 = 3.0;

pub struct Lawn {
    pub garden: Garden,
    pub chassis: Chassis,
    pub mower: Mower,
    pub logbook: Logbook,
    /// Whether a bed is still to appear on the route by itself.
    pub has_surprise: bool,
    follower: Follower,
    tracker: Tracker,
    /// Goals reached when a place for the surprise was last looked for.
    looked_at: Option<usize>,
}

impl Lawn {
    pub fn new(garden: Garden, chassis: Chassis, has_surprise: bool) -> Self {
        let heading = if chassis == Chassis::Rectangle { std::f64::consts::PI } else { 0.0 };
        let mower = Mower { position: garden.start, heading, ..Mower::default() };
        Self {
            garden,
            chassis,
            mower,
            logbook: Logbook::default(),
            has_surprise,
            follower: Follower::default(),
            tracker: Tracker::default(),
            looked_at: None,
        }
    }

    pub fn follow(&mut self, waypoints: &[DVec2]) {
        self.logbook.note_waypoints(waypoints);
        self.follower.follow(waypoints, self.mower.position);
    }

    pub fn follow_pieces(&mut self, pieces: &[Piece]) {
        self.logbook.note_pieces(pieces);
        self.tracker.follow(pieces, self.mower.position);
    }

    /// Returns whether the map changed.
    pub fn step(&mut self) -> bool {
        let before = self.mower;
        let is_touching = if self.chassis == Chassis::Rectangle {
            self.mower.drive(self.tracker.steer(&before));
            self.garden.touches_outline(&outline(self.mower.pose()))
        } else {
            self.mower.drive(self.follower.steer(&before));
            self.garden.touches(self.mower.position)
        };
        self.logbook.note_step(&before, &self.mower, is_touching);

        let (goals, metres) = (self.logbook.goals_reached, self.logbook.current.metres);
        let is_due = self.has_surprise && goals >= SURPRISE_AFTER.0 && metres >= SURPRISE_AFTER.1;
        if !is_due || self.looked_at.replace(goals) == Some(goals) {
            return false;
        }
        self.has_surprise = !self.place_for_surprise().is_some_and(|place| self.drop_bed(place));
        !self.has_surprise
    }

    /// Returns whether it was dropped: not off the map, and not on the mower.
    pub fn drop_bed(&mut self, centre: DVec2) -> bool {
        let reach = if self.chassis == Chassis::Rectangle { RECTANGLE.1.length() } else { BODY_RADIUS };
        let is_dropped = self.garden.map().cell_at(centre.into()).is_some()
            && centre.distance(self.mower.position) > NEW_BED_RADIUS + reach
            && self.garden.plant_round_bed(centre, NEW_BED_RADIUS).is_ok();
        self.logbook.current.new_beds.extend(is_dropped.then_some(centre));
        is_dropped
    }

    /// A place on the plan, well ahead, where a bed would still leave a way to the goal.
    fn place_for_surprise(&self) -> Option<DVec2> {
        let plan = Some(&self.logbook.current.plan).filter(|plan| !plan.is_empty())?;
        let leaves_a_way = |place: DVec2| {
            let mut garden = self.garden.clone();
            garden.plant_round_bed(place, NEW_BED_RADIUS).ok()?;
            let (map, goal) = (garden.map(), self.logbook.goal?);
            let (start, goal) = (map.cell_at(plan[0].into())?, map.cell_at(goal.into())?);
            planner(map, room(map)).ok()?.connects(start, goal).then_some(place)
        };
        let places = (4..9).map(|tenths| plan[plan.len() * tenths / 10]);
        places.filter(|place| place.distance(self.mower.position) > WARNING_DISTANCE).find_map(leaves_a_way)
    }
}
