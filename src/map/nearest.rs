//! The blocked cell that is nearest to a curve or a point. Of equally near ones, it is the first that a sweep visits.

use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, IVec2};

use super::index::Index;
use super::strips::WORD;
use crate::geometry::{Block, Curve, SLACK, Segment, floor};

impl Index {
    /// The cell with its distance, if that is under `radius`.
    pub fn nearest(&self, curve: &Curve, radius: f64) -> Option<(IVec2, f64)> {
        // A sweep visits all the cells within its radius, so a small one is tried first.
        let mut tried = radius.min(3.0);
        loop {
            let mut nearest = None::<(IVec2, f64)>;
            let _ = self.sweep_curve(curve, tried, |cell, distance| {
                nearest = nearest.filter(|nearest| nearest.1 <= distance).or(Some((cell, distance)));
                if distance > 0.0 { Continue(()) } else { Break(()) }
            });
            if nearest.is_some() || tried >= radius {
                return nearest;
            }
            tried = radius.min(1.6 * tried);
        }
    }

    /// The distance from a point to the nearest, or `most` if that is less.
    pub fn room_at(&self, point: DVec2, most: f64) -> f64 {
        self.nearest_to(point, most).map_or(most, |nearest| nearest.1)
    }

    /// Whether a line keeps a distance, or as much of it as its two ends do. Up to a cell is given away, since a line past
    /// the corners of a slanting wall dips nearer than its ends.
    pub fn has_room_for(&self, line: Segment, wanted: f64) -> bool {
        let tightest = self.room_at(line.end, self.room_at(line.start, wanted));
        self.find_near(line, (tightest - 1.0).max(SLACK), |_| true).is_none()
    }

    /// [`Self::nearest`] for a point. In each row, only the first blocked cell on either side of it can be the nearest.
    pub fn nearest_to(&self, point: DVec2, radius: f64) -> Option<(IVec2, f64)> {
        const HALF: i32 = WORD / 2;

        let centre = IVec2::new(floor(point.x), floor(point.y));
        let reach = radius.min(HALF.into()) as i32 + 1;
        if reach >= HALF || !self.contains(centre.saturating_sub(IVec2::splat(reach))) || !self.contains(centre + reach)
        {
            return self.nearest(&Curve::line(point, point), radius);
        }
        let within_reach = (u32::MAX >> (WORD - 1 - 2 * reach)) << (HALF - reach);
        let (mut nearest, mut least) = (None, radius);
        for y in centre.y - reach..=centre.y + reach {
            let blocked = self.word(0, centre.x - HALF, y) & within_reach;
            let (left, right) = (blocked as u16, (blocked >> HALF) as u16);
            let sides = [
                (left != 0).then(|| -1 - left.leading_zeros() as i32),
                (right != 0).then(|| right.trailing_zeros() as i32),
            ];
            for cell in sides.into_iter().flatten().map(|offset| IVec2::new(centre.x + offset, y)) {
                let distance = Block::cell(cell).distance_to(point);
                if distance < least {
                    (nearest, least) = (Some(cell), distance);
                }
            }
        }
        nearest.map(|cell| (cell, least))
    }
}

#[test]
fn a_point_has_the_same_nearest_cell_as_a_line_of_no_length() {
    let (mut generator, mut found) = (oorandom::Rand32::new(1), 0);
    for rarity in 2..400 {
        let values = (0..50 * 60).map(|_| 100 * i8::from(generator.rand_range(0..rarity) == 0)).collect();
        let grid = super::Grid::new(50, 60, values).unwrap();
        let index = grid.index(super::Blocking { threshold: 99, allow_unknown: false });
        for _ in 0..50 {
            // Quarters of a cell give many ties.
            let [x, y, radius] = [240, 200, 72].map(|end| f64::from(generator.rand_range(1..end)) / 4.0);
            let (point, nearest) = (DVec2::new(x, y), index.nearest_to(DVec2::new(x, y), radius));
            assert_eq!(nearest, index.nearest(&Curve::line(point, point), radius), "{point} {radius}");
            found += usize::from(nearest.is_some());
        }
    }
    assert!((5000..19_000).contains(&found), "{found}");
}
