//! The distance from a curve to several points at once, in single precision. That is enough for weighing grass.

use glam::Vec2;
use wide::f32x4;

use crate::geometry::Curve;

pub const LANES: usize = 4;

/// Their x and their y.
pub type Points = [f32x4; 2];

#[derive(Clone, Copy)]
pub enum Trace {
    Line {
        start: Vec2,
        heading: Vec2,
        length: f32,
    },
    /// A point is beside it if its direction from the centre is within an angle of `middle`, whose cosine is `spread`.
    Arc {
        centre: Vec2,
        radius: f32,
        middle: Vec2,
        spread: f32,
        ends: [Vec2; 2],
    },
}

impl Trace {
    #[inline(always)]
    pub fn of(curve: &Curve) -> Self {
        let ends = [curve.start.point, curve.end.point].map(|end| end.as_vec2());
        let Some(centre) = curve.centre().filter(|_| curve.length > 0.0) else {
            return Self::Line { start: ends[0], heading: curve.start.heading.as_vec2(), length: curve.length as f32 };
        };
        let outwards = -curve.start.heading.perp() * curve.turn.signum();
        let middle = ((curve.start.point - curve.end.point).perp() * curve.turn.signum()).normalize_or(outwards);
        Self::Arc {
            centre: centre.as_vec2(),
            radius: curve.radius() as f32,
            middle: middle.as_vec2(),
            spread: middle.dot(outwards) as f32,
            ends,
        }
    }

    #[inline(always)]
    pub fn distance_squared(&self, [x, y]: Points) -> f32x4 {
        let from = |origin: Vec2| [x - f32x4::splat(origin.x), y - f32x4::splat(origin.y)];
        let along = |[x, y]: Points, axis: Vec2| x * f32x4::splat(axis.x) + y * f32x4::splat(axis.y);
        let squared = |[x, y]: Points| x * x + y * y;
        match *self {
            Self::Line { start, heading, length } => {
                let ahead = along(from(start), heading);
                squared([
                    ahead - ahead.fast_max(f32x4::ZERO).fast_min(f32x4::splat(length)),
                    along(from(start), heading.perp()),
                ])
            }
            Self::Arc { centre, radius, middle, spread, ends } => {
                let (distance, to_ends) =
                    (squared(from(centre)).sqrt(), squared(from(ends[0])).fast_min(squared(from(ends[1]))));
                let across = distance - f32x4::splat(radius);
                along(from(centre), middle).simd_ge(distance * f32x4::splat(spread)).select(across * across, to_ends)
            }
        }
    }
}
