//! Moved routes against the inspector, under every kind of setting.

use std::cell::Cell;

use lawnpath::{Grid, Request, Route, Status, make_route, thin};

use crate::support::body::Body;
use crate::support::checker::{Checker, Point, length, to_segment};
use crate::support::field::inspected;
use crate::support::inspector::Inspector;
use crate::support::lawn::plain;
use crate::support::pieces::{along, as_planned};
use crate::support::random::{Random, each_seed, moved_case};
use crate::support::{data, garden};

/// The waypoints and the dense poses show the pieces.
fn assert_outputs_agree(grid: &Grid, plan: &[Point], route: &Route, seed: u64) {
    let (waypoints, dense) = (route.waypoints(), route.dense());
    let positions: Vec<_> = waypoints.iter().map(|at| at.position()).collect();
    assert!(route.kept.is_sorted() && route.kept.len() == waypoints.len(), "seed {seed}");
    assert_eq!(
        (positions[0], positions.last(), route.kept.last()),
        (plan[0], plan.last(), Some(&(plan.len() - 1))),
        "seed {seed}"
    );
    assert!(dense.len() >= 3 && positions.iter().all(|at| dense.contains(at)), "seed {seed}");
    for piece in &route.pieces {
        for (x, y) in (0..=8).map(|part| along(piece, f64::from(part) / 8.0).position()) {
            let off = |poses: &[Point]| {
                poses.windows(2).map(|leg| to_segment((x, y), leg[0], leg[1])).fold(f64::MAX, f64::min)
            };
            assert!(plan.len() == 1 || off(&positions).max(off(&dense)) <= 0.1001 * grid.resolution(), "seed {seed}");
        }
    }
    assert!(
        (route.length - route.pieces.iter().map(|piece| piece.length.abs()).sum::<f64>()).abs() < 1e-9,
        "seed {seed}"
    );
}

/// Whether a pose is within 1 m of a via point, and on a step that passes within a cell of it.
fn passes_through(plan: &[Point], pose: Point, via: Point, cell: f64) -> bool {
    let is_through = |step: &[Point]| step.contains(&pose) && to_segment(via, step[0], step[1]) <= cell * 1.001;
    pose == via || length(pose, via) <= 1.0 && plan.windows(2).any(is_through)
}

#[test]
fn every_moved_route_keeps_the_promises_and_the_poses_that_it_must() {
    let (mut answered, mut rounded, mut with_body) = (0, 0, 0);
    each_seed(600, |seed| {
        let ((grid, plan, headings, options), mut random) = (moved_case(seed), Random::new(seed));
        let via = [plan[random.below(plan.len())]];
        let mut request = Request::new(&plan, &options);
        (request.headings, request.via_points) = (&headings, &via[..random.below(2)]);
        let outcome = make_route(&grid, &request);
        assert_eq!(outcome, make_route(&grid, &request), "seed {seed}");
        let route = match outcome {
            Ok(route) => route,
            Err(error) => {
                let steps = as_planned(&plan, &headings, &options);
                let lacks_room = Body::new(&grid, &options).is_some_and(|body| !body.fits(&steps));
                let must_turn = options.min_turning_radius > 0.0 && steps.iter().any(|step| step.turn != 0.0);
                assert!(
                    lacks_room || must_turn || Checker::new(&grid, &plan, &options).first_blocked_step().is_some(),
                    "seed {seed}: {error}"
                );
                assert!(error.status() == Status::Blocked && error.place().is_some(), "seed {seed}: {error}");
                return;
            }
        };
        Inspector::new(&grid, &plan, &options).assert_sound(&route, seed);
        assert_outputs_agree(&grid, &plan, &route, seed);
        if let (Some(first), Some(last)) = (route.pieces.first(), route.pieces.last()) {
            let agrees = |yaw: f64, pose: usize| ((yaw - headings[pose]) / 2.0).sin().abs() < 1e-6;
            assert!(options.keep_start_heading != Some(true) || agrees(first.start.yaw, 0), "seed {seed}");
            assert!(
                options.keep_goal_heading != Some(true) || agrees(along(last, 1.0).yaw, plan.len() - 1),
                "seed {seed}"
            );
        }
        assert!(options.reversing == Some(true) || route.pieces.iter().all(|piece| piece.length >= 0.0), "seed {seed}");
        // Each via point is a pose of the plan. An earlier pass wins only if it is within a cell, and within 1 m.
        let is_passed = |&via: &Point| {
            let nearest = |at: Point| plan.contains(&at) && passes_through(&plan, at, via, grid.resolution());
            route.waypoints().iter().any(|at| nearest(at.position()))
        };
        assert!(request.via_points.iter().all(is_passed), "seed {seed}");
        answered += 1;
        rounded += usize::from(route.pieces.iter().any(|piece| piece.length != 0.0 && piece.turn != 0.0));
        with_body += usize::from(!options.footprint.is_empty() && route.pieces.len() > 1);
    });
    assert!(answered > 240 && rounded > 80 && with_body > 20, "{answered}, {rounded}, {with_body}");
}

#[test]
fn a_search_that_is_stopped_at_any_moment_keeps_the_promises_or_names_the_budget() {
    let mut stopped = 0;
    each_seed(400, |seed| {
        let (grid, plan, headings, options) = moved_case(seed);
        let mut request = Request::new(&plan, &options);
        request.headings = &headings;
        if make_route(&grid, &request).is_err() {
            return;
        }
        let looks_left = Cell::new(Random::new(seed).below(12));
        let interrupted = || looks_left.replace(looks_left.get().saturating_sub(1)) == 0;
        request.interrupted = &interrupted;
        match make_route(&grid, &request) {
            Err(error) => assert!(
                error.status() == Status::Blocked && error.to_string().contains("time_budget"),
                "seed {seed}: {error}"
            ),
            Ok(route) => {
                Inspector::new(&grid, &plan, &options).assert_sound(&route, seed);
                stopped += usize::from(route.status == Status::TimedOut);
            }
        }
    });
    assert!(stopped > 20, "{stopped}");
}

#[test]
fn the_inspector_sees_a_route_that_breaks_each_promise() {
    let (grid, plan) = garden::transit(1, 2, (1.0, 1.0), 0.3);
    let route = thin(&grid, &plan, &plain(|options| options.turning_radius = 0.4)).unwrap();
    let (mut costly, corner) = (
        grid.clone(),
        route.dense().into_iter().max_by(|a, b| {
            let off = |at: &Point| plan.iter().map(|&pose| length(*at, pose)).fold(f64::MAX, f64::min);
            off(a).total_cmp(&off(b))
        }),
    );
    costly.patch(grid.cell_at(corner.unwrap()).unwrap(), 1, 1, &[50]).unwrap();
    let stricter = [
        (&grid, plain(|options| options.clearance = Some(0.3))),
        (&costly, plain(|_| ())),
        (&grid, plain(|options| options.max_deviation = 0.05)),
        (&grid, garden::mower(0.0, 0.0)),
    ];
    for (number, (grid, mut options)) in stricter.into_iter().enumerate() {
        options.turning_radius = 0.4;
        let inspection = std::panic::AssertUnwindSafe(|| Inspector::new(grid, &plan, &options).assert_sound(&route, 0));
        assert!(std::panic::catch_unwind(inspection).is_err(), "promise {number}");
    }
}

#[test]
fn a_mower_is_taken_through_narrow_paths_without_a_sharp_turn() {
    for seed in 0..12 {
        let ((grid, plan), options) = (garden::transit(seed, 2, (0.75, 1.2), 0.21), garden::mower(0.21, 0.4));
        let route = thin(&grid, &plan, &options).unwrap();
        Inspector::new(&grid, &plan, &options).assert_sound(&route, seed);
        assert!(route.sharp_turns == 0 && route.length < 1.02 * route.input_length, "seed {seed}");
    }
}

#[test]
fn more_clearance_than_the_planner_left_costs_a_moved_route_few_waypoints() {
    let (mut at_the_planners, mut moved) = (0, 0);
    for seed in 0..12 {
        let (grid, plan) = garden::transit(seed, 3, (0.8, 1.4), 0.2);
        at_the_planners += thin(&grid, &plan, &plain(|options| options.clearance = Some(0.2))).unwrap().kept.len();
        let route =
            thin(&grid, &plan, &plain(|options| (options.clearance, options.move_waypoints) = (Some(0.3), true)))
                .unwrap();
        assert!(route.least_clearance(&grid) > 0.27, "seed {seed}");
        moved += route.kept.len();
    }
    assert!(moved * 10 <= at_the_planners * 12, "{moved} against {at_the_planners}");
}

#[test]
#[ignore = "needs LAWNPATH_DATA"]
fn real_plans_are_moved_and_rounded() {
    let (grid, plan) = data::recorded("raster.yaml", "transit.csv").unwrap();
    let options = plain(|options| (options.clearance, options.move_waypoints) = (Some(0.2), true));
    let route = thin(&grid, &plan, &options).unwrap();
    Inspector::new(&grid, &plan, &options).assert_sound(&route, 0);
    assert!(route.kept.len() <= 18);

    let maps: Vec<_> = data::entries("nav2").unwrap().iter().map(|folder| data::nav2_plans(folder)).collect();
    for (radius, percent) in [(0.5, 90), (1.0, 80)] {
        let (options, mut smooth) =
            (plain(|options| (options.clearance, options.turning_radius) = (Some(0.1), radius)), 0);
        for (number, (grid, plan)) in
            (0..).zip(maps.iter().flat_map(|(grid, plans)| plans.iter().map(move |plan| (grid, plan))))
        {
            let route = thin(grid, plan, &options).unwrap();
            Inspector::new(grid, plan, &options).assert_sound(&route, number);
            smooth += usize::from(route.sharp_turns == 0);
        }
        assert!(smooth * 100 >= 240 * percent, "{smooth} at {radius} m");
    }
}

/// Each of these is refused if the part of a stroke that a turn leaves is taken to be as sound as all of it was.
#[test]
fn a_turn_cuts_no_stroke_off_from_the_poses_that_excuse_it() {
    for seed in [188, 226, 314, 448] {
        let (grid, plan, headings, options) = moved_case(seed);
        assert!(inspected(&grid, &plan, &headings, &options, seed).is_ok(), "seed {seed}");
    }
}
