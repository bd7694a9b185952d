//! What rviz draws of an answer.

use glam::{DQuat, DVec3};
use r2r::geometry_msgs::msg::Vector3;
use r2r::std_msgs::msg::{ColorRGBA, Header};
use r2r::visualization_msgs::msg::{Marker, MarkerArray};

use super::convert::{point_message, pose_message};
use crate::route::Drawing;
use crate::state::{Answer, Map};

const BLUE: [f32; 4] = [0.07, 0.35, 0.72, 1.0];
const MAGENTA: [f32; 4] = [0.85, 0.15, 0.6, 1.0];
const YELLOW: [f32; 4] = [0.95, 0.85, 0.1, 1.0];
const AMBER: [f32; 4] = [1.0, 0.7, 0.0, 1.0];
const RED: [f32; 4] = [0.88, 0.06, 0.13, 0.7];
const PURPLE: [f32; 4] = [0.55, 0.2, 0.75, 1.0];
const BLACK: [f32; 4] = [0.1, 0.1, 0.1, 1.0];
pub const WHITE: [f32; 4] = [1.0; 4];
/// Metres above the route, so that the map does not show through. Each later marker lies a little higher.
const LIFT: f64 = 0.03;
const LAYER: f64 = 0.002;
/// The length of an arrowhead, in metres.
const ARROW: f64 = 0.16;

/// The route, or the place of a refusal. Each array replaces the one before.
pub fn answer(answer: &Answer, map: Option<&Map>) -> MarkerArray {
    let frame = &answer.header.frame;
    // rviz clears only the namespace that is named, unless that is empty.
    let mut markers = vec![Marker { action: Marker::DELETEALL as i32, ..marker(frame, "", 0, DVec3::ONE, WHITE) }];
    match (&answer.outcome, map) {
        (Ok(route), Some(map)) => markers.extend(drawn(answer, &Drawing::new(route, &map.grid, &answer.task.options))),
        (Err(error), Some(map)) => markers.extend(error.place().map(|(x, y)| {
            let ball = marker(&map.frame, "refusal", Marker::SPHERE as i32, DVec3::splat(0.6), RED);
            Marker { pose: pose_message((DVec3::new(x, y, 0.0), DQuat::IDENTITY)), ..ball }
        })),
        (_, None) => {}
    }
    MarkerArray { markers }
}

/// A marker for each thing that the drawing has, in a namespace of its own.
fn drawn(answer: &Answer, drawing: &Drawing) -> Vec<Marker> {
    let (lines, dots) = (Marker::LINE_LIST as i32, Marker::SPHERE_LIST as i32);
    let kinds = Drawing::KINDS.map(|(kind, name, [red, green, blue])| {
        (
            name,
            lines,
            0.05,
            [red, green, blue, u8::MAX].map(|part| f32::from(part) / 255.0),
            drawing.lines(kind).concat(),
        )
    });
    let arrows = Drawing::KINDS.iter().flat_map(|kind| drawing.arrows(kind.0, ARROW));
    let arrows = arrows.flat_map(|[left, tip, right]| [left, tip, tip, right]).collect();
    let sides = drawing.body.iter().zip(drawing.body.iter().cycle().skip(1));
    let others = [
        ("backwards", lines, 0.05, MAGENTA, drawing.backwards.concat()),
        ("tight_legs", lines, 0.02, AMBER, drawing.tight_legs.concat()),
        ("skipped", lines, 0.05, RED, drawing.skipped.concat()),
        ("direction", lines, 0.025, BLACK, arrows),
        ("waypoints", dots, 0.1, BLUE, drawing.waypoints.clone()),
        ("sharp_turns", dots, 0.2, RED, drawing.sharp_turns.clone()),
        ("via_points", Marker::CUBE_LIST as i32, 0.25, PURPLE, drawing.via_points.clone()),
        ("body", lines, 0.03, BLACK, sides.flat_map(|(&from, &to)| [from, to]).collect()),
    ];
    let parts = [("uncut", lines, 0.03, YELLOW, drawing.uncut.concat())].into_iter().chain(kinds).chain(others);
    let shown = parts.filter(|part| !part.4.is_empty()).zip(0..).map(|((name, shape, size, colour, at), layer)| {
        let lift = DVec3::Z * (LIFT + LAYER * f64::from(layer));
        let points = at.into_iter().map(|position| point_message(answer.place(position) + lift)).collect();
        let size = size * if shape == lines { DVec3::X } else { DVec3::ONE };
        Marker { points, ..marker(&answer.header.frame, name, shape, size, colour) }
    });
    shown.collect()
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
