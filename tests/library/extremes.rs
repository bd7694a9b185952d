//! Huge, tiny and odd requests. Each must end with a route or a refusal.

use std::cell::Cell;

use lawnpath::{Dock, Options, Request, Route, check, make_route, thin};

use crate::support::checker::{Point, length};
use crate::support::crowded;
use crate::support::field::{field, inspected, plan_through, with_body};
use crate::support::lawn::{lawn, with};
use crate::support::random::{Random, each_seed};

fn assert_finite(route: &Route, seed: u64) {
    let figures = [route.length, route.max_deviation, route.turning, route.uncut_area];
    let poses = route.waypoints().into_iter().flat_map(<[f64; 3]>::from);
    let rows = route.trajectory.iter().flat_map(|row| [row.time, row.speed, row.curvature]);
    assert!(figures.into_iter().chain(poses).chain(rows).all(f64::is_finite), "seed {seed}: {route:?}");
}

#[test]
fn a_million_poses_of_stripes_need_no_options() {
    let grid = lawn(1100, 4100, &[], 0).placed(0.05, (-1.0, -1.0), 0.0).unwrap();
    let route = thin(&grid, &crowded::stripes(990, 1000, 0.2), &Options::default()).unwrap();
    assert!(route.is_mowing() && route.kept.len() == 2 * 990, "{}", route.kept.len());
}

#[test]
fn a_million_poses_along_one_line_need_no_options() {
    let plan: Vec<_> = (0..1_000_000).map(|pose| (1.0 + 8e-6 * f64::from(pose), 5.0)).collect();
    assert_eq!(thin(&field(&[]), &plan, &Options::default()).unwrap().kept, [0, 999_999]);
}

#[test]
fn a_recorded_standstill_is_neither_mown_nor_driven() {
    for (seed, noise) in (0..).zip([0.0, 0.002, 0.01, 0.03]) {
        let plan = crowded::standstill(4000, 60, noise, &mut Random::new(seed));
        for options in [Options::default(), with_body(|options| options.turning_radius = 0.4)] {
            let route = thin(&crowded::lawn(), &plan, &options).unwrap();
            assert!(!route.is_mowing() && route.length < 7.0, "noise {noise}: {} m, {}", route.length, route.message());
        }
    }
}

#[test]
fn the_same_lap_driven_a_thousand_times_stays_a_thousand_laps() {
    let plan = [(2.0, 2.0), (6.0, 2.0), (6.0, 5.0), (2.0, 5.0)].repeat(1000);
    assert_eq!(thin(&field(&[]), &plan, &Options::default()).unwrap().kept.len(), plan.len());
}

#[test]
fn cells_of_a_millimetre_and_of_ten_metres_give_sound_routes() {
    let corners = [(0.2, 0.2), (0.8, 0.2), (0.8, 0.45), (0.2, 0.45), (0.2, 0.7), (0.8, 0.7)];
    for (cells, size) in [(2500, 0.001), (40, 10.0)] {
        let grid = lawn(cells, cells, &[(cells / 2, cells / 3)], 100).placed(size, (0.0, 0.0), 0.0).unwrap();
        let side = cells as f64 * grid.resolution();
        let plan: Vec<_> = corners.iter().map(|(x, y)| (x * side, y * side)).collect();
        let robots = [
            Options::default(),
            with(|options| options.robot_radius = Some(0.2)),
            with_body(|options| options.turning_radius = 0.3),
        ];
        for (plan, options) in
            [&plan[..], &plan[..3]].into_iter().flat_map(|plan| robots.iter().map(move |robot| (plan, robot)))
        {
            let route =
                thin(&grid, plan, options).unwrap_or_else(|error| panic!("{size} m cells, {options:?}: {error}"));
            assert_finite(&route, 0);
            assert!(route.least_clearance(&grid) > 0.0 && route.length >= length(plan[0], plan[plan.len() - 1]) / 2.0);
        }
    }
}

#[test]
fn a_plan_that_goes_nowhere_is_answered_where_it_is() {
    for plan in [&[(5.0, 5.0)][..], &[(5.0, 5.0); 2], &[(5.0, 5.0); 500], &[(5.0, 5.0), (5.0 + 1e-9, 5.0)]] {
        for kind in ["auto", "transit", "mowing"] {
            let mut options = with_body(|options| (options.turning_radius, options.max_speed) = (0.4, Some(0.5)));
            options.set("plan_kind", kind).unwrap();
            let route = inspected(&field(&[]), plan, &[], &options, 0).unwrap();
            assert!(route.length < 1e-6 && route.duration() < Some(0.01), "{kind}: {route:?}");
        }
    }
}

const ODD: [&str; 10] = ["0", "1e-300", "1e-9", "0.001", "0.05", "0.3", "1", "7", "1e9", "1e300"];

#[test]
fn any_value_of_any_option_gives_a_finite_route_or_a_refusal() {
    let grid = lawn(60, 60, &[(30, 20), (31, 20), (12, 40)], 100).placed(0.05, (0.0, 0.0), 0.0).unwrap();
    let plans = [
        plan_through(&[(0.7, 0.7), (2.3, 0.7), (2.3, 2.3)]),
        plan_through(&[(0.7, 0.7), (2.3, 0.7), (2.3, 1.0), (0.7, 1.0), (0.7, 1.3), (2.3, 1.3)]),
        vec![(0.7, 0.8), (2.3, 0.8), (2.3, 1.2), (0.7, 1.2)],
    ];
    let mut answered = 0;
    each_seed(600, |seed| {
        let (mut random, mut options) = (Random::new(seed), Options::default());
        for _ in 0..2 + random.below(8) {
            let (name, mut changed) =
                (Options::PARAMETERS[random.below(Options::PARAMETERS.len())].name, options.clone());
            let values = [random.pick(&ODD), random.pick(&["true", "false"]), random.pick(&["mowing", "fewest"])];
            if values.iter().any(|value| changed.set(name, value).is_ok()) && changed.validate().is_ok() {
                options = changed;
            }
        }
        let plan = &plans[random.below(3)];
        let (mut request, yaws) = (Request::new(plan, &options), vec![0.0; plan.len()]);
        // A margin that is wider than the map makes a long search, so it is cut short as a time budget would.
        let looks = Cell::new(0);
        let interrupted = || looks.replace(looks.get() + 1) > 500;
        (request.headings, request.interrupted) = (&yaws, &interrupted);
        if let Ok(route) = make_route(&grid, &request) {
            assert_finite(&route, seed);
            answered += 1;
        }
        drop(check(&grid, &request));
    });
    assert!(answered > 200, "{answered}");
}

#[test]
fn odd_columns_and_docks_give_a_finite_route_or_a_refusal() {
    let (grid, mut answered) = (field(&[]), 0);
    each_seed(600, |seed| {
        let mut random = Random::new(seed);
        let corners: Vec<Point> =
            (0..=random.below(4)).map(|_| (random.pick(&[4.0, 5.0, 5.01]), random.pick(&[5.0, 5.3]))).collect();
        let plan = if seed % 2 == 0 { plan_through(&corners) } else { corners };
        let counts = [(); 3].map(|()| random.pick(&[0, 0, plan.len(), plan.len(), plan.len(), 1, plan.len() + 1]));
        let mut odd = || random.pick(&[0.0, 1.0, 1.0, -2.0, 5.0, 5.0, 1e-300, 1e300, f64::NAN, f64::NEG_INFINITY]);
        let [yaws, speeds, blade] = counts.map(|count| (0..count).map(|_| odd()).collect::<Vec<_>>());
        let blade: Vec<_> = blade.iter().map(|&value| value > 0.5).collect();
        let (heading, path) = (Some(odd()), vec![(odd(), odd()), (odd(), 5.0)]);
        let position = random.pick(&[plan[0], plan[plan.len() - 1], (f64::NAN, 0.0)]);
        let dock =
            Dock { position, heading: random.pick(&[heading, None]), path: path[..random.pick(&[0, 0, 1, 2])].into() };
        let options =
            with_body(|options| (options.turning_radius, options.max_speed) = (random.pick(&[0.0, 0.4]), Some(0.5)));
        let mut request = Request::new(&plan, &options);
        (request.headings, request.speeds, request.blade, request.dock) = (&yaws, &speeds, &blade, Some(&dock));
        request.mown = random.pick(&[None, None, None, Some((0, 0)), Some((2, 1)), Some((1, usize::MAX))]);
        if let Ok(route) = make_route(&grid, &request) {
            assert_finite(&route, seed);
            answered += 1;
        }
    });
    assert!(answered > 100, "{answered}");
}
