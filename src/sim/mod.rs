//! The simulated lawn, with no ROS in it: a garden, a mower, and a pilot who plans its trips.

mod follower;
mod garden;
mod lawn;
mod logbook;
mod mower;
mod pilot;
#[cfg(all(test, feature = "files"))]
mod tests;
mod tour;

pub use garden::Garden;
pub use lawn::{Lawn, TIME_STEP};
pub use pilot::{Order, Pilot, STRIPE_DEVIATION};

use glam::DVec2;

use crate::error::Error;
use crate::map::Grid;
use crate::planning::{Connectivity, Planner};
use crate::request::Options;

/// The radius of the mower's body, in metres.
pub const BODY_RADIUS: f64 = 0.3;

/// How far plans stay from beds, in metres: the body's radius and two cells.
fn room(grid: &Grid) -> f64 {
    BODY_RADIUS + 2.0 * grid.resolution()
}

/// A planner that keeps `clearance` from what is really there, and not from an inflated map's 99s.
fn planner(grid: &Grid, clearance: f64) -> Result<Planner<'_>, Error> {
    Planner::new(grid, &Options { clearance, blocked_threshold: 100, ..Options::default() }, Connectivity::Eight)
}

fn has_arrived(position: DVec2, goal: DVec2) -> bool {
    position.distance(goal) < 0.04
}
