//! A route that is in force: how far the robot has got along it, and whether the rest is still allowed.

use std::sync::Arc;
use std::time::Instant;

use glam::{DAffine3, DVec2, DVec3};

use super::answer::{Answer, on_the_ground};
use super::messages::{PlanMessage, Remake, Task, ViaPoints};
use super::world::{World, carry_yaw};
use crate::error::Error;
use crate::recheck::{Recheck, recheck, rejoin};
use crate::request::Options;
use crate::route::Progress;

#[expect(clippy::large_enum_variant, reason = "one is made for each map, and is never stored")]
pub enum Outlook {
    /// With its figures as they are on the newest map.
    Holds(Answer),
    /// A leg is no longer allowed, and this is the plan to make a new route of.
    Remake(Task),
    Refused(Error),
}

/// Moves `progress` on to where the robot now is.
pub fn follow(answer: &Answer, progress: &mut Progress, world: &World, robot: DAffine3) {
    if let Some((route, chain)) = answer.route().zip(world.to_map(&answer.task.plan.header.frame)) {
        let position = robot.translation.truncate();
        let on_route =
            answer.drift(chain.transform).map_or(position, |drift| drift.inverse().transform_point2(position));
        progress.advance(route, on_route);
    }
}

/// Checks a route from `progress` on, or all of it if the robot's place is not known.
pub fn check(answer: &Answer, world: &World, robot: Option<(DAffine3, Progress)>) -> Outlook {
    let started = Instant::now();
    let find = || {
        let (route, task) = (answer.outcome.clone()?, &answer.task);
        let located = world.locate(world.maps.get(), task)?;
        let (request, drift) = (located.request(task, Some(&route)), answer.drift(located.to_map));
        let standing = Recheck { route: &route, drift, progress: robot.map(|robot| robot.1) };
        if let Some(route) = recheck(&located.grid, &request, &standing)? {
            let (outcome, took) = (Ok(Arc::new(route)), started.elapsed());
            return Ok(Outlook::Holds(Answer { outcome, to_map: located.to_map, took, ..answer.clone() }));
        }
        // A mowing route is long, and its turns were chosen with care, so only the part that is wrong is replaced.
        let mend_from = (route.is_mowing() && route.is_moved()).then(|| standing.progress.unwrap_or_default());
        let remake = Some(Remake { route: Arc::clone(&route), to_map: answer.to_map, mend_from });
        let Some((robot, _)) = robot.filter(|_| mend_from.is_none()) else {
            return Ok(Outlook::Remake(Task { remake, ..task.clone() }));
        };
        let position = robot.translation.truncate();
        let pose = rejoin(&located.grid, &request, &standing, position)?;
        let height = task.plan.positions[pose].z;
        let start: DVec2 = on_the_ground(located.to_map, height).inverse().transform_point2(position);
        let yaw = carry_yaw(located.to_map.inverse() * robot, 0.0);
        Ok(Outlook::Remake(Task { remake, ..resumed(task, &route.pinned, (start.extend(height), yaw), pose) }))
    };
    find().unwrap_or_else(Outlook::Refused)
}

/// The plan from the robot to `pose`, and on from there.
fn resumed(
    Task { plan, options, dock, .. }: &Task,
    pinned: &[(usize, (f64, f64))],
    (start, yaw): (DVec3, f64),
    pose: usize,
) -> Task {
    let ahead = pinned.iter().filter(|pin| pin.0 >= pose).map(|pin| plan.positions[pin.0]);
    let via_points = ViaPoints { frame: String::new(), positions: ahead.collect() };
    let plan = PlanMessage {
        header: plan.header.clone(),
        positions: [&[start], &plan.positions[pose..]].concat(),
        yaws: [&[yaw], &plan.yaws[pose..]].concat(),
        goal_orientation: plan.goal_orientation,
        skipped: (plan.skipped + pose).saturating_sub(1),
        fault: None,
    };
    let keep_start_heading = Some(options.turning_radius > 0.0 || options.min_turning_radius > 0.0);
    let options = Options { keep_start_heading, ..Options::clone(options) };
    Task {
        plan: Arc::new(plan),
        options: Arc::new(options),
        via_points: Arc::new(via_points),
        dock: dock.clone(),
        start_heading: Some(yaw),
        remake: None,
    }
}
