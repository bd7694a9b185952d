//! A moved route keeps its clearance from every blocked cell, unless the plan is as tight nearby.

use std::cell::{OnceCell, RefCell};
use std::f64::consts::SQRT_2;
use std::ops::ControlFlow::{Break, Continue};

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::steps::needs_min_clearance;
use super::{Berth, Rule, Run, Verdict, Violation};
use crate::geometry::{PieceKind, SLACK, TOUCHING};
use crate::request::{LONGEST_STEP, Plan};

/// The promise is about the plan's tightest point within `2 * clearance + 5` cells of a point of the route. That point
/// is within `clearance` of a cell, the cell is this wide, and the tightest point can be anywhere along a step. What
/// is left is how far the step may be from the cell, beyond `clearance`.
pub const NEIGHBOURHOOD: f64 = 5.0 - SQRT_2 - LONGEST_STEP - 2.0 * SLACK;

pub struct Margin<'a> {
    plan: &'a Plan<'a>,
    /// No blocked cell demands more than this.
    pub wanted: f64,
    berth: OnceCell<Berth>,
    /// What each cell demands. A route passes the same few many times, and so do the searches.
    known: RefCell<FxHashMap<IVec2, f64>>,
}

impl<'a> Rule<'a> for Margin<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            wanted: plan.rules.clearance.distance().max(2.0 * SLACK),
            berth: OnceCell::new(),
            known: RefCell::default(),
        }
    }

    fn moved(&self, run: &Run) -> Verdict {
        run.each(|stroke| {
            if stroke.curve.length == 0.0 || self.plan.is_own_step(stroke) {
                return Ok(());
            }
            // The way into a dock is as tight as the dock makes it.
            let radius = if stroke.kind == PieceKind::Dock { TOUCHING } else { self.wanted };
            let judge = |cell, distance| match distance < self.demand(cell) {
                true if distance < TOUCHING => Break(Violation::Blocked.at_cell(cell)),
                true => Break(Violation::TooNear.at_cell(cell)),
                false => Continue(()),
            };
            self.plan.index.sweep_curve(&stroke.curve, radius, judge).break_value().map_or(Ok(()), Err)
        })
    }
}

impl Margin<'_> {
    /// How far the route must stay from a blocked cell.
    pub fn demand(&self, cell: IVec2) -> f64 {
        *self.known.borrow_mut().entry(cell).or_insert_with(|| self.work_out_demand(cell))
    }

    fn work_out_demand(&self, cell: IVec2) -> f64 {
        let (plan, berth) = (self.plan, self.berth.get_or_init(|| self.berth_of_plan()));
        let as_the_plan = berth.tightest_near(cell, self.wanted + NEIGHBOURHOOD) - SLACK / 2.0;
        let may_touch =
            || plan.grid.contains(cell) && !plan.is_occupied(cell) && berth.tightest_near(cell, NEIGHBOURHOOD) < SLACK;
        let least = if needs_min_clearance(plan, cell) { plan.rules.min_clearance - SLACK / 2.0 } else { 0.0 };
        if as_the_plan < TOUCHING && may_touch() { 0.0 } else { as_the_plan.max(least).max(TOUCHING) }
    }

    /// Where the plan runs into something that the route goes round, it excuses nothing.
    fn berth_of_plan(&self) -> Berth {
        let (plan, points) = (self.plan, &self.plan.samples().points);
        let gone_round = if plan.rules.max_detour.is_some() { &plan.obstructions[..] } else { &[] };
        let runs = plan.away_from(gone_round, false).into_iter().filter(|_| plan.request.is_trusted);
        Berth::new(&plan.index, runs.map(|run| &points[run]), self.wanted)
    }
}
