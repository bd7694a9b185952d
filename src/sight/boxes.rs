//! Nested bounding boxes over a route's cells, for passing over many poses with one test.

use glam::IVec2;

use crate::geometry::Block;

/// Each box holds 2^`SPLIT` boxes of the level below. The lowest level is the cells themselves.
const SPLIT: usize = 3;
const LEVELS: usize = 12;

pub struct Boxes<'a> {
    cells: &'a [IVec2],
    blocks: Vec<Block>,
    /// Where each level begins in `blocks`, from level 1.
    starts: [usize; LEVELS],
    top: usize,
}

impl<'a> Boxes<'a> {
    pub fn new(cells: &'a [IVec2]) -> Self {
        let mut blocks = Vec::with_capacity(cells.len() / ((1 << SPLIT) - 1) + LEVELS);
        let around = |group: &[IVec2]| group.iter().fold(Block::cell(group[0]), |all, &c| all.union(Block::cell(c)));
        blocks.extend(cells.chunks(1 << SPLIT).map(around));
        let (mut starts, mut top) = ([0; LEVELS], 1);
        while blocks.len() - starts[top] > 2 {
            let below = starts[top]..blocks.len();
            top += 1;
            starts[top] = below.end;
            for first in below.clone().step_by(1 << SPLIT) {
                let group = &blocks[first..below.end.min(first + (1 << SPLIT))];
                blocks.push(group.iter().fold(group[0], |all, &block| all.union(block)));
            }
        }
        Self { cells, blocks, starts, top }
    }

    /// The last index in `first..end` that is not ruled out. `rules_out` may hold for a block only if it holds
    /// for every cell in it.
    pub fn last_kept(&self, first: usize, mut end: usize, rules_out: impl Fn(Block) -> bool) -> Option<usize> {
        let mut level = 1;
        while end > first {
            let node = (end - 1) >> (SPLIT * level);
            if rules_out(self.blocks[self.starts[level] + node]) {
                end = node << (SPLIT * level);
                level += usize::from(node.is_multiple_of(1 << SPLIT) && level < self.top);
            } else if level > 1 {
                level -= 1;
            } else {
                let start = first.max(node << SPLIT);
                if let Some(kept) = (start..end).rfind(|&index| !rules_out(Block::cell(self.cells[index]))) {
                    return Some(kept);
                }
                end = start;
            }
        }
        None
    }
}
