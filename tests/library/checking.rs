//! `check` and `check_pieces`, on our own routes and on bad ones.

use std::f64::consts::{FRAC_PI_2, PI};

use lawnpath::{Finding, Grid, Options, Piece, PlanarPose, Request, Status, Violation, check, check_pieces, thin};

use crate::support::body::Body;
use crate::support::cells::Cells;
use crate::support::checker::{Point, length, to_cells};
use crate::support::field::{cluttered, field, painted, plan_through, planned, with_body};
use crate::support::lawn::with;
use crate::support::patterns::Pattern;
use crate::support::pieces::as_planned;
use crate::support::random::{Random, each_seed};

fn of_poses(grid: &Grid, poses: &[Point], yaws: &[f64], options: &Options) -> Vec<Finding> {
    let mut request = Request::new(poses, options);
    request.headings = yaws;
    check(grid, &request).unwrap()
}

fn of_pieces(grid: &Grid, pieces: &[Piece], options: &Options) -> Vec<Finding> {
    check_pieces(grid, pieces, &Request::new(&[], options)).unwrap()
}

fn piece((x, y): Point, yaw: f64, length: f64, turn: f64) -> Piece {
    Piece::new(PlanarPose { x, y, yaw }, length, turn, 0)
}

#[track_caller]
fn assert_finds(findings: &[Finding], violation: Violation, place: Point) {
    assert!(
        matches!(findings, [only] if only.violation == violation && length(only.place, place) < 0.1),
        "{findings:?}"
    );
}

#[test]
fn our_own_routes_are_clear_as_pieces_and_as_dense_poses() {
    let mut checked = 0;
    each_seed(60, |seed| {
        let mut random = Random::new(seed);
        let grid = if seed % 4 == 0 { field(&[]) } else { cluttered(&mut random, &[100, -1]) };
        let plan = if seed % 4 == 0 {
            random.pick(&Pattern::ALL).plan(&mut random)
        } else {
            planned(&mut random, &grid, 0.3, false)
        };
        let mut options = if random.below(2) == 0 { with_body(|_| ()) } else { Options::default() };
        (options.turning_radius, options.allow_reverse) = (random.pick(&[0.0, 0.4]), random.below(2) == 0);
        options.min_turning_radius = random.pick(&[0.0, 1.0]) * options.turning_radius;
        let Ok(route) = thin(&grid, &plan, &options) else { return };
        assert_eq!(of_pieces(&grid, &route.pieces, &options), [], "seed {seed}");
        let (poses, yaws): (Vec<_>, Vec<_>) =
            route.dense_poses().iter().map(|pose| (pose.position(), pose.yaw)).unzip();
        assert_eq!(of_poses(&grid, &poses, &yaws, &options), [], "seed {seed}");
        checked += 1;
    });
    assert!(checked > 45, "{checked}");
}

#[test]
fn a_route_of_random_lines_is_clear_exactly_if_the_inspector_finds_it_so() {
    let mut verdicts = [0; 2];
    each_seed(300, |seed| {
        let mut random = Random::new(seed);
        let (grid, options) =
            (cluttered(&mut random, &[100, -1]), if seed % 2 == 0 { with_body(|_| ()) } else { Options::default() });
        let poses = [(); 3].map(|()| grid.centre((60 + random.below(80), 60 + random.below(80))));
        let (pieces, blocked) = (as_planned(&poses, &[], &options), Cells::new(&grid, |value| value != Some(0)));
        let room = match Body::new(&grid, &options) {
            // What the body starts against is excused, so that would prove nothing.
            Some(body) if !body.fits(&[piece(poses[0], pieces[0].start.yaw, 0.0, 0.0)]) => return,
            Some(body) => body.least_gap(&pieces, 0.02),
            None => poses
                .windows(2)
                .fold(1.0, |least, leg| blocked.room(to_cells(&grid, leg[0]), to_cells(&grid, leg[1]), least)),
        };
        for findings in [of_poses(&grid, &poses, &[], &options), of_pieces(&grid, &pieces, &options)] {
            assert!(if findings.is_empty() { room > 0.0 } else { room < 0.011 }, "seed {seed}: {room}, {findings:?}");
        }
        verdicts[usize::from(room > 0.0)] += 1;
    });
    assert!(verdicts.iter().all(|&count| count > 60), "{verdicts:?}");
}

#[test]
fn each_fault_is_found_once_with_its_place() {
    let (line, post) = (plan_through(&[(2.0, 5.02), (8.0, 5.02)]), field(&[(100, 103, 1, 1)]));
    let cases = [
        (field(&[(100, 0, 1, 200)]), Options::default(), Violation::Blocked, (5.0, 5.0)),
        (painted(field(&[]), &[(100, 0, 9, 200)], -1), Options::default(), Violation::Blocked, (5.0, 5.0)),
        (post.clone(), with(|options| options.clearance = Some(0.2)), Violation::TooNear, (5.0, 5.2)),
        (post.clone(), with(|options| options.min_clearance = 0.2), Violation::TooNear, (5.0, 5.2)),
        (post.clone(), with_body(|_| ()), Violation::Contact, (5.0, 5.2)),
        (post.clone(), with(|options| options.robot_radius = Some(0.2)), Violation::Contact, (5.0, 5.2)),
        (
            field(&[(100, 107, 1, 1)]),
            with_body(|options| options.tracking_error = Some(0.2)),
            Violation::Contact,
            (5.0, 5.4),
        ),
    ];
    for (grid, options, violation, place) in cases {
        assert_finds(&of_poses(&grid, &line, &[], &options), violation, place);
        assert_finds(&of_pieces(&grid, &[piece(line[0], 0.0, 6.0, 0.0)], &options), violation, place);
    }
    assert_eq!(of_poses(&post, &line, &[], &Options::default()), []);
    let two_walls = of_poses(&field(&[(60, 0, 3, 200), (120, 0, 3, 200)]), &line, &[], &Options::default());
    assert_eq!(two_walls.iter().map(|finding| finding.index).collect::<Vec<_>>(), [19, 79]);
}

#[test]
fn a_turn_that_the_robot_cannot_make_is_found() {
    let (grid, car) = (field(&[]), with(|options| options.min_turning_radius = 0.5));
    assert_finds(&of_poses(&grid, &[(2.0, 2.0), (5.0, 2.0), (5.0, 5.0)], &[], &car), Violation::TooSharp, (5.0, 2.0));
    assert_finds(&of_pieces(&grid, &[piece((2.0, 2.0), 0.0, 0.04, 0.1)], &car), Violation::TooSharp, (2.0, 2.0));
    assert_eq!(of_pieces(&grid, &[piece((2.0, 2.0), 0.0, 0.6, 1.0)], &car), []);
}

#[test]
fn pieces_that_do_not_join_are_found() {
    let (grid, first) = (field(&[]), piece((2.0, 2.0), 0.0, 1.0, 0.0));
    assert_finds(
        &of_pieces(&grid, &[first, piece((3.5, 2.0), 0.0, 1.0, 0.0)], &Options::default()),
        Violation::Gap,
        (3.5, 2.0),
    );
    // No robot changes its heading without turning, and that turn might not fit.
    let car = with(|options| options.min_turning_radius = 0.5);
    assert!(!of_pieces(&grid, &[first, piece((3.0, 2.0), FRAC_PI_2, 1.0, 0.0)], &car).is_empty());
}

#[test]
fn a_turn_on_the_spot_is_swept_wherever_it_is() {
    let (lane, options) = (field(&[(0, 0, 200, 93), (0, 107, 200, 93)]), with_body(|_| ()));
    let poses = [(2.0, 5.0), (3.0, 5.0), (4.0, 5.0)];
    let is_contact =
        |findings: Vec<Finding>| findings.first().is_some_and(|first| first.violation == Violation::Contact);
    assert_eq!(of_poses(&lane, &poses, &[0.0; 3], &options), []);
    assert!(is_contact(of_poses(&lane, &[(2.0, 5.0), (4.0, 5.0), (3.0, 5.0)], &[], &options)), "midway");
    assert!(is_contact(of_poses(&lane, &poses, &[PI, 0.0, 0.0], &options)), "at the start");
    assert!(is_contact(of_poses(&lane, &poses, &[0.0, 0.0, FRAC_PI_2], &options)), "at the goal");
}

#[test]
fn a_route_that_stays_inside_an_obstacle_is_not_clear() {
    let grid = field(&[(90, 90, 20, 20)]);
    for poses in [&[(5.0, 5.0)][..], &[(5.0, 5.0); 2], &[(5.0, 5.0), (5.2, 5.0)]] {
        assert!(!of_poses(&grid, poses, &[], &Options::default()).is_empty(), "{poses:?}");
    }
}

#[test]
fn pieces_that_are_no_route_are_refused() {
    let (grid, options) = (field(&[]), with_body(|_| ()));
    let status = |pieces: &[Piece]| check_pieces(&grid, pieces, &Request::new(&[], &options)).unwrap_err().status();
    assert_eq!(status(&[]), Status::EmptyPlan);
    assert_eq!(status(&[piece((2.0, 2.0), 0.0, 20.0, 0.0)]), Status::OffMap);
    let sound = piece((2.0, 2.0), 0.0, 1.0, 0.0);
    for bad in [f64::NAN, f64::INFINITY] {
        for odd in [
            piece((bad, 2.0), 0.0, 1.0, 0.0),
            piece((2.0, 2.0), bad, 1.0, 0.0),
            piece((2.0, 2.0), 0.0, bad, 0.0),
            piece((2.0, 2.0), 0.0, 1.0, bad),
        ] {
            assert_eq!([status(&[odd]), status(&[odd, sound])], [Status::InvalidPlan; 2], "{odd:?}");
        }
    }
    for huge in [piece((2.0, 2.0), 0.0, 1e12, 0.0), piece((2.0, 2.0), 0.0, 1e300, 6.0)] {
        let outcome = check_pieces(&grid, &[huge, sound], &Request::new(&[], &options));
        assert!(!outcome.is_ok_and(|findings| findings.is_empty()), "{huge:?}");
    }
}
