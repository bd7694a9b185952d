//! Following the robot along its route.

use glam::DVec2;
use oorandom::Rand32;

use super::*;
use crate::map::Grid;
use crate::request::Dock;
use crate::route::{Piece, PlanarPose};

pub const BODY: &str = "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]";

/// An open lawn of 10 x 10 m in 10 cm cells, with a route along the corners given.
pub fn following(corners: &[(f64, f64)], options: Options) -> Rig {
    let mut rig = Rig { options, ..Rig::new() };
    let grid = Grid::new(100, 100, vec![0; 10_000]).unwrap().placed(0.1, (0.0, 0.0), 0.0).unwrap();
    rig.send(Event::Map((0, 0), Ok(Map::of("map", grid))));
    let plan: Vec<_> = along(corners, 0.05).map(Into::into).collect();
    assert_eq!(rig.plan("map", &plan).unwrap().0, Status::Ok);
    rig
}

pub fn along(corners: &[(f64, f64)], stride: f64) -> impl Iterator<Item = DVec2> {
    let sides = corners.windows(2).flat_map(move |ends| {
        let (start, end) = (DVec2::from(ends[0]), DVec2::from(ends[1]));
        let parts = (start.distance(end) / stride).round().max(1.0);
        (0..parts as u32).map(move |part| start.lerp(end, f64::from(part) / parts))
    });
    sides.chain(corners.last().map(|&last| last.into()))
}

impl Rig {
    pub fn pieces(&self) -> Vec<Piece> {
        self.state.current.as_ref().unwrap().answer.outcome.as_ref().unwrap().pieces.clone()
    }

    pub fn be_at(&mut self, position: DVec2, yaw: f64) -> Published {
        self.link(
            "map",
            "base_link",
            DAffine3::from_rotation_translation(DQuat::from_rotation_z(yaw), position.extend(0.0)),
        )
    }

    /// A square of 0.3 m, centred near a position.
    pub fn person_at(&mut self, x: f64, y: f64) -> Vec<Publication> {
        let [x, y] = [x, y].map(|at| (at * 10.0) as i32 - 1);
        self.state.settle(
            Event::Patch(Patch { header: header("", 0), x, y, width: 3, height: 3, values: vec![100; 9] }),
            self.live(),
        )
    }
}

#[test]
fn progress_never_goes_back_nor_jumps_to_a_part_that_lies_nearby() {
    let stripes: Vec<_> = (0..8)
        .flat_map(|n| [n % 2, 1 - n % 2].map(|end| (1.0 + 4.0 * f64::from(end), 1.0 + 0.16 * f64::from(n))))
        .collect();
    let lap = vec![(2.0, 2.0), (6.0, 2.0), (6.0, 2.3), (2.0, 2.3), (2.0, 2.0)];
    let out_and_back = vec![(2.0, 2.0), (7.0, 2.0), (2.0, 2.0)];
    for (seed, corners) in (0..30).zip([stripes, lap, out_and_back].iter().cycle()) {
        let (mut rig, mut random) = (
            following(
                corners,
                Options { max_deviation: 0.02, plan_kind: Some(PlanKind::Transit), ..Options::default() },
            ),
            Rand32::new(seed),
        );
        // The sum of twelve is close to normal, with a standard deviation of 1.
        let mut noise = || 0.05 * ((0..12).map(|_| f64::from(random.rand_float())).sum::<f64>() - 6.0);
        let track: Vec<_> = along(corners, 0.02).collect();
        let mut before = f64::MAX;
        for (step, &position) in track.iter().enumerate() {
            rig.be_at(position + DVec2::new(noise(), noise()), 0.0);
            let (left, truly_left) = (rig.state.distance_left().unwrap(), 0.02 * (track.len() - 1 - step) as f64);
            assert!(
                left <= before && (-0.35..0.6).contains(&(left - truly_left)),
                "seed {seed}: {left} for {truly_left}"
            );
            before = left;
        }
    }
}

#[test]
fn only_what_lies_ahead_is_rechecked_unless_the_robot_is_lost() {
    for turning_radius in [0.0, 0.5] {
        for (wait, place, withdraws) in [(0, 2.0, false), (0, 7.0, true), (2, 2.0, true)] {
            let mut rig = following(
                &[(1.0, 5.05), (9.0, 5.05)],
                Options { turning_radius, clearance: Some(0.2), footprint: "[]".into(), ..Options::default() },
            );
            for position in along(&[(1.0, 5.05), (5.0, 5.05)], 0.1) {
                assert_eq!(rig.be_at(position, 0.0), None);
            }
            assert!((rig.state.distance_left().unwrap() - 4.0).abs() < 0.03);
            rig.now += Duration::from_secs(wait);
            let published = summary(rig.person_at(place, 5.0).pop()).filter(|published| published.2);
            assert_eq!(published, if withdraws { refusal(Status::Blocked) } else { None });
            assert_eq!(rig.state.has_lost_the_robot(), wait > 0);
        }
    }
}

#[test]
fn a_route_that_is_made_again_starts_where_the_robot_is_and_as_it_faces() {
    for turning_radius in [0.0, 0.5] {
        let mut rig = following(
            &[(1.0, 1.0), (5.0, 6.0), (9.0, 1.0)],
            Options { turning_radius, clearance: Some(0.2), plan_kind: Some(PlanKind::Transit), ..Options::default() },
        );
        for position in along(&[(1.0, 1.0), (3.0, 1.02)], 0.1) {
            rig.be_at(position, -0.1);
        }
        let Some(Publication::Everything(answer)) = rig.person_at(6.0, 1.0).pop() else { panic!("no new route") };
        let (report, PlanarPose { x, y, yaw }) = (answer.report(None), answer.report(None).pieces[0].start);
        assert!(DVec2::new(x - 3.0, y - 1.02).length() < 1e-9 && ((yaw + 0.1).abs() < 1e-9) == (turning_radius > 0.0));
        assert!(
            report.kept[0] > 10 && report.kept.last() == Some(&(report.input_poses - 1)) && report.input_poses == 257
        );
        assert!(answer.dense().iter().all(|pose| pose.0.truncate().distance(DVec2::new(6.05, 1.05)) > 0.34));
    }
}

#[test]
fn a_map_that_leaves_the_start_behind_does_not_stop_the_robot() {
    let mut rig = following(&[(1.0, 5.0), (9.0, 5.0)], Options::default());
    rig.be_at(DVec2::new(5.0, 5.0), 0.0);
    for (left, expected) in [(3.0, Status::Ok), (-2.0, Status::OffMap)] {
        let grid = Grid::new(100, 100, vec![0; 10_000]).unwrap().placed(0.1, (left, 0.0), 0.0).unwrap();
        assert_eq!(rig.send(Event::Map((0, 0), Ok(Map::of("map", grid)))).unwrap().0, expected);
    }
}

#[test]
fn the_dock_does_not_move_with_the_robot() {
    let mut rig = following(
        &[(1.0, 5.0), (9.0, 5.0)],
        Options { clearance: Some(0.4), min_clearance: 0.4, ..Options::default() },
    );
    rig.be_at(DVec2::new(5.0, 5.0), 0.0);
    assert_eq!(summary(rig.person_at(5.0, 5.45).pop()), refusal(Status::Blocked));
}

fn shortcut_under_a_peak() -> Rig {
    let options = Options { plan_kind: Some(PlanKind::Transit), ..Options::default() };
    following(&[(1.0, 1.0), (5.0, 6.0), (9.0, 1.0)], options)
}

#[test]
fn a_route_that_fails_while_the_robot_is_lost_is_withdrawn_and_not_made_from_the_first_pose() {
    let mut rig = shortcut_under_a_peak();
    rig.be_at(DVec2::new(3.0, 1.0), 0.0);
    rig.now += Duration::from_secs(2);
    assert_eq!(summary(rig.person_at(6.0, 1.0).pop()), refusal(Status::Blocked));
}

#[test]
fn a_new_route_that_fails_too_before_it_goes_out_starts_where_the_robot_is_by_then() {
    let mut rig = shortcut_under_a_peak();
    rig.be_at(DVec2::new(2.0, 1.0), 0.0);
    rig.handle(patch(0, 60, 10, 100));
    assert_eq!(summary(rig.state.review(rig.now)), None);
    let answer = rig.state.take_work(rig.now).unwrap().run();
    let [robot, ahead] = [5, 40].map(|pose| answer.dense()[pose].0.truncate());
    rig.be_at(robot, 0.0);
    rig.handle(patch(0, (ahead.x * 10.0) as i32, (ahead.y * 10.0) as i32, 100));
    assert_eq!(summary(rig.state.finish(answer, rig.now)), None);
    let again = rig.state.take_work(rig.now).unwrap().run();
    assert!(again.waypoints()[0].0.truncate().distance(robot) < 1e-9);
}

#[test]
fn an_empty_robot_frame_ignores_base_link() {
    let mut rig = following(&[(1.0, 5.05), (9.0, 5.05)], Options::default());
    rig.send(Event::RobotFrame(Some(String::new())));
    rig.be_at(DVec2::new(5.0, 5.05), 0.0);
    assert!(rig.state.distance_left().is_none() && !rig.state.has_lost_the_robot());
    assert_eq!(summary(rig.person_at(2.0, 5.0).pop()), refusal(Status::Blocked));
}

#[test]
fn progress_means_the_same_on_a_map_of_another_resolution() {
    for resolution in [0.02_f32, 0.25] {
        let options = Options { turning_radius: 2.0, max_deviation: 1.0, ..Options::default() };
        let mut rig = following(&[(1.0, 1.0), (8.0, 1.0), (8.0, 9.0)], options);
        let dense = rig.state.current.as_ref().unwrap().answer.dense();
        for pose in &dense[..dense.len() - 30] {
            rig.be_at(pose.0.truncate(), 0.0);
        }
        let (left, side) = (rig.state.distance_left().unwrap(), (10.0 / resolution).round() as usize);
        let mut with_bed_at = |place| {
            let mut grid =
                Grid::new(side, side, vec![0; side * side]).unwrap().placed(resolution, (0.0, 0.0), 0.0).unwrap();
            let (row, col) = grid.cell_at(place).unwrap();
            grid.patch((row - 2, col - 2), 5, 5, &[100; 25]).unwrap();
            let published = rig.send(Event::Map((0, 0), Ok(Map::of("map", grid))));
            (published.map_or(Status::Ok, |published| published.0), rig.state.distance_left())
        };
        let (status, still_left) = with_bed_at((8.001, 4.0));
        assert!(status == Status::Ok && (still_left.unwrap() - left).abs() < 0.03 && (2.5..3.1).contains(&left));
        assert_eq!(with_bed_at((8.001, 8.0)).0, Status::Blocked);
    }
}

#[test]
fn a_person_who_appears_at_the_nose_or_at_the_goal_is_never_excused() {
    // Neither is on the plan's own line, so only the body meets them.
    for place in [(2.5, 5.3), (8.5, 5.3), (8.5, 5.0)] {
        let mut rig = following(&[(2.0, 5.05), (8.0, 5.05)], Options { footprint: BODY.into(), ..Options::default() });
        rig.be_at(DVec2::new(2.0, 5.05), 0.0);
        assert_eq!(summary(rig.person_at(place.0, place.1).pop()), refusal(Status::Blocked), "{place:?}");
    }
}

#[test]
fn a_route_starts_at_the_robots_own_heading_only_if_the_robot_is_at_its_start() {
    for (x, yaw) in [(2.1, 2.0), (4.0, 0.0)] {
        let mut rig = following(&[(2.0, 5.0)], Options { footprint: BODY.into(), ..Options::default() });
        rig.be_at(DVec2::new(x, 5.0), 2.0);
        rig.plan("map", &[(2.0, 5.0), (5.0, 5.0), (8.0, 5.0)]);
        assert!((rig.pieces()[0].start.yaw - yaw).abs() < 1e-9);
    }
}

#[test]
fn with_a_dock_the_route_backs_out_and_drives_straight_in() {
    let mut rig =
        following(&[(2.0, 5.0)], Options { footprint: BODY.into(), turning_radius: 0.4, ..Options::default() });
    let dock = Some(Dock { position: (2.0, 5.0), heading: Some(-1.0), ..Dock::default() });
    let mut pieces = |corners: &[_]| {
        let positions: Vec<_> = along(corners, 0.1).map(Into::into).collect();
        rig.send(Event::Plan(Task { dock: dock.clone(), ..rig.task(plan("map", 0, &positions)) }));
        rig.pieces()
    };
    let (out, home) = (pieces(&[(2.0, 5.0), (8.0, 5.0)])[0], pieces(&[(8.0, 5.0), (2.0, 5.0)]).pop().unwrap());
    assert!(out.length < -0.5 && home.length > 0.5, "{out:?} {home:?}");
    assert!([out, home].iter().all(|piece| piece.turn == 0.0 && (piece.start.yaw + 1.0).abs() < 1e-6));
}
