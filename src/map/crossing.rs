//! The blocked cells on a cell line and beside it, found a strip at a time.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::bands::{BANDS, LEVEL, PHASE_BITS, PHASES, SLOPE_BITS};
use super::index::Index;
use super::line::{CellLine, FRACTION, HALF};
use super::strips::{EVERY_ROW, STRIP, Strips};
use crate::geometry::swapped_if;

const WIDTH: i64 = STRIP as i64;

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

    /// The first step that is on a blocked cell.
    ///
    /// Eight steps are tested at once, against a band of cells that is sure to hold the line. Only a blocked
    /// cell in that band is looked at singly.
    #[inline(always)]
    pub fn first_blocked(&self, index: &Index) -> Option<i32> {
        let Crossing { strips, bands, slope, mut strip, last_strip, mut lowest, dip } = self.crossing(index);
        let (start, is_forward) = (self.start.as_i64vec2(), self.sign > 0);
        // The columns from the start on, whichever way that is.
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
                        let step = (strip * WIDTH + column - start.x).abs() as i32;
                        return (step <= self.steps).then_some(step);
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
}
