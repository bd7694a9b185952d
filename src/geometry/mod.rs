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

/// No point of a cell is farther than this from its centre.
pub const HALF_DIAGONAL: f64 = 0.7072;

/// The least and the greatest x and y of some points.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.into_iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

/// The corners of a box, in order round it.
pub fn corners_of((low, high): (DVec2, DVec2)) -> [DVec2; 4] {
    [low, low.with_x(high.x), high, low.with_y(high.y)]
}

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
