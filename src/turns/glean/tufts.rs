//! The grass that is at stake in one window of a route, so that what any way cuts of it is a set of bits.

use std::ops::BitOr;

use glam::DVec2;
use wide::f32x4;

use crate::geometry::Curve;
use crate::turns::lanes::{LANES, Points, Trace};

const WORDS: usize = 2;
const MOST: usize = 64 * WORDS;

/// A bit for each tuft that is cut.
#[derive(Clone, Copy, Default)]
pub struct Cut([u64; WORDS]);

impl BitOr for Cut {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Cut {
    pub fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }
}

pub struct Tufts {
    /// Positions are measured from here, since single precision is coarse far from a map's corner.
    origin: DVec2,
    lanes: Vec<Points>,
    radius: f32,
    pub count: u32,
    /// How many of the points each one stands for.
    pub weight: f64,
}

impl Tufts {
    /// A point is cut within `radius` of the route. Of very many points, only some are taken.
    pub fn new(points: &[DVec2], radius: f64) -> Self {
        let (count, origin) = (points.len().min(MOST), points.first().copied().unwrap_or_default());
        let tuft = |number: usize| {
            if number < count {
                (points[number * points.len() / count] - origin).as_vec2()
            } else {
                glam::Vec2::splat(1e9)
            }
        };
        let lane = |first: usize| [0, 1].map(|axis| f32x4::new(std::array::from_fn(|n| tuft(first + n)[axis])));
        let lanes = (0..count).step_by(LANES).map(lane).collect();
        Self {
            origin,
            lanes,
            radius: radius as f32,
            count: count as u32,
            weight: points.len() as f64 / count.max(1) as f64,
        }
    }

    pub fn cut_by(&self, curves: impl Iterator<Item = Curve>) -> Cut {
        let (mut cut, limit) = (Cut::default(), f32x4::splat(self.radius * self.radius));
        for mut curve in curves {
            (curve.start.point, curve.end.point) = (curve.start.point - self.origin, curve.end.point - self.origin);
            let trace = Trace::of(&curve);
            for (word, lanes) in cut.0.iter_mut().zip(self.lanes.chunks(64 / LANES)) {
                let bits = |&points: &Points| u64::from(trace.distance_squared(points).simd_le(limit).to_bitmask());
                *word |= lanes.iter().rev().fold(0, |word, points| word << LANES | bits(points));
            }
        }
        cut
    }
}
