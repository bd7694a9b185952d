//! What rviz draws of an answer.

use glam::{DQuat, DVec3};
use r2r::geometry_msgs::msg::Vector3;
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

use super::convert::{point_message, pose_message};
use crate::route::Drawing;
use crate::state::{Answer, Map};

const BLUE: [f32; 4] = [0.07, 0.35, 0.72, 1.0];
const CYAN: [f32; 4] = [0.0, 0.75, 0.9, 1.0];
const AMBER: [f32; 4] = [1.0, 0.7, 0.0, 1.0];
const RED: [f32; 4] = [0.88, 0.06, 0.13, 0.7];
const PURPLE: [f32; 4] = [0.55, 0.2, 0.75, 1.0];
const BLACK: [f32; 4] = [0.1, 0.1, 0.1, 1.0];
pub const WHITE: [f32; 4] = [1.0; 4];
/// Metres above the route, so that the map does not show through.
const LIFT: DVec3 = DVec3::new(0.0, 0.0, 0.03);

/// The route, or the place of a refusal. Each array replaces the one before.
pub fn answer(answer: &Answer, map: Option<&Map>) -> MarkerArray {
    let frame = &answer.header.frame;
    // rviz clears only the namespace that is named, unless that is empty.
    let mut markers = vec![Marker { action: Marker::DELETEALL as i32, ..marker(frame, "", 0, DVec3::ONE, WHITE) }];
    match (&answer.outcome, map) {
        (Ok(route), Some(map)) => {
            let drawing = Drawing::new(route, &map.grid, &answer.task.options);
            let (lines, dots) = (Marker::LINE_LIST as i32, Marker::SPHERE_LIST as i32);
            let outline: Vec<_> = drawing.body.iter().chain(drawing.body.first()).copied().collect();
            let parts = [
                ("legs", lines, 0.06, BLUE, drawing.lines.as_flattened()),
                ("arcs", lines, 0.08, CYAN, drawing.arcs.as_flattened()),
                ("tight_legs", lines, 0.06, AMBER, drawing.tight_legs.as_flattened()),
                ("waypoints", dots, if drawing.arcs.is_empty() { 0.22 } else { 0.12 }, BLUE, &drawing.waypoints),
                ("sharp_turns", dots, 0.35, RED, &drawing.sharp_turns),
                ("via_points", Marker::CUBE_LIST as i32, 0.25, PURPLE, &drawing.via_points),
                ("body", Marker::LINE_STRIP as i32, 0.04, BLACK, &outline),
            ];
            markers.extend(parts.into_iter().filter(|part| !part.4.is_empty()).map(
                |(name, kind, size, colour, at)| {
                    let points = at.iter().map(|&position| point_message(answer.place(position) + LIFT)).collect();
                    let is_line = kind == lines || kind == Marker::LINE_STRIP as i32;
                    Marker {
                        points,
                        ..marker(frame, name, kind, size * if is_line { DVec3::X } else { DVec3::ONE }, colour)
                    }
                },
            ));
        }
        (Err(error), Some(map)) => markers.extend(error.place().map(|(x, y)| {
            let ball = marker(&map.frame, "refusal", Marker::SPHERE as i32, DVec3::splat(0.6), RED);
            Marker { pose: pose_message((DVec3::new(x, y, 0.0), DQuat::IDENTITY)), ..ball }
        })),
        (_, None) => {}
    }
    MarkerArray { markers }
}

/// Its stamp is zero, which tells rviz to use the latest transform.
pub fn marker(frame: &str, name: &str, type_: i32, size: DVec3, [red, green, blue, alpha]: [f32; 4]) -> Marker {
    Marker {
        header: Header { frame_id: frame.to_owned(), ..Header::default() },
        ns: name.to_owned(),
        type_,
        pose: pose_message((DVec3::ZERO, DQuat::IDENTITY)),
        scale: Vector3 { x: size.x, y: size.y, z: size.z },
        color: ColorRGBA { r: red, g: green, b: blue, a: alpha },
        ..Marker::default()
    }
}
