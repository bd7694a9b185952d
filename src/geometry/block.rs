//! Rectangles of cells, and directions on the grid.

use glam::{DVec2, IVec2};
use wide::f64x2;

use super::{Segment, bounds, corners_of, floor};

/// A rectangle of whole cells, both corners included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub min: IVec2,
    pub max: IVec2,
}

impl Block {
    pub fn cell(cell: IVec2) -> Self {
        Self { min: cell, max: cell }
    }

    pub fn spanning(a: IVec2, b: IVec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The cells within `margin` of the box round some points, and perhaps a few more.
    pub fn around(points: &[DVec2], margin: f64) -> Self {
        let (low, high) = bounds(points.iter().copied());
        let [min, max] = [low - margin - 1e-9, high + margin].map(|at| IVec2::new(floor(at.x), floor(at.y)));
        Self { min, max }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn contains(self, cell: IVec2) -> bool {
        (cell.cmpge(self.min) & cell.cmple(self.max)).all()
    }

    /// Row by row.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| IVec2::new(x, y)))
    }

    pub fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, max: self.max + cells }
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.distance_squared_to(point).sqrt()
    }

    #[inline(always)]
    pub fn distance_squared_to(self, point: DVec2) -> f64 {
        self.distance_squared_to_box(point, point)
    }

    /// To the box between two opposite corners. glam's `max` would branch here, and unpredictably.
    #[inline(always)]
    pub fn distance_squared_to_box(self, a: DVec2, b: DVec2) -> f64 {
        let (low, high) = self.corners();
        let [a, b, low, high] = [a, b, low, high].map(|corner| f64x2::new(corner.into()));
        let gap = (low - a.fast_max(b)).fast_max(a.fast_min(b) - high).fast_max(f64x2::ZERO);
        DVec2::from(gap.to_array()).length_squared()
    }

    /// The lowest corner and the highest.
    pub fn corners(self) -> (DVec2, DVec2) {
        (self.min.as_dvec2(), self.max.as_dvec2() + 1.0)
    }

    pub fn sides(self) -> [Segment; 4] {
        let corners = corners_of(self.corners());
        [0, 1, 2, 3].map(|side| Segment { start: corners[side], end: corners[(side + 1) % 4] })
    }
}

/// A place on the grid and a direction from it, along `axis`.
#[derive(Clone, Copy)]
pub struct Bearing {
    pub axis: usize,
    pub along: i32,
    pub across: i32,
    pub sign: i32,
}

impl Bearing {
    pub fn cell(self, steps: i32) -> IVec2 {
        swapped_if(self.axis == 1, IVec2::new(self.along + steps * self.sign, self.across))
    }
}

pub fn swapped_if(condition: bool, pair: IVec2) -> IVec2 {
    if condition { IVec2::new(pair.y, pair.x) } else { pair }
}
