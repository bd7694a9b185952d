//! Checks a standing route against a changed map, and mends it.

use glam::{DAffine2, DVec2};

use crate::error::{Error, Status};
use crate::geometry::{Curve, SLACK, Segment, Stroke, angle_of, direction};
use crate::map::Grid;
use crate::request::{Budget, LONGEST_STEP, Plan, Request};
use crate::route::{Piece, PlanarPose, Progress, Route};
use crate::rule::{Checker, End, Run, check_steps};
use crate::thin::lines_through;
use crate::turns::{mend, with_turns_on_the_spot};

pub struct Recheck<'a> {
    pub route: &'a Route,
    /// How its plan has moved on the map since it was made.
    pub drift: Option<DAffine2>,
    /// Where checking starts. With none, it is the whole route.
    pub progress: Option<Progress>,
}

/// The route, measured on this map. It is `None` if a part is no longer allowed, and an error if the plan would now be
/// refused.
pub fn recheck(grid: &Grid, request: &Request, standing: &Recheck) -> Result<Option<Route>, Error> {
    let on_the_map = standing.progress.and_then(|_| brought_onto(grid, request.plan));
    let placed = Request { plan: on_the_map.as_deref().unwrap_or(request.plan), ..*request };
    let plan = Plan::new(grid, &placed)?;
    check_steps(&plan, standing.place_on(&plan))?;
    if on_the_map.is_some() {
        return Ok(None);
    }
    let (checker, strokes) = (Checker::new(&plan), standing.strokes(&plan));
    if !checker.parts(&standing.ahead(&plan, &strokes), standing.progress.is_some()).all(|part| part.1.is_ok()) {
        return check_goal(&checker, &strokes).map(|()| None);
    }
    // The last pose is part of the route too, and the body may no longer be able to turn to it.
    let route = Route::new(&checker, &strokes, standing.route.status)?;
    Ok((route.has_goal_orientation || !standing.route.has_goal_orientation).then_some(route))
}

/// Something that appears where the body is to stop may be a person. The robot does not look for another way to park.
fn check_goal(checker: &Checker, strokes: &[Stroke]) -> Result<(), Error> {
    let Some(last) = strokes.last().filter(|_| !checker.plan.may_skip_ends()[1]) else { return Ok(()) };
    let parked = Stroke { curve: Curve::new(last.curve.end, 0.0, 0.0), stretch: [last.stretch[1]; 2], ..*last };
    checker.moved(&Run::of(&[parked], true)).map_err(|fault| checker.refusal(Some(&parked), fault))
}

/// The rest of the route, with only those parts replaced that are no longer allowed.
pub fn mended(grid: &Grid, request: &Request, standing: &Recheck) -> Result<Route, Error> {
    let plan = Plan::new(grid, request)?;
    let (checker, budget, place) = (Checker::new(&plan), Budget::new(&plan), standing.place_on(&plan));
    check_steps(&plan, place)?;
    let mut draft = standing.ahead(&plan, &standing.strokes(&plan));
    // A turn on the spot that the robot has left behind is checked, but not driven again.
    let here = standing.point(&plan);
    draft.drain(..draft.iter().take_while(|stroke| stroke.curve.start.point.distance(here) > SLACK).count());
    if let Some(first) = draft.first_mut().filter(|first| first.follows_plan()) {
        (first.stretch[0], first.plan_index) = (place.max(first.stretch[0]), first.plan_index.max(place as usize));
    }
    let start = draft.first().map_or(End { point: here, heading: None, place }, |first| End {
        point: first.curve.start.point,
        heading: Some(first.body_at(0.0).heading),
        place: first.stretch[0],
    });
    let strokes = mend(&checker, &budget, draft, start, [false, plan.may_skip_ends()[1]])?;
    checker.prove(&strokes, Some(start)).map_err(|fault| checker.refusal(strokes.get(fault.stroke), fault))?;
    Route::new(&checker, &strokes, Status::Ok)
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

/// The pose at which a robot that has left the plan can best take it up again. The line there becomes a step of the
/// plan, and steps are trusted, so it must keep its distance.
pub fn rejoin(grid: &Grid, request: &Request, standing: &Recheck, robot: DVec2) -> Result<usize, Error> {
    let on_the_map = brought_onto(grid, request.plan);
    let placed = Request { plan: on_the_map.as_deref().unwrap_or(request.plan), ..*request };
    let plan = Plan::new(grid, &placed)?;
    let (start, first) =
        (grid.placement().to_cells(robot.into()), plan.goal().min(standing.place_on(&plan) as usize + 1));
    let last = standing.stretch(&plan).1.max(first);
    let is_clear = |&pose: &usize| {
        let line = Segment { start, end: plan.points[pose] };
        line.length() <= LONGEST_STEP || plan.index.has_room_for(line, plan.rules.clearance.distance())
    };
    let ahead = standing.leg().map_or(DVec2::ZERO, |leg| leg.stroke(grid.placement()).curve.start.heading);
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
    /// The route on the plan's map.
    fn strokes(&self, plan: &Plan) -> Vec<Stroke> {
        if !self.route.is_moved() {
            return with_turns_on_the_spot(plan, &lines_through(plan, &self.route.kept), true);
        }
        let carry = |piece: Piece, drift: DAffine2| {
            let yaw = angle_of(drift.transform_vector2(direction(piece.start.yaw)));
            Piece { start: PlanarPose::new(drift.transform_point2(piece.position().into()).into(), yaw), ..piece }
        };
        let pieces = self.route.pieces.iter().map(|&piece| self.drift.map_or(piece, |drift| carry(piece, drift)));
        pieces.map(|piece| piece.stroke(plan.grid.placement())).collect()
    }

    fn ahead(&self, plan: &Plan, strokes: &[Stroke]) -> Vec<Stroke> {
        self.progress.map_or_else(|| strokes.to_vec(), |progress| progress.rest_of(strokes, plan.grid.resolution()))
    }

    fn leg(&self) -> Option<&Piece> {
        self.route.legs.get(self.progress?.on_leg(self.route).0)
    }

    /// The first and last poses that the robot's leg stands for.
    fn stretch(&self, plan: &Plan) -> (usize, usize) {
        self.leg().map_or((plan.goal(), plan.goal()), |leg| (leg.stretch[0] as usize, leg.stretch[1].ceil() as usize))
    }

    /// Where on the route the robot is, in cells.
    fn point(&self, plan: &Plan) -> DVec2 {
        let position = self.progress.unwrap_or_default().position(self.route);
        plan.grid.placement().to_cells(self.drift.map_or(position, |drift| drift.transform_point2(position)).into())
    }

    /// The place on the plan that the robot's progress stands for, in poses.
    fn place_on(&self, plan: &Plan) -> f64 {
        let (first, last) = self.stretch(plan);
        self.progress.map_or(0.0, |_| plan.nearest_place(self.point(plan), first, last))
    }
}
