//! Sends robots to jobs for the least total distance.

use super::search::Explorer;
use super::transport::{matching, places};
use super::{CellRoute, Planner, Search};
use crate::error::{Error, Status};
use crate::limits;
use crate::map::Cell;

/// One robot's job.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// An index into the robots.
    pub robot: usize,
    /// An index into the jobs.
    pub job: usize,
    /// The shortest route between them.
    pub route: CellRoute,
}

/// The answer of [`dispatch`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dispatch {
    /// In the order of the robots.
    pub assignments: Vec<Assignment>,
    /// The length of all the routes, in metres.
    pub total: f64,
    /// The jobs that no robot can reach.
    pub unreachable_jobs: Vec<usize>,
    /// The jobs that could be reached, but for which no robot was left.
    pub waiting_jobs: Vec<usize>,
}

/// Gives each robot at most one job: as many jobs as can be done, for the least total distance along real
/// routes. Robots and jobs are `(row, col)` cells, and may share them.
///
/// ```
/// use lawnpath::{Connectivity, Grid, Options, Planner};
///
/// let grid: Grid = "......".parse()?;
/// let planner = Planner::new(&grid, &Options::default(), Connectivity::Eight)?;
/// let orders = lawnpath::dispatch(&planner, &[(0, 0), (0, 3)], &[(0, 5), (0, 2)])?;
/// assert_eq!((orders.assignments[0].job, orders.total), (1, 4.0));
/// # Ok::<(), lawnpath::Error>(())
/// ```
///
/// # Errors
/// [`Status::InvalidPlan`] for more than 2,000 robots or jobs.
pub fn dispatch(planner: &Planner, robots: &[Cell], jobs: &[Cell]) -> Result<Dispatch, Error> {
    check_fleet(robots.len().max(jobs.len()))?;
    let mut pairs = Vec::new();
    let mut regions: Vec<_> = robots.iter().filter_map(|&robot| planner.region(robot)).collect();
    regions.sort_unstable();
    regions.dedup();
    // Within a region every robot reaches every job, and between regions none does.
    for region in regions {
        let within = |cells: &[Cell]| -> (Vec<usize>, Vec<Cell>) {
            cells.iter().copied().enumerate().filter(|&(_, cell)| planner.region(cell) == Some(region)).unzip()
        };
        let ((robot_numbers, robots), (job_numbers, jobs)) = (within(robots), within(jobs));
        let chosen = choose(planner, &robots, &jobs);
        pairs.extend(chosen.into_iter().map(|(robot, job)| (robot_numbers[robot], job_numbers[job])));
    }
    pairs.sort_unstable();

    let assign = |&(robot, job): &(usize, usize)| {
        Ok(Assignment { robot, job, route: planner.route(robots[robot], &[jobs[job]], Search::AStar)? })
    };
    let assignments = pairs.iter().map(assign).collect::<Result<Vec<_>, Error>>()?;
    let total = assignments.iter().fold(0.0, |total, assignment| total + assignment.route.length);
    let mut is_taken = vec![false; jobs.len()];
    for &(_, job) in &pairs {
        is_taken[job] = true;
    }
    let (waiting_jobs, unreachable_jobs) = (0..jobs.len())
        .filter(|&job| !is_taken[job])
        .partition(|&job| robots.iter().any(|&robot| planner.connects(robot, jobs[job])));
    Ok(Dispatch { assignments, total, unreachable_jobs, waiting_jobs })
}

/// Pairs of a robot and a job, as many as there are of the scarcer.
fn choose(planner: &Planner, robots: &[Cell], jobs: &[Cell]) -> Vec<(usize, usize)> {
    let ((robot_places, robots_at), (job_places, jobs_at)) = (places(robots), places(jobs));
    // Routes are as long either way, so the searches start from the side with fewer places.
    let is_from_robots = robot_places.len() <= job_places.len();
    let (starts, ends) = if is_from_robots { (&robot_places, &job_places) } else { (&job_places, &robot_places) };
    let goals: Vec<_> = ends.iter().map(|&cell| planner.regions.node(cell)).collect();
    let search = |&start: &Cell| {
        let explorer = Explorer::new(&planner.regions, planner.connectivity, planner.regions.node(start));
        explorer.distances(&goals).into_iter().flatten().map(u64::cast_signed).collect()
    };
    let distances: Vec<Vec<_>> = starts.iter().map(search).collect();
    let cost = |robot: usize, job: usize| if is_from_robots { distances[robot][job] } else { distances[job][robot] };
    if robots.len() <= jobs.len() {
        matching(&robots_at, &jobs_at, cost)
    } else {
        matching(&jobs_at, &robots_at, |job, robot| cost(robot, job)).into_iter().map(|pair| (pair.1, pair.0)).collect()
    }
}

pub(crate) fn check_fleet(size: usize) -> Result<(), Error> {
    if size > limits::ROBOTS {
        let message = format!("{size} robots or jobs are over the limit of {} a dispatch", limits::ROBOTS);
        return Err(Error::new(Status::InvalidPlan, message));
    }
    Ok(())
}
