//! A route stays near its plan: within `stripe_tolerance` on a stripe, within `max_detour` round an obstacle, and within
//! `max_deviation` everywhere.

use glam::DVec2;

use super::{Clue, End, Rule, Run, Shortcut, Verdict, Violation};
use crate::geometry::{Curve, PieceKind, SLACK, Segment, Stroke, frechet};
use crate::request::{Mark, Plan};

/// A detour that comes within this many cells of `max_detour` is taken to break it, which bounds the test's work.
const FINEST_SPARE: f64 = 0.01;

pub struct Shape<'a>(&'a Plan<'a>);

impl<'a> Rule<'a> for Shape<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        Self(plan)
    }

    /// Every pose of the stretch is within the tolerance of the leg, and none falls back along it by more.
    #[inline]
    fn shortcut(&self, &Shortcut { from, to, .. }: &Shortcut) -> Verdict {
        let Some(tolerance) = self.0.tolerance_at(from).map(|cells| cells + SLACK) else { return Ok(()) };
        let leg = self.0.segment(from, to);
        let direction = (leg.end - leg.start).normalize_or_zero();
        let (mut progress, mut leader) = (0.0, from);
        for (pose, &point) in (from..).zip(&self.0.points[from..=to]) {
            let offset = point - leg.start;
            let along = offset.dot(direction);
            if along > progress {
                (progress, leader) = (along, pose);
            }
            let is_far =
                offset.length_squared() > tolerance.powi(2) && leg.distance_squared_to(point) > tolerance.powi(2);
            if progress - along > tolerance || is_far {
                return Err(Violation::Strays.at(point).with(Clue::Poses([leader, pose])));
            }
        }
        Ok(())
    }

    fn moved(&self, run: &Run) -> Verdict {
        let (samples, mut done) = (self.0.samples(), 0);
        for group in run.strokes.chunk_by(|a, b| !a.follows_plan() && a.kind == b.kind && a.shares_stretch(b)) {
            let (first, marks) = (&group[0], group[0].stretch.map(|place| samples.mark_at(place)));
            let is_sound = match first.kind {
                PieceKind::Dock => true,
                // What has been driven cannot be paired with the plan, and the rest has not changed.
                _ if run.is_partial && self.0.request.settled.is_some() && done == 0 => true,
                PieceKind::Transit | PieceKind::Stripe => self.follows(&first.curve, marks),
                PieceKind::Turn => self.is_within_max_deviation(group, marks),
                PieceKind::Detour => {
                    self.is_within_max_deviation(group, marks) && self.is_within_max_detour(group, marks)
                }
            };
            if !is_sound {
                return Err(Violation::Strays.at(first.curve.at(0.5).point).after(done));
            }
            done += group.len();
        }
        Ok(())
    }

    /// No stroke stands for a loop of the plan that is cut out at its knot.
    fn whole(&self, strokes: &[Stroke], start: End) -> Verdict {
        // A dock's way takes the place of the plan's own, and a robot that is under way may be beside its route.
        let mut before = Some((start.place, start.point)).filter(|_| self.0.request.settled.is_none());
        for (number, stroke) in strokes.iter().enumerate() {
            let is_dock = stroke.kind == PieceKind::Dock;
            if let Some((_, point)) =
                before.filter(|&(from, point)| !is_dock && !self.may_cut_out(point, [from, stroke.stretch[0]]))
            {
                return Err(Violation::Strays.at(point).after(number));
            }
            before = Some((stroke.stretch[1], stroke.curve.end.point)).filter(|_| !is_dock);
        }
        let strays = |&(from, point): &(f64, DVec2)| !self.may_cut_out(point, [from, self.0.goal() as f64]);
        before
            .filter(strays)
            .map_or(Ok(()), |(_, point)| Err(Violation::Strays.at(point).after(strokes.len().max(1) - 1)))
    }
}

impl Shape<'_> {
    /// Whether the route may stay at a point while the plan goes from one place to another.
    pub fn may_cut_out(&self, point: DVec2, [from, to]: [f64; 2]) -> bool {
        let Some(limit) = self.0.rules.max_deviation.filter(|_| from < to) else { return true };
        (from.ceil() as usize..=to as usize).all(|pose| self.0.points[pose].distance(point) <= limit + SLACK)
    }

    /// Whether a curve and the plan between two marks stay within the tolerance of each other, in order.
    ///
    /// Each sample is paired with a point of the curve. Between two pairs the plan is straight, so the distance is
    /// at most the greater of theirs, plus the bulge of that part of the curve.
    pub fn follows(&self, curve: &Curve, [from, to]: [Mark; 2]) -> bool {
        let samples = self.0.samples();
        let Some(limit) = self.0.tolerance_at(samples.pose_at(from.midpoint(to))).map(|cells| cells + SLACK / 2.0)
        else {
            return true;
        };
        let inner = samples.between(from, to);
        if inner.get(inner.len() / 2).is_some_and(|&middle| curve.distance_to(middle) > limit) {
            return false;
        }
        let pairs = inner.iter().map(|&point| (point, curve.nearest_to(point))).chain([(samples.point_at(to), 1.0)]);
        let (mut done, mut distance) = (0.0, samples.point_at(from).distance(curve.start.point));
        pairs.into_iter().all(|(point, nearest)| {
            let (fraction, before) = (nearest.max(done), distance);
            let bulge = curve.bulge() * (fraction - done).powi(2);
            (done, distance) = (fraction, point.distance(curve.at(fraction).point));
            before.max(distance) + bulge <= limit
        })
    }

    fn is_within_max_deviation(&self, strokes: &[Stroke], marks: [Mark; 2]) -> bool {
        self.0.rules.max_deviation.is_none_or(|limit| {
            frechet::is_within(strokes.iter().map(|stroke| stroke.curve), &self.stretch(marks), limit + SLACK / 2.0)
        })
    }

    /// It concerns only a detour round something that is on the plan, and not one that makes room for the body.
    fn is_within_max_detour(&self, strokes: &[Stroke], [from, to]: [Mark; 2]) -> bool {
        let Some(limit) = self.0.rules.max_detour else { return true };
        // A detour is made in parts, and each may be beside another's stretch.
        let around = (limit + self.0.robot.reach() + self.0.robot.turning_radius).min(1e3);
        let marks = [(from - around).max(0.0), (to + around).min((self.0.samples().points.len() - 1) as f64)];
        if !self.0.is_obstructed(marks) {
            return true;
        }
        let stretch = self.stretch(marks);
        let steps = stretch.windows(2).map(|ends| Segment { start: ends[0], end: ends[1] });
        let distance =
            |point| steps.clone().map(|step| step.distance_squared_to(point)).fold(f64::MAX, f64::min).sqrt();
        strokes.iter().all(|stroke| {
            // No point is farther from the plan than one before it, plus the way between them.
            let mut gone = 0.0;
            while gone < stroke.curve.length {
                let spare = limit - distance(stroke.curve.at(gone / stroke.curve.length).point);
                gone += spare;
                if spare < FINEST_SPARE {
                    return false;
                }
            }
            true
        })
    }

    fn stretch(&self, [from, to]: [Mark; 2]) -> Vec<DVec2> {
        let samples = self.0.samples();
        [&[samples.point_at(from)], samples.between(from, to), &[samples.point_at(to)]].concat()
    }
}
