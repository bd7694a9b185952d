//! Ways in which path shorteners are known to go wrong. Cells are `(x, y)` here, and 1 m unless stated.

use lawnpath::{Grid, Options, Status, thin};

use crate::support::checker::length;
use crate::support::lawn::{Xy, centres, lawn, plain};

/// Costs are ignored, so that only the geometry can forbid a leg.
fn clearance(metres: f64) -> Options {
    plain(|options| (options.clearance, options.cost_tolerance) = (Some(metres), 100))
}

fn kept(grid: &Grid, cells: impl IntoIterator<Item = Xy>, options: &Options) -> Vec<usize> {
    thin(grid, &centres(grid, cells), options).unwrap().kept
}

#[test]
fn a_knights_move_does_not_clip_either_cell_that_it_passes() {
    for (bed, detour) in [((1, 0), (1, 1)), ((1, 1), (1, 0))] {
        let grid = lawn(3, 2, &[bed], 100);
        assert_eq!(kept(&grid, [(0, 0), detour, (2, 1)], &clearance(0.01)), [0, 1, 2]);
        assert_eq!(kept(&grid, [(2, 1), detour, (0, 0)], &clearance(0.01)), [0, 1, 2]);
    }
}

#[test]
fn no_shortcut_squeezes_between_cells_that_meet_at_a_corner() {
    let grid = lawn(4, 4, &[(1, 2), (2, 1)], 100);
    let route = [(1, 1), (1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (2, 2)];
    assert_eq!(kept(&grid, route, &plain(|_| ())), [0, 6]);
    assert!(kept(&grid, route, &clearance(0.01)).len() > 2);
}

#[test]
fn one_small_cell_on_a_long_leg_is_seen() {
    let grid = lawn(401, 9, &[(233, 4)], 100).placed(0.05, (0.0, 0.0), 0.0).unwrap();
    let route = (0..=400).map(|x| (x, if (230..237).contains(&x) { 5 } else { 4 }));
    assert!(kept(&grid, route, &clearance(0.01)).len() > 2);
}

#[test]
fn a_thin_unknown_wall_that_the_plan_hugs_is_not_crossed() {
    let wall: Vec<_> = (0..20).map(|n| (n, n)).collect();
    let grid = lawn(24, 24, &wall, -1);
    let cells = (0..=20).map(|n| (n + 1, n)).chain([(21, 21)]).chain((0..=20).rev().map(|n| (n, n + 1)));
    let route = centres(&grid, cells);
    let kept = thin(&grid, &route, &clearance(0.3)).unwrap().kept;
    let mut sides = kept.windows(2).map(|leg| (route[leg[0]], route[leg[1]]));
    let (before, after) = sides.find(|(a, b)| a.0 > a.1 && b.0 <= b.1).unwrap();
    // Only near its tip, within the five cells that count as a graze.
    assert!(before.0.max(after.0) > 16.0, "{before:?} to {after:?}");
    assert!(kept.len() > 2);
}

#[test]
fn a_costly_strip_is_not_cut_across() {
    let grid = lawn(5, 2, &[(1, 0), (2, 0), (3, 0)], 90);
    let route = [(0, 0), (1, 1), (2, 1), (3, 1), (4, 0)];
    assert_eq!(kept(&grid, route, &plain(|_| ())), [0, 2, 4]);
    assert_eq!(kept(&grid, route, &plain(|options| options.cost_tolerance = 100)), [0, 4]);
}

#[test]
fn the_margin_round_a_keep_out_cell_is_kept() {
    let grid = lawn(9, 4, &[(4, 0)], 100);
    let route = [(1.0, 1.1), (3.5, 1.25), (5.5, 1.25), (8.0, 1.1)];
    assert_eq!(thin(&grid, &route, &clearance(0.1)).unwrap().kept, [0, 3]);
    assert_eq!(thin(&grid, &route, &clearance(0.25)).unwrap().kept, [0, 1, 2, 3]);
}

#[test]
fn a_long_step_over_an_obstacle_is_refused_with_its_place() {
    for value in [100, -1] {
        let grid = lawn(21, 3, &[(12, 1)], value);
        let error = thin(&grid, &centres(&grid, [(0, 1), (20, 1)]), &plain(|_| ())).unwrap_err();
        assert_eq!((error.status(), error.index(), error.place()), (Status::Blocked, Some(1), Some((12.5, 1.5))));
        assert!(error.to_string().contains("(x 12.5, y 1.5)"), "{error}");
    }
}

#[test]
fn a_robot_may_leave_inflation_and_leave_or_reach_its_dock() {
    let along = || (1..9).map(|x| (x, 2));
    for start in [99, 100] {
        assert_eq!(kept(&lawn(10, 5, &[(1, 2)], start), along(), &plain(|_| ())), [0, 1, 7]);
    }
    let mut options = plain(|options| (options.clearance, options.min_clearance) = (Some(0.8), 0.8));
    let between_walls = lawn(10, 5, &[(0, 2), (9, 2)], 100);
    assert_eq!(thin(&between_walls, &centres(&between_walls, along()), &options).unwrap_err().index(), Some(7));
    options.dock_at_goal = Some(true);
    assert_eq!(kept(&between_walls, along(), &options), [0, 7]);
    let grid = lawn(10, 5, &[(5, 1)], 100);
    assert_eq!(thin(&grid, &centres(&grid, along()), &options).unwrap_err().status(), Status::Blocked);
}

#[test]
fn coverage_routes_keep_their_corners_and_lose_only_straight_runs() {
    let shapes: [&[Xy]; 4] = [
        &[(0, 0), (9, 0), (9, 1), (0, 1), (0, 2), (9, 2)],
        &[(3, 3), (7, 3), (7, 7), (3, 7), (3, 3)],
        &[(0, 0), (9, 0), (0, 0)],
        &[(0, 0), (9, 0), (0, 0), (9, 0)],
    ];
    let grid = lawn(10, 10, &[(5, 5)], 100);
    for corners in shapes {
        let mut cells = vec![corners[0]];
        for side in corners.windows(2) {
            cells.extend(&crate::support::oracle::cell_line(side[0], side[1])[1..]);
        }
        let route = centres(&grid, cells.iter().copied());
        let thinned = thin(&grid, &route, &plain(|options| options.max_deviation = 0.5)).unwrap();
        assert_eq!(thinned.kept.iter().map(|&pose| cells[pose]).collect::<Vec<_>>(), corners);
        assert_eq!(thinned.message(), "");
        assert!(thin(&grid, &route, &Options::default()).unwrap().message().contains("plan_kind"));
    }
}

#[test]
fn dense_output_has_three_poses_or_more_and_holds_the_waypoints() {
    let grid = lawn(10, 10, &[], 0);
    let dense = |route: &[_], spacing| {
        let options = plain(|options| (options.dense_spacing, options.max_deviation) = (spacing, 0.1));
        thin(&grid, route, &options).unwrap().dense()
    };
    assert_eq!(dense(&[(1.0, 1.0)], 0.0), [(1.0, 1.0); 3]);
    assert_eq!(dense(&[(1.0, 1.0); 2], 0.0), [(1.0, 1.0); 3]);
    assert_eq!(dense(&[(1.0, 1.0), (1.5, 1.0)], 0.0), [(1.0, 1.0), (1.25, 1.0), (1.5, 1.0)]);
    let corner = dense(&[(1.0, 1.0), (8.3, 1.0), (8.3, 7.7)], 0.25);
    assert!(corner.contains(&(8.3, 1.0)) && corner.windows(2).all(|step| length(step[0], step[1]) <= 0.25));
    assert_eq!(corner.len(), 1 + 30 + 27);
}

#[test]
fn bad_routes_and_options_are_refused() {
    let grid = lawn(2000, 2, &[], 0);
    let refusal = |route: &[_], options| thin(&grid, route, &options).map_err(|e| (e.status(), e.index())).unwrap_err();
    let (here, there) = ((0.5, 0.5), (1999.5, 0.5));
    assert_eq!(refusal(&[], plain(|_| ())), (Status::EmptyPlan, None));
    assert_eq!(refusal(&[here, (f64::NAN, 0.0)], plain(|_| ())), (Status::InvalidPlan, Some(1)));
    assert_eq!(refusal(&[here, (0.0, f64::INFINITY)], plain(|_| ())), (Status::InvalidPlan, Some(1)));
    for far in [1e15, -0.01, 2000.0, f64::MAX] {
        assert_eq!(refusal(&[here, (far, 0.5)], plain(|_| ())), (Status::OffMap, Some(1)));
    }
    assert_eq!(refusal(&vec![here; 1_000_001], plain(|_| ())).0, Status::InvalidPlan);
    assert_eq!(refusal(&[here, there].repeat(2600), plain(|_| ())).0, Status::InvalidPlan);
    assert_eq!(refusal(&[here, there], plain(|options| options.dense_spacing = 1e-300)).0, Status::InvalidPlan);
    assert_eq!(refusal(&[here], clearance(1001.0)).0, Status::InvalidPlan);
    assert_eq!(refusal(&[here], clearance(f64::NAN)).0, Status::InvalidOptions);
    assert_eq!(refusal(&[here], plain(|options| options.min_clearance = 0.1)).0, Status::InvalidOptions);
    assert_eq!(refusal(&[here], plain(|options| options.blocked_threshold = 0)).0, Status::InvalidOptions);
}
