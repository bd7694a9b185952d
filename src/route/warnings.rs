//! What a person should know about a route that is allowed, but may not be what they meant.

use glam::IVec2;

use super::Thinned;
use crate::error::Status;
use crate::request::{Plan, show};

/// `corner` is where a leg squeezes between two blocked cells, if one does.
pub fn find(route: &Thinned, plan: &Plan, corner: Option<IVec2>) -> Vec<String> {
    let warnings = [
        timed_out(route),
        coverage(route),
        nothing_blocked(plan),
        corner.map(|corner| squeeze(plan, corner)),
        unknown_ground(route, plan),
        missed_via_points(plan),
        reversing(plan),
    ];
    warnings.into_iter().flatten().collect()
}

fn timed_out(route: &Thinned) -> Option<String> {
    (route.status == Status::TimedOut)
        .then(|| "the time budget ran out, so the route is valid but less thinned. Raise time_budget".to_owned())
}

fn coverage(route: &Thinned) -> Option<String> {
    let Thinned { input_length, length, .. } = route;
    route.probably_coverage.then(|| {
        format!(
            "the route shrank from {input_length:.1} m to {length:.1} m. If it is a coverage route, set max_deviation \
             to keep it"
        )
    })
}

fn nothing_blocked(plan: &Plan) -> Option<String> {
    let highest = plan.index.highest;
    (1..plan.index.blocking.threshold).contains(&highest).then(|| {
        format!(
            "nothing on this map is blocked or occupied, since its highest value is {highest}. If it has walls, \
             lower occupied_threshold to their value"
        )
    })
}

/// At `clearance` 0 a shortcut's cell line may slip through a fence that is drawn as a diagonal of single cells.
fn squeeze(plan: &Plan, corner: IVec2) -> String {
    format!(
        "a leg squeezes between two blocked cells that meet at a corner, at {}. Set clearance above 0 to forbid that",
        plan.show(corner.as_dvec2())
    )
}

/// One pose that grazes unknown ground is common, and costs little.
fn unknown_ground(route: &Thinned, plan: &Plan) -> Option<String> {
    let is_unknown = |&pose: &usize| plan.grid.at(plan.cells[pose]) < 0;
    if !plan.index.has_blocked_unknown {
        return None;
    }
    let run = route.kept.windows(3).find(|run| run[0] < run[2] && run.iter().all(is_unknown));
    let pose = run.map(|run| run[0]).or(Some(plan.goal()).filter(is_unknown))?;
    Some(format!(
        "the plan is on unknown cells at {}, where no shortcut may go. Set allow_unknown if they are safe",
        plan.show(plan.points[pose])
    ))
}

fn missed_via_points(plan: &Plan) -> Option<String> {
    let (&first, others) = plan.pins.missed.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Some(format!(
        "skipped via point {first} at {}{more}, which the plan does not pass",
        show(plan.request.via_points[first])
    ))
}

fn reversing(plan: &Plan) -> Option<String> {
    let warning = "the plan's headings show it driving backwards, but the route goes forwards. Set reversing";
    plan.request.seems_to_reverse().then(|| warning.to_owned())
}
