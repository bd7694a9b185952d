//! Leaving the plan's poses: moving off the walls, rounding corners, and fitting the body through.
//!
//! The searches here only propose. What they find is proved against [`Promises`] before it is given out.

mod bend;
mod candidates;
mod chain;
mod corners;
mod course;
mod detour;
mod guide;
mod refusal;
mod round;
mod trouble;

use crate::error::Error;
use crate::geometry::{Pose, Stroke, sign};
use crate::request::{Budget, Plan, Section};
use crate::route::visit_strokes;
use crate::rule::moved::{Average, Berth, Promises, docks_of};
use bend::Bend;
use chain::Chain;
use course::Course;
use guide::{Wall, guide};

pub fn move_route(plan: &Plan, budget: &Budget) -> Result<Vec<Stroke>, Error> {
    let promises = Promises::new(plan, budget)?;
    drive(&promises, budget)
        .and_then(|strokes| proved(&promises, strokes))
        .map_err(|refusal| if budget.cut_short() { refusal.out_of_time() } else { refusal })
}

fn drive(promises: &Promises, budget: &Budget) -> Result<Vec<Stroke>, Error> {
    let plan = promises.plan;
    let kept_ends = [(0, plan.options.keep_start_heading), (plan.goal(), plan.options.keep_goal_heading)];
    let dock = |pose: usize| Some(Pose { point: plan.points[pose], heading: plan.heading(pose)? });
    let docks: Vec<_> = kept_ends.into_iter().filter(|end| end.1).filter_map(|end| dock(end.0)).collect();

    let mut strokes = Vec::new();
    for section in plan.pins.sections(plan.goal()).filter(|section| section.first < section.last) {
        drive_section(promises, budget, section, &docks, &mut strokes)?;
    }
    Ok(strokes)
}

/// Pushes the plan off the walls, thins that to corners, and rounds them.
fn drive_section(
    promises: &Promises,
    budget: &Budget,
    section: Section,
    docks: &[Pose],
    strokes: &mut Vec<Stroke>,
) -> Result<(), Error> {
    let (plan, walls) = (promises.plan, walls(promises));
    let inner = plan.pins.poses.iter().copied().skip(plan.pins.poses.partition_point(|&pin| pin <= section.first));
    let stops = [section.first].into_iter().chain(inner.take_while(|&pin| pin < section.last)).chain([section.last]);
    let stops: Vec<_> = stops.map(|pose| promises.samples.sample_at(pose)).collect();
    let mut guides: Vec<_> = stops.windows(2).map(|ends| guide(promises, &walls, (ends[0], ends[1]), budget)).collect();

    let points: Vec<_> = guides.iter().flatten().map(|spot| spot.point).collect();
    let course =
        Course::new(promises, budget, section, Berth::new(&plan.index, &points, promises.clearance(), budget), docks);
    let mut bends = vec![Bend { is_pin: true, ..Bend::at(points[0], course.ends.0) }];
    for guide in &mut guides {
        let corners = corners::corners(&course, guide)?;
        let bend = |number: usize| Bend {
            is_pin: number + 1 == corners.len(),
            ..Bend::at(corners[number].point, corners[number].mark)
        };
        bends.extend((1..corners.len()).map(bend));
    }
    let last = bends.len() - 1;
    let is_kept = [
        section.first > 0 || plan.options.keep_start_heading,
        section.last < plan.goal() || plan.options.keep_goal_heading,
    ];
    for ((bend, pose), _) in [(0, section.first), (last, section.last)].into_iter().zip(is_kept).filter(|end| end.1) {
        bends[bend].heading = plan.heading(pose).map(|heading| heading * sign(section.is_backwards));
    }

    match Chain::through(&course, bends) {
        Some(chain) => add_strokes(&course, &round::round(&course, chain), strokes),
        // The proof will fail on the gap that this leaves.
        None => strokes.clear(),
    }
    Ok(())
}

/// What the guide keeps away from: blocked cells for the centre, and solid ones for the body as it swings.
fn walls<'a>(promises: &'a Promises) -> Vec<Wall<'a>> {
    let for_body = promises.body.iter().map(|body| {
        let (low, high) = body.outline.bounds();
        Wall { index: &body.index, wanted: high.y.max(-low.y).midpoint(body.outline.reach()) }
    });
    [Wall { index: &promises.plan.index, wanted: promises.clearance() }].into_iter().chain(for_body).collect()
}

fn add_strokes(course: &Course, chain: &Chain, strokes: &mut Vec<Stroke>) {
    for step in &chain.moves {
        // A move's costs were judged as a whole. Its pieces get an index each if they pass alone too.
        let passes_alone = |(curve, from, to)| {
            course.promises.cost_fairly([curve].into_iter(), course.pose_at(from), course.pose_at(to), Average::Judged)
        };
        let is_split =
            step.marked().filter(|marked| marked.0.length > 0.0).count() < 2 || step.marked().all(passes_alone);
        for (&curve, mark, _) in step.marked() {
            let stroke = course.stroke(curve, if is_split || curve.length == 0.0 { mark } else { step.from.mark });
            // On the two sides of a cusp, one turn on the spot does the work of two.
            match strokes.pop_if(|last| {
                last.curve.length == 0.0 && curve.length == 0.0 && (last.curve.turn + curve.turn).abs() < 3.0
            }) {
                Some(first) => strokes.extend(Stroke::turn(
                    curve.start.point,
                    first.body_at(0.0).heading,
                    stroke.body_at(1.0).heading,
                    first.plan_index,
                )),
                None => strokes.push(stroke),
            }
        }
    }
}

/// The strokes if they keep every promise, or else the plan's own steps if those do.
fn proved(promises: &Promises, strokes: Vec<Stroke>) -> Result<Vec<Stroke>, Error> {
    let plan = promises.plan;
    let is_joined =
        strokes.first().map_or(plan.points[plan.goal()], |first| first.curve.start.point).distance(plan.points[0])
            < 1e-4;
    let least = plan.in_cells(plan.options.min_turning_radius);
    let holds = |strokes: &[Stroke]| {
        strokes.iter().all(|stroke| stroke.curve.radius() >= least)
            && promises.hold_for(strokes, &docks_of(strokes), false)
    };
    if is_joined && holds(&strokes) {
        return Ok(strokes);
    }
    if let Some(refusal) = refusal::explain(promises, &strokes, &docks_of(&strokes)) {
        return Err(refusal);
    }
    let poses: Vec<_> = (0..=plan.goal()).collect();
    let mut steps = Vec::new();
    visit_strokes(plan, &poses, |step| {
        steps.extend((step.curve.length > 0.0 || step.curve.turn != 0.0).then_some(step));
    });
    if holds(&steps) {
        return Ok(steps);
    }
    Err(refusal::explain(promises, &steps, &docks_of(&steps)).unwrap_or_else(|| promises.dips.refusal(0)))
}
