//! The cost test: no cell of a shortcut is much costlier than a pose near it, and nor is the shortcut on average.

use glam::IVec2;

use super::Objection;
use crate::geometry::{Block, Trail};
use crate::map::CellLine;
use crate::request::Plan;

/// A costly pose excuses the cells within this many rows and columns of its own.
pub const NEAR: i32 = 40;

pub fn cost_of(value: i8) -> i32 {
    value.max(0).into()
}

/// The costs of a plan's poses, arranged to answer quickly for any stretch.
pub struct Costs<'a> {
    plan: &'a Plan<'a>,
    trail: &'a Trail<'a>,
    pub tolerance: i32,
    /// The total cost of the poses before each one.
    totals: Vec<i32>,
    /// For each pose, the next that costs more. Following these gives a stretch's highest in a few hops.
    next_costlier: Vec<u32>,
}

/// The cells of one shortcut, added up against its stretch.
pub struct Bill<'a> {
    costs: &'a Costs<'a>,
    from: usize,
    to: usize,
    ceiling: i32,
    /// The pose that excused the last costly cell, and what it allows. It often excuses the next too.
    excuse: (IVec2, i32),
    cells: i64,
    total: i64,
}

impl Bill<'_> {
    /// Adds a cell of the map, and returns whether it is cheap enough.
    #[inline(always)]
    pub fn add(&mut self, cell: IVec2) -> bool {
        let cost = cost_of(self.costs.plan.grid.at(cell));
        (self.cells, self.total) = (self.cells + 1, self.total + i64::from(cost));
        cost <= self.costs.tolerance || (cost <= self.ceiling && self.is_excused(cell, cost))
    }

    fn is_excused(&mut self, cell: IVec2, cost: i32) -> bool {
        if cost > self.excuse.1 || (cell - self.excuse.0).abs().max_element() > NEAR {
            self.excuse = self.costs.costliest_in(self.from, self.to, Block::cell(cell).grown(NEAR));
        }
        cost <= self.excuse.1
    }

    pub fn is_fair_on_average(&self) -> bool {
        let (Costs { totals, tolerance, .. }, poses) = (self.costs, (self.to - self.from + 1) as i64);
        let allowance = i64::from(totals[self.to + 1] - totals[self.from]) + i64::from(*tolerance) * poses;
        self.total * poses <= allowance * self.cells
    }

    /// Whether it would be fair on average against any stretch at all.
    pub fn is_cheap(&self) -> bool {
        self.total <= i64::from(self.costs.tolerance) * self.cells
    }
}

impl<'a> Costs<'a> {
    pub fn new(plan: &'a Plan, trail: &'a Trail<'a>) -> Self {
        let poses = plan.cells.len();
        let mut totals = Vec::with_capacity(poses + 1);
        totals.push(0);
        totals.extend(plan.cells.iter().scan(0, |total, &cell| {
            *total += cost_of(plan.grid.at(cell));
            Some(*total)
        }));
        let tolerance = plan.options.cost_tolerance.into();
        let mut costs = Self { plan, trail, tolerance, totals, next_costlier: vec![0; poses] };
        for pose in (0..poses).rev() {
            let mut next = pose + 1;
            while next < poses && costs.at(next) <= costs.at(pose) {
                next = costs.next_costlier[next] as usize;
            }
            costs.next_costlier[pose] = next as u32;
        }
        costs
    }

    #[inline(never)]
    pub fn judge(&self, from: usize, to: usize, line: CellLine) -> Result<(), Objection> {
        let mut bill = self.bill(from, to);
        match line.cells().position(|cell| !bill.add(cell)) {
            Some(step) => Err(Objection::TooCostly(step as i32)),
            None if bill.is_fair_on_average() => Ok(()),
            None => Err(Objection::TooCostlyOnAverage),
        }
    }

    pub fn bill(&self, from: usize, to: usize) -> Bill<'_> {
        Bill { costs: self, from, to, ceiling: self.ceiling(from, to), excuse: (IVec2::ZERO, 0), cells: 0, total: 0 }
    }

    pub fn at(&self, pose: usize) -> i32 {
        self.totals[pose + 1] - self.totals[pose]
    }

    /// The highest cost that any pose of a stretch excuses. It can only fall as `to` does.
    pub fn ceiling(&self, from: usize, to: usize) -> i32 {
        let mut costliest = from;
        while self.next_costlier[costliest] as usize <= to {
            costliest = self.next_costlier[costliest] as usize;
        }
        self.at(costliest) + self.tolerance
    }

    /// The cell of the stretch's costliest pose in a block, and the highest cost that it excuses.
    pub fn costliest_in(&self, from: usize, to: usize, block: Block) -> (IVec2, i32) {
        let costliest = self.trail.inside(from, to + 1, block).max_by_key(|&pose| (self.at(pose), pose));
        costliest.map_or((block.min, self.tolerance), |pose| (self.plan.cells[pose], self.at(pose) + self.tolerance))
    }
}
