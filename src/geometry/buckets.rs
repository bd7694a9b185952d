//! Segments filed under the squares that they pass, to find those near a point.

use glam::{DVec2, IVec2};

use super::{Block, Segment, bounds};

pub struct Buckets {
    corner: DVec2,
    side: f64,
    size: IVec2,
    /// Where each square's numbers start, row by row.
    starts: Vec<u32>,
    numbers: Vec<u32>,
}

impl Buckets {
    /// The squares are about `side` wide, or wider if there would be very many.
    pub fn new(segments: &[Segment], side: f64) -> Self {
        const MOST_SQUARES_ACROSS: f64 = 1024.0;
        const MOST_SQUARES_PASSED: f64 = 1e6;

        let (corner, high) = bounds(segments.iter().flat_map(|one| [one.start, one.end]));
        let (extent, length) = ((high - corner).max(DVec2::ZERO), segments.iter().map(|one| one.length()).sum::<f64>());
        let side = side.max(extent.max_element() / MOST_SQUARES_ACROSS).max(length / MOST_SQUARES_PASSED);
        let count = (extent / side).as_ivec2() + 1;
        let mut buckets = Self { corner, side, size: count, starts: Vec::new(), numbers: Vec::new() };
        let mut entries = Vec::new();
        for (number, segment) in (0..).zip(segments) {
            let parts = (segment.length() / side) as u32 + 1;
            let at = |part: u32| buckets.square(segment.start.lerp(segment.end, f64::from(part) / f64::from(parts)));
            let squares = (0..parts).flat_map(|part| Block::spanning(at(part), at(part + 1)).cells());
            entries.extend(squares.map(|square| ((square.y * count.x + square.x) as usize, number)));
        }
        entries.sort_unstable();
        entries.dedup();
        for (place, &(square, _)) in (0..).zip(&entries) {
            buckets.starts.resize(square + 1, place);
        }
        buckets.starts.resize(count.element_product() as usize + 1, entries.len() as u32);
        buckets.numbers = entries.into_iter().map(|entry| entry.1).collect();
        buckets
    }

    /// Every segment within `radius` of a point, and some more. One may come several times.
    pub fn near(&self, point: DVec2, radius: f64) -> impl Iterator<Item = usize> {
        let (low, high) = (self.square(point - radius), self.square(point + radius));
        (low.y..=high.y).flat_map(move |row| {
            let start = |col: i32| self.starts[(row * self.size.x + col) as usize] as usize;
            self.numbers[start(low.x)..start(high.x + 1)].iter().map(|&number| number as usize)
        })
    }

    fn square(&self, point: DVec2) -> IVec2 {
        ((point - self.corner) / self.side).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }
}
