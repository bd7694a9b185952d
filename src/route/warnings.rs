//! What a person should know about a route that is allowed, but may not be what they meant.

use glam::IVec2;

use super::Thinned;
use crate::error::Status;
use crate::request::{Plan, show};

/// The words are made only for a caller who reads them.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error("the time budget ran out, so the route is valid but less thinned. Raise time_budget")]
    TimedOut,
    #[error("the route shrank from {0:.1} m to {1:.1} m. If it is a coverage route, set max_deviation to keep it")]
    Coverage(f64, f64),
    #[error(
        "nothing on this map is blocked or occupied, since its highest value is {0}. If it has walls, lower \
         occupied_threshold to their value"
    )]
    NothingBlocked(i8),
    /// At `clearance` 0 a shortcut's cell line may slip through a fence that is drawn as a diagonal of single cells.
    #[error(
        "a leg squeezes between two blocked cells that meet at a corner, at {}. Set clearance above 0 to forbid that",
        show(*.0)
    )]
    Squeeze((f64, f64)),
    #[error("the plan is on unknown cells at {}, where no shortcut may go. Set allow_unknown if they are safe", show(*.0))]
    UnknownGround((f64, f64)),
    #[error(
        "skipped via point {first} at {}{}, which the plan does not pass",
        show(*.place),
        if *.others == 0 { String::new() } else { format!(" and {others} more") }
    )]
    MissedViaPoints { first: usize, place: (f64, f64), others: usize },
    #[error("the plan's headings show it driving backwards, but the route goes forwards. Set reversing")]
    Reversing,
}

/// `corner` is where a leg squeezes between two blocked cells, if one does.
pub fn find(route: &Thinned, plan: &Plan, corner: Option<IVec2>) -> Vec<Warning> {
    let (mut found, highest) = (Vec::new(), plan.index.highest);
    let mut note = |warning: Option<Warning>| found.extend(warning);
    note((route.status == Status::TimedOut).then_some(Warning::TimedOut));
    note(route.probably_coverage.then_some(Warning::Coverage(route.input_length, route.length)));
    note((1..plan.index.blocking.threshold).contains(&highest).then_some(Warning::NothingBlocked(highest)));
    note(corner.map(|corner| Warning::Squeeze(route.placement.to_world(corner.as_dvec2()))));
    note(unknown_ground(route, plan));
    note(plan.pins.missed.split_first().map(|(&first, others)| Warning::MissedViaPoints {
        first,
        place: plan.request.via_points[first],
        others: others.len(),
    }));
    note(plan.request.seems_to_reverse().then_some(Warning::Reversing));
    found
}

/// One pose that grazes unknown ground is common, and costs little.
fn unknown_ground(route: &Thinned, plan: &Plan) -> Option<Warning> {
    let is_unknown = |&pose: &usize| plan.grid.at(plan.cells[pose]) < 0;
    if !plan.index.has_blocked_unknown {
        return None;
    }
    let run = route.kept.windows(3).find(|run| run[0] < run[2] && run.iter().all(is_unknown));
    let pose = run.map(|run| run[0]).or(Some(plan.goal()).filter(is_unknown))?;
    Some(Warning::UnknownGround(route.placement.to_world(plan.points[pose])))
}
