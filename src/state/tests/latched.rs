//! A plan that was latched before the node started.

use glam::DVec2;

use super::*;

/// A node that has just started, and finds a plan that is so many seconds old, or has no stamp.
fn finding(age: Option<i32>, robot_frame: Option<&str>) -> (Rig, Published) {
    let mut rig = Rig::new();
    rig.send(Event::RobotFrame(robot_frame.map(Into::into)));
    rig.map(OPEN);
    let published = rig.hear_latched(age);
    (rig, published)
}

impl Rig {
    fn hear_latched(&mut self, age: Option<i32>) -> Published {
        let task = self.task(plan("map", age.map_or(0, |age| self.clock.as_secs() as i32 - age), &ARCH));
        summary(self.state.settle(Event::Plan(task), Arrival { is_history: true, ..self.live() }).pop())
    }

    fn wait(&mut self, seconds: u64) -> Published {
        self.now += Duration::from_secs(seconds);
        self.send(Event::Transforms(vec![]))
    }
}

#[test]
fn with_a_robot_it_is_answered_only_at_its_start_though_tf_comes_later() {
    for age in [None, Some(1), Some(600)] {
        for (x, expected) in [(0.6, route(&[0, 8])), (2.5, refusal(Status::InvalidPlan))] {
            let (mut rig, at_once) = finding(age, None);
            assert_eq!((at_once, rig.wait(1)), (None, None));
            assert_eq!(rig.be_at(DVec2::new(x, 0.5), 0.0), expected);
            assert_eq!((rig.be_at(DVec2::new(0.5, 0.5), 0.0), rig.map(OPEN)), (None, None));
        }
    }
}

#[test]
fn with_no_robot_it_is_answered_only_if_fresh_or_unstamped() {
    for (age, expected) in
        [(None, route(&[0, 8])), (Some(1), route(&[0, 8])), (Some(600), refusal(Status::InvalidPlan))]
    {
        assert_eq!(finding(age, Some("")).1, expected);
        assert_eq!(finding(age, None).0.wait(3), expected);
        assert_eq!(finding(age, Some("chassis")).0.wait(3), refusal(Status::InvalidPlan));
    }
}

#[test]
fn a_later_plan_takes_its_place() {
    let (mut rig, _) = finding(None, None);
    assert_eq!((rig.plan("map", &[]), rig.wait(3)), (refusal(Status::EmptyPlan), None));
}

#[test]
fn a_plan_that_was_latched_since_the_node_started_is_like_any_other() {
    let mut rig = Rig::standing();
    rig.wait(60);
    rig.be_at(DVec2::new(2.5, 0.5), 0.0);
    assert_eq!(rig.hear_latched(Some(30)), route(&[0, 8]));
}
