//! The whole guarantee by brute force. It reads the grid's values and shares no other code with the library.

#![expect(clippy::many_single_char_names, reason = "they are the names that geometry gives to points")]

use std::cell::OnceCell;

use lawnpath::{Grid, Options};

use super::cells::line_to_square;
use super::oracle::{Cell, cell_line};

pub const SLACK: f64 = 0.001;
/// Rows and columns within which a costly pose excuses a cell.
pub const NEAR: i64 = 40;

/// Rows and columns within which an unknown cell on the plan excuses another.
pub const NEAR_UNKNOWN: i64 = 5;

pub type Point = (f64, f64);
/// A cell as `(x, y)`, which may be outside the map.
pub type Square = (i64, i64);

/// It takes an unset `clearance` for 0, and an unset `occupied_threshold` for 100, as a text grid does.
pub struct Checker<'a> {
    grid: &'a Grid,
    options: &'a Options,
    /// In cells.
    points: Vec<Point>,
    unknown_on_plan: OnceCell<Vec<Square>>,
}

impl<'a> Checker<'a> {
    pub fn new(grid: &'a Grid, route: &[Point], options: &'a Options) -> Self {
        let points = route.iter().map(|&position| to_cells(grid, position)).collect();
        Self { grid, options, points, unknown_on_plan: OnceCell::new() }
    }

    pub fn allows(&self, i: usize, j: usize) -> bool {
        j == i + 1
            || (self.cost_allows(i, j)
                && self.shape_allows(i, j)
                && self.sight_allows(i, j)
                && self.unknown_allows(i, j))
    }

    pub fn is_tight(&self, i: usize, j: usize) -> bool {
        let clearance = self.clearance();
        if clearance == 0.0 {
            return self.line(i, j).iter().any(|&square| self.is_blocked(square));
        }
        self.blocked_around(i, j, clearance).any(|square| self.distance(i, j, square) < clearance - SLACK)
    }

    /// The first pose that a blocked step leads to.
    pub fn first_blocked_step(&self) -> Option<usize> {
        let (least, goal) = (self.in_cells(self.options.min_clearance) - SLACK, self.points.len() - 1);
        let start = self.line(0, 0)[0];
        (1..=goal).find(|&j| {
            let (i, line) = (j - 1, self.line(j - 1, j));
            let occupied = || self.blocked_around(i, j, least).filter(|&square| self.is_occupied(square));
            let near = |i, j, square| self.distance(i, j, square) < least;
            let is_dock = |square| self.options.dock_at_goal == Some(true) && near(goal, goal, square);
            let is_long = length(self.points[i], self.points[j]) > 4.0 + SLACK;
            line.iter().any(|&square| self.is_occupied(square) && square != start)
                || occupied().any(|square| near(i, j, square) && !near(0, 0, square) && !is_dock(square))
                || is_long && line[1..line.len() - 1].iter().any(|&square| self.is_blocked(square))
                || is_long && self.clearance() > 0.0 && occupied().any(|s| self.distance(i, j, s) < SLACK)
                || self.clearance() > 0.0 && (self.squeezes(&line) || self.is_deep_in_unknown(j))
        })
    }

    fn squeezes(&self, line: &[Square]) -> bool {
        let is_fence = |a: Square, b: Square| self.is_occupied((a.0, b.1)) && self.is_occupied((b.0, a.1));
        line.windows(2).any(|step| step[0].0 != step[1].0 && step[0].1 != step[1].1 && is_fence(step[0], step[1]))
            && !self.is_occupied(line[0])
    }

    fn is_deep_in_unknown(&self, pose: usize) -> bool {
        let is_known = |square| self.value(square) >= Some(0) && !self.is_occupied(square);
        !self.options.allow_unknown
            && self.is_unknown(square(self.cell(pose)))
            && !self.around(pose, pose, 2.0).any(|s| is_known(s) && self.distance(pose, pose, s) < 2.0 + SLACK)
    }

    fn unknown_allows(&self, i: usize, j: usize) -> bool {
        let touched = |i, j, within: f64| {
            self.around(i, j, 0.0).filter(move |&s| self.is_unknown(s) && self.distance(i, j, s) < within)
        };
        let is_excused = |a: Square| {
            let entered = self
                .unknown_on_plan
                .get_or_init(|| (1..self.points.len()).flat_map(|k| touched(k - 1, k, 2.0 * SLACK)).collect());
            entered.iter().any(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= NEAR_UNKNOWN)
        };
        !self.options.allow_unknown
            || self.clearance() == 0.0
            || self.points[i] == self.points[j]
            || touched(i, j, SLACK).all(is_excused)
    }

    fn sight_allows(&self, i: usize, j: usize) -> bool {
        let clearance = self.clearance();
        if clearance == 0.0 {
            return !self.is_tight(i, j);
        }
        self.blocked_around(i, j, clearance).all(|square| {
            let distance = self.distance(i, j, square);
            let is_far_or_excused = distance >= clearance - SLACK
                || (i..j).any(|k| distance >= self.distance(k, k + 1, square) - SLACK - 1e-12);
            is_far_or_excused && (distance >= SLACK || !self.is_occupied(square) && self.deviation(i, j) <= 5.0 + SLACK)
        })
    }

    fn cost_allows(&self, i: usize, j: usize) -> bool {
        let cost = |square| i64::from(self.value(square).unwrap().max(0));
        let line: Vec<_> = self.line(i, j).into_iter().map(cost).collect();
        let stretch: Vec<_> = (i..=j).map(|k| cost(square(self.cell(k)))).collect();
        let mean = |costs: &[i64]| costs.iter().sum::<i64>() as f64 / costs.len() as f64;
        let tolerance = i64::from(self.options.cost_tolerance);
        let excuses = |k: usize, (x, y): Square| {
            let pose = square(self.cell(k));
            (pose.0 - x).abs().max((pose.1 - y).abs()) <= NEAR && cost((x, y)) <= cost(pose) + tolerance
        };
        let is_excused = |cell| cost(cell) <= tolerance || (i..=j).any(|k| excuses(k, cell));
        tolerance == 100
            || mean(&line) <= mean(&stretch) + tolerance as f64 + 1e-11 && self.line(i, j).into_iter().all(is_excused)
    }

    fn shape_allows(&self, i: usize, j: usize) -> bool {
        let limit = self.in_cells(self.options.max_deviation) + SLACK;
        let (a, b) = (self.points[i], self.points[j]);
        let along = |k: usize| {
            let p = self.points[k];
            if a == b { 0.0 } else { ((p.0 - a.0) * (b.0 - a.0) + (p.1 - a.1) * (b.1 - a.1)) / length(a, b) }
        };
        self.options.max_deviation == 0.0
            || self.deviation(i, j) <= limit
                && (i..=j)
                    .map(along)
                    .try_fold(f64::MIN, |most, at| (most - at <= limit).then_some(most.max(at)))
                    .is_some()
    }

    /// In cells.
    pub fn deviation(&self, i: usize, j: usize) -> f64 {
        self.points[i..=j].iter().map(|&p| to_segment(p, self.points[i], self.points[j])).fold(0.0, f64::max)
    }

    /// From the segment between two poses to a cell.
    fn distance(&self, i: usize, j: usize, square: Square) -> f64 {
        line_to_square(self.points[i], self.points[j], square)
    }

    fn blocked_around(&self, i: usize, j: usize, margin: f64) -> impl Iterator<Item = Square> {
        self.around(i, j, margin).filter(|&square| self.is_blocked(square))
    }

    fn around(&self, i: usize, j: usize, margin: f64) -> impl Iterator<Item = Square> {
        let (a, b) = (self.points[i], self.points[j]);
        let span = move |p: f64, q: f64| (p.min(q) - margin) as i64 - 2..=(p.max(q) + margin) as i64 + 2;
        span(a.1, b.1).flat_map(move |y| span(a.0, b.0).map(move |x| (x, y)))
    }

    fn cell(&self, pose: usize) -> Cell {
        ((self.points[pose].1 + SLACK).floor() as usize, (self.points[pose].0 + SLACK).floor() as usize)
    }

    fn line(&self, i: usize, j: usize) -> Vec<Square> {
        cell_line(self.cell(i), self.cell(j)).into_iter().map(square).collect()
    }

    fn value(&self, (x, y): Square) -> Option<i8> {
        self.grid.value((y.try_into().ok()?, x.try_into().ok()?))
    }

    fn is_occupied(&self, square: Square) -> bool {
        self.value(square).is_some_and(|value| value >= self.options.occupied_threshold.unwrap_or(100) as i8)
    }

    fn is_blocked(&self, square: Square) -> bool {
        let Options { blocked_threshold, occupied_threshold, allow_unknown, .. } = *self.options;
        let blocked_threshold = blocked_threshold.min(occupied_threshold.unwrap_or(100));
        self.value(square).is_none_or(|value| if value < 0 { !allow_unknown } else { value as u8 >= blocked_threshold })
    }

    fn is_unknown(&self, square: Square) -> bool {
        self.value(square).is_some_and(|value| value < 0)
    }

    fn clearance(&self) -> f64 {
        self.in_cells(self.options.clearance.unwrap_or(0.0))
    }

    fn in_cells(&self, metres: f64) -> f64 {
        metres / self.grid.resolution()
    }
}

/// A position in cells. The grid's corner and axes are read from the centres of two cells, so it may be rotated.
pub fn to_cells(grid: &Grid, (x, y): Point) -> Point {
    const FAR: usize = 1 << 20;
    let (first, far, size) = (grid.centre((0, 0)), grid.centre((0, FAR)), grid.resolution());
    let (cos, sin) = ((far.0 - first.0) / length(first, far), (far.1 - first.1) / length(first, far));
    let (x, y) = ((x - first.0) / size, (y - first.1) / size);
    (x * cos + y * sin + 0.5, y * cos - x * sin + 0.5)
}

fn square((row, col): Cell) -> Square {
    (col as i64, row as i64)
}

pub fn length(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

pub fn to_segment(p: Point, a: Point, b: Point) -> f64 {
    let (dx, dy) = (b.0 - a.0, b.1 - a.1);
    let share =
        if a == b { 0.0 } else { (((p.0 - a.0) * dx + (p.1 - a.1) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0) };
    length(p, (a.0 + share * dx, a.1 + share * dy))
}

pub fn between_segments(a: Point, b: Point, c: Point, d: Point) -> f64 {
    let side = |from: Point, to: Point, p: Point| (to.0 - from.0) * (p.1 - from.1) - (to.1 - from.1) * (p.0 - from.0);
    if side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0 {
        return 0.0;
    }
    to_segment(a, c, d).min(to_segment(b, c, d)).min(to_segment(c, a, b)).min(to_segment(d, a, b))
}
