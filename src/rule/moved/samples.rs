//! The plan with its long steps cut up, so that any place on it has a neighbourhood of its own.

use glam::DVec2;

use crate::geometry::{Curve, Segment};
use crate::request::Plan;

/// The longest step between samples, in cells. A diagonal step of a grid planner is not cut.
pub const LONGEST_STEP: f64 = 1.5;

/// A place on the plan: a sample's number, and a fraction of the step after it.
pub type Mark = f64;

pub struct Samples {
    pub points: Vec<DVec2>,
    /// For each sample, the plan's pose at it or before it.
    poses: Vec<u32>,
}

impl Samples {
    pub fn new(plan: &Plan) -> Self {
        let (mut points, mut poses) = (Vec::with_capacity(plan.points.len()), Vec::with_capacity(plan.points.len()));
        for (pose, &point) in plan.points.iter().enumerate() {
            let step = plan.points.get(pose + 1).map_or(DVec2::ZERO, |&next| next - point);
            let is_short = step.length_squared() <= LONGEST_STEP * LONGEST_STEP;
            let parts = if is_short { 1 } else { (step.length() / LONGEST_STEP).ceil() as u32 };
            points.extend((0..parts).map(|part| point + step * (f64::from(part) / f64::from(parts))));
            poses.resize(points.len(), pose as u32);
        }
        Self { points, poses }
    }

    pub fn sample_at(&self, pose: usize) -> usize {
        self.poses.partition_point(|&other| (other as usize) < pose)
    }

    pub fn pose_at(&self, mark: Mark) -> usize {
        self.poses[mark as usize] as usize
    }

    pub fn point_at(&self, mark: Mark) -> DVec2 {
        let (sample, point) = (mark as usize, self.points[mark as usize]);
        self.points.get(sample + 1).map_or(point, |&next| point + (next - point) * (mark - sample as f64))
    }

    /// The mark within `bounds` that is nearest to a point, looking from `hint` for as long as the plan comes nearer.
    /// It looks forwards or backwards first, as told, because on a hairpin both sides are near.
    pub fn mark_near(&self, point: DVec2, hint: Mark, bounds: (Mark, Mark), looks_forwards: bool) -> Mark {
        /// Steps that come no nearer before the look ends. A zigzag has a few.
        const PATIENCE: usize = 5;

        let (first, last) = (bounds.0 as usize, (bounds.1.ceil() as usize).min(self.points.len() - 1));
        if first >= last {
            return bounds.0;
        }
        let step = |sample: usize| Segment { start: self.points[sample], end: self.points[sample + 1] };
        let start = (hint as usize).clamp(first, last - 1);
        let (mut best, mut nearest) = (start, step(start).distance_squared_to(point));
        for stride in if looks_forwards { [1, -1] } else { [-1, 1] } {
            let (mut sample, mut misses) = (start.wrapping_add_signed(stride), 0);
            while (first..last).contains(&sample) && misses < PATIENCE {
                let distance = step(sample).distance_squared_to(point);
                (best, nearest, misses) = if distance < nearest {
                    (sample, distance, 0)
                } else {
                    (best, nearest, misses + usize::from(distance > nearest))
                };
                sample = sample.wrapping_add_signed(stride);
            }
            if best != start {
                break;
            }
        }
        let line = Curve::line(self.points[best], self.points[best + 1]);
        (best as f64 + line.nearest_to(point)).clamp(bounds.0, bounds.1)
    }

    /// The shape test: whether a curve and the plan between two marks stay within `limit` of each other, in order.
    ///
    /// Each sample is paired with a point of the curve. Between two pairs the plan is straight, so the distance is
    /// at most the greater of theirs, plus the bulge of that part of the curve.
    pub fn stay_with(&self, curve: &Curve, from: Mark, to: Mark, limit: f64) -> bool {
        let inner = &self.points[(from as usize + 1).min(to.ceil() as usize)..to.ceil() as usize];
        if inner.get(inner.len() / 2).is_some_and(|&middle| curve.distance_to(middle) > limit) {
            return false;
        }
        let pairs = inner.iter().map(|&point| (point, curve.nearest_to(point))).chain([(self.point_at(to), 1.0)]);
        let (mut done, mut distance) = (0.0, self.point_at(from).distance(curve.start.point));
        pairs.into_iter().all(|(point, nearest)| {
            let (fraction, before) = (nearest.max(done), distance);
            let bulge = curve.bulge() * (fraction - done).powi(2);
            (done, distance) = (fraction, point.distance(curve.at(fraction).point));
            before.max(distance) + bulge <= limit
        })
    }
}
