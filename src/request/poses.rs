//! The passes over all of a plan's poses. Each is a plain loop of its own, so that it is vectorised.

use glam::{DVec2, IVec2};
use wide::bytemuck::cast_slice;
use wide::f64x2;

use crate::geometry::{SLACK, quick_floor};

/// The steps are added in order, two square roots at a time.
pub fn length_of(points: &[DVec2]) -> f64 {
    let ((starts, last_start), (ends, last_end)) = (points[..points.len() - 1].as_chunks(), points[1..].as_chunks());
    let length = starts.iter().zip(ends).fold(0.0, |length, ([a, b], [c, d])| {
        let [first, second] = f64x2::new([a.distance_squared(*c), b.distance_squared(*d)]).sqrt().to_array();
        length + first + second
    });
    last_start.iter().zip(last_end).fold(length, |length, (start, end)| length + start.distance(*end))
}

/// The cells that hold some points, which must be less than 2^31 cells from the grid's corner.
pub fn cells_of(points: &[DVec2]) -> Vec<IVec2> {
    points.iter().map(|point| IVec2::new(quick_floor(point.x + SLACK), quick_floor(point.y + SLACK))).collect()
}

/// The poses whose step goes further than to a neighbouring cell.
pub fn long_steps(cells: &[IVec2]) -> Vec<usize> {
    const BATCH: usize = 32;

    let mut poses = Vec::new();
    for (first, ends) in (1..).step_by(BATCH).zip(cells[1..].chunks(BATCH)) {
        if is_any_far(&cells[first - 1..], ends) {
            poses
                .extend((first..first + ends.len()).filter(|&pose| is_any_far(&cells[pose - 1..pose], &cells[pose..])));
        }
    }
    poses
}

#[inline(always)]
fn is_any_far(starts: &[IVec2], ends: &[IVec2]) -> bool {
    let changes = cast_slice::<_, i32>(ends).iter().zip(cast_slice::<_, i32>(starts)).map(|(end, start)| end - start);
    // Only -1, 0 and 1 stay within two bits.
    changes.fold(0, |bits, change| bits | (change + 1) | (change + 2)) >> 2 != 0
}
