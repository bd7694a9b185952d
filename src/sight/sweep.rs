//! The blocked cells near a segment.

use std::ops::ControlFlow;

use glam::IVec2;

use crate::geometry::{Block, Segment};
use crate::map::Index;

/// Visits every blocked cell nearer than `radius` to the segment, with its distance, roughly from the
/// segment's start to its end. Cells outside the map are blocked.
pub fn sweep<T>(
    index: &Index,
    segment: Segment,
    radius: f64,
    mut visit: impl FnMut(IVec2, f64) -> ControlFlow<T>,
) -> ControlFlow<T> {
    // Lanes run the way the segment mostly does, so that there are few of them and each is read by the word.
    let delta = segment.end - segment.start;
    let along = usize::from(delta.y.abs() > delta.x.abs());
    let across = 1 - along;
    let (low, high) = (segment.start.min(segment.end), segment.start.max(segment.end));
    let (first_lane, last_lane) = (floor(low[across] - radius), floor(high[across] + radius));
    let (first_cell, last_cell) = (floor(low[along] - radius), floor(high[along] + radius));

    // How far along a lane the segment's line moves for each lane, and how much of a lane is within reach.
    let is_level = delta[across].abs() < 1.0;
    let shift = if is_level { 0.0 } else { delta[along] / delta[across] };
    let reach = if is_level { f64::INFINITY } else { radius * (1.0 + shift * shift).sqrt() + shift.abs() / 2.0 };

    for count in 0..=last_lane - first_lane {
        let lane = if delta[across] < 0.0 { last_lane - count } else { first_lane + count };
        let crossing = segment.start[along] + (f64::from(lane) + 0.5 - segment.start[across]) * shift;
        let mut cell = IVec2::splat(lane);
        cell[along] = floor((crossing - reach).max(first_cell.into()));
        let end = floor((crossing + reach).min(last_cell.into())) + 1;
        while cell[along] < end {
            cell[along] += free_run(index, cell, along, end);
            if cell[along] < end {
                let distance = segment.distance_to_block(Block::cell(cell));
                if distance < radius {
                    visit(cell, distance)?;
                }
                cell[along] += 1;
            }
        }
    }
    ControlFlow::Continue(())
}

/// The first blocked cell nearer than `radius` to the segment that `matters`.
pub fn find_near(index: &Index, segment: Segment, radius: f64, matters: impl Fn(IVec2) -> bool) -> Option<IVec2> {
    let visit = |cell, _| if matters(cell) { ControlFlow::Break(cell) } else { ControlFlow::Continue(()) };
    sweep(index, segment, radius, visit).break_value()
}

fn free_run(index: &Index, cell: IVec2, axis: usize, end: i32) -> i32 {
    if !cell.as_uvec2().cmplt(index.size.as_uvec2()).all() {
        return 0;
    }
    let limit = end.min(index.size[axis]) - cell[axis];
    index.lanes(axis).zeros_from(index.position(axis, cell), limit as usize) as i32
}

/// `f64::floor` is a library call on baseline x86-64, and this is the innermost loop.
fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated - i32::from(f64::from(truncated) > value)
}
