//! Degrees on the WGS84 ellipsoid to metres on the map, and back.

use std::sync::LazyLock;

use geographiclib_rs::{Geodesic, InverseGeodesic};

use crate::geometry::direction;

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

/// What the numbers of a `GeoJSON` position are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Metres,
    /// A longitude and a latitude. The map is the azimuthal equidistant projection about this `(latitude,
    /// longitude)`, with x east and y north. Within 10 km, its distances are true to a part in a million.
    Degrees((f64, f64)),
}

impl Frame {
    pub fn to_map(self, (first, second): (f64, f64)) -> Result<(f64, f64), String> {
        let Self::Degrees((latitude, longitude)) = self else { return Ok((first, second)) };
        if !is_on_earth((second, first)) {
            return Err(format!(
                "{:?} is not a longitude and a latitude. If these are metres, give --metres",
                [first, second]
            ));
        }
        let (distance, azimuth, _, _): (f64, f64, f64, f64) = WGS84.inverse(latitude, longitude, second, first);
        let bearing = direction(azimuth.to_radians());
        Ok((distance * bearing.y, distance * bearing.x))
    }

    #[cfg(feature = "cli")]
    pub fn to_file(self, (x, y): (f64, f64)) -> (f64, f64) {
        use geographiclib_rs::DirectGeodesic;
        let Self::Degrees((latitude, longitude)) = self else { return (x, y) };
        let (latitude, longitude) =
            WGS84.direct(latitude, longitude, libm::atan2(x, y).to_degrees(), libm::hypot(x, y));
        (longitude, latitude)
    }
}

pub fn is_on_earth((latitude, longitude): (f64, f64)) -> bool {
    latitude.abs() <= 90.0 && longitude.abs() <= 180.0
}
