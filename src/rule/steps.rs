//! Refuses a plan whose own steps run into an obstacle. A step that merely grazes one is the planner's decision.

use glam::{DVec2, IVec2};

use crate::error::{Error, Status};
use crate::geometry::{Block, SLACK};
use crate::map::{CellLine, to_row_col};
use crate::request::{Plan, show};

/// A step longer than this many cells is no mere graze.
const LONGEST_GRAZE: f64 = 4.0;

enum Fault {
    Crosses(IVec2),
    Touches(IVec2),
    TooNear(IVec2),
}

pub fn check_steps(plan: &Plan) -> Result<(), Error> {
    let collision = collisions(plan).next();
    let near_miss = near_miss(plan, collision.as_ref().map_or(plan.cells.len(), |collision| collision.0));
    near_miss.or(collision).map_or(Ok(()), |(pose, fault)| Err(refusal(plan, pose, &fault)))
}

/// The steps that go less than a cell into an occupied one. A moved route may go round them, but not along them.
pub struct Dips(Vec<(usize, Error)>);

impl Dips {
    /// The refusal of the step to a pose, if that is a dip.
    pub fn at(&self, pose: usize) -> Option<&Error> {
        self.0.binary_search_by_key(&pose, |dip| dip.0).ok().map(|dip| &self.0[dip].1)
    }

    /// The refusal of the first dip from a pose on, for a route that found no way round it.
    pub fn refusal(&self, pose: usize) -> Error {
        let dip = self.0.iter().find(|dip| dip.0 >= pose).or(self.0.last());
        dip.map_or_else(|| Error::new(Status::Blocked, "no route along the plan was proved clear"), |dip| dip.1.clone())
    }
}

fn collisions<'a>(plan: &'a Plan) -> impl Iterator<Item = (usize, Fault)> + 'a {
    plan.rough_steps.iter().filter_map(|&pose| Some((pose, collision(plan, pose)?)))
}

/// Every step that collides, whether or not the plan could be driven.
pub fn dips_of(plan: &Plan) -> Dips {
    Dips(collisions(plan).map(|(pose, fault)| (pose, refusal(plan, pose, &fault))).collect())
}

/// [`check_steps`] for a route that may be moved.
pub fn check_steps_but_dips(plan: &Plan) -> Result<Dips, Error> {
    let is_shallow = |point: DVec2| {
        let around = Block::cell(point.as_ivec2()).grown(1).cells();
        let mut open = around.filter(|&cell| plan.grid.contains(cell) && !plan.is_occupied(cell));
        open.any(|cell| Block::cell(cell).distance_to(point) < 1.0)
    };
    let is_dip = |(pose, fault): &(usize, Fault)| {
        let step = plan.segment(pose - 1, *pose);
        let (Fault::Crosses(cell) | Fault::Touches(cell) | Fault::TooNear(cell)) = fault;
        let parts = (4.0 * step.length()) as u32 + 1;
        plan.is_occupied(*cell)
            && (0..=parts).all(|part| is_shallow(step.start.lerp(step.end, f64::from(part) / f64::from(parts))))
    };
    let deep = collisions(plan).find(|collision| !is_dip(collision));
    let near_miss = near_miss(plan, deep.as_ref().map_or(plan.cells.len(), |collision| collision.0));
    near_miss.or(deep).map_or_else(|| Ok(dips_of(plan)), |(pose, fault)| Err(refusal(plan, pose, &fault)))
}

#[inline]
fn collision(plan: &Plan, pose: usize) -> Option<Fault> {
    let (from, to) = (plan.cells[pose - 1], plan.cells[pose]);
    // A robot that starts in an occupied cell may leave it.
    let is_lethal = |cell: &IVec2| plan.is_occupied(*cell) && *cell != plan.cells[0];
    if (to - from).abs().max_element() <= 1 {
        return is_lethal(&to).then_some(Fault::Crosses(to));
    }

    let (step, line) = (plan.segment(pose - 1, pose), CellLine::new(from, to));
    let is_long = step.length() > LONGEST_GRAZE + SLACK;
    let is_barrier = |cell: &IVec2| is_long && *cell != from && *cell != to && plan.index.is_blocked(*cell);
    if let Some(cell) = line.cells().find(|cell| is_lethal(cell) || is_barrier(cell)) {
        return Some(Fault::Crosses(cell));
    }
    (is_long && plan.options.clearance > 0.0)
        .then(|| plan.index.find_near(step, SLACK, |cell| plan.is_occupied(cell)))?
        .map(Fault::Touches)
}

/// The first step to a pose before `end` that breaks `min_clearance`.
fn near_miss(plan: &Plan, end: usize) -> Option<(usize, Fault)> {
    if plan.options.min_clearance == 0.0 {
        return None;
    }
    let radius = plan.in_cells(plan.options.min_clearance) - SLACK;
    let matters = |cell| needs_min_clearance(plan, cell);
    let mut poses = plan.index.steps_near(&plan.points[..end], radius);
    poses.find_map(|pose| {
        Some((pose, Fault::TooNear(plan.index.find_near(plan.segment(pose - 1, pose), radius, matters)?)))
    })
}

/// Whether a cell is occupied, and is not part of the dock at either end, which a robot must leave and reach.
pub fn needs_min_clearance(plan: &Plan, cell: IVec2) -> bool {
    let is_beside = |dock| Block::cell(cell).distance_to(dock) < plan.in_cells(plan.options.min_clearance) - SLACK;
    let start = plan.request.dock.map_or(plan.points[0], |dock| plan.grid.placement().to_cells(dock));
    plan.is_occupied(cell) && !is_beside(start) && !is_beside(plan.points[plan.goal()])
}

fn refusal(plan: &Plan, pose: usize, fault: &Fault) -> Error {
    let (Fault::Crosses(cell) | Fault::Touches(cell) | Fault::TooNear(cell)) = *fault;
    let (kind, advice) = match (plan.grid.at(cell), fault) {
        (_, Fault::TooNear(_)) => ("an occupied", "Plan with more room, or lower min_clearance"),
        _ if plan.is_occupied(cell) => ("an occupied", "Plan again on this map"),
        (..0, _) => ("an unknown", "Plan round it, or set allow_unknown"),
        _ => ("a blocked", "Plan round it, or raise blocked_threshold"),
    };
    let action = match fault {
        Fault::Crosses(_) => "crosses".to_owned(),
        Fault::Touches(_) => "touches".to_owned(),
        Fault::TooNear(_) => format!("passes within min_clearance ({} m) of", plan.options.min_clearance),
    };
    let (row, col) = to_row_col(cell);
    let place = plan.grid.centre((row, col));
    let (at, obstacle) = (plan.show(plan.points[pose]), show(place));
    let pose = plan.request.first_index + pose;
    let message = format!(
        "the plan is blocked: the step to pose {pose} at {at} {action} {kind} cell at {obstacle}, \
         row {row}, col {col}. {advice}"
    );
    Error::new(Status::Blocked, message).at_index(pose).at_place(place)
}
