//! Checks a standing route against a changed map.

use glam::{DAffine2, DVec2};

use crate::error::{Error, Status};
use crate::geometry::{Curve, SLACK, Segment, Trail};
use crate::map::Grid;
use crate::request::{Budget, Plan, Request};
use crate::route::{Progress, Thinned, strokes_through};
use crate::rule::{Rule, check_steps};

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
    let (plan, route) = (Plan::new(grid, request)?, standing.route);
    let Progress { leg: first_leg, fraction, .. } = standing.progress.unwrap_or_default();
    if standing.progress.is_some() {
        let (pose, start) = standing.place_on(&plan);
        let ahead = [&[grid.placement().to_world(start)], &request.plan[pose..]].concat();
        let options = crate::request::Options {
            reversing: false,
            keep_start_heading: false,
            keep_goal_heading: false,
            ..request.options.clone()
        };
        let first_index = (request.first_index + pose).saturating_sub(1);
        check_steps(&Plan::new(grid, &Request { first_index, ..Request::new(&ahead, &options) })?)?;
    } else {
        check_steps(&plan)?;
    }

    let (trail, budget) = (Trail::new(&plan.cells, grid.size()), Budget::unlimited());
    let rule = Rule::new(&plan, &trail, &budget);
    let mut legs = route.kept.windows(2).enumerate().skip(first_leg);
    let holds =
        legs.all(|(leg, ends)| rule.allows_rest(ends[0], ends[1], if leg == first_leg { fraction } else { 0.0 }));
    holds.then(|| Thinned::new(&plan, strokes_through(&plan, &route.kept), route.status)).transpose()
}

/// The pose at which a robot that has left the plan can best take it up again. The line there becomes a step of the
/// plan, and steps are trusted, so it must keep its distance.
pub fn rejoin(grid: &Grid, request: &Request, standing: &Recheck, robot: DVec2) -> Result<usize, Error> {
    let plan = Plan::new(grid, request)?;
    let (start, first) = (grid.placement().to_cells(robot.into()), standing.place_on(&plan).0);
    let last = standing.stretch(&plan).1.max(first);
    let wanted = plan.in_cells(plan.options.clearance);
    let room = |point| plan.index.nearest(&Curve::line(point, point), wanted).map_or(wanted, |nearest| nearest.1);
    let is_clear = |&pose: &usize| {
        let (line, least) = (Segment { start, end: plan.points[pose] }, room(start).min(room(plan.points[pose])));
        // Up to a cell is given away, since a line past the corners of a slanting wall dips nearer than its ends.
        line.length() <= 1.5 || plan.index.find_near(line, (least - 1.0).max(SLACK), |_| true).is_none()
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
