//! The plan with its long steps cut up, so that any place on it has a neighbourhood of its own.

use glam::DVec2;

use crate::geometry::{Curve, Segment};

/// The longest step between samples, in cells. A diagonal step of a grid planner is not cut.
pub const LONGEST_STEP: f64 = 1.5;

/// A place on the plan: a sample's number, and a fraction of the step after it.
pub type Mark = f64;

pub struct Samples {
    pub points: Vec<DVec2>,
    /// For each sample, the plan's pose at it or before it.
    poses: Vec<u32>,
    /// For each pose, its sample. One more follows the last.
    starts: Vec<u32>,
}

impl Samples {
    pub fn new(plan: &[DVec2]) -> Self {
        let is_short = |ends: &[DVec2]| ends[0].distance_squared(ends[1]) <= LONGEST_STEP * LONGEST_STEP;
        if plan.windows(2).fold(true, |are_short, ends| are_short & is_short(ends)) {
            let starts: Vec<_> = (0..=plan.len() as u32).collect();
            return Self { points: plan.to_vec(), poses: starts[..plan.len()].to_vec(), starts };
        }
        let (mut points, mut poses) = (Vec::with_capacity(plan.len()), Vec::with_capacity(plan.len()));
        let mut starts = vec![0];
        for (pose, &point) in plan.iter().enumerate() {
            let step = plan.get(pose + 1).map_or(DVec2::ZERO, |&next| next - point);
            points.push(point);
            poses.push(pose as u32);
            if step.length_squared() > LONGEST_STEP * LONGEST_STEP {
                let parts = (step.length() / LONGEST_STEP).ceil();
                points.extend((1..parts as u32).map(|part| point + step * (f64::from(part) / parts)));
                poses.resize(points.len(), pose as u32);
            }
            starts.push(points.len() as u32);
        }
        Self { points, poses, starts }
    }

    pub fn sample_at(&self, pose: usize) -> usize {
        self.starts[pose] as usize
    }

    /// The mark of a place that is given in poses.
    pub fn mark_at(&self, place: f64) -> Mark {
        let [first, next] = [0, 1].map(|later| f64::from(self.starts[place as usize + later]));
        first + (next - first) * place.fract()
    }

    /// The inverse of [`Self::mark_at`].
    pub fn place_at(&self, mark: Mark) -> f64 {
        let pose = self.pose_at(mark);
        let [first, next] = [0, 1].map(|later| f64::from(self.starts[pose + later]));
        pose as f64 + (mark - first) / (next - first)
    }

    pub fn pose_at(&self, mark: Mark) -> usize {
        self.poses[mark as usize] as usize
    }

    /// The samples that lie strictly between two marks.
    pub fn between(&self, from: Mark, to: Mark) -> &[DVec2] {
        &self.points[(from as usize + 1).min(to.ceil() as usize)..to.ceil() as usize]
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
}
