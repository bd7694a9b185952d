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

    /// Whether any value is above 0 in the tile of a cell that is on the grid.
    pub fn has_cost(&self, cell: IVec2) -> bool {
        self.has_cost[cell.y as usize / SIDE * self.per_row + cell.x as usize / SIDE]
    }
}
