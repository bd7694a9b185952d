//! Plans between positions, which leave and enter a dock by its own way.

use glam::DVec2;

use super::{Passage, Planner, Search};
use crate::error::Error;
use crate::geometry::{Block, Position, angle_of, least_by};
use crate::map::{Cell, Grid, to_row_col, to_xy};
use crate::request::{AT_THE_DOCK, Dock, show};

/// The most cells by which a garden's ground for plans reaches beyond its ground for a body.
const FRINGE: i32 = 3;
const OFF_THE_MAP: Cell = (usize::MAX, usize::MAX);

/// A plan that [`Planner::way`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Way {
    /// The `(x, y)` of each cell's centre, with the dock's own way at an end that is there.
    pub poses: Vec<Position>,
    /// The body's yaw at each pose, if an end is a dock that has one. It is not a number at an end that is not.
    pub headings: Vec<f64>,
    /// Which of the goals it leads to.
    pub goal: usize,
    /// In metres.
    pub length: f64,
}

impl<'a> Planner<'a> {
    /// Makes [`way`](Self::way) back out of this dock and drive into it, by its path or straight for `approach` metres.
    #[must_use]
    pub fn with_dock(self, dock: Option<&'a Dock>, approach: f64) -> Self {
        Self { dock: dock.map(|dock| (dock, approach)), ..self }
    }

    /// As [`route`](Self::route), but between positions.
    ///
    /// # Errors
    /// As [`route`](Self::route).
    pub fn way(&self, start: Position, goals: &[Position], search: Search) -> Result<Way, Error> {
        let (start_cell, goal_cells) = (self.end_cell(start), self.end_cells(goals));
        let found =
            self.route(start_cell, &goal_cells, search).map_err(|error| self.blame_dock(error, start, goals))?;
        let goal = goal_cells.iter().position(|goal| found.cells.last() == Some(goal)).unwrap_or_default();
        let [mut out, way_in] = [start, goals[goal]].map(|end| self.dock_way(end));
        let mut poses: Vec<_> = found.cells.iter().map(|&cell| self.grid.centre(cell)).collect();
        if out.is_empty() && way_in.is_empty() {
            return Ok(Way { poses, headings: Vec::new(), goal, length: found.length });
        }
        if out == way_in {
            return Ok(Way { poses: out.split_off(out.len() - 1), headings: Vec::new(), goal, length: 0.0 });
        }
        attach(self.grid, &mut poses, &way_in);
        poses.reverse();
        attach(self.grid, &mut poses, &out);
        poses.reverse();

        let mut headings = Vec::new();
        if let Some(yaw) = self.dock.and_then(|(dock, _)| dock.yaw()) {
            headings = travel_headings(&poses, |step| step + 1 < out.len());
            for (pose, way) in [(0, &out), (poses.len() - 1, &way_in)] {
                headings[pose] = if way.is_empty() { f64::NAN } else { yaw };
            }
        }
        let length = poses.windows(2).map(|ends| DVec2::from(ends[0]).distance(ends[1].into())).sum();
        Ok(Way { poses, headings, goal, length })
    }

    /// As [`narrowest_passage`](Self::narrowest_passage), but between positions.
    #[must_use]
    pub fn passage_between(&self, start: Position, goals: &[Position]) -> Option<Passage> {
        self.narrowest_passage(self.end_cell(start), &self.end_cells(goals))
    }

    /// Whether [`way`](Self::way) would find one.
    pub(super) fn joins(&self, start: Position, goals: &[Position]) -> bool {
        let start = self.open_cell(start);
        goals.iter().any(|&goal| self.connects(start, self.open_cell(goal)))
    }

    /// The cell at which a way from an end first keeps the clearance, if it ever does.
    pub(super) fn open_cell(&self, end: Position) -> Cell {
        self.way_out(self.end_cell(end)).pop().unwrap_or(OFF_THE_MAP)
    }

    /// From the lawn to an end that is at the dock. It is empty for any other end.
    pub(super) fn dock_way(&self, end: Position) -> Vec<Position> {
        let is_there = |(dock, _): &(&Dock, f64)| DVec2::from(dock.position).distance(end.into()) <= AT_THE_DOCK;
        self.dock.filter(is_there).map_or(vec![], |(dock, approach)| dock.way_in(approach))
    }

    fn end_cells(&self, ends: &[Position]) -> Vec<Cell> {
        ends.iter().map(|&end| self.end_cell(end)).collect()
    }

    /// The cell at which the search starts or stops for an end.
    pub(crate) fn end_cell(&self, end: Position) -> Cell {
        let end = self.dock_way(end).first().copied().unwrap_or(end);
        let Some(cell) = self.grid.cell_at(end) else { return OFF_THE_MAP };
        let is_free = |grid: &Grid, cell| grid.value(cell).is_some_and(|value| !self.blocking.blocks(value));
        if is_free(self.grid, cell) || !self.grid_for_plans.is_some_and(|grid| is_free(grid, cell)) {
            return cell;
        }
        let near = Block::cell(to_xy(cell)).grown(FRINGE).cells().filter(|&at| is_free(self.grid, to_row_col(at)));
        least_by(near.map(to_row_col), |at| DVec2::from(self.grid.centre(at)).distance(end.into())).unwrap_or(cell)
    }

    /// An end that is said to be blocked may be only the mouth of the dock's way.
    fn blame_dock(&self, error: Error, start: Position, goals: &[Position]) -> Error {
        let is_shut = |&&end: &&Position| self.dock_way(end).len() > 1 && self.region(self.open_cell(end)).is_none();
        let Some(&end) = goals.iter().chain([&start]).find(is_shut) else { return error };
        let mouth = self.dock_way(end)[0];
        let advice = "Check the dock's heading, or change dock_approach";
        Error::new(error.status(), format!("{error}, where the way into the dock begins, at {}. {advice}", show(mouth)))
            .at_place(mouth)
    }
}

/// Goes on from some poses by others. The first of those takes the place of a centre in its own cell.
pub(super) fn attach(grid: &Grid, poses: &mut Vec<Position>, more: &[Position]) {
    let is_replaced = |last: &mut Position| more.first().is_some_and(|&next| grid.cell_at(next) == grid.cell_at(*last));
    if poses.len() > 1 || poses.first() == more.first() {
        poses.pop_if(is_replaced);
    }
    poses.extend(more);
}

/// The body's yaw as it leaves each pose, and as it arrives at the last.
pub(crate) fn travel_headings(poses: &[Position], is_backwards: impl Fn(usize) -> bool + Copy) -> Vec<f64> {
    let steps = poses.windows(2).enumerate().map(|(step, ends)| {
        let [start, end] = [ends[0], ends[1]].map(DVec2::from);
        angle_of(if is_backwards(step) { start - end } else { end - start })
    });
    steps.clone().chain([steps.clone().next_back().unwrap_or(f64::NAN)]).collect()
}
