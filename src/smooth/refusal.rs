//! Says why no route was found: where, with what part of the body, and what would help.

use glam::DVec2;

use crate::error::{Error, Status};
use crate::geometry::{Pose, Stroke};
use crate::request::Plan;
use crate::rule::moved::{Body, Promises};

/// The worst contact, or the first turn under `min_turning_radius`, of the best route that was found.
pub fn explain(promises: &Promises, strokes: &[Stroke], docks: &[Pose]) -> Option<Error> {
    let plan = promises.plan;
    let least = plan.in_cells(plan.options.min_turning_radius);
    let contact = worst_contact(promises, strokes, docks);
    let (stroke, place, fault, advice) = if let Some((stroke, body)) = contact.as_ref().zip(promises.body.as_ref()) {
        let (pose, cell) = first_touch(promises, stroke, docks)?;
        let place = cell.as_dvec2() + 0.5;
        let obstacle = match plan.grid.contains(cell) {
            false => "the edge of the map",
            true if plan.is_occupied(cell) => "an occupied cell",
            true => "an unknown cell",
        };
        let fault = format!("the body does not fit: its {} would touch {obstacle}", part_of(body, pose.locate(place)));
        (stroke, place, fault, advice_for_body(plan))
    } else {
        let stroke = strokes.iter().find(|stroke| stroke.curve.radius() < least)?;
        let fault = format!("there is no room to turn at min_turning_radius ({} m)", plan.options.min_turning_radius);
        (stroke, stroke.curve.at(0.5).point, fault, "Plan with wider turns, or lower min_turning_radius".to_owned())
    };

    let pose = plan.request.first_index + nearest_pose(plan, strokes, stroke, place);
    let message = format!("the plan is blocked: {fault} at {}, near pose {pose}. {advice}", plan.show(place));
    Some(Error::new(Status::Blocked, message).at_index(pose).at_place(plan.grid.placement().to_world(place)))
}

/// The short part of the route that touches with the least room. One place that is too narrow leaves other contacts
/// unmended, and those are not the cause.
fn worst_contact(promises: &Promises, strokes: &[Stroke], docks: &[Pose]) -> Option<Stroke> {
    let (body, touches) = (promises.body.as_ref()?, |stroke: &Stroke| promises.contact(stroke, docks).is_some());
    let reach = body.outline.reach();
    let room = |stroke: &Stroke| body.index.nearest(&stroke.curve, reach).map_or(reach, |nearest| nearest.1);
    let parts = strokes.iter().copied().filter(touches).flat_map(|stroke| {
        stroke
            .curve
            .split((stroke.curve.length / (2.0 * reach + 4.0)) as usize + 1)
            .map(move |curve| Stroke { curve, ..stroke })
    });
    parts.filter(touches).map(|part| (room(&part), part)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|worst| worst.1)
}

/// The body's pose as it first touches, and the cell that it touches.
fn first_touch(promises: &Promises, stroke: &Stroke, docks: &[Pose]) -> Option<(Pose, glam::IVec2)> {
    let (mut clear, mut touching, mut cell) = (0.0, 1.0, promises.contact(stroke, docks)?.cell);
    for _ in 0..20 {
        let middle = f64::midpoint(clear, touching);
        match promises.contact(&Stroke { curve: stroke.curve.part(0.0, middle), ..*stroke }, docks) {
            Some(contact) => (touching, cell) = (middle, contact.cell),
            None => clear = middle,
        }
    }
    Some((stroke.body_at(touching), cell))
}

/// Names the part of the outline that faces a place, which is given in the body's frame.
fn part_of(body: &Body, place: DVec2) -> String {
    let (low, high) = body.outline.bounds();
    let share = (place - low) / (high - low);
    let third = |share: f64, names: [&'static str; 3]| names[usize::from(share > 0.15) + usize::from(share > 0.85)];
    match (third(share.x, ["rear", "", "front"]), third(share.y, ["right", "", "left"])) {
        ("", "") => "middle".to_owned(),
        (end, "") => end.to_owned(),
        ("", side) => format!("{side} side"),
        (end, side) => format!("{end} {side} corner"),
    }
}

fn advice_for_body(plan: &Plan) -> String {
    let options = plan.options;
    let limits = [
        (options.max_deviation > 0.0, ", or raise max_deviation"),
        (options.min_turning_radius > 0.0, ", or lower min_turning_radius"),
        (options.cost_tolerance < 100 && plan.index.has_costs, ", or raise cost_tolerance"),
    ];
    limits
        .into_iter()
        .filter(|limit| limit.0)
        .fold("Plan with more clearance".to_owned(), |advice, limit| advice + limit.1)
}

fn nearest_pose(plan: &Plan, strokes: &[Stroke], stroke: &Stroke, place: DVec2) -> usize {
    let next = strokes.iter().map(|other| other.plan_index).find(|&pose| pose > stroke.plan_index);
    let distance = |pose: &usize| plan.points[*pose].distance_squared(place);
    (stroke.plan_index..=next.unwrap_or(plan.goal())).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}
