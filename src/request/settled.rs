//! What is decided once, when a plan is first answered. A later map must not change it: a new obstacle would otherwise
//! lower the clearance, or be taken for the dock.

use std::ops::ControlFlow::Continue;

use glam::IVec2;

use super::spans::Spans;
use super::{Plan, Span};
use crate::geometry::{SLACK, Segment, Stroke};
use crate::map::Placement;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a decision of its own")]
pub struct Settled {
    /// The planner's margin, in metres.
    pub margin: f64,
    pub is_moved: bool,
    pub is_reversing: bool,
    pub keeps_goal_heading: bool,
    /// With poses numbered as in the whole plan.
    spans: Spans,
    /// Whether the route leaves out the start of the plan, and the place at which it starts.
    pub starts_late: bool,
    first_place: f64,
    /// Where the whole plan began.
    pub start: (f64, f64),
    /// The solid cells that were near the plan's ends, in order, and the map that they were on.
    ends: Vec<[i32; 2]>,
    placement: Placement,
}

impl Settled {
    /// `first` is the first stroke of the route.
    pub fn new(plan: &Plan, first: Option<&Stroke>) -> Self {
        if let Some(settled) = plan.request.settled {
            let starts_late = settled.starts_late && first.is_some_and(|first| first.stretch[0] <= settled.first_place);
            return Self { starts_late, is_moved: !plan.rules.keeps_poses, ..settled.clone() };
        }
        let (mut ends, reach) = (Vec::new(), (plan.robot.reach() + plan.robot.least_gap).max(plan.rules.min_clearance));
        if reach > 0.0 || plan.is_occupied(plan.cells[0]) {
            let solid = plan.grid.under_body().index(plan.thresholds.solid());
            for end in [0, plan.goal()].map(|pose| plan.points[pose]) {
                let _ = solid.sweep::<()>(Segment { start: end, end }, reach + 2.0 * SLACK, |cell, _| {
                    ends.push(cell.to_array());
                    Continue(())
                });
            }
            ends.sort_unstable();
        }
        Self {
            margin: plan.rules.clearance.distance() * plan.grid.resolution(),
            is_moved: !plan.rules.keeps_poses,
            is_reversing: plan.headings.is_reversing,
            keeps_goal_heading: plan.headings.goal.is_some(),
            spans: plan.spans.clone(),
            starts_late: first.is_some_and(|first| !first.curve.start.is_at(plan.points[0])),
            first_place: first.map_or(0.0, |first| first.stretch[0]),
            start: plan.request.plan[0],
            ends,
            placement: *plan.grid.placement(),
        }
    }

    pub fn is_mowing(&self) -> bool {
        self.spans.is_mowing()
    }

    /// Whether a cell of a later map was already there, beside an end of the plan.
    pub fn knew(&self, cell: IVec2, placement: &Placement) -> bool {
        let then = self.placement.to_cells(placement.to_world(cell.as_dvec2() + 0.5));
        self.ends.binary_search(&then.floor().as_ivec2().to_array()).is_ok()
    }

    /// The spans of the part of the plan that starts at a pose.
    pub(super) fn spans_from(&self, first: usize) -> Spans {
        let ahead = self.spans.list.iter().filter(|span| span.last > first || first == 0);
        let shifted = |span: &Span| Span { first: span.first.saturating_sub(first), last: span.last - first, ..*span };
        let later = |poses: &[usize]| poses.iter().filter(|&&pose| pose > first).map(|pose| pose - first).collect();
        let links = self.spans.links.iter().filter(|link| link.start > first);
        Spans {
            list: ahead.map(shifted).collect(),
            detours: later(&self.spans.detours),
            links: links.map(|link| link.start - first..link.end - first).collect(),
            ..self.spans
        }
    }
}
