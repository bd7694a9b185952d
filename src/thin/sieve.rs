//! A sieve rejects many shortcuts without asking the rule about each. Only the rule can allow one.

use glam::IVec2;

use super::horizon::horizon;
use super::shadow::shadow;
use crate::geometry::{Block, Wedge};
use crate::map::{CellLine, Index};

pub enum Sifted {
    /// The rule has said so.
    Allowed,
    /// And so are the legs to the poses before it, back to this one.
    Forbidden(usize),
    /// Forbidden, and so are the legs to the poses before it for as long as the plan stays in this shadow, back to
    /// this pose at most. The step to that one may cross the wall.
    Hidden(Wedge, usize),
}

impl Sifted {
    #[inline(always)]
    pub fn behind(shadow: Option<Wedge>, to: usize, since: usize) -> Self {
        shadow.map_or(Self::Forbidden(to), |shadow| Self::Hidden(shadow, since))
    }
}

pub trait Sieve {
    /// The last pose, up to `last`, that a shortcut from a waypoint might reach. The sieve gets ready for that waypoint.
    fn reach(&mut self, from: usize, last: usize) -> usize;

    /// A pose, up to `last`, that no leg from this one passes. It is quick enough to ask of every pose.
    fn rough_reach(&self, _from: usize, last: usize) -> usize {
        last
    }

    /// Poses before `nearest` are of no interest.
    fn sift(&mut self, from: usize, to: usize, nearest: usize) -> Sifted;

    /// A block outside which no shortcut to `to` or an earlier pose can end, if `effort` is enough to find one.
    fn horizon(&self, from: usize, to: usize, effort: usize) -> Option<Block>;
}

/// For a plan of free, neighbouring cells, whose only test is the cell line.
#[derive(Clone, Copy)]
pub struct CellSieve<'a> {
    pub index: &'a Index,
    pub cells: &'a [IVec2],
}

impl CellSieve<'_> {
    /// The shadow of the blocked cell at a step of a line.
    #[inline(always)]
    pub fn shadow(&self, line: &CellLine, step: i32) -> Option<Wedge> {
        shadow(line, line.deep_in(step, |step| line.is_blocked(step, self.index)), self.index)
    }

    #[inline(always)]
    pub fn line(&self, from: usize, to: usize) -> CellLine {
        CellLine::new(self.cells[from], self.cells[to])
    }
}

impl Sieve for CellSieve<'_> {
    fn reach(&mut self, from: usize, last: usize) -> usize {
        if self.index.is_blocked(self.cells[from]) { from } else { last }
    }

    #[inline(always)]
    fn sift(&mut self, from: usize, to: usize, _: usize) -> Sifted {
        let line = self.line(from, to);
        line.first_blocked(self.index).map_or(Sifted::Allowed, |step| Sifted::behind(self.shadow(&line, step), to, 0))
    }

    fn horizon(&self, from: usize, _: usize, effort: usize) -> Option<Block> {
        horizon(self.index, self.cells[from], effort)
    }
}
