//! The sight test: a shortcut keeps its distance from every blocked cell, unless the plan came as close.

use std::ops::ControlFlow::{Break, Continue};

use super::Objection;
use crate::geometry::{Block, SLACK, Segment, Trail};
use crate::map::{CellLine, Index};
use crate::request::{Budget, Plan};

/// A shortcut that touches a blocked cell stays within this many cells of its stretch. Otherwise it could
/// cross a thin wall that the plan went round, hugging both sides.
const GRAZING_DEVIATION: f64 = 5.0;

const STEPS_AT_ONCE: usize = 8;

/// The test at `clearance` 0.
#[inline(always)]
pub fn clear_cell_line(index: &Index, line: CellLine) -> Result<(), Objection> {
    line.first_blocked(index).map_or(Ok(()), |step| Err(Objection::Blocked(step)))
}

/// The test at a `clearance` above 0.
pub struct Clearance<'a> {
    plan: &'a Plan<'a>,
    trail: &'a Trail<'a>,
    /// A large clearance can make one leg a long job.
    budget: &'a Budget<'a>,
    /// `clearance`, in cells.
    pub wanted: f64,
    /// The most that a step moves along an axis, in cells.
    longest_step: i32,
}

impl<'a> Clearance<'a> {
    pub fn new(plan: &'a Plan, trail: &'a Trail<'a>, budget: &'a Budget) -> Self {
        let steps = plan.rough_steps.iter().map(|&pose| (plan.cells[pose] - plan.cells[pose - 1]).abs().max_element());
        Self {
            plan,
            trail,
            budget,
            wanted: plan.in_cells(plan.options.clearance),
            longest_step: steps.fold(1, i32::max),
        }
    }

    /// Judges a leg that replaces the stretch between two poses.
    pub fn judge(&self, from: usize, to: usize, leg: Segment) -> Result<(), Objection> {
        let mut grazes = false;
        let objection = self.plan.index.sweep(leg, (self.wanted - SLACK).max(SLACK), |cell, distance| {
            let touches = distance < SLACK;
            grazes |= touches;
            let demand = if touches && self.plan.is_occupied(cell) {
                SLACK
            } else {
                self.stretch_distance(from, to, Block::cell(cell), self.wanted, distance + SLACK) - SLACK - 1e-12
            };
            if distance < demand {
                Break(Objection::TooNear(cell, demand))
            } else if self.budget.is_spent() {
                Break(Objection::Unproved)
            } else {
                Continue(())
            }
        });
        let (whole, stretch) = (self.plan.segment(from, to), &self.plan.points[from..=to]);
        let is_far = |&point| whole.distance_squared_to(point) > (GRAZING_DEVIATION + SLACK).powi(2);
        match objection {
            Break(objection) => Err(objection),
            Continue(()) if grazes && stretch.iter().any(is_far) => Err(Objection::Strays),
            Continue(()) => Ok(()),
        }
    }

    /// The distance from a stretch to a block, or `at_most` if that is less. The search stops at the first
    /// step within `near_enough`.
    pub fn stretch_distance(&self, from: usize, to: usize, block: Block, at_most: f64, near_enough: f64) -> f64 {
        // A step that comes nearer must end in these surroundings.
        let surroundings = |distance: f64| block.grown((distance + SLACK) as i32 + 1 + self.longest_step);
        let (mut nearest, mut around, mut end) = (at_most, surroundings(at_most), to + 1);
        while let Some(last) = self.trail.inside(from + 1, end, around).next() {
            // A few steps are tried whether or not they stay there. Their boxes rule out most, and quickly.
            end = (from + 1).max(last.saturating_sub(STEPS_AT_ONCE - 1));
            for step in self.plan.points[end - 1..=last].windows(2).rev() {
                if block.distance_squared_to_box(step[0], step[1]) < nearest * nearest {
                    nearest = nearest.min(Segment { start: step[0], end: step[1] }.distance_to_block(block));
                    if nearest <= near_enough {
                        return nearest;
                    }
                    around = surroundings(nearest);
                }
            }
        }
        nearest
    }
}
