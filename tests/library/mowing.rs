//! Mowing plans: their turns, their detours, and the account of the grass that is left.

use std::f64::consts::PI;

use lawnpath::{Options, Piece, PieceKind, Request, Route, Status, check_pieces, thin};

use crate::support::checker::{Point, length};
use crate::support::field::{farthest_from, field, inspected, plan_through};
use crate::support::mown::{Cut, Job, Kind, small_mower};
use crate::support::random::each_seed;

/// Stripes from x 2 to 8, upwards from y 3.
fn stripes(count: u32, spacing: f64) -> Vec<Point> {
    let ends = |stripe: u32| if stripe.is_multiple_of(2) { [2.0, 8.0] } else { [8.0, 2.0] };
    (0..count).flat_map(|stripe| ends(stripe).map(|x| (x, 3.0 + spacing * f64::from(stripe)))).collect()
}

/// The runs of pieces of one kind.
fn runs(route: &Route, kind: PieceKind) -> Vec<&[Piece]> {
    route.pieces.chunk_by(|a, b| a.kind == b.kind).filter(|run| run[0].kind == kind).collect()
}

#[test]
fn a_seeded_lawn_is_mown_with_no_contact_and_an_honest_account() {
    let (mut corners, mut sharp) = (0, 0);
    each_seed(8, |seed| {
        let (job, allow_reverse) = (Kind { size: (7.0, 6.0), ..Kind::seeded(seed) }.job(seed), seed % 4 < 2);
        let mut options = small_mower(allow_reverse);
        options.cut_width = Some(job.swath);
        let route = inspected(&job.grid, &job.plan, &[], &options, seed).unwrap();
        assert!(allow_reverse || route.pieces.iter().all(|piece| piece.length >= 0.0), "seed {seed}");
        let planned = Cut::along(&job.plan, job.swath, 0.02);
        let (missed, all) = planned.missed_by(&Cut::by(&route.pieces, job.swath, 0.02), |_| true);
        assert!((route.uncut_area - missed).abs() < 0.1 * missed, "seed {seed}: {}, not {missed}", route.uncut_area);
        assert!(missed < 0.06 * all && route.length < 1.5 * route.input_length, "seed {seed}: {}", route.message());
        (corners, sharp) = (corners + job.corners, sharp + route.sharp_turns);
    });
    assert!(100 * sharp < corners, "{sharp} of {corners}");
}

#[test]
fn equal_stripe_ends_get_equal_turns_and_none_is_sharp() {
    for (spacing, allow_reverse) in [(0.2, false), (0.2, true), (0.45, false), (0.45, true), (0.8, false)] {
        for plan in [stripes(8, spacing), plan_through(&stripes(8, spacing))] {
            let route = inspected(&field(&[]), &plan, &[], &small_mower(allow_reverse), 0).unwrap();
            let size = |turn: &[Piece]| turn.iter().map(|piece| piece.length.abs() + piece.turn.abs()).sum::<f64>();
            let sizes: Vec<_> = runs(&route, PieceKind::Turn).into_iter().map(size).collect();
            assert_eq!((sizes.len(), route.sharp_turns), (7, 0), "{spacing} m: {route:?}");
            assert!(sizes.iter().all(|size| (size - sizes[0]).abs() < 1e-3), "{spacing} m: {sizes:?}");
        }
    }
}

#[test]
fn a_planners_own_turn_is_kept_if_it_can_be_driven() {
    let half_circle = (1..24).map(|part| (PI * f64::from(part) / 24.0).sin_cos());
    let turn: Vec<_> = half_circle.map(|(sin, cos)| (8.0 + 0.5 * sin, 3.5 - 0.5 * cos)).collect();
    let plan = [&[(2.0, 3.0), (8.0, 3.0)], &turn[..], &[(8.0, 4.0), (2.0, 4.0)]].concat();
    let route = inspected(&field(&[]), &plan, &[], &small_mower(true), 0).unwrap();
    assert!(route.sharp_turns == 0 && route.max_deviation <= 0.02, "{route:?}");
}

#[test]
fn a_stripe_beside_a_wall_moves_aside_about_as_little_as_it_must() {
    // The wall ends 0.1 m below the first stripe, and the body reaches 0.2 m to each side.
    let (grid, plan) = (field(&[(70, 0, 60, 58)]), stripes(3, 0.7));
    let route = inspected(&grid, &plan, &[], &small_mower(false), 0).unwrap();
    let aside = farthest_from(&route, &[(4.0, 3.0), (5.0, 3.0), (6.0, 3.0)]);
    assert!((0.1..0.2).contains(&aside) && route.sharp_turns == 0 && route.skipped.is_empty(), "{aside}: {route:?}");
}

#[test]
fn a_nook_that_the_body_cannot_enter_is_skipped_and_the_job_goes_on() {
    let grid = field(&[(140, 0, 60, 57), (140, 63, 60, 4), (140, 73, 60, 20)]);
    let mut plan = stripes(6, 0.5);
    plan[5..7].iter_mut().for_each(|pose| pose.0 = 6.0);
    (plan[1].0, plan[2], plan[3]) = (8.5, (6.0, 3.0), (6.0, 3.5));
    plan.insert(4, (2.0, 3.5));
    let route = inspected(&grid, &plan, &[], &small_mower(false), 0).unwrap();
    assert!(route.skipped.iter().any(|part| part.from <= 1 && part.to >= 1) && route.uncut_area > 0.5, "{route:?}");
    assert!(farthest_from(&route, &[(4.0, 3.0), (4.0, 3.5), (4.0, 5.5)]) < 0.02 && route.message().contains("skipped"));
}

#[test]
fn a_toy_on_a_stripe_is_passed_only_with_max_detour() {
    each_seed(16, |seed| {
        let (side, mut options) = (1 + seed as usize / 2, small_mower(seed % 2 == 0));
        let (grid, plan) = (field(&[(100, 80 - side / 2, side, side)]), stripes(5, 1.0));
        // A step that dips less than a cell into an obstacle is forgiven.
        if side > 3 {
            let refusal = thin(&grid, &plan, &options).unwrap_err();
            assert!(refusal.status() == Status::Blocked && !refusal.to_string().contains("max_deviation"), "{refusal}");
        }
        options.max_detour = 1.0;
        let route = inspected(&grid, &plan, &[], &options, seed).unwrap();
        assert!(runs(&route, PieceKind::Detour).len() == 1 && route.sharp_turns == 0, "{route:?}");
        assert!(farthest_from(&route, &[(3.5, 4.0), (6.8, 4.0)]) < 0.02, "{route:?}");
    });
}

#[test]
fn max_deviation_bounds_the_turns_too() {
    let mut options = small_mower(false);
    options.max_deviation = 0.1;
    let route = inspected(&field(&[]), &stripes(4, 0.2), &[], &options, 0).unwrap();
    assert!(route.max_deviation <= 0.1 + 1e-3 && route.sharp_turns > 0, "{route:?}");
}

#[test]
fn a_car_loops_where_nothing_shorter_exists_and_a_robot_that_can_pivot_does_not() {
    let (plan, yaws, mut options) = ([(5.0, 5.0), (5.2, 5.0)], [1.2, 0.0], Options::default());
    (options.turning_radius, options.keep_start_heading) = (0.8, Some(true));
    assert!(inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap().length < 0.3);
    options.min_turning_radius = 0.8;
    let route = inspected(&field(&[]), &plan, &yaws, &options, 0).unwrap();
    assert!((4.0..7.0).contains(&route.length) && length(route.pieces[0].start.position(), plan[0]) == 0.0);
}

#[test]
fn a_last_short_stripe_beside_a_slanting_lap_is_mown() {
    for seed in [2, 8] {
        let job = Kind { beds: 0, ..Kind::seeded(seed) }.job(seed);
        let route = thin(&job.grid, &job.plan, &Options::default()).unwrap();
        assert!(farthest_from(&route, &job.plan) < 0.021, "seed {seed}");
    }
}

#[test]
fn the_body_keeps_its_gap_from_an_obstacle_on_the_next_stripes_too() {
    let (grid, mut options) = (field(&[(100, 78, 4, 4)]), small_mower(true));
    options.max_detour = 1.0;
    // The stripes beside the blocked one would leave the body 2 cm.
    let route = inspected(&grid, &stripes(6, 0.33), &[], &options, 0).unwrap();
    assert!(runs(&route, PieceKind::Detour).concat().iter().all(|piece| piece.length > 0.0), "{route:?}");
    options.tracking_error = Some(0.05);
    assert_eq!(check_pieces(&grid, &route.pieces, &Request::new(&[], &options)).unwrap(), []);
}

/// A small lawn with one lap and one bed, whose stripes are much closer than the robot can turn.
fn narrow_stripes(seed: u64) -> Job {
    Kind { size: (6.0, 5.0), beds: 1, laps: 1, swath: 0.16, headland: 0.32, is_dense: false }.job(seed)
}

#[test]
fn a_single_lap_is_mown_even_if_most_of_it_runs_along_the_stripes() {
    for seed in [1, 13, 18, 33, 48, 54] {
        let job = narrow_stripes(seed);
        let route = thin(&job.grid, &job.plan, &Options::default()).unwrap();
        assert!(route.pieces.iter().all(|piece| piece.kind != PieceKind::Transit), "seed {seed}");
    }
}

#[test]
fn turns_are_made_anew_to_cut_what_the_rest_of_the_route_leaves() {
    let job = narrow_stripes(0);
    let route = inspected(&job.grid, &job.plan, &[], &small_mower(false), 0).unwrap();
    // Turns that each care only for their own stripes leave 0.95 m², on a route that is 1.36 times the plan.
    assert!(route.uncut_area < 0.8 && route.length < 1.36 * route.input_length, "{}", route.message());
}

#[test]
fn a_lap_that_hugs_a_wall_is_joined_from_beside_it_and_the_job_goes_on() {
    for seed in [1, 121, 181, 201] {
        let job = Kind { size: (6.0, 5.0), beds: 1, laps: 2, swath: 0.26, headland: 0.26, is_dense: false }.job(seed);
        let route = inspected(&job.grid, &job.plan, &[], &small_mower(false), seed).unwrap();
        assert!(route.length > route.input_length, "seed {seed}: {}", route.message());
    }
}
