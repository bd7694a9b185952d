//! Makes one drivable route of a draft. Wherever the draft has an open corner or breaks a rule, a turn or a detour takes
//! its place: a U, a bulb, a three-point turn, a move aside, or a turn on the spot.
//!
//! The same search joins stripes, docks, gets a car round to its goal, and mends a route when the map changes.

mod caution;
mod glean;
mod grass;
mod hold;
mod lanes;
mod offers;
mod price;
mod probe;
mod search;
mod stations;
mod track;
mod way_round;
mod words;

pub use glean::glean;
pub use hold::{dock_strokes, hold};

use crate::error::Error;
use crate::geometry::{Curve, PieceKind, Pose, Stroke};
use crate::request::{Budget, Plan};
use crate::rule::{Checker, End, Violation};
use price::Tariff;
use probe::Probe;
use search::Search;
use stations::Stations;
use track::Track;

/// Joins a draft of the whole plan into a route.
pub fn join(checker: &Checker, budget: &Budget, draft: &[Stroke]) -> Result<Vec<Stroke>, Error> {
    let plan = checker.plan;
    let draft = with_turns_on_the_spot(plan, draft, plan.robot.turning_radius == 0.0);
    if plan.rules.keeps_poses {
        return Ok(draft);
    }
    // An arc that is too tight is left open at first, since a turn may find a way that is not.
    let is_kept = |stroke: &Stroke| stroke.curve.length == 0.0 || stroke.curve.radius() >= plan.robot.turning_radius;
    let attempt = |draft| mend(checker, budget, draft, plan.ends()[0], plan.may_skip_ends());
    attempt(draft.iter().copied().filter(is_kept).collect())
        .or_else(|refusal| if draft.iter().all(is_kept) { Err(refusal) } else { attempt(draft) })
}

/// Replaces what is wrong with a draft that leads from `start` to the plan's goal. The rest stays as it is.
pub fn mend(
    checker: &Checker,
    budget: &Budget,
    mut draft: Vec<Stroke>,
    start: End,
    may_skip_ends: [bool; 2],
) -> Result<Vec<Stroke>, Error> {
    let (plan, ends) = (checker.plan, [start, checker.plan.ends()[1]]);
    let scale = Tariff::new(plan).scale;
    draft.retain(|stroke| stroke.curve.moves());
    let probe = Probe::new(checker);
    let along = |track: &Track| search(&Stations { checker, track, probe: &probe, scale }, budget, ends, may_skip_ends);
    let cautious = Track::new(checker, &draft, scale / 4.0, true);
    // Caution must not cost a route that keeps the rules.
    along(&cautious).or_else(|refusal| {
        if cautious.has_shied.get() { along(&Track::new(checker, &draft, scale / 4.0, false)) } else { Err(refusal) }
    })
}

fn search(site: &Stations, budget: &Budget, ends: [End; 2], may_skip_ends: [bool; 2]) -> Result<Vec<Stroke>, Error> {
    let (Stations { checker, track, scale, .. }, start, draft) = (*site, ends[0], site.track.strokes);
    let facing = start.heading.or(ends[1].heading).unwrap_or(glam::DVec2::X);
    let standing = Stroke::new(
        Curve::new(Pose { point: start.point, heading: facing }, 0.0, 0.0),
        PieceKind::Transit,
        [start.place; 2],
    );
    let [first, last] = [draft.first(), draft.last()].map(|stroke| *stroke.unwrap_or(&standing));
    if track.flaws.is_empty() && ends[0].is_met_by(first.body_at(0.0)) && ends[1].is_met_by(last.body_at(1.0)) {
        return Ok(draft.to_vec());
    }

    let mut strokes = Search::new(site, budget, ends, may_skip_ends).run().map_err(|stall| {
        // A break is no cause by itself, so a fault near it says more.
        let ahead = || track.flaws.iter().filter(|flaw| flaw.to >= stall - scale);
        let cause = ahead()
            .take_while(|flaw| flaw.from < stall + 12.0 * scale || flaw.stroke.kind == PieceKind::Dock)
            .find(|flaw| flaw.fault.violation != Violation::Gap);
        match cause.or_else(|| ahead().next()) {
            Some(flaw) => checker.refusal(Some(&flaw.stroke), flaw.fault),
            None if stall < 0.0 => checker.refusal(Some(&first), Violation::MissesHeading.at(ends[0].point)),
            None => checker.refusal(Some(&last), Violation::MissesHeading.at(ends[1].point)),
        }
    })?;
    // Where any heading will do, a turn on the spot only leads to the one that the search could not try.
    strokes.pop_if(|last| last.curve.length == 0.0 && ends[1].heading.is_none());
    strokes.drain(
        ..usize::from(start.heading.is_none() && strokes.first().is_some_and(|first| first.curve.length == 0.0)),
    );
    for number in 1..strokes.len() {
        strokes[number].plan_index = strokes[number].plan_index.max(strokes[number - 1].plan_index);
    }
    Ok(strokes)
}

/// Adds a turn on the spot at each open corner if `everywhere`. A robot that need not leave along its heading gets one
/// at the start in any case, since that is quickest.
pub fn with_turns_on_the_spot(plan: &Plan, draft: &[Stroke], everywhere: bool) -> Vec<Stroke> {
    let at_start = everywhere || (!plan.headings.leaves_along_start && plan.robot.turns_on_the_spot());
    let (mut point, mut facing) = (plan.points[0], plan.headings.start.filter(|_| at_start));
    let turn = |point, from: Option<_>, to: Option<_>, kind, place| {
        let kind = if kind == PieceKind::Stripe { PieceKind::Turn } else { kind };
        Stroke::on_the_spot(point, from.zip(to)?.into(), kind, place)
    };
    let mut strokes = Vec::with_capacity(2 * draft.len() + 1);
    for &stroke in draft {
        if stroke.curve.moves() {
            let start = stroke.body_at(0.0);
            let turn = turn(
                start.point,
                facing.filter(|_| start.is_at(point)),
                Some(start.heading),
                stroke.kind,
                stroke.stretch[0],
            );
            strokes.extend(turn.map(|turn| Stroke { plan_index: stroke.plan_index, ..turn }));
            (point, facing) = (stroke.curve.end.point, everywhere.then(|| stroke.body_at(1.0).heading));
        }
        strokes.push(stroke);
    }
    let (goal, is_there) = (plan.goal(), point.distance(plan.points[plan.goal()]) < 1e-6);
    strokes.extend(turn(point, facing.filter(|_| is_there), plan.headings.goal, plan.kind_at(goal), goal as f64));
    strokes
}
