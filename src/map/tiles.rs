//! Which squares of the map hold a cost, so that a line's costs are read only there. A tile is as wide as a strip.

use glam::IVec2;

use super::strips::STRIP;

const SIDE: usize = STRIP as usize;

#[derive(Clone)]
pub struct Tiles {
    has_cost: Vec<bool>,
    per_row: usize,
}

impl Tiles {
    pub fn free(width: usize, height: usize) -> Self {
        Self { has_cost: vec![false; width.div_ceil(SIDE) * height.div_ceil(SIDE)], per_row: width.div_ceil(SIDE) }
    }

    pub fn set(&mut self, column: usize, row: usize, has_cost: bool) {
        self.has_cost[row * self.per_row + column] = has_cost;
    }

    /// Whether any value is above 0 in the tile of a cell that is on the grid, and whose x is along `axis`.
    #[inline(always)]
    pub fn seen_along(&self, axis: usize) -> impl Fn(IVec2) -> bool {
        let (has_cost, strides) = (&self.has_cost[..], if axis == 0 { [1, self.per_row] } else { [self.per_row, 1] });
        move |cell| has_cost[cell.x as u32 as usize / SIDE * strides[0] + cell.y as u32 as usize / SIDE * strides[1]]
    }
}
