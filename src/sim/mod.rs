//! The simulated lawn, with no ROS in it: a garden, a mower that is not perfect, and a pilot who plans its job.

mod coverage;
mod garden;
mod grass;
mod lawn;
mod logbook;
mod mower;
mod navigator;
#[cfg(feature = "ros")]
mod picture;
mod pilot;
mod raw;
#[cfg(all(test, feature = "files"))]
mod tests;
mod tracker;

pub use garden::Garden;
pub use grass::TUFT;
pub use lawn::{Lawn, News, TIME_STEP};
#[cfg(feature = "ros")]
pub use picture::picture;
pub use pilot::Pilot;
pub use raw::drive_raw_plans;

use glam::DVec2;
use oorandom::Rand32;

use crate::error::Error;
use crate::geometry::{Polygon, Pose, corners_of, direction};
use crate::map::Grid;
use crate::planning::{Connectivity, Planner};
use crate::request::Options;

/// The radius of the round mower's body, in metres.
pub const BODY_RADIUS: f64 = 0.3;
/// The rear right and front left corners of the rectangular mower, in metres from the middle of its axle.
pub const RECTANGLE: (DVec2, DVec2) = (DVec2::new(-0.12, -0.21), DVec2::new(0.55, 0.21));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Chassis {
    Disc,
    Rectangle,
}

impl Chassis {
    pub fn new(is_rectangular: bool) -> Self {
        if is_rectangular { Self::Rectangle } else { Self::Disc }
    }

    fn half_width(self) -> f64 {
        if self == Self::Rectangle { RECTANGLE.1.y } else { BODY_RADIUS }
    }

    /// How far it reaches from its turning centre.
    fn reach(self) -> f64 {
        if self == Self::Rectangle { RECTANGLE.1.length() } else { BODY_RADIUS }
    }

    fn outline(self, pose: Pose) -> Polygon {
        const SIDES: u32 = 24;

        let on_circle = |corner| direction(std::f64::consts::TAU * f64::from(corner) / f64::from(SIDES)) * BODY_RADIUS;
        Polygon(match self {
            Self::Rectangle => corners_of(RECTANGLE).map(|corner| pose.place(corner)).into(),
            Self::Disc => (0..SIDES).map(|corner| pose.place(on_circle(corner))).collect(),
        })
    }
}

/// Seeded numbers.
#[derive(Clone)]
struct Dice(Rand32);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.rand_float())
    }

    /// A normal deviate, by Box and Muller.
    fn normal(&mut self, deviation: f64) -> f64 {
        let radius = (-2.0 * (1.0 - self.between(0.0, 1.0)).ln()).sqrt();
        deviation * radius * self.between(0.0, std::f64::consts::TAU).cos()
    }
}

/// A planner that keeps `clearance` from what is really there, and not from an inflated map's 99s.
fn planner(grid: &Grid, clearance: f64) -> Result<Planner<'_>, Error> {
    let options = Options { clearance: Some(clearance), blocked_threshold: 100, ..Options::default() };
    Planner::new(grid, &options, Connectivity::Eight)
}

fn has_arrived(position: DVec2, goal: DVec2) -> bool {
    position.distance(goal) < 0.15
}

/// Where a row is true.
fn runs(row: &[bool]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let place = |end: &mut usize, run: &[bool]| Some((run[0], std::mem::replace(end, *end + run.len())..*end));
    row.chunk_by(PartialEq::eq).scan(0, place).filter_map(|(is_true, run)| is_true.then_some(run))
}
