//! Exact geometry, with no map in sight. Cell `(x, y)` is the closed square from `(x, y)` to `(x + 1, y + 1)`.

mod arc;
mod block;
mod crossing;
mod curve;
mod polygon;
mod segment;
mod stroke;
mod trail;

pub use arc::Arc;
pub use block::{Bearing, Block, swapped_if};
pub use curve::{Curve, Pose};
pub use polygon::Polygon;
pub use segment::Segment;
pub use stroke::{Stroke, sign};
pub use trail::{Edge, Trail, Wedge};

use glam::DVec2;

/// Distances compare with this much slack, in cells, and anything nearer touches. Planners put poses on cell
/// corners and resolutions are 32-bit floats, so without it rounding would decide.
pub const SLACK: f64 = 1e-3;
/// A turn of fewer radians than this is none. It is a little more than the rounding of a 32-bit yaw.
pub const NO_TURN: f64 = 5e-7;

/// The unit vector at an angle. `libm` gives the same bits on every processor, and so the same routes.
pub fn direction(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// The angle of a vector, from -π to π.
pub fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// The shorter turn from one direction to another. Left is positive.
pub fn turn_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// `f64::floor` is a library call on baseline x86-64, and this is used in the innermost loops.
pub fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}
