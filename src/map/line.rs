//! The cell line between two cells.

use std::hint::select_unpredictable;
use std::ops::Range;

use glam::IVec2;

use super::bands::{BANDS, LEVEL, PHASE_BITS, PHASES, SLOPE_BITS};
use super::index::Index;
use super::strips::{STRIP, Strips};
use crate::geometry::swapped_if;

/// Bits after the binary point of a slope. No cell of a line of `n` steps moves if its slope is too high by less
/// than 2^47 / n^2 units, which is over 1 for the longest route.
pub const FRACTION: u32 = 48;
const HALF: i64 = 1 << (FRACTION - 1);
const WIDTH: i64 = STRIP as i64;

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
    slope: i64,
}

/// A line's way through the strips that it crosses.
struct Crossing<'a> {
    strips: &'a Strips,
    bands: &'static [u64; PHASES],
    /// For each column, from left to right.
    slope: i64,
    strip: i64,
    last_strip: i64,
    /// The least that the line has moved sideways within this strip, and how far that is below its left end.
    lowest: i64,
    dip: i64,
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
        step + match () {
            () if !is_within(2) => 0,
            () if is_within(16) => 16,
            () if is_within(6) => 6,
            () => 2,
        }
    }

    #[inline(always)]
    pub fn is_blocked(&self, step: i32, index: &Index) -> bool {
        let cell = self.swapped_cell(step);
        index.strips(usize::from(self.is_steep)).get(cell.x, cell.y)
    }

    #[inline(always)]
    fn crossing<'a>(&self, index: &'a Index) -> Crossing<'a> {
        let (start, end) = (i64::from(self.start.x), i64::from(self.start.x + self.sign * self.steps));
        let slope = i64::from(self.sign) * self.slope;
        let dip = (slope * (WIDTH - 1)).min(0);
        Crossing {
            strips: index.strips(usize::from(self.is_steep)),
            bands: &BANDS[((slope >> (FRACTION - SLOPE_BITS)) + LEVEL) as usize],
            slope,
            strip: start >> WIDTH.ilog2(),
            last_strip: end >> WIDTH.ilog2(),
            lowest: HALF - (start & (WIDTH - 1)) * slope + dip,
            dip,
        }
    }

    /// Visits, with its step, every blocked cell within `margin` to the side of the segment between the centres of the
    /// line's ends, and perhaps a few more. The margin is under 2 cells.
    #[inline(always)]
    pub fn brushes(&self, index: &Index, margin: f64, mut visit: impl FnMut(i32, IVec2)) {
        let Crossing { strips, bands, slope, mut strip, last_strip, mut lowest, .. } = self.crossing(index);
        let (start, sign) = (self.start.as_i64vec2(), i64::from(self.sign));
        // Within its own column the segment rises by half its slope each way. Copies of the line, a cell apart at most,
        // cover all of that.
        let reach = (margin * (2 * HALF) as f64) as i64 + (slope.abs() >> 1);
        loop {
            let suspects = |shift: i64| {
                let (row, phase) =
                    ((lowest + shift) >> FRACTION, ((lowest + shift) >> (FRACTION - PHASE_BITS)) as usize);
                (strips.window(strip, start.y + row) & bands[phase % PHASES], row)
            };
            let ((below, bottom), above) = (suspects(-reach), suspects(reach));
            if below | above.0 != 0 || reach > HALF {
                let raised = |(cells, row): (u64, i64)| u128::from(cells) << ((WIDTH * (row - bottom)) & 63);
                let (mut hits, mut shift) = (u128::from(below) | raised(above), 2 * HALF - reach);
                while shift < reach {
                    (hits, shift) = (hits | raised(suspects(shift)), shift + 2 * HALF);
                }
                while hits != 0 {
                    let bit = i64::from(hits.trailing_zeros());
                    let (along, across) = (strip * WIDTH + bit % WIDTH, start.y + bottom + bit / WIDTH);
                    let (step, cell) = (((along - start.x) * sign) as i32, IVec2::new(along as i32, across as i32));
                    if (0..=self.steps).contains(&step) && index.contains(swapped_if(self.is_steep, cell)) {
                        visit(step, swapped_if(self.is_steep, cell));
                    }
                    hits &= hits - 1;
                }
            }
            if strip == last_strip {
                return;
            }
            (strip, lowest) = (strip + sign, lowest + WIDTH * self.slope);
        }
    }

    /// The corner at which the line slips between a blocked cell that is beside a step, and another blocked cell.
    #[inline]
    pub fn squeeze_past(&self, step: i32, blocked: IVec2, index: &Index) -> Option<IVec2> {
        let here = self.cell(step);
        let aside = blocked - here;
        let other = step + if (aside.element_sum() > 0) == (self.slope > 0) { 1 } else { -1 };
        let there = self.cell(other);
        let is_diagonal = swapped_if(self.is_steep, there - here).y == aside.element_sum();
        (is_diagonal && (0..=self.steps).contains(&other) && index.is_blocked(there - aside)).then(|| here.max(there))
    }

    /// The first step that is on a blocked cell.
    ///
    /// Eight steps are tested at once, against a band of cells that is sure to hold the line. Only a blocked
    /// cell in that band is looked at singly.
    #[inline(always)]
    pub fn first_blocked(&self, index: &Index) -> Option<i32> {
        const EVERY_ROW: u64 = u64::MAX / 0xff;

        let Crossing { strips, bands, slope, mut strip, last_strip, mut lowest, dip } = self.crossing(index);
        let (start, is_forward) = (self.start.as_i64vec2(), self.sign > 0);
        let from_start = select_unpredictable(is_forward, 0xff00_u64, 0x1ff) << (start.x & (WIDTH - 1)) >> 8;
        let mut columns = (from_start & 0xff) * EVERY_ROW;
        loop {
            let window = strips.window(strip, start.y + (lowest >> FRACTION));
            let mut suspects = window & bands[(lowest >> (FRACTION - PHASE_BITS)) as usize % PHASES] & columns;
            if suspects != 0 {
                suspects |= suspects >> 32;
                suspects |= suspects >> 16;
                let mut suspects = (suspects | suspects >> 8) as u8;
                while suspects != 0 {
                    let column = i64::from(if is_forward { suspects.trailing_zeros() } else { suspects.ilog2() });
                    let row = ((lowest & (2 * HALF - 1)) - dip + column * slope) >> FRACTION;
                    if window >> (WIDTH * row + column) & 1 == 1 {
                        return Some((strip * WIDTH + column - start.x).abs() as i32)
                            .filter(|&step| step <= self.steps);
                    }
                    suspects ^= 1 << column;
                }
            }
            if strip == last_strip {
                return None;
            }
            (strip, lowest, columns) = (strip + i64::from(self.sign), lowest + WIDTH * self.slope, u64::MAX);
        }
    }
}
