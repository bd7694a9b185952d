//! The way out of a place that is nearer to an edge than the clearance.

use std::collections::HashMap;

use pathfinding::directed::dijkstra::dijkstra_reach;

use super::Planner;
use crate::map::Cell;

/// How far the way may lead from its start, in metres, beyond twice the clearance.
const REACH: f64 = 1.0;
/// It bounds the search on a map of very small cells.
const MOST_CELLS: usize = 1 << 18;

impl Planner<'_> {
    /// The cells from this one to the nearest that keeps the clearance. It is only this one if no way is needed,
    /// allowed or found.
    pub(super) fn way_out(&self, start: Cell) -> Vec<Cell> {
        if !self.has_tight_ends || self.region(start).is_some() || self.room().at(start) == 0.0 {
            return vec![start];
        }
        let room = self.room();
        // The cells along a slanting wall differ by up to one cell in their distance from it.
        let least = (room.at(start) - 1.0).max(f64::MIN_POSITIVE);
        let reach = REACH / self.grid.resolution() + 2.0 * room.most;
        let is_near =
            move |(row, col): Cell| libm::hypot(row.abs_diff(start.0) as f64, col.abs_diff(start.1) as f64) <= reach;
        let onwards = |&(row, col): &Cell| {
            self.connectivity.steps().iter().filter_map(move |&(rows, cols)| {
                let next = (row.wrapping_add_signed(rows), col.wrapping_add_signed(cols));
                let (there, beside) = (room.at(next), room.at((row, next.1)).min(room.at((next.0, col))));
                // A tight cell costs more, so that the way leaves the edge before it runs along it.
                let cost = libm::hypot(rows as f64, cols as f64) * (1.0 + room.most - there);
                (there >= least && beside > 0.0 && is_near(next)).then_some((next, (cost * 1e3) as u64))
            })
        };
        let mut parents = HashMap::new();
        for reached in dijkstra_reach(&start, onwards).take(MOST_CELLS) {
            parents.insert(reached.node, reached.parent);
            if self.region(reached.node).is_some() {
                let mut way: Vec<_> = std::iter::successors(Some(reached.node), |cell| parents[cell]).collect();
                way.reverse();
                return way;
            }
        }
        vec![start]
    }
}
