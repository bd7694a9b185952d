//! Exact geometry, with no map in sight. Cell `(x, y)` is the closed square from `(x, y)` to `(x + 1, y + 1)`.

mod angle;
mod arc;
mod block;
mod buckets;
mod crossing;
mod curve;
pub mod frechet;
mod polygon;
mod segment;
mod simplify;
mod stroke;
mod tangent;
mod trail;

pub use angle::{angle_of, direction, turn_between};
pub use arc::Arc;
pub use block::{Bearing, Block, swapped_if};
pub use buckets::Buckets;
pub use curve::{Curve, Pose};
pub use polygon::Polygon;
pub use segment::Segment;
pub use simplify::douglas_peucker;
pub use stroke::{PieceKind, Stroke, sign};
pub use tangent::Tangent;
pub use trail::{Edge, Trail, Wedge};

use glam::DVec2;

/// Distances compare with this much slack, in cells, and anything nearer touches. Planners put poses on cell
/// corners and resolutions are 32-bit floats, so without it rounding would decide.
pub const SLACK: f64 = 1e-3;
/// Nearer than this to a cell is touching it, with something to spare for whoever checks.
pub const TOUCHING: f64 = SLACK + 1e-7;
/// A turn of fewer radians than this is none. It is a little more than the rounding of a 32-bit yaw.
pub const NO_TURN: f64 = 5e-7;

/// No point of a cell is farther than this from its centre.
pub const HALF_DIAGONAL: f64 = 0.7072;

/// The least and the greatest x and y of some points.
pub fn bounds(points: impl IntoIterator<Item = DVec2>) -> (DVec2, DVec2) {
    points.into_iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

/// `(x, y)` in metres, in the map's frame. A point is in cells.
pub type Position = (f64, f64);

/// The first of the items whose measure is least.
pub fn least_by<T: Copy>(items: impl IntoIterator<Item = T>, measure: impl Fn(T) -> f64) -> Option<T> {
    items.into_iter().map(|item| (item, measure(item))).min_by(|a, b| a.1.total_cmp(&b.1)).map(|least| least.0)
}

/// The distance along a path to each of its points.
pub fn distances_along(points: impl IntoIterator<Item = DVec2>) -> Vec<f64> {
    let add = |(total, last): &mut (f64, Option<DVec2>), point: DVec2| {
        *total += last.replace(point).map_or(0.0, |last| last.distance(point));
        Some(*total)
    };
    points.into_iter().scan((0.0, None), add).collect()
}

/// The corners of a box, in order round it.
pub fn corners_of((low, high): (DVec2, DVec2)) -> [DVec2; 4] {
    [low, low.with_x(high.x), high, low.with_y(high.y)]
}

/// `f64::floor` is a library call on baseline x86-64, and this is used in the innermost loops.
pub fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}

/// [`floor`] with no cast, so that it can be vectorised. It is for values within 2^31 of 0, and may be 1 too low for a
/// negative whole number.
#[inline(always)]
pub fn quick_floor(value: f64) -> i32 {
    /// Adding this leaves a number's nearest integer in its lowest bits.
    const SHIFT: f64 = (3_u64 << 51) as f64;

    // With its last bit set, no number is whole. So the nearest integer to a half less is its floor, with no ties.
    (f64::from_bits(value.to_bits() | 1) - 0.5 + SHIFT).to_bits() as i32
}
