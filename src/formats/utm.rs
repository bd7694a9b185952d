//! The Universal Transverse Mercator projection of WGS84, by Krüger's series. Four terms are true to well under 1 mm.
//!
//! Only differences are used, so there is no false easting or northing. A garden that crosses the equator or the edge
//! of a zone thus stays in one piece.

use glam::DVec2;
use libm::{asin, atan2, atanh, cos, cosh, sin, sinh, tan};

const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// The third flattening, in whose powers the series are written.
const N: f64 = FLATTENING / (2.0 - FLATTENING);
const N2: f64 = N * N;
/// Metres on the map for a radian along the central meridian.
const SCALE: f64 = 0.9996 * 6_378_137.0 / (1.0 + N) * (1.0 + N2 / 4.0 + N2 * N2 / 64.0);
/// From the sphere's projection to the ellipsoid's.
const ALPHA: [f64; 4] = [
    N * (1.0 / 2.0 - 2.0 / 3.0 * N + 5.0 / 16.0 * N2 + 41.0 / 180.0 * N2 * N),
    N2 * (13.0 / 48.0 - 3.0 / 5.0 * N + 557.0 / 1440.0 * N2),
    N2 * N * (61.0 / 240.0 - 103.0 / 140.0 * N),
    N2 * N2 * 49_561.0 / 161_280.0,
];

#[derive(Clone, Copy)]
pub struct Zone {
    /// The longitude of its middle.
    meridian: f64,
}

impl Zone {
    pub fn of((latitude, longitude): (f64, f64)) -> Self {
        let meridian = match (latitude, longitude) {
            // The zones of southern Norway and of Svalbard are wider than the rest.
            (56.0..64.0, 3.0..12.0) => 9.0,
            (72.0..84.0, 0.0..42.0) => ((longitude + 3.0) / 12.0).floor() * 12.0 + 3.0,
            _ => (longitude / 6.0).floor() * 6.0 + 3.0,
        };
        Self { meridian }
    }

    pub fn to_metres(self, (latitude, longitude): (f64, f64)) -> DVec2 {
        let (latitude, across) = (latitude.to_radians(), (longitude - self.meridian).to_radians());
        let slope = sinh(libm::asinh(tan(latitude)) - flattened(latitude));
        let on_sphere = DVec2::new(atanh(sin(across) / libm::hypot(1.0, slope)), atan2(slope, cos(across)));
        (on_sphere + series(on_sphere)) * SCALE
    }

    /// Gives `(latitude, longitude)`.
    pub fn to_degrees(self, metres: DVec2) -> (f64, f64) {
        // Both corrections are under 1%, so each round of undoing them gains two digits.
        const ROUNDS: usize = 8;
        let on_sphere = (0..ROUNDS).fold(metres / SCALE, |guess, _| metres / SCALE - series(guess));
        let isometric = libm::asinh(tan(asin(sin(on_sphere.y) / cosh(on_sphere.x))));
        let latitude = (0..ROUNDS).fold(0.0, |guess, _| libm::atan(sinh(isometric + flattened(guess))));
        let longitude = self.meridian + atan2(sinh(on_sphere.x), cos(on_sphere.y)).to_degrees();
        (latitude.to_degrees(), libm::remainder(longitude, 360.0))
    }
}

/// By how much the ellipsoid's isometric latitude is less than a sphere's.
fn flattened(latitude: f64) -> f64 {
    let eccentricity = (FLATTENING * (2.0 - FLATTENING)).sqrt();
    eccentricity * atanh(eccentricity * sin(latitude))
}

fn series(on_sphere: DVec2) -> DVec2 {
    let term = |(order, weight): (u8, f64)| {
        let DVec2 { x, y } = on_sphere * 2.0 * f64::from(order);
        DVec2::new(cos(y) * sinh(x), sin(y) * cosh(x)) * weight
    };
    (1..).zip(ALPHA).map(term).sum()
}
