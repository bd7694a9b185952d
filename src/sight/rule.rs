//! The rule for shortcuts: sight, cost and shape together.

use glam::IVec2;

use super::clearance::Clearance;
use super::costs::Costs;
use super::horizon::horizon;
use super::shadow::Shadow;
use super::shape::Shape;
use super::{CellLine, Trail, Verdict};
use crate::Options;
use crate::geometry::{Bearing, Block};
use crate::map::Index;
use crate::thin::{Budget, Route};

/// Judges shortcuts from one waypoint at a time, with `to` falling from call to call.
pub trait Rule {
    /// Moves to a waypoint, and returns the last pose that a shortcut from it might reach.
    fn begin(&mut self, from: usize) -> usize;

    fn judge(&mut self, from: usize, to: usize) -> Verdict;

    /// The earliest pose from which the route comes to `to` without crossing anything that could cast a shadow.
    fn unbroken_since(&self, to: usize) -> usize;

    /// A block outside which no shortcut to `to` or an earlier pose can end, if `effort` is enough to find one.
    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block>;
}

/// A shortcut is allowed when its cell line holds no blocked cell. The route is of free, neighbouring cells.
#[derive(Clone, Copy)]
pub struct CellRule<'a> {
    pub index: &'a Index,
    pub cells: &'a [IVec2],
}

impl Rule for CellRule<'_> {
    fn begin(&mut self, from: usize) -> usize {
        if self.index.is_blocked(self.cells[from]) { from } else { self.cells.len() - 1 }
    }

    #[inline(always)]
    fn judge(&mut self, from: usize, to: usize) -> Verdict {
        let (eye, target) = (self.cells[from], self.cells[to]);
        let line = CellLine::new(eye, target);
        let Some(step) = line.first_blocked(self.index) else { return Verdict::Allowed };
        let hit = line.deep_in(step, |cell| self.index.is_blocked(cell));
        Shadow::cast(eye, target, hit, self.index).into()
    }

    fn unbroken_since(&self, _: usize) -> usize {
        0
    }

    fn horizon(&self, from: usize, _: usize, effort: usize) -> Option<Block> {
        horizon(self.index, self.cells[from], effort)
    }
}

/// Every test that the options ask for.
pub struct FullRule<'a> {
    bare: CellRule<'a>,
    budget: &'a Budget<'a>,
    clearance: Option<Clearance<'a>>,
    costs: Option<Costs<'a>>,
    shape: Option<Shape<'a>>,
    /// The poses whose step may cross a wall, and so leave a shadow without leaving its angle.
    breaks: Vec<usize>,
}

impl<'a> FullRule<'a> {
    pub fn new(route: &'a Route, trail: &'a Trail<'a>, options: &Options, budget: &'a Budget) -> Self {
        let (grid, index) = (route.grid, &*route.index);
        let has_clearance = options.clearance > 0.0;
        // With a clearance, an allowed leg's cell line may hold blocked cells, and their values are costs too.
        let costs_matter = options.cost_tolerance < 100 && (index.has_costs || has_clearance);
        let costs = costs_matter.then(|| Costs::new(grid, &route.cells, options.cost_tolerance));
        let is_break = |&pose: &usize| {
            let (from, to) = (route.cells[pose - 1], route.cells[pose]);
            if (to - from).abs().max_element() <= 1 {
                return index.is_blocked(from) || index.is_blocked(to);
            }
            let step = CellLine::new(from, to);
            step.first_blocked(index).is_some()
                || costs.as_ref().is_some_and(|costs| !costs.step_is_under_ceiling(pose, step))
        };
        Self {
            breaks: (1..route.cells.len()).filter(is_break).collect(),
            bare: CellRule { index, cells: &route.cells },
            budget,
            clearance: has_clearance
                .then(|| Clearance::new(route, index, trail, options.clearance / grid.resolution())),
            costs,
            shape: (options.max_deviation > 0.0)
                .then(|| Shape::new(&route.points, options.max_deviation / grid.resolution())),
        }
    }

    /// Whether one leg is allowed, whatever was judged before.
    #[cfg(any(feature = "ros", test))]
    pub fn allows(&mut self, from: usize, to: usize) -> bool {
        to == from + 1 || (to <= self.begin(from) && matches!(self.judge(from, to), Verdict::Allowed))
    }

    /// Whether any blocked cell on a cell line forbids the leg: by the rule, or by costing too much.
    fn cell_line_decides(&self, from: usize, to: usize) -> bool {
        let index = self.bare.index;
        let too_costly = |costs: &Costs| costs.ceiling(from, to) < index.blocking.threshold.into();
        self.clearance.is_none() || (!index.has_blocked_unknown && self.costs.as_ref().is_some_and(too_costly))
    }

    fn judge_cell_line(&mut self, from: usize, to: usize, line: CellLine) -> Verdict {
        let (CellRule { index, cells }, decides) = (self.bare, self.cell_line_decides(from, to));
        let Some(clearance) = self.clearance.as_ref().filter(|_| !decides) else { return self.bare.judge(from, to) };
        let solid_run = |bearing: Bearing| {
            let length = index.blocked_run(bearing);
            let wall = Block::spanning(bearing.cell(0), bearing.cell(length));
            clearance.is_solid(from, to, wall).then_some(length)
        };
        let hit = line.first_blocked(index).map(|step| line.deep_in(step, |cell| index.is_blocked(cell)));
        let shadow = hit.and_then(|hit| Shadow::cast(cells[from], cells[to], hit, &solid_run));
        // Without a shadow nothing is proved, and the exact test decides.
        shadow.map_or(Verdict::Allowed, Verdict::Hidden)
    }
}

impl Rule for FullRule<'_> {
    fn begin(&mut self, from: usize) -> usize {
        let reach = match &mut self.clearance {
            Some(clearance) => {
                clearance.forget();
                self.bare.cells.len() - 1
            }
            None => self.bare.begin(from),
        };
        match &mut self.shape {
            Some(shape) if reach > from => shape.look_ahead(from),
            _ => reach,
        }
    }

    fn judge(&mut self, from: usize, to: usize) -> Verdict {
        if self.shape.as_ref().is_some_and(|shape| !shape.may_allow(from, to))
            || self.clearance.as_ref().is_some_and(|clearance| clearance.known_to_forbid(from, to))
        {
            return Verdict::Forbidden;
        }
        let line = CellLine::new(self.bare.cells[from], self.bare.cells[to]);
        let mut verdict = self.judge_cell_line(from, to, line);
        if let (Verdict::Allowed, Some(costs)) = (&verdict, &self.costs) {
            verdict = costs.judge(from, to, line);
        }
        if !matches!(verdict, Verdict::Allowed) {
            return verdict;
        }
        (self.clearance.as_mut().is_none_or(|clearance| clearance.allows(from, to, self.budget))
            && self.shape.as_ref().is_none_or(|shape| shape.allows(from, to)))
        .into()
    }

    fn unbroken_since(&self, to: usize) -> usize {
        self.breaks[..self.breaks.partition_point(|&pose| pose <= to)].last().copied().unwrap_or(0)
    }

    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block> {
        self.cell_line_decides(from, to).then(|| self.bare.horizon(from, to, effort))?
    }
}
