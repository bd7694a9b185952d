//! Ways in which path smoothers are known to go wrong. The map is an open 10 x 10 m, in 5 cm cells.

use std::f64::consts::{FRAC_PI_2, PI};

use lawnpath::{Error, Grid, Options, Request, Route, Status, make_route, thin};

use crate::support::checker::{Point, length};
use crate::support::field::{field, plan_through};
use crate::support::garden;
use crate::support::inspector::Inspector;
use crate::support::lawn::{plain, with};
use crate::support::pieces::assert_joined;

/// Every pose has the first heading, but for the last.
fn drive(grid: &Grid, corners: &[Point], yaws: (f64, f64), via: &[Point], options: &Options) -> Result<Route, Error> {
    let plan = plan_through(corners);
    let headings = [vec![yaws.0; plan.len() - 1], vec![yaws.1]].concat();
    let mut request = Request::new(&plan, options);
    (request.headings, request.via_points) = (&headings, via);
    let route = make_route(grid, &request)?;
    assert_joined(&route.pieces, plan[0], plan[plan.len() - 1], 0);
    Ok(route)
}

fn rounded(change: impl FnOnce(&mut Options)) -> Options {
    plain(|options| {
        options.turning_radius = 0.5;
        change(options);
    })
}

fn lengths(route: &Route) -> Vec<f64> {
    route.pieces.iter().map(|piece| (piece.length * 1e6).round() / 1e6).collect()
}

#[test]
fn a_square_u_turn_becomes_one_half_circle_whatever_the_sign_of_pi() {
    let options = rounded(|options| (options.max_deviation, options.keep_goal_heading) = (0.25, Some(true)));
    for yaw in [f64::from(-std::f32::consts::PI), f64::from(std::f32::consts::PI), PI, -PI] {
        let route =
            drive(&field(&[]), &[(2.0, 2.0), (6.0, 2.0), (6.0, 3.0), (2.0, 3.0)], (0.0, yaw), &[], &options).unwrap();
        assert!(route.turning < 3.5 && route.sharp_turns == 0 && route.length <= 9.0, "{route:?}");
    }
}

#[test]
fn a_goal_too_near_for_arcs_gets_sharp_turns_and_a_loop_only_if_the_robot_needs_one() {
    let mut options =
        rounded(|options| (options.keep_start_heading, options.keep_goal_heading) = (Some(true), Some(true)));
    for (goal, longest) in [((2.3, 2.1), 0.35), ((1.8, 2.0), 1.5), ((2.0, 2.2), 1.5)] {
        options.min_turning_radius = 0.0;
        let route = drive(&field(&[]), &[(2.0, 2.0), goal], (0.0, 0.0), &[], &options).unwrap();
        assert!(route.length < longest && route.sharp_turns > 0, "{route:?}");
        options.min_turning_radius = 0.5;
        let route = drive(&field(&[]), &[(2.0, 2.0), goal], (0.0, 0.0), &[], &options).unwrap();
        assert!(route.sharp_turns == 0 && (PI..PI + 0.6).contains(&route.length), "{route:?}");
        let lane = field(&[(0, 0, 200, 34), (0, 50, 200, 150)]);
        let error = drive(&lane, &[(2.0, 2.0), goal], (0.0, 0.0), &[], &options).unwrap_err();
        assert!(error.status() == Status::Blocked && error.to_string().contains("min_turning_radius"), "{error}");
    }
}

#[test]
fn end_headings_are_reached_on_arcs_where_there_is_room_and_on_the_spot_without_a_radius() {
    let mut options =
        rounded(|options| (options.keep_start_heading, options.keep_goal_heading) = (Some(true), Some(true)));
    for yaws in [(FRAC_PI_2, -FRAC_PI_2), (PI, 0.3), (-2.5, 2.5)] {
        assert_eq!(
            drive(&field(&[]), &[(3.0, 5.0), (7.0, 5.0)], yaws, &[], &options).unwrap().sharp_turns,
            0,
            "{yaws:?}"
        );
    }
    options.turning_radius = 0.0;
    let route = drive(&field(&[]), &[(3.0, 5.0), (7.0, 5.0)], (1.0, 2.0), &[], &options).unwrap();
    assert_eq!((lengths(&route), route.turning, route.kept), (vec![0.0, 4.0, 0.0], 3.0, vec![0, 80]));
}

#[test]
fn a_post_that_passes_under_the_body_and_not_under_its_outline_blocks_it() {
    let grid = field(&[(0, 0, 200, 95), (0, 106, 200, 94), (100, 102, 1, 1)]);
    let options = plain(|options| options.footprint = "[[0.3, 0.2], [0.3, -0.2], [-0.3, -0.2], [-0.3, 0.2]]".into());
    let error = drive(&grid, &[(2.0, 5.0), (8.0, 5.0)], (0.0, 0.0), &[], &options).unwrap_err();
    assert!(error.status() == Status::Blocked && length(error.place().unwrap(), (5.025, 5.125)) < 1e-3, "{error}");
    assert!(error.to_string().contains("the body does not fit: its"), "{error}");
}

#[test]
fn a_short_reverse_is_kept_exactly() {
    for radius in [0.0, 0.5] {
        let options = plain(|options| (options.reversing, options.turning_radius) = (Some(true), radius));
        let route =
            drive(&field(&[]), &[(2.0, 2.0), (4.0, 2.0), (3.97, 2.0), (6.0, 2.0)], (0.0, 0.0), &[], &options).unwrap();
        assert_eq!((lengths(&route), route.turning), (vec![2.0, -0.03, 2.03], 0.0));
        assert!(route.dense_poses().iter().all(|pose| pose.yaw.abs() < 1e-9));
    }
}

#[test]
fn headings_that_show_a_reverse_are_followed_and_headings_of_zero_are_not() {
    let (plan, options) = ([(2.0, 2.0), (3.0, 2.0), (2.0, 1.9), (1.0, 1.5)], Options::default());
    for (headings, reverses) in [
        ([0.0, 0.1, 0.4, 0.4], true),
        ([0.2, 0.0, 0.0, 2.0], false),
        ([0.0, 0.0, 0.0, 2.0], false),
        ([0.0, 1.5, 0.4, 0.0], false),
    ] {
        let mut request = Request::new(&plan, &options);
        request.headings = &headings;
        assert_eq!(
            make_route(&field(&[]), &request).unwrap().pieces.iter().any(|piece| piece.length < 0.0),
            reverses,
            "{headings:?}"
        );
    }
}

#[test]
fn via_points_are_passed_in_their_order_or_refused() {
    let (corners, via) = ([(2.0, 2.0), (8.0, 2.0), (4.0, 2.0)], [(8.0, 2.0), (5.0, 2.0)]);
    for strategy in ["farthest", "fewest"] {
        let options = plain(|options| options.set("strategy", strategy).unwrap());
        assert_eq!(lengths(&drive(&field(&[]), &corners, (0.0, 0.0), &via, &options).unwrap()), [6.0, 0.0, 3.0, 1.0]);
    }
    let route =
        drive(&field(&[]), &[(1.0, 1.0), (5.0, 6.0), (9.0, 1.0)], (0.0, 0.0), &[(5.0, 6.3)], &rounded(|_| ())).unwrap();
    assert!(
        route.sharp_turns == 0 && route.waypoints().iter().any(|at| at.position() == (5.0, 6.0)) && route.turning < 2.1
    );

    for (via, cause) in [
        (vec![(5.0, 3.1)], "via point 0"),
        (vec![(8.0, 2.0), (2.0, 2.0)], "via point 1"),
        (vec![(2.0, 2.0); 10_001], "limit"),
    ] {
        let error = drive(&field(&[]), &corners, (0.0, 0.0), &via, &plain(|_| ())).unwrap_err();
        assert!(error.status() == Status::InvalidPlan && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_plan_that_dips_into_a_keep_out_zone_is_moved_clear_and_one_that_goes_through_is_refused() {
    let (grid, options) =
        (field(&[(80, 100, 40, 40)]), plain(|options| (options.clearance, options.move_waypoints) = (Some(0.1), true)));
    let through = |y: f64| [(2.0, 4.9), (4.5, y), (5.5, y), (8.0, 4.9)];
    assert!(drive(&grid, &through(5.02), (0.0, 0.0), &[], &options).unwrap().least_clearance(&grid) > 0.09);
    assert_eq!(drive(&grid, &through(5.08), (0.0, 0.0), &[], &options).unwrap_err().status(), Status::Blocked);
    let fence = field(&[(100, 0, 1, 200)]);
    assert_eq!(drive(&fence, &through(4.9), (0.0, 0.0), &[], &options).unwrap_err().status(), Status::Blocked);
}

#[test]
fn stripes_joined_by_u_turns_become_a_line_each_and_keep_their_turns() {
    let ((grid, plan), options) =
        (garden::stripes(6, 0.45), with(|options| (options.turning_radius, options.max_deviation) = (0.4, 0.03)));
    let route = thin(&grid, &plan, &options).unwrap();
    Inspector::new(&grid, &plan, &options).assert_sound(&route, 0);
    let stripes = route.pieces.iter().filter(|piece| piece.turn == 0.0 && piece.length > 7.8).count();
    assert!(route.sharp_turns == 0 && stripes == 6 && route.max_deviation <= 0.02, "{route:?}");
}

#[test]
fn where_the_radius_does_not_fit_the_arc_is_about_as_wide_as_fits() {
    // A right-angled bend in a lane 0.3 m wide holds an arc of 1.02 m.
    let grid = field(&[(0, 0, 200, 37), (103, 0, 97, 200), (0, 43, 97, 157)]);
    let options = plain(|options| options.turning_radius = 2.0);
    let route = drive(&grid, &[(2.0, 2.0), (5.0, 2.0), (5.0, 5.0)], (0.0, 0.0), &[], &options).unwrap();
    let sharp: Vec<_> =
        route.pieces.iter().filter(|piece| piece.is_sharp(2.0)).map(|piece| piece.length / piece.turn).collect();
    assert!(matches!(sharp[..], [radius] if radius > 0.8), "{route:?}");
}
