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
mod tracker;

pub use garden::Garden;
pub use lawn::{Lawn, TIME_STEP};
pub use pilot::{Order, Pilot, STRIPE_DEVIATION};

use glam::DVec2;

use crate::error::Error;
use crate::geometry::{Polygon, Pose, corners_of};
use crate::map::Grid;
use crate::planning::{Connectivity, Planner};
use crate::request::Options;

/// The radius of the round mower's body, in metres.
pub const BODY_RADIUS: f64 = 0.3;

/// The rear right and front left corners of the rectangular mower, in metres from the middle of its axle.
pub const RECTANGLE: (DVec2, DVec2) = (DVec2::new(-0.12, -0.21), DVec2::new(0.55, 0.21));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chassis {
    /// It follows `waypoints`, and turns on the spot at each.
    Disc,
    /// It follows `~/route`, and starts in a dock.
    Rectangle,
}

impl Chassis {
    pub fn new(is_rectangular: bool) -> Self {
        if is_rectangular { Self::Rectangle } else { Self::Disc }
    }

    /// How far from beds the mower starts and ends its trips, in metres: so far that it can turn round there.
    fn room_to_turn(self, grid: &Grid) -> f64 {
        room(grid) + if self == Self::Rectangle { RECTANGLE.1.length() - BODY_RADIUS } else { 0.0 }
    }
}

/// The rectangular mower's outline at a pose.
pub fn outline(pose: Pose) -> Polygon {
    Polygon(corners_of(RECTANGLE).map(|corner| pose.place(corner)).into())
}

/// How far plans stay from beds, in metres: the body's radius and two cells.
fn room(grid: &Grid) -> f64 {
    BODY_RADIUS + 2.0 * grid.resolution()
}

/// A planner that keeps `clearance` from what is really there, and not from an inflated map's 99s.
fn planner(grid: &Grid, clearance: f64) -> Result<Planner<'_>, Error> {
    Planner::new(
        grid,
        &Options { clearance: Some(clearance), blocked_threshold: 100, ..Options::default() },
        Connectivity::Eight,
    )
}

fn has_arrived(position: DVec2, goal: DVec2) -> bool {
    position.distance(goal) < 0.04
}
