//! The cost test: no cell of a shortcut is much costlier than a pose near it, and nor is the shortcut on average.

use glam::IVec2;

use super::Objection;
use super::pose_costs::PoseCosts;
use crate::geometry::Block;
use crate::map::{CellLine, cost_of};
use crate::request::Plan;

/// A costly pose excuses the cells within this many rows and columns of its own.
pub const NEAR: i32 = 40;

pub struct Costs<'a> {
    plan: &'a Plan<'a>,
    poses: PoseCosts,
    pub tolerance: i32,
}

/// The cells of one shortcut, added up against its stretch.
pub struct Bill<'a> {
    costs: &'a Costs<'a>,
    from: usize,
    to: usize,
    /// The pose that excused the last costly cell, and what it allows. It often excuses the next too.
    excuse: (IVec2, i32),
    cells: i64,
    total: i64,
}

impl Bill<'_> {
    /// Adds a cell of the map, and returns whether it is cheap enough.
    #[inline(always)]
    pub fn add(&mut self, cell: IVec2) -> bool {
        self.add_cost(cell, cost_of(self.costs.plan.grid.at(cell)))
    }

    #[inline(always)]
    fn add_cost(&mut self, cell: IVec2, cost: i32) -> bool {
        (self.cells, self.total) = (self.cells + 1, self.total + i64::from(cost));
        cost <= self.costs.tolerance || self.is_excused(cell, cost)
    }

    #[inline(always)]
    fn is_excused(&mut self, cell: IVec2, cost: i32) -> bool {
        if cost > self.excuse.1 || (cell - self.excuse.0 + NEAR).as_uvec2().max_element() > 2 * NEAR as u32 {
            self.excuse = self.costs.costliest_in(self.from, self.to, Block::cell(cell).grown(NEAR));
        }
        cost <= self.excuse.1
    }

    pub fn is_fair_on_average(&self) -> bool {
        let (costs, poses) = (self.costs, (self.to - self.from + 1) as i64);
        let allowance = i64::from(costs.poses.total(self.from, self.to)) + i64::from(costs.tolerance) * poses;
        self.total * poses <= allowance * self.cells
    }

    /// Whether it would be fair on average against any stretch at all.
    pub fn is_cheap(&self) -> bool {
        self.total <= i64::from(self.costs.tolerance) * self.cells
    }
}

impl<'a> Costs<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, poses: PoseCosts::new(plan), tolerance: plan.options.cost_tolerance.into() }
    }

    #[inline(never)]
    pub fn judge(&self, from: usize, to: usize, line: CellLine) -> Result<(), Objection> {
        let (index, mut bill) = (&self.plan.index, self.bill(from, to));
        if !index.has_costs && line.first_blocked(index).is_none() {
            return Ok(());
        }
        let (values, offset) = (self.plan.grid.values(), line.offsets(self.plan.grid.size().x));
        for steps in line.costly_runs(index) {
            for step in steps {
                let value = values[offset(step)];
                if value > 0 && !bill.add_cost(line.cell(step), value.into()) {
                    return Err(Objection::TooCostly(step));
                }
            }
        }
        // The cells that were passed over cost nothing.
        bill.cells = i64::from(line.steps) + 1;
        if bill.is_fair_on_average() { Ok(()) } else { Err(Objection::TooCostlyOnAverage) }
    }

    pub fn bill(&self, from: usize, to: usize) -> Bill<'_> {
        Bill { costs: self, from, to, excuse: (IVec2::ZERO, 0), cells: 0, total: 0 }
    }

    pub fn at(&self, pose: usize) -> i32 {
        self.poses.total(pose, pose)
    }

    /// The highest cost that any pose of a stretch excuses. It can only fall as `to` does.
    pub fn ceiling(&self, from: usize, to: usize) -> i32 {
        self.poses.highest(from, to) + self.tolerance
    }

    /// The cell of the stretch's costliest pose in a block, and the highest cost that it excuses.
    pub fn costliest_in(&self, from: usize, to: usize, block: Block) -> (IVec2, i32) {
        let (cell, cost) = self.poses.costliest_in(from, to, block).unwrap_or((block.min, 0));
        (cell, cost + self.tolerance)
    }
}
