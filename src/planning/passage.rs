//! Finds where the clearance cuts a goal off.

use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};

use super::Planner;
use super::search::STEPS;
use crate::geometry::Block;
use crate::map::{Cell, to_row_col, to_xy};

/// How many cells may be looked at to measure the width, and how many on each side of a gap are compared.
const LOOKS: f64 = 1e5;
const CELLS_A_SIDE: usize = 32;

/// The narrowest place on the widest way between two cells.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passage {
    /// Its `(x, y)` in the map's frame.
    pub place: (f64, f64),
    /// Metres between the blocked cells on its two sides.
    pub width: f64,
    /// The greatest clearance at which a route reaches the goal, in metres. A route keeps to the centres of cells, so this
    /// can be less than half the width.
    pub clearance: f64,
}

impl Planner<'_> {
    /// The passage that is too narrow for the clearance, on the widest way from `start` to any of `goals`.
    ///
    /// It is `None` if a route exists, if none would at any clearance, or if the ends themselves are at fault. It
    /// takes about as long as a search of the whole map.
    #[must_use]
    pub fn narrowest_passage(&self, start: Cell, goals: &[Cell]) -> Option<Passage> {
        let open_end = |&cell: &Cell| self.way_out(cell).pop().filter(|&end| self.region(end).is_some());
        let (start, goals) = (open_end(&start)?, goals.iter().filter_map(open_end).collect::<Vec<_>>());
        if self.clearance == 0.0 || goals.is_empty() || goals.iter().any(|&goal| self.connects(start, goal)) {
            return None;
        }
        let mut way: Vec<_> =
            self.widest_way(start, &goals)?.into_iter().map(|cell| (self.room_at(cell), cell)).collect();
        way.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Centres of cells are a coarse measure, so the tightest of them need not be in the narrowest gap.
        let (room, affordable) = (way[0].0, (LOOKS / (2.0 * self.room().most + 9.0).powi(2)) as usize);
        let tight = way.iter().take(affordable.max(1)).filter(|tight| self.region(tight.1).is_none());
        let widths = tight.map(|&(room, cell)| (self.width_at(cell, room), cell));
        let ((width, cell), resolution) = (widths.min_by(|a, b| a.0.total_cmp(&b.0))?, self.grid.resolution());
        let width = if width.is_finite() { width } else { 2.0 * room };
        Some(Passage { place: self.grid.centre(cell), width: width * resolution, clearance: room * resolution })
    }

    fn room_at(&self, cell: Cell) -> f64 {
        if self.region(cell).is_some() { self.room().most } else { self.room().at(cell) }
    }

    /// Floods from the start, always into the roomiest cell on the shore, until it reaches a goal's region.
    fn widest_way(&self, start: Cell, goals: &[Cell]) -> Option<Vec<Cell>> {
        let mut wanted: Vec<_> = goals.iter().map(|&goal| self.region(goal)).collect();
        wanted.sort_unstable();
        let mut arrivals = vec![0_u8; self.regions.labels.len()];
        arrivals[self.regions.node(start)] = u8::MAX;
        // Cells as roomy as the worst so far need no order. The bits of positive floats are in their order.
        let (mut flood, mut shore, mut level) =
            (std::collections::VecDeque::from([start]), BinaryHeap::new(), self.room().most);
        let goal = loop {
            let Some((row, col)) = flood.pop_front() else {
                let (bits, cell) = shore.pop()?;
                level = f64::from_bits(bits);
                flood.push_back(cell);
                continue;
            };
            if wanted.binary_search(&self.region((row, col))).is_ok() {
                break (row, col);
            }
            for (step, &(rows, cols)) in (1..).zip(&STEPS[..4]) {
                let next = (row.wrapping_add_signed(rows), col.wrapping_add_signed(cols));
                if self.grid.value(next).is_some() && arrivals[self.regions.node(next)] == 0 {
                    arrivals[self.regions.node(next)] = step;
                    match self.room_at(next) {
                        0.0 => {}
                        room if room >= level => flood.push_back(next),
                        room => shore.push((room.to_bits(), next)),
                    }
                }
            }
        };
        let previous = |&(row, col): &Cell| {
            let (rows, cols) = STEPS.get(usize::from(arrivals[self.regions.node((row, col))]) - 1)?;
            Some((row.wrapping_add_signed(-rows), col.wrapping_add_signed(-cols)))
        };
        Some(std::iter::successors(Some(goal), previous).collect())
    }

    /// The least gap between the blocked cells on the two sides of a cell, in cells. With one side only, it is endless.
    fn width_at(&self, cell: Cell, room: f64) -> f64 {
        let (centre, reach) = (to_xy(cell), room as i32 + 4);
        let is_blocked = |at: IVec2| self.grid.value(to_row_col(at)).is_none_or(|value| self.blocking.blocks(value));
        let offsets = Block::cell(IVec2::ZERO).grown(reach).cells();
        let blocked = offsets.filter(|&offset| is_blocked(centre + offset)).map(|offset| offset.as_dvec2());
        let gap = |offset: DVec2, size: f64| (offset.abs() - size).max(DVec2::ZERO).length();
        let mut blocked: Vec<_> = blocked.collect();
        blocked.sort_by(|&a, &b| gap(a, 0.5).total_cmp(&gap(b, 0.5)));
        let side = |sign: f64| {
            let faces = |other: &&DVec2| sign * other.normalize().dot(blocked[0].normalize()) > 0.5;
            blocked.iter().filter(faces).take(CELLS_A_SIDE).copied().collect::<Vec<_>>()
        };
        let (near, across) = (side(1.0), side(-1.0));
        let gaps = near.iter().flat_map(|&one| across.iter().map(move |&other| gap(other - one, 1.0)));
        gaps.fold(f64::INFINITY, f64::min)
    }
}
