//! Ways to reject many shortcuts without asking the rule about each. Only the rule can allow one.

use glam::{DVec2, IVec2};

use super::cones::Cones;
use super::horizon::horizon;
use super::shadow::shadow;
use crate::geometry::{Bearing, Block, SLACK, Wedge};
use crate::map::{CellLine, Index, cost_of};
use crate::rule::{Clearance, Costs, NEAR, Objection, Rule, clear_cell_line, judge_shape};

pub enum Verdict {
    /// The rule has said so.
    Allowed,
    Forbidden,
    /// Forbidden, and so are the legs to the poses before it, for as long as the plan stays in this shadow.
    Hidden(Wedge),
}

impl From<Option<Wedge>> for Verdict {
    fn from(shadow: Option<Wedge>) -> Self {
        shadow.map_or(Self::Forbidden, Self::Hidden)
    }
}

pub trait Sieve {
    /// The last pose, up to `last`, that a shortcut from a waypoint might reach.
    fn reach(&mut self, from: usize, last: usize) -> usize;

    fn sift(&mut self, from: usize, to: usize) -> Verdict;

    /// The earliest pose from which the plan comes to `to` without crossing anything that could cast a shadow.
    fn unbroken_since(&self, to: usize) -> usize;

    /// A block outside which no shortcut to `to` or an earlier pose can end, if `effort` is enough to find one.
    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block>;
}

/// For a plan of free, neighbouring cells, whose only test is the cell line.
#[derive(Clone, Copy)]
pub struct CellSieve<'a> {
    pub index: &'a Index,
    pub cells: &'a [IVec2],
}

impl CellSieve<'_> {
    #[inline(always)]
    fn behind_wall(&self, from: usize, to: usize, step: i32) -> Verdict {
        let (eye, target) = (self.cells[from], self.cells[to]);
        let hit = CellLine::new(eye, target).deep_in(step, |cell| self.index.is_blocked(cell));
        shadow(eye, target, hit, self.index).into()
    }
}

impl Sieve for CellSieve<'_> {
    fn reach(&mut self, from: usize, last: usize) -> usize {
        if self.index.is_blocked(self.cells[from]) { from } else { last }
    }

    #[inline(always)]
    fn sift(&mut self, from: usize, to: usize) -> Verdict {
        match clear_cell_line(self.index, CellLine::new(self.cells[from], self.cells[to])) {
            Ok(()) => Verdict::Allowed,
            Err(Objection::Blocked(step)) => self.behind_wall(from, to, step),
            Err(_) => Verdict::Forbidden,
        }
    }

    fn unbroken_since(&self, _: usize) -> usize {
        0
    }

    fn horizon(&self, from: usize, _: usize, effort: usize) -> Option<Block> {
        horizon(self.index, self.cells[from], effort)
    }
}

/// For the whole rule.
pub struct FullSieve<'a> {
    rule: &'a Rule<'a>,
    bare: CellSieve<'a>,
    cones: Option<Cones<'a>>,
    /// The last leg that came too near a cell, and the distance demanded. A part of its stretch demands no less.
    offence: Option<(usize, usize, IVec2, f64)>,
    /// The poses that the last leg strayed from. They often rule out the next too.
    witnesses: [usize; 2],
    /// The farthest that a leg can be from a wall which its cell line crosses, as poses are off their centres.
    off_centre: f64,
    /// The poses whose step may cross a wall, and so leave a shadow without leaving its angle.
    breaks: Vec<usize>,
}

impl<'a> FullSieve<'a> {
    pub fn new(rule: &'a Rule<'a>) -> Self {
        let (plan, index) = (rule.plan, &*rule.plan.index);
        let is_break = |&pose: &usize| {
            let (from, to) = (plan.cells[pose - 1], plan.cells[pose]);
            let step = CellLine::new(from, to);
            let is_too_costly =
                |costs: &Costs| matches!(costs.judge(pose - 1, pose, step), Err(Objection::TooCostly(_)));
            step.first_blocked(index).is_some() || rule.costs.as_ref().is_some_and(is_too_costly)
        };
        let offsets = plan.points.iter().zip(&plan.cells).map(|(&point, cell)| point - cell.as_dvec2() - 0.5);
        let off_centre = || offsets.fold(DVec2::ZERO, |most, offset| offset.abs().max(most)).max_element() + SLACK;
        let max_deviation = plan.in_cells(plan.options.max_deviation);
        Self {
            rule,
            bare: CellSieve { index, cells: &plan.cells },
            cones: (max_deviation > 0.0).then(|| Cones::new(&plan.points, max_deviation)),
            offence: None,
            witnesses: [0; 2],
            off_centre: rule.clearance.is_some().then(off_centre).unwrap_or_default(),
            breaks: plan.rough_steps.iter().copied().filter(is_break).collect(),
        }
    }

    fn repeats_offence(&self, from: usize, to: usize) -> bool {
        self.offence.is_some_and(|(first, last, cell, demand)| {
            first == from
                && to <= last
                && self.rule.plan.segment(from, to).distance_to_block(Block::cell(cell)) < demand
        })
    }

    fn strays_again(&self, from: usize, to: usize) -> bool {
        let [first, second] = self.witnesses;
        from < second
            && from <= first
            && second <= to
            && judge_shape(self.rule.plan, from, to, self.witnesses.into_iter()).is_err()
    }

    /// Whether any blocked cell on a cell line forbids the leg: by sight, or by costing too much.
    fn cell_line_decides(&self, from: usize, to: usize) -> bool {
        let index = self.bare.index;
        let too_costly = |costs: &Costs| costs.ceiling(from, to) < index.blocking.threshold.into();
        self.rule.clearance.is_none()
            || (!index.has_blocked_unknown && self.rule.costs.as_ref().is_some_and(too_costly))
    }

    /// The exact test of clearance is slow, and a wall across the cell line often settles it.
    #[inline(never)]
    fn reject_by_wall(&self, from: usize, to: usize, clearance: &Clearance) -> Option<Verdict> {
        let CellSieve { index, cells } = self.bare;
        let line = CellLine::new(cells[from], cells[to]);
        let step = line.first_blocked(index)?;
        if self.cell_line_decides(from, to) {
            return Some(self.bare.behind_wall(from, to, step));
        }
        // A wall that the stretch does not come near forbids every leg whose cell line crosses it.
        let excuse = self.off_centre + 2.0 * SLACK;
        let solid_run = |bearing: Bearing| {
            let length = index.blocked_run(bearing);
            let wall = Block::spanning(bearing.cell(0), bearing.cell(length));
            let is_far = || clearance.stretch_distance(from, to, wall, 2.0 * excuse, excuse) > excuse;
            (clearance.wanted > excuse && is_far()).then_some(length)
        };
        let hit = line.deep_in(step, |cell| index.is_blocked(cell));
        shadow(cells[from], cells[to], hit, &solid_run).map(Verdict::Hidden)
    }

    /// Cells that no pose of the stretch excuses are a wall too.
    #[inline(never)]
    fn behind_costs(&self, from: usize, to: usize, step: i32, costs: &Costs) -> Verdict {
        // These runs are read a byte at a time, and a longer one would hide little more.
        const LONGEST_RUN: i32 = 32;
        /// The same, where the wall's height holds only near the line.
        const LOCAL_RUN: i32 = 8;

        let (grid, eye, target) = (self.rule.plan.grid, self.bare.cells[from], self.bare.cells[to]);
        let line = CellLine::new(eye, target);
        let is_above = |ceiling| move |cell| grid.contains(cell) && cost_of(grid.at(cell)) > ceiling;
        let (mut hit, mut ceiling, mut longest) = (line.cell(step), costs.ceiling(from, to), LONGEST_RUN);
        if let Some(step) = (step..=line.steps).find(|&step| is_above(ceiling)(line.cell(step))) {
            hit = line.deep_in(step, is_above(ceiling));
        } else {
            hit = line.deep_in(step, is_above(cost_of(grid.at(hit))));
            (ceiling, longest) = (costs.costliest_in(from, to, Block::cell(hit).grown(NEAR + LOCAL_RUN)).1, LOCAL_RUN);
        }
        let run =
            |bearing: Bearing| Some((1..=longest).take_while(|&n| is_above(ceiling)(bearing.cell(n))).count() as i32);
        is_above(ceiling)(hit).then(|| shadow(eye, target, hit, &run)).flatten().into()
    }
}

impl Sieve for FullSieve<'_> {
    fn reach(&mut self, from: usize, last: usize) -> usize {
        let reach = if self.rule.clearance.is_some() { last } else { self.bare.reach(from, last) };
        match &mut self.cones {
            Some(cones) if reach > from => cones.look_ahead(from, reach),
            _ => reach,
        }
    }

    #[inline(always)]
    fn sift(&mut self, from: usize, to: usize) -> Verdict {
        if self.cones.as_ref().is_some_and(|cones| cones.exclude(from, to))
            || self.repeats_offence(from, to)
            || self.strays_again(from, to)
        {
            return Verdict::Forbidden;
        }
        if let Some(rejection) = self.rule.clearance.as_ref().and_then(|test| self.reject_by_wall(from, to, test)) {
            return rejection;
        }
        match (self.rule.judge(from, to), &self.rule.costs) {
            (Ok(()), _) => Verdict::Allowed,
            (Err(Objection::Blocked(step)), _) => self.bare.behind_wall(from, to, step),
            (Err(Objection::TooCostly(step)), Some(costs)) => self.behind_costs(from, to, step, costs),
            (Err(Objection::TooNear(cell, demand)), _) => {
                self.offence = Some((from, to, cell, demand));
                Verdict::Forbidden
            }
            (Err(Objection::OutOfShape(witnesses)), _) => {
                self.witnesses = witnesses;
                Verdict::Forbidden
            }
            (Err(_), _) => Verdict::Forbidden,
        }
    }

    fn unbroken_since(&self, to: usize) -> usize {
        self.breaks[..self.breaks.partition_point(|&pose| pose <= to)].last().copied().unwrap_or(0)
    }

    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block> {
        self.cell_line_decides(from, to).then(|| self.bare.horizon(from, to, effort))?
    }
}
