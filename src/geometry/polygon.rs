//! A closed outline.

use glam::DVec2;

use super::{Segment, bounds};

/// Its corners in order, either way round.
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(pub Vec<DVec2>);

impl Polygon {
    pub fn sides(&self) -> impl Iterator<Item = Segment> + Clone {
        let ends = self.0.iter().skip(1).chain(self.0.first());
        self.0.iter().zip(ends).map(|(&start, &end)| Segment { start, end })
    }

    pub fn map(&self, change: impl Fn(DVec2) -> DVec2) -> Self {
        Self(self.0.iter().copied().map(change).collect())
    }

    pub fn contains(&self, point: DVec2) -> bool {
        let is_crossed = |side: &Segment| {
            let rises = side.end.y > point.y;
            (side.start.y > point.y) != rises && ((side.end - side.start).perp_dot(point - side.start) > 0.0) == rises
        };
        self.sides().filter(is_crossed).count() % 2 == 1
    }

    /// The distance from a point to its outline: positive inside, and negative outside.
    pub fn depth_of(&self, point: DVec2) -> f64 {
        let distance = self.sides().map(|side| side.distance_squared_to(point)).fold(f64::INFINITY, f64::min).sqrt();
        if self.contains(point) { distance } else { -distance }
    }

    /// The convex hull of its corners, by Andrew's monotone chain.
    pub fn hull(&self) -> Self {
        let mut corners = self.0.clone();
        corners.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        let mut hull: Vec<DVec2> = Vec::new();
        for _ in ["lower half", "upper half"] {
            let done = hull.len();
            for &corner in &corners {
                while matches!(hull[done..], [.., a, b] if (b - a).perp_dot(corner - a) <= 0.0) {
                    hull.pop();
                }
                hull.push(corner);
            }
            hull.pop();
            corners.reverse();
        }
        Self(hull)
    }

    /// The least and the greatest x and y.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        bounds(self.0.iter().copied())
    }

    /// The distance from the origin to its farthest corner.
    pub fn reach(&self) -> f64 {
        self.0.iter().map(|corner| corner.length()).fold(0.0, f64::max)
    }

    /// Whether it has an inside, and no side meets another except at the corner that they share.
    pub fn is_simple(&self) -> bool {
        let (sides, tolerance): (Vec<_>, _) = (self.sides().collect(), self.reach() * 1e-9);
        let touches = |side: Segment, point| side.distance_squared_to(point).sqrt() <= tolerance;
        let count = sides.len();
        count >= 3
            && (0..count).all(|first| {
                let (side, next) = (sides[first], sides[(first + 1) % count]);
                let mut others = (2..count - 1).map(|offset| sides[(first + offset) % count]);
                !touches(side, next.end)
                    && !touches(next, side.start)
                    && others.all(|other| side.distance_to_segment(other) > tolerance)
            })
    }
}
