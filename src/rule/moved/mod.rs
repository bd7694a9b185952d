//! The four promises of a moved route: clearance, cost, shape and body. Each holds at every point of a curve.

mod berth;
mod body;
mod samples;

use std::f64::consts::SQRT_2;
use std::ops::ControlFlow::{Break, Continue};

use glam::IVec2;

pub use berth::Berth;
pub use body::{Approach, Body};
pub use samples::{Mark, Samples};

use super::cost::Costs;
use super::steps::{Dips, check_steps_but_dips, needs_min_clearance};
use crate::error::Error;
use crate::geometry::{Curve, Pose, SLACK, Stroke};
use crate::request::{Budget, Plan};
use samples::LONGEST_STEP;

/// The promise is about the plan's tightest point within `2 * clearance + 5` cells of a point of the route. That point
/// is within `clearance` of a cell, the cell is this wide, and the tightest point can be anywhere along a step. What
/// is left is how far the step may be from the cell, beyond `clearance`.
pub const NEIGHBOURHOOD: f64 = 5.0 - SQRT_2 - LONGEST_STEP - 2.0 * SLACK;
/// Nearer than this to a cell is touching it, with something to spare for whoever checks.
const TOUCHING: f64 = SLACK + 1e-7;

pub struct Promises<'a> {
    pub plan: &'a Plan<'a>,
    pub samples: Samples,
    berth: Berth,
    pub dips: Dips,
    /// `None` if costs are ignored.
    pub costs: Option<Costs<'a>>,
    pub body: Option<Body>,
}

impl<'a> Promises<'a> {
    /// It refuses a plan whose own steps are blocked.
    pub fn new(plan: &'a Plan, budget: &Budget) -> Result<Self, Error> {
        Ok(Self::unchecked(plan, budget, check_steps_but_dips(plan)?))
    }

    pub fn unchecked(plan: &'a Plan, budget: &Budget, dips: Dips) -> Self {
        let (samples, clearance) = (Samples::new(plan), plan.in_cells(plan.options.clearance));
        Self {
            berth: Berth::new(&plan.index, &samples.points, clearance.max(2.0 * SLACK), budget),
            costs: (plan.options.cost_tolerance < 100).then(|| Costs::new(plan)),
            body: plan.outline.clone().map(|outline| Body::new(outline, plan.grid, plan.thresholds)),
            plan,
            samples,
            dips,
        }
    }

    /// No blocked cell demands more than this.
    pub fn clearance(&self) -> f64 {
        self.berth.wanted
    }

    /// The first promise: how far the route must stay from a blocked cell.
    pub fn demand(&self, cell: IVec2) -> f64 {
        let plan = self.plan;
        let as_the_plan = self.berth.tightest_near(cell, self.clearance() + NEIGHBOURHOOD) - SLACK / 2.0;
        let may_touch = || {
            plan.grid.contains(cell) && !plan.is_occupied(cell) && self.berth.tightest_near(cell, NEIGHBOURHOOD) < SLACK
        };
        let least =
            if needs_min_clearance(plan, cell) { plan.in_cells(plan.options.min_clearance) - SLACK / 2.0 } else { 0.0 };
        if as_the_plan < TOUCHING && may_touch() { 0.0 } else { as_the_plan.max(least).max(TOUCHING) }
    }

    pub fn keeps_clear(&self, curve: &Curve) -> bool {
        let judge = |cell, distance| if distance < self.demand(cell) { Break(()) } else { Continue(()) };
        self.plan.index.sweep_curve(curve, self.clearance(), judge).is_continue()
    }

    /// The second promise: the cost test of the cells that some curves enter, against the poses `from..=to`.
    ///
    /// If those are one pose, the next curve will share their `plan_index`, and the stretch is not known yet. Their
    /// mean must then be low enough for any stretch.
    pub fn cost_fairly<'c>(
        &self,
        curves: impl Iterator<Item = &'c Curve>,
        from: usize,
        to: usize,
        average: Average,
    ) -> bool {
        let Some(costs) = &self.costs else { return true };
        let mut bill = costs.bill(from, to);
        let mut add = |cell| if self.plan.grid.contains(cell) && bill.add(cell) { Continue(()) } else { Break(()) };
        let mut curves = curves.filter(|curve| curve.length > 0.0).peekable();
        let is_cheap_enough = curves.peek().is_none_or(|first| add(first.first_cell()).is_continue())
            && curves.all(|curve| curve.enter_cells(&mut add).is_continue());
        is_cheap_enough
            && (average == Average::Ignored || if from == to { bill.is_cheap() } else { bill.is_fair_on_average() })
    }

    /// The third promise, for a curve that stands for the plan between two marks.
    pub fn keeps_shape(&self, curve: &Curve, from: Mark, to: Mark) -> bool {
        let limit = self.plan.in_cells(self.plan.options.max_deviation);
        limit == 0.0 || self.samples.stay_with(curve, from, to, limit + SLACK / 2.0)
    }

    /// The fourth promise is that there is none of these. `docks` are the body's first and last poses.
    pub fn contact(&self, stroke: &Stroke, docks: &[Pose]) -> Option<Approach> {
        self.body.as_ref()?.approach(&stroke.curve, stroke.is_backwards, TOUCHING, docks)
    }

    /// Whether a curve lies on the plan's step from a pose. That is the planner's decision, so only the body is tested.
    pub fn is_own_step(&self, curve: &Curve, pose: usize) -> bool {
        let is_on_step = |point| self.plan.segment(pose, pose + 1).distance_squared_to(point) < 1e-12;
        curve.turn == 0.0
            && pose < self.plan.goal()
            && is_on_step(curve.start.point)
            && is_on_step(curve.end.point)
            && self.dips.at(pose + 1).is_none()
    }

    /// Whether strokes keep every promise that depends on the map. If `is_under_way`, the first is partly driven.
    pub fn hold_for(&self, strokes: &[Stroke], docks: &[Pose], is_under_way: bool) -> bool {
        let mut done = 0;
        strokes.chunk_by(|a, b| a.plan_index == b.plan_index).all(|run| {
            let average = if is_under_way && done == 0 { Average::Ignored } else { Average::Judged };
            done += run.len();
            let (from, to) = (run[0].plan_index, strokes.get(done).map_or(self.plan.goal(), |next| next.plan_index));
            let moved = run
                .iter()
                .map(|stroke| &stroke.curve)
                .filter(|curve| curve.length > 0.0 && !self.is_own_step(curve, from));
            moved.clone().all(|curve| self.keeps_clear(curve))
                && self.cost_fairly(moved, from, to, average)
                && run.iter().all(|stroke| self.contact(stroke, docks).is_none())
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Average {
    Judged,
    Ignored,
}

/// The body's poses at the two ends of a route.
pub fn docks_of(strokes: &[Stroke]) -> Vec<Pose> {
    let ends = strokes.first().zip(strokes.last());
    ends.map_or(vec![], |(first, last)| vec![first.body_at(0.0), last.body_at(1.0)])
}
