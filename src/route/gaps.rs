//! Where a leg clips an occupied cell, so that no dense pose may go there.

use glam::{DVec2, IVec2};

use super::{Progress, Route};
use crate::geometry::{SLACK, Segment, floor};

/// Cells between the tries for the ends of a gap.
const STRIDE: f64 = 0.02;

/// It lies between two fractions of a leg's way. A pose goes at each end, and none between.
#[derive(Clone, Copy, PartialEq)]
pub struct Gap {
    pub leg: usize,
    pub from: f64,
    pub to: f64,
}

impl Route {
    /// In order along the route.
    pub(super) fn gaps(&self) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for brushes in self.brushed.chunk_by(|a, b| a.0 == b.0) {
            self.add_gaps(brushes[0].0, brushes.iter().map(|brush| brush.1.to_array()).collect(), &mut gaps);
        }
        gaps
    }

    fn add_gaps(&self, leg: usize, mut occupied: Vec<[i32; 2]>, gaps: &mut Vec<Gap>) {
        let [start, end] = [leg, leg + 1].map(|waypoint| self.placement.to_cells(self.waypoint(waypoint)));
        let length = Segment { start, end }.length();
        if length == 0.0 {
            return;
        }
        occupied.sort_unstable();
        let is_inside = |fraction: f64| {
            let DVec2 { x, y } = start + (end - start) * fraction + SLACK;
            (0.0..=1.0).contains(&fraction) && occupied.binary_search(&[floor(x), floor(y)]).is_ok()
        };
        let beside = |&cell: &[i32; 2]| {
            let along = (IVec2::from(cell).as_dvec2() + 0.5 - start).dot(end - start) / length;
            self.fractions_within(leg, (along - 1.0) / length, (along + 1.0) / length)
        };
        let mut fractions: Vec<_> = occupied.iter().flat_map(beside).filter(|&fraction| is_inside(fraction)).collect();
        fractions.sort_by(f64::total_cmp);
        for fraction in fractions {
            if gaps.last().is_none_or(|gap| gap.leg < leg || gap.to < fraction) {
                let edge =
                    |stride: f64| (1..u32::MAX).map(|n| fraction + f64::from(n) * stride).find(|&at| !is_inside(at));
                let [from, to] = [-STRIDE, STRIDE].map(|stride| edge(stride / length).unwrap_or(fraction));
                gaps.push(Gap { leg, from, to });
            }
        }
    }

    /// Whether a dense pose ahead of the robot, as the route was on an earlier map, may now be in an occupied cell.
    pub(crate) fn has_gaps_beyond(&self, earlier: &Self, progress: Progress) -> bool {
        if self.brushed == earlier.brushed && self.placement == earlier.placement && self.legs == earlier.legs {
            return false;
        }
        let known = earlier.gaps();
        let is_known = |gap: &Gap| {
            let later = &known[known.partition_point(|old| (old.leg, old.to) <= (gap.leg, gap.from))..];
            later.first().is_some_and(|old| old.leg == gap.leg && old.from < gap.to)
        };
        !self.gaps().iter().filter(|gap| (gap.leg, gap.to) > progress.on_leg(self)).all(is_known)
    }
}
