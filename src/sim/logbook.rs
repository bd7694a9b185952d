//! What the simulation saw happen.

use std::collections::VecDeque;

use glam::DVec2;

use super::mower::Mower;
use super::{TIME_STEP, has_arrived};
use crate::route::Piece;

/// Older trips are forgotten, so that a simulation can run for ever.
const TRIPS_KEPT: usize = 100;
/// Metres between recorded points of the track.
const TRACK_SPACING: f64 = 0.05;
/// Radians turned on the spot that count as a turn.
const LEAST_TURN: f64 = 0.02;

#[derive(Default)]
pub struct Trip {
    pub number: usize,
    pub metres: f64,
    /// On the spot.
    pub turns: usize,
    pub new_beds: Vec<DVec2>,
    /// The last plan and waypoints, which are those that reached the goal.
    pub plan: Vec<DVec2>,
    pub waypoints: Vec<DVec2>,
    pub pieces: Vec<Piece>,
    /// The first waypoints, if they were replaced on the way.
    pub replaced: Vec<DVec2>,
    pub track: Vec<DVec2>,
}

#[derive(Default)]
pub struct Logbook {
    pub goals_reached: usize,
    /// Goals that were replaced before the mower got to them.
    pub goals_missed: usize,
    pub contacts: usize,
    pub turns_on_the_spot: usize,
    /// Simulated seconds spent on the way to a goal.
    pub seconds: f64,
    pub trips: VecDeque<Trip>,
    pub current: Trip,
    pub goal: Option<DVec2>,
    is_touching: bool,
    turned_on_the_spot: f64,
}

impl Logbook {
    pub fn note_plan(&mut self, plan: &[DVec2]) {
        let Some(&goal) = plan.last() else { return };
        if self.goal.replace(goal).is_some_and(|previous| previous != goal) {
            self.goals_missed += 1;
            self.current = Trip::default();
        }
        self.current.plan = plan.to_vec();
    }

    pub fn note_waypoints(&mut self, waypoints: &[DVec2]) {
        if !waypoints.is_empty() {
            let previous = std::mem::replace(&mut self.current.waypoints, waypoints.to_vec());
            if self.current.replaced.is_empty() {
                self.current.replaced = previous;
            }
        }
    }

    pub fn note_pieces(&mut self, pieces: &[Piece]) {
        if !pieces.is_empty() {
            self.current.pieces = pieces.to_vec();
        }
    }

    pub fn note_step(&mut self, before: &Mower, after: &Mower, is_touching: bool) {
        self.contacts += usize::from(is_touching && !self.is_touching);
        self.is_touching = is_touching;

        self.seconds += if self.goal.is_some() { TIME_STEP } else { 0.0 };
        let trip = &mut self.current;
        trip.metres += before.position.distance(after.position);
        if after.velocity.speed.abs() > 0.0 {
            let turns = usize::from(std::mem::take(&mut self.turned_on_the_spot) > LEAST_TURN);
            (trip.turns, self.turns_on_the_spot) = (trip.turns + turns, self.turns_on_the_spot + turns);
        } else {
            self.turned_on_the_spot += (after.heading - before.heading).abs();
        }
        if trip.track.last().is_none_or(|last| last.distance(after.position) > TRACK_SPACING) {
            trip.track.push(after.position);
        }

        if after.is_at_rest() && self.goal.take_if(|goal| has_arrived(after.position, *goal)).is_some() {
            self.goals_reached += 1;
            if self.trips.len() == TRIPS_KEPT {
                self.trips.pop_front();
            }
            self.trips.push_back(Trip { number: self.goals_reached, ..std::mem::take(&mut self.current) });
        }
    }
}

impl std::fmt::Display for Trip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { number, metres, turns, .. } = self;
        let (poses, waypoints, plural) = (self.plan.len(), self.waypoints.len(), if *turns == 1 { "" } else { "s" });
        write!(f, "trip {number}: {poses} poses to {waypoints} waypoints, {metres:.1} m, {turns} turn{plural}")?;
        if self.new_beds.is_empty() { Ok(()) } else { f.write_str(", planned again round a new bed") }
    }
}
