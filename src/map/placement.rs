//! Where a grid lies in the world: metres to cells and back.

use glam::DVec2;

use super::invalid;
use crate::Error;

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
        Ok(Self { resolution: resolution.into(), origin: origin.into(), heading: DVec2::from_angle(yaw) })
    }

    pub fn to_cells(self, position: (f64, f64)) -> DVec2 {
        let offset = DVec2::from(position) - self.origin;
        DVec2::new(self.heading.dot(offset), self.heading.perp_dot(offset)) / self.resolution
    }

    pub fn to_world(self, point: DVec2) -> (f64, f64) {
        (self.origin + self.heading.rotate(point * self.resolution)).into()
    }
}
