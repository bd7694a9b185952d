//! A planner that plans again and again while the robot drives. The route stays put, but it answers the newest plan.

use crate::error::Error;
use crate::geometry::Stroke;
use crate::map::Grid;
use crate::pipeline::make_route;
use crate::request::{Plan, Request};
use crate::route::Route;
use crate::rule::{Checker, End, check_steps};
use crate::steady::Steady;

/// [`Steady::route`], but a route that is kept is numbered by this plan, and keeps every promise about this plan.
pub fn steady_route(steady: &mut Steady, grid: &Grid, request: &Request) -> Result<Route, Error> {
    let route = steady.route(grid, request)?;
    if !steady.has_kept {
        return Ok(route);
    }
    carried_over(&route, grid, request).map_or_else(|| make_route(grid, request), Ok)
}

fn carried_over(route: &Route, grid: &Grid, request: &Request) -> Option<Route> {
    let plan = Plan::new(grid, request).ok()?;
    check_steps(&plan, 0.0).ok()?;
    let mut strokes: Vec<_> = route.pieces.iter().map(|piece| piece.stroke(grid.placement())).collect();
    // Strokes that shared a stretch of the old plan share one of the new.
    let mut place = 0.0;
    for run in strokes.chunk_by_mut(Stroke::shares_stretch) {
        let nearest = plan.nearest_place(run[run.len() - 1].curve.end.point, place as usize, plan.goal());
        let stretch = [place, nearest.max(place)];
        for stroke in run {
            *stroke = Stroke { plan_index: place as usize, stretch, ..*stroke };
        }
        place = stretch[1];
    }
    let (checker, start) =
        (Checker::new(&plan), End { point: strokes.first()?.curve.start.point, heading: None, place: 0.0 });
    checker.prove(&strokes, Some(start)).ok()?;
    Route::new(&checker, &strokes, route.status).ok()
}
