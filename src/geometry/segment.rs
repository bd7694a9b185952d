//! A straight line, and its exact distance to points, other lines and cells.

use glam::DVec2;
use wide::f64x2;

use super::Block;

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

    /// The greatest [`Self::distance_squared_to`] of some points. Nearly always they are all beside the segment, and
    /// one division does for them all.
    pub fn farthest_squared(self, points: &[DVec2]) -> f64 {
        let along = self.end - self.start;
        let (start, ahead, aside) =
            (f64x2::new(self.start.into()), f64x2::splat(along.x), f64x2::new([along.y, -along.y]));
        let (mut least, mut most) = (f64x2::splat(f64::MAX), f64x2::splat(f64::MIN));
        for point in points {
            let offset = f64x2::new(point.to_array()) - start;
            let [x, y] = offset.to_array();
            let local = offset * ahead + f64x2::new([y, x]) * aside;
            (least, most) = (least.fast_min(local), most.fast_max(local));
        }
        let [least, most] = [least, most].map(|bound| DVec2::from(bound.to_array()));
        if !points.is_empty() && least.x > 0.0 && most.x < along.length_squared() {
            return most.y.max(-least.y).powi(2) / along.length_squared();
        }
        points.iter().map(|&point| self.distance_squared_to(point)).fold(0.0, f64::max)
    }

    #[inline]
    pub fn distance_to_block(self, block: Block) -> f64 {
        let (low, high) = block.corners();
        let (centre, half, along) = ((low + high) / 2.0, (high - low) / 2.0, self.end - self.start);
        let side = along.perp_dot(centre - self.start);
        let overhang = side.abs() - along.perp().abs().dot(half);
        // Shapes that are apart come closest at a vertex of one: the corner that faces the line, or else an end.
        let progress = along.dot(centre - half.copysign(along.perp() * side) - self.start);
        if overhang > 0.0 && progress > 0.0 && progress < along.length_squared() {
            overhang / along.length()
        } else if overhang <= 0.0 && block.distance_squared_to_box(self.start, self.end) == 0.0 {
            0.0
        } else {
            block.distance_squared_to(self.start).min(block.distance_squared_to(self.end)).sqrt()
        }
    }

    pub fn distance_to_segment(self, other: Self) -> f64 {
        let parts = |line: Self, ends: Self| {
            let side = |point: DVec2| (line.end - line.start).perp_dot(point - line.start);
            side(ends.start) * side(ends.end) < 0.0
        };
        if parts(self, other) && parts(other, self) {
            return 0.0;
        }
        let to_ends =
            |line: Self, ends: Self| line.distance_squared_to(ends.start).min(line.distance_squared_to(ends.end));
        to_ends(self, other).min(to_ends(other, self)).sqrt()
    }
}
