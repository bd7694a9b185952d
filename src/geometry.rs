//! Exact distances between segments and cells, measured in cells. Cell `(x, y)` is the closed square
//! from `(x, y)` to `(x + 1, y + 1)`.

use glam::{DVec2, IVec2};

/// Distances compare with this much slack, and anything nearer touches. Planners put poses on cell corners
/// and resolutions are 32-bit floats, so without it rounding would decide.
pub const SLACK: f64 = 1e-3;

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

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, cells: i32) -> Self {
        Self { min: self.min - cells, max: self.max + cells }
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.distance_squared_to(point).sqrt()
    }

    fn distance_squared_to(self, point: DVec2) -> f64 {
        let (low, high) = self.corners();
        (low - point).max(point - high).max(DVec2::ZERO).length_squared()
    }

    fn corners(self) -> (DVec2, DVec2) {
        (self.min.as_dvec2(), self.max.as_dvec2() + 1.0)
    }
}

/// The straight line between two positions, which may be equal.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    pub start: DVec2,
    pub end: DVec2,
}

impl Segment {
    pub fn length(self) -> f64 {
        self.start.distance(self.end)
    }

    pub fn distance_squared_to(self, point: DVec2) -> f64 {
        let (along, offset) = (self.end - self.start, point - self.start);
        let projection = offset.dot(along);
        if projection <= 0.0 {
            offset.length_squared()
        } else if projection >= along.length_squared() {
            point.distance_squared(self.end)
        } else {
            along.perp_dot(offset).powi(2) / along.length_squared()
        }
    }

    pub fn distance_to_block(self, block: Block) -> f64 {
        let (low, high) = block.corners();
        let (centre, half) = ((low + high) / 2.0, (high - low) / 2.0);
        let normal = (self.end - self.start).perp();
        let side = normal.dot(centre - self.start);
        let straddles_line = side.abs() <= normal.abs().dot(half);
        if straddles_line && (self.start.min(self.end).cmple(high) & self.start.max(self.end).cmpge(low)).all() {
            return 0.0;
        }
        // Shapes that are apart come closest at a vertex of one: an end, or the corner that faces the line.
        let ends = block.distance_squared_to(self.start).min(block.distance_squared_to(self.end));
        let facing_corner = centre - half.copysign(normal * side);
        ends.min(self.distance_squared_to(facing_corner)).sqrt()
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
