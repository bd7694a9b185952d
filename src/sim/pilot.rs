//! Decides where to go next, and plans the way as simple planners do: a grid's zigzag, or laps and stripes.

use std::collections::VecDeque;

use glam::DVec2;

use super::{Chassis, coverage, has_arrived, planner};
use crate::error::{Error, Status};
use crate::geometry::{Polygon, Pose};
use crate::map::{Cell, Grid};
use crate::planning::Search;

/// Metres between the body's side and an edge, on the first lap and on a transit.
const LAP_GAP: f64 = 0.15;
const TRANSIT_GAP: f64 = 0.25;
/// Metres driven straight out of the dock, straight in, and straight on to the first lap.
const APPROACH: f64 = 0.8;
/// Metres between the poses of a straight part.
const STRIDE: f64 = 0.1;
/// Plans for one goal, before it is given up.
const MOST_TRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Errand {
    ToTheLawn,
    Mow,
    Home,
    To(Pose),
}

pub struct Pilot {
    chassis: Chassis,
    errands: VecDeque<Errand>,
    /// Where the mower first stood.
    dock: Option<Pose>,
    /// The end of the last plan for the first errand, and how many it has had.
    driving_to: Option<DVec2>,
    tries: usize,
}

impl Pilot {
    pub fn new(chassis: Chassis, has_job: bool) -> Self {
        let errands = if has_job { [Errand::ToTheLawn, Errand::Mow, Errand::Home].into() } else { VecDeque::new() };
        Self { chassis, errands, dock: None, driving_to: None, tries: 0 }
    }

    /// Drops whatever else there was to do.
    pub fn go_to(&mut self, goal: Pose) {
        (self.errands, self.driving_to, self.tries) = ([Errand::To(goal)].into(), None, 0);
    }

    /// The next plan for a mower that has come to rest here, if there is more to do. An error gives up one errand.
    pub fn next(&mut self, grid: &Grid, lawn: &Polygon, mower: Pose) -> Result<Option<Vec<Pose>>, Error> {
        let dock = *self.dock.get_or_insert(mower);
        // Mowing that was stopped is not begun again, since that would repeat all of it.
        let is_mowing = self.errands.front() == Some(&Errand::Mow);
        if self.driving_to.take().is_some_and(|end| is_mowing || has_arrived(mower.point, end)) {
            self.end_errand();
        }
        let Some(&errand) = self.errands.front() else { return Ok(None) };
        self.tries += 1;
        let plan = match errand {
            _ if self.tries > MOST_TRIES => {
                Err(unreachable("the mower was stopped each time, so the goal is given up"))
            }
            Errand::ToTheLawn => self.mowing(lawn).and_then(|mowing| self.transit(grid, dock, mower, mowing[0])),
            Errand::Mow => self.mowing(lawn).and_then(|mowing| {
                let is_there = has_arrived(mower.point, mowing[0].point);
                is_there.then_some(mowing).ok_or_else(|| unreachable("the mower did not get to the lawn"))
            }),
            Errand::Home => self.transit(grid, dock, mower, dock),
            Errand::To(goal) => self.transit(grid, dock, mower, goal),
        };
        let plan = plan.inspect_err(|_| self.end_errand())?;
        self.driving_to = plan.last().map(|end| end.point);
        Ok(Some(plan))
    }

    fn end_errand(&mut self) {
        self.errands.pop_front();
        self.tries = 0;
    }

    fn mowing(&self, lawn: &Polygon) -> Result<Vec<Pose>, Error> {
        if lawn.0.len() < 3 {
            return Err(unreachable("the map has no room for a lawn"));
        }
        let corners = coverage::corners(lawn, self.chassis.half_width() + LAP_GAP);
        let steps = corners.windows(2).flat_map(|ends| straight(ends[0], ends[1]));
        Ok(facing_ahead(&steps.chain(corners.last().copied()).collect::<Vec<_>>()))
    }

    fn transit(&self, grid: &Grid, dock: Pose, start: Pose, goal: Pose) -> Result<Vec<Pose>, Error> {
        let planner = planner(grid, self.chassis.half_width() + TRANSIT_GAP)?.with_tight_ends();
        let before = |pose: Pose| pose.place(DVec2::NEG_X * APPROACH);
        // A mower that started in the open has no dock to back out of.
        let has_dock =
            self::planner(grid, self.chassis.reach() + LAP_GAP)?.region(cell_of(grid, dock.point)?).is_none();
        let [from, to] = [start, goal]
            .map(|end| if has_dock && has_arrived(end.point, dock.point) { before(dock) } else { end.point });
        let to = if self.errands.front() == Some(&Errand::ToTheLawn) { before(goal) } else { to };

        let cells = planner.route(cell_of(grid, from)?, &[cell_of(grid, to)?], Search::AStar)?.cells;
        let between = cells.iter().take(cells.len() - 1).skip(1).map(|&cell| DVec2::from(grid.centre(cell)));
        let forwards: Vec<_> =
            [from].into_iter().chain(between).chain(straight(to, goal.point)).chain([goal.point]).collect();
        let mut plan: Vec<_> = straight(start.point, from).map(|point| Pose { point, ..dock }).collect();
        plan.extend(facing_ahead(&forwards));
        plan.pop();
        plan.push(goal);
        Ok(plan)
    }
}

/// The places from one end up to the other.
fn straight(from: DVec2, to: DVec2) -> impl Iterator<Item = DVec2> {
    let parts = (from.distance(to) / STRIDE).ceil();
    (0..parts as u32).map(move |part| from.lerp(to, f64::from(part) / parts))
}

/// Each pose faces the next, and the last faces as it arrives.
fn facing_ahead(points: &[DVec2]) -> Vec<Pose> {
    let step = |number: usize| points[number + 1] - points[number];
    let heading = |number: usize| step(number.min(points.len() - 2)).normalize_or(DVec2::X);
    points.iter().enumerate().map(|(number, &point)| Pose { point, heading: heading(number) }).collect()
}

fn cell_of(grid: &Grid, position: DVec2) -> Result<Cell, Error> {
    grid.cell_at(position.into()).ok_or_else(|| unreachable(&format!("{position:.2} is off the map")))
}

fn unreachable(message: &str) -> Error {
    Error::new(Status::Unreachable, message)
}
