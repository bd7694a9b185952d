//! What is allowed, stated plainly. Nothing here remembers an earlier question.
//!
//! A plan's own steps must pass [`check_steps`]. A shortcut between its poses must pass the three tests of [`Rule`].
//! A route that leaves the poses must keep the promises in [`moved`].

mod cost;
pub mod moved;
mod pose_costs;
mod shape;
mod sight;
mod steps;

pub use cost::{Costs, NEAR};
pub use sight::{Clearance, clear_cell_line};
pub use steps::{check_steps, check_steps_but_dips, dips_of};

use glam::IVec2;

use crate::geometry::{Segment, Trail};
use crate::map::CellLine;
use crate::request::{Budget, Plan};
use shape::judge_shape;

/// Why a shortcut is not allowed. The search uses the details to rule out others like it.
pub enum Objection {
    /// This step of its cell line is blocked.
    Blocked(i32),
    /// It comes nearer to a blocked cell than the distance given.
    TooNear(IVec2, f64),
    /// This step of its cell line costs too much.
    TooCostly(i32),
    TooCostlyOnAverage,
    /// It grazes a blocked cell, far from its stretch.
    Strays,
    /// The second of these poses is too far from it, or falls back too far from the first.
    OutOfShape([usize; 2]),
    /// The budget ran out before the leg was proved clear.
    Unproved,
}

pub struct Rule<'a> {
    pub plan: &'a Plan<'a>,
    /// `None` at `clearance` 0.
    pub clearance: Option<Clearance<'a>>,
    /// `None` if no cell could fail the test.
    pub costs: Option<Costs<'a>>,
}

impl<'a> Rule<'a> {
    pub fn new(plan: &'a Plan, trail: &'a Trail<'a>, budget: &'a Budget) -> Self {
        let has_clearance = plan.options.clearance > 0.0;
        // With a clearance, an allowed leg's cell line may hold blocked cells, and their values are costs too.
        let costs_matter = plan.options.cost_tolerance < 100 && (plan.index.has_costs || has_clearance);
        let clearance = has_clearance.then(|| Clearance::new(plan, trail, budget));
        Self { plan, clearance, costs: costs_matter.then(|| Costs::new(plan)) }
    }

    /// Whether a shortcut needs nothing but a clear cell line.
    pub fn is_only_sight(&self) -> bool {
        self.clearance.is_none() && self.costs.is_none() && self.plan.options.max_deviation == 0.0
    }

    /// The three tests of the shortcut between two poses: sight, cost and shape. The quickest go first.
    #[inline(always)]
    pub fn judge(&self, from: usize, to: usize) -> Result<(), Objection> {
        let line = CellLine::new(self.plan.cells[from], self.plan.cells[to]);
        if self.clearance.is_none() {
            clear_cell_line(&self.plan.index, line)?;
        }
        if let Some(costs) = &self.costs {
            costs.judge(from, to, line)?;
        }
        if let Some(clearance) = &self.clearance {
            clearance.judge(from, to, self.plan.segment(from, to))?;
        }
        judge_shape(self.plan, from, to)
    }

    /// Whether the rest of a leg is allowed, once the robot has driven this fraction of it.
    pub fn allows_rest(&self, from: usize, to: usize, driven: f64) -> bool {
        if to == from + 1 || driven == 0.0 {
            return to == from + 1 || self.judge(from, to).is_ok();
        }
        let (line, leg) = (CellLine::new(self.plan.cells[from], self.plan.cells[to]), self.plan.segment(from, to));
        let cells = || line.cells().skip((driven * f64::from(line.steps)) as usize);
        let rest = Segment { start: leg.start.lerp(leg.end, driven), ..leg };
        let is_in_sight = match &self.clearance {
            None => cells().all(|cell| !self.plan.index.is_blocked(cell)),
            Some(clearance) => clearance.judge(from, to, rest).is_ok(),
        };
        is_in_sight && self.costs.iter().map(|costs| costs.bill(from, to)).all(|mut bill| cells().all(|c| bill.add(c)))
    }
}
