//! What rviz draws of the simulation. It is all in the map's frame, so no marker can come before its transform.

use glam::{DQuat, DVec2, DVec3};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

use super::MAP_FRAME;
use crate::geometry;
use crate::map::Grid;
use crate::ros::convert::{point_message, pose_message};
use crate::ros::markers::{WHITE, marker};
use crate::sim::{BODY_RADIUS, Chassis, Lawn, RECTANGLE, TUFT};

const ORANGE: [f32; 4] = [0.95, 0.35, 0.05, 1.0];
const GRASS: [f32; 4] = [0.25, 0.62, 0.2, 0.8];
/// The height of the caption's letters, and of the room for its lines, as shares of the map's larger side.
const LETTERS: f64 = 0.018;
const CAPTION: f64 = 0.08;

fn part(name: &str, shape: i32, size: DVec3, colour: [f32; 4], (centre, height): (DVec2, f64), yaw: f64) -> Marker {
    let pose = pose_message((centre.extend(height), DQuat::from_rotation_z(yaw)));
    Marker { pose, ..marker(MAP_FRAME, name, shape, size, colour) }
}

/// The mower's body and its nose.
pub fn mower(lawn: &Lawn) -> MarkerArray {
    let (pose, yaw, (low, high)) = (lawn.mower.pose, lawn.mower.yaw(), RECTANGLE);
    let (shape, size, middle) = match lawn.chassis {
        Chassis::Disc => (Marker::CYLINDER as i32, DVec2::splat(2.0 * BODY_RADIUS), DVec2::ZERO),
        Chassis::Rectangle => (Marker::CUBE as i32, high - low, low.midpoint(high)),
    };
    let nose = DVec3::new(middle.x + size.x / 2.0, 0.08, 0.08);
    let markers = vec![
        part("body", shape, size.extend(0.2), ORANGE, (pose.place(middle), 0.15), yaw),
        part("nose", Marker::ARROW as i32, nose, WHITE, (pose.point, 0.3), yaw),
    ];
    MarkerArray { markers }
}

/// The grass that still stands, and a caption above the map.
pub fn lawn(lawn: &Lawn) -> MarkerArray {
    let (map, log) = (lawn.garden.map(), &lawn.logbook);
    let (low, high) = bounds(map);
    let (centre, extent) = (low.midpoint(high), (high - low).max_element());
    let text = format!("{log}\n2D Goal Pose sends the mower somewhere. Publish Point drops a bed.");
    let above = DVec2::new(centre.x, high.y + CAPTION / 2.0 * extent);
    let letters = DVec3::new(0.4, 0.0, 1.0) * LETTERS * extent;
    let points = log.grass.uncut_runs().flatten().map(|at| point_message(at.extend(0.005))).collect();
    let markers = vec![
        Marker { points, ..marker(MAP_FRAME, "grass", Marker::LINE_LIST as i32, DVec3::X * TUFT, GRASS) },
        Marker { text, ..part("caption", Marker::TEXT_VIEW_FACING as i32, letters, WHITE, (above, 0.5), 0.0) },
    ];
    MarkerArray { markers }
}

/// The centre and the size of a view that holds a map and its caption.
pub fn view(map: &Grid) -> (DVec2, DVec2) {
    let (low, high) = bounds(map);
    let high = high + DVec2::Y * CAPTION * (high - low).max_element();
    (low.midpoint(high), high - low)
}

fn bounds(map: &Grid) -> (DVec2, DVec2) {
    let corners = geometry::corners_of((DVec2::ZERO, map.size().as_dvec2()));
    geometry::bounds(corners.map(|corner| map.placement().to_world(corner).into()))
}
