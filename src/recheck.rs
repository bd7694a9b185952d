//! Checks a standing route against a changed map.

use glam::{DAffine2, DVec2};

use crate::error::{Error, Status};
use crate::geometry::{Curve, SLACK, Segment, Trail, angle_of, direction};
use crate::map::Grid;
use crate::request::{Budget, Options, Plan, Request};
use crate::route::{Piece, Progress, Thinned};
use crate::rule::moved::{Promises, docks_of};
use crate::rule::{Rule, check_steps, check_steps_but_dips, dips_of};

pub struct Recheck<'a> {
    pub route: &'a Thinned,
    /// How its plan has moved on the map since it was made.
    pub drift: Option<DAffine2>,
    /// Where checking starts. With none, it is the whole route.
    pub progress: Option<Progress>,
}

/// The route, measured on this map. It is `None` if a leg is no longer allowed, and an error if the plan would now be
/// refused.
pub fn recheck(grid: &Grid, request: &Request, standing: &Recheck) -> Result<Option<Thinned>, Error> {
    let on_the_map = standing.progress.and_then(|_| brought_onto(grid, request.plan));
    let placed = Request { plan: on_the_map.as_deref().unwrap_or(request.plan), ..*request };
    let plan = Plan::new(grid, &placed)?;
    check_steps_ahead(&plan, request.plan, standing)?;
    if on_the_map.is_some() {
        return Ok(None);
    }
    let budget = Budget::unlimited();
    let (route, Progress { leg: first, fraction, .. }) = (standing.route, standing.progress.unwrap_or_default());
    if !request.options.is_moved() {
        let trail = Trail::new(&plan.cells, grid.size());
        let rule = Rule::new(&plan, &trail, &budget);
        let mut legs = route.kept.windows(2).enumerate().skip(first);
        let holds =
            legs.all(|(leg, ends)| rule.allows_rest(ends[0], ends[1], if leg == first { fraction } else { 0.0 }));
        return holds.then(|| Thinned::through(&plan, route.kept.clone(), route.status)).transpose();
    }

    let strokes: Vec<_> = route.pieces.iter().map(|piece| standing.carry(*piece).stroke(grid.placement())).collect();
    let ahead = standing.progress.unwrap_or_default().rest_of(route, &strokes);
    let promises = Promises::unchecked(&plan, &budget, dips_of(&plan));
    let holds = promises.hold_for(&ahead, &docks_of(&strokes), standing.progress.is_some());
    holds.then(|| Thinned::of(&plan, &strokes, route.status)).transpose()
}

/// The positions with those that are off the map moved to its edge, or `None` if none is. A map that follows the robot
/// leaves the start of the plan behind.
fn brought_onto(grid: &Grid, positions: &[(f64, f64)]) -> Option<Vec<(f64, f64)>> {
    let (placement, last) = (grid.placement(), grid.size().as_dvec2() - 0.5);
    let nearest = |&at| {
        grid.cell_at(at)
            .map_or_else(|| placement.to_world(placement.to_cells(at).max(DVec2::splat(0.5)).min(last)), |_| at)
    };
    positions.iter().any(|&at| grid.cell_at(at).is_none()).then(|| positions.iter().map(nearest).collect())
}

fn check_steps_ahead(plan: &Plan, positions: &[(f64, f64)], standing: &Recheck) -> Result<(), Error> {
    let check =
        |plan: &Plan| if plan.options.is_moved() { check_steps_but_dips(plan).map(drop) } else { check_steps(plan) };
    if standing.progress.is_none() {
        return check(plan);
    }
    let (pose, start) = standing.place_on(plan);
    let ahead = [&[plan.grid.placement().to_world(start)], &positions[pose..]].concat();
    let options =
        Options { reversing: false, keep_start_heading: false, keep_goal_heading: false, ..plan.options.clone() };
    let first_index = (plan.request.first_index + pose).saturating_sub(1);
    check(&Plan::new(plan.grid, &Request { first_index, dock: Some(positions[0]), ..Request::new(&ahead, &options) })?)
}

/// The pose at which a robot that has left the plan can best take it up again. The line there becomes a step of the
/// plan, and steps are trusted, so it must keep its distance.
pub fn rejoin(grid: &Grid, request: &Request, standing: &Recheck, robot: DVec2) -> Result<usize, Error> {
    let on_the_map = brought_onto(grid, request.plan);
    let placed = Request { plan: on_the_map.as_deref().unwrap_or(request.plan), ..*request };
    let plan = Plan::new(grid, &placed)?;
    let (start, first) = (grid.placement().to_cells(robot.into()), standing.place_on(&plan).0);
    let last = standing.stretch(&plan).1.max(first);
    let wanted = plan.in_cells(plan.options.clearance);
    let room = |point| plan.index.nearest_to(point, wanted).map_or(wanted, |nearest| nearest.1);
    let is_clear = |&pose: &usize| {
        let (line, tightest) = (Segment { start, end: plan.points[pose] }, room(start).min(room(plan.points[pose])));
        // Up to a cell is given away, since a line past the corners of a slanting wall dips nearer than its ends.
        line.length() <= 1.5 || plan.index.find_near(line, (tightest - 1.0).max(SLACK), |_| true).is_none()
    };
    let leg = standing.progress.and_then(|progress| standing.route.legs().get(progress.leg));
    let ahead = leg.map_or(DVec2::ZERO, |leg| leg.stroke(grid.placement()).curve.start.heading);
    let is_ahead = |&pose: &usize| ahead.dot(plan.points[pose] - start) > 0.0;
    let mut poses = (first..=last).filter(is_ahead).chain((first..=last).filter(|pose| !is_ahead(pose)));
    poses.find(is_clear).ok_or_else(|| {
        let message = format!(
            "the route is blocked, and no clear line joins the robot at {} to the plan. Plan again",
            plan.show(start)
        );
        Error::new(Status::Blocked, message).at_index(request.first_index + first).at_place(robot.into())
    })
}

impl Recheck<'_> {
    fn carry(&self, piece: Piece) -> Piece {
        let Some(drift) = self.drift else { return piece };
        let DVec2 { x, y } = drift.transform_point2(piece.position().into());
        Piece { start: (x, y, angle_of(drift.transform_vector2(direction(piece.start.2)))), ..piece }
    }

    /// The first and last poses that the robot's leg stands for.
    fn stretch(&self, plan: &Plan) -> (usize, usize) {
        let kept = &self.route.kept[self.progress.unwrap_or_default().leg..];
        (kept[0], kept.iter().copied().find(|&pose| pose > kept[0]).unwrap_or(plan.goal()))
    }

    /// The point of the plan that the robot's progress stands for, after the pose that the plan goes on to from there.
    fn place_on(&self, plan: &Plan) -> (usize, DVec2) {
        let position = self.progress.unwrap_or_default().position(self.route);
        let position = self.drift.map_or(position, |drift| drift.transform_point2(position));
        let (point, (first, last)) = (plan.grid.placement().to_cells(position.into()), self.stretch(plan));
        let on_steps = (first + 1..=last).map(|pose| {
            let step = Curve::line(plan.points[pose - 1], plan.points[pose]);
            (pose, step.at(step.nearest_to(point)).point)
        });
        on_steps.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point))).unwrap_or((last, plan.points[last]))
    }
}
