//! A bound on everything that a cell can see, which keeps the search local in mazes and small rooms.

use glam::IVec2;

use crate::geometry::Block;
use crate::map::Index;

const FRACTION: u32 = 32;
const ONE: i64 = 1 << FRACTION;

/// A range of slopes whose cell lines are still clear on reaching `depth`. It is rounded outwards.
struct Beam {
    depth: i32,
    low: i64,
    high: i64,
}

/// A block that holds every cell whose cell line from `eye` is clear, or `None` if finding one would take
/// more than `effort` steps.
pub fn horizon(index: &Index, eye: IVec2, mut effort: usize) -> Option<Block> {
    let mut seen = Block::cell(eye);
    let mut beams = Vec::with_capacity(32);
    for (forward, sign) in [(0, 1), (0, -1), (1, 1), (1, -1)] {
        let across = 1 - forward;
        let bits = index.lanes(across);
        beams.push(Beam { depth: 1, low: -ONE, high: ONE });
        while let Some(Beam { depth, low, high }) = beams.pop() {
            effort = effort.checked_sub(1)?;
            let mut ahead = eye;
            ahead[forward] += depth * sign;
            if !(0..index.size[forward]).contains(&ahead[forward]) {
                continue;
            }
            let offset_at = |slope: i64| ((i64::from(depth) * slope + ONE / 2) >> FRACTION) as i32;
            let slope_before = |offset: i32| (i64::from(offset) * ONE - ONE / 2) / i64::from(depth);
            let first = offset_at(low).max(-eye[across]);
            let end = (offset_at(high) + 1).min(index.size[across] - eye[across]);
            let centre = index.position(across, ahead);
            let run = |offset: i32, blocked| {
                bits.run(centre.wrapping_add_signed(offset as isize), blocked, (end - offset) as usize) as i32
            };

            let mut offset = first;
            while offset < end {
                let open = offset + run(offset, true);
                if open == end {
                    break;
                }
                offset = open + run(open, false);
                let (mut left, mut right) = (ahead, ahead);
                left[across] += open;
                right[across] += offset - 1;
                seen = seen.union(Block { min: left, max: right });
                beams.push(Beam {
                    depth: depth + 1,
                    low: if open == first { low } else { slope_before(open) - 1 },
                    high: if offset == end { high } else { slope_before(offset) + 1 },
                });
            }
        }
    }
    Some(seen)
}
