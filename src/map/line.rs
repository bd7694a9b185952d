//! The cell line between two cells.

use std::ops::Range;

use glam::IVec2;

use super::index::Index;
use super::strips::STRIP;
use crate::geometry::swapped_if;

/// Bits after the binary point of a slope. No cell of a line of `n` steps moves if its slope is too high by less
/// than 2^47 / n^2 units, which is over 1 for the longest route.
pub const FRACTION: u32 = 48;
pub const HALF: i64 = 1 << (FRACTION - 1);

/// 1 / n, rounded down. Dividing would take as long as following a short line does.
pub static RECIPROCALS: [i64; 1024] = {
    let (mut reciprocals, mut n) = ([0; 1024], 1);
    while n < reciprocals.len() {
        reciprocals[n] = 2 * HALF / n as i64;
        n += 1;
    }
    reciprocals
};

/// Cell `k` of `n` is `start + floor(k * (end - start) / n + 1/2)`, where `n` is the longer side.
#[derive(Clone, Copy)]
pub struct CellLine {
    /// Whether it is y, and not x, that every step changes. If so, x and y are swapped in the fields below.
    pub is_steep: bool,
    pub start: IVec2,
    /// Which way x goes.
    pub sign: i32,
    pub steps: i32,
    /// How much y changes in all, and for each step.
    pub rise: i32,
    pub(super) slope: i64,
}

impl CellLine {
    #[inline(always)]
    pub fn new(start: IVec2, end: IVec2) -> Self {
        let delta = end - start;
        let is_steep = delta.y.abs() > delta.x.abs();
        let IVec2 { x: run, y: rise } = swapped_if(is_steep, delta);
        let steps = i64::from(run.unsigned_abs());
        let slope = match RECIPROCALS.get(steps as usize) {
            Some(reciprocal) => i64::from(rise) * reciprocal + steps,
            None => (i64::from(rise) << FRACTION) / steps + 1,
        };
        Self { is_steep, start: swapped_if(is_steep, start), sign: run >> 31 | 1, steps: steps as i32, rise, slope }
    }

    #[inline(always)]
    pub fn cell(&self, step: i32) -> IVec2 {
        swapped_if(self.is_steep, self.swapped_cell(step))
    }

    #[inline(always)]
    pub fn swapped_cell(&self, step: i32) -> IVec2 {
        self.start + IVec2::new(step * self.sign, ((i64::from(step) * self.slope + HALF) >> FRACTION) as i32)
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..=self.steps).map(move |step| self.cell(step))
    }

    /// Where each step's cell is among the values of a grid this wide.
    #[inline(always)]
    pub fn offsets(self, width: i32) -> impl Fn(i32) -> usize {
        let strides = swapped_if(self.is_steep, IVec2::new(1, width));
        move |step| self.swapped_cell(step).dot(strides) as usize
    }

    /// Runs of steps that together hold every step that has a cost.
    #[inline(always)]
    pub fn costly_runs(self, index: &Index) -> impl Iterator<Item = Range<i32>> {
        let (tiles, place) = (index.tiles.seen_along(usize::from(self.is_steep)), self.start.x & (STRIP - 1));
        let (mut next, mut end) = ((0, self.start), if self.sign > 0 { STRIP - place } else { place + 1 });
        std::iter::from_fn(move || {
            while next.0 <= self.steps {
                // A run is one tile long, so it is in two at most: its first cell's, and one level with the next run's.
                let (first, cell) = std::mem::replace(&mut next, (end, self.swapped_cell(end.min(self.steps))));
                end += STRIP;
                if tiles(cell) | tiles(cell.with_y(next.1.y)) {
                    return Some(first..next.0.min(self.steps + 1));
                }
            }
            None
        })
    }

    /// A step further into the obstacle that the line meets at `step`. An obstacle is usually wider there than at its
    /// rim, and so casts a wider shadow.
    #[inline(always)]
    pub fn deep_in(&self, step: i32, is_obstacle: impl Fn(i32) -> bool) -> i32 {
        let is_within = |depth: i32| step + depth < self.steps && is_obstacle(step + depth);
        if !is_within(2) {
            return step;
        }
        step + if is_within(16) { 16 } else { 2 + 4 * i32::from(is_within(6)) }
    }

    #[inline(always)]
    pub fn is_blocked(&self, step: i32, index: &Index) -> bool {
        let cell = self.swapped_cell(step);
        index.strips(usize::from(self.is_steep)).get(cell.x, cell.y)
    }
}
