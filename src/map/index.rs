//! Which cells are blocked, a bit a cell, laid out four ways: by rows and by columns for following walls, and in
//! strips each way for following lines. Each is searched a word at a time.

use std::hint::select_unpredictable;
use std::sync::{Arc, Mutex, PoisonError};

use glam::IVec2;

use super::Grid;
use super::bits::{Bits, WORD, transpose};
use super::strips::Strips;
use super::survey::{Extremes, survey};
use super::thresholds::Blocking;
use crate::geometry::Bearing;

#[derive(Clone)]
pub struct Index {
    pub blocking: Blocking,
    pub size: IVec2,
    /// Whether any cell may have a cost and yet be passable. Patches never clear this.
    pub has_costs: bool,
    /// Whether any cell may be blocked for being unknown. Patches never clear this.
    pub has_blocked_unknown: bool,
    /// The highest value that a cell has had.
    pub highest: i8,
    /// Rows (runs along x), then columns (runs along y).
    lanes: [Bits; 2],
    /// Cut along x, then along y.
    strips: [Strips; 2],
}

impl Index {
    fn new(grid: &Grid, blocking: Blocking) -> Self {
        let (width, height) = (grid.cols(), grid.rows());
        let (rows, extremes) = survey(grid.values(), blocking);
        let mut columns = Bits::zeros(width * height);
        let mut strips = [Strips::zeros(width, height), Strips::zeros(height, width)];
        for left in (0..width).step_by(WORD) {
            let tile_width = WORD.min(width - left);
            for top in (0..height).step_by(WORD) {
                let mut tile = [0; 64];
                for (y, word) in (top..height).zip(&mut tile[..WORD]) {
                    *word = rows.read(y * width + left, tile_width);
                }
                if tile != [0; 64] {
                    let tile_height = WORD.min(height - top);
                    strips[0].fill(left, top, tile_width, &tile[..tile_height]);
                    transpose(&mut tile);
                    strips[1].fill(top, left, tile_height, &tile[..tile_width]);
                    for (x, &word) in (left..).zip(&tile[..tile_width]) {
                        columns.merge(x * height + top, word);
                    }
                }
            }
        }
        let lanes = [rows, columns];
        let mut index = Self {
            blocking,
            size: grid.size(),
            has_costs: false,
            has_blocked_unknown: false,
            highest: 0,
            lanes,
            strips,
        };
        index.note(extremes);
        index
    }

    fn note(&mut self, Extremes { least_cost, highest, has_unknown }: Extremes) {
        self.highest = self.highest.max(highest);
        self.has_costs |= least_cost.is_some_and(|cost| cost < self.blocking.threshold);
        self.has_blocked_unknown |= has_unknown && !self.blocking.allow_unknown;
    }

    /// The bits in which cells that follow each other along `axis` are adjacent.
    pub fn lanes(&self, axis: usize) -> &Bits {
        &self.lanes[axis]
    }

    pub fn strips(&self, axis: usize) -> &Strips {
        &self.strips[axis]
    }

    /// Where in [`Self::lanes`] a cell is.
    pub fn position(&self, axis: usize, cell: IVec2) -> usize {
        (cell[1 - axis] * self.size[axis] + cell[axis]) as usize
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// Takes a cell that is on the grid.
    pub fn is_blocked(&self, cell: IVec2) -> bool {
        self.lanes[0].get(self.position(0, cell))
    }

    /// How many blocked cells of the grid lie ahead of one, as far as a word shows.
    #[inline(always)]
    pub fn blocked_run(&self, Bearing { axis, along, across, sign }: Bearing) -> i32 {
        let (bits, length) = (&self.lanes[axis], if axis == 0 { self.size.x } else { self.size.y });
        let position = (across * length + along) as u32 as usize;
        let room = select_unpredictable(sign > 0, length - 1 - along, along);
        bits.ones_beside(position, sign > 0).min(room)
    }
}

/// The two indexes that were made last: a route with a body needs one for its centre and one for its outline.
#[derive(Default)]
pub struct Cache(Mutex<[Option<Arc<Index>>; 2]>);

impl Cache {
    pub fn get(&self, grid: &Grid, blocking: Blocking) -> Arc<Index> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots[0].as_ref().is_none_or(|index| index.blocking != blocking) {
            slots.swap(0, 1);
            slots[0].take_if(|index| index.blocking != blocking);
        }
        Arc::clone(slots[0].get_or_insert_with(|| Arc::new(Index::new(grid, blocking))))
    }

    /// Records new values for the part of a row that begins at `start`.
    pub fn patch(&mut self, start: IVec2, values: &[i8]) {
        for index in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).iter_mut().flatten() {
            let index = Arc::make_mut(index);
            let (bits, extremes) = survey(values, index.blocking);
            index.note(extremes);
            for (x, place) in (start.x..).zip(0..values.len()) {
                let (cell, is_blocked) = (start.with_x(x), bits.get(place));
                if index.is_blocked(cell) == is_blocked {
                    continue;
                }
                for axis in 0..2 {
                    let position = index.position(axis, cell);
                    index.lanes[axis].set(position, is_blocked);
                    index.strips[axis].set(cell[axis], cell[1 - axis], is_blocked);
                }
            }
        }
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}
