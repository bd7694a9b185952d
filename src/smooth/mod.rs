//! Leaving a transit's poses: moving off the walls, rounding corners, and fitting the body through.
//!
//! The search here only proposes. Where no arc fits it leaves the corner open, and the body may still touch in places.
//! [`turns`](crate::turns) mends both.

mod aim;
mod bend;
mod candidates;
mod chain;
mod corners;
mod course;
mod guide;
mod price;

use glam::DVec2;

use crate::geometry::{Stroke, sign};
use crate::request::{Budget, Section};
use crate::rule::Checker;
use bend::Bend;
use candidates::Corner;
use chain::Chain;
use course::{Course, Move};
use guide::{Wall, guide};

/// The cosine of the most by which a cusp's heading may differ from the way that the plan arrives. Past that, the
/// heading belongs to the way that it leaves.
const ARRIVES_AT_CUSP: f64 = 0.5;
/// A turn that is sharp is widened by each of these shares of `turning_radius` in turn, where that fits.
const WIDENINGS: [f64; 5] = [0.5, 0.25, 0.12, 0.06, 0.06];

/// A moved route for the poses `first..=last`, unless the plan runs into something there with no way round nearby.
pub fn smooth(checker: &Checker, budget: &Budget, first: usize, last: usize) -> Option<Vec<Stroke>> {
    let (plan, mut strokes) = (checker.plan, Vec::<Stroke>::new());
    let mut facing = plan.headings.start.filter(|_| first == 0 && plan.headings.leaves_along_start);
    for section in plan.headings.sections(first, last) {
        budget.pose.set(section.first);
        let arrives = |cosine: f64| cosine * sign(section.is_backwards) > ARRIVES_AT_CUSP;
        let at_the_end = match section.last {
            cusp if cusp < last => plan.heading(cusp).filter(|_| plan.alignment(cusp, cusp - 1).is_none_or(arrives)),
            _ => plan.headings.goal.filter(|_| last == plan.goal()),
        };
        strokes.extend(drive_section(checker, budget, section, [facing, at_the_end])?);
        facing = at_the_end.or(strokes.last().map(|last| last.body_at(1.0).heading)).or(facing);
    }
    Some(strokes)
}

/// Pushes the plan off the walls, thins that to corners, and rounds them. The body must be `facing` so at the two ends.
fn drive_section(
    checker: &Checker,
    budget: &Budget,
    section: Section,
    facing: [Option<DVec2>; 2],
) -> Option<Vec<Stroke>> {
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
    let mut chain = Chain::through(&course, bends)?;
    let corners = Corner::all_of(&chain, 0.0);
    chain.improve(&course, candidates::likely(&course, &corners), true);
    chain.improve(&course, candidates::shifted(&course, &chain, &corners), false);
    for share in WIDENINGS {
        chain.improve(&course, candidates::wider(&course, &chain, share), false);
    }
    Some(chain.moves.iter().flat_map(|step| strokes_of(&course, step)).collect())
}

/// What the guide keeps away from: blocked cells for the centre, and solid ones for the body as it swings.
fn walls<'a>(checker: &'a Checker) -> Vec<Wall<'a>> {
    let robot = &checker.plan.robot;
    let wanted = robot.half_width().midpoint(robot.reach()).max(robot.half_width() + robot.wanted_gap);
    let for_body = checker.body.solid().map(|index| Wall { index, wanted });
    [Wall { index: &checker.plan.index, wanted: checker.margin.wanted }].into_iter().chain(for_body).collect()
}

/// Its arc and its line. A turn on the spot is left as an open corner.
fn strokes_of<'a>(course: &'a Course, step: &'a Move) -> impl Iterator<Item = Stroke> + 'a {
    let moving = step.marked().filter(|(curve, ..)| curve.length > 0.0);
    // A move's costs were judged as a whole. Its pieces get an index each if they pass alone too.
    let passes_alone = |(curve, from, to)| course.costs_fairly([curve].into_iter(), (from, to));
    let is_split = moving.clone().count() < 2 || moving.clone().all(passes_alone);
    moving.map(move |(curve, from, to)| Stroke {
        plan_index: course.pose_at(if is_split { from } else { step.from.mark }),
        ..course.stroke(curve, (from, to))
    })
}
