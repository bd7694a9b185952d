//! From the plan of one of Nav2's planners to the route that its controller gets.

use lawnpath::{Error, Grid, Request, Route, Steady};

use crate::settings::Settings;
use crate::types::Pose;

/// Cells within which a planner's first poses stand for the robot. `NavFn` snaps its first to a corner of the grid.
const SNAPPED: f64 = 1.5;

/// What a plugin remembers between its plans: the routes that the robot is driving.
#[derive(Default)]
pub struct Memory(Steady);

impl Memory {
    pub(crate) fn route(
        &mut self,
        grid: &Grid,
        settings: &Settings,
        robot: Pose,
        plan: &[Pose],
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Route, Error> {
        let poses = from_the_robot(robot, plan, SNAPPED * grid.resolution());
        let (positions, mut headings): (Vec<_>, Vec<_>) = poses.iter().map(|pose| ((pose.x, pose.y), pose.yaw)).unzip();
        // The planner has put the yaw of its own last step there, and the route's last step is another.
        if let Some(last) = headings.last_mut().filter(|_| settings.ends_as_it_arrives) {
            *last = f64::NAN;
        }
        let mut request = Request::new(&positions, &settings.options);
        (request.headings, request.start_heading) = (&headings, Some(robot.yaw));
        (request.is_live, request.interrupted) = (true, interrupted);
        self.0.route(grid, &request)
    }
}

/// The plan with the robot's position in place of the poses that are within `reach` of it at the start.
fn from_the_robot(robot: Pose, plan: &[Pose], reach: f64) -> Vec<Pose> {
    let Some((_, before_goal)) = plan.split_last() else { return Vec::new() };
    let snapped = before_goal.iter().take_while(|pose| (pose.x - robot.x).hypot(pose.y - robot.y) < reach).count();
    // The yaw stays the planner's. One that has no headings leaves it at zero, which must not be taken for reversing.
    let start = Pose { yaw: before_goal.first().map_or(0.0, |first| first.yaw), ..robot };
    [&[start], &plan[snapped..]].concat()
}
