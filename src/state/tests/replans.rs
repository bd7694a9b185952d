//! A planner that plans again while the robot drives.

use glam::DVec2;

use super::progress::{along, following};
use super::*;

/// The robot has had a route along y = 5.05, and is now 1 cm beside it.
fn drifted(options: Options) -> Rig {
    let mut rig =
        following(&[(1.0, 5.05)], Options { turning_radius: 0.5, plan_kind: Some(PlanKind::Transit), ..options });
    rig.be_at(DVec2::new(1.0, 5.05), 0.0);
    replan(&mut rig, &[(1.0, 5.05), (9.0, 5.05)]);
    rig.be_at(DVec2::new(3.0, 5.06), 0.0);
    rig
}

fn replan(rig: &mut Rig, corners: &[(f64, f64)]) -> Answer {
    rig.plan("map", &along(corners, 0.1).map(Into::into).collect::<Vec<_>>());
    rig.state.current.as_ref().unwrap().answer.clone()
}

fn is_on_the_old_line(answer: &Answer) -> bool {
    answer.dense().iter().all(|pose| (pose.0.y - 5.05).abs() < 1e-6)
}

#[test]
fn the_route_stays_put_and_is_numbered_by_the_new_plan() {
    let mut rig = drifted(Options::default());
    let answer = replan(&mut rig, &[(3.0, 5.06), (9.0, 5.05)]);
    assert!(is_on_the_old_line(&answer) && (answer.dense()[0].0.x - 3.0).abs() < 0.03);
    assert_eq!((answer.report(None).kept, answer.report(None).input_poses), (vec![0, 60], 61));
    assert_eq!(summary(rig.person_at(7.0, 5.0).pop()), refusal(Status::Blocked));
}

#[test]
fn a_plan_that_does_not_start_at_the_robot_gets_a_route_of_its_own() {
    let answer = replan(&mut drifted(Options::default()), &[(5.0, 5.06), (9.0, 5.05)]);
    assert_eq!(answer.dense()[0].0.truncate(), DVec2::new(5.0, 5.06));
}

#[test]
fn the_old_route_is_not_kept_if_it_breaks_a_promise_about_the_new_plan() {
    let bent = [(3.0, 5.06), (6.0, 5.7), (9.0, 5.05)];
    let answer = replan(&mut drifted(Options { max_deviation: 0.2, ..Options::default() }), &bent);
    assert!(!is_on_the_old_line(&answer) && answer.route().unwrap().max_deviation <= 0.2);

    let mut rig = drifted(Options::default());
    rig.person_at(6.05, 8.05);
    let answer = replan(&mut rig, &[(3.0, 5.06), (6.05, 8.05), (9.0, 5.05)]);
    assert_eq!(answer.report(None).status, Status::Blocked);
}
