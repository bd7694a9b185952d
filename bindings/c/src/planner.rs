//! From the plan of one of Nav2's planners to the route that its controller gets.

use lawnpath::{Error, Grid, Options, PlanarPose, Request, Route, Steady};

use crate::inflation;
use crate::settings::Settings;
use crate::types::Pose;

/// Cells within which a planner's first poses stand for the robot, and its last for the goal. `NavFn` snaps them to
/// corners of the grid.
const SNAPPED: f64 = 1.5;
/// Metres within which a plan starts at the end of the last one. Nav2 copies that pose, and no robot stops so exactly.
const COPIED: f64 = 1e-6;
/// Metres that a robot can drive between two plans for one goal.
const SAME_DRIVE: f64 = 3.0;
/// Each via pose makes a drive of its own.
const MOST_DRIVES: usize = 64;

/// What a plugin remembers between its plans: the routes that the robot is driving.
#[derive(Default)]
pub struct Memory {
    steady: Steady,
    /// The end of the last route, with the yaw at which the robot gets there.
    arrival: Option<PlanarPose>,
    /// The last start and the goal of each drive that has entered the inflation.
    tight: Vec<[(f64, f64); 2]>,
}

impl Memory {
    pub(crate) fn route(
        &mut self,
        grid: &Grid,
        settings: &Settings,
        robot: Pose,
        plan: &[Pose],
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Route, Error> {
        let poses = without_snapped_poses(robot, plan, SNAPPED * grid.resolution());
        let (positions, mut headings): (Vec<_>, Vec<_>) = poses.iter().map(|pose| ((pose.x, pose.y), pose.yaw)).unzip();
        // The planner has put the yaw of its own last step there, and the route's last step is another.
        if let Some(last) = headings.last_mut().filter(|_| settings.ends_as_it_arrives) {
            *last = f64::NAN;
        }
        // The robot drives through a via pose, and does not turn to its orientation.
        let via = self.arrival.take().filter(|end| (end.x - robot.x).hypot(end.y - robot.y) < COPIED);
        let mut options = self.options(grid, settings, &positions);
        // It leaves one along an arc. If the path folded back over itself there, a controller could take the way out
        // for the way in, and never get to the via pose.
        options.keep_start_heading = options.keep_start_heading.or(via.map(|_| true));
        let mut request = Request::new(&positions, &options);
        (request.headings, request.start_heading) = (&headings, Some(via.map_or(robot.yaw, |via| via.yaw)));
        (request.is_live, request.interrupted) = (true, interrupted);
        let route = self.steady.route(grid, &request)?;
        self.arrival = route.pieces.iter().rfind(|piece| piece.length != 0.0).map(|piece| piece.at(1.0));
        Ok(route)
    }

    /// A drive that has once entered the inflation keeps the planner's margin to its end. Another clearance would drop
    /// the route that is held.
    fn options(&mut self, grid: &Grid, settings: &Settings, plan: &[(f64, f64)]) -> Options {
        let mut options = settings.options.clone();
        let Some(&goal) = plan.last().filter(|_| options.clearance.is_none()) else { return options };
        let is_near = |a: (f64, f64), b: (f64, f64), within: f64| (a.0 - b.0).hypot(a.1 - b.1) < within;
        let was_tight =
            self.tight.iter().position(|ends| is_near(ends[1], goal, COPIED) && is_near(ends[0], plan[0], SAME_DRIVE));
        let beyond = match was_tight.map(|drive| self.tight.remove(drive)) {
            Some(_) => None,
            None => inflation::clearance(grid, plan),
        };
        if beyond.is_none() {
            self.tight.drain(..usize::from(self.tight.len() == MOST_DRIVES));
            self.tight.push([plan[0], goal]);
        }
        options.clearance = beyond.map(|metres| metres.max(options.min_clearance));
        options
    }
}

/// The plan with the robot's position at its start, and without the poses that are within `reach` of its two ends.
fn without_snapped_poses(robot: Pose, plan: &[Pose], reach: f64) -> Vec<Pose> {
    let Some((&goal, before_goal)) = plan.split_last() else { return Vec::new() };
    let is_far = |end: Pose| move |pose: &Pose| (pose.x - end.x).hypot(pose.y - end.y) >= reach;
    let between = &before_goal[before_goal.iter().position(is_far(robot)).unwrap_or(before_goal.len())..];
    let between = &between[..between.iter().rposition(is_far(goal)).map_or(0, |last| last + 1)];
    // The yaw stays the planner's. One that has no headings leaves it at zero, which must not be taken for reversing.
    let start = Pose { yaw: before_goal.first().map_or(0.0, |first| first.yaw), ..robot };
    [&[start], between, &[goal]].concat()
}
