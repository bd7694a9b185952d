//! Sends robots to jobs for the least total distance.

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;

use super::search::Explorer;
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
        if robots.len() <= jobs.len() {
            pairs
                .extend(robot_numbers.into_iter().zip(choose(planner, &robots, &jobs).iter().map(|&j| job_numbers[j])));
        } else {
            pairs.extend(choose(planner, &jobs, &robots).iter().map(|&r| robot_numbers[r]).zip(job_numbers));
        }
    }
    pairs.sort_unstable();

    let assign = |&(robot, job): &(usize, usize)| {
        Ok(Assignment { robot, job, route: planner.route(robots[robot], &[jobs[job]], Search::AStar)? })
    };
    let assignments = pairs.iter().map(assign).collect::<Result<Vec<_>, Error>>()?;
    let total = assignments.iter().fold(0.0, |total, assignment| total + assignment.route.length);
    let (waiting_jobs, unreachable_jobs) = (0..jobs.len())
        .filter(|&job| pairs.iter().all(|pair| pair.1 != job))
        .partition(|&job| robots.iter().any(|&robot| planner.connects(robot, jobs[job])));
    Ok(Dispatch { assignments, total, unreachable_jobs, waiting_jobs })
}

/// For each of `few`, a different one of `many`. Routes are as long either way, so either may be the robots.
fn choose(planner: &Planner, few: &[Cell], many: &[Cell]) -> Vec<usize> {
    let goals: Vec<_> = many.iter().map(|&cell| planner.regions.node(cell)).collect();
    let mut searched = std::collections::HashMap::new();
    let mut distances = Matrix::new(few.len(), many.len(), 0_i64);
    for (row, &start) in few.iter().enumerate() {
        let search =
            || Explorer::new(&planner.regions, planner.connectivity, planner.regions.node(start)).distances(&goals);
        for (col, distance) in searched.entry(start).or_insert_with(search).iter().flatten().enumerate() {
            distances[(row, col)] = *distance as i64;
        }
    }
    kuhn_munkres_min(&distances).1
}

pub(crate) fn check_fleet(size: usize) -> Result<(), Error> {
    if size > limits::ROBOTS {
        let message = format!("{size} robots or jobs are over the limit of {} a dispatch", limits::ROBOTS);
        return Err(Error::new(Status::InvalidPlan, message));
    }
    Ok(())
}
