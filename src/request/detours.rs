//! Finds the detours that a plan makes on purpose. A planner wastes little length, so a detour that the map does not
//! explain was meant: it leads to a via pose, or it is mowing.

use super::outline::{NOISE, Outline};
use super::path::Path;
use crate::geometry::{SLACK, Segment};
use crate::map::{CellLine, OCCUPIED};

/// A planner's way over open ground is at most this many times as long as the straight line. On a grid it is 1.083.
const WASTE: f64 = 1.12;
/// It may waste this many metres more, and this many cells.
const SPARE: (f64, f64) = (0.2, 1.0);

pub struct Detours<'a> {
    path: &'a Path<'a>,
    outline: &'a Outline,
    /// The margin that the planner left.
    margin: &'a dyn Fn() -> f64,
    /// Whether the plan may come from a planner that takes no diagonal steps.
    is_four_connected: bool,
}

impl<'a> Detours<'a> {
    pub fn new(path: &'a Path, outline: &'a Outline, margin: &'a dyn Fn() -> f64) -> Self {
        let is_four_connected = path.points.windows(2).all(|step| (step[1] - step[0]).abs().min_element() < SLACK);
        Self { path, outline, margin, is_four_connected }
    }

    /// A plan that wastes length even by such a planner's measure is not one of theirs.
    pub fn of_any_planner(self) -> Self {
        Self { is_four_connected: false, ..self }
    }

    /// The corner at the tip of a detour that lies between two corners, if there is one.
    pub fn tip(&self, first: usize, last: usize) -> Option<usize> {
        // Trying every pair would be slow on a long plan, and a detour shows in many.
        let strides = std::iter::successors(Some(last - first), |&stride| Some(stride * 2 / 3));
        let pairs = strides.take_while(|&stride| stride >= 2).flat_map(|stride| {
            (first..=last - stride).step_by(stride.div_ceil(8)).map(move |from| (from, from + stride))
        });
        let mut wasteful = pairs.filter(|&(from, to)| self.is_wasteful(from, to));
        wasteful.find_map(|(from, to)| self.farthest(from, to).filter(|_| !self.is_explained(from, to)))
    }

    /// The corner that leads farthest from the way between two others, unless that is only noise.
    fn farthest(&self, from: usize, to: usize) -> Option<usize> {
        let chord = self.chord(from, to);
        // The longest way between the two is by the tip, even where the plan doubles back along the chord.
        let way = |&corner: &usize| {
            let point = self.outline.corners[corner];
            chord.start.distance(point) + point.distance(chord.end)
        };
        let is_clear =
            |&tip: &usize| chord.distance_squared_to(self.outline.corners[tip]).sqrt() > self.path.in_cells(NOISE);
        (from + 1..to).max_by(|a, b| way(a).total_cmp(&way(b))).filter(is_clear)
    }

    /// The tips of all the detours between two corners, in no order.
    pub fn tips(&self, first: usize, last: usize) -> Vec<usize> {
        let (mut tips, mut parts) = (Vec::new(), vec![(first, last)]);
        while let Some((first, last)) = parts.pop() {
            if let Some(tip) = self.tip(first, last) {
                tips.push(tip);
                parts.extend([(first, tip), (tip, last)]);
            }
        }
        tips
    }

    fn chord(&self, from: usize, to: usize) -> Segment {
        Segment { start: self.outline.corners[from], end: self.outline.corners[to] }
    }

    fn is_wasteful(&self, from: usize, to: usize) -> bool {
        let across = self.outline.corners[to] - self.outline.corners[from];
        let direct = if self.is_four_connected { across.abs().element_sum() } else { across.length() };
        self.outline.length(from, to) > WASTE * direct + self.path.in_cells(SPARE.0) + SPARE.1
    }

    /// Whether the straight line passes nearer to a blocked cell than the plan does, or over costlier ground.
    fn is_explained(&self, from: usize, to: usize) -> bool {
        let (path, chord, [first, last]) =
            (self.path, self.chord(from, to), [from, to].map(|end| self.outline.poses[end]));
        let line = CellLine::new(path.cells[first], path.cells[last]);
        if line.first_blocked(&path.index).is_some() || !path.index.has_room_for(chord, (self.margin)()) {
            return true;
        }
        // Planners price unknown ground as high as they can.
        let cost = |cell| Some(path.grid.at(cell)).filter(|&value| value >= 0).unwrap_or(OCCUPIED);
        let by_line = line.cells().map(|cell| f64::from(cost(cell))).sum::<f64>();
        let marked = [first, last + 1].map(|end| path.marked.partition_point(|&pose| pose < end));
        let by_plan =
            || path.marked[marked[0]..marked[1]].iter().map(|&pose| f64::from(cost(path.cells[pose]))).sum::<f64>();
        by_line > 0.0 && by_line / f64::from(line.steps + 1) > by_plan() / (last - first + 1) as f64
    }
}
