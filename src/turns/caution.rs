//! Places where a small gap breaks no rule, but is worth a search for something better.
//!
//! One is round whatever blocks the plan, since that may be a person. Another is where a transit swings into line with
//! its goal's heading. The last is a lap's gentle corner, where the nose swings at an edge that the lap itself is clear of.

use std::ops::ControlFlow::{Break, Continue};

use glam::DVec2;

use crate::geometry::{Buckets, PieceKind, Pose, Segment, Stroke};
use crate::rule::{Checker, Fault, Violation, sweep};

/// Such a place reaches this many times as far as the body or its turns do.
const REACHES: f64 = 3.0;
/// A gap is too small if it is under this share of what the body wants, or has at its goal.
const TOO_NEAR: f64 = 0.7;

pub struct Caution<'a> {
    checker: &'a Checker<'a>,
    /// The steps of the plan that are blocked, where `max_detour` lets the route go round.
    steps: Vec<Segment>,
    buckets: Buckets,
    /// The goal, and the body's gap there.
    goal: Option<(DVec2, f64)>,
    reach: f64,
}

impl<'a> Caution<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let (plan, points) = (checker.plan, &checker.plan.samples().points);
        let reach = REACHES * plan.robot.reach().max(plan.robot.turning_radius) + plan.in_cells(plan.spans.cut_width);
        let runs = plan.obstructions.iter().filter(|_| plan.rules.max_detour.is_some());
        let steps = runs.flat_map(|run| points[run.clone()].windows(2));
        let steps: Vec<_> = steps.map(|ends| Segment { start: ends[0], end: ends[1] }).collect();
        let goal = plan.headings.goal.map(|heading| Pose { point: plan.points[plan.goal()], heading });
        let goal = goal.map(|pose| (pose.point, checker.body.gap_at(pose, plan.robot.wanted_gap)));
        Self { checker, buckets: Buckets::new(&steps, reach.max(1.0)), steps, goal, reach }
    }

    pub fn is_by_obstacle(&self, point: DVec2) -> bool {
        self.buckets
            .near(point, self.reach)
            .any(|step| self.steps[step].distance_squared_to(point) < self.reach.powi(2))
    }

    /// Whether a point is too near to something for the body's side to have its gap there.
    pub fn is_by_edge(&self, point: DVec2) -> bool {
        self.checker.body.solid().is_some_and(|solid| solid.nearest_to(point, self.lane()).is_some())
    }

    fn lane(&self) -> f64 {
        self.checker.plan.robot.half_width() + self.checker.plan.robot.wanted_gap
    }

    pub fn judge(&self, stroke: &Stroke) -> Result<(), Fault> {
        let (robot, curve) = (&self.checker.plan.robot, &stroke.curve);
        let Some((shape, solid)) = robot.body.as_ref().zip(self.checker.body.solid()) else { return Ok(()) };
        let keeps = |gap: f64, matters: &dyn Fn(DVec2) -> bool| {
            let judge =
                |cell: glam::IVec2, _| if matters(cell.as_dvec2()) { Break(cell) } else { Continue(TOO_NEAR * gap) };
            let near = sweep(shape, solid, stroke, TOO_NEAR * gap, judge).break_value();
            near.map_or(Ok(()), |cell| Err(Violation::Contact.at_cell(cell)))
        };
        if !self.steps.is_empty() && stroke.kind != PieceKind::Dock {
            keeps(robot.wanted_gap, &|cell| self.is_by_obstacle(cell))?;
        }
        if let Some(centre) = curve.centre().filter(|_| stroke.kind == PieceKind::Stripe) {
            keeps(robot.wanted_gap, &|cell| (cell + 0.5).distance(centre) > curve.radius() + self.lane() + 0.5)?;
        }
        let swings = |&(goal, gap): &(DVec2, f64)| {
            stroke.kind == PieceKind::Transit
                && curve.turn != 0.0
                && gap > 0.0
                && curve.end.point.distance(goal) < self.reach
        };
        self.goal.filter(swings).map_or(Ok(()), |(_, gap)| keeps(gap, &|_| true))
    }
}
