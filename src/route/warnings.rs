//! What a person should know about a route that is allowed, but may not be what they meant.

use glam::IVec2;

use super::Route;
use crate::error::Status;
use crate::request::{Plan, show};

/// Something to know about a route. It displays as a sentence that names the parameter to set. Places are `(x, y)`.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Warning {
    /// The time budget ran out.
    #[error("the time budget ran out, so the route is valid but less thinned. Raise time_budget")]
    TimedOut,
    /// A plan on a grid with no scale shrank from the first length to the second, as a mowing plan would.
    #[error("the route shrank from {0:.1} m to {1:.1} m. If it is a mowing plan, set plan_kind to mowing")]
    Shrank(f64, f64),
    /// The map has values up to this one, and none of them blocks anything.
    #[error(
        "nothing on this map is blocked or occupied, since its highest value is {0}. If it has walls, lower \
         occupied_threshold to their value"
    )]
    NothingBlocked(i8),
    /// At `clearance` 0, a leg slips through a fence that is drawn as a diagonal of single cells.
    #[error(
        "a leg squeezes between two blocked cells that meet at a corner, at {}. Set clearance above 0 to forbid that",
        show(*.0)
    )]
    Squeeze((f64, f64)),
    /// The plan goes along unknown cells, or ends on one.
    #[error("the plan is on unknown cells at {}, where no shortcut may go. Set allow_unknown if they are safe", show(*.0))]
    UnknownGround((f64, f64)),
    /// The plan does not pass some via points.
    #[error(
        "skipped via point {first} at {}{}, which the plan does not pass",
        show(*.place),
        if *.others == 0 { String::new() } else { format!(" and {others} more") }
    )]
    MissedViaPoints {
        /// The number of the first.
        first: usize,
        /// Where that one is.
        place: (f64, f64),
        /// How many more there are.
        others: usize,
    },
    /// The robot cannot turn to the goal's heading there, so the last pose has the yaw of its arrival.
    #[error(
        "the robot cannot turn to the goal's heading there, so the last pose faces as it arrives. keep_goal_heading asks for a way"
    )]
    GoalHeading,
    /// This many parts of a mowing plan were left out.
    #[error("the robot does not fit in {}, so the route leaves that out", super::count(*.0, "place"))]
    Skipped(usize),
}

/// `corner` is where a leg squeezes between two blocked cells, if one does.
pub fn find(route: &Route, plan: &Plan, corner: Option<IVec2>) -> Vec<Warning> {
    let (highest, is_kind_assumed) =
        (plan.index.highest, plan.request.options.plan_kind.is_none() && !plan.grid.is_placed());
    let has_shrunk = is_kind_assumed && plan.rules.max_deviation.is_none() && route.length < route.input_length / 2.0;
    let warnings = [
        (route.status == Status::TimedOut).then_some(Warning::TimedOut),
        has_shrunk.then_some(Warning::Shrank(route.input_length, route.length)),
        (1..plan.index.blocking.threshold).contains(&highest).then_some(Warning::NothingBlocked(highest)),
        corner.map(|corner| Warning::Squeeze(route.placement.to_world(corner.as_dvec2()))),
        unknown_ground(route, plan),
        plan.via.missed.split_first().map(|(&first, others)| Warning::MissedViaPoints {
            first,
            place: plan.request.via_points[first],
            others: others.len(),
        }),
        // A planner without headings leaves the goal's at zero, and nobody waits for that.
        (!route.has_goal_orientation
            && !plan.is_blank(plan.goal())
            && route.skipped.last().is_none_or(|last| last.to < plan.goal()))
        .then_some(Warning::GoalHeading),
        (!route.skipped.is_empty()).then_some(Warning::Skipped(route.skipped.len())),
    ];
    warnings.into_iter().flatten().collect()
}

/// One pose that grazes unknown ground is common, and costs little.
fn unknown_ground(route: &Route, plan: &Plan) -> Option<Warning> {
    let is_unknown = |&pose: &usize| plan.is_unknown(plan.cells[pose]);
    if !plan.index.has_blocked_unknown() {
        return None;
    }
    let run = route.kept.windows(3).find(|run| run[0] < run[2] && run.iter().all(is_unknown));
    let pose = run.map(|run| run[0]).or(Some(plan.goal()).filter(is_unknown))?;
    Some(Warning::UnknownGround(route.placement.to_world(plan.points[pose])))
}
