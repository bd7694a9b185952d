//! The shape test: a shortcut stays within `max_deviation` of the poses it replaces, and in their order.

use super::Objection;
use crate::geometry::SLACK;
use crate::request::Plan;

#[inline]
pub fn judge_shape(plan: &Plan, from: usize, to: usize) -> Result<(), Objection> {
    if plan.options.max_deviation == 0.0 {
        return Ok(());
    }
    let (leg, tolerance) = (plan.segment(from, to), plan.in_cells(plan.options.max_deviation) + SLACK);
    let direction = (leg.end - leg.start).normalize_or_zero();
    let (mut progress, mut leader) = (0.0, from);
    for (pose, &point) in (from..).zip(&plan.points[from..=to]) {
        let offset = point - leg.start;
        let along = offset.dot(direction);
        if along > progress {
            (progress, leader) = (along, pose);
        }
        let is_far = offset.length_squared() > tolerance.powi(2) && leg.distance_squared_to(point) > tolerance.powi(2);
        if progress - along > tolerance || is_far {
            return Err(Objection::OutOfShape([leader, pose]));
        }
    }
    Ok(())
}
