//! What the plugin does with the plans of Nav2's planners.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use lawnpath::{Grid, Route};

use crate::planner::Memory;
use crate::settings::{Footprint, Settings};
use crate::types::{Corner, Pose};

const MOWER: Footprint = Footprint {
    corners: &[
        Corner { x: 0.5, y: 0.22 },
        Corner { x: 0.5, y: -0.22 },
        Corner { x: -0.15, y: -0.22 },
        Corner { x: -0.15, y: 0.22 },
    ],
    is_round: false,
};
const ROUND: Footprint = Footprint {
    corners: &[Corner { x: 0.3, y: 0.0 }, Corner { x: 0.0, y: 0.3 }, Corner { x: -0.22, y: -0.22 }],
    is_round: true,
};
const HYBRID: [(&str, &str); 2] = [("minimum_turning_radius", "0.8"), ("motion_model_for_search", "REEDS_SHEPP")];

/// Ten metres square, with no inflation.
fn costmap(is_lethal: impl Fn(f64, f64) -> bool) -> Grid {
    let cost = |cell: u32| {
        254 * u8::from(is_lethal(f64::from(cell % 200) / 20.0 + 0.025, f64::from(cell / 200) / 20.0 + 0.025))
    };
    Grid::from_nav2_costs(200, 200, &(0..40_000).map(cost).collect::<Vec<_>>())
        .unwrap()
        .placed(0.05, (0.0, 0.0), 0.0)
        .unwrap()
}

fn pose(x: f64, y: f64, yaw: f64) -> Pose {
    Pose { x, y, yaw }
}

/// As `NavFn` writes a plan: half a cell apart, with a yaw at the goal only.
fn navfn(corners: &[(f64, f64)], goal_yaw: f64) -> Vec<Pose> {
    let (mut plan, goal) = (Vec::new(), corners[corners.len() - 1]);
    for ends in corners.windows(2) {
        let (x, y) = (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1);
        let shares = (0..).map(|step| f64::from(step) * 0.025 / x.hypot(y)).take_while(|&share| share < 0.999);
        plan.extend(shares.map(|share| pose(ends[0].0 + share * x, ends[0].1 + share * y, 0.0)));
    }
    [plan, vec![pose(goal.0, goal.1, goal_yaw)]].concat()
}

fn route(grid: &Grid, values: &[(&str, &str)], body: Footprint, robot: Pose, plan: &[Pose]) -> Route {
    let settings = Settings::new(&[values, &[("time_budget", "0")]].concat(), body).unwrap();
    Memory::default().route(grid, &settings, robot, plan, &|| false).unwrap()
}

fn last_yaw(route: &Route) -> f64 {
    route.dense_poses().last().unwrap().yaw
}

fn are_alike(yaw: f64, other: f64) -> bool {
    ((yaw - other + PI).rem_euclid(TAU) - PI).abs() < 1e-6
}

#[test]
fn the_route_starts_at_the_robot_and_not_at_the_snapped_pose() {
    let plan = navfn(&[(2.0, 2.0), (8.0, 2.0)], 0.0);
    let route = route(&costmap(|_, _| false), &[], ROUND, pose(2.04, 2.04, 0.0), &plan);
    let start = route.dense()[0];
    assert!((start.0 - 2.04).hypot(start.1 - 2.04) < 1e-6 && route.turning < 0.02, "{:?}", route.pieces);
}

#[test]
fn a_robot_that_can_turn_on_the_spot_is_never_sent_round_a_loop_or_backwards() {
    let grid = costmap(|_, _| false);
    for (body, distance) in [MOWER, ROUND].into_iter().flat_map(|body| [0.0, 0.03, 0.2, 2.0].map(|far| (body, far))) {
        for (yaw, way) in [0.3, 2.0, PI, -1.5].into_iter().flat_map(|yaw| [1.0, -1.0].map(|way| (yaw, way))) {
            let plan = navfn(&[(5.0, 5.0), (5.0 + way * distance, 5.0)], -yaw);
            let route = route(&grid, &[], body, pose(5.0, 5.0, yaw), &plan);
            assert!(route.length < distance + 1e-6 && are_alike(last_yaw(&route), -yaw), "{:?}", route.pieces);
            assert!(route.pieces.iter().all(|piece| piece.length >= 0.0));
        }
    }
}

#[test]
fn a_tight_bend_through_the_inflation_is_no_reason_for_a_loop() {
    let cost = |cell: u32| match (f64::from(cell % 200) - 60.0).hypot(f64::from(cell / 200) - 73.0) / 20.0 {
        ..0.06 => 254,
        ..0.28 => 253,
        #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it is from 0 to 252")]
        far @ ..0.75 => (252.0 * (-3.0 * (far - 0.28)).exp()) as u8,
        _ => 0,
    };
    let grid = Grid::from_nav2_costs(200, 200, &(0..40_000).map(cost).collect::<Vec<_>>()).unwrap();
    let plan = navfn(&[(3.5, 3.15), (3.6, 3.15), (3.75, 3.35), (3.8, 3.6), (3.8, 3.75), (3.72, 3.86)], 0.0);
    let route = route(&grid.placed(0.05, (0.0, 0.0), 0.0).unwrap(), &[], MOWER, plan[0], &plan);
    assert!(route.length < 1.0, "{:?}", route.pieces);
}

#[test]
fn a_plan_that_keeps_out_of_the_inflation_gets_a_route_that_keeps_beyond_it() {
    let cost = |cell: u32| match (f64::from(cell % 200) - 99.5).hypot(f64::from(cell / 200) - 99.5) / 20.0 {
        ..0.5 => 254,
        ..0.7 => 253,
        ..0.9 => 200,
        ..1.2 => 20,
        _ => 0,
    };
    let grid = Grid::from_nav2_costs(200, 200, &(0..40_000).map(cost).collect::<Vec<_>>()).unwrap();
    let grid = grid.placed(0.05, (0.0, 0.0), 0.0).unwrap();
    let clearance = |y: f64, values: &[(&str, &str)]| {
        let plan = navfn(&[(1.0, 5.0), (3.0, y), (7.0, y), (9.0, 5.0)], 0.0);
        route(&grid, values, ROUND, plan[0], &plan).least_clearance(&grid)
    };
    assert!(clearance(6.25, &[]) > 0.57 && clearance(5.85, &[]) < 0.3);
    assert!(clearance(6.25, &[("clearance", "0.1")]) < 0.57);
}

#[test]
fn a_via_pose_is_left_as_the_robot_arrives_whatever_its_orientation() {
    let (grid, settings) = (costmap(|_, y| (y - 5.0).abs() > 0.4), Settings::new(&[], MOWER).unwrap());
    let (first, second) = (navfn(&[(1.0, 5.0), (5.0, 5.0)], PI), navfn(&[(5.0, 5.0), (9.0, 5.0)], 0.0));
    let (mut memory, via) = (Memory::default(), pose(5.0, 5.0, PI));
    assert!(memory.route(&grid, &settings, via, &second, &|| false).is_err(), "it cannot turn in this passage");
    memory.route(&grid, &settings, first[0], &first, &|| false).unwrap();
    assert!((memory.route(&grid, &settings, via, &second, &|| false).unwrap().length - 4.0).abs() < 1e-6);
}

#[test]
fn a_via_pose_is_left_along_an_arc_where_there_is_room_and_never_round_a_loop() {
    let (first, via) = (navfn(&[(1.0, 5.0), (5.0, 5.0)], 0.0), pose(5.0, 5.0, 0.0));
    let onwards = |grid: &Grid, values: &[(&str, &str)], goal| {
        let (mut memory, settings) = (Memory::default(), Settings::new(values, ROUND).unwrap());
        memory.route(grid, &settings, first[0], &first, &|| false).unwrap();
        memory.route(grid, &settings, via, &navfn(&[(5.0, 5.0), goal], 0.0), &|| false).unwrap()
    };
    let (open, lane) = (costmap(|_, _| false), costmap(|_, y| (y - 5.0).abs() > 0.5));
    for goal in [(8.0, 8.0), (1.0, 5.0)] {
        let route = onwards(&open, &[], goal);
        assert!(route.pieces[0].start.yaw.abs() < 1e-9 && route.sharp_turns == 0 && route.turning < 4.0, "{route:?}");
    }
    for route in [onwards(&lane, &[], (1.0, 5.0)), onwards(&open, &[("keep_start_heading", "false")], (1.0, 5.0))] {
        assert!(route.pieces[0].length == 0.0 && (route.length - 4.0).abs() < 1e-6, "{route:?}");
    }
    for goal in [(5.2, 5.2), (4.8, 5.1), (5.0, 5.6)] {
        assert!(onwards(&open, &[], goal).length < 1.5, "{goal:?}");
    }
}

#[test]
fn a_plan_that_looks_like_stripes_or_a_detour_is_still_a_transit() {
    let plan = navfn(&[(1.0, 1.0), (9.0, 1.0), (9.0, 1.3), (1.0, 1.3), (1.0, 1.6), (9.0, 1.6)], 0.0);
    assert!(route(&costmap(|_, _| false), &[], ROUND, plan[0], &plan).length < 8.1);
}

#[test]
fn a_round_robot_keeps_its_radius_on_a_costmap_with_no_inflation() {
    let (grid, plan) = (costmap(|x, y| x < 5.0 && y > 5.0), navfn(&[(1.0, 4.0), (5.05, 4.95), (6.0, 9.0)], 0.0));
    let route = route(&grid, &[], ROUND, plan[0], &plan);
    assert!(route.least_clearance(&grid) >= 0.3);
    assert!(route.pieces.iter().all(|piece| piece.length == 0.0 || !piece.is_sharp(0.6)));
    assert!(route.pieces.iter().any(|piece| piece.length > 0.0 && piece.turn != 0.0));
}

#[test]
fn the_final_approach_is_the_routes_own() {
    let (grid, plan) = (costmap(|_, _| false), navfn(&[(2.0, 2.0), (6.0, 2.0), (6.0, 5.0)], FRAC_PI_2));
    let yaw = |text| last_yaw(&route(&grid, &[("use_final_approach_orientation", text)], MOWER, plan[0], &plan));
    assert!(are_alike(yaw("true"), 3.0_f64.atan2(4.0)) && are_alike(yaw("false"), FRAC_PI_2));
}

#[test]
fn smac_hybrids_radius_reversing_and_goal_heading_are_kept() {
    // A quarter circle to the left, and then two metres straight back.
    let arc = (0..=18).map(|step| f64::from(step) / 18.0 * FRAC_PI_2);
    let arc = arc.map(|yaw| pose(4.0 + 0.8 * yaw.sin(), 5.8 - 0.8 * yaw.cos(), yaw));
    let turned = arc.chain((1..=25).map(|step| pose(4.8, 5.8 - 0.08 * f64::from(step), FRAC_PI_2))).collect();
    let straight_back = (0..=25).map(|step| pose(5.0 - 0.08 * f64::from(step), 5.0, 0.0)).collect();
    for plan in [turned, straight_back] as [Vec<Pose>; 2] {
        let route = route(&costmap(|_, _| false), &HYBRID, MOWER, plan[0], &plan);
        let (last, goal) = (route.pieces.last().unwrap(), plan[plan.len() - 1]);
        assert!(last.length < 0.0 && are_alike(last.at(1.0).yaw, goal.yaw), "{:?}", route.pieces);
        assert!(route.length < 3.4 && route.pieces.iter().all(|piece| !piece.is_sharp(0.8 - 1e-6)));
    }
}

#[test]
fn what_the_user_sets_wins() {
    let given = [("min_turning_radius", "0"), ("turning_radius", "0.1"), ("reversing", "false"), ("robot_radius", "1")];
    let options = Settings::new(&[&HYBRID[..], &given].concat(), MOWER).unwrap().options;
    assert!(given.iter().all(|(name, value)| options.get(name).unwrap() == *value) && options.footprint.is_empty());
}
