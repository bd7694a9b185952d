//! Decides when and where to plan. It plans only for a mower at rest, so that a plan starts where the mower is.

use glam::DVec2;

use super::tour::{Errand, Tour};
use super::{Chassis, has_arrived, planner, room};
use crate::error::{Error, Status};
use crate::geometry::{Pose, angle_of};
use crate::map::{Cell, Grid};
use crate::planning::{Planner, Search};

/// The `max_deviation` that a striped plan needs, in metres.
pub const STRIPE_DEVIATION: f64 = 0.02;
/// Metres that the mower backs out of its dock.
const BACKING_OUT: f64 = 0.7;

#[derive(Default)]
pub struct Order {
    /// The zigzag, with a yaw for each pose.
    pub plan: Vec<(DVec2, f64)>,
    pub is_striped: bool,
}

pub struct Pilot {
    chassis: Chassis,
    is_docked: bool,
    /// `None` once somebody has given a goal.
    tour: Option<Tour>,
    errand: Option<Errand>,
    /// The end of the plan that is being driven.
    driving_to: Option<DVec2>,
}

impl Pilot {
    pub fn new(tour_seed: Option<u64>, chassis: Chassis) -> Self {
        Self {
            chassis,
            is_docked: chassis == Chassis::Rectangle,
            tour: tour_seed.map(Tour::new),
            errand: None,
            driving_to: None,
        }
    }

    pub fn go_to(&mut self, goal: DVec2) {
        self.tour = None;
        self.errand = Some(Errand { stops: vec![goal], is_striped: false });
    }

    /// Drops the plan, to make another once the mower is at rest. Returns whether there was one.
    pub fn interrupt(&mut self) -> bool {
        self.driving_to.take().is_some()
    }

    /// The next plan, if the mower that rests here needs one. A goal that cannot be reached is given up.
    pub fn at_rest(&mut self, grid: &Grid, pose: Pose) -> Result<Option<Order>, Error> {
        let position = pose.point;
        if self.driving_to.take_if(|end| has_arrived(position, *end)).is_some() {
            self.errand = None;
        }
        if self.driving_to.is_some() || (self.errand.is_none() && self.tour.is_none()) {
            return Ok(None);
        }

        let (errand, roomy) = (self.errand.take(), planner(grid, room(grid))?);
        let mut plan = if std::mem::take(&mut self.is_docked) { back_out(grid, &roomy, pose) } else { vec![position] };
        let cusp = plan.len() - 1;
        let mut cells = way_out(grid, &roomy, cell_of(grid, plan[cusp], "mower")?)?;
        let open =
            (self.chassis == Chassis::Rectangle).then(|| planner(grid, self.chassis.room_to_turn(grid))).transpose()?;
        let planners = [&roomy, open.as_ref().unwrap_or(&roomy)];
        let Some(errand) = errand.or_else(|| self.tour.as_mut()?.next(grid, planners, cells[cells.len() - 1])) else {
            return Err(Error::new(Status::Unreachable, "there is no room for a tour"));
        };
        for &stop in &errand.stops {
            let onwards = roomy.route(cells[cells.len() - 1], &[cell_of(grid, stop, "goal")?], Search::AStar)?;
            cells.extend(&onwards.cells[1..]);
        }

        plan.extend(cells[1..].iter().map(|&cell| DVec2::from(grid.centre(cell))));
        let is_rectangle = self.chassis == Chassis::Rectangle;
        let yaw = |number: usize| match plan.get(number + 1) {
            Some(_) if is_rectangle && number < cusp => angle_of(pose.heading),
            Some(&next) if is_rectangle => angle_of(next - plan[number]),
            _ => 0.0,
        };
        let mut poses: Vec<_> = (0..plan.len()).map(|number| (plan[number], yaw(number))).collect();
        if is_rectangle {
            // A step against its heading would be driven backwards, so the first one forwards is a hair long.
            poses[cusp].1 = angle_of(pose.heading);
            let hair = (plan[cusp] + pose.heading * 1e-3, yaw(cusp));
            if cusp + 1 < plan.len() {
                poses.insert(cusp + 1, hair);
            }
        }
        let order = Order { plan: poses, is_striped: errand.is_striped };
        (self.errand, self.driving_to) = (Some(errand), plan.last().copied());
        Ok(Some(order))
    }
}

/// Straight back from a pose, for as far as there is room.
fn back_out(grid: &Grid, roomy: &Planner, pose: Pose) -> Vec<DVec2> {
    let places = (1..=7).map(|step| pose.point - pose.heading * BACKING_OUT * f64::from(step) / 7.0);
    let has_room = |place: &DVec2| grid.cell_at((*place).into()).is_some_and(|cell| roomy.connects(cell, cell));
    std::iter::once(pose.point).chain(places.take_while(has_room)).collect()
}

fn cell_of(grid: &Grid, position: DVec2, what: &str) -> Result<Cell, Error> {
    grid.cell_at(position.into()).ok_or_else(|| Error::new(Status::Unreachable, format!("the {what} is off the map")))
}

/// The way to the nearest cell with room for the body. A shortcut, or a new bed, can leave the mower with less.
fn way_out(grid: &Grid, roomy: &Planner, start: Cell) -> Result<Vec<Cell>, Error> {
    if roomy.connects(start, start) {
        return Ok(vec![start]);
    }
    let reach = (2.0 * room(grid) / grid.resolution()) as usize;
    let around = |at: usize| at.saturating_sub(reach)..=at + reach;
    let nearby = around(start.0).flat_map(|row| around(start.1).map(move |col| (row, col)));
    let exits: Vec<_> = nearby.filter(|&cell| roomy.connects(cell, cell)).collect();
    let way = planner(grid, 0.0)?.route(start, &exits, Search::AStar);
    way.map(|route| route.cells).map_err(|_| Error::new(Status::Unreachable, "the mower is hemmed in"))
}
