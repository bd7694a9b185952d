//! Leaving a transit's poses: moving off the walls, rounding corners, and fitting the body through.
//!
//! The searches here only propose. What they find may have faults, which [`turns`](crate::turns) mends.

mod aim;
mod bend;
mod candidates;
mod chain;
mod corners;
mod course;
mod guide;
mod hybrid;
mod price;
mod round;
mod trouble;

use glam::DVec2;

use crate::geometry::{PieceKind, Stroke, sign};
use crate::request::{Budget, Section};
use crate::rule::{Average, Checker};
use bend::Bend;
use chain::Chain;
use course::Course;
use guide::{Wall, guide};

/// The cosine of the most by which a cusp's heading may differ from the way that the plan arrives. Past that, the
/// heading belongs to the way that it leaves.
const ARRIVES_AT_CUSP: f64 = 0.5;

/// A moved route for the poses `first..=last`, unless the plan runs into something there with no way round nearby.
pub fn smooth(checker: &Checker, budget: &Budget, first: usize, last: usize) -> Option<Vec<Stroke>> {
    let (plan, mut strokes) = (checker.plan, Vec::<Stroke>::new());
    let start = plan.headings.start.filter(|_| first == 0 && plan.headings.leaves_along_start);
    for section in plan.headings.sections(first, last) {
        budget.pose.set(section.first);
        let arrives = |cosine: f64| cosine * sign(section.is_backwards) > ARRIVES_AT_CUSP;
        let at_the_end = match section.last {
            cusp if cusp < last => plan.heading(cusp).filter(|_| plan.alignment(cusp, cusp - 1).is_none_or(arrives)),
            _ => plan.headings.goal.filter(|_| last == plan.goal()),
        };
        let facing = [strokes.last().map(|last| last.body_at(1.0).heading).or(start), at_the_end];
        drive_section(checker, budget, section, facing, &mut strokes)?;
    }
    Some(strokes)
}

/// Pushes the plan off the walls, thins that to corners, and rounds them. The body must be `facing` so at the two ends.
fn drive_section(
    checker: &Checker,
    budget: &Budget,
    section: Section,
    facing: [Option<DVec2>; 2],
    strokes: &mut Vec<Stroke>,
) -> Option<()> {
    let (plan, walls) = (checker.plan, walls(checker));
    let stops = [&[section.first], plan.pins_between(section.first, section.last), &[section.last]].concat();
    let stops: Vec<_> = stops.into_iter().map(|pose| plan.samples().sample_at(pose)).collect();
    let mut guides: Vec<_> = stops.windows(2).map(|ends| guide(checker, &walls, (ends[0], ends[1]), budget)).collect();
    let points: Vec<_> = guides.iter().flatten().map(|spot| spot.point).collect();
    let course = Course::new(checker, budget, section, &points);

    let mut bends = vec![Bend { is_pin: true, ..Bend::at(points[0], course.ends.0) }];
    for guide in &mut guides {
        let corners = corners::corners(&course, guide)?;
        let bend = |number: usize| Bend {
            is_pin: number + 1 == corners.len(),
            ..Bend::at(corners[number].point, corners[number].mark)
        };
        bends.extend((1..corners.len()).map(bend));
    }
    for (bend, facing) in [0, bends.len() - 1].into_iter().zip(facing) {
        bends[bend].heading = facing.map(|heading| heading * sign(section.is_backwards));
    }
    add_strokes(&course, &round::round(&course, Chain::through(&course, bends)?), strokes);
    Some(())
}

/// What the guide keeps away from: blocked cells for the centre, and solid ones for the body as it swings.
fn walls<'a>(checker: &'a Checker) -> Vec<Wall<'a>> {
    let robot = &checker.plan.robot;
    let wanted = robot.half_width().midpoint(robot.reach()).max(robot.half_width() + robot.wanted_gap);
    let for_body = checker.body.solid().map(|index| Wall { index, wanted });
    [Wall { index: &checker.plan.index, wanted: checker.margin.wanted }].into_iter().chain(for_body).collect()
}

fn add_strokes(course: &Course, chain: &Chain, strokes: &mut Vec<Stroke>) {
    for step in &chain.moves {
        // A move's costs were judged as a whole. Its pieces get an index each if they pass alone too.
        let passes_alone = |(curve, from, to)| course.costs_fairly([curve].into_iter(), (from, to), Average::Judged);
        let is_split =
            step.marked().filter(|marked| marked.0.length > 0.0).count() < 2 || step.marked().all(passes_alone);
        for (curve, from, to) in step.marked() {
            let plan_index = course.pose_at(if is_split || curve.length == 0.0 { from } else { step.from.mark });
            let stroke = Stroke { plan_index, ..course.stroke(curve, (from, to)) };
            // On the two sides of a cusp, one turn on the spot does the work of two.
            let is_twin = |last: &mut Stroke| {
                last.curve.length == 0.0 && curve.length == 0.0 && (last.curve.turn + curve.turn).abs() < 3.0
            };
            match strokes.pop_if(is_twin) {
                Some(first) => {
                    let facing = [first.body_at(0.0).heading, stroke.body_at(1.0).heading];
                    let turn = Stroke::on_the_spot(curve.start.point, facing, PieceKind::Transit, first.stretch[0]);
                    strokes.extend(turn.map(|turn| Stroke { plan_index: first.plan_index, ..turn }));
                }
                None => strokes.push(stroke),
            }
        }
    }
}
