//! What the node says about a plan. The route is made in the map's frame, and is given back in the plan's.

use std::sync::Arc;
use std::time::Duration;

use glam::{DAffine2, DAffine3, DMat2, DQuat, DVec2, DVec3};

use super::messages::{Header, Pose, Task};
use super::world::carry_yaw;
use crate::error::Error;
use crate::geometry::direction;
use crate::map::Grid;
use crate::route::{Piece, PlanarPose, Report, Route, TimedPose};

#[derive(Clone, Debug)]
pub struct Answer {
    pub task: Task,
    pub header: Header,
    pub outcome: Result<Arc<Route>, Error>,
    /// From the plan's frame to the route's.
    pub to_map: DAffine3,
    pub took: Duration,
}

impl Answer {
    pub fn route(&self) -> Option<&Route> {
        self.outcome.as_deref().ok()
    }

    /// `grid` is the map on which to measure the least clearance.
    pub fn report(&self, grid: Option<&Grid>) -> Report {
        let plan = &self.task.plan;
        let mut report = Report::new(plan.skipped + plan.positions.len(), self.outcome.as_deref(), grid, self.took);
        report
            .skipped
            .iter_mut()
            .for_each(|part| (part.from, part.to) = (part.from + plan.skipped, part.to + plan.skipped));
        report.kept.iter_mut().for_each(|pose| *pose += plan.skipped);
        for piece in &mut report.pieces {
            let (position, yaw) = self.in_plan_frame(piece.start, piece.plan_index);
            *piece = Piece {
                start: PlanarPose { x: position.x, y: position.y, yaw },
                plan_index: piece.plan_index + plan.skipped,
                ..*piece
            };
        }
        report
    }

    /// None for a refusal.
    pub fn waypoints(&self) -> Vec<Pose> {
        self.route().map_or(vec![], |route| self.poses(route, (0..route.kept.len()).map(|waypoint| (waypoint, 0.0))))
    }

    /// None for a refusal.
    pub fn dense(&self) -> Vec<Pose> {
        self.route().map_or(vec![], |route| self.poses(route, route.dense_places().into_iter()))
    }

    /// Empty for a refusal, and for a route that is not timed.
    pub fn trajectory(&self) -> Vec<TimedPose> {
        let timed = |timed: &TimedPose| {
            let (position, yaw) = self.in_plan_frame(timed.pose, 0);
            TimedPose { pose: PlanarPose { x: position.x, y: position.y, yaw }, ..*timed }
        };
        self.route().map_or(vec![], |route| route.trajectory.iter().map(timed).collect())
    }

    /// Takes each pose as the waypoint before it, and the fraction of the way to the next.
    fn poses(&self, route: &Route, places: impl Iterator<Item = (usize, f64)>) -> Vec<Pose> {
        let waypoints = route.waypoints().into_iter().zip(&route.kept);
        let waypoints: Vec<_> = waypoints.map(|(waypoint, &pose)| self.in_plan_frame(waypoint, pose)).collect();
        let arrival = route.legs.iter().rposition(|leg| leg.length != 0.0 || leg.turn != 0.0).map_or(0, |leg| leg + 1);
        let at_the_goal = if route.has_goal_orientation {
            self.task.plan.goal_orientation
        } else {
            about_z(waypoints[waypoints.len() - 1].1)
        };
        let pose = |(number, fraction): (usize, f64)| {
            let (start, yaw) = waypoints[number];
            if number >= arrival && fraction == 0.0 {
                return (start, at_the_goal);
            }
            // Halved, so that heights of opposite sign cannot overflow.
            let on_chord = (start / 2.0 + (waypoints[number + 1].0 / 2.0 - start / 2.0) * fraction) * 2.0;
            let (position, yaw) = match route.legs[number] {
                _ if number >= arrival => return (on_chord, at_the_goal),
                _ if fraction == 0.0 => (start, yaw),
                Piece { turn: 0.0, .. } => (on_chord, yaw),
                arc => self.in_plan_frame(arc.at(fraction), arc.plan_index),
            };
            (position, about_z(yaw))
        };
        places.map(pose).collect()
    }

    /// A position beside the route, in the plan's frame.
    pub fn place(&self, (x, y): (f64, f64)) -> DVec3 {
        let height = self.task.plan.positions[0].z;
        on_the_ground(self.to_map, height).inverse().transform_point2(DVec2::new(x, y)).extend(height)
    }

    /// A place on the route, at the height of the pose that it stands for. That pose itself comes back unchanged.
    fn in_plan_frame(&self, PlanarPose { x, y, yaw }: PlanarPose, pose: usize) -> (DVec3, f64) {
        // A route that is kept from an earlier goal numbers the poses of that goal's plan.
        let own = self.task.plan.positions[pose.min(self.task.plan.positions.len() - 1)];
        let offset = DVec2::new(x, y) - self.to_map.transform_point3(own).truncate();
        let offset = Some(on_the_ground(self.to_map, 0.0).matrix2.inverse() * offset).filter(|by| by.is_finite());
        (own + offset.unwrap_or_default().extend(0.0), carry_yaw(self.to_map.inverse(), yaw))
    }

    /// What takes the route to the map, now that its plan's frame lies there by `to_map`. `None` if it has not moved.
    pub(super) fn drift(&self, to_map: DAffine3) -> Option<DAffine2> {
        drift(self.to_map, to_map, self.task.plan.positions[0].z)
    }
}

/// How positions at a height move on the map when their frame does. `None` if it has not.
pub fn drift(before: DAffine3, now: DAffine3, height: f64) -> Option<DAffine2> {
    (now != before).then(|| on_the_ground(now, height) * on_the_ground(before, height).inverse())
}

fn about_z(yaw: f64) -> DQuat {
    let half = direction(yaw / 2.0);
    DQuat::from_xyzw(0.0, 0.0, half.y, half.x)
}

/// What a transform does to the x and y of positions at one height.
pub fn on_the_ground(transform: DAffine3, height: f64) -> DAffine2 {
    let matrix = DMat2::from_cols(transform.matrix3.x_axis.truncate(), transform.matrix3.y_axis.truncate());
    DAffine2::from_mat2_translation(matrix, transform.transform_point3(DVec3::Z * height).truncate())
}
