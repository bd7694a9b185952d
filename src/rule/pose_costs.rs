//! The costs of a plan's poses, arranged to answer quickly for any stretch. Most poses cost nothing, and are left out.

use glam::IVec2;

use crate::geometry::{Block, Trail};
use crate::map::{Grid, cost_of};

struct Costly {
    cell: IVec2,
    cost: i32,
    /// The costly poses from this one on cost no more. Following these gives a stretch's highest in a few hops.
    highest_since: usize,
}

pub struct PoseCosts {
    costly: Vec<Costly>,
    trail: Trail<'static>,
    /// For each pose of the plan, how many before it are costly.
    ranks: Vec<u32>,
    /// The total cost of the costly poses before each one.
    totals: Vec<i32>,
}

impl PoseCosts {
    /// `marked` are the poses whose cell's value is not 0.
    pub fn new(grid: &Grid, cells: &[IVec2], marked: &[usize]) -> Self {
        let mut costly: Vec<Costly> = Vec::with_capacity(marked.len());
        let (mut ranks, mut totals) = (Vec::with_capacity(cells.len() + 1), Vec::with_capacity(marked.len() + 1));
        totals.push(0);
        for &pose in marked {
            let (cell, rank) = (cells[pose], costly.len());
            let (cost, mut highest_since) = (cost_of(grid.at(cell)), rank);
            while highest_since > 0 && costly[highest_since - 1].cost <= cost {
                highest_since = costly[highest_since - 1].highest_since;
            }
            ranks.resize(pose + 1, rank as u32);
            totals.push(totals[rank] + cost);
            costly.push(Costly { cell, cost, highest_since });
        }
        ranks.resize(cells.len() + 1, costly.len() as u32);
        let trail = Trail::new(costly.iter().map(|pose| pose.cell).collect::<Vec<_>>(), grid.size());
        Self { costly, trail, ranks, totals }
    }

    fn ranks_of(&self, from: usize, to: usize) -> (usize, usize) {
        (self.ranks[from] as usize, self.ranks[to + 1] as usize)
    }

    pub fn total(&self, from: usize, to: usize) -> i32 {
        let (first, end) = self.ranks_of(from, to);
        self.totals[end] - self.totals[first]
    }

    pub fn highest(&self, from: usize, to: usize) -> i32 {
        let ((first, mut end), mut highest) = (self.ranks_of(from, to), 0);
        while end > first {
            (highest, end) = (self.costly[end - 1].cost, self.costly[end - 1].highest_since);
        }
        highest
    }

    /// The cell and the cost of the costliest pose of a stretch that is in a block, unless none costs anything.
    pub fn costliest_in(&self, from: usize, to: usize, block: Block) -> Option<(IVec2, i32)> {
        let ((first, mut end), mut costliest) = (self.ranks_of(from, to), None);
        while end > first {
            let Costly { cell, cost, highest_since } = self.costly[end - 1];
            if cost <= costliest.map_or(0, |(_, highest)| highest) {
                end = highest_since;
            } else if block.contains(cell) {
                (costliest, end) = (Some((cell, cost)), highest_since);
            } else {
                end = self.trail.last_inside(first, end - 1, block).map_or(first, |rank| rank + 1);
            }
        }
        costliest
    }
}
