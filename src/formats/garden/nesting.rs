//! Whether one outline lies inside another. Shapes are in metres.

use glam::DVec2;

use super::spans;
use super::work::Work;
use crate::geometry::Polygon;

/// Metres by which an outline that was drawn along another may stray over it.
const STRAY: f64 = 0.05;
/// Sides of the inner outline that are tried, at most.
const SIDES_TRIED: usize = 64;

pub struct Outline<'a> {
    polygon: &'a Polygon,
    bounds: (DVec2, DVec2),
}

impl<'a> Outline<'a> {
    pub fn new(polygon: &'a Polygon) -> Self {
        Self { polygon, bounds: polygon.bounds() }
    }

    /// An outline fits in itself.
    pub fn fits_in(&self, outer: &Self, work: &mut Work) -> Result<bool, String> {
        work.add(1)?;
        let ((low, high), corners) = (self.bounds, self.polygon.0.len());
        if corners == 0 || !((low + STRAY).cmpge(outer.bounds.0) & (high - STRAY).cmple(outer.bounds.1)).all() {
            return Ok(false);
        }
        work.add(corners.min(SIDES_TRIED) * outer.polygon.0.len())?;
        let mut tried = self.polygon.sides().step_by(corners.div_ceil(SIDES_TRIED));
        Ok(tried.all(|side| outer.holds(side.start) && outer.holds(side.start.midpoint(side.end))))
    }

    /// Whether it fits in the other, and is not much the same outline.
    pub fn is_inside(&self, outer: &Self, work: &mut Work) -> Result<bool, String> {
        Ok(self.fits_in(outer, work)? && !outer.fits_in(self, work)?)
    }

    fn holds(&self, point: DVec2) -> bool {
        let crossings = self.polygon.sides().filter_map(|side| spans::crossing(side, point.y));
        let winding: i32 = crossings.filter(|crossing| crossing.0 < point.x).map(|crossing| crossing.1).sum();
        winding != 0 || self.polygon.sides().any(|side| side.distance_squared_to(point) <= STRAY * STRAY)
    }
}

/// Whether `test` holds for any of the items. It stops at the first error.
pub fn any<T>(items: impl IntoIterator<Item = T>, test: impl FnMut(T) -> Result<bool, String>) -> Result<bool, String> {
    items.into_iter().map(test).find(|found| *found != Ok(false)).unwrap_or(Ok(false))
}
