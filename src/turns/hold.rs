//! Holds a part of the plan: its own lines, with each gentle corner rounded. The other corners are left open.

use glam::DVec2;

use crate::geometry::{Curve, NO_TURN, PieceKind, Pose, Stroke, douglas_peucker, turn_between};
use crate::request::{Approach, Mark, Plan, Robot};

/// The shares of the tolerance that go to leaving poses out, and to rounding corners. The rest is for the proof, which
/// pairs the route with the plan only at its samples.
const LEFT_OUT: f64 = 0.3;
const ROUNDED: f64 = 0.5;
/// A line of this many metres, which is straight within this share of the tolerance, keeps its own ends. So a stripe is
/// not tilted towards the turn after it.
const STRIPE: (f64, f64) = (0.5, 0.05);
/// Metres that an arc may cut off a corner of a dock's path. There is seldom room there for any other turn.
const OFF_A_DOCKS_PATH: f64 = 0.05;

/// Strokes for the poses `first..=last` that stay within a tolerance of them.
pub fn hold(plan: &Plan, first: usize, last: usize, tolerance: f64) -> Vec<Stroke> {
    let (samples, mut strokes) = (plan.samples(), Vec::new());
    for section in plan.headings.sections(first, last) {
        let stops = [&[section.first], plan.pins_between(section.first, section.last), &[section.last]].concat();
        for ends in stops.windows(2) {
            let poses = corners(&plan.points[ends[0]..=ends[1]], tolerance, plan.in_cells(STRIPE.0));
            let marks: Vec<_> = poses.iter().map(|pose| samples.sample_at(ends[0] + pose) as Mark).collect();
            let points: Vec<_> = poses.iter().map(|pose| plan.points[ends[0] + pose]).collect();
            let mut done = marks[0];
            for (edge, curve) in rounded(&points, &plan.robot, ROUNDED * tolerance) {
                let hint = marks[edge]
                    + (marks[edge + 1] - marks[edge]) * points[edge].distance(curve.end.point)
                        / points[edge].distance(points[edge + 1]);
                let is_at_corner = curve.end.is_at(points[edge + 1]);
                let end = if is_at_corner {
                    marks[edge + 1]
                } else {
                    samples.mark_near(curve.end.point, hint, (done.max(marks[edge]), marks[edge + 1]), true)
                };
                let stretch = [std::mem::replace(&mut done, end), end].map(|mark| samples.place_at(mark));
                strokes.push(Stroke {
                    is_backwards: section.is_backwards,
                    ..Stroke::new(curve, plan.kind_at(first), stretch)
                });
            }
        }
    }
    strokes
}

/// The way out of the dock at the start, and the way into the dock at the goal. Each is empty where there is none.
pub fn dock_strokes(plan: &Plan) -> [Vec<Stroke>; 2] {
    let tolerance = plan.in_cells(plan.request.options.stripe_tolerance);
    let [out, way_in] = [0, 1].map(|end| {
        let Some(Approach { way, .. }) = &plan.docks[end] else { return Vec::new() };
        let points: Vec<_> = corners(way, tolerance, f64::MAX).into_iter().map(|corner| way[corner]).collect();
        let stretch = [if end == 0 { 0.0 } else { plan.goal() as f64 }; 2];
        let curves = rounded(&points, &plan.robot, plan.in_cells(OFF_A_DOCKS_PATH)).into_iter();
        curves.map(|(_, curve)| Stroke::new(curve, PieceKind::Dock, stretch)).collect::<Vec<_>>()
    });
    let backwards = |stroke: Stroke| Stroke { curve: stroke.curve.reversed(), is_backwards: true, ..stroke };
    [out.into_iter().rev().map(backwards).collect(), way_in]
}

/// The numbers of the points that are kept. No two in a row are in one place.
fn corners(points: &[DVec2], tolerance: f64, stripe: f64) -> Vec<usize> {
    let exact = douglas_peucker(points, STRIPE.1 * tolerance);
    let stripes = exact.windows(2).filter(|ends| points[ends[0]].distance(points[ends[1]]) >= stripe);
    let (last, mut kept) = (points.len() - 1, vec![0]);
    for stop in stripes.flatten().copied().chain([last]) {
        let first = kept[kept.len() - 1];
        kept.extend(
            douglas_peucker(&points[first..=stop], LEFT_OUT * tolerance)[1..].iter().map(|point| first + point),
        );
    }
    let is_close = |a: usize, b: usize| points[a].distance(points[b]) <= (0.1 * tolerance).max(1e-9);
    kept.dedup_by(|&mut later, &mut earlier| is_close(later, earlier));
    match kept[..] {
        [only] => kept.extend((points[only] != points[last]).then_some(last)),
        [.., ref mut end] => *end = last,
        [] => {}
    }
    kept
}

/// Lines through some points, with an arc at each corner where one that the robot can drive cuts no more than `depth`
/// off it. Each curve comes after the number of the edge that it ends on.
fn rounded(points: &[DVec2], robot: &Robot, depth: f64) -> Vec<(usize, Curve)> {
    let edges: Vec<_> = points.windows(2).map(|ends| Curve::line(ends[0], ends[1])).collect();
    let turn = |corner: usize| match (corner.checked_sub(1), edges.get(corner)) {
        (Some(before), Some(after)) => turn_between(edges[before].end.heading, after.start.heading),
        _ => 0.0,
    };
    let turns: Vec<_> = (0..points.len()).map(turn).collect();
    // How far along its edges an arc reaches from its corner: at least, and at most.
    let radius = Robot::arc_radius(robot.turning_radius);
    let reaches = |turn: &f64| (radius * libm::tan(turn.abs() / 2.0), depth / libm::tan(turn.abs() / 4.0));
    let mut reaches: Vec<_> = turns
        .iter()
        .map(|turn| Some(reaches(turn)).filter(|reach| radius > 0.0 && turn.abs() > NO_TURN && reach.0 <= reach.1))
        .collect();
    let least = |reach: Option<(f64, f64)>| reach.map_or(0.0, |reach| reach.0);
    for (first, edge) in edges.iter().enumerate() {
        while least(reaches[first]) + least(reaches[first + 1]) > edge.length {
            let greedier = first + usize::from(least(reaches[first + 1]) > least(reaches[first]));
            reaches[greedier] = None;
        }
    }
    let spare = |edge: usize| (edges[edge].length - least(reaches[edge]) - least(reaches[edge + 1])) / 2.0;
    let reach = |corner: usize| {
        reaches[corner].map_or(0.0, |(least, most)| most.min(least + spare(corner - 1).min(spare(corner))))
    };

    let mut curves = Vec::new();
    for (number, edge) in edges.iter().enumerate() {
        let along = |pose: Pose, by: f64| Pose { point: pose.point + pose.heading * by, ..pose };
        let (before, after) = (reach(number), reach(number + 1));
        let (start, end) = (along(edge.start, before), along(edge.end, -after));
        if before > 0.0 {
            let (turn, enters) = (turns[number], along(edges[number - 1].end, -before));
            let length = turn.abs() * radius.max(before / libm::tan(turn.abs() / 2.0));
            curves.push((number, Curve { start: enters, end: start, length, turn }));
        }
        let length = edge.length - before - after;
        curves.extend((length > 1e-9).then_some((number, Curve { start, end, length, turn: 0.0 })));
    }
    curves
}
