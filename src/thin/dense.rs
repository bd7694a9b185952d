//! Resamples legs for controllers that follow nearby poses instead of lines.

use glam::DVec3;

/// Some controllers take a path with fewer poses than this for "goal reached".
const FEWEST_POSES: usize = 3;

/// How many equal parts a leg is cut into.
pub fn parts(length: f64, spacing: f64) -> usize {
    // A 32-bit resolution must not turn ten cells into eleven parts.
    ((length / spacing * (1.0 - 1e-6)).ceil() as usize).max(1)
}

pub fn resample(waypoints: &[DVec3], spacing: f64) -> Vec<DVec3> {
    let mut dense = Vec::new();
    for leg in waypoints.windows(2) {
        let fewest_parts = if waypoints.len() == 2 { FEWEST_POSES - 1 } else { 1 };
        let parts = parts((leg[1] - leg[0]).truncate().length(), spacing).max(fewest_parts);
        dense.push(leg[0]);
        // Halved, so that heights of opposite sign cannot overflow.
        let half_leg = leg[1] / 2.0 - leg[0] / 2.0;
        dense.extend((1..parts).map(|part| (leg[0] / 2.0 + half_leg * (part as f64 / parts as f64)) * 2.0));
    }
    if let Some(&goal) = waypoints.last() {
        dense.resize(FEWEST_POSES.max(dense.len() + 1), goal);
    }
    dense
}
