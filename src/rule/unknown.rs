//! With `allow_unknown`, a route enters unknown cells only near where the plan does. Planners avoid them, since nobody
//! knows what is there.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::{Rule, Run, Shortcut, Verdict, Violation};
use crate::geometry::{Block, Curve, SLACK, Trail};
use crate::map::{Blocking, Index};
use crate::request::{Clearance, Plan};

/// The plan excuses the unknown cells within this many rows and columns of one that it enters.
const NEAR: i32 = 5;

pub struct Unknown<'a> {
    plan: &'a Plan<'a>,
    /// `None` if the rule does not apply, or nothing is unknown.
    ground: Option<Ground>,
}

struct Ground {
    /// It holds the unknown cells, among others.
    index: Arc<Index>,
    /// The unknown cells that the plan touches.
    entered: Trail<'static>,
    count: usize,
}

impl<'a> Rule<'a> for Unknown<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let is_bare = plan.rules.clearance == Clearance::CellLine && plan.rules.keeps_poses;
        let applies = plan.thresholds.allow_unknown && plan.index.has_unknown && !is_bare;
        Self { plan, ground: applies.then(|| Ground::new(plan)) }
    }

    #[inline(always)]
    fn shortcut(&self, leg: &Shortcut) -> Verdict {
        self.ground.as_ref().map_or(Ok(()), |ground| {
            let rest = leg.rest(self.plan);
            ground.judge(self.plan, &Curve::line(rest.start, rest.end))
        })
    }

    fn moved(&self, run: &Run) -> Verdict {
        run.each(|stroke| self.judge(&stroke.curve))
    }
}

impl Unknown<'_> {
    pub fn judge(&self, curve: &Curve) -> Verdict {
        self.ground.as_ref().map_or(Ok(()), |ground| ground.judge(self.plan, curve))
    }
}

impl Ground {
    fn new(plan: &Plan) -> Self {
        let index = plan.grid.index(Blocking { allow_unknown: false, ..plan.index.blocking });
        let (points, mut cells) = (&plan.samples().points, Vec::new());
        for step in index.steps_near(points, SLACK) {
            let _ = index.sweep::<()>(Curve::line(points[step - 1], points[step]).chord(), 2.0 * SLACK, |cell, _| {
                cells.extend((plan.is_unknown(cell) && cells.last() != Some(&cell)).then_some(cell));
                Continue(())
            });
        }
        Self { index, count: cells.len(), entered: Trail::new(cells, plan.grid.size()) }
    }

    fn judge(&self, plan: &Plan, curve: &Curve) -> Verdict {
        let is_excused = |cell| self.entered.inside(0, self.count, Block::cell(cell).grown(NEAR)).next().is_some();
        let judge = |cell, _| if plan.is_unknown(cell) && !is_excused(cell) { Break(cell) } else { Continue(()) };
        let entered = self.index.sweep_curve(curve, SLACK, judge).break_value().filter(|_| curve.length > 0.0);
        entered.map_or(Ok(()), |cell| Err(Violation::Unknown.at_cell(cell)))
    }
}
