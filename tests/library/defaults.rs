//! Plans that are easy to get wrong when the user sets little or nothing.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use lawnpath::{Error, Grid, Options, Request, Route, Status, Warning, make_route, thin};

use crate::support::body::Body;
use crate::support::checker::{Point, length};
use crate::support::field::{farthest_from, field, inspected, painted, plan_through, with_body, yaws_along};
use crate::support::lawn::{lawn, with};
use crate::support::pieces::turn_between;

/// The mower, as one that turns on the spot and as one that prefers arcs.
fn mowers() -> [Options; 2] {
    [0.0, 0.4].map(|radius| with_body(|options| options.turning_radius = radius))
}

fn answer(grid: &Grid, corners: &[Point], options: &Options) -> Result<Route, Error> {
    inspected(grid, &plan_through(corners), &[], options, 0)
}

#[track_caller]
fn assert_blocked(outcome: Result<Route, Error>, place: Point, cause: &str) {
    let error = outcome.unwrap_err();
    assert!(error.status() == Status::Blocked && error.to_string().contains(cause), "{error}");
    assert!(length(error.place().unwrap(), place) < 0.5, "{error}");
}

/// A lane along y = 5, which is open from x = 5 on.
fn alley(half_width: usize) -> Grid {
    field(&[(0, 0, 100, 100 - half_width), (0, 100 + half_width, 100, 100 - half_width)])
}

#[test]
fn the_nose_ends_in_a_wall_only_at_a_dock() {
    let dead_end = painted(alley(7), &[(80, 0, 20, 200)], 100);
    for mut options in mowers() {
        assert_blocked(answer(&dead_end, &[(1.0, 5.0), (3.7, 5.0)], &options), (4.0, 5.0), "body");
        options.dock_at_goal = Some(true);
        assert!((answer(&dead_end, &[(1.0, 5.0), (3.7, 5.0)], &options).unwrap().length - 2.7).abs() < 0.01);
    }
}

#[test]
fn a_gate_that_is_too_narrow_is_refused_unless_there_is_a_way_round_its_post() {
    let plan = plan_through(&[(2.0, 5.0), (8.0, 5.0)]);
    for options in mowers() {
        assert_blocked(answer(&field(&[(100, 0, 1, 97), (100, 103, 1, 97)]), &plan, &options), (5.0, 5.0), "body");
        assert!(answer(&field(&[(100, 0, 1, 97), (100, 103, 1, 1)]), &plan, &options).unwrap().length < 7.0);
    }
}

#[test]
fn touching_a_fence_at_the_start_opens_no_way_through_it() {
    let gate = field(&[(100, 0, 1, 97), (100, 103, 1, 97)]);
    for options in mowers() {
        for start in [4.5, 4.7, 4.8] {
            assert_blocked(answer(&gate, &[(start, 5.0), (8.0, 5.0)], &options), (5.0, 5.0), "body");
            let fence = field(&[(100, 0, 1, 200)]);
            assert_blocked(answer(&fence, &[(start, 5.02), (8.0, 5.02)], &options), (5.0, 5.0), "");
        }
        let mut docking = options.clone();
        docking.dock_at_goal = Some(true);
        assert_blocked(answer(&gate, &[(4.6, 5.0), (5.4, 5.0)], &docking), (5.0, 5.0), "body");
    }
}

#[test]
fn a_body_may_draw_away_from_a_wall_that_it_starts_against() {
    let plan = plan_through(&[(5.05, 5.0), (8.0, 5.0)]);
    for options in mowers() {
        let route = inspected(&field(&[(90, 0, 10, 200)]), &plan, &[], &options, 0).unwrap();
        assert!((route.length - 2.95).abs() < 0.02, "{route:?}");
    }
}

#[test]
fn the_last_pose_has_the_goals_heading_only_where_the_body_can_turn_to_it() {
    let plan = plan_through(&[(1.0, 5.0), (4.0, 5.0)]);
    let yaws = [vec![0.0; plan.len() - 1], vec![FRAC_PI_2]].concat();
    for options in mowers() {
        let route = inspected(&alley(7), &plan, &yaws, &options, 0).unwrap();
        assert!(route.dense_poses().iter().all(|pose| pose.yaw.abs() < 0.1), "{route:?}");
        assert_eq!(route.warnings, [Warning::GoalHeading]);
        let route = inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap();
        assert!((route.waypoints().pop().unwrap().yaw - FRAC_PI_2).abs() < 1e-9 && route.warnings.is_empty());
    }
}

#[test]
fn a_body_that_faces_the_other_way_must_have_room_to_turn() {
    let plan = plan_through(&[(2.0, 5.0), (4.0, 5.0)]);
    let yaws = [vec![PI], vec![0.0; plan.len() - 1]].concat();
    for options in mowers() {
        let error = inspected(&alley(7), &plan, &yaws, &options, 0).unwrap_err();
        assert_eq!(error.status(), Status::Blocked, "{error}");
        let route = inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap();
        assert!(turn_between(route.pieces[0].start.yaw, PI).abs() < 1e-6, "{route:?}");
        assert!(route.length < 2.01, "on the spot is quickest: {route:?}");

        let mut request = Request::new(&plan, &options);
        request.start_heading = Some(PI);
        assert_eq!(make_route(&alley(7), &request).unwrap_err().status(), Status::Blocked);
    }
}

#[test]
fn a_plan_that_backs_out_of_an_alley_is_driven_backwards() {
    let (back, on) = (plan_through(&[(3.0, 5.0), (7.0, 5.0)]), plan_through(&[(7.0, 5.0), (6.3, 5.2), (6.0, 8.0)]));
    let (plan, yaws) = ([&back[..80], &on].concat(), [vec![PI; 80], yaws_along(&on)].concat());
    for options in mowers().into_iter().chain([Options::default()]) {
        let route = inspected(&alley(7), &plan, &yaws, &options, 0).unwrap();
        let backwards: f64 = route.pieces.iter().map(|piece| -piece.length.min(0.0)).sum();
        assert!(route.pieces[0].length < 0.0 && (backwards - 4.0).abs() < 0.1, "{route:?}");
    }
}

#[test]
fn a_diagonal_fence_is_closed_unless_clearance_is_zero() {
    let posts: Vec<_> = (0..200).map(|cell| (cell, cell, 1, 1)).collect();
    let grid = field(&posts);
    for stride in [1, 3, 41] {
        let plan: Vec<_> = (80..=121).step_by(stride).map(|col| grid.centre((201 - col, col))).collect();
        for clearance in [None, Some(0.2)] {
            assert_blocked(thin(&grid, &plan, &with(|options| options.clearance = clearance)), (5.05, 5.05), "");
        }
        assert!(thin(&grid, &plan, &with(|options| options.clearance = Some(0.0))).is_ok());
    }
}

#[test]
fn a_likely_wall_is_a_wall_and_the_same_cost_beside_an_inflated_one_is_ground() {
    let plan = plan_through(&[(2.0, 5.0), (8.0, 5.0)]);
    for strays in [&[][..], &[(10, 10, 1, 1)]] {
        let grid = painted(field(strays), &[(100, 0, 2, 200)], 85);
        assert_blocked(thin(&grid, &plan, &Options::default()), (5.0, 5.0), "occupied_threshold");
    }
    let rings = [((90, 90, 21, 21), 85), ((98, 103, 5, 5), 99), ((100, 105, 1, 1), 100)];
    let costmap = rings.into_iter().fold(field(&[]), |grid, (bed, value)| painted(grid, &[bed], value));
    assert!(inspected(&costmap, &plan, &[], &Options::default(), 0).is_ok());
}

#[test]
fn a_band_of_unknown_ground_is_crossed_only_with_leave() {
    let grid = painted(field(&[]), &[(100, 0, 8, 200)], -1);
    for plan in [plan_through(&[(2.0, 5.0), (8.0, 5.0)]), vec![(2.0, 5.0), (8.0, 5.0)]] {
        for mut options in [None, Some(0.2)].map(|clearance| with(|options| options.clearance = clearance)) {
            assert_blocked(thin(&grid, &plan, &options), (5.1, 5.0), "allow_unknown");
            options.allow_unknown = true;
            assert_eq!(inspected(&grid, &plan, &[], &options, 0).unwrap().kept.len(), 2);
        }
    }
}

#[test]
fn unknown_ground_that_the_plan_goes_round_is_no_shortcut() {
    let grid = painted(field(&[]), &[(60, 0, 80, 140)], -1);
    for radius in [0.0, 0.5] {
        let options = with(|options| (options.allow_unknown, options.turning_radius) = (true, radius));
        let route = answer(&grid, &[(2.5, 2.0), (2.5, 7.5), (7.5, 7.5), (7.5, 2.0)], &options).unwrap();
        assert!(route.dense().iter().all(|&at| grid.value(grid.cell_at(at).unwrap()) == Some(0)), "{route:?}");
    }
}

#[test]
fn the_way_to_some_stripes_is_thinned_and_the_stripes_stay() {
    let grid = field(&[]);
    let staircase = (0..60).map(|step| grid.centre((20 + step / 2, 10 + step)));
    let ends = |stripe: u32| if stripe.is_multiple_of(2) { [3.5, 8.0] } else { [8.0, 3.5] };
    let corners: Vec<_> = (0..4).flat_map(|stripe| ends(stripe).map(|x| (x, 2.5 + 0.3 * f64::from(stripe)))).collect();
    let plan: Vec<_> = staircase.chain(plan_through(&corners)).collect();
    let route = inspected(&grid, &plan, &[], &Options::default(), 0).unwrap();
    assert!(route.is_mowing() && farthest_from(&route, &plan[60..]) <= 0.0201, "{route:?}");
    assert!(route.kept.len() <= 10 && route.uncut_area < 0.01, "{route:?}");
}

#[test]
fn a_via_point_on_a_later_stripe_pins_that_stripe() {
    let plan = plan_through(&[(1.0, 1.0), (6.0, 1.0), (6.0, 1.6), (1.0, 1.6)]);
    let options = with(|options| options.set("plan_kind", "transit").unwrap());
    for (via, pinned) in
        [(vec![(3.0, 1.61)], (3.0, 1.6)), (vec![(3.0, 1.61); 2], (3.0, 1.6)), (vec![(3.0, 1.5)], (3.0, 1.0))]
    {
        let mut request = Request::new(&plan, &options);
        request.via_points = &via;
        let waypoints = make_route(&field(&[]), &request).unwrap().waypoints();
        assert!(waypoints.len() == 3 && length(waypoints[1].position(), pinned) < 1e-9, "{via:?}: {waypoints:?}");
    }
}

#[test]
fn a_ring_stays_and_a_ring_that_is_cut_out_shows_in_the_deviation() {
    let angles = (0..=120).map(|step| TAU * f64::from(step) / 120.0);
    let plan: Vec<_> = angles.map(|angle| (5.0 + 1.5 * angle.cos(), 5.0 + 1.5 * angle.sin())).collect();
    let mut yaws = yaws_along(&plan);
    yaws[120] = yaws[0];
    for is_moved in [false, true] {
        let mut options = with(|options| options.move_waypoints = is_moved);
        [options.keep_start_heading, options.keep_goal_heading] = [is_moved.then_some(true); 2];
        let route = inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap();
        assert!(farthest_from(&route, &plan) <= 0.0201 && route.max_deviation <= 0.0201, "{route:?}");

        options.set("plan_kind", "transit").unwrap();
        let route = inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap();
        assert!(route.length < 0.01 && (route.max_deviation - 3.0).abs() < 0.01, "{route:?}");
    }
}

#[test]
fn a_body_keeps_its_tracking_error_where_there_is_room_and_a_set_one_is_a_promise() {
    let (post, corners) = (field(&[(100, 104, 2, 2)]), [(2.0, 5.0), (8.0, 5.0)]);
    let gap = |grid: &Grid, options: &Options| {
        Body::new(grid, options).unwrap().least_gap(&answer(grid, &corners, options).unwrap().pieces, 1.0)
    };
    for mut options in mowers().into_iter().chain([with(|options| options.robot_radius = Some(0.21))]) {
        assert!(gap(&post, &options) > 0.095, "{options:?}");
        // The gate leaves 9 cm on each side, and the plan goes through it 5 cm off its middle.
        let gate = field(&[(90, 0, 20, 95), (90, 107, 20, 93)]);
        assert!(gap(&gate, &options) > 0.07, "{} m", gap(&gate, &options));
        options.tracking_error = Some(0.12);
        assert_blocked(answer(&gate, &corners, &options), (4.5, 5.0), "");
        options.tracking_error = Some(0.25);
        assert!(gap(&post, &options) > 0.249, "{options:?}");
    }
}

#[test]
fn the_body_is_proved_against_its_own_map() {
    let strict = field(&[(90, 0, 20, 97), (90, 103, 20, 97)]);
    let grid = field(&[]).with_body_values(strict.values().to_vec()).unwrap();
    let corners = [(2.0, 5.0), (8.0, 5.0)];
    assert_blocked(answer(&grid, &corners, &with_body(|_| ())), (4.5, 5.0), "body");
    assert!(answer(&grid, &corners, &Options::default()).is_ok());
}

#[test]
fn a_grid_with_no_scale_keeps_the_cell_line_rule() {
    let grid = lawn(10, 3, &[], 0);
    let plan = [(0.5, 0.5), (9.5, 0.5), (9.5, 1.5), (0.5, 1.5), (0.5, 2.5), (9.5, 2.5)];
    assert_eq!(thin(&grid, &plan, &Options::default()).unwrap().kept, [0, 5]);
    let placed = grid.placed(1.0, (0.0, 0.0), 0.0).unwrap();
    assert_eq!(thin(&placed, &plan, &Options::default()).unwrap().kept, [0, 1, 2, 3, 4, 5]);
}

#[test]
fn the_nose_does_not_swing_at_a_wall_to_meet_the_goals_heading() {
    let (grid, plan) = (field(&[(0, 0, 120, 200)]), plan_through(&[(6.48, 7.0), (6.48, 3.68), (6.36, 3.68)]));
    let mut options = with_body(|options| (options.turning_radius, options.keep_goal_heading) = (0.3, Some(true)));
    options.clearance = Some(0.25);
    let route = inspected(&grid, &plan, &vec![-std::f64::consts::FRAC_PI_2; plan.len()], &options, 0).unwrap();
    (options.tracking_error, options.keep_goal_heading) = (Some(0.05), None);
    assert_eq!(lawnpath::check_pieces(&grid, &route.pieces, &lawnpath::Request::new(&[], &options)).unwrap(), []);
}
