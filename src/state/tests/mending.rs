//! A mowing route under a new obstacle.

use glam::DVec2;

use super::progress::{BODY, following};
use super::*;
use crate::geometry::PieceKind;
use crate::route::Piece;

/// Twelve stripes, half a metre apart, with the robot in the middle of the third.
fn mowing(max_detour: f64) -> Rig {
    let ends = |n: i32| [n % 2, 1 - n % 2].map(|end| (2.0 + 6.0 * f64::from(end), 2.05 + 0.5 * f64::from(n)));
    let options = Options {
        footprint: BODY.into(),
        turning_radius: 0.25,
        max_detour,
        max_speed: Some(0.5),
        time_budget: Some(0.0),
        ..Options::default()
    };
    let mut rig = following(&(0..12).flat_map(ends).collect::<Vec<_>>(), options);
    let dense = rig.state.current.as_ref().unwrap().answer.dense();
    for position in dense.iter().map(|pose| pose.0.truncate()).take_while(|at| at.y < 3.0 || at.x < 5.0 || at.y > 3.1) {
        rig.be_at(position, 0.0);
    }
    rig
}

fn is_same(a: &Piece, b: &Piece) -> bool {
    let differences = [a.start.x - b.start.x, a.start.y - b.start.y, a.length - b.length, a.turn - b.turn];
    a.kind == b.kind && differences.iter().all(|difference| difference.abs() < 1e-6)
}

#[test]
fn with_max_detour_only_the_route_near_an_obstacle_changes_and_progress_is_kept() {
    let mut rig = mowing(1.0);
    for person in [DVec2::new(5.05, 4.55), DVec2::new(4.05, 6.55)] {
        let (before, left) = (rig.pieces(), rig.state.distance_left().unwrap());
        assert_eq!(
            summary(rig.person_at(person.x, person.y).pop()).map(|out| (out.0, out.2)),
            Some((Status::Ok, true))
        );
        let after = rig.pieces();
        assert!(DVec2::from(after[0].position()).distance(DVec2::new(5.0, 3.05)) < 0.15, "{:?}", after[0]);
        assert!((0.0..3.0).contains(&(rig.state.distance_left().unwrap() - left)));
        assert!(after.iter().any(|piece| piece.kind == PieceKind::Detour));

        // A stripe that is cut in two has one end at the detour.
        let is_near =
            |piece: &Piece| [0.0, 1.0].iter().any(|&end| person.distance(piece.at(end).position().into()) < 2.0);
        for piece in after[1..].iter().filter(|piece| !is_near(piece)) {
            assert!(before.iter().any(|old| is_same(old, piece)), "{piece:?} is new");
        }
        let turns = |pieces: &[Piece]| {
            pieces.iter().filter(|piece| piece.kind == PieceKind::Turn && piece.start.y > 3.4).count()
        };
        assert_eq!(turns(&after), turns(&before));
        let dense = rig.state.current.as_ref().unwrap().answer.dense();
        assert!(dense.iter().all(|pose| pose.0.truncate().distance(person) > 0.15 + 0.21));
    }
}

#[test]
fn without_max_detour_an_obstacle_ahead_withdraws_the_route_and_one_behind_does_not() {
    let mut rig = mowing(0.0);
    assert!(!summary(rig.person_at(5.05, 2.05).pop()).is_some_and(|published| published.2));
    assert_eq!(summary(rig.person_at(5.05, 4.55).pop()), refusal(Status::Blocked));
}

#[test]
fn a_mowing_route_is_not_mended_from_its_start_while_the_robot_is_lost() {
    let mut rig = mowing(1.0);
    rig.now += Duration::from_secs(2);
    assert_eq!(summary(rig.person_at(5.05, 4.55).pop()), refusal(Status::Blocked));
}

#[test]
fn the_blade_stays_on_if_the_route_is_mended_during_a_turn() {
    let mut rig = mowing(1.0);
    let trajectory = |rig: &Rig| rig.state.current.as_ref().unwrap().answer.trajectory();
    let ahead = trajectory(&rig).into_iter().skip_while(|row| row.pose.y < 3.0 || !(5.0..5.5).contains(&row.pose.x));
    for row in ahead.take_while(|row| row.pose.yaw.abs() < 1.0) {
        rig.be_at(row.pose.position().into(), row.pose.yaw);
    }
    rig.person_at(5.05, 5.55);
    assert!(rig.pieces()[0].kind == PieceKind::Turn && trajectory(&rig)[0].blade);
}
