//! Angles and directions. They come from `libm`, so every processor gives the same bits for them, and the same routes.

use glam::DVec2;

/// The unit vector at an angle.
pub fn direction(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// From -π to π.
pub fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// The shorter turn from one direction to another. Left is positive.
pub fn turn_between(from: DVec2, to: DVec2) -> f64 {
    angle_of(DVec2::new(from.dot(to), from.perp_dot(to)))
}
