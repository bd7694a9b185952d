//! The sieve for the whole rule: sight, cost and shape.

use glam::IVec2;

use super::shape::ShapeSieve;
use super::sieve::{Sieve, Sifted};
use super::walls::Walls;
use crate::geometry::Block;
use crate::request::Budget;
use crate::rule::{Checker, Clue, Shortcut, Violation};

pub struct FullSieve<'a> {
    checker: &'a Checker<'a>,
    budget: &'a Budget<'a>,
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
    /// `tolerance` is how far the legs may stray from the plan.
    pub fn new(checker: &'a Checker<'a>, budget: &'a Budget<'a>, tolerance: Option<f64>) -> Self {
        let shape = tolerance.map(|tolerance| ShapeSieve::new(checker.plan, tolerance));
        Self { checker, budget, walls: Walls::new(checker), shape, offence: None }
    }

    /// If the leg repeats the last offence: the earliest pose, down to `nearest`, from which on the legs all do.
    fn offends_since(&self, from: usize, to: usize, nearest: usize) -> Option<usize> {
        let Offence { cell, demand, .. } =
            self.offence.filter(|last| last.from == from && to <= last.to && last.demand > 1e-6)?;
        let plan = self.checker.plan;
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
        let reach = if self.checker.sight.wanted > 0.0 { last } else { self.walls.bare.reach(from, last) };
        match &mut self.shape {
            Some(shape) if reach > from => shape.look_ahead(from, reach),
            _ => reach,
        }
    }

    fn rough_reach(&self, from: usize, last: usize) -> usize {
        self.shape.as_ref().map_or(last, |shape| shape.glance_ahead(from, last))
    }

    #[inline(always)]
    fn sift(&mut self, from: usize, to: usize, nearest: usize) -> Sifted {
        if self.shape.as_ref().is_some_and(|shape| shape.excludes(from, to)) {
            return Sifted::Forbidden(to);
        }
        if let Some(since) = self.offends_since(from, to, nearest) {
            return Sifted::Forbidden(since);
        }
        if let Some(rejection) = (self.checker.sight.wanted > 0.0).then(|| self.walls.reject(from, to)).flatten() {
            return rejection;
        }
        let leg = Shortcut { budget: Some(self.budget), ..Shortcut::new(self.checker.plan, from, to) };
        let Err(fault) = self.checker.shortcut(&leg) else { return Sifted::Allowed };
        match (fault.violation, fault.clue, &mut self.shape) {
            (Violation::Blocked, Clue::Step(step), _) => return self.walls.behind_blocked(from, to, step),
            (_, Clue::Step(step), _) => {
                return self.walls.behind_costs(from, to, step).unwrap_or(Sifted::Forbidden(to));
            }
            (_, Clue::Demand(cell, demand), _) => self.offence = Some(Offence { from, to, cell, demand }),
            (_, Clue::Poses(poses), Some(shape)) => shape.remember(from, to, poses),
            _ => {}
        }
        Sifted::Forbidden(to)
    }

    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block> {
        self.walls.cell_line_decides(from, to).then(|| self.walls.bare.horizon(from, to, effort))?
    }
}
