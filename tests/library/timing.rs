//! A timed route passes no limit, and loses no time.

use std::f64::consts::{FRAC_PI_2, PI};

use lawnpath::{Grid, Options, PieceKind, Request, Route, TimedPose, make_route, thin};

use crate::support::checker::{Point, length};
use crate::support::field::{cluttered, field, inspected, plan_through, planned, with_body};
use crate::support::lawn::with;
use crate::support::patterns::Pattern;
use crate::support::pieces::turn_between;
use crate::support::random::{Random, each_seed, moved_case};

const ROUNDING: f64 = 1e-6;

/// The motion between two rows is read from their poses and times, so that wrong columns cannot hide it.
fn assert_within_limits(route: &Route, options: &Options, seed: u64) {
    let (rows, forwards, rate) = (&route.trajectory, options.max_speed.unwrap(), options.max_acceleration);
    let (first, last, waypoints) = (rows[0], rows[rows.len() - 1], route.waypoints());
    assert!(first.time == 0.0 && first.speed == 0.0 && last.speed == 0.0, "seed {seed}");
    assert!(length(first.pose.position(), waypoints[0].position()) < ROUNDING, "seed {seed}");
    assert!(
        last.pose.position() == waypoints[waypoints.len() - 1].position() && route.duration() == Some(last.time),
        "seed {seed}"
    );
    let mut driven = 0.0;
    for pair in rows.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let holds = |is_so: bool, what: &str| assert!(is_so, "seed {seed}: {what}, from {from:?} to {to:?}");
        let (seconds, turn) = (to.time - from.time, turn_between(from.pose.yaw, to.pose.yaw));
        let (east, north, middle) = (to.pose.x - from.pose.x, to.pose.y - from.pose.y, from.pose.yaw + turn / 2.0);
        let chord = east * middle.cos() + north * middle.sin();
        let way = if turn.abs() < 1e-9 { chord } else { chord * turn / 2.0 / (turn / 2.0).sin() };
        holds(seconds >= 0.0 && (east.hypot(north) - chord.abs()).abs() < ROUNDING, "it slides");
        holds(turn.abs() <= options.max_yaw_rate * seconds + ROUNDING, "it turns too fast");
        if way.abs() < 1e-9 {
            holds(turn.abs() < ROUNDING || from.speed == 0.0 && to.speed == 0.0 && from.curvature == 0.0, "no stop");
            continue;
        }
        let limit = if way > 0.0 { forwards } else { options.max_reverse_speed.unwrap_or(forwards / 2.0) };
        let top = limit.min(options.max_yaw_rate / from.curvature.abs());
        let [start, end] = [from.speed, to.speed].map(|speed| speed * way.signum());
        holds((from.curvature * way - turn).abs() < 10.0 * ROUNDING, "the curvature is wrong");
        holds([start, end].iter().all(|speed| (0.0..=top + ROUNDING).contains(speed)), "a speed is out of range");
        holds((end * end - start * start).abs() <= 2.0 * rate * way.abs() + ROUNDING, "it accelerates too hard");
        let peak = f64::midpoint(start + end, rate * seconds).min(top);
        let farthest = peak * seconds - ((peak - start).powi(2) + (peak - end).powi(2)) / (2.0 * rate);
        holds(way.abs() <= farthest + ROUNDING, "it cannot get there in that time");
        driven += way.abs();
    }
    assert!((driven - route.length).abs() < 1e-4, "seed {seed}: {driven} m of {}", route.length);
}

fn add_limits(random: &mut Random, options: &mut Options) {
    (options.max_speed, options.max_reverse_speed) =
        (Some(random.between(0.1, 2.0)), random.pick(&[None, Some(0.1), Some(3.0)]));
    (options.max_acceleration, options.max_yaw_rate) = (random.between(0.05, 2.0), random.between(0.2, 3.0));
}

#[test]
fn no_limit_is_passed_on_a_lawn() {
    let mut reversed = 0;
    each_seed(200, |seed| {
        let mut random = Random::new(seed);
        let grid = if seed % 2 == 0 { field(&[]) } else { cluttered(&mut random, &[100]) };
        let plan = if seed % 2 == 0 {
            random.pick(&Pattern::ALL).plan(&mut random)
        } else {
            planned(&mut random, &grid, 0.3, false)
        };
        let mut options = if random.below(2) == 0 { with_body(|_| ()) } else { Options::default() };
        (options.turning_radius, options.allow_reverse) = (random.pick(&[0.0, 0.4]), random.below(2) == 0);
        options.dense_spacing = random.pick(&[0.0, 0.0, 0.02, 1.0]);
        add_limits(&mut random, &mut options);
        let Ok(route) = inspected(&grid, &plan, &[], &options, seed) else { return };
        assert_within_limits(&route, &options, seed);
        reversed += usize::from(route.trajectory.iter().any(|row| row.speed < 0.0));
    });
    assert!(reversed > 3, "{reversed}");
}

#[test]
fn no_limit_is_passed_on_a_careless_plan() {
    let mut answered = 0;
    each_seed(800, |seed| {
        let (grid, plan, headings, mut options) = moved_case(seed);
        options.move_waypoints = seed % 2 == 0;
        add_limits(&mut Random::new(seed), &mut options);
        let mut request = Request::new(&plan, &options);
        request.headings = &headings;
        let Ok(route) = make_route(&grid, &request) else { return };
        assert_within_limits(&route, &options, seed);
        answered += 1;
    });
    assert!(answered > 400, "{answered}");
}

fn timed(change: impl FnOnce(&mut Options)) -> Options {
    with(|options| {
        options.max_speed = Some(0.5);
        change(options);
    })
}

/// At 0.5 m/s and 0.5 m/s², a start and a stop together lose 1 s.
#[test]
fn the_time_is_the_least_possible() {
    let held = timed(|options| options.max_deviation = 0.001);
    let cases: [(&[Point], &[f64], Options, f64); 7] = [
        (&[(2.0, 2.0)], &[], timed(|_| ()), 0.0),
        (&[(2.0, 2.0), (8.0, 2.0)], &[], timed(|_| ()), 13.0),
        (&[(2.0, 2.0), (2.125, 2.0)], &[], timed(|_| ()), 1.0),
        (&[(2.0, 2.0), (8.0, 2.0)], &[], timed(|options| options.dense_spacing = 100.0), 13.0),
        (&[(2.0, 2.0), (4.0, 2.0), (4.0, 5.0)], &[], held, 5.0 + FRAC_PI_2 + 7.0),
        (&[(2.0, 2.0), (4.0, 2.0)], &[PI, PI], timed(|_| ()), 8.5),
        (&[(4.0, 2.0), (2.0, 2.0), (3.0, 2.0)], &[PI; 3], timed(|_| ()), 5.0 + 4.5),
    ];
    for (plan, yaws, options, seconds) in cases {
        let route = inspected(&field(&[]), plan, yaws, &options, 0).unwrap();
        assert!((route.duration().unwrap() - seconds).abs() < 1e-6, "{plan:?}: {:?}", route.duration());
    }
    assert_eq!(thin(&field(&[]), &[(2.0, 2.0), (8.0, 2.0)], &Options::default()).unwrap().duration(), None);
}

#[test]
fn an_arc_is_driven_at_the_yaw_rate_and_the_lines_beside_it_at_full_speed() {
    let options = timed(|options| (options.turning_radius, options.max_yaw_rate) = (0.5, 0.2));
    let route =
        thin(&field(&[(0, 60, 110, 140)]), &plan_through(&[(1.0, 2.7), (5.8, 2.7), (5.8, 8.0)]), &options).unwrap();
    let top = |piece: &lawnpath::Piece| (0.2 * piece.length / piece.turn).abs().min(0.5);
    // A fine grid along the route, on which the speed may rise and fall only so fast.
    let parts = |piece| std::iter::repeat_n((piece, 2000.0), 2000);
    let parts: Vec<_> =
        route.pieces.iter().flat_map(parts).map(|(piece, count)| (piece.length / count, top(piece))).collect();
    let mut speeds: Vec<_> =
        [0.0].into_iter().chain(parts.windows(2).map(|pair| pair[0].1.min(pair[1].1))).chain([0.0]).collect();
    for (from, to) in
        (0..parts.len()).map(|part| (part, part + 1)).chain((0..parts.len()).rev().map(|part| (part + 1, part)))
    {
        speeds[to] = speeds[to].min((speeds[from].powi(2) + parts[from.min(to)].0).sqrt());
    }
    let least: f64 = parts.iter().zip(speeds.windows(2)).map(|(part, ends)| 2.0 * part.0 / (ends[0] + ends[1])).sum();
    assert!(route.sharp_turns == 0 && route.turning > 1.0 && parts.iter().any(|part| part.1 < 0.3), "{route:?}");
    assert!((route.duration().unwrap() / least - 1.0).abs() < 1e-4, "{:?} for {least}", route.duration());
}

#[test]
fn the_robot_is_slower_only_where_its_body_has_little_room() {
    let (plan, options) = (plan_through(&[(1.0, 5.0), (9.0, 5.0)]), with_body(|options| options.max_speed = Some(0.5)));
    let speed_at = |grid: &Grid, x: f64| {
        thin(grid, &plan, &options).unwrap().trajectory.into_iter().find(|row| row.pose.x >= x).unwrap().speed
    };
    let gate = field(&[(90, 0, 20, 95), (90, 105, 20, 95)]);
    assert!((0.1..0.4).contains(&speed_at(&gate, 5.0)));
    assert!(
        [speed_at(&gate, 2.0), speed_at(&gate, 7.5), speed_at(&field(&[]), 5.0)].iter().all(|&speed| speed > 0.499)
    );
}

#[test]
fn the_blade_is_on_from_the_first_stripe_to_the_last() {
    let stripes = [(4.0, 4.0), (8.0, 4.0), (8.0, 4.4), (4.0, 4.4), (4.0, 4.8), (8.0, 4.8)];
    let plan = plan_through(&[&[(1.0, 1.0)], &stripes[..], &[(5.0, 9.0)]].concat());
    for radius in [0.0, 0.2] {
        let route = thin(&field(&[]), &plan, &timed(|options| options.turning_radius = radius)).unwrap();
        let runs: Vec<_> = route.trajectory.chunk_by(|a, b| a.blade == b.blade).map(|run| run[0]).collect();
        let [off, on, off_again] = runs[..] else { panic!("{runs:?}") };
        assert!(!off.blade && length(on.pose.position(), stripes[0]) < 0.3, "{runs:?}");
        assert!(length(off_again.pose.position(), stripes[5]) < 0.3, "{runs:?}");
        assert!(route.pieces[0].kind == PieceKind::Transit);
    }
    let transit = thin(&field(&[]), &plan_through(&[(1.0, 1.0), (4.0, 4.0)]), &timed(|_| ())).unwrap();
    assert!(transit.trajectory.iter().all(|row| !row.blade));
}

#[test]
fn a_plans_own_blade_and_speeds_win() {
    let corners: Vec<_> = [1.0, 3.0, 4.0, 5.03, 6.0, 9.0].map(|x| (x, 5.0)).into();
    let is_on = |x: f64| (3.0..4.0).contains(&x) || (5.03..6.0).contains(&x);
    let speed = |x: f64| if is_on(x) { 0.2 } else { 0.4 };
    for (plan, radius) in [(plan_through(&corners), 0.0), (corners.clone(), 0.0), (corners, 0.4)] {
        let (blade, speeds): (Vec<_>, Vec<_>) = plan.iter().map(|pose| (is_on(pose.0), speed(pose.0))).unzip();
        let options = timed(|options| options.turning_radius = radius);
        let mut request = Request::new(&plan, &options);
        (request.blade, request.speeds) = (&blade, &speeds);
        let rows = make_route(&field(&[]), &request).unwrap().trajectory;
        let is_right = |row: &&TimedPose| {
            let is_at_a_switch = is_on(row.pose.x - 0.05) != is_on(row.pose.x + 0.05);
            is_at_a_switch || row.blade == is_on(row.pose.x) && row.speed <= speed(row.pose.x) + ROUNDING
        };
        assert_eq!(rows.iter().find(|row| !is_right(row)), None);
        assert!(rows.iter().any(|row| row.speed > 0.399));
    }
}
