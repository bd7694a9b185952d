//! A shortcut keeps its distance from every blocked cell, unless the plan came as close.

use std::ops::ControlFlow::{Break, Continue};

use super::{Clue, Rule, Shortcut, Verdict, Violation};
use crate::geometry::{Block, SLACK, Segment, Trail};
use crate::request::{Budget, Clearance, Plan};

/// A shortcut that touches a blocked cell stays within this many cells of its stretch. Otherwise it could
/// cross a thin wall that the plan went round, hugging both sides.
const GRAZING_DEVIATION: f64 = 5.0;

const STEPS_AT_ONCE: usize = 8;

/// The test at `clearance` 0.
pub struct ClearCellLine<'a>(&'a Plan<'a>);

impl<'a> Rule<'a> for ClearCellLine<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        Self(plan)
    }

    #[inline(always)]
    fn shortcut(&self, leg @ Shortcut { line, .. }: &Shortcut) -> Verdict {
        let blocked = match self.0.rules.clearance {
            Clearance::CellLine if leg.driven == 0.0 => line.first_blocked(&self.0.index),
            Clearance::CellLine => leg.steps_left().find(|&step| line.is_blocked(step, &self.0.index)),
            _ => None,
        };
        blocked.map_or(Ok(()), |step| Err(Violation::Blocked.at_cell(line.cell(step)).with(Clue::Step(step))))
    }
}

/// The test at a `clearance` above 0.
pub struct Sight<'a> {
    plan: &'a Plan<'a>,
    /// The plan's cells.
    pub trail: Trail<'a>,
    /// `clearance`, in cells. At 0 this rule has nothing to say.
    pub wanted: f64,
    /// The most that a step moves along an axis, in cells.
    longest_step: i32,
}

impl<'a> Rule<'a> for Sight<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let steps = plan.rough_steps.iter().map(|&pose| (plan.cells[pose] - plan.cells[pose - 1]).abs().max_element());
        let trail = Trail::new(&plan.cells, plan.grid.size());
        Self { plan, trail, wanted: plan.rules.clearance.distance(), longest_step: steps.fold(1, i32::max) }
    }

    #[inline(always)]
    fn shortcut(&self, leg: &Shortcut) -> Verdict {
        if self.wanted > 0.0 { self.judge(leg) } else { Ok(()) }
    }
}

impl Sight<'_> {
    fn judge(&self, leg @ &Shortcut { from, to, .. }: &Shortcut) -> Verdict {
        let (mut grazes, mut excuse) = (false, to);
        let fault = self.plan.index.sweep(leg.rest(self.plan), (self.wanted - SLACK).max(SLACK), |cell, distance| {
            let touches = distance < SLACK;
            grazes |= touches;
            let demand = if touches && self.plan.is_occupied(cell) {
                SLACK
            } else if self.plan.keeps_clear_of(cell) {
                self.wanted - SLACK - 1e-12
            } else if self.is_excused_near(&mut excuse, leg, Block::cell(cell), distance + SLACK) {
                0.0
            } else {
                let nearest = self.nearest_step(from, to, Block::cell(cell), self.wanted, distance + SLACK);
                excuse = nearest.1;
                nearest.0 - SLACK - 1e-12
            };
            if distance < demand {
                Break(Violation::TooNear.at_cell(cell).with(Clue::Demand(cell, demand)))
            } else if leg.budget.is_some_and(Budget::is_spent) {
                Break(Violation::Unproved.at_cell(cell))
            } else {
                Continue(())
            }
        });
        let (whole, stretch) = (self.plan.segment(from, to), &self.plan.points[from..=to]);
        let is_far = |&&point: &&_| whole.distance_squared_to(point) > (GRAZING_DEVIATION + SLACK).powi(2);
        let strays = || Some(Violation::Strays.at(*grazes.then(|| stretch.iter().find(is_far))??));
        fault.break_value().or_else(strays).map_or(Ok(()), Err)
    }

    /// Whether the stretch comes within a distance of a block, as far as a walk downhill from one of its poses shows.
    /// Cells that follow each other are mostly excused by the same few poses.
    fn is_excused_near(&self, pose: &mut usize, leg: &Shortcut, block: Block, within: f64) -> bool {
        let squared = |pose: usize| block.distance_squared_to(self.plan.points[pose]);
        let mut least = squared(*pose);
        while least > within * within && *pose < leg.to && squared(*pose + 1) < least {
            (*pose, least) = (*pose + 1, squared(*pose + 1));
        }
        while least > within * within && *pose > leg.from && squared(*pose - 1) < least {
            (*pose, least) = (*pose - 1, squared(*pose - 1));
        }
        let mut steps = (*pose).max(leg.from + 1)..=leg.to.min(*pose + 1);
        least <= within * within
            || steps.any(|step| self.plan.segment(step - 1, step).distance_to_block(block) <= within)
    }

    /// The distance from a stretch to a block, or `at_most` if that is less. The search stops at the first
    /// step within `near_enough`.
    pub fn stretch_distance(&self, from: usize, to: usize, block: Block, at_most: f64, near_enough: f64) -> f64 {
        self.nearest_step(from, to, block, at_most, near_enough).0
    }

    /// The same, with the pose that the nearest step leads to.
    fn nearest_step(&self, from: usize, to: usize, block: Block, at_most: f64, near_enough: f64) -> (f64, usize) {
        // A step that comes nearer must end in these surroundings.
        let surroundings = |distance: f64| block.grown((distance + SLACK) as i32 + 1 + self.longest_step);
        let (mut nearest, mut around, mut end) = ((at_most, to), surroundings(at_most), to + 1);
        while let Some(last) = self.trail.inside(from + 1, end, around).next() {
            // A few steps are tried whether or not they stay there. Their boxes rule out most, and quickly.
            end = (from + 1).max(last.saturating_sub(STEPS_AT_ONCE - 1));
            for (number, step) in self.plan.points[end - 1..=last].windows(2).enumerate().rev() {
                if block.distance_squared_to_box(step[0], step[1]) < nearest.0 * nearest.0 {
                    let distance = Segment { start: step[0], end: step[1] }.distance_to_block(block);
                    nearest = if distance < nearest.0 { (distance, end + number) } else { nearest };
                    if nearest.0 <= near_enough {
                        return nearest;
                    }
                    around = surroundings(nearest.0);
                }
            }
        }
        nearest
    }
}
