//! The shape test: a shortcut stays within `max_deviation` of the poses it replaces, and in their order.

use super::Objection;
use crate::geometry::SLACK;
use crate::request::Plan;

#[inline]
pub fn judge(plan: &Plan, from: usize, to: usize) -> Result<(), Objection> {
    if plan.options.max_deviation == 0.0 {
        return Ok(());
    }
    let (leg, tolerance) = (plan.segment(from, to), plan.in_cells(plan.options.max_deviation) + SLACK);
    let direction = (leg.end - leg.start).normalize_or_zero();
    let mut progress = 0.0_f64;
    let follows = plan.points[from..=to].iter().all(|&point| {
        let along = (point - leg.start).dot(direction);
        progress = progress.max(along);
        progress - along <= tolerance && leg.distance_squared_to(point) <= tolerance.powi(2)
    });
    if follows { Ok(()) } else { Err(Objection::Strays) }
}
