//! A `nav_msgs/Path` as `ros2 topic echo` prints it.

use serde::Deserialize;

use super::heading::yaw_of;
use super::{Axes, RouteFile};
use crate::formats::yaml_options;

#[derive(Deserialize)]
struct Path {
    #[serde(default)]
    header: Header,
    poses: Vec<PoseStamped>,
}

#[derive(Default, Deserialize)]
struct Header {
    frame_id: Option<String>,
}

#[derive(Deserialize)]
struct PoseStamped {
    pose: Pose,
}

#[derive(Deserialize)]
struct Pose {
    position: Point,
    orientation: Option<Quaternion>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Quaternion {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

pub fn parse(text: &str) -> Result<RouteFile, String> {
    let is_ellipsis = |line: &str| matches!(line.trim(), "- '...'" | "- ...");
    if let Some(line) = text.lines().position(is_ellipsis) {
        return Err(format!("line {}: ros2 topic echo truncated the plan; run it with --full-length", line + 1));
    }
    // Echo may print notices before the message. Their lines are kept, blank, so that line numbers hold.
    let notices = text.lines().take_while(|line| !line.starts_with("header:") && !line.starts_with("poses:")).count();
    let message = "\n".repeat(notices) + text.splitn(notices + 1, '\n').last().unwrap_or_default();

    let paths: Vec<Path> =
        serde_saphyr::from_str_multiple_with_options(&message, yaml_options()).map_err(|e| e.to_string())?;
    let [path] = <[Path; 1]>::try_from(paths)
        .map_err(|paths| format!("this holds {} plans; run ros2 topic echo with --once", paths.len()))?;
    let mut route = RouteFile { frame: Some(path.header.frame_id.unwrap_or_default()), ..RouteFile::new(Axes::Xy) };
    for PoseStamped { pose: Pose { position, orientation } } in path.poses {
        let yaw = orientation.map_or(f64::NAN, |Quaternion { x, y, z, w }| yaw_of([x, y, z, w]));
        route.push((position.x, position.y), yaw)?;
    }
    Ok(route)
}
