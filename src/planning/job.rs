//! A whole job: from a start, through a mowing plan if there is one, to a goal.

use super::berth::Berths;
use super::way::{attach, travel_headings};
use super::{Connectivity, Planner, Search};
use crate::error::{Error, Status};
use crate::geometry::Position;
use crate::map::Grid;
use crate::pipeline::make_route;
use crate::request::{Options, PlanKind, Request, check_count, show};
use crate::route::Route;

/// Where a robot is to go. Start from [`Job::new`] and set the fields that you need.
///
/// A [`Request`] says the rest. Its plan is what to mow on the way, and may be empty. Its via points are passed before
/// that. The planner's clearance is worked out from its body: roomy where there is a way, and else as tight as fits.
///
/// ```
/// use lawnpath::{Dock, Grid, Job, Options, PieceKind, Request};
///
/// let grid = Grid::new(60, 80, vec![0; 4800])?.placed(0.1, (0.0, 0.0), 0.0)?;
/// let dock = Dock { position: (7.0, 1.0), heading: Some(0.0), path: vec![] };
/// let stripes = [(1.0, 2.0), (1.0, 5.0), (2.0, 5.0), (2.0, 2.0)];
/// let mut options = Options::default();
/// options.robot_radius = Some(0.25);
/// let mut request = Request::new(&stripes, &options);
/// request.dock = Some(&dock);
///
/// let (_plan, route) = Job::new(dock.position, &[dock.position]).route(&grid, &request)?;
/// assert!(route.pieces[0].kind == PieceKind::Dock && route.pieces[0].length < 0.0);
/// assert!(route.pieces.iter().any(|piece| piece.kind == PieceKind::Stripe));
/// # Ok::<(), lawnpath::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Job<'a> {
    /// The `(x, y)` at which the robot is.
    pub start: Position,
    /// It goes to the nearest of these that it can reach.
    pub goals: &'a [Position],
    /// The planner's steps.
    pub connectivity: Connectivity,
    /// The planner's search.
    pub search: Search,
}

/// The plan of a [`Job`]. Its lists are those of a [`Request`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JobPlan {
    /// From the start to the goal. The indexes in the job's route are of these.
    pub poses: Vec<Position>,
    /// Empty unless the mowing plan has them.
    pub headings: Vec<f64>,
    /// Empty unless the mowing plan has them.
    pub blade: Vec<bool>,
    /// Empty unless the mowing plan has them.
    pub speeds: Vec<f64>,
    /// The first and last poses of the mowing.
    pub mown: Option<(usize, usize)>,
    /// The pose that is the mowing plan's first. Its others follow.
    pub mow_start: Option<usize>,
}

impl<'a> Job<'a> {
    /// By the shortest way, with diagonal steps.
    #[must_use]
    pub fn new(start: Position, goals: &'a [Position]) -> Self {
        Self { start, goals, connectivity: Connectivity::Eight, search: Search::AStar }
    }

    /// The planner for a way straight to the goals, which knows the request's dock. For a body, it is the one that
    /// [`plan`](Self::plan) would use. Without one, it keeps the `clearance` as given, at the ends too unless they are tight.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn planner<'b>(&self, grid: &'b Grid, request: &Request<'b>, tight_ends: bool) -> Result<Planner<'b>, Error> {
        let berths = Berths::new(grid, request.options, request.dock, self.connectivity)?;
        if berths.has_body {
            return berths.roomiest(self.start, self.goals);
        }
        let planner = Planner::new(grid, request.options, self.connectivity)?;
        let planner = planner.with_dock(request.dock, request.options.dock_approach);
        Ok(if tight_ends { planner.with_tight_ends() } else { planner })
    }

    /// Plans it, for a route that is to be made elsewhere.
    ///
    /// # Errors
    /// [`Status::Unreachable`] with the cause, or if an option is out of range or the mowing plan is past a limit.
    pub fn plan(&self, grid: &Grid, request: &Request) -> Result<JobPlan, Error> {
        self.plan_with(&Berths::new(grid, request.options, request.dock, self.connectivity)?, grid, request)
    }

    /// Plans it, and makes the route.
    ///
    /// # Errors
    /// As [`plan`](Self::plan) and [`make_route`].
    pub fn route(&self, grid: &Grid, request: &Request) -> Result<(JobPlan, Route), Error> {
        let berths = Berths::new(grid, request.options, request.dock, self.connectivity)?;
        let plan = self.plan_with(&berths, grid, request)?;
        let refusal = match plan.route(grid, request) {
            Ok(route) => return Ok((plan, route)),
            Err(refusal) => refusal,
        };
        // A passage that is as wide as the body may bend too sharply for it, and a longer way may not.
        let wider = berths.widened().filter(|_| refusal.status() == Status::Blocked && !refusal.is_out_of_time());
        let other = wider.and_then(|berths| self.plan_with(&berths, grid, request).ok());
        let other = other.filter(|other| other.poses != plan.poses);
        other.and_then(|plan| plan.route(grid, request).ok().map(|route| (plan, route))).ok_or(refusal)
    }

    fn plan_with(&self, berths: &Berths, grid: &Grid, request: &Request) -> Result<JobPlan, Error> {
        check_count(1 + request.plan.len().max(request.via_points.len()))?;
        let mut poses = vec![self.start];
        for &via in request.via_points {
            self.go_on(&berths.roomiest(poses[poses.len() - 1], &[via])?, &mut poses, &[via], "a via point")?;
        }
        let (mowing, mut order, mut mown, mut mow_start) = (request.plan, Vec::new(), None, None);
        if let Some(&first) = mowing.first() {
            let planner = berths.roomiest(poses[poses.len() - 1], &[first])?;
            let entry = first_reached(&planner, grid, poses[poses.len() - 1], mowing.iter()).unwrap_or(0);
            self.go_on(&planner, &mut poses, &[mowing[entry]], "the mowing")?;
            // What the planner cannot reach stays in the plan, there and back, so that it counts as left out.
            let (last, at) = (mowing.len() - 1, mowing[entry]);
            let exit = last
                - first_reached(&berths.roomiest(at, &mowing[last..])?, grid, at, mowing.iter().rev()).unwrap_or(0);
            order = (1..=entry).rev().chain(0..last).chain((exit..=last).rev()).collect();
            mow_start = Some(poses.len() - 1 + entry);
            mown = Some((poses.len() - 1, poses.len() + order.len() - 2));
            poses.extend(order[1..].iter().map(|&pose| mowing[pose]));
        }
        self.go_on(&berths.roomiest(poses[poses.len() - 1], self.goals)?, &mut poses, self.goals, "the goal")?;

        let first = mown.map_or(0, |mown| mown.0);
        let mut headings = spliced(request.headings, &order, first, || travel_headings(&poses, |_| false));
        if let [start, .., goal] = &mut headings[..] {
            (*start, *goal) = (f64::NAN, f64::NAN);
        }
        let blade = spliced(request.blade, &order, first, || vec![false; poses.len()]);
        let speeds = spliced(request.speeds, &order, first, || vec![f64::NAN; poses.len()]);
        Ok(JobPlan { poses, headings, blade, speeds, mown, mow_start })
    }

    /// Adds the way from the last pose to one of the goals.
    fn go_on(&self, planner: &Planner, poses: &mut Vec<Position>, goals: &[Position], aim: &str) -> Result<(), Error> {
        let start = poses[poses.len() - 1];
        let way = planner.way(start, goals, self.search).map_err(|error| no_way(planner, &error, start, goals, aim))?;
        let is_beside_start = planner.grid.cell_at(way.poses[0]) == planner.grid.cell_at(start);
        let (mut more, goal) = (vec![start], goals[way.goal]);
        more.extend(&way.poses[usize::from(is_beside_start)..]);
        attach(planner.grid, &mut more, &[goal]);
        poses.extend(&more[1..]);
        check_count(poses.len())
    }
}

impl JobPlan {
    fn route(&self, grid: &Grid, request: &Request) -> Result<Route, Error> {
        // A parameter file may be meant for another planner's plans too. This one's ends have no headings to keep.
        let asked = request.options;
        let options = Options {
            plan_kind: if self.mown.is_some() { asked.plan_kind } else { Some(PlanKind::Transit) },
            reversing: asked.reversing.filter(|&is_on| !is_on),
            keep_start_heading: asked.keep_start_heading.filter(|_| request.start_heading.is_some()),
            keep_goal_heading: None,
            ..asked.clone()
        };
        let Self { poses, headings, blade, speeds, mown, mow_start } = self;
        // The caller knows only the poses of the mowing.
        let progress =
            |pose: usize| (request.progress)(mown.map_or(pose, |(first, last)| pose.clamp(first, last) - first));
        let job = Request { plan: poses, options: &options, headings, blade, speeds, mown: *mown, ..*request };
        make_route(grid, &Request { progress: &progress, ..job }).map_err(|error| {
            let own = error.index().zip(*mow_start).and_then(|(index, start)| index.checked_sub(start));
            match own.filter(|&own| own < request.plan.len()) {
                Some(own) => error.and(&format!(". That is pose {own} of the plan to mow")),
                None => error,
            }
        })
    }
}

/// The number of the first of some poses to which there is a way. Only the very first may be a tight end.
fn first_reached<'a>(
    planner: &Planner,
    grid: &Grid,
    start: Position,
    mut poses: impl Iterator<Item = &'a Position>,
) -> Option<usize> {
    if planner.joins(start, &[*poses.next()?]) {
        return Some(0);
    }
    let start = planner.open_cell(start);
    poses.position(|&pose| grid.cell_at(pose).is_some_and(|cell| planner.connects(start, cell))).map(|later| later + 1)
}

/// A column of the whole job: the mowing plan's `own` values in their `order` from pose `first`, and `usual` ones round
/// them. The step that leaves the last pose of the mowing is a transit's.
fn spliced<T: Copy>(own: &[T], order: &[usize], first: usize, usual: impl FnOnce() -> Vec<T>) -> Vec<T> {
    let mut column = if own.is_empty() { Vec::new() } else { usual() };
    for (value, step) in column.iter_mut().skip(first).zip(order.windows(2)) {
        *value = own.get(step[0]).copied().filter(|_| step[0] < step[1]).unwrap_or(*value);
    }
    column
}

fn no_way(planner: &Planner, error: &Error, start: Position, goals: &[Position], aim: &str) -> Error {
    let message = format!("there is no way from {} to {aim}: {error}", show(start));
    match (planner.passage_between(start, goals), error.place()) {
        (Some(passage), _) => {
            let narrowest =
                format!("The narrowest passage is at {}, and {:.2} m wide", show(passage.place), passage.width);
            Error::new(error.status(), format!("{message}. {narrowest}")).at_place(passage.place)
        }
        (None, Some(place)) => Error::new(error.status(), message).at_place(place),
        (None, None) => Error::new(error.status(), message),
    }
}
