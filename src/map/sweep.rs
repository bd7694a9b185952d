//! The blocked cells near a segment, a curve or a point. Cells outside the map are blocked.

use std::ops::ControlFlow::{self, Break, Continue};

use glam::{DVec2, IVec2, Vec2Swizzles};

use super::index::Index;
use super::strips::{EVERY_ROW, STRIP, WORD};
use crate::geometry::{Block, Curve, HALF_DIAGONAL, SLACK, Segment, floor, quick_floor, swapped_if};

impl Index {
    /// Visits every blocked cell nearer than `radius` to the segment, with its distance, roughly from the
    /// segment's start to its end.
    pub fn sweep<T>(
        &self,
        segment: Segment,
        radius: f64,
        mut visit: impl FnMut(IVec2, f64) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.suspects(segment, radius, |cell| {
            let distance = segment.distance_to_block(Block::cell(cell));
            if distance < radius { visit(cell, distance) } else { Continue(()) }
        })
    }

    /// Visits the cells of [`Self::sweep`] and a few more, for a caller that has a test of its own.
    pub fn suspects<T>(
        &self,
        segment: Segment,
        radius: f64,
        mut visit: impl FnMut(IVec2) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        // Lanes run the way the segment mostly does, so that there are few of them and each is read by the word.
        let delta = (segment.end - segment.start).abs();
        let axis = usize::from(delta.y > delta.x);
        // From here on, x is along the lanes.
        let [start, end] = [segment.start, segment.end].map(|at| if axis == 1 { at.yx() } else { at });
        let (delta, low, high) = (end - start, start.min(end) - radius, start.max(end) + radius);

        // How far along a lane the segment's line moves for each lane, and how much of a lane is within reach.
        let is_level = delta.y.abs() < 1.0;
        let shift = if is_level { 0.0 } else { delta.x / delta.y };
        let reach = if is_level { f64::INFINITY } else { radius * (1.0 + shift * shift).sqrt() + shift.abs() / 2.0 };

        // Lanes are counted the way that the segment goes.
        let counted = |lowest: i32, highest: i32| if delta.y < 0.0 { (-highest, -lowest) } else { (lowest, highest) };
        let (mut next, last) = counted(floor(low.y), floor(high.y));
        for (first_suspect, last_suspect) in self.suspect_lanes(start, end, axis, radius).map(|(a, b)| counted(a, b)) {
            for lane in (next.max(first_suspect)..=last.min(last_suspect)).map(|count| counted(count, count).0) {
                let crossing = start.x + (f64::from(lane) + 0.5 - start.y) * shift;
                let span = (DVec2::splat(crossing) + DVec2::new(-reach, reach)).max(low.xx()).min(high.xx());
                let (mut along, stop) = (quick_floor(span.x), quick_floor(span.y) + 1);
                while along < stop {
                    along += self.free_run(axis, IVec2::new(along, lane), stop);
                    if along < stop {
                        visit(swapped_if(axis == 1, IVec2::new(along, lane)))?;
                        along += 1;
                    }
                }
            }
            next = next.max(last_suspect + 1);
        }
        Continue(())
    }

    /// The lowest and highest lane near a segment, in each strip that may have a blocked cell there. Its x is along
    /// `axis`, and the strips are in its order.
    #[inline(always)]
    fn suspect_lanes(&self, start: DVec2, end: DVec2, axis: usize, radius: f64) -> impl Iterator<Item = (i32, i32)> {
        const WIDTH: f64 = STRIP as f64;

        let (strips, size) = (self.strips(axis), swapped_if(axis == 1, self.size));
        let delta = end - start;
        let (slope, sign) = (if delta.x == 0.0 { 0.0 } else { delta.y / delta.x }, delta.x.signum());
        let reach = radius * (1.0 + slope * slope).sqrt() + SLACK;
        let lanes = (WIDTH * slope.abs() + 2.0 * reach) as i32 + 2;
        let lowest_at_zero = start.y - start.x * slope + (WIDTH * slope).min(0.0) - reach;
        let [first, last] = [start.x - sign * radius, end.x + sign * radius].map(|x| floor(x).div_euclid(STRIP));
        let (sign, mut count) = (sign as i32, 0);
        std::iter::from_fn(move || {
            while count <= (last - first) * sign {
                let strip = first + count * sign;
                let lowest = quick_floor(lowest_at_zero + f64::from(strip) * (WIDTH * slope));
                let is_on_the_map = strip >= 0 && strip < size.x / STRIP && lowest >= 0 && lowest <= size.y - lanes;
                count += 1;
                if !(is_on_the_map && strips.blocked(strip, lowest, lanes) == 0) {
                    return Some((lowest, lowest + lanes - 1));
                }
            }
            None
        })
    }

    /// [`Self::sweep`] for a curve. A cell may be visited twice.
    pub fn sweep_curve<T>(
        &self,
        curve: &Curve,
        radius: f64,
        mut visit: impl FnMut(IVec2, f64) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let Some(arc) = curve.arc() else { return self.sweep(curve.chord(), radius, visit) };
        curve.split(curve.parts_within(1.0)).try_for_each(|part| {
            self.suspects(part.chord(), radius + part.bulge(), |cell| {
                if arc.distance_to(cell.as_dvec2() + 0.5) - HALF_DIAGONAL >= radius {
                    return Continue(());
                }
                let distance = arc.distance_to_block(Block::cell(cell));
                if distance < radius { visit(cell, distance) } else { Continue(()) }
            })
        })
    }

    /// The first blocked cell nearer than `radius` to the segment that `matters`.
    pub fn find_near(&self, segment: Segment, radius: f64, matters: impl Fn(IVec2) -> bool) -> Option<IVec2> {
        self.sweep(segment, radius, |cell, _| if matters(cell) { Break(cell) } else { Continue(()) }).break_value()
    }

    pub fn is_clear(&self, block: Block) -> bool {
        let size = block.max - block.min;
        // Strips run the block's long way, so that it is in few of them.
        let axis = usize::from(size.x > size.y);
        let [min, max] = [block.min, block.max].map(|corner| swapped_if(axis == 1, corner));
        let is_clear = |strip: i32| {
            let columns =
                (0xff << (min.x - strip * STRIP).max(0)) & (0xff >> (strip * STRIP + STRIP - 1 - max.x).max(0));
            self.strips(axis).blocked(strip, min.y, max.y - min.y + 1) & (columns * EVERY_ROW) == 0
        };
        let is_empty = size.min_element() < 0;
        self.contains(block.min)
            && self.contains(block.max)
            && (is_empty || (min.x / STRIP..=max.x / STRIP).all(is_clear))
    }

    /// The steps of a path that may come within `radius` of a blocked cell, each as the point that it leads to.
    pub fn steps_near<'a>(&'a self, points: &'a [DVec2], radius: f64) -> impl Iterator<Item = usize> + 'a {
        const BATCH: usize = 16;
        let batches = (1..points.len()).step_by(BATCH).map(|first| first..points.len().min(first + BATCH));
        batches
            .filter(move |steps| !self.is_clear(Block::around(&points[steps.start - 1..steps.end], radius)))
            .flatten()
    }

    /// How many cells in a row are not blocked, up to `end`. The cell's x is along `axis`.
    #[inline(always)]
    fn free_run(&self, axis: usize, cell: IVec2, end: i32) -> i32 {
        let size = swapped_if(axis == 1, self.size);
        if !cell.as_uvec2().cmplt(size.as_uvec2()).all() {
            return 0;
        }
        let (limit, mut done) = (end.min(size.x) - cell.x, 0);
        loop {
            let more = self.word(axis, cell.x + done, cell.y).trailing_zeros() as i32;
            done += more;
            if more < WORD || done >= limit {
                return done.min(limit);
            }
        }
    }
}
