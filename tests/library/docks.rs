//! Routes that start or end at a dock.

use std::f64::consts::{FRAC_PI_2, PI};

use lawnpath::{Dock, Grid, Options, PieceKind, Request, Route, check_pieces, make_route};

use crate::support::checker::{Point, length, to_segment};
use crate::support::field::{farthest_from, field, plan_through, with_body};
use crate::support::inspector::Inspector;
use crate::support::lawn::with;
use crate::support::pieces::{along, turn_between};
use crate::support::random::{Random, each_seed};

fn route(grid: &Grid, corners: &[Point], dock: &Dock, options: &Options, seed: u64) -> Route {
    let plan = plan_through(corners);
    let mut request = Request::new(&plan, options);
    request.dock = Some(dock);
    let route = make_route(grid, &request).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    Inspector::new(grid, &plan, options).assert_sound(&route, seed);
    assert_eq!(check_pieces(grid, &route.pieces, &request).unwrap(), [], "seed {seed}");
    route
}

fn some_robot(random: &mut Random) -> Options {
    let mut options = if random.below(3) == 0 { Options::default() } else { with_body(|_| ()) };
    (options.turning_radius, options.allow_reverse) = (random.pick(&[0.0, 0.4]), random.below(3) == 0);
    (options.min_turning_radius, options.max_speed) = (random.pick(&[0.0, 1.0]) * options.turning_radius, Some(0.5));
    options
}

/// The metres that some pieces go at a yaw, before the first that does anything else. Backwards is negative.
fn straight_run<'a>(pieces: impl Iterator<Item = &'a lawnpath::Piece>, yaw: f64, way: f64) -> f64 {
    let is_straight = |piece: &&lawnpath::Piece| {
        piece.turn == 0.0 && turn_between(piece.start.yaw, yaw).abs() < 1e-6 && piece.length * way > 0.0
    };
    pieces.take_while(is_straight).map(|piece| piece.length.abs()).sum()
}

#[test]
fn a_dock_is_entered_straight_and_left_backwards_from_any_side() {
    let grid = field(&[]);
    each_seed(200, |seed| {
        let mut random = Random::new(seed);
        let (yaw, side, far) = (random.between(-PI, PI), random.between(-PI, PI), random.pick(&[0.5, 1.2, 3.0]));
        let dock = Dock { position: (5.0, 5.0), heading: Some(yaw), path: Vec::new() };
        let (place, mut options) = ((5.0 + far * side.cos(), 5.0 + far * side.sin()), some_robot(&mut random));
        options.dock_approach = random.pick(&[0.8, 0.8, 0.3, 1.5]);
        let home = route(&grid, &[place, dock.position], &dock, &options, seed);
        let away = route(&grid, &[dock.position, place], &dock, &options, seed);
        let runs = [straight_run(home.pieces.iter().rev(), yaw, 1.0), straight_run(away.pieces.iter(), yaw, -1.0)];
        assert!(runs.iter().all(|&run| run > options.dock_approach - 1e-6), "seed {seed}: {runs:?}");
        assert!(turn_between(home.waypoints().pop().unwrap().yaw, yaw).abs() < 1e-6, "seed {seed}");
        assert!(
            [&home, &away].iter().all(|route| route.length < far + 2.0 * options.dock_approach + 4.0),
            "seed {seed}"
        );
        assert!(home.trajectory.iter().chain(&away.trajectory).all(|row| !row.blade), "seed {seed}");
        let reverses = away.pieces.iter().any(|piece| piece.length < 0.0 && piece.kind != PieceKind::Dock);
        assert!(options.allow_reverse || !reverses, "seed {seed}");
    });
}

#[test]
fn the_nose_may_touch_the_wall_behind_a_dock() {
    let grid = field(&[(0, 0, 200, 20)]);
    let dock = Dock { position: (5.0, 1.5), heading: Some(-FRAC_PI_2), path: Vec::new() };
    each_seed(60, |seed| {
        let mut random = Random::new(seed);
        let (place, options) = ((random.between(2.0, 8.0), random.between(1.8, 5.0)), some_robot(&mut random));
        let tour = route(&grid, &[dock.position, place, (5.0, 8.0), dock.position], &dock, &options, seed);
        let runs = [(tour.pieces.iter().collect::<Vec<_>>(), -1.0), (tour.pieces.iter().rev().collect(), 1.0)];
        for (pieces, way) in runs {
            assert!(straight_run(pieces.into_iter(), -FRAC_PI_2, way) > 0.799, "seed {seed}");
        }
        assert!(farthest_from(&tour, &[(5.0, 8.0)]) < 0.5, "seed {seed}: the tour is cut short");
        route(&grid, &[place, dock.position], &dock, &options, seed);
        route(&grid, &[dock.position, place], &dock, &options, seed);
    });
}

#[test]
fn a_docks_path_is_followed_in_and_backed_along_out() {
    let path = vec![(3.0, 4.0), (4.0, 3.6), (4.7, 3.0), (5.0, 2.2), (5.0, 1.5)];
    let (grid, dock) = (field(&[]), Dock { position: (5.0, 1.5), heading: None, path: path.clone() });
    each_seed(40, |seed| {
        let mut random = Random::new(seed);
        let (place, options) = ((random.between(1.5, 8.5), random.between(5.0, 8.5)), some_robot(&mut random));
        for (corners, way) in [([place, dock.position], 1.0), ([dock.position, place], -1.0)] {
            let route = route(&grid, &corners, &dock, &options, seed);
            let docking: Vec<_> = route.pieces.iter().filter(|piece| piece.kind == PieceKind::Dock).collect();
            let off = |at: Point| path.windows(2).map(|leg| to_segment(at, leg[0], leg[1])).fold(f64::MAX, f64::min);
            assert!(
                docking.iter().all(|piece| piece.length * way >= 0.0 && off(along(piece, 0.5).position()) < 0.06),
                "seed {seed}"
            );
            assert!(farthest_from(&route, &path[1..]) < 0.06, "seed {seed}: {route:?}");
            let docked = if way > 0.0 { along(docking[docking.len() - 1], 1.0) } else { docking[0].start };
            assert!(
                length(docked.position(), dock.position) + turn_between(docked.yaw, -FRAC_PI_2).abs() < 1e-6,
                "seed {seed}"
            );
        }
    });
}

#[test]
fn a_dock_that_the_plan_only_passes_changes_nothing() {
    let dock = Dock { position: (5.0, 5.0), heading: Some(1.0), path: Vec::new() };
    let pieces = route(&field(&[]), &[(2.0, 5.0), (8.0, 5.0)], &dock, &Options::default(), 0).pieces;
    assert!(matches!(pieces[..], [only] if only.kind == PieceKind::Transit));
}

#[test]
fn a_blocked_approach_is_refused_with_its_place() {
    let dock = Dock { position: (5.02, 1.5), heading: Some(-FRAC_PI_2), path: Vec::new() };
    let plan = plan_through(&[(2.0, 1.5), dock.position]);
    for options in [Options::default(), with(|options| options.robot_radius = Some(0.2))] {
        let mut request = Request::new(&plan, &options);
        request.dock = Some(&dock);
        let error = make_route(&field(&[(100, 42, 1, 1)]), &request).unwrap_err();
        assert!(length(error.place().unwrap(), (5.025, 2.125)) < 0.01, "{error}");
    }
}
