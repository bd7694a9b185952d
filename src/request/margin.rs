//! How near a plan comes to things.

use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;

use glam::{DVec2, IVec2};

use super::LONGEST_STEP;
use super::path::Path;
use crate::geometry::{Block, SLACK, Segment};

/// The most that a planner is taken to have meant to leave, in metres.
const WIDEST: f64 = 0.5;
/// Metres along the plan from an end, or from an obstacle on it, within which it shows nothing of its planner's margin.
const APPROACH: f64 = 1.0;

impl Path<'_> {
    /// The margin that the planner left: the least distance from the plan to a blocked cell, away from its ends and
    /// from the `obstructions`.
    pub(super) fn margin(&self, obstructions: &[Range<usize>]) -> f64 {
        const BATCH: usize = 24;

        let (points, widest) = (&self.samples().points, self.in_cells(WIDEST).min(crate::limits::CLEARANCE_CELLS));
        let runs = self.away_from(obstructions, true);
        let batches = runs
            .iter()
            .flat_map(|run| run.clone().step_by(BATCH).map(|first| &points[first..run.end.min(first + BATCH + 1)]));
        // A few points come near the answer, and then the steps have few cells to look at.
        let rough = batches.clone().step_by(4).fold(widest, |least, batch| self.index.room_at(batch[0], least));
        batches.fold(
            rough,
            |least, batch| if least > SLACK && batch.len() > 1 { self.room_along(batch, least) } else { least },
        )
    }

    /// Whether a cell is so far from both ends that any step within the margin of it has counted towards that margin.
    pub(super) fn is_far_from_ends(&self, cell: IVec2, margin: f64) -> bool {
        let reach = self.in_cells(APPROACH) + 2.0 * LONGEST_STEP + margin;
        [0, self.goal()].into_iter().all(|end| Block::cell(cell).distance_squared_to(self.points[end]) > reach * reach)
    }

    /// The least distance from some steps to a blocked cell, or `least` if that is less.
    fn room_along(&self, points: &[DVec2], mut least: f64) -> f64 {
        /// Cells. Along a straight wall, rounding would make each cell seem a little nearer than the last.
        const ROUNDING: f64 = 1e-9;

        let (chord, middle) = (Segment { start: points[0], end: points[points.len() - 1] }, points.len() / 2);
        let bulge = chord.farthest_squared(&points[1..points.len() - 1]).sqrt();
        let doubt = self.index.sweep(chord, least + bulge - ROUNDING, |_, distance| {
            least = least.min(distance + bulge);
            if bulge < ROUNDING { Continue(()) } else { Break(()) }
        });
        let halves = [&points[..=middle], &points[middle..]].into_iter().filter(|_| doubt.is_break());
        halves.fold(least, |least, half| self.room_along(half, least))
    }

    /// The runs of samples that are not near some others, nor near the ends if `avoids_ends`.
    pub fn away_from(&self, others: &[Range<usize>], avoids_ends: bool) -> Vec<Range<usize>> {
        let (points, approach) = (&self.samples().points, self.in_cells(APPROACH));
        let beyond = |from: usize, mut samples: &mut dyn Iterator<Item = usize>| {
            let (mut before, mut gone) = (from, 0.0);
            Iterator::find(&mut samples, |&sample| {
                gone += points[std::mem::replace(&mut before, sample)].distance(points[sample]);
                gone >= approach
            })
        };
        let after = |sample: usize| beyond(sample, &mut (sample..points.len())).unwrap_or(points.len());
        let before = |sample: usize| beyond(sample, &mut (0..sample).rev()).map_or(0, |sample| sample + 1);
        let (first, end) = if avoids_ends { (after(0), before(points.len() - 1)) } else { (0, points.len()) };
        let starts = [first].into_iter().chain(others.iter().map(|other| after(other.end - 1).max(first)));
        let ends = others.iter().map(|other| before(other.start).min(end)).chain([end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|run| !run.is_empty()).collect()
    }

    /// The runs of samples whose steps come nearer to a blocked cell than it `demands`, which is `most` at most.
    pub(super) fn obstructions(&self, most: f64, demands: impl Fn(IVec2) -> f64) -> Vec<Range<usize>> {
        let (points, mut runs) = (&self.samples().points, Vec::<Range<usize>>::new());
        for step in self.index.steps_near(points, most) {
            let segment = Segment { start: points[step - 1], end: points[step] };
            let judge = |cell, distance| if distance < demands(cell) { Break(()) } else { Continue(()) };
            if self.index.sweep(segment, most, judge).is_break() {
                match runs.last_mut().filter(|run| run.end + 1 >= step) {
                    Some(run) => run.end = step + 1,
                    None => runs.push(step - 1..step + 1),
                }
            }
        }
        runs
    }
}
