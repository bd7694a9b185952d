//! The cell line between two cells.

use std::ops::Range;

use glam::IVec2;

use super::bands::{BANDS, LEVEL, PHASE_BITS, PHASES, SLOPE_BITS};
use super::index::Index;
use super::strips::STRIP;
use super::tiles::{TILE, Tiles};
use crate::geometry::swapped_if;

/// Bits after the binary point of a slope. No cell of a line of `n` steps moves if its slope is too high by less
/// than 2^47 / n^2 units, which is over 1 for the longest route.
pub const FRACTION: u32 = 48;
const HALF: i64 = 1 << (FRACTION - 1);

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
    start: IVec2,
    /// Whether it is y, and not x, that every step changes.
    is_steep: bool,
    sign: i32,
    slope: i64,
    pub steps: i32,
}

impl CellLine {
    #[inline]
    pub fn new(start: IVec2, end: IVec2) -> Self {
        let delta = end - start;
        let is_steep = delta.y.abs() > delta.x.abs();
        let IVec2 { x: along, y: across } = swapped_if(is_steep, delta);
        let (steps, across) = (i64::from(along.abs()), i64::from(across));
        let slope = match RECIPROCALS.get(steps as usize) {
            Some(reciprocal) => across * reciprocal + steps,
            None => (across << FRACTION) / steps + 1,
        };
        Self { start, is_steep, sign: along >> 31 | 1, slope, steps: along.abs() }
    }

    #[inline]
    pub fn cell(&self, step: i32) -> IVec2 {
        let (along, across) = (step * self.sign, ((i64::from(step) * self.slope + HALF) >> FRACTION) as i32);
        self.start + swapped_if(self.is_steep, IVec2::new(along, across))
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..=self.steps).map(move |step| self.cell(step))
    }

    /// Where each step's cell is among the values of a grid this wide.
    #[inline(always)]
    pub fn offsets(self, width: i32) -> impl Fn(i32) -> usize {
        let (start, strides) = (i64::from(self.start.y * width + self.start.x), swapped_if(self.is_steep, IVec2::new(1, width)));
        let (along, across) = (i64::from(strides.x * self.sign), i64::from(strides.y));
        move |step| (start + i64::from(step) * along + ((i64::from(step) * self.slope + HALF) >> FRACTION) * across) as usize
    }

    /// Runs of steps that together hold every step that has a cost.
    #[inline(always)]
    pub fn runs_in(self, tiles: &Tiles) -> impl Iterator<Item = Range<i32>> {
        let place = swapped_if(self.is_steep, self.start).x % TILE;
        let mut first = if self.sign > 0 { -place } else { place + 1 - TILE };
        std::iter::from_fn(move || {
            while first <= self.steps {
                // A run is one tile long, so it is in two at most.
                let run = first.max(0)..(first + TILE).min(self.steps + 1);
                first += TILE;
                if tiles.is_marked(self.cell(run.start)) || tiles.is_marked(self.cell(run.end - 1)) {
                    return Some(run);
                }
            }
            None
        })
    }

    /// A cell of the line further into the obstacle that it meets at `step`. An obstacle is usually wider
    /// there than at its rim, and so casts a wider shadow.
    #[inline(always)]
    pub fn deep_in(&self, step: i32, is_obstacle: impl Fn(IVec2) -> bool) -> IVec2 {
        let is_within = |depth: i32| step + depth < self.steps && is_obstacle(self.cell(step + depth));
        let depth = if is_within(2) { [16, 6].into_iter().find(|&depth| is_within(depth)).unwrap_or(2) } else { 0 };
        self.cell(step + depth)
    }

    /// Visits, with its step, every blocked cell within `margin` to the side of the segment between the centres of the
    /// line's ends, and perhaps a few more. The margin is under 2 cells.
    #[inline]
    pub fn brushes(&self, index: &Index, margin: f64, mut visit: impl FnMut(i32, IVec2)) {
        const WIDTH: i64 = STRIP as i64;

        let strips = index.strips(usize::from(self.is_steep));
        let (start, sign) = (swapped_if(self.is_steep, self.start).as_i64vec2(), i64::from(self.sign));
        let (end, slope) = (start.x + sign * i64::from(self.steps), sign * self.slope);
        let bands = &BANDS[((slope >> (FRACTION - SLOPE_BITS)) + LEVEL) as usize];
        // Within its own column the segment rises by half its slope each way. Copies of the line, a cell apart at most,
        // cover all of that.
        let reach = (margin * (2 * HALF) as f64) as i64 + slope.abs() / 2;
        let (mut strip, mut lowest) = (start.x / WIDTH, HALF - start.x % WIDTH * slope + (slope * (WIDTH - 1)).min(0));
        loop {
            let bottom = (lowest - reach) >> FRACTION;
            let suspects = |shift: i64| {
                let (row, phase) = ((lowest + shift) >> FRACTION, ((lowest + shift) >> (FRACTION - PHASE_BITS)) as usize);
                (strips.window(strip, start.y + row) & bands[phase % PHASES], row - bottom)
            };
            let raised = |(cells, rows): (u64, i64)| u128::from(cells) << (WIDTH * rows % 64);
            let (mut hits, mut shift) = (u128::from(suspects(-reach).0) | raised(suspects(reach)), 2 * HALF - reach);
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
            if strip == end / WIDTH {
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
        const WIDTH: i64 = STRIP as i64;
        const EVERY_ROW: u64 = u64::MAX / 0xff;

        let strips = index.strips(usize::from(self.is_steep));
        let start = swapped_if(self.is_steep, self.start).as_i64vec2();
        let (sign, is_forward) = (i64::from(self.sign), self.sign > 0);
        let (end, slope) = (start.x + sign * i64::from(self.steps), sign * self.slope);
        let bands = &BANDS[((slope >> (FRACTION - SLOPE_BITS)) + LEVEL) as usize];
        let (from_start, to_end) = if is_forward {
            (0xff << (start.x % WIDTH), 0xff >> (WIDTH - 1 - end % WIDTH))
        } else {
            (0xff >> (WIDTH - 1 - start.x % WIDTH), 0xff << (end % WIDTH))
        };

        // `lowest` is the least that the line has moved sideways within the strip.
        let (mut strip, to_lowest) = (start.x / WIDTH, (slope * (WIDTH - 1)).min(0));
        let mut lowest = HALF - start.x % WIDTH * slope + to_lowest;
        let mut columns = (from_start & 0xff) * EVERY_ROW;
        loop {
            let window = strips.window(strip, start.y + (lowest >> FRACTION));
            let band = bands[(lowest >> (FRACTION - PHASE_BITS)) as usize % PHASES];
            let mut suspects = window & band & columns;
            let is_last = strip == end / WIDTH;
            if suspects != 0 {
                suspects |= suspects >> 32;
                suspects |= suspects >> 16;
                let mut suspects = (suspects | suspects >> 8) & 0xff & if is_last { to_end } else { 0xff };
                while suspects != 0 {
                    let column = i64::from(if is_forward { suspects.trailing_zeros() } else { suspects.ilog2() });
                    let sideways = (lowest - to_lowest + column * slope) >> FRACTION;
                    if window >> (WIDTH * (sideways - (lowest >> FRACTION)) + column) & 1 == 1 {
                        return Some((strip * WIDTH + column - start.x).abs() as i32);
                    }
                    suspects ^= 1 << column;
                }
            }
            if is_last {
                return None;
            }
            (strip, lowest, columns) = (strip + sign, lowest + WIDTH * self.slope, u64::MAX);
        }
    }
}
