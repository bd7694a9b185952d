//! The shadows that hold under the whole rule, where the plan's own poses may excuse a wall.

use std::cell::{Cell, OnceCell};

use glam::DVec2;

use super::shadow::shadow;
use super::sieve::{CellSieve, Sifted};
use crate::geometry::{Bearing, Block, SLACK};
use crate::map::{CellLine, cost_of};
use crate::rule::{Checker, NEAR, Violation};

pub struct Walls<'a> {
    checker: &'a Checker<'a>,
    pub bare: CellSieve<'a>,
    /// The farthest that a leg can be from a wall which its cell line crosses, as poses are off their centres.
    off_centre: OnceCell<f64>,
    /// The poses whose step may cross a wall, and so leave a shadow without leaving its angle.
    breaks: Vec<usize>,
    /// Those whose step may cross a wall of costs, which never holds a pose.
    costly_breaks: Vec<usize>,
}

impl<'a> Walls<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let (plan, index) = (checker.plan, &*checker.plan.index);
        let step = |pose: usize| CellLine::new(plan.cells[pose - 1], plan.cells[pose]);
        let is_too_costly = |pose: usize| {
            let verdict = || checker.costs.judge_line(pose - 1, pose, step(pose));
            step(pose).steps > 1
                && checker.costs.matter
                && verdict().is_err_and(|fault| fault.violation == Violation::TooCostly)
        };
        let rough_steps = || plan.rough_steps.iter().copied();
        Self {
            checker,
            bare: CellSieve { index, cells: &plan.cells },
            off_centre: OnceCell::new(),
            breaks: rough_steps().filter(|&pose| step(pose).first_blocked(index).is_some()).collect(),
            costly_breaks: rough_steps().filter(|&pose| is_too_costly(pose)).collect(),
        }
    }

    /// Whether any blocked cell on a cell line forbids the leg: by sight, or by costing too much.
    pub fn cell_line_decides(&self, from: usize, to: usize) -> bool {
        let (index, costs) = (self.bare.index, &self.checker.costs);
        self.checker.sight.wanted == 0.0
            || (!index.has_blocked_unknown()
                && costs.matter
                && costs.ceiling(from, to) < index.blocking.threshold.into())
    }

    /// Takes a leg for which the [cell line decides](Self::cell_line_decides), and a step of it that is blocked.
    pub fn behind_blocked(&self, from: usize, to: usize, step: i32) -> Sifted {
        Sifted::behind(self.bare.shadow(&self.bare.line(from, to), step), to, last_up_to(&self.breaks, to))
    }

    /// The exact test of clearance is slow, and a wall across the cell line often settles it.
    #[inline(never)]
    pub fn reject(&self, from: usize, to: usize) -> Option<Sifted> {
        let (index, line) = (self.bare.index, self.bare.line(from, to));
        let step = line.first_blocked(index)?;
        if self.cell_line_decides(from, to) {
            return Some(self.behind_blocked(from, to, step));
        }
        let is_known = self.checker.plan.grid.at(line.cell(step)) >= 0;
        let by_cost = || (is_known && self.checker.costs.matter).then(|| self.behind_costs(from, to, step))?;
        by_cost().or_else(|| self.behind_distant(from, to, line.deep_in(step, |step| line.is_blocked(step, index))))
    }

    /// A wall that the stretch does not come near forbids every leg whose cell line crosses it.
    fn behind_distant(&self, from: usize, to: usize, step: i32) -> Option<Sifted> {
        let (index, line, excuse) = (self.bare.index, self.bare.line(from, to), self.off_centre() + 2.0 * SLACK);
        let sight = &self.checker.sight;
        if sight.wanted <= excuse {
            return None;
        }
        let is_far = |wall| sight.stretch_distance(from, to, wall, excuse + SLACK, excuse) > excuse;
        let wall = |bearing: Bearing, length| Block::spanning(bearing.cell(0), bearing.cell(length));
        let extent = Cell::new(Block::cell(line.cell(step)));
        let any_run = |bearing| {
            let length = index.blocked_run(bearing);
            extent.set(extent.get().union(wall(bearing, length)));
            Some(length)
        };
        let far_run = |bearing| Some(index.blocked_run(bearing)).filter(|&length| is_far(wall(bearing, length)));
        // One question about all the walls together usually does.
        let whole = shadow(&line, step, &any_run)?;
        let wedge = if is_far(extent.get()) { whole } else { shadow(&line, step, &far_run)? };
        Some(Sifted::Hidden(wedge, 0))
    }

    /// Cells that no pose of the stretch excuses are a wall too. `None` if the one at this step is excused.
    #[inline(never)]
    pub fn behind_costs(&self, from: usize, to: usize, step: i32) -> Option<Sifted> {
        /// The longer a wall is, the more poses may excuse it. A longer one than these would hide little more.
        const LENGTHS: [i32; 4] = [32, 8, 2, 0];

        let (grid, line) = (self.checker.plan.grid, self.bare.line(from, to));
        let cost = |step| cost_of(grid.at(line.cell(step)));
        let deep = line.deep_in(step, |deeper| cost(deeper) >= cost(step));
        let (hit, longest, ceiling) = LENGTHS.into_iter().find_map(|longest| {
            let hit = if longest == 0 { step } else { deep };
            let ceiling =
                self.checker.costs.costliest_in(from, to, Block::cell(line.cell(hit)).grown(NEAR + longest)).1;
            (cost(hit) > ceiling).then_some((hit, longest, ceiling))
        })?;
        let run = |bearing| Some(grid.run_above(bearing, ceiling, longest));
        Some(Sifted::behind(shadow(&line, hit, &run), to, last_up_to(&self.costly_breaks, to)))
    }

    fn off_centre(&self) -> f64 {
        *self.off_centre.get_or_init(|| {
            let offsets = self
                .checker
                .plan
                .points
                .iter()
                .zip(self.bare.cells)
                .map(|(&point, cell)| point - cell.as_dvec2() - 0.5);
            offsets.fold(DVec2::ZERO, |most, offset| offset.abs().max(most)).max_element() + SLACK
        })
    }
}

fn last_up_to(poses: &[usize], to: usize) -> usize {
    poses[..poses.partition_point(|&pose| pose <= to)].last().copied().unwrap_or(0)
}
