//! What is answered, kept and withdrawn.

use std::f64::consts::FRAC_PI_2;

use super::*;

#[test]
fn a_plan_waits_for_the_first_map_however_long_that_takes() {
    let mut rig = Rig::new();
    assert_eq!(rig.plan("map", &ARCH), Some((Status::NoMap, vec![], false)));
    rig.now += Duration::from_secs(3600);
    assert_eq!(rig.map(OPEN), route(&[0, 8]));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn an_empty_plan_cancels_one_that_waits_or_stands() {
    assert_eq!(Rig::standing().plan("map", &[]), refusal(Status::EmptyPlan));
    let mut rig = Rig::new();
    rig.plan("map", &ARCH);
    assert_eq!(rig.plan("map", &[]), refusal(Status::EmptyPlan));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn a_bad_plan_withdraws_the_good_one_before_it() {
    let mut rig = Rig::standing();
    assert_eq!(rig.plan("map", &[(f64::NAN, 0.0)]), refusal(Status::InvalidPlan));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn a_blocked_leg_is_thinned_again_and_a_blocked_plan_is_withdrawn_for_good() {
    let mut rig = Rig::standing();
    assert_eq!(rig.patch(2, 0, 100), route(&[0, 7, 8]));
    assert_eq!(rig.patch(2, 0, 0), None);
    assert_eq!(rig.patch(2, 2, 100), refusal(Status::Blocked));
    assert_eq!(rig.patch(2, 2, 0), None);
    assert_eq!(rig.map(OPEN), None);
    assert_eq!(rig.plan("map", &ARCH), route(&[0, 8]));
}

#[test]
fn an_obstacle_beside_the_route_withdraws_it_even_once_it_has_gone() {
    let mut rig = Rig::new();
    (rig.options.clearance, rig.options.min_clearance) = (Some(0.3), 0.3);
    rig.map(OPEN);
    assert_eq!(rig.plan("map", &[(0.5, 1.1), (2.5, 1.1), (4.5, 1.1)]), route(&[0, 2]));
    assert_eq!(rig.patch(2, 0, 100), refusal(Status::Blocked));
    assert_eq!(rig.patch(2, 0, 0), None);
}

#[test]
fn a_leg_that_becomes_tight_changes_only_the_report() {
    let mut rig = Rig::new();
    rig.options.clearance = Some(0.3);
    rig.map(OPEN);
    rig.plan("map", &[(0.5, 1.1), (2.5, 1.1), (4.5, 1.1)]);
    assert_eq!(rig.patch(2, 0, 100), Some((Status::Ok, vec![0, 2], false)));
}

#[test]
fn a_plan_refused_on_arrival_is_retried_for_two_seconds_only() {
    for (delay, expected) in [(1900, route(&[0, 8])), (2100, None)] {
        let mut rig = Rig::new();
        rig.map(".");
        assert_eq!(rig.plan("map", &ARCH), refusal(Status::OffMap));
        rig.now += Duration::from_millis(delay);
        assert_eq!(rig.map("."), None);
        assert_eq!(rig.map(OPEN), expected);
    }
}

#[test]
fn a_bad_map_or_patch_means_invalid_map_until_the_next_good_map() {
    let faults: [fn(&mut Rig) -> Published; 3] =
        [|rig| rig.map("..\n."), |rig| rig.patch(5, 0, 0), |rig| rig.patch(-1, 0, 0)];
    for fault in faults {
        let mut rig = Rig::standing();
        assert_eq!(fault(&mut rig), refusal(Status::InvalidMap));
        assert_eq!(rig.patch(0, 0, 0), None);
        assert_eq!(rig.map(OPEN), None);
        fault(&mut rig);
        assert_eq!(rig.plan("map", &ARCH), refusal(Status::InvalidMap));
        assert_eq!(rig.map(OPEN), route(&[0, 8]));
    }
    assert_eq!(Rig::new().map(""), refusal(Status::InvalidMap));
}

#[test]
fn a_patch_that_overtakes_the_first_map_is_applied() {
    let mut rig = Rig::new();
    assert_eq!(rig.patch(2, 2, 100), None);
    rig.map(OPEN);
    assert_eq!(rig.plan("map", &ARCH), refusal(Status::Blocked));
}

#[test]
fn a_standing_route_keeps_the_options_that_it_came_with() {
    let mut rig = Rig::standing();
    rig.options.max_deviation = 0.1;
    assert_eq!(rig.map(OPEN), None);
    assert_eq!(rig.plan("map", &ARCH), route(&[0, 2, 6, 8]));
}

#[test]
fn another_frame_goes_through_the_tree_or_is_refused() {
    let mut rig = Rig::standing();
    assert_eq!(rig.plan("", &ARCH), route(&[0, 8]));
    assert_eq!(rig.plan("/map", &ARCH), route(&[0, 8]));

    let in_odom = ARCH.map(|(x, y)| (y, 10.0 - x));
    assert_eq!(rig.plan("odom", &in_odom), refusal(Status::NoTransform));
    let shift = |x| DAffine3::from_translation(DVec3::X * x);
    assert_eq!(rig.link("earth", "odom", DAffine3::from_rotation_z(FRAC_PI_2)), None);
    assert_eq!(rig.link("earth", "map", shift(-10.0)), route(&[0, 8]));
    assert_eq!(rig.link("earth", "map", shift(-10.01)), None);
    assert_eq!(rig.link("earth", "map", shift(-13.0)), refusal(Status::OffMap));
    assert_eq!(rig.link("earth", "map", shift(-10.0)), None);

    assert_eq!(rig.plan("odom", &in_odom), route(&[0, 8]));
    rig.link("a", "b", shift(1.0));
    rig.link("b", "a", shift(1.0));
    assert_eq!(rig.plan("a", &ARCH), refusal(Status::NoTransform));
}

#[test]
fn a_plan_with_no_frame_takes_its_poses_frame_and_mixed_frames_are_refused() {
    let mut rig = Rig::standing();
    let mut send = |frame: &str, frames: [&str; 2]| {
        let poses = frames.into_iter().map(|frame| (frame, (DVec3::ONE, DQuat::IDENTITY)));
        rig.ask(PlanMessage::new(header(frame, 0), poses)).unwrap().0
    };
    assert_eq!(send("", ["odom", "odom"]), Status::NoTransform);
    assert_eq!(send("", ["", "/map"]), Status::Ok);
    assert_eq!(send("", ["map", "odom"]), Status::InvalidPlan);
    assert_eq!(send("map", ["odom", "odom"]), Status::InvalidPlan);
}

#[test]
fn an_overtaken_plan_is_dropped_but_the_old_route_is_still_watched() {
    let mut rig = Rig::standing();
    let work = rig.begin(&ARCH[1..]);
    rig.handle(Event::Plan(rig.task(plan("map", 0, &ARCH[2..]))));
    assert_eq!(rig.finish(work), None);
    rig.handle(patch(0, 0, 1, 100));
    assert_eq!(summary(rig.state.review(rig.now)), refusal(Status::Blocked));
}

#[test]
fn plans_that_always_overtake_each_other_still_get_an_answer() {
    let mut rig = Rig::standing();
    let mut work = rig.begin(&ARCH);
    for expected in [None, route(&[0, 8])] {
        rig.handle(Event::Plan(rig.task(plan("map", 0, &ARCH))));
        assert_eq!(rig.finish(work), expected);
        rig.now += Duration::from_secs(1);
        work = rig.state.take_work(rig.now).unwrap();
    }
}

#[test]
fn a_cancel_does_not_wait_for_the_route_being_made_and_that_route_never_follows_it() {
    let mut rig = Rig::standing();
    let answer = rig.begin(&ARCH).run();
    assert_eq!(rig.plan("map", &[]), refusal(Status::EmptyPlan));
    assert_eq!(summary(rig.state.finish(answer, rig.now)), None);
}

#[test]
fn a_route_that_was_made_on_an_older_map_is_checked_before_it_goes_out() {
    for (y, expected) in [(2, refusal(Status::Blocked)), (0, None)] {
        let mut rig = Rig::new();
        rig.map(OPEN);
        let work = rig.begin(&ARCH);
        rig.handle(patch(0, 2, y, 100));
        assert_eq!(rig.finish(work), expected);
        let again = rig.state.take_work(rig.now);
        assert_eq!(again.and_then(|work| rig.finish(work)), if y == 0 { route(&[0, 7, 8]) } else { None });
    }
}

#[test]
fn a_route_with_a_blocked_leg_is_withdrawn_if_nothing_replaces_it_in_time() {
    let mut rig = Rig::standing();
    rig.handle(patch(0, 2, 0, 100));
    assert_eq!(summary(rig.state.review(rig.now)), None);
    let work = rig.state.take_work(rig.now).unwrap();
    rig.now += Duration::from_millis(700);
    assert_eq!(summary(rig.state.review(rig.now)), refusal(Status::Blocked));
    assert_eq!(rig.finish(work), None);
}

#[test]
fn poses_face_ahead_even_where_positions_repeat() {
    let mut rig = Rig::new();
    rig.map(OPEN);
    // Interrupted at once, so that every pose is kept.
    let task = rig.task(plan("", 0, &[(0.5, 0.5), (0.5, 0.5), (0.5, 2.5), (0.5, 2.5)]));
    let answer = rig.state.world().errand(task).run(&|| true);
    let (north, goal) = (DQuat::from_rotation_z(FRAC_PI_2), DQuat::from_rotation_z(1.0));
    let orientations = |poses: Vec<Pose>| poses.iter().map(|pose| pose.1).collect::<Vec<_>>();
    assert_eq!(orientations(answer.waypoints()), [north, north, goal, goal]);
    assert_eq!(orientations(answer.dense()), [north, north, north, goal, goal]);
    assert_eq!(answer.header.frame, "map");
}

#[test]
fn a_change_that_was_not_reviewed_is_checked_with_the_next_however_trivial() {
    let mut rig = Rig::standing();
    rig.handle(patch(0, 2, 2, 100));
    assert_eq!(rig.link("a", "b", DAffine3::IDENTITY), refusal(Status::Blocked));
}

#[test]
fn a_route_that_waits_for_its_replacement_is_still_withdrawn_at_once() {
    let mut rig = Rig::standing();
    for (y, expected) in [(0, None), (2, refusal(Status::Blocked))] {
        rig.handle(patch(0, 2, y, 100));
        assert_eq!(summary(rig.state.review(rig.now)), expected);
    }
}

#[test]
fn a_transform_that_is_long_out_of_date_is_no_transform() {
    let mut rig = Rig::standing();
    rig.link("map", "odom", DAffine3::IDENTITY);
    assert_eq!(rig.plan("odom", &ARCH), route(&[0, 8]));
    for (seconds, expected) in [(9, None), (2, refusal(Status::NoTransform))] {
        rig.now += Duration::from_secs(seconds);
        assert_eq!(summary(rig.state.review(rig.now)), expected);
    }
    // One that is stamped a minute ago is as old, though it has only just come.
    rig.send(link(rig.clock.as_secs() as i32 - 60, "map", "odom", DAffine3::IDENTITY));
    assert_eq!(rig.plan("odom", &ARCH), refusal(Status::NoTransform));
}
