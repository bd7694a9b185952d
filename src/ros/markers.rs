//! What rviz draws.

use glam::{DQuat, DVec3};
use r2r::geometry_msgs::msg::Vector3;
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

use super::convert::{point_message, pose_message};
use crate::sim::BODY_RADIUS;
use crate::state::Answer;

const BLUE: [f32; 4] = [0.07, 0.35, 0.72, 1.0];
const AMBER: [f32; 4] = [1.0, 0.7, 0.0, 1.0];
const RED: [f32; 4] = [0.88, 0.06, 0.13, 0.7];
const GREEN: [f32; 4] = [0.2, 0.65, 0.3, 1.0];
const WHITE: [f32; 4] = [1.0; 4];
/// Metres above the route, so that the map does not show through.
const LIFT: DVec3 = DVec3::new(0.0, 0.0, 0.03);

/// The legs and waypoints, or the place of a refusal. Each array replaces the one before.
pub fn answer(answer: &Answer, map_frame: &str) -> MarkerArray {
    let frame = &answer.header.frame;
    let mut markers = vec![Marker { action: Marker::DELETEALL as i32, ..marker(frame, "all", 0, DVec3::ONE, WHITE) }];
    match &answer.outcome {
        Ok(thinned) => {
            let waypoints: Vec<_> =
                thinned.kept.iter().map(|&pose| point_message(answer.plan.positions[pose] + LIFT)).collect();
            let legs = |name, colour, are_tight: bool| {
                let legs = waypoints.windows(2).enumerate();
                let chosen = legs.filter(|(leg, _)| thinned.tight_legs.binary_search(leg).is_ok() == are_tight);
                let points = chosen.flat_map(|(_, ends)| ends.iter().cloned()).collect();
                Marker { points, ..marker(frame, name, Marker::LINE_LIST as i32, DVec3::X * 0.06, colour) }
            };
            let lines = [legs("legs", BLUE, false), legs("tight_legs", AMBER, true)];
            markers.extend(lines.into_iter().filter(|lines| !lines.points.is_empty()));
            let dots = marker(frame, "waypoints", Marker::SPHERE_LIST as i32, DVec3::splat(0.22), BLUE);
            markers.push(Marker { points: waypoints, ..dots });
        }
        Err(error) => markers.extend(error.place().map(|(x, y)| {
            let ball = marker(map_frame, "refusal", Marker::SPHERE as i32, DVec3::splat(0.6), RED);
            Marker { pose: pose_message((DVec3::new(x, y, 0.0), DQuat::IDENTITY)), ..ball }
        })),
    }
    MarkerArray { markers }
}

/// The mower's body and its nose, which follow its frame.
pub fn mower(frame: &str) -> MarkerArray {
    let part = |name, shape, size, colour, at| Marker {
        pose: pose_message((at, DQuat::IDENTITY)),
        frame_locked: true,
        ..marker(frame, name, shape, size, colour)
    };
    let body = DVec3::new(2.0 * BODY_RADIUS, 2.0 * BODY_RADIUS, 0.2);
    let markers = vec![
        part("body", Marker::CYLINDER as i32, body, GREEN, DVec3::Z * 0.1),
        part("nose", Marker::ARROW as i32, DVec3::new(BODY_RADIUS, 0.08, 0.08), WHITE, DVec3::Z * 0.25),
    ];
    MarkerArray { markers }
}

/// Its stamp is zero, which tells rviz to use the latest transform.
fn marker(frame: &str, name: &str, type_: i32, size: DVec3, [red, green, blue, alpha]: [f32; 4]) -> Marker {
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
