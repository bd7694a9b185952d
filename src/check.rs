//! Whether a route from anywhere is clear for a robot, and where it is not.

use serde::Serialize;

use crate::error::Error;
use crate::geometry::{Curve, NO_TURN, PieceKind, Pose, Stroke, sign, turn_between};
use crate::limits;
use crate::map::Grid;
use crate::request::{Clearance, Options, Plan, PlanKind, Request};
use crate::route::{Piece, PlanarPose};
use crate::rule::{Checker, Fault, Run, Shortcut, Violation};
use crate::thin::lines_through;
use crate::turns::with_turns_on_the_spot;

/// Radians within which the headings at the two ends of a step are those of an arc.
const ON_AN_ARC: f64 = 1e-3;
/// Metres and radians within which a piece starts where the last one ended. A file may have rounded both.
const JOINED: f64 = 2e-3;
/// The share by which an arc may be tighter than the robot can turn. Its radius is worked out from rounded numbers.
const ROUNDED_RADIUS: f64 = 1e-3;

/// One place at which a route breaks a rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub violation: Violation,
    /// The pose at which the faulty motion starts, or the number of the piece.
    pub index: usize,
    /// The `(x, y)` of the obstacle, or else of the place on the route.
    pub place: (f64, f64),
    /// The same, as a sentence.
    pub message: String,
}

/// Checks the poses of `request.plan` as a route, for the robot and the margins of its options. No findings means clear.
///
/// The robot drives from each pose to the next: on an arc if their headings are those of one, and otherwise on a line
/// with a turn on the spot before it. Nothing is excused because the route itself goes there. A fault that goes on over
/// several poses is one finding.
///
/// ```
/// let grid: lawnpath::Grid = "...\n.#.\n...".parse()?;
/// let (options, poses) = (lawnpath::Options::default(), [(0.5, 0.5), (2.5, 2.5)]);
/// let findings = lawnpath::check(&grid, &lawnpath::Request::new(&poses, &options))?;
/// assert_eq!((findings[0].violation, findings[0].place), (lawnpath::Violation::Blocked, (1.5, 1.5)));
/// # Ok::<(), lawnpath::Error>(())
/// ```
///
/// # Errors
/// If an option is out of range, or the route is empty, past a limit, off the map or not finite.
pub fn check(grid: &Grid, request: &Request) -> Result<Vec<Finding>, Error> {
    findings(grid, request, |plan| {
        let lines = lines_through(plan, &(0..=plan.goal()).collect::<Vec<_>>());
        with_turns_on_the_spot(
            plan,
            &lines.into_iter().map(|line| as_arc(plan, line).unwrap_or(line)).collect::<Vec<_>>(),
            true,
        )
    })
}

/// [`check`] for a route that is given as its pieces. `request.plan` is not read.
///
/// # Errors
/// As [`check`].
pub fn check_pieces(grid: &Grid, pieces: &[Piece], request: &Request) -> Result<Vec<Finding>, Error> {
    let poses = pieces.iter().map(|piece| piece.start).chain(pieces.last().map(|last| last.at(1.0)));
    let positions: Vec<_> = poses.map(PlanarPose::position).collect();
    let mut cells = 0.0;
    let is_sound = |piece: &Piece| {
        cells += piece.length.abs() / grid.resolution();
        piece.turn.abs() <= std::f64::consts::TAU && piece.start.yaw.is_finite() && cells <= limits::PLAN_CELLS
    };
    if let Some(number) = pieces.iter().map(is_sound).position(|is_sound| !is_sound) {
        let message = format!(
            "piece {number} is not finite, turns more than once round, or takes the route over {} cells",
            limits::PLAN_CELLS
        );
        return Err(Error::new(crate::Status::InvalidPlan, message).at_index(number));
    }
    let request = Request { dock: request.dock, ..Request::new(&positions, request.options) };
    findings(grid, &request, |_| {
        let stroke = |(number, piece): (usize, &Piece)| Stroke {
            plan_index: number,
            stretch: [number as f64, number as f64 + 1.0],
            ..piece.stroke(grid.placement())
        };
        pieces.iter().enumerate().map(stroke).collect()
    })
}

fn findings(grid: &Grid, request: &Request, strokes: impl FnOnce(&Plan) -> Vec<Stroke>) -> Result<Vec<Finding>, Error> {
    // The route is its own plan, so the rules that compare the two have nothing to say.
    let options = Options {
        plan_kind: Some(PlanKind::Transit),
        move_waypoints: true,
        allow_reverse: true,
        cost_tolerance: 100,
        max_deviation: 0.0,
        max_detour: 0.0,
        min_turning_radius: request.options.min_turning_radius * (1.0 - ROUNDED_RADIUS),
        ..request.options.clone()
    };
    let request = Request { options: &options, via_points: &[], is_trusted: false, ..*request };
    let plan = Plan::new(grid, &request)?;
    let (checker, mut strokes) = (Checker::new(&plan), strokes(&plan));
    strokes.retain(|stroke| stroke.curve.moves());
    let (goal, facing) = (plan.goal(), strokes.last().map(|last| last.body_at(1.0).heading));
    let last_heading = plan.heading(goal).filter(|_| !plan.is_blank(goal) || facing.is_none());
    let turn = facing.zip(last_heading).filter(|_| plan.robot.body.is_some());
    strokes.extend(
        turn.and_then(|turn| Stroke::on_the_spot(plan.points[goal], turn.into(), PieceKind::Turn, goal as f64)),
    );
    if strokes.is_empty() {
        // The robot only stands there. Too short a line to matter makes each rule look at the place.
        let pose = Pose { point: plan.points[0], heading: last_heading.unwrap_or(glam::DVec2::X) };
        strokes.push(Stroke::new(Curve::new(pose, 1e-9, 0.0), PieceKind::Turn, [0.0; 2]));
    }
    let (mut found, mut last) = (Vec::new(), None);
    for number in 0..strokes.len() {
        let fault = judge(&checker, &strokes, number).err();
        if let Some(fault) = fault.filter(|fault| last != Some(fault.violation)) {
            let (index, (cause, place)) = (strokes[number].plan_index, checker.describe(Some(&strokes[number]), fault));
            let message = format!("{cause} at {}, after pose {index}", plan.show(place));
            found.push(Finding { violation: fault.violation, index, place: grid.placement().to_world(place), message });
        }
        // A turn on the spot has no cells of its own, so it does not end a fault of the robot's centre.
        last = fault.map(|fault| fault.violation).or(last.filter(|_| strokes[number].curve.length == 0.0));
    }
    Ok(found)
}

fn judge(checker: &Checker, strokes: &[Stroke], number: usize) -> Result<(), Fault> {
    let (plan, stroke) = (checker.plan, Stroke { kind: PieceKind::Turn, ..strokes[number] });
    let is_joined = |before: &Stroke| {
        let (end, start) = (before.body_at(1.0), stroke.body_at(0.0));
        end.point.distance(start.point) < plan.in_cells(JOINED) && end.heading.distance(start.heading) < JOINED
    };
    if !strokes[..number].last().is_none_or(is_joined) {
        return Err(Violation::Gap.at(stroke.curve.start.point));
    }
    let is_bare =
        plan.rules.clearance == Clearance::CellLine && plan.robot.body.is_none() && plan.robot.turns_on_the_spot();
    if is_bare && stroke.curve.turn == 0.0 {
        return checker.shortcut(&Shortcut::new(plan, stroke.plan_index, plan.goal().min(stroke.plan_index + 1)));
    }
    match checker.moved(&Run::of(&[stroke], true)) {
        Err(fault) if fault.violation == Violation::TooSharp && is_corner_of_arc(plan, strokes, number) => Ok(()),
        verdict => verdict,
    }
}

/// The arc in place of a line, if the headings at its ends are those of one.
fn as_arc(plan: &Plan, line: Stroke) -> Option<Stroke> {
    let [from, to] =
        [0, 1].map(|end| plan.heading(line.plan_index + end).map(|heading| heading * sign(line.is_backwards)));
    let (chord, from, to) = (line.curve, from?, to?);
    let [before, after] = [turn_between(from, chord.start.heading), turn_between(chord.start.heading, to)];
    let is_arc = chord.length > 0.0 && (NO_TURN..1.0).contains(&before.abs()) && (before - after).abs() < ON_AN_ARC;
    let length = chord.length * before / libm::sin(before);
    is_arc.then(|| Stroke { curve: Curve::new(Pose { heading: from, ..chord.start }, length, 2.0 * before), ..line })
}

/// Whether a turn on the spot is only a corner between the chords of an arc that is wide enough.
fn is_corner_of_arc(plan: &Plan, strokes: &[Stroke], number: usize) -> bool {
    /// The chords of an arc turn a little more than it does for their length, and poses are rounded.
    const LEEWAY: f64 = 1.05;

    let (radius, turn) = (plan.robot.min_turning_radius, &strokes[number].curve);
    let beside = [number.wrapping_sub(1), number + 1].into_iter().filter_map(|other| strokes.get(other));
    let way = beside.map(|stroke| stroke.curve.length.min(radius / 2.0) / 2.0).sum::<f64>();
    turn.length == 0.0 && turn.turn.abs() * radius <= LEEWAY * way
}
