//! From a request to a route.

use crate::error::{Error, Status};
use crate::map::Grid;
use crate::request::{Budget, Options, Plan, Request};
use crate::route::Thinned;
use crate::rule::check_steps;
use crate::smooth::move_route;
use crate::thin::choose_waypoints;

/// Makes a route of a plan of `(x, y)` positions in the map's frame, at any spacing.
///
/// This is [`make_route`] for a plan with no headings and no via points. A plan of one pose gives that pose. The
/// [crate's documentation](crate) has an example.
///
/// # Errors
/// As [`make_route`].
pub fn thin(grid: &Grid, plan: &[(f64, f64)], options: &Options) -> Result<Thinned, Error> {
    make_route(grid, &Request::new(plan, options))
}

/// Makes a route of a plan, with its headings and via points.
///
/// # Errors
/// If an option is out of range, the plan is empty or past a limit, a pose is off the map or not finite, a via point
/// is missed, or the plan is blocked.
pub fn make_route(grid: &Grid, request: &Request) -> Result<Thinned, Error> {
    request.options.validate()?;
    let budget = Budget::new(request);
    let plan = Plan::new(grid, request)?;
    let status = || if budget.cut_short() { Status::TimedOut } else { Status::Ok };
    if plan.is_moved() {
        let strokes = move_route(&plan, &budget)?;
        return Thinned::of(&plan, &strokes, status());
    }
    check_steps(&plan)?;
    let kept = choose_waypoints(&plan, &budget);
    Thinned::through(&plan, kept, status())
}
