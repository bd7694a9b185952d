//! The line that leaves one circle and joins another, as in Dubins's paths.

use glam::DVec2;

pub struct Tangent {
    /// `None` if the circles are the same, so that any will do.
    pub heading: Option<DVec2>,
    pub length: f64,
}

impl Tangent {
    /// A circle is its centre and its radius, which is positive if it is driven to the left. There is no tangent if one
    /// overlaps the other too far.
    #[inline]
    pub fn between(from: (DVec2, f64), to: (DVec2, f64)) -> Option<Self> {
        let (offset, across) = (to.0 - from.0, to.1 - from.1);
        let squared = offset.length_squared() - across * across;
        // Circles that were made to touch must do so, whatever the rounding.
        let length = if squared.abs() <= 1e-14 + 2e-8 * across.abs() { 0.0 } else { squared.sqrt() };
        if length == 0.0 && across.abs() < 1e-7 {
            return Some(Self { heading: None, length });
        }
        Some(Self { heading: Some(offset.rotate(DVec2::new(length, -across)).try_normalize()?), length })
    }
}
