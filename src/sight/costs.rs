//! The cost test: a shortcut may not be much costlier, at its worst or on average, than the poses it replaces.

use glam::IVec2;

use super::Verdict;
use super::line::CellLine;
use super::shadow::Shadow;
use crate::Grid;
use crate::geometry::Bearing;

pub struct Costs<'a> {
    grid: &'a Grid,
    cells: &'a [IVec2],
    tolerance: i32,
    /// The total cost of the poses before each one.
    totals: Vec<i32>,
    /// For each pose, the next that costs more. Following these gives a stretch's highest in a few hops.
    next_costlier: Vec<u32>,
}

impl<'a> Costs<'a> {
    pub fn new(grid: &'a Grid, cells: &'a [IVec2], tolerance: u8) -> Self {
        let mut totals = Vec::with_capacity(cells.len() + 1);
        totals.push(0);
        totals.extend(cells.iter().scan(0, |total, &cell| {
            *total += cost(grid.at(cell));
            Some(*total)
        }));
        let mut costs = Self { grid, cells, tolerance: tolerance.into(), totals, next_costlier: vec![0; cells.len()] };
        for pose in (0..cells.len()).rev() {
            let mut next = pose + 1;
            while next < cells.len() && costs.at(next) <= costs.at(pose) {
                next = costs.next_costlier[next] as usize;
            }
            costs.next_costlier[pose] = next as u32;
        }
        costs
    }

    fn at(&self, pose: usize) -> i32 {
        self.totals[pose + 1] - self.totals[pose]
    }

    /// The highest cost that a shortcut may cross. It can only fall as `to` does.
    pub fn ceiling(&self, from: usize, to: usize) -> i32 {
        let mut costliest = from;
        while self.next_costlier[costliest] as usize <= to {
            costliest = self.next_costlier[costliest] as usize;
        }
        self.at(costliest) + self.tolerance
    }

    #[inline(never)]
    pub fn judge(&self, from: usize, to: usize, line: CellLine) -> Verdict {
        let (ceiling, values) = (self.ceiling(from, to), self.grid.values());
        let mut total = 0_i64;
        let too_costly = line.offsets(self.grid.size().x).position(|offset| {
            total += i64::from(cost(values[offset]));
            cost(values[offset]) > ceiling
        });
        if let Some(step) = too_costly {
            let run = |bearing| Some(self.run_above(ceiling, bearing));
            let hit = line.deep_in(step as i32, |cell| cost(self.grid.at(cell)) > ceiling);
            return Shadow::cast(self.cells[from], self.cells[to], hit, &run).into();
        }
        let poses = (to - from + 1) as i64;
        let allowance = i64::from(self.totals[to + 1] - self.totals[from]) + i64::from(self.tolerance) * poses;
        (total * poses <= allowance * i64::from(line.steps + 1)).into()
    }

    /// Whether the step to a pose stays clear of every cell that is above the ceiling of a stretch which holds it.
    pub fn step_is_under_ceiling(&self, pose: usize, step: CellLine) -> bool {
        let ceiling = self.ceiling(pose - 1, pose);
        step.cells().all(|cell| cost(self.grid.at(cell)) <= ceiling)
    }

    fn run_above(&self, ceiling: i32, bearing: Bearing) -> i32 {
        // These runs are read a byte at a time, and a longer one would hide little more.
        const LONGEST: i32 = 32;

        let is_above = |cell| self.grid.contains(cell) && cost(self.grid.at(cell)) > ceiling;
        (1..=LONGEST).take_while(|&count| is_above(bearing.cell(count))).count() as i32
    }
}

fn cost(value: i8) -> i32 {
    value.max(0).into()
}
