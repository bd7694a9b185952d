//! An open field of 10 x 10 m in 5 cm cells, what stands on it, and plans across it.

use std::f64::consts::TAU;

use lawnpath::{Connectivity, Error, Grid, Options, Planner, Request, Route, Search, make_route};

use super::checker::{Point, length, to_segment};
use super::garden::BODY;
use super::inspector::Inspector;
use super::lawn::{lawn, plain, with};
use super::random::Random;

const SIDE: usize = 200;

/// `(x, y, width, height)` in cells.
pub type Bed = (usize, usize, usize, usize);

pub fn field(beds: &[Bed]) -> Grid {
    painted(lawn(SIDE, SIDE, &[], 0).placed(0.05, (0.0, 0.0), 0.0).unwrap(), beds, 100)
}

pub fn painted(mut grid: Grid, beds: &[Bed], value: i8) -> Grid {
    for &(x, y, width, height) in beds {
        grid.patch((y, x), height, width, &vec![value; width * height]).unwrap();
    }
    grid
}

/// Poses about 5 cm apart.
pub fn plan_through(corners: &[Point]) -> Vec<Point> {
    let side = |ends: &[Point]| {
        let ((x0, y0), (x1, y1), parts) = (ends[0], ends[1], (length(ends[0], ends[1]) / 0.05).round().max(1.0));
        (0..parts as u32)
            .map(move |part| f64::from(part) / parts)
            .map(move |t| (x0 + (x1 - x0) * t, y0 + (y1 - y0) * t))
    };
    corners.windows(2).flat_map(side).chain(corners.last().copied()).collect()
}

/// The headings of a robot that drives a plan forwards.
pub fn yaws_along(plan: &[Point]) -> Vec<f64> {
    let mut yaws: Vec<_> = plan.windows(2).map(|step| (step[1].1 - step[0].1).atan2(step[1].0 - step[0].0)).collect();
    yaws.push(yaws.last().copied().unwrap_or_default());
    yaws
}

/// Only the mower's body, and what `change` adds.
pub fn with_body(change: impl FnOnce(&mut Options)) -> Options {
    with(|options| {
        options.footprint = BODY.into();
        change(options);
    })
}

/// The answer to a plan with these headings, or with none. A route has passed the inspector.
pub fn inspected(grid: &Grid, plan: &[Point], yaws: &[f64], options: &Options, seed: u64) -> Result<Route, Error> {
    let mut request = Request::new(plan, options);
    request.headings = yaws;
    make_route(grid, &request).inspect(|route| Inspector::new(grid, plan, options).assert_sound(route, seed))
}

/// The farthest that any of some poses is from a route, in metres.
pub fn farthest_from(route: &Route, poses: &[Point]) -> f64 {
    let waypoints: Vec<_> = route.waypoints().into_iter().map(lawnpath::PlanarPose::position).collect();
    let distance = |&pose: &Point| {
        waypoints.windows(2).map(|leg| to_segment(pose, leg[0], leg[1])).fold(length(pose, waypoints[0]), f64::min)
    };
    poses.iter().map(distance).fold(0.0, f64::max)
}

/// Beds, trees and slanting fences, each with one of these values. The field may be turned.
pub fn cluttered(random: &mut Random, kinds: &[i8]) -> Grid {
    let mut values = vec![0; SIDE * SIDE];
    for _ in 0..3 + random.below(10) {
        let (start, yaw) = ((random.between(0.0, 200.0), random.between(0.0, 200.0)), random.between(0.0, TAU));
        let (long, radius) =
            random.pick(&[(0.0, 1.0), (0.0, 6.0), (0.0, 18.0), (30.0, 8.0), (70.0, 1.0), (110.0, 2.0)]);
        let (end, value) = ((start.0 + long * yaw.cos(), start.1 + long * yaw.sin()), random.pick(kinds));
        let span = |a: f64, b: f64| (a.min(b) - radius) as usize..SIDE.min((a.max(b) + radius + 1.0) as usize);
        for (x, y) in span(start.1, end.1).flat_map(|y| span(start.0, end.0).map(move |x| (x, y))) {
            if to_segment((x as f64, y as f64), start, end) < radius {
                values[y * SIDE + x] = value;
            }
        }
    }
    Grid::new(SIDE, SIDE, values).unwrap().placed(0.05, (-3.0, 8.0), random.pick(&[0.0, 0.0, 0.7])).unwrap()
}

/// A grid planner's way between two places that are 3 m apart or more. It keeps `clearance`, except to leave its ends.
pub fn planned(random: &mut Random, grid: &Grid, clearance: f64, allow_unknown: bool) -> Vec<Point> {
    let options = plain(|options| (options.clearance, options.allow_unknown) = (Some(clearance), allow_unknown));
    let connectivity = random.pick(&[Connectivity::Eight, Connectivity::Eight, Connectivity::Four]);
    let planner = Planner::new(grid, &options, connectivity).unwrap().with_tight_ends();
    loop {
        let [start, goal] = [(); 2].map(|()| random.cell(grid, |value| value == 0));
        if length(grid.centre(start), grid.centre(goal)) >= 3.0
            && let Ok(route) = planner.route(start, &[goal], Search::AStar)
        {
            return route.cells.into_iter().map(|cell| grid.centre(cell)).collect();
        }
    }
}
