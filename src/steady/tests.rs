use super::*;

const SIDE: usize = 200;
const GOAL: (f64, f64) = (9.0, 5.0);

/// Ten metres square, with some blocks of `(x, y, half a side, value)`.
fn map(blocks: &[(f64, f64, f64, i8)]) -> Grid {
    let value = |cell: usize| {
        let (x, y) = (((cell % SIDE) as f64 + 0.5) * 0.05, ((cell / SIDE) as f64 + 0.5) * 0.05);
        blocks.iter().find(|block| (x - block.0).abs().max((y - block.1).abs()) < block.2).map_or(0, |block| block.3)
    };
    Grid::new(SIDE, SIDE, (0..SIDE * SIDE).map(value).collect()).unwrap().placed(0.05, (0.0, 0.0), 0.0).unwrap()
}

fn options() -> Options {
    Options {
        turning_radius: 0.5,
        robot_radius: Some(0.2),
        plan_kind: Some(crate::PlanKind::Transit),
        ..Options::default()
    }
}

/// It holds the line along y = 5.
fn under_way(options: &Options) -> Steady {
    let mut steady = Steady::default();
    steady.route(&map(&[]), &Request::new(&[(1.0, 5.0), GOAL], options)).unwrap();
    steady
}

fn is_the_line(route: &Route) -> bool {
    route.dense().iter().all(|pose| (pose.1 - 5.0).abs() < 1e-6)
}

/// Whether the line is kept. If it is not, the answer must be the very one that a new start would give.
fn is_kept(mut steady: Steady, grid: &Grid, request: &Request) -> bool {
    let answer = steady.route(grid, request);
    let is_kept = answer.as_ref().is_ok_and(is_the_line);
    assert!(is_kept != (answer == make_route(grid, request)));
    is_kept
}

fn keeps(blocks: &[(f64, f64, f64, i8)], plan: &[(f64, f64)]) -> bool {
    is_kept(under_way(&options()), &map(blocks), &Request::new(plan, &options()))
}

#[test]
fn a_robot_on_its_route_gets_the_rest_of_it() {
    let (options, grid) = (options(), map(&[]));
    let mut steady = under_way(&options);
    for x in [1.0, 1.5, 3.0, 6.0, 8.0] {
        let route = steady.route(&grid, &Request::new(&[(x, 5.1), GOAL], &options)).unwrap();
        let poses = route.dense();
        assert!(is_the_line(&route) && (poses[0].0 - x).abs() < 0.02 && poses.last() == Some(&GOAL), "{poses:?}");
        assert!((route.length - (9.0 - x)).abs() < 0.02 && route.warnings.is_empty());
    }
}

#[test]
fn another_task_or_a_robot_that_has_left_gets_a_new_route() {
    assert!(keeps(&[], &[(2.0, 5.1), GOAL]));
    assert!(!keeps(&[], &[(2.0, 5.3), GOAL]));
    assert!(!keeps(&[], &[(2.0, 5.1), (9.02, 5.0)]));
    let (usual, plan) = (options(), [(2.0, 5.1), (5.0, 5.2), GOAL]);
    let others = [
        Options { turning_radius: 0.6, ..options() },
        Options { plan_kind: Some(crate::PlanKind::Mowing), ..options() },
    ];
    let requests = [
        Request::new(&plan, &others[0]),
        Request::new(&plan, &others[1]),
        Request { headings: &[0.0, 0.0, 1.0], ..Request::new(&plan, &usual) },
        Request { via_points: &[(5.0, 5.2)], ..Request::new(&plan, &usual) },
    ];
    assert!(requests.iter().all(|request| !is_kept(under_way(&usual), &map(&[]), request)));
}

#[test]
fn only_a_change_ahead_ends_a_route() {
    let plan = [(4.0, 5.1), (6.0, 5.5), GOAL];
    assert!(keeps(&[(2.0, 5.0, 0.2, 100)], &plan), "an obstacle behind");
    assert!(keeps(&[(6.0, 3.0, 0.2, 100)], &plan), "an obstacle far to the side");
    assert!(!keeps(&[(6.0, 5.0, 0.1, 100)], &plan), "an obstacle on it");
    assert!(!keeps(&[(6.0, 4.65, 0.1, 100)], &plan), "an obstacle that the body only just clears");
    assert!(!keeps(&[(6.0, 5.0, 0.1, 1)], &plan), "a cost on it");
}

#[test]
fn a_shorter_way_is_taken_once_it_saves_over_a_twentieth() {
    for (half_side, is_kept) in [(0.3, true), (2.0, false)] {
        let (options, mut steady, side) = (options(), Steady::default(), 5.5 + half_side);
        let round = [(1.0, 5.0), (4.5 - half_side, side), (5.5 + half_side, side), GOAL];
        let first = steady.route(&map(&[(5.0, 5.0, half_side, 100)]), &Request::new(&round, &options)).unwrap();
        let second = steady.route(&map(&[]), &Request::new(&[(1.0, 5.0), GOAL], &options)).unwrap();
        assert_eq!(first.length <= 1.05 * 8.0, is_kept);
        assert_eq!(((second.length - first.length).abs() < 1e-6, is_the_line(&second)), (is_kept, !is_kept));
    }
}

#[test]
fn after_a_refusal_a_route_is_kept_only_while_it_passes() {
    let (plan, on_the_plan) = ([(2.0, 5.1), (5.0, 8.0), GOAL], (5.0, 8.0, 0.5, 100));
    assert!(make_route(&map(&[on_the_plan]), &Request::new(&plan, &options())).is_err());
    assert!(keeps(&[on_the_plan], &plan));
    assert!(!keeps(&[on_the_plan, (6.0, 5.0, 0.1, 100)], &plan));
    assert!(!keeps(&[on_the_plan, (6.0, 4.8, 0.1, 100)], &plan), "the centre is clear, and the body is not");
}

#[test]
fn a_robot_that_faces_away_must_be_able_to_turn_to_the_route() {
    let plan = [(3.0, 5.01), GOAL];
    let body = "[[0.6, 0.2], [0.6, -0.2], [-0.1, -0.2], [-0.1, 0.2]]".to_owned();
    let (car, mower) = (Options { min_turning_radius: 0.5, ..options() }, Options { footprint: body, ..options() });
    let keeps = |options, blocks: &[_], yaw| {
        let request = Request { start_heading: Some(yaw), ..Request::new(&plan, options) };
        let mut steady = Steady::default();
        steady.route(&map(blocks), &Request::new(&[(1.0, 5.0), GOAL], options)).unwrap();
        is_kept(steady, &map(blocks), &request)
    };
    assert!(keeps(&car, &[], 0.2) && !keeps(&car, &[], 2.0));
    assert!(keeps(&mower, &[], 2.5) && !keeps(&mower, &[(3.2, 5.7, 0.1, 100)], 2.5));
}

#[test]
fn a_robot_that_would_swerve_back_to_its_route_gets_a_straight_one() {
    for (y, is_held) in [(5.01, true), (5.12, false)] {
        let (options, plan) = (options(), [(2.0, y), GOAL]);
        let request = Request { start_heading: Some(0.0), ..Request::new(&plan, &options) };
        assert_eq!(is_kept(under_way(&options), &map(&[]), &request), is_held);
    }
}

#[test]
fn each_via_pose_has_its_own_route_even_if_two_are_the_same() {
    let (options, grid, mut steady) = (options(), map(&[]), Steady::default());
    let stops = [(1.0, 5.0), GOAL, (5.0, 1.0), GOAL];
    let mut legs = || -> Vec<_> {
        let leg = |ends: &[(f64, f64)]| steady.route(&grid, &Request::new(ends, &options)).unwrap().length;
        stops.windows(2).map(leg).collect()
    };
    let (first, second) = (legs(), legs());
    assert!(first.iter().zip(second).all(|(first, second)| (first - second).abs() < 1e-6));
    assert_eq!(steady.held.len(), 3);
    for goal in 0..2 * MOST_ROUTES {
        steady.route(&grid, &Request::new(&[(1.0, 1.0), (2.0, 2.0 + 0.01 * goal as f64)], &options)).unwrap();
    }
    assert_eq!(steady.held.len(), MOST_ROUTES);
}

#[test]
fn a_planner_that_wavers_to_a_longer_way_does_not_move_the_route_unless_that_is_much_longer() {
    let options = Options { max_deviation: 0.2, ..options() };
    // These ways are 12% and 41% longer than the line.
    for (tip, is_held) in [(6.5, true), (8.0, false)] {
        let plan = [(3.0, 5.0), (6.0, tip), GOAL];
        assert_eq!(is_kept(under_way(&options), &map(&[]), &Request::new(&plan, &options)), is_held, "{tip}");
    }
}
