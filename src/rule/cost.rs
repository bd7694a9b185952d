//! No cell of a route is much costlier than a pose near it, and nor is a transit on average.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};

use glam::IVec2;

use super::pose_costs::PoseCosts;
use super::{Clue, Rule, Run, Shortcut, Verdict, Violation};
use crate::geometry::{Block, Curve, PieceKind, Stroke};
use crate::map::{CellLine, cost_of};
use crate::request::{Clearance, Plan};

/// A costly pose excuses the cells within this many rows and columns of its own.
pub const NEAR: i32 = 40;

pub struct Costs<'a> {
    plan: &'a Plan<'a>,
    /// Whether any cell could fail the test.
    pub matter: bool,
    pub tolerance: i32,
    poses: OnceCell<PoseCosts>,
    /// The same for the plan's samples, since a mowing plan may have poses only at its corners.
    samples: OnceCell<PoseCosts>,
    beside_obstructions: OnceCell<HashSet<IVec2>>,
}

/// The cells of one shortcut, added up against its stretch.
#[derive(Clone, Copy)]
struct Bill<'a> {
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
    fn add(&mut self, cell: IVec2) -> bool {
        self.add_cost(cell, cost_of(self.costs.plan.grid.at(cell)))
    }

    #[inline(always)]
    fn enter(&mut self, cell: IVec2) -> ControlFlow<IVec2> {
        let is_allowed = self.costs.plan.grid.contains(cell) && self.add_cost(cell, self.costs.cost_to_pass(cell));
        if is_allowed { Continue(()) } else { Break(cell) }
    }

    #[inline(never)]
    fn follow(&mut self, curve: &Curve) -> ControlFlow<IVec2> {
        let (index, mut bill) = (&*self.costs.plan.index, *self);
        let free = curve.enter_cells(
            |block| index.costs_nothing(block),
            #[inline(always)]
            |cell| bill.enter(cell),
        )?;
        *self = Self { cells: bill.cells + i64::from(free), ..bill };
        Continue(())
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

    fn is_fair_on_average(&self) -> bool {
        let (costs, poses) = (self.costs, (self.to - self.from + 1) as i64);
        let allowance = i64::from(costs.poses().total(self.from, self.to)) + i64::from(costs.tolerance) * poses;
        self.total * poses <= allowance * self.cells
    }

    /// Whether it would be fair on average against any stretch at all.
    fn is_cheap(&self) -> bool {
        self.total <= i64::from(self.costs.tolerance) * self.cells
    }
}

impl<'a> Rule<'a> for Costs<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        // Unless the cell line decides, a route may hold blocked cells, and their values are costs too.
        let is_bare = plan.rules.clearance == Clearance::CellLine && plan.rules.keeps_poses;
        let matter = plan.rules.cost_tolerance.is_some() && (plan.index.has_costs() || !is_bare);
        let tolerance = plan.rules.cost_tolerance.unwrap_or(100);
        Self {
            plan,
            matter,
            tolerance,
            poses: OnceCell::new(),
            samples: OnceCell::new(),
            beside_obstructions: OnceCell::new(),
        }
    }

    #[inline(always)]
    fn shortcut(&self, leg: &Shortcut) -> Verdict {
        if !self.matter {
            return Ok(());
        } else if leg.driven == 0.0 {
            return self.judge_line(leg.from, leg.to, leg.line);
        }
        let mut bill = self.bill(leg.from, leg.to);
        let costly = leg.steps_left().map(|step| leg.line.cell(step)).find(|&cell| !bill.add(cell));
        costly.map_or(Ok(()), |cell| Err(Violation::TooCostly.at_cell(cell)))
    }

    fn moved(&self, run: &Run) -> Verdict {
        if !self.matter {
            return Ok(());
        }
        let is_mowing = |stroke: &&Stroke| stroke.stretch.iter().any(|&at| self.plan.mows_at(at as usize));
        let judged =
            run.strokes.iter().filter(|stroke| stroke.kind != PieceKind::Dock && !self.plan.is_own_step(stroke));
        let in_transit = judged.clone().filter(|stroke| stroke.kind == PieceKind::Transit || !is_mowing(stroke));
        self.judge_curves(in_transit.map(|stroke| &stroke.curve), run.from, run.to, !run.is_partial)?;
        let mut mowing = judged.filter(|stroke| stroke.kind != PieceKind::Transit && is_mowing(stroke));
        mowing.try_for_each(|stroke| self.judge_mowing(&stroke.curve))
    }
}

impl Costs<'_> {
    #[inline(never)]
    pub fn judge_line(&self, from: usize, to: usize, line: CellLine) -> Verdict {
        let (index, mut bill) = (&self.plan.index, self.bill(from, to));
        if !index.has_costs() && line.first_blocked(index).is_none() {
            return Ok(());
        }
        let (values, offset) = (self.plan.grid.values(), line.offsets(self.plan.grid.size().x));
        for steps in line.costly_runs(index) {
            for step in steps {
                let value = values[offset(step)];
                if value > 0 && !bill.add_cost(line.cell(step), value.into()) {
                    return Err(Violation::TooCostly.at_cell(line.cell(step)).with(Clue::Step(step)));
                }
            }
        }
        // The cells that were passed over cost nothing.
        bill.cells = i64::from(line.steps) + 1;
        if bill.is_fair_on_average() { Ok(()) } else { Err(Violation::TooCostlyOnAverage.at(self.plan.points[from])) }
    }

    /// The test of the cells that some curves enter, against the poses `from..=to`.
    ///
    /// If those are one pose, the next curve will share their `plan_index`, and the stretch is not known yet. Their
    /// mean must then be low enough for any stretch.
    pub fn judge_curves<'c>(
        &self,
        curves: impl Iterator<Item = &'c Curve>,
        from: usize,
        to: usize,
        weighs_mean: bool,
    ) -> Verdict {
        let mut curves = curves.filter(|curve| self.matter && curve.length > 0.0).peekable();
        let Some(&&Curve { start, .. }) = curves.peek() else { return Ok(()) };
        let mut bill = self.bill(from, to);
        let first = bill.enter(Curve::new(start, 0.0, 0.0).first_cell()).break_value();
        if let Some(cell) = first.or_else(|| curves.try_for_each(|curve| bill.follow(curve)).break_value()) {
            return Err(Violation::TooCostly.at_cell(cell));
        }
        let is_fair = !weighs_mean || if from == to { bill.is_cheap() } else { bill.is_fair_on_average() };
        if is_fair { Ok(()) } else { Err(Violation::TooCostlyOnAverage.at(start.point)) }
    }

    /// Where the plan touches what the route must not, the only way past may be costlier than any pose. So it is free.
    #[inline(always)]
    fn cost_to_pass(&self, cell: IVec2) -> i32 {
        let (plan, cost) = (self.plan, cost_of(self.plan.grid.at(cell)));
        if plan.obstructions.is_empty() || cost == 0 {
            return cost;
        }
        let beside = self.beside_obstructions.get_or_init(|| {
            let points = plan.obstructions.iter().flat_map(|run| &plan.samples().points[run.clone()]);
            points.flat_map(|point| Block::cell(point.as_ivec2()).grown(1).cells()).collect()
        });
        if beside.contains(&cell) { 0 } else { cost }
    }

    /// While mowing, any pass of the plan excuses the cells near it.
    fn judge_mowing(&self, curve: &Curve) -> Verdict {
        let (grid, points) = (self.plan.grid, &self.plan.samples().points);
        if !self.plan.index.has_costs() {
            return Ok(());
        }
        let samples = self.samples.get_or_init(|| {
            let cells: Vec<_> = points.iter().map(|&point| grid.cell_holding(point).unwrap_or_default()).collect();
            PoseCosts::new(grid, &cells, &grid.marked(&cells))
        });
        let excused =
            |cell| samples.costliest_in(0, points.len() - 1, Block::cell(cell).grown(NEAR)).map_or(0, |pose| pose.1);
        let excess = |cell| if grid.contains(cell) { cost_of(grid.at(cell)) - self.tolerance } else { 0 };
        let judge = |cell| if excess(cell) <= 0 || excess(cell) <= excused(cell) { Continue(()) } else { Break(cell) };
        curve
            .enter_cells(|block| self.plan.index.costs_nothing(block), judge)
            .break_value()
            .map_or(Ok(()), |cell| Err(Violation::TooCostly.at_cell(cell)))
    }

    fn poses(&self) -> &PoseCosts {
        self.poses.get_or_init(|| PoseCosts::new(self.plan.grid, &self.plan.cells, &self.plan.marked))
    }

    fn bill(&self, from: usize, to: usize) -> Bill<'_> {
        Bill { costs: self, from, to, excuse: (IVec2::ZERO, 0), cells: 0, total: 0 }
    }

    pub fn at(&self, pose: usize) -> i32 {
        self.poses().total(pose, pose)
    }

    /// The highest cost that any pose of a stretch excuses. It can only fall as `to` does.
    pub fn ceiling(&self, from: usize, to: usize) -> i32 {
        self.poses().highest(from, to) + self.tolerance
    }

    /// The cell of the stretch's costliest pose in a block, and the highest cost that it excuses.
    pub fn costliest_in(&self, from: usize, to: usize, block: Block) -> (IVec2, i32) {
        let (cell, cost) = self.poses().costliest_in(from, to, block).unwrap_or((block.min, 0));
        (cell, cost + self.tolerance)
    }
}
