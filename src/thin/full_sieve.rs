//! The sieve for the whole rule: sight, cost and shape.

use glam::IVec2;

use super::shape::ShapeSieve;
use super::sieve::{Sieve, Verdict};
use super::walls::Walls;
use crate::geometry::Block;
use crate::rule::{Objection, Rule};

pub struct FullSieve<'a> {
    rule: &'a Rule<'a>,
    walls: Walls<'a>,
    shape: Option<ShapeSieve<'a>>,
    offence: Option<Offence>,
}

/// The last leg that came too near a cell, and the distance demanded. A part of its stretch demands no less.
#[derive(Clone, Copy)]
struct Offence {
    from: usize,
    to: usize,
    cell: IVec2,
    demand: f64,
}

impl<'a> FullSieve<'a> {
    pub fn new(rule: &'a Rule<'a>) -> Self {
        let shape = (rule.plan.options.max_deviation > 0.0).then(|| ShapeSieve::new(rule.plan));
        Self { rule, walls: Walls::new(rule), shape, offence: None }
    }

    /// If the leg repeats the last offence: the earliest pose, down to `nearest`, from which on the legs all do.
    fn offends_since(&self, from: usize, to: usize, nearest: usize) -> Option<usize> {
        let Offence { cell, demand, .. } =
            self.offence.filter(|last| last.from == from && to <= last.to && last.demand > 1e-6)?;
        let plan = self.rule.plan;
        let centre = cell.as_dvec2() + 0.5 - plan.points[from];
        let offends = |&pose: &usize| {
            // All these are times the leg's length. Where the whole cell is beside the leg, its line tells the distance.
            let leg = plan.points[pose] - plan.points[from];
            let (along, square, half_cell) = (leg.dot(centre), leg.length_squared(), leg.abs().element_sum() / 2.0);
            if along > half_cell && along < square - half_cell {
                return (leg.perp_dot(centre).abs() - half_cell).max(0.0).powi(2) < (demand - 1e-6).powi(2) * square;
            }
            plan.segment(from, pose).distance_to_block(Block::cell(cell)) < demand
        };
        (nearest..=to).rev().take_while(offends).last()
    }
}

impl Sieve for FullSieve<'_> {
    fn reach(&mut self, from: usize, last: usize) -> usize {
        let reach = if self.rule.clearance.is_some() { last } else { self.walls.bare.reach(from, last) };
        match &mut self.shape {
            Some(shape) if reach > from => shape.look_ahead(from, reach),
            _ => reach,
        }
    }

    fn rough_reach(&self, from: usize, last: usize) -> usize {
        self.shape.as_ref().map_or(last, |shape| shape.glance_ahead(from, last))
    }

    #[inline(always)]
    fn sift(&mut self, from: usize, to: usize, nearest: usize) -> Verdict {
        if self.shape.as_ref().is_some_and(|shape| shape.excludes(from, to)) {
            return Verdict::Forbidden(to);
        }
        if let Some(since) = self.offends_since(from, to, nearest) {
            return Verdict::Forbidden(since);
        }
        if let Some(rejection) = self.rule.clearance.as_ref().and_then(|test| self.walls.reject(from, to, test)) {
            return rejection;
        }
        match (self.rule.judge(from, to), &self.rule.costs, &mut self.shape) {
            (Ok(()), ..) => return Verdict::Allowed,
            (Err(Objection::Blocked(step)), ..) => return self.walls.behind_blocked(from, to, step),
            (Err(Objection::TooCostly(step)), Some(costs), _) => {
                return self.walls.behind_costs(from, to, step, costs).unwrap_or(Verdict::Forbidden(to));
            }
            (Err(Objection::TooNear(cell, demand)), ..) => self.offence = Some(Offence { from, to, cell, demand }),
            (Err(Objection::OutOfShape(poses)), _, Some(shape)) => shape.remember(from, to, poses),
            (Err(_), ..) => {}
        }
        Verdict::Forbidden(to)
    }

    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block> {
        self.walls.cell_line_decides(from, to).then(|| self.walls.bare.horizon(from, to, effort))?
    }
}
