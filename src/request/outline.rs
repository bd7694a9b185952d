//! A plan reduced to its corners, without a grid planner's staircase. Its purpose is read from this.

use glam::DVec2;

use super::path::Path;
use crate::geometry::{distances_along, douglas_peucker};

/// In cells. It is less than the spacing of stripes that are a cell apart.
const TOLERANCE: f64 = 0.9;
/// Metres that the noise of a recorded position can span. No smaller move shows a purpose.
pub const NOISE: f64 = 0.3;
/// So many corners in a row, all within the noise of the first, are a robot that stood still.
const STANDSTILL: usize = 8;

/// Edge `n` leads from corner `n` to the next.
pub struct Outline {
    /// The pose at each corner.
    pub poses: Vec<usize>,
    pub corners: Vec<DVec2>,
    /// How far along the outline each corner is.
    pub distances: Vec<f64>,
}

impl Outline {
    /// `fixed` are poses that must be corners, rising.
    pub fn new(path: &Path, fixed: &[usize]) -> Self {
        let mut poses = vec![0];
        for last in fixed.iter().copied().chain([path.goal()]) {
            let first = poses[poses.len() - 1];
            let points = &path.points[first..=last];
            let corners = without_standstills(points, &douglas_peucker(points, TOLERANCE), path.in_cells(NOISE));
            poses.extend(corners[1..].iter().map(|pose| first + pose));
        }
        let corners: Vec<_> = poses.iter().map(|&pose| path.points[pose]).collect();
        Self { distances: distances_along(corners.iter().copied()), poses, corners }
    }

    pub fn edge_count(&self) -> usize {
        self.corners.len() - 1
    }

    /// The length between two corners.
    pub fn length(&self, first: usize, last: usize) -> f64 {
        self.distances[last] - self.distances[first]
    }
}

/// Of each standstill among some corners, only the first and the last are kept.
fn without_standstills(points: &[DVec2], mut corners: &[usize], radius: f64) -> Vec<usize> {
    let mut kept = Vec::with_capacity(corners.len());
    while let Some(&first) = corners.first() {
        let near = corners.iter().take_while(|&&corner| points[corner].distance(points[first]) < radius).count();
        kept.push(first);
        corners = &corners[if near >= STANDSTILL { near - 1 } else { 1 }..];
    }
    kept
}
