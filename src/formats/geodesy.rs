//! Degrees on the WGS84 ellipsoid to metres on the map, and back.

use std::str::FromStr;
use std::sync::LazyLock;

use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};

use super::utm::Zone;
use crate::geometry::direction;

static WGS84: LazyLock<Geodesic> = LazyLock::new(Geodesic::wgs84);

/// How degrees become metres from a datum. It parses from `enu` or `utm`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Projection {
    /// x is east and y is true north. This is the azimuthal equidistant projection about the datum. Within 10 km,
    /// its distances are true to a part in a million.
    #[default]
    Enu,
    /// Offsets from the datum in its UTM zone, as `OpenMower` has them. The axes are turned by up to 3 degrees.
    Utm,
}

impl Projection {
    /// The `(latitude, longitude)` of an `(x, y)` on a map whose x 0, y 0 is at the `datum`.
    #[must_use]
    pub fn to_degrees(self, datum: (f64, f64), (x, y): (f64, f64)) -> (f64, f64) {
        match self {
            Self::Enu => WGS84.direct(datum.0, datum.1, libm::atan2(x, y).to_degrees(), libm::hypot(x, y)),
            Self::Utm => {
                let zone = Zone::of(datum);
                zone.to_degrees(zone.to_metres(datum) + glam::DVec2::new(x, y))
            }
        }
    }
}

impl FromStr for Projection {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "enu" => Ok(Self::Enu),
            "utm" => Ok(Self::Utm),
            _ => Err("projection must be enu or utm"),
        }
    }
}

/// What the numbers of a `GeoJSON` position are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Frame {
    Metres,
    /// A longitude and a latitude. The map's x 0, y 0 is at this `(latitude, longitude)`.
    Degrees((f64, f64), Projection),
}

impl Frame {
    pub fn new(datum: Option<(f64, f64)>, projection: Projection) -> Self {
        datum.map_or(Self::Metres, |datum| Self::Degrees(datum, projection))
    }

    pub fn to_map(self, (first, second): (f64, f64)) -> Result<(f64, f64), String> {
        let Self::Degrees(datum, projection) = self else { return Ok((first, second)) };
        if !is_on_earth((second, first)) {
            return Err(format!(
                "{:?} is not a longitude and a latitude. If these are metres, give --metres",
                [first, second]
            ));
        }
        if projection == Projection::Utm {
            let zone = Zone::of(datum);
            return Ok((zone.to_metres((second, first)) - zone.to_metres(datum)).into());
        }
        let (distance, azimuth, _, _): (f64, f64, f64, f64) = WGS84.inverse(datum.0, datum.1, second, first);
        let bearing = direction(azimuth.to_radians());
        Ok((distance * bearing.y, distance * bearing.x))
    }

    #[cfg(feature = "cli")]
    pub fn to_file(self, position: (f64, f64)) -> (f64, f64) {
        let Self::Degrees(datum, projection) = self else { return position };
        let (latitude, longitude) = projection.to_degrees(datum, position);
        (longitude, latitude)
    }
}

pub fn is_on_earth((latitude, longitude): (f64, f64)) -> bool {
    latitude.abs() <= 90.0 && longitude.abs() <= 180.0
}
