//! Refuses a plan whose own steps run into an obstacle. A step that merely grazes one is the planner's decision.

use glam::{DVec2, IVec2};

use crate::error::{Error, Status};
use crate::geometry::{Block, PieceKind, SLACK, Segment, Stroke};
use crate::map::{CellLine, OCCUPIED, to_row_col};
use crate::request::{Clearance, Plan, show};

/// A step longer than this many cells is no mere graze.
const LONGEST_GRAZE: f64 = 4.0;
/// Nor is a way that goes more than this many cells into unknown ground.
const DEEPEST_IN_UNKNOWN: f64 = 2.0;

/// What a step does to a cell.
#[derive(Clone, Copy, PartialEq)]
enum Offence {
    Crosses,
    Touches,
    /// It passes between this cell and another that meets it at a corner.
    Squeezes,
    TooNear,
}

/// The step to a pose, or what is left of it.
#[derive(Clone, Copy)]
struct Step {
    pose: usize,
    segment: Segment,
    cells: [IVec2; 2],
}

#[derive(Clone, Copy)]
struct Collision {
    step: Step,
    cell: IVec2,
    offence: Offence,
}

/// Checks the steps from a place on the plan, given in poses. With `max_detour`, a blocked step is no refusal yet.
pub fn check_steps(plan: &Plan, from: f64) -> Result<(), Error> {
    if plan.rules.max_detour.is_some() && !plan.rules.keeps_poses {
        return Ok(());
    }
    let ahead = |pose: usize| (pose as f64 > from).then(|| Step::new(plan, pose, from));
    let rough = || plan.rough_steps.iter().filter_map(|&pose| ahead(pose));
    let collisions = [
        near_miss(plan, from),
        rough().filter_map(|step| step.collision(plan)).find(|collision| !collision.is_forgiven(plan)),
        rough().find_map(|step| step.deep_in_unknown(plan)),
        squeezes(plan).filter_map(ahead).find_map(|step| step.squeeze(plan)),
    ];
    // Of those on one step, the later in this list says more.
    let first = collisions.into_iter().flatten().rev().min_by_key(|collision| collision.step.pose);
    first.map_or(Ok(()), |collision| Err(collision.refusal(plan)))
}

/// The refusal for the first blocked step among some poses, for a route that found no way round it.
pub fn blocked_step(plan: &Plan, poses: std::ops::RangeInclusive<usize>) -> Option<Error> {
    let steps = poses.filter(|pose| (1..=plan.goal()).contains(pose)).map(|pose| Step::new(plan, pose, 0.0));
    let clips = |step: &Step| {
        let marks = [step.pose - 1, step.pose].map(|pose| plan.samples().sample_at(pose) as f64);
        let cell = plan.is_obstructed(marks).then(|| plan.index.find_near(step.segment, SLACK, |_| true))??;
        Some(Collision { step: *step, cell, offence: Offence::Touches })
    };
    let collision =
        steps.clone().find_map(|step| step.collision(plan)).or_else(|| steps.into_iter().find_map(|step| clips(&step)));
    collision.map(|collision| collision.refusal(plan))
}

impl Plan<'_> {
    /// Whether a stroke of a transit lies on one of the plan's steps. That is the planner's decision, so only the body
    /// is tested there.
    pub fn is_own_step(&self, stroke: &Stroke) -> bool {
        let (curve, pose) = (&stroke.curve, stroke.plan_index);
        let is_on_step = |point| self.segment(pose, pose + 1).distance_squared_to(point) < 1e-12;
        let marks = || [pose, pose + 1].map(|end| self.samples().sample_at(end) as f64);
        curve.turn == 0.0
            && stroke.kind == PieceKind::Transit
            && pose < self.goal()
            && is_on_step(curve.start.point)
            && is_on_step(curve.end.point)
            && self.request.is_trusted
            && !self.is_obstructed(marks())
            && Step::new(self, pose + 1, 0.0).collision(self).is_none()
    }
}

impl Step {
    #[inline]
    fn new(plan: &Plan, pose: usize, from: f64) -> Self {
        let step =
            Self { pose, segment: plan.segment(pose - 1, pose), cells: [plan.cells[pose - 1], plan.cells[pose]] };
        if from <= (pose - 1) as f64 {
            return step;
        }
        let start = plan.point_at(from);
        let cells = [plan.grid.cell_holding(start).unwrap_or(step.cells[0]), step.cells[1]];
        Self { pose, segment: Segment { start, ..step.segment }, cells }
    }

    fn line(self) -> CellLine {
        CellLine::new(self.cells[0], self.cells[1])
    }

    fn at(self, cell: IVec2, offence: Offence) -> Collision {
        Collision { step: self, cell, offence }
    }

    #[inline]
    fn collision(self, plan: &Plan) -> Option<Collision> {
        let [from, to] = self.cells;
        // A robot that starts in an occupied cell may leave it.
        let is_lethal = |cell: &IVec2| plan.is_occupied(*cell) && !(*cell == plan.cells[0] && plan.may_excuse(*cell));
        if (to - from).abs().max_element() <= 1 {
            return is_lethal(&to).then(|| self.at(to, Offence::Crosses));
        }
        let is_long = self.segment.length() > LONGEST_GRAZE + SLACK;
        let is_barrier = |cell: &IVec2| is_long && *cell != from && *cell != to && plan.index.is_blocked(*cell);
        let is_suspect = self.line().first_blocked(&plan.index).is_some();
        if let Some(cell) =
            self.line().cells().take_while(|_| is_suspect).find(|cell| is_lethal(cell) || is_barrier(cell))
        {
            return Some(self.at(cell, Offence::Crosses));
        }
        let must_not_touch = is_long && matches!(plan.rules.clearance, Clearance::Given(_));
        let touched =
            must_not_touch.then(|| plan.index.find_near(self.segment, SLACK, |cell| plan.is_occupied(cell)))?;
        touched.map(|cell| self.at(cell, Offence::Touches))
    }

    fn deep_in_unknown(self, plan: &Plan) -> Option<Collision> {
        let is_deep =
            |point: DVec2| !has_open_ground_within(plan, point, DEEPEST_IN_UNKNOWN + SLACK, |value| value >= 0);
        let applies = plan.rules.clearance != Clearance::CellLine && plan.index.has_blocked_unknown();
        let cell = self.cells[1];
        (applies && plan.is_unknown(cell) && is_deep(self.segment.end)).then(|| self.at(cell, Offence::Crosses))
    }

    fn squeeze(self, plan: &Plan) -> Option<Collision> {
        let line = self.line();
        let beside = (0..line.steps).map(|step| {
            let (from, to) = (line.cell(step), line.cell(step + 1));
            [from.with_x(to.x), from.with_y(to.y)]
        });
        let fence = beside.into_iter().find(|cells| cells.iter().all(|&cell| plan.is_occupied(cell)))?;
        let is_fence =
            (fence[0] - fence[1]).abs() == IVec2::ONE && !self.cells.iter().any(|&cell| plan.is_occupied(cell));
        is_fence.then(|| self.at(fence[0], Offence::Squeezes))
    }
}

/// The steps that may pass between two occupied cells. At `clearance` 0 that is allowed.
fn squeezes<'p>(plan: &'p Plan) -> impl Iterator<Item = usize> + 'p {
    let points = if plan.rules.clearance == Clearance::CellLine { &[] } else { &plan.points[..] };
    plan.index.steps_near(points, 1.0).filter(|&pose| plan.cells[pose].cmpne(plan.cells[pose - 1]).all())
}

/// The first step that breaks `min_clearance`.
fn near_miss(plan: &Plan, from: f64) -> Option<Collision> {
    let radius = Some(plan.rules.min_clearance - SLACK).filter(|_| plan.rules.min_clearance > 0.0)?;
    let poses = plan.index.steps_near(&plan.points, radius).filter(|&pose| pose as f64 > from);
    poses.map(|pose| Step::new(plan, pose, from)).find_map(|step| {
        let cell = plan.index.find_near(step.segment, radius, |cell| needs_min_clearance(plan, cell))?;
        Some(step.at(cell, Offence::TooNear))
    })
}

/// Whether a cell is occupied, and is not part of a dock, which a robot must leave and reach.
pub fn needs_min_clearance(plan: &Plan, cell: IVec2) -> bool {
    let is_beside = |dock| Block::cell(cell).distance_to(dock) < plan.rules.min_clearance - SLACK;
    let is_dock = is_beside(plan.first_point()) || (plan.rules.docks_at_goal && is_beside(plan.points[plan.goal()]));
    plan.is_occupied(cell) && !(is_dock && plan.may_excuse(cell))
}

/// Whether a cell that is not occupied, and whose value `is_meant`, lies within some cells of a point.
fn has_open_ground_within(plan: &Plan, point: DVec2, reach: f64, is_meant: impl Fn(i8) -> bool) -> bool {
    let around = Block::around(&[point], reach).cells().filter(|&cell| plan.grid.contains(cell));
    let mut open = around.filter(|&cell| !plan.is_occupied(cell) && is_meant(plan.grid.at(cell)));
    open.any(|cell| Block::cell(cell).distance_to(point) < reach)
}

impl Collision {
    /// A moved route may go round a step that dips less than a cell into an occupied one.
    fn is_forgiven(&self, plan: &Plan) -> bool {
        let (segment, parts) = (self.step.segment, (4.0 * self.step.segment.length()) as u32 + 1);
        let mut points = (0..=parts).map(|part| segment.start.lerp(segment.end, f64::from(part) / f64::from(parts)));
        plan.rules.forgives_dips
            && plan.is_occupied(self.cell)
            && points.all(|point| has_open_ground_within(plan, point, 1.0, |_| true))
    }

    fn refusal(&self, plan: &Plan) -> Error {
        let (options, value) = (plan.request.options, plan.grid.value(to_row_col(self.cell)).unwrap_or(OCCUPIED));
        let (kind, advice) = match (value, self.offence) {
            (_, Offence::TooNear) => ("an occupied", "Plan with more room, or lower min_clearance".to_owned()),
            (..OCCUPIED, _) if plan.is_occupied(self.cell) && options.occupied_threshold.is_none() => (
                "an occupied",
                format!("Its value is {value}. If that is a cost and not a wall, set occupied_threshold to 100"),
            ),
            _ if plan.is_occupied(self.cell) => ("an occupied", "Plan again on this map".to_owned()),
            (..0, _) => ("an unknown", "Plan round it, or set allow_unknown".to_owned()),
            _ => ("a blocked", "Plan round it, or raise blocked_threshold".to_owned()),
        };
        let action = match self.offence {
            Offence::Crosses => "crosses".to_owned(),
            Offence::Touches => "touches".to_owned(),
            Offence::Squeezes => "squeezes through a fence at the corner of".to_owned(),
            Offence::TooNear => format!("passes within min_clearance ({} m) of", options.min_clearance),
        };
        let no_way_round = match plan.rules.max_detour {
            Some(_) => format!(", and no way round lies within max_detour ({} m)", options.max_detour),
            None => String::new(),
        };
        let (row, col) = to_row_col(self.cell);
        let place = plan.grid.placement().to_world(self.cell.as_dvec2() + 0.5);
        let (at, obstacle) = (plan.show(plan.points[self.step.pose]), show(place));
        let pose = plan.request.first_index + self.step.pose;
        let message = format!(
            "the plan is blocked: the step to pose {pose} at {at} {action} {kind} cell at {obstacle}, \
             row {row}, col {col}{no_way_round}. {advice}"
        );
        Error::new(Status::Blocked, message).at_index(pose).at_place(place)
    }
}
