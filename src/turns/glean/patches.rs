//! Where to drive, so as to cut the most of some standing grass.

use glam::DVec2;

use crate::geometry::Pose;

/// The most patches that are tried in one window.
const PATCHES: usize = 4;
/// Fewer points than this are no patch.
const SMALLEST: usize = 3;
/// Of more points than this, only some are looked at.
const MOST_POINTS: usize = 128;

/// Poses in the middle of the largest patches, each of which has a radius. They face along a patch, and across it.
pub fn poses_over(points: &[DVec2], radius: f64) -> Vec<Pose> {
    let mut left: Vec<_> = points.iter().copied().step_by(points.len().div_ceil(MOST_POINTS).max(1)).collect();
    let largest = || {
        let near =
            |centre: DVec2| left.iter().copied().filter(move |point| point.distance_squared(centre) < radius * radius);
        let (count, seed) = left.iter().map(|&point| (near(point).count(), point)).max_by_key(|patch| patch.0)?;
        let point = near(seed).sum::<DVec2>() / count as f64;
        // Doubling each angle makes opposite offsets add up. Half the angle of their sum is the patch's axis.
        let doubled = near(seed).map(|other| (other - point).rotate(other - point)).sum::<DVec2>();
        let along = (doubled.normalize_or(DVec2::X) + DVec2::X).normalize_or(DVec2::Y);
        left.retain(|other| other.distance_squared(seed) >= radius * radius);
        (count >= SMALLEST).then(|| [along, along.perp(), -along, -along.perp()].map(|heading| Pose { point, heading }))
    };
    std::iter::from_fn(largest).take(PATCHES).flatten().collect()
}
