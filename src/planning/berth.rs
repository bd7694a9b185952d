//! How wide a berth the planner gives obstacles, for a robot.

use super::{Connectivity, Planner};
use crate::error::Error;
use crate::geometry::Position;
use crate::map::Grid;
use crate::request::{Dock, Options, Robot};

/// Makes planners for one robot on one map.
pub struct Berths<'a> {
    grid: &'a Grid,
    options: &'a Options,
    dock: Option<&'a Dock>,
    connectivity: Connectivity,
    pub has_body: bool,
    /// In metres, from the roomiest to the tightest.
    clearances: Vec<f64>,
    /// The clearance at which the body can turn anywhere.
    for_turning: f64,
}

impl<'a> Berths<'a> {
    pub fn new(
        grid: &'a Grid,
        options: &'a Options,
        dock: Option<&'a Dock>,
        connectivity: Connectivity,
    ) -> Result<Self, Error> {
        let (robot, thresholds) = (Robot::new(options, grid)?, options.thresholds(grid));
        // A costmap's inscribed cells already stand for half the body's width.
        let is_inflated = grid.values().iter().any(|&value| (thresholds.blocked..thresholds.occupied).contains(&value));
        let side = if is_inflated { 0.0 } else { robot.half_width() };
        let has_gap = robot.body.is_some() || options.clearance.is_none() && grid.is_placed();
        let (wanted, least) = if has_gap { (robot.wanted_gap, robot.least_gap) } else { (0.0, 0.0) };
        let floor = options.clearance.unwrap_or(0.0).max(options.min_clearance);
        let in_metres = |cells: f64| (cells.min(crate::limits::CLEARANCE_CELLS) * grid.resolution()).max(floor);
        // The middle of a passage can be half a cell from the nearest centre of one.
        let mut clearances =
            [wanted, wanted.midpoint(least), least, least - 0.5].map(|gap| in_metres(side + gap)).to_vec();
        clearances.dedup();
        let for_turning = in_metres(side + robot.reach() - robot.half_width() + wanted);
        Ok(Self { grid, options, dock, connectivity, has_body: robot.body.is_some(), clearances, for_turning })
    }

    /// Tries first for room to turn everywhere. `None` if that would be no change.
    pub fn widened(mut self) -> Option<Self> {
        (self.for_turning > self.clearances[0]).then(|| {
            self.clearances.insert(0, self.for_turning);
            self
        })
    }

    /// The roomiest planner that has a way to one of the goals, or else the tightest.
    pub fn roomiest(&self, start: Position, goals: &[Position]) -> Result<Planner<'a>, Error> {
        let mut planner = self.planner(self.clearances[0])?;
        for &clearance in &self.clearances[1..] {
            if planner.joins(start, goals) {
                break;
            }
            planner = self.planner(clearance)?;
        }
        Ok(planner)
    }

    fn planner(&self, clearance: f64) -> Result<Planner<'a>, Error> {
        let occupied_threshold = Some(self.options.thresholds(self.grid).occupied as u8);
        let options = Options { clearance: Some(clearance), occupied_threshold, ..self.options.clone() };
        let grid = if self.has_body { self.grid.under_body() } else { self.grid };
        let mut planner = Planner::new(grid, &options, self.connectivity)?;
        planner.grid_for_plans = Some(self.grid);
        Ok(planner.with_tight_ends().with_dock(self.dock, options.dock_approach))
    }
}
