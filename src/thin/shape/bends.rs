//! The bends that are too sharp for any one leg to stand for, wherever it starts and ends.

use glam::DVec2;

use crate::geometry::Segment;

/// Three poses that pass the shape test of one leg lie in a band two tolerances wide, and fall back by one at most.
/// So the middle one is within √5 tolerances of the line between the others.
const DEEPEST: f64 = 2.24;

/// For each pose, the last that a leg from it can reach without holding a whole bend.
pub struct Bends(Vec<u32>);

impl Bends {
    pub fn new(points: &[DVec2], tolerance: f64) -> Self {
        let goal = points.len() - 1;
        let mut limits = vec![goal as u32; points.len()];
        for (middle, &point) in points.iter().enumerate() {
            let arms = std::iter::successors(Some(1), |arm| (*arm < middle.max(goal - middle)).then_some(2 * arm));
            let bend = arms.map(|arm| (middle.saturating_sub(arm), goal.min(middle + arm))).find(|&(first, last)| {
                Segment { start: points[first], end: points[last] }.distance_squared_to(point)
                    > (DEEPEST * tolerance).powi(2)
            });
            if let Some((first, last)) = bend {
                limits[first] = limits[first].min(last as u32 - 1);
            }
        }
        for pose in (0..goal).rev() {
            limits[pose] = limits[pose].min(limits[pose + 1]);
        }
        Self(limits)
    }

    pub fn limit(&self, from: usize) -> usize {
        self.0[from] as usize
    }
}
