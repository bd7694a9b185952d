//! Where a grid lies in the world: metres to cells and back.

use glam::DVec2;

use super::invalid;
use crate::error::Error;
use crate::geometry::direction;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub resolution: f64,
    pub origin: DVec2,
    /// The direction of the grid's x axis, as a unit vector.
    pub heading: DVec2,
}

impl Placement {
    pub const UNIT: Self = Self { resolution: 1.0, origin: DVec2::ZERO, heading: DVec2::X };

    pub fn new(resolution: f32, origin: (f64, f64), yaw: f64) -> Result<Self, Error> {
        if !(resolution.is_finite() && resolution > 0.0) {
            return Err(invalid(format!("the map's resolution must be above 0 and finite, not {resolution}")));
        }
        if !(DVec2::from(origin).is_finite() && yaw.is_finite()) {
            return Err(invalid(format!("the map's origin is not finite: {origin:?}, yaw {yaw}")));
        }
        Ok(Self { resolution: resolution.into(), origin: origin.into(), heading: direction(yaw) })
    }

    pub fn to_cells(self, position: (f64, f64)) -> DVec2 {
        self.turn_to_cells(DVec2::from(position) - self.origin) / self.resolution
    }

    /// A vector of the world, along the grid's axes.
    pub fn turn_to_cells(self, vector: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(vector), self.heading.perp_dot(vector))
    }

    pub fn to_world(self, point: DVec2) -> (f64, f64) {
        (self.origin + self.heading.rotate(point * self.resolution)).into()
    }
}
