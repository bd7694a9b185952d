//! The cell line between two cells.

use glam::IVec2;

use crate::map::Index;

/// Bits after the binary point of a slope. Rounding a slope up by one unit cannot move any cell of a line
/// shorter than 2^23.5 cells, and routes are shorter than that.
const FRACTION: u32 = 48;

/// Cell `k` of `n` is `start + floor(k * (end - start) / n + 1/2)`, where `n` is the longer side.
#[derive(Clone, Copy)]
pub struct CellLine {
    start: IVec2,
    /// The axis along which every step advances.
    major: usize,
    major_sign: i32,
    slope: i64,
    pub steps: i32,
}

impl CellLine {
    pub fn new(start: IVec2, end: IVec2) -> Self {
        let delta = end - start;
        let major = usize::from(delta.y.abs() > delta.x.abs());
        let steps = delta[major].abs();
        let slope = (i64::from(delta[1 - major]) << FRACTION) / i64::from(steps.max(1)) + 1;
        Self { start, major, major_sign: delta[major].signum(), slope, steps }
    }

    fn drift(&self, step: i32) -> i32 {
        ((i64::from(step) * self.slope + (1 << (FRACTION - 1))) >> FRACTION) as i32
    }

    pub fn cell(&self, step: i32) -> IVec2 {
        let (along, across) = (step * self.major_sign, self.drift(step));
        self.start + if self.major == 0 { IVec2::new(along, across) } else { IVec2::new(across, along) }
    }

    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..=self.steps).map(move |step| self.cell(step))
    }

    /// Where each cell is in row-major storage of this width.
    pub fn offsets(self, width: i32) -> impl Iterator<Item = usize> {
        let (along, across) = if self.major == 0 { (1, width) } else { (width, 1) };
        let (first, along) = (self.start.y * width + self.start.x, along * self.major_sign);
        (0..self.steps + 1).map(move |step| (first + step * along + self.drift(step) * across) as usize)
    }

    pub fn first_blocked(&self, index: &Index) -> Option<IVec2> {
        let rows = index.lanes(0);
        self.offsets(index.size.x).position(|offset| rows.get(offset)).map(|step| self.cell(step as i32))
    }
}
