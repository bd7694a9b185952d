//! Which squares of the map hold a cost, so that a line's costs are read only there.

use glam::IVec2;

use crate::geometry::Block;

/// The side of a tile, in cells.
pub const TILE: i32 = 8;
const SIDE: usize = TILE as usize;

#[derive(Clone)]
pub struct Tiles {
    is_marked: Vec<bool>,
    per_row: usize,
}

impl Tiles {
    pub fn new(values: &[i8], size: IVec2) -> Self {
        let [per_row, rows] = size.to_array().map(|cells| (cells as usize).div_ceil(SIDE));
        let mut tiles = Self { is_marked: vec![false; per_row * rows], per_row };
        tiles.update(values, size, Block { min: IVec2::ZERO, max: size - 1 });
        tiles
    }

    /// Reads the tiles under a block of the map again.
    pub fn update(&mut self, values: &[i8], size: IVec2, block: Block) {
        let (first, last, width) = (block.min / TILE, block.max / TILE, size.x as usize);
        let columns = first.x as usize * SIDE..width.min((last.x as usize + 1) * SIDE);
        let mut merged = vec![[0; SIDE]; columns.len().div_ceil(SIDE)];
        for band in first.y as usize..=last.y as usize {
            for row in values[band * SIDE * width..].chunks(width).take(SIDE) {
                for (merged, value) in merged.as_flattened_mut().iter_mut().zip(&row[columns.clone()]) {
                    *merged |= value & !(value >> 7);
                }
            }
            for (is_marked, merged) in self.is_marked[band * self.per_row + first.x as usize..].iter_mut().zip(&mut merged) {
                *is_marked = std::mem::take(merged) != [0; SIDE];
            }
        }
    }

    /// Whether any value is above 0 in the tile of a cell that is on the grid.
    pub fn is_marked(&self, cell: IVec2) -> bool {
        self.is_marked[cell.y as usize / SIDE * self.per_row + cell.x as usize / SIDE]
    }
}
