//! A position as the mowers' own JSON files write it.

use glam::DVec2;
use serde::Deserialize;

use crate::formats::text::Number;
use crate::geometry::Polygon;

#[derive(Clone, Copy, Deserialize)]
pub struct Point {
    #[serde(alias = "X")]
    x: Number,
    #[serde(alias = "Y")]
    y: Number,
}

impl Point {
    pub fn pair(self) -> (f64, f64) {
        (self.x.0, self.y.0)
    }
}

pub fn polygon(points: &[Point]) -> Polygon {
    Polygon(points.iter().map(|point| DVec2::from(point.pair())).collect())
}
