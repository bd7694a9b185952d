//! Seeded plans with no options at all, or with only a body, against the inspector.

use std::f64::consts::PI;

use lawnpath::{Options, Status};

use crate::support::body::Body;
use crate::support::checker::{Point, length, to_cells};
use crate::support::field::{cluttered, farthest_from, field, inspected, plan_through, planned, with_body, yaws_along};
use crate::support::inspector::Inspector;
use crate::support::lawn::with;
use crate::support::patterns::Pattern;
use crate::support::pieces::{as_planned, turn_between};
use crate::support::random::{Random, each_seed};

fn some_body(random: &mut Random) -> Options {
    match random.below(4) {
        0 => with(|options| options.robot_radius = Some(random.between(0.1, 0.35))),
        1 => with(|options| {
            options.footprint = "[[0.2, 0.3], [0.3, 0], [0.2, -0.3], [-0.4, -0.2], [-0.2, 0], [-0.4, 0.2]]".into();
        }),
        _ => with_body(|_| ()),
    }
}

#[test]
fn a_planners_way_is_thinned_and_keeps_the_planners_margin() {
    let (mut poses, mut waypoints) = (0, 0);
    each_seed(300, |seed| {
        let (mut random, options) = (Random::new(seed), Options::default());
        let (grid, clearance) = (cluttered(&mut random, &[100, 100, -1]), random.pick(&[0.0, 0.1, 0.2, 0.3, 0.6]));
        let plan = planned(&mut random, &grid, clearance, false);
        let yaws = if seed % 2 == 0 { yaws_along(&plan) } else { Vec::new() };
        let route = inspected(&grid, &plan, &yaws, &options, seed).unwrap();
        assert!(!route.is_mowing() && route.warnings.is_empty(), "seed {seed}: {}", route.message());
        assert!(route.pieces.iter().all(|piece| piece.length >= 0.0), "seed {seed}");
        assert!(2 * route.kept.len() < plan.len() && route.length <= route.input_length + 1e-9, "seed {seed}");

        // The inspector lets a leg be as tight as the plan is nearby. Away from the ends there is no such excuse.
        let inspector = Inspector::new(&grid, &plan, &options);
        let is_away = |at: Point| {
            let ends = [plan[0], plan[plan.len() - 1]].map(|end| to_cells(&grid, end));
            ends.iter().all(|&end| length(at, end) * 0.05 > 2.0)
        };
        assert!(inspector.tight_share(&route, is_away) == 0.0, "seed {seed}");
        (poses, waypoints) = (poses + plan.len(), waypoints + route.kept.len());
    });
    assert!(waypoints * 15 < poses, "{waypoints} of {poses}");
}

#[test]
fn a_careless_plan_is_refused_or_gets_a_sound_route() {
    let mut answered = 0;
    each_seed(900, |seed| {
        let mut random = Random::new(seed);
        let (grid, plan, _) = random.case(40, 90);
        // Values from 65 to 99 would leave the kind of map to be guessed, and the inspector does not guess.
        let mut options = with(|options| options.occupied_threshold = Some(100));
        if seed % 3 == 0 {
            options.robot_radius = Some(random.between(0.1, 1.5) * grid.resolution());
        }
        match inspected(&grid, &plan, &[], &options, seed) {
            Ok(_) => answered += 1,
            Err(error) if grid.rows().max(grid.cols()) < 3 && error.to_string().contains("units") => {}
            Err(error) => assert!(error.status() == Status::Blocked && error.place().is_some(), "seed {seed}: {error}"),
        }
    });
    assert!(answered > 450, "{answered}");
}

#[test]
fn a_body_alone_is_kept_clear_and_is_refused_only_where_the_plan_has_no_room_for_it() {
    let (mut answered, mut rescued) = (0, 0);
    each_seed(300, |seed| {
        let mut random = Random::new(seed);
        let (grid, clearance) = (cluttered(&mut random, &[100, 100, -1]), random.pick(&[0.0, 0.1, 0.25, 0.4, 0.6]));
        let (plan, options) = (planned(&mut random, &grid, clearance, false), some_body(&mut random));
        let mut yaws = [Vec::new(), vec![0.0; plan.len()], yaws_along(&plan)][random.below(3)].clone();
        if !yaws.is_empty() {
            (yaws[0], yaws[plan.len() - 1]) = (random.between(-PI, PI), random.between(-PI, PI));
        }
        let fits = Body::new(&grid, &options).unwrap().fits(&as_planned(&plan, &yaws, &options));
        match inspected(&grid, &plan, &yaws, &options, seed) {
            Ok(route) => {
                let first = route.pieces[0].start.yaw;
                assert!(yaws.first().is_none_or(|&yaw| turn_between(yaw, first).abs() < 1e-6), "seed {seed}: {yaws:?}");
                let is_forwards = route.pieces.iter().all(|piece| piece.length >= 0.0);
                assert!(!route.is_mowing() && is_forwards, "seed {seed}: {route:?}");
                assert!(route.length < 1.2 * route.input_length + 1.0, "seed {seed}: {route:?}");
                (answered, rescued) = (answered + 1, rescued + usize::from(!fits));
            }
            Err(error) => assert!(!fits && error.status() == Status::Blocked, "seed {seed}: {error}"),
        }
    });
    assert!(answered > 180 && rescued > 50, "{answered}, {rescued}");
}

#[test]
fn unknown_ground_is_entered_only_near_where_the_plan_enters_it() {
    let mut entered = 0;
    each_seed(150, |seed| {
        let mut random = Random::new(seed);
        let (grid, crosses) = (cluttered(&mut random, &[100, -1, -1]), seed % 2 == 0);
        let plan = planned(&mut random, &grid, 0.3, crosses);
        let options =
            with(|options| (options.allow_unknown, options.turning_radius) = (true, random.pick(&[0.0, 0.5])));
        let route = inspected(&grid, &plan, &[], &options, seed).unwrap();
        entered += usize::from(route.dense().iter().any(|&at| grid.value(grid.cell_at(at).unwrap()) == Some(-1)));
    });
    assert!(entered > 20, "{entered}");
}

#[test]
fn stripes_laps_spirals_rings_and_ways_out_and_back_keep_their_shape() {
    let grid = field(&[]);
    each_seed(360, |seed| {
        let (mut random, pattern) = (Random::new(seed), Pattern::ALL[seed as usize % 6]);
        let plan = pattern.plan(&mut random);
        let yaws = if random.below(2) == 0 { yaws_along(&plan) } else { Vec::new() };
        let options = if random.below(3) == 0 { some_body(&mut random) } else { Options::default() };
        let route = inspected(&grid, &plan, &yaws, &options, seed).unwrap();
        let (off, share) = (farthest_from(&route, &plan), route.length / route.input_length);
        let allowed = if pattern == Pattern::OutAndBack { 0.05 } else { 0.026 };
        assert!(off < allowed && share > 0.98, "seed {seed}, {pattern:?}: {off} m off, {share} of its length");
        assert!(route.skipped.is_empty() && route.pieces.iter().all(|piece| piece.length >= 0.0), "seed {seed}");
    });
}

#[test]
fn stripes_between_obstacles_keep_the_body_clear() {
    let mut answered = 0;
    each_seed(60, |seed| {
        let mut random = Random::new(seed);
        let plan = plan_through(&Pattern::ALL[seed as usize % 5].plan(&mut random));
        let mut grid = field(&[]);
        for _ in 0..12 {
            let cell = (20 + random.below(160), 20 + random.below(160));
            let nearest = plan.iter().map(|&pose| length(pose, grid.centre(cell))).fold(f64::MAX, f64::min);
            if nearest > 0.08 {
                grid.patch(cell, 1, 1, &[100]).unwrap();
            }
        }
        let mut options = some_body(&mut random);
        options.turning_radius = random.pick(&[0.0, 0.3]);
        let route = inspected(&grid, &plan, &[], &options, seed).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(route.length > 0.7 * route.input_length, "seed {seed}: {}", route.message());
        answered += usize::from(route.is_mowing());
    });
    assert!(answered > 50, "{answered}");
}

/// A car's way: arcs and lines, driven forwards and backwards in turn. It also gives the cusps, and how it starts.
fn shunting(random: &mut Random) -> (Vec<Point>, Vec<f64>, Vec<Point>, f64) {
    let (mut at, mut yaw, first) = ((5.0, 5.0), random.between(-PI, PI), random.pick(&[-1.0, 1.0]));
    let (mut plan, mut yaws, mut cusps, mut way) = (vec![at], vec![yaw], Vec::new(), first);
    for _ in 0..2 + random.below(3) {
        let turn = 0.05 * random.pick(&[0.0, 1.0, -1.0, 0.4]);
        for _ in 0..6 + random.below(20) {
            let (sin, cos) = (yaw + turn / 2.0).sin_cos();
            (at, yaw) = ((at.0 + 0.05 * way * cos, at.1 + 0.05 * way * sin), yaw + turn);
            plan.push(at);
            yaws.push(yaw);
        }
        cusps.push(at);
        way = -way;
    }
    cusps.pop();
    (plan, yaws, cusps, first)
}

#[test]
fn a_plan_that_reverses_is_driven_so_from_its_first_heading_to_its_last() {
    let grid = field(&[]);
    each_seed(300, |seed| {
        let mut random = Random::new(seed);
        let (plan, yaws, cusps, first) = shunting(&mut random);
        let options = if seed % 2 == 0 { some_body(&mut random) } else { Options::default() };
        let route = inspected(&grid, &plan, &yaws, &options, seed).unwrap();
        let driven: Vec<_> = route.pieces.iter().filter(|piece| piece.length != 0.0).collect();
        let changes = driven.windows(2).filter(|pair| pair[0].length * pair[1].length < 0.0);
        let changes: Vec<_> = changes.map(|pair| pair[1].start.position()).collect();
        assert!(driven[0].length * first > 0.0 && changes.len() == cusps.len(), "seed {seed}: {route:?}");
        assert!(changes.iter().zip(cusps).all(|(&ours, plans)| length(ours, plans) < 1e-6), "seed {seed}");
        let ends = [route.pieces[0].start.yaw, route.pieces[route.pieces.len() - 1].at(1.0).yaw];
        assert!(
            turn_between(ends[0], yaws[0]).abs() + turn_between(ends[1], yaws[plan.len() - 1]).abs() < 1e-5,
            "seed {seed}"
        );
    });
}
