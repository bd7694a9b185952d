//! Cuts areas along level lines, from the lowest up, looking only at the sides that are near. Shapes are in cells.

use super::spans::{self, Crossing};
use crate::geometry::{Polygon, Segment};

/// A stretch of a level line that belongs to an area.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub area: usize,
    pub from: f64,
    pub to: f64,
}

pub struct Side {
    pub area: usize,
    pub segment: Segment,
    ring: usize,
    is_hole: bool,
}

pub struct Scan {
    /// How far beyond its outline an area reaches.
    reach: f64,
    /// The lowest is last.
    waiting: Vec<Side>,
    near: Vec<Side>,
    windings: Vec<i32>,
}

impl Scan {
    /// Each area is an outline, and then its holes.
    pub fn new<'a>(areas: impl Iterator<Item = &'a [Polygon]>, reach: f64) -> Self {
        let (mut waiting, mut windings) = (Vec::new(), Vec::new());
        for (area, rings) in areas.enumerate() {
            for (place, polygon) in rings.iter().enumerate() {
                let (ring, is_hole) = (windings.len(), place > 0);
                waiting.extend(polygon.sides().map(|segment| Side { area, segment, ring, is_hole }));
                windings.push(0);
            }
        }
        waiting.sort_by(|a, b| bottom(b).total_cmp(&bottom(a)));
        Self { reach, waiting, near: Vec::new(), windings }
    }

    /// Moves up to the strip from `low` to `high`.
    pub fn advance(&mut self, low: f64, high: f64) {
        while let Some(side) = self.waiting.pop_if(|side| bottom(side) - self.reach <= high) {
            self.near.push(side);
        }
        self.near.retain(|side| side.segment.start.y.max(side.segment.end.y) + self.reach >= low);
    }

    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// The sides that reach the strip.
    pub fn sides(&self) -> &[Side] {
        &self.near
    }

    /// What lies inside the areas at a height in the strip.
    pub fn inside(&mut self, y: f64) -> Vec<Stretch> {
        let crossings = self.near.iter().filter_map(|side| {
            let (x, turn) = spans::crossing(side.segment, y)?;
            Some(Crossing { line: side.area, x, ring: side.ring, is_hole: side.is_hole, turn })
        });
        let wound = spans::wound(crossings.collect(), &mut self.windings);
        wound.into_iter().map(|(area, (from, to))| Stretch { area, from, to }).collect()
    }

    /// What lies inside the areas or within their reach, from left to right. An area's own stretches do not overlap.
    pub fn reached(&mut self, y: f64) -> Vec<Stretch> {
        let mut stretches = self.inside(y);
        stretches.extend(self.near.iter().filter_map(|side| {
            spans::beside(side.segment, self.reach, y).map(|(from, to)| Stretch { area: side.area, from, to })
        }));
        let mut stretches = merged(stretches);
        stretches.sort_by(|a, b| a.from.total_cmp(&b.from));
        stretches
    }
}

fn bottom(side: &Side) -> f64 {
    side.segment.start.y.min(side.segment.end.y)
}

/// Joins the stretches of each area that overlap.
pub fn merged(mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    stretches.sort_unstable_by(|a, b| a.area.cmp(&b.area).then(a.from.total_cmp(&b.from)));
    stretches.dedup_by(|next, kept| {
        let overlaps = next.area == kept.area && next.from <= kept.to;
        if overlaps {
            kept.to = kept.to.max(next.to);
        }
        overlaps
    });
    stretches
}
