//! How far a cell's centre is from the nearest blocked cell, where that is less than the clearance.

use super::inflate::row_gaps;
use crate::map::{Blocking, Cell, Grid};

pub struct Room {
    gaps: Vec<u16>,
    width: usize,
    /// The clearance, in cells.
    pub most: f64,
}

impl Room {
    pub fn new(grid: &Grid, blocking: Blocking, most: f64) -> Self {
        let blocked: Vec<_> = grid.values().iter().map(|&value| blocking.blocks(value)).collect();
        Self { gaps: row_gaps(&blocked, grid.cols()), width: grid.cols(), most }
    }

    /// In cells. It is 0 on a blocked cell and off the map.
    pub fn at(&self, (row, col): Cell) -> f64 {
        let Some(gaps) = self.gaps.chunks(self.width).nth(row).filter(|_| col < self.width) else { return 0.0 };
        let to_side = |cells: usize| (cells as f64 - 0.5).max(0.0);
        let (mut least, mut offset) = (self.most.powi(2), 0);
        while to_side(offset).powi(2) < least {
            let gap = [col.wrapping_sub(offset), col + offset].map(|col| gaps.get(col).copied().unwrap_or(0));
            least = least.min(to_side(offset).powi(2) + to_side(gap[0].min(gap[1]).into()).powi(2));
            offset += 1;
        }
        least.sqrt()
    }
}
