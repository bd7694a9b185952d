//! Which cells are too near a blocked one, in time that does not depend on the distance.

use crate::geometry::SLACK;
use crate::map::{Blocking, Grid};

/// For each cell, row by row: whether it is blocked, or its centre is nearer than `radius` cells to a blocked
/// cell or to the outside of the map.
pub fn near_blocked(grid: &Grid, blocking: Blocking, radius: f64) -> Vec<bool> {
    let mut near: Vec<bool> = grid.values().iter().map(|&value| blocking.blocks(value)).collect();
    let reach = reach_by_row_gap(radius - SLACK);
    if reach.first().is_none_or(|&sideways| sideways == 0) {
        return near;
    }

    let width = grid.cols();
    let gaps = row_gaps(&near, width);
    for (near, gaps) in near.chunks_mut(width).zip(gaps.chunks(width)) {
        let mut cover = |columns: &mut dyn Iterator<Item = usize>| {
            let mut left_to_cover = reach[0];
            for col in columns {
                left_to_cover = left_to_cover.max(reach.get(usize::from(gaps[col])).map_or(0, |reach| reach + 1));
                near[col] |= left_to_cover > 0;
                left_to_cover = left_to_cover.saturating_sub(1);
            }
        };
        cover(&mut (0..width));
        cover(&mut (0..width).rev());
    }
    near
}

/// For a blocked cell 0, 1, 2... rows away: how many columns to each side are within `radius` of it.
fn reach_by_row_gap(radius: f64) -> Vec<usize> {
    (0..=radius as i32 + 1)
        .map(|gap| (f64::from(gap) - 0.5).max(0.0))
        .take_while(|&height| height < radius)
        .map(|height| ((radius * radius - height * height).sqrt() + 0.5).ceil() as usize - 1)
        .collect()
}

/// For each cell, how many rows away the nearest blocked cell of its column is, the outside included.
pub fn row_gaps(blocked: &[bool], width: usize) -> Vec<u16> {
    let mut gaps = vec![0_u16; blocked.len()];
    for cell in (0..blocked.len()).filter(|&cell| !blocked[cell]) {
        gaps[cell] = cell.checked_sub(width).map_or(0, |above| gaps[above]).saturating_add(1);
    }
    for cell in (0..blocked.len()).rev() {
        gaps[cell] = gaps[cell].min(gaps.get(cell + width).map_or(1, |below| below.saturating_add(1)));
    }
    gaps
}
