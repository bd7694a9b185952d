//! Searches among the grid's own values, for what the index of blocked cells does not hold.

use glam::IVec2;

use super::Grid;
use crate::geometry::Bearing;

impl Grid {
    /// How many cells that cost more than `ceiling` lie ahead of one that is on the grid, up to `longest`.
    #[inline(always)]
    pub(crate) fn run_above(&self, bearing: Bearing, ceiling: i32, longest: i32) -> i32 {
        let Bearing { axis, along, sign, .. } = bearing;
        let room = if sign > 0 { self.size[axis] - 1 - along } else { along };
        let (start, stride) = (bearing.cell(0), sign * if axis == 0 { 1 } else { self.size.x });
        let is_above =
            |steps: &i32| i32::from(self.values[(start.y * self.size.x + start.x + steps * stride) as usize]) > ceiling;
        (1..=longest.min(room)).take_while(is_above).count() as i32
    }

    /// The places in a list of the cells that are off the grid, or whose value is not 0.
    #[inline(never)]
    pub(crate) fn marked(&self, cells: &[IVec2]) -> Vec<usize> {
        const BATCH: usize = 8;

        let (values, width) = (self.values(), self.cols() as u64);
        let is_marked = |cell: &IVec2| {
            let (x, y) = (u64::from(cell.x as u32), u64::from(cell.y as u32));
            x >= width || usize::try_from(y * width + x).ok().and_then(|offset| values.get(offset)) != Some(&0)
        };
        let (batches, mut marked, mut done) = (cells.as_chunks::<BATCH>().0, Vec::new(), 0);
        while done * BATCH < cells.len() {
            // Most batches have none, and this loop is the quicker for doing nothing else.
            done += batches[done..].iter().take_while(|batch| !batch.iter().any(is_marked)).count();
            marked.extend((done * BATCH..cells.len()).take(BATCH).filter(|&place| is_marked(&cells[place])));
            done += 1;
        }
        marked
    }
}
