//! Refuses a route whose own steps run into an obstacle. A step that merely grazes one is the planner's decision.

use glam::IVec2;

use super::Route;
use super::route::show;
use crate::geometry::{Block, SLACK};
use crate::map::{OCCUPIED, to_row_col};
use crate::sight::{CellLine, find_near};
use crate::{Error, Options, Status};

/// A step longer than this many cells is no mere graze.
const LONGEST_GRAZE: f64 = 4.0;

enum Fault {
    Crosses(IVec2),
    Touches(IVec2),
    TooNear(IVec2),
}

pub fn check_steps(route: &Route, options: &Options) -> Result<(), Error> {
    for pose in 1..route.cells.len() {
        if let Some(fault) = collision(route, pose, options).or_else(|| near_miss(route, pose, options)) {
            return Err(refusal(route, pose, &fault, options));
        }
    }
    Ok(())
}

fn collision(route: &Route, pose: usize, options: &Options) -> Option<Fault> {
    let (grid, from, to) = (route.grid, route.cells[pose - 1], route.cells[pose]);
    // A robot that starts in an occupied cell may leave it.
    let is_lethal = |cell: &IVec2| grid.at(*cell) >= OCCUPIED && *cell != route.cells[0];
    if (to - from).abs().max_element() <= 1 {
        return is_lethal(&to).then_some(Fault::Crosses(to));
    }

    let (step, line) = (route.leg(pose - 1, pose), CellLine::new(from, to));
    let is_long = step.length() > LONGEST_GRAZE + SLACK;
    let is_barrier = |cell: &IVec2| is_long && *cell != from && *cell != to && route.index.is_blocked(*cell);
    if let Some(cell) = line.cells().find(|cell| is_lethal(cell) || is_barrier(cell)) {
        return Some(Fault::Crosses(cell));
    }
    (is_long && options.clearance > 0.0)
        .then(|| find_near(&route.index, step, SLACK, |cell| grid.is_occupied(cell)))?
        .map(Fault::Touches)
}

fn near_miss(route: &Route, pose: usize, options: &Options) -> Option<Fault> {
    if options.min_clearance == 0.0 {
        return None;
    }
    let radius = options.min_clearance / route.grid.resolution() - SLACK;
    // A robot must be able to leave and reach its dock.
    let docks = [route.points[0], route.points[route.points.len() - 1]];
    let matters =
        |cell| route.grid.is_occupied(cell) && docks.iter().all(|&dock| Block::cell(cell).distance_to(dock) >= radius);
    find_near(&route.index, route.leg(pose - 1, pose), radius, matters).map(Fault::TooNear)
}

fn refusal(route: &Route, pose: usize, fault: &Fault, options: &Options) -> Error {
    let (Fault::Crosses(cell) | Fault::Touches(cell) | Fault::TooNear(cell)) = *fault;
    let (kind, advice) = match (route.grid.at(cell), fault) {
        (_, Fault::TooNear(_)) => ("an occupied", "Plan with more room, or lower min_clearance"),
        (OCCUPIED.., _) => ("an occupied", "Plan again on this map"),
        (..0, _) => ("an unknown", "Plan round it, or set allow_unknown"),
        _ => ("a blocked", "Plan round it, or raise blocked_threshold"),
    };
    let action = match fault {
        Fault::Crosses(_) => "crosses".to_owned(),
        Fault::Touches(_) => "touches".to_owned(),
        Fault::TooNear(_) => format!("passes within min_clearance ({} m) of", options.min_clearance),
    };
    let (row, col) = to_row_col(cell);
    let place = route.grid.centre((row, col));
    let (at, obstacle) = (show(route.grid.placement().to_world(route.points[pose])), show(place));
    let message = format!(
        "the plan is blocked: the step to pose {pose} at {at} {action} {kind} cell at {obstacle}, \
         row {row}, col {col}. {advice}"
    );
    Error::new(Status::Blocked, message).at_index(pose).at_place(place)
}
