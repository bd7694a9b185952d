//! r2r's messages to the state's, and back. Nothing is decided here.

use glam::{DQuat, DVec2, DVec3};
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::{Point, Pose, PoseArray, PoseStamped, Quaternion};
use r2r::lawnpath::msg::{self, Route, ShortcutReport, Trajectory};
use r2r::map_msgs::msg::OccupancyGridUpdate;
use r2r::nav_msgs::msg::{MapMetaData, OccupancyGrid, Path};
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;

use crate::error::{Error, Status};
use crate::map::Grid;
use crate::route::{Piece, PlanarPose, Report, TimedPose};
use crate::state::{self, Link, Map, Patch, PlanMessage, Stamp, ViaPoints};

pub fn map(OccupancyGrid { header, info, data }: OccupancyGrid) -> Result<Map, Error> {
    Map::new(&header.frame_id, (info.width, info.height), info.resolution, pose(&info.origin), data)
}

#[cfg(feature = "nav2")]
pub fn costmap(
    r2r::nav2_msgs::msg::Costmap { header, metadata, data }: r2r::nav2_msgs::msg::Costmap,
) -> Result<Map, Error> {
    let values = data.into_iter().map(crate::map::from_nav2_cost).collect();
    Map::new(&header.frame_id, (metadata.size_x, metadata.size_y), metadata.resolution, pose(&metadata.origin), values)
}

pub fn patch(message: OccupancyGridUpdate) -> Patch {
    let OccupancyGridUpdate { x, y, width, height, .. } = message;
    Patch { header: header(&message.header), x, y, width, height, values: message.data }
}

pub fn plan(path: &Path) -> PlanMessage {
    PlanMessage::new(header(&path.header), path.poses.iter().map(|one| (&*one.header.frame_id, pose(&one.pose))))
}

pub fn via_points(message: PoseArray) -> ViaPoints {
    ViaPoints {
        positions: message.poses.iter().map(|one| vector(&one.position)).collect(),
        frame: message.header.frame_id,
    }
}

pub fn links(message: &TFMessage, is_static: bool) -> Vec<Link> {
    let links = message.transforms.iter().filter_map(|link| {
        let (shift, turn) = (&link.transform.translation, quaternion(&link.transform.rotation));
        Link::new(&header(&link.header), &link.child_frame_id, (DVec3::new(shift.x, shift.y, shift.z), turn), is_static)
    });
    links.collect()
}

/// A path's finite positions on the ground.
pub fn positions(path: &Path) -> Vec<DVec2> {
    path.poses.iter().map(|stamped| vector(&stamped.pose.position).truncate()).filter(|at| at.is_finite()).collect()
}

pub fn stamp(header: &Header) -> Stamp {
    (header.stamp.sec, header.stamp.nanosec)
}

fn header(header: &Header) -> state::Header {
    state::Header { frame: header.frame_id.clone(), stamp: stamp(header) }
}

pub fn pose(pose: &Pose) -> state::Pose {
    (vector(&pose.position), quaternion(&pose.orientation))
}

/// A trajectory's poses, or none if any is not finite.
pub fn trajectory(trajectory: &Trajectory) -> Vec<TimedPose> {
    let timed = |&msg::TimedPose { time, pose: msg::PlanarPose { x, y, yaw }, speed, curvature, blade }| {
        let is_finite = [time, x, y, yaw, speed, curvature].iter().all(|number| number.is_finite());
        is_finite.then_some(TimedPose { time, pose: PlanarPose { x, y, yaw }, speed, curvature, blade })
    };
    trajectory.poses.iter().map(timed).collect::<Option<_>>().unwrap_or_default()
}

pub fn trajectory_message(header: Header, poses: &[TimedPose]) -> Trajectory {
    let timed = |&TimedPose { time, pose, speed, curvature, blade }: &TimedPose| msg::TimedPose {
        time,
        pose: planar_message(pose),
        speed,
        curvature,
        blade,
    };
    Trajectory { header, poses: poses.iter().map(timed).collect() }
}

fn planar_message(PlanarPose { x, y, yaw }: PlanarPose) -> msg::PlanarPose {
    msg::PlanarPose { x, y, yaw }
}

pub fn route_message(header: Header, report: &Report) -> Route {
    let piece = |&Piece { start, length, turn, plan_index, .. }: &Piece| msg::Piece {
        start: planar_message(start),
        length,
        turn,
        plan_index: plan_index as u32,
    };
    Route {
        header,
        pieces: report.pieces.iter().map(piece).collect(),
        sharp_turns: report.sharp_turns as u32,
        least_clearance: report.least_clearance,
        turning: report.turning,
    }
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

#[test]
fn a_map_survives_the_trip_through_its_message() {
    let grid = "..#\n?..".parse::<Grid>().unwrap().placed(0.05, (500_000.0, -3.0), 2.5).unwrap();
    let message = map_message(Header::default(), &grid, grid.values().to_vec());
    assert_eq!(map(message).unwrap().grid.cell_at(grid.centre((1, 2))), Some((1, 2)));
}
