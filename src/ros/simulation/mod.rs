//! The two nodes that stand in for a robot.

mod grid_planner;
mod guard;
mod lawn_sim;
mod record;
mod scene;

pub use grid_planner::GridPlanner;
pub use lawn_sim::LawnSim;
pub use scene::view;

use glam::{DQuat, DVec2};

use super::convert;
use crate::geometry::Pose;
use crate::state;

const MAP_FRAME: &str = "map";

fn in_space(pose: Pose) -> state::Pose {
    (pose.point.extend(0.0), DQuat::from_rotation_z(pose.heading.to_angle()))
}

fn on_the_ground(pose: &r2r::geometry_msgs::msg::Pose) -> Pose {
    let (position, turn) = convert::pose(pose);
    let yaw = Some(state::yaw_of(turn)).filter(|yaw| yaw.is_finite());
    Pose { point: position.truncate(), heading: DVec2::from_angle(yaw.unwrap_or(0.0)) }
}
