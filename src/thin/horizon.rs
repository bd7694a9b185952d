//! A bound on everything that a cell can see, which keeps the search local in mazes and small rooms.

use glam::IVec2;

use crate::geometry::{Block, swapped_if};
use crate::map::{FRACTION, Index, RECIPROCALS, WORD};

const ONE: i64 = 1 << FRACTION;

/// A range of slopes whose cell lines are still clear on reaching `depth`. It is rounded outwards.
struct Beam {
    depth: i32,
    low: i64,
    high: i64,
}

/// A block that holds every cell whose cell line from `eye` is clear, or `None` if finding one would take
/// more than `effort` steps, or the view is wide open.
pub fn horizon(index: &Index, eye: IVec2, mut effort: usize) -> Option<Block> {
    let mut waiting = Vec::new();
    let mut look = |axis, sign| quarter(index, eye, axis, sign, &mut effort, &mut waiting);
    Some(look(0, 1)?.union(look(0, -1)?).union(look(1, 1)?).union(look(1, -1)?))
}

/// The horizon of the lines that run mostly across `axis`, in the direction of `sign`.
#[inline(always)]
fn quarter(
    index: &Index,
    eye: IVec2,
    axis: usize,
    sign: i32,
    effort: &mut usize,
    waiting: &mut Vec<Beam>,
) -> Option<Block> {
    // From here on, x is sideways and y is ahead.
    let (eye, size) = (swapped_if(axis == 1, eye), swapped_if(axis == 1, index.size));
    let (mut leftmost, mut rightmost, mut deepest) = (0, 0, 0);
    let mut next = Some(Beam { depth: 1, low: -ONE, high: ONE });
    while let Some(Beam { depth, low, high }) = next.take().or_else(|| waiting.pop()) {
        *effort = effort.checked_sub(1)?;
        let lane = eye.y + depth * sign;
        if !(0..size.y).contains(&lane) {
            continue;
        }
        let reciprocal = *RECIPROCALS.get(depth as usize)?;
        let offset_at = |slope: i64| ((i64::from(depth) * slope + ONE / 2) >> FRACTION) as i32;
        // This is off by less than `depth` + 1 units.
        let slope_before = |offset: i32| (i64::from(2 * offset - 1) * reciprocal) >> 1;
        let (first, end) = (offset_at(low).max(-eye.x), (offset_at(high) + 1).min(size.x - eye.x));
        if end - first > WORD {
            return None;
        }
        if end <= first {
            continue;
        }

        let mut free = u64::from(!index.word(axis, eye.x + first, lane)) & ((1 << (end - first)) - 1);
        while free != 0 {
            let carried = free + (free & free.wrapping_neg());
            let (open, shut) = (first + free.trailing_zeros() as i32, first + carried.trailing_zeros() as i32);
            free &= carried;
            (leftmost, rightmost, deepest) = (leftmost.min(open), rightmost.max(shut - 1), deepest.max(depth));
            let beam = Beam {
                depth: depth + 1,
                low: low.max(slope_before(open) - i64::from(depth) - 2),
                high: high.min(slope_before(shut) + i64::from(depth) + 2),
            };
            waiting.extend(next.replace(beam));
        }
    }
    let [a, b] = [IVec2::new(leftmost, 0), IVec2::new(rightmost, deepest * sign)];
    Some(Block::spanning(swapped_if(axis == 1, eye + a), swapped_if(axis == 1, eye + b)))
}

#[test]
fn every_visible_cell_is_within_the_horizon() {
    use crate::map::{Blocking, CellLine, Grid};

    let (mut generator, mut bounded) = (oorandom::Rand32::new(1), 0);
    for percent in (0..3000).map(|case| 5 + case % 50) {
        let mut below = |end| generator.rand_range(0..end);
        let size = IVec2::new(1 + below(40) as i32, 1 + below(40) as i32);
        let values = (0..size.element_product()).map(|_| 100 * i8::from(below(100) < percent)).collect();
        let grid = Grid::new(size.y as usize, size.x as usize, values).unwrap();
        let index = grid.index(Blocking::BARE);
        let eye = IVec2::new(below(size.x as u32) as i32, below(size.y as u32) as i32);
        let Some(block) = horizon(&index, eye, usize::MAX) else { continue };
        bounded += usize::from(block.max - block.min + 1 != size);
        for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
            let is_visible = CellLine::new(eye, cell).cells().all(|cell| grid.at(cell) == 0);
            assert!(!is_visible || block.union(Block::cell(cell)) == block, "{cell} from {eye} in\n{grid}");
        }
    }
    assert!(bounded > 1500, "{bounded}");
}
