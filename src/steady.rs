//! Keeps a route from one plan to the next, so that a robot which replans every second does not weave.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::check::check_pieces;
use crate::error::{Error, Status};
use crate::geometry::{direction, turn_between};
use crate::map::Grid;
use crate::pipeline::make_route;
use crate::recheck::{Recheck, mended, recheck};
use crate::request::{Options, Plan, Request};
use crate::route::{Piece, PlanarPose, Progress, Route};

/// A new route replaces the last if it is shorter by this share of its length, and by these metres.
const SHORTER: (f64, f64) = (0.05, 0.15);
/// The same if it is longer. Up to this, a planner only wavers between two ways that it finds as good. More is meant.
const LONGER: (f64, f64) = (0.2, 0.6);
/// Radians of turning that a new route must save, to replace one that is still good.
const SAME_TURNING: f64 = 0.05;
/// Metres ahead at which a controller steers for its route.
const LOOKAHEAD: f64 = 0.6;
/// Metres and radians within which two goals are the same. A goal that went through a transform is never exact.
const SAME_GOAL: f64 = 1e-3;
/// A robot within so many metres of a route is on it. A controller that cuts a bend is about this far off.
const ON_ROUTE: f64 = 0.15;
/// Radians that a controller corrects while it drives. For more, the robot must be able to turn where it is.
const ALIGNED: f64 = 0.5;
/// Within so many metres of a cusp, a position does not tell whether the robot has turned back yet.
const NEAR_CUSP: f64 = 0.5;
/// Cells round the start whose costs say nothing, because planners clear the cell that the robot is on.
const CLEARED: f64 = 2.0;
/// One route is held for each via pose. Past this many, the one that was used longest ago is dropped.
const MOST_ROUTES: usize = 64;

/// Makes routes for a robot that plans again and again, and keeps to the last one while that is still good.
///
/// ```
/// let grid = lawnpath::Grid::new(40, 200, vec![0; 8000])?.placed(0.05, (0.0, 0.0), 0.0)?;
/// let mut options = lawnpath::Options::default();
/// options.turning_radius = 0.5;
/// let mut steady = lawnpath::Steady::default();
/// steady.route(&grid, &lawnpath::Request::new(&[(1.0, 1.0), (9.0, 1.0)], &options))?;
///
/// // The robot has drifted by 5 cm, and is sent on along the same line.
/// let route = steady.route(&grid, &lawnpath::Request::new(&[(2.0, 1.05), (9.0, 1.0)], &options))?;
/// assert!(route.dense().iter().all(|pose| (pose.1 - 1.0).abs() < 1e-6));
/// # Ok::<(), lawnpath::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Steady {
    /// The one that was used last is at the end.
    held: Vec<Held>,
    /// Whether the last answer was the rest of an earlier route.
    pub(crate) has_kept: bool,
}

impl Steady {
    /// [`make_route`], or the rest of an earlier route to the same goal with the same options. The plan's first pose is
    /// taken to be the robot's.
    ///
    /// The earlier route is kept if the robot is on it, it passes the checker on this map, no place on it has become
    /// costlier or tighter, and the new route is neither 5% shorter nor 20% longer. If the robot's heading is given,
    /// the new route must also not save it more than 0.05 rad of turning. If the new plan is blocked, the first two are
    /// enough. A kept route starts at its point nearest to the robot, and its indexes and figures are about the plan
    /// that it was made of.
    ///
    /// Only a moved transit is kept, and none with via points, detours, speeds or a dock. Several goals may take turns.
    ///
    /// # Errors
    /// As [`make_route`].
    pub fn route(&mut self, grid: &Grid, request: &Request) -> Result<Route, Error> {
        self.has_kept = false;
        let plan = Plan::new(grid, request)?;
        let new = make_route(grid, request);
        if !is_plain_transit(&plan) || new.as_ref().is_err_and(|refusal| refusal.status() != Status::Blocked) {
            return new;
        }
        let found = self.held.iter().enumerate().rev().find_map(|(at, held)| Some((at, held.progress_of(request)?)));
        if let Some((at, progress)) = found {
            let held = Held { progress, ..self.held.remove(at) };
            if new.as_ref().ok().is_none_or(|new| held.is_as_good_as(new, &plan))
                && let Some(rest) = held.rest(grid, request)
                && !new.as_ref().is_ok_and(|new| is_straighter(new, &rest, request))
            {
                self.held.push(held);
                self.has_kept = true;
                return Ok(rest);
            }
        }
        // A route that was made in a hurry is not worth keeping.
        if let Some(route) = new.as_ref().ok().filter(|route| route.status == Status::Ok) {
            self.held.drain(..usize::from(self.held.len() == MOST_ROUTES));
            self.held.push(Held::new(&plan, route));
        }
        new
    }
}

/// Whether only the plan's goal matters. If more does, the same goal is no sign of the same task.
fn is_plain_transit(plan: &Plan) -> bool {
    !plan.rules.keeps_poses
        && !plan.is_mowing()
        && plan.spans.detours.is_empty()
        && plan.docks.iter().all(Option::is_none)
        && plan.request.via_points.is_empty()
        && plan.request.speeds.is_empty()
}

/// A route, and all that is needed to check it again.
#[derive(Debug)]
struct Held {
    route: Route,
    plan: Vec<(f64, f64)>,
    headings: Vec<f64>,
    start_heading: Option<f64>,
    blank_heading: f64,
    options: Options,
    /// At every half cell of the route, as the map was then.
    ground: Vec<(Progress, Ground)>,
    progress: Progress,
}

impl Held {
    fn new(plan: &Plan, route: &Route) -> Self {
        let (request, stride) = (plan.request, plan.grid.resolution() / 2.0);
        let places = ((2.0 * CLEARED) as usize..=(route.length / stride) as usize).map(|step| step as f64 * stride);
        Self {
            route: route.clone(),
            plan: request.plan.to_vec(),
            headings: request.headings.to_vec(),
            start_heading: request.start_heading,
            blank_heading: request.blank_heading,
            options: request.options.clone(),
            ground: places.map(Progress).map(|place| (place, Ground::at(plan, place.position(route)))).collect(),
            progress: Progress::default(),
        }
    }

    /// How far along the robot is, if it is on this route and has the same task.
    fn progress_of(&self, request: &Request) -> Option<Progress> {
        let [goal, other] = [&self.plan[..], request.plan].map(|plan| DVec2::from(plan[plan.len() - 1]));
        let yaws = [&self.headings[..], request.headings].map(|yaws| yaws.last().filter(|yaw| yaw.is_finite()));
        let faces_alike = match yaws {
            [Some(&yaw), Some(&other)] => turn_from(yaw, other).abs() < SAME_GOAL,
            [yaw, other] => yaw == other,
        };
        // Each goal of the action brings its own time budget, which does not change a finished route.
        let options = Options { time_budget: self.options.time_budget, ..request.options.clone() };
        if goal.distance(other) >= SAME_GOAL || !faces_alike || options != self.options {
            return None;
        }
        let (robot, mut progress) = (DVec2::from(request.plan[0]), self.progress);
        progress.advance(&self.route, robot);
        let is_on_it = progress.position(&self.route).distance(robot) <= ON_ROUTE;
        (is_on_it && progress.distance_left(&self.route) > 0.0).then_some(progress)
    }

    /// `plan` is that of the new route.
    fn is_as_good_as(&self, new: &Route, plan: &Plan) -> bool {
        let saved = self.progress.distance_left(&self.route) - new.length;
        let (share, metres) = if saved > 0.0 { SHORTER } else { LONGER };
        let mut ahead = self.ground.iter().filter(|(place, _)| *place >= self.progress);
        saved.abs() <= (share * new.length).max(metres)
            && !self.is_near_cusp()
            && !ahead.any(|(place, then)| Ground::at(plan, place.position(&self.route)).is_worse_than(then))
    }

    fn is_near_cusp(&self) -> bool {
        let legs = self.route.legs.iter().zip(self.route.leg_ends());
        let ahead = legs.filter(|&(leg, &end)| {
            leg.length != 0.0 && end > self.progress.0 && end - leg.length.abs() < self.progress.0 + NEAR_CUSP
        });
        let mut gears = ahead.map(|(leg, _)| leg.length < 0.0);
        gears.next().is_some_and(|first| gears.any(|gear| gear != first))
    }

    /// What is left to drive, if the robot can take it up and it passes the checker on this map.
    fn rest(&self, grid: &Grid, now: &Request) -> Option<Route> {
        let request = Request {
            headings: &self.headings,
            start_heading: self.start_heading,
            blank_heading: self.blank_heading,
            is_live: now.is_live,
            settled: Some(&self.route.settled),
            ..Request::new(&self.plan, &self.options)
        };
        let standing = Recheck { route: &self.route, drift: None, progress: Some(self.progress) };
        recheck(grid, &request, &standing).ok()??;
        // It has nothing to mend, so this only cuts off what has been driven, and proves the rest.
        let rest = mended(grid, &request, &standing).ok()?;
        can_take_up(&rest, grid, now).then_some(rest)
    }
}

/// Whether the robot faces along a route, or can turn to it where it stands.
fn can_take_up(route: &Route, grid: &Grid, request: &Request) -> bool {
    let first_move = route.pieces.iter().find(|piece| piece.length != 0.0);
    let Some((yaw, first_move)) = request.start_heading.zip(first_move) else { return true };
    let turn = Piece::new(PlanarPose::new(request.plan[0], yaw), 0.0, turn_from(yaw, first_move.start.yaw), 0);
    turn.turn.abs() <= ALIGNED || check_pieces(grid, &[turn], request).is_ok_and(|findings| findings.is_empty())
}

/// Whether the robot would turn clearly less on one route than on another. To steer back to a route is turning too.
fn is_straighter(route: &Route, other: &Route, request: &Request) -> bool {
    let (Some(yaw), robot) = (request.start_heading, DVec2::from(request.plan[0])) else { return false };
    let turning = |route: &Route| {
        let places = route.dense().into_iter().map(DVec2::from);
        let ahead = places.skip_while(|place| place.distance(robot) < LOOKAHEAD);
        let way: Vec<_> = [robot - direction(yaw), robot].into_iter().chain(ahead).collect();
        let steps: Vec<_> = way.windows(2).filter_map(|ends| (ends[1] - ends[0]).try_normalize()).collect();
        steps.windows(2).map(|pair| turn_between(pair[0], pair[1]).abs()).sum::<f64>()
    };
    turning(route) + SAME_TURNING < turning(other)
}

/// The shorter turn from one yaw to another.
fn turn_from(yaw: f64, other: f64) -> f64 {
    (other - yaw + PI).rem_euclid(TAU) - PI
}

/// What the map says of one place.
#[derive(Debug)]
struct Ground {
    /// `None` if it is unknown, or off the map.
    cost: Option<i8>,
    /// Metres to the nearest blocked cell, as far as that matters. On a map with no inflation, only this shows that
    /// something has appeared beside the route.
    room: f64,
}

impl Ground {
    fn at(plan: &Plan, position: DVec2) -> Self {
        let (grid, matters) = (plan.grid, plan.robot.reach() + plan.robot.wanted_gap);
        let matters = matters.max(plan.in_cells(plan.request.options.clearance.unwrap_or(0.0)));
        let point = grid.placement().to_cells(position.into());
        let cell = grid.cell_holding(point);
        let nearest = cell.and_then(|_| plan.index.nearest_to(point, matters));
        Self {
            cost: cell.map(|cell| grid.at(cell)).filter(|&value| value >= 0),
            room: nearest.map_or(matters, |nearest| nearest.1) * grid.resolution(),
        }
    }

    fn is_worse_than(&self, then: &Self) -> bool {
        /// Metres. A map that follows the robot rounds its distances differently each time.
        const ROUNDING: f64 = 1e-4;

        self.cost.unwrap_or(i8::MAX) > then.cost.unwrap_or(i8::MAX) || self.room < then.room - ROUNDING
    }
}

#[cfg(test)]
mod tests;
