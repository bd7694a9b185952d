//! The shape test: a shortcut stays within `max_deviation` of the poses it replaces, and in their order.

use super::Objection;
use crate::geometry::SLACK;
use crate::request::Plan;

/// Judges the leg between two poses against some of the poses of its stretch, in order. The test is all of them.
#[inline]
pub fn judge_shape(plan: &Plan, from: usize, to: usize, poses: impl Iterator<Item = usize>) -> Result<(), Objection> {
    if plan.options.max_deviation == 0.0 {
        return Ok(());
    }
    let (leg, tolerance) = (plan.segment(from, to), plan.in_cells(plan.options.max_deviation) + SLACK);
    let direction = (leg.end - leg.start).normalize_or_zero();
    let (mut progress, mut leader) = (0.0, from);
    for pose in poses {
        let along = (plan.points[pose] - leg.start).dot(direction);
        if along > progress {
            (progress, leader) = (along, pose);
        }
        if progress - along > tolerance || leg.distance_squared_to(plan.points[pose]) > tolerance.powi(2) {
            return Err(Objection::OutOfShape([leader, pose]));
        }
    }
    Ok(())
}
