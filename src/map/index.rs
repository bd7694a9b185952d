//! Which cells are blocked, a bit a cell, laid out in strips each way. Lines and walls are followed a word at a time.

use std::hint::select_unpredictable;
use std::sync::{Arc, Mutex, PoisonError};

use glam::IVec2;

use super::Grid;
use super::strips::{STRIP, Strips, WORD};
use super::thresholds::Blocking;
use super::tiles::Tiles;
use crate::geometry::{Bearing, Block};

#[derive(Clone)]
pub struct Index {
    pub blocking: Blocking,
    pub size: IVec2,
    /// Whether any cell may be unknown. Patches never clear this.
    pub has_unknown: bool,
    /// The highest value that a cell has had.
    pub highest: i8,
    /// The lowest value above 0 that a cell has had, or more than any.
    pub(super) lowest: u8,
    /// Cut along x, then along y.
    pub(super) strips: [Strips; 2],
    pub(super) tiles: Tiles,
}

impl Index {
    fn new(grid: &Grid, blocking: Blocking) -> Self {
        let (size, width, height) = (grid.size(), grid.cols(), grid.rows());
        let (strips, tiles) =
            ([Strips::zeros(width, height), Strips::zeros(height, width)], Tiles::free(width, height));
        let mut index = Self { blocking, size, has_unknown: false, highest: 0, lowest: u8::MAX, strips, tiles };
        index.survey(grid.values(), Block { min: IVec2::ZERO, max: size - 1 }, true);
        index
    }

    /// Whether any cell may have a cost and yet be passable. Patches never clear this.
    pub fn has_costs(&self) -> bool {
        self.lowest < self.blocking.threshold as u8
    }

    /// Whether a block is on the grid, in at most two tiles each way, and those have no value above 0.
    #[inline(always)]
    pub fn costs_nothing(&self, Block { min, max }: Block) -> bool {
        let has_cost = self.tiles.seen_along(0);
        self.contains(min)
            && self.contains(max)
            && (max - min).max_element() <= STRIP
            && !(has_cost(min) | has_cost(max) | has_cost(min.with_x(max.x)) | has_cost(min.with_y(max.y)))
    }

    pub fn has_blocked_unknown(&self) -> bool {
        self.has_unknown && !self.blocking.allow_unknown
    }

    pub fn strips(&self, axis: usize) -> &Strips {
        &self.strips[axis]
    }

    /// A bit for each of [`WORD`] cells that follow each other along `axis`. Those beyond the map's edge hold anything.
    #[inline(always)]
    pub fn word(&self, axis: usize, along: i32, across: i32) -> u32 {
        self.strips[1 - axis].column(across, along)
    }

    pub fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// Takes a cell that is on the grid.
    pub fn is_blocked(&self, cell: IVec2) -> bool {
        self.strips[0].get(cell.x, cell.y)
    }

    /// How many blocked cells of the grid lie ahead of one, as far as a word shows.
    #[inline(always)]
    pub fn blocked_run(&self, Bearing { axis, along, across, sign }: Bearing) -> i32 {
        // Which way it goes cannot be predicted, so both are worked out.
        let length = if axis == 0 { self.size.x } else { self.size.y };
        let (start, room) = select_unpredictable(sign > 0, (along + 1, length - 1 - along), (along - WORD, along));
        let word = self.word(axis, start, across);
        (select_unpredictable(sign > 0, word.trailing_ones(), word.leading_ones()) as i32).min(room)
    }
}

/// The indexes that were used last, newest first. A route may need one each for its centre, its body and unknown ground.
#[derive(Default)]
pub struct Cache(Mutex<[Option<Arc<Index>>; 3]>);

impl Cache {
    pub fn get(&self, grid: &Grid, blocking: Blocking) -> Arc<Index> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = slots.iter().position(|slot| slot.as_ref().is_some_and(|index| index.blocking == blocking));
        let oldest = slots.len() - 1;
        slots[..=known.unwrap_or(oldest)].rotate_right(1);
        slots[0].take_if(|index| index.blocking != blocking);
        Arc::clone(slots[0].get_or_insert_with(|| Arc::new(Index::new(grid, blocking))))
    }

    /// Takes all of a map's values, of which those in a block are new.
    pub fn patch(&mut self, values: &[i8], block: Block) {
        for index in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).iter_mut().flatten() {
            Arc::make_mut(index).survey(values, block, false);
        }
    }
}

impl Clone for Cache {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}
