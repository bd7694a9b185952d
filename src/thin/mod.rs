//! From a route to its waypoints.

mod budget;
mod cells;
mod dense;
mod farthest;
mod fewest;
mod outcome;
mod route;
mod steps;

pub(crate) use budget::Budget;
pub use cells::shortcut;
pub use outcome::Thinned;
pub(crate) use route::Route;
#[cfg(any(feature = "ros", test))]
pub(crate) use route::check_count;

use crate::sight::{FullRule, Trail};
use crate::{Error, Grid, Options, Status, Strategy};
use farthest::farthest;
use fewest::fewest;
use steps::check_steps;

/// Chooses waypoints from a route of `(x, y)` positions in the map's frame, at any spacing.
///
/// Every leg is either a step of the route, or a shortcut that passes the sight, cost and shape tests of
/// [`Options`]. A route of one pose gives that pose. The [crate's documentation](crate) has an example.
///
/// # Errors
/// If an option is out of range, the route is empty or past a limit, a pose is off the map or not finite,
/// or a step is blocked.
pub fn thin(grid: &Grid, route: &[(f64, f64)], options: &Options) -> Result<Thinned, Error> {
    thin_until(grid, route, options, &|| false)
}

/// [`thin`], with `interrupted` able to end the time budget early.
pub(crate) fn thin_until(
    grid: &Grid,
    positions: &[(f64, f64)],
    options: &Options,
    interrupted: &dyn Fn() -> bool,
) -> Result<Thinned, Error> {
    options.validate()?;
    let budget = Budget::new(options.time_budget, interrupted);
    let route = Route::new(grid, positions, options)?;
    check_steps(&route, options)?;

    let trail = Trail::new(&route.cells, grid.size());
    let mut rule = FullRule::new(&route, &trail, options, &budget);
    let mut kept = farthest(&mut rule, &trail, positions.len() - 1, &budget);
    if options.strategy == Strategy::Fewest && !budget.cut_short() {
        kept = fewest(&mut rule, &trail, &route.points, &kept, &budget).unwrap_or(kept);
    }

    let status = if budget.cut_short() { Status::TimedOut } else { Status::Ok };
    Thinned::measure(&route, kept, status, options)
}

/// Checks an earlier answer against a changed map: `None` if a leg is no longer allowed, and an error if the
/// route would now be refused.
#[cfg(any(feature = "ros", test))]
pub(crate) fn recheck(
    grid: &Grid,
    positions: &[(f64, f64)],
    options: &Options,
    answer: &Thinned,
) -> Result<Option<Thinned>, Error> {
    let route = Route::new(grid, positions, options)?;
    check_steps(&route, options)?;

    let (trail, budget) = (Trail::new(&route.cells, grid.size()), Budget::unlimited());
    let mut rule = FullRule::new(&route, &trail, options, &budget);
    let holds = answer.kept.windows(2).all(|leg| rule.allows(leg[0], leg[1]));
    holds.then(|| Thinned::measure(&route, answer.kept.clone(), answer.status, options)).transpose()
}
