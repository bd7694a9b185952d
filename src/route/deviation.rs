//! How far a route and its plan are from each other, and which parts of the plan it leaves out.

use glam::DVec2;
use serde::Serialize;

use crate::geometry::{Curve, PieceKind, Segment, Stroke};
use crate::request::{Mark, Plan};

/// A part of the plan that the route leaves out, because the robot does not fit there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Skipped {
    /// The pose at its start, or the last before it.
    pub from: usize,
    /// The pose at its end, or the first after it.
    pub to: usize,
}

#[derive(Default)]
pub struct Deviation {
    /// In cells, from the plan to the route or from the route to the plan.
    pub most: f64,
    pub skipped: Vec<Skipped>,
    /// The lines of the plan that are left out.
    pub skipped_lines: Vec<Segment>,
}

impl Deviation {
    pub fn new(plan: &Plan, strokes: &[Stroke]) -> Self {
        let mut deviation = Self::default();
        if plan.rules.keeps_poses {
            // A leg is never farther from its stretch than the stretch is from it.
            let of_leg = |leg: &Stroke| {
                leg.curve.chord().farthest_squared(&plan.points[leg.plan_index + 1..leg.stretch[1] as usize])
            };
            let legs = strokes.iter().filter(|stroke| stroke.stretch[1] > stroke.stretch[0]);
            deviation.most = legs.map(of_leg).fold(0.0, f64::max).sqrt();
            return deviation;
        }
        let (samples, mut first) = (plan.samples(), 0);
        let (start, end) = (plan.points[0], plan.points[plan.goal()]);
        let ends = strokes.first().zip(strokes.last());
        let [begins, ends] = ends.map_or([(0.0, start); 2], |(first, last)| {
            [(first.stretch[0], first.curve.start.point), (last.stretch[1], last.curve.end.point)]
        });
        // A route that is made again starts where the robot has got to.
        if plan.request.settled.is_none_or(|settled| settled.starts_late) {
            deviation.add_end(plan, [0.0, samples.mark_at(begins.0)], begins.1, start);
        }
        for group in strokes.chunk_by(Stroke::shares_stretch) {
            let around = &strokes[first.max(2) - 2..strokes.len().min(first + group.len() + 2)];
            deviation.add(plan, group, around);
            first += group.len();
        }
        deviation.add_end(plan, [samples.mark_at(ends.0), samples.mark_at(plan.goal() as f64)], ends.1, end);
        deviation
    }

    /// Takes the part of the plan beyond an end of the route, that end, and the plan's own.
    fn add_end(&mut self, plan: &Plan, marks: [Mark; 2], point: DVec2, plans: DVec2) {
        let beyond = plan.samples().between(marks[0], marks[1]).iter().chain([&plans]);
        self.most = beyond.map(|sample| sample.distance(point)).fold(self.most, f64::max);
        if point.distance(plans) > 1e-3 {
            (marks[0] as usize..marks[1].ceil() as usize).for_each(|sample| self.skip(plan, sample));
        }
    }

    /// Each sample is measured to the strokes that stand for it, and to those `around` them.
    fn add(&mut self, plan: &Plan, group: &[Stroke], around: &[Stroke]) {
        let (samples, is_own) = (plan.samples(), !group[0].follows_plan() && group[0].kind != PieceKind::Dock);
        let [from, to] = group[0].stretch.map(|place| samples.mark_at(place));
        // A turn gives up as much of a corner as the body needs, and that is not skipping.
        let far = (plan.robot.reach() + plan.robot.turning_radius).max(plan.in_cells(plan.spans.cut_width));
        let (stretch, line) = (from.ceil() as usize..to as usize + 1, group[0].curve.chord());
        let is_nothing_new = !is_own
            && group[0].curve.turn == 0.0
            && line.farthest_squared(&samples.points[stretch.clone()]) <= self.most * self.most;
        for sample in if is_nothing_new { 0..0 } else { stretch } {
            let distances =
                || group.iter().chain(around).map(|stroke| stroke.curve.distance_to(samples.points[sample]));
            if distances().all(|distance| distance > self.most) {
                self.most = distances().fold(f64::MAX, f64::min);
            }
            let is_blocked =
                || plan.rules.max_detour.is_some() && plan.is_obstructed([sample as Mark, sample as Mark + 1.0]);
            if is_own
                && plan.mows_at(samples.pose_at(sample as Mark))
                && (is_blocked() || distances().all(|distance| distance > far))
            {
                self.skip(plan, sample);
            }
        }
        // A line that follows the plan is no farther from it than the plan is from the line.
        let beside = &samples.points[(from as usize).saturating_sub(2)..samples.points.len().min(to as usize + 3)];
        let steps = beside.windows(2).map(|ends| Segment { start: ends[0], end: ends[1] });
        let curves =
            group.iter().filter(|stroke| stroke.curve.turn != 0.0 || !stroke.follows_plan()).map(|stroke| stroke.curve);
        for point in curves.flat_map(points_along).filter(|_| group[0].kind != PieceKind::Dock && beside.len() > 1) {
            if steps.clone().all(|step| step.distance_squared_to(point) > self.most * self.most) {
                self.most = steps.clone().map(|step| step.distance_squared_to(point)).fold(f64::MAX, f64::min).sqrt();
            }
        }
    }

    /// Notes that the step from a sample is left out.
    fn skip(&mut self, plan: &Plan, sample: usize) {
        let samples = plan.samples();
        let Some(&[start, end]) = samples.points[sample..].first_chunk() else { return };
        let from = samples.pose_at(sample as Mark);
        match self.skipped.last_mut().filter(|last| last.to >= from) {
            Some(last) => last.to = from + 1,
            None => self.skipped.push(Skipped { from, to: from + 1 }),
        }
        self.skipped_lines.push(Segment { start, end });
    }
}

/// Close enough that the farthest of them from anything is within about a tenth of a cell of the farthest of all.
fn points_along(curve: Curve) -> impl Iterator<Item = DVec2> {
    let parts = curve.parts_within(0.05).max((curve.length as usize).min(32)).max(1);
    (0..=parts).map(move |part| curve.at(part as f64 / parts as f64).point)
}
