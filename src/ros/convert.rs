//! Messages to core types and back. This is where messages are validated.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec2, DVec3};
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::{Point, Pose, PoseStamped, Quaternion, TransformStamped};
use r2r::lawnpath::msg::ShortcutReport;
use r2r::map_msgs::msg::OccupancyGridUpdate;
use r2r::nav_msgs::msg::{MapMetaData, OccupancyGrid, Path};
use r2r::std_msgs::msg::Header;

use crate::report::Report;
use crate::state::{self, Link, Map, Patch, Plan};
use crate::{Error, Grid, Status};

/// The cosine of the most that a map may be tilted: about 8 degrees.
const LEAST_UPRIGHT: f64 = 0.99;

pub fn map(message: OccupancyGrid) -> Result<Map, Error> {
    let MapMetaData { resolution, width, height, origin, .. } = message.info;
    let grid = Grid::new(height as usize, width as usize, message.data)?;
    // Many publishers leave the origin's quaternion all zeros.
    let turn = Some(quaternion(&origin.orientation))
        .filter(|turn| turn.length_squared() != 0.0)
        .unwrap_or_default()
        .normalize();
    let grid =
        grid.placed(resolution, (origin.position.x, origin.position.y), (turn * DVec3::X).truncate().to_angle())?;
    if (turn * DVec3::Z).z < LEAST_UPRIGHT {
        return Err(Error::new(
            Status::InvalidMap,
            "the map's origin is tilted or upside down; only a yaw is supported",
        ));
    }
    Ok(Map { header: header(message.header), grid: Arc::new(grid) })
}

pub fn patch(message: OccupancyGridUpdate) -> Patch {
    let OccupancyGridUpdate { x, y, width, height, .. } = message;
    Patch { header: header(message.header), x, y, width, height, values: message.data }
}

pub fn plan(message: Path) -> Plan {
    Plan {
        positions: message.poses.iter().map(|stamped| vector(&stamped.pose.position)).collect(),
        goal_orientation: message.poses.last().map(|goal| quaternion(&goal.pose.orientation)).unwrap_or_default(),
        header: header(message.header),
    }
}

pub fn link(message: TransformStamped) -> Link {
    let (shift, turn) = (message.transform.translation, quaternion(&message.transform.rotation));
    let shift = DVec3::new(shift.x, shift.y, shift.z);
    let is_rigid = shift.is_finite() && turn.length_squared().is_normal();
    let transform = is_rigid.then(|| DAffine3::from_rotation_translation(turn.normalize(), shift));
    Link { parent: message.header.frame_id, child: message.child_frame_id, transform }
}

/// A path's finite positions on the ground.
pub fn positions(path: &Path) -> Vec<DVec2> {
    path.poses.iter().map(|stamped| vector(&stamped.pose.position).truncate()).filter(|at| at.is_finite()).collect()
}

fn header(Header { stamp, frame_id }: Header) -> state::Header {
    state::Header { frame: frame_id, stamp: (stamp.sec, stamp.nanosec) }
}

pub fn vector(point: &Point) -> DVec3 {
    DVec3::new(point.x, point.y, point.z)
}

fn quaternion(turn: &Quaternion) -> DQuat {
    DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w)
}

pub fn header_message(header: &state::Header) -> Header {
    Header { frame_id: header.frame.clone(), stamp: Time { sec: header.stamp.0, nanosec: header.stamp.1 } }
}

pub fn point_message(DVec3 { x, y, z }: DVec3) -> Point {
    Point { x, y, z }
}

pub fn pose_message((position, DQuat { x, y, z, w }): state::Pose) -> Pose {
    Pose { position: point_message(position), orientation: Quaternion { x, y, z, w } }
}

pub fn path_message(header: &Header, poses: impl IntoIterator<Item = state::Pose>) -> Path {
    let stamped = |pose| PoseStamped { header: header.clone(), pose: pose_message(pose) };
    Path { header: header.clone(), poses: poses.into_iter().map(stamped).collect() }
}

pub fn map_message(header: Header, grid: &Grid, data: Vec<i8>) -> OccupancyGrid {
    let placement = grid.placement();
    let info = MapMetaData {
        map_load_time: header.stamp.clone(),
        resolution: grid.resolution() as f32,
        width: grid.cols() as u32,
        height: grid.rows() as u32,
        origin: pose_message((placement.origin.extend(0.0), DQuat::from_rotation_z(placement.heading.to_angle()))),
    };
    OccupancyGrid { header, info, data }
}

pub fn report_message(header: Header, report: &Report) -> ShortcutReport {
    let status = match report.status {
        Status::Ok => ShortcutReport::OK as u8,
        Status::TimedOut => ShortcutReport::TIMED_OUT as u8,
        Status::EmptyPlan => ShortcutReport::EMPTY_PLAN as u8,
        Status::NoMap => ShortcutReport::NO_MAP as u8,
        Status::InvalidMap => ShortcutReport::INVALID_MAP as u8,
        Status::InvalidPlan | Status::InvalidOptions => ShortcutReport::INVALID_PLAN as u8,
        Status::OffMap => ShortcutReport::OFF_MAP as u8,
        Status::Blocked | Status::Unreachable => ShortcutReport::BLOCKED as u8,
        Status::NoTransform => ShortcutReport::NO_TRANSFORM as u8,
    };
    ShortcutReport {
        header,
        status,
        message: report.message.clone(),
        fault_index: report.fault_index,
        input_poses: report.input_poses as u32,
        kept: report.kept.iter().map(|&pose| pose as u32).collect(),
        input_length: report.input_length,
        length: report.length,
        tight_legs: report.tight_legs as u32,
        max_deviation: report.max_deviation,
        compute_time: report.compute_time,
    }
}

#[cfg(test)]
#[path = "convert_tests.rs"]
mod tests;
