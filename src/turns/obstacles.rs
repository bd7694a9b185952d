//! The surroundings of whatever blocks the plan, where `max_detour` lets the route go round it.
//!
//! Such a thing may be a person. There the body keeps its gap and swerves, and does not shunt for the last of the grass.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec2;

use crate::geometry::{Buckets, PieceKind, Segment, Stroke};
use crate::rule::{Checker, Fault, Violation, sweep};

/// The surroundings reach this many times as far as the body or its turns do.
const REACHES: f64 = 3.0;
/// With less than this share of its wanted gap, the body should move aside.
const TOO_NEAR: f64 = 0.7;

pub struct Obstacles<'a> {
    checker: &'a Checker<'a>,
    /// The steps of the plan that are blocked.
    steps: Vec<Segment>,
    buckets: Buckets,
    reach: f64,
}

impl<'a> Obstacles<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let (plan, points) = (checker.plan, &checker.plan.samples().points);
        let reach = REACHES * plan.robot.reach().max(plan.robot.turning_radius) + plan.in_cells(plan.spans.cut_width);
        let runs = plan.obstructions.iter().filter(|_| plan.rules.max_detour.is_some());
        let steps = runs.flat_map(|run| points[run.clone()].windows(2));
        let steps: Vec<_> = steps.map(|ends| Segment { start: ends[0], end: ends[1] }).collect();
        Self { checker, buckets: Buckets::new(&steps, reach.max(1.0)), steps, reach }
    }

    pub fn is_near(&self, point: DVec2) -> bool {
        self.buckets
            .near(point, self.reach)
            .any(|step| self.steps[step].distance_squared_to(point) < self.reach.powi(2))
    }

    /// It fails if the body passes too near one. That breaks no rule, but is worth a search for something better.
    pub fn judge(&self, stroke: &Stroke) -> Result<(), Fault> {
        let (robot, matters) = (&self.checker.plan.robot, !self.steps.is_empty() && stroke.kind != PieceKind::Dock);
        let Some((shape, solid)) = robot.body.as_ref().zip(self.checker.body.solid()).filter(|_| matters) else {
            return Ok(());
        };
        let gap = TOO_NEAR * robot.wanted_gap;
        let near =
            sweep(
                shape,
                solid,
                stroke,
                gap,
                |cell, _| if self.is_near(cell.as_dvec2()) { Break(cell) } else { Continue(gap) },
            );
        near.break_value().map_or(Ok(()), |cell| Err(Violation::Contact.at_cell(cell)))
    }
}
