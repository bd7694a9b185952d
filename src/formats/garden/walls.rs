//! Shrinks keep-outs without losing any.
//!
//! Every cell that a keep-out touches starts as wall, and those cells share sides. The shallow ones are then taken
//! away, outermost first, except where that would part a wall, open a hole or shorten a thin end. This is
//! homotopic thinning, ordered by depth.

use std::collections::HashMap;

use glam::IVec2;

use super::spans;
use crate::geometry::{Block, Polygon, SLACK};

/// Cells round the lawns that are never free. They spare every look at a neighbour a test of the bounds.
pub const BORDER: usize = 4;
/// A cell's neighbours, going round it. Those that share a side have even places.
const AROUND: [(isize, isize); 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Cell {
    Open,
    /// It touches a keep-out, but may be taken away.
    Rim,
    /// Its centre is deeper in a keep-out than that shrinks.
    Core,
}

pub struct Walls {
    size: IVec2,
    shrink: f64,
    cells: Vec<Cell>,
    /// How far inside a keep-out the centre of each cell of a rim is. Negative is outside.
    depths: HashMap<usize, f64>,
}

impl Walls {
    /// `shrink` is one cell at most.
    pub fn new(size: IVec2, shrink: f64) -> Self {
        Self { size, shrink, cells: vec![Cell::Open; size.element_product() as usize], depths: HashMap::new() }
    }

    /// Takes an outline and its holes.
    pub fn add(&mut self, rings: &[Polygon]) {
        let mut rim = HashMap::new();
        for side in rings.iter().flat_map(Polygon::sides) {
            for index in spans::near(side, 1.0 + SLACK, self.size).flatten() {
                let cell = IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x);
                let (distance, is_touched, _) = rim.entry(index).or_insert((f64::MAX, false, self.cells[index]));
                *distance = side.distance_squared_to(cell.as_dvec2() + 0.5).sqrt().min(*distance);
                *is_touched |= side.distance_to_block(Block::cell(cell)) <= SLACK;
            }
        }
        let inside = spans::inside(rings, self.size);
        for span in &inside {
            self.cells[span.clone()].fill(Cell::Core);
        }
        for (index, (distance, is_touched, before)) in rim {
            let span = inside.get(inside.partition_point(|span| span.end <= index));
            let depth = if span.is_some_and(|span| span.contains(&index)) { distance } else { -distance };
            self.cells[index] = if before == Cell::Core || depth > self.shrink + SLACK {
                Cell::Core
            } else if is_touched || depth > 0.0 {
                self.depths.entry(index).and_modify(|deepest| *deepest = depth.max(*deepest)).or_insert(depth);
                Cell::Rim
            } else {
                before
            };
        }
    }

    /// Whether each cell is wall.
    pub fn finish(mut self) -> impl Iterator<Item = bool> {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let is_inner = |place: usize, side: usize| (BORDER - 1..=side - BORDER).contains(&place);
        let mut rim: Vec<_> = std::mem::take(&mut self.depths).into_iter().collect();
        // Where keep-outs meet, their sides run through the inside of the whole, and must not be cut open.
        rim.retain(|&(index, _)| {
            is_inner(index % width, width)
                && is_inner(index / width, height)
                && self.cells[index] == Cell::Rim
                && self.is_near(index, 2, Cell::Open)
        });
        rim.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
        // A cell that was needed may not be once its neighbours have gone. The rim is at most three cells thick.
        for _ in 0..3 {
            for &(index, depth) in &rim {
                if self.is_spare(index, depth) {
                    self.cells[index] = Cell::Open;
                }
            }
        }
        self.cells.into_iter().map(|cell| cell != Cell::Open)
    }

    fn is_spare(&self, index: usize, depth: f64) -> bool {
        let wall = AROUND.map(|offset| self.beside(index, offset) != Cell::Open);
        let sides = || [0, 2, 4, 6].into_iter().filter(|&side| wall[side]);
        // Yokoi's number: how many separate walls this cell joins.
        let joined = sides().filter(|side| !(wall[side + 1] && wall[(side + 2) % 8])).count();
        // The tip of a thick keep-out's corner goes, but not the end of a thin one.
        joined == 1 && (sides().count() > 1 || self.is_near(index, if depth > 0.0 { 2 } else { 3 }, Cell::Core))
    }

    fn is_near(&self, index: usize, reach: isize, kind: Cell) -> bool {
        (-reach..=reach).any(|y| (-reach..=reach).any(|x| self.beside(index, (x, y)) == kind))
    }

    fn beside(&self, index: usize, (x, y): (isize, isize)) -> Cell {
        self.cells[index.wrapping_add_signed(y * self.size.x as isize + x)]
    }
}
