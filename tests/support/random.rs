//! Seeded maps and routes.

use std::f64::consts::PI;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lawnpath::{Grid, Options};

use super::checker::Point;
use super::lawn::plain;
use super::oracle::Cell;

pub struct Random(oorandom::Rand32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(oorandom::Rand32::new(seed))
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.rand_range(0..end as u32) as usize
    }

    pub fn fraction(&mut self) -> f64 {
        self.0.rand_float().into()
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.fraction()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A file with a few parts cut out, or replaced by awkward ones.
    pub fn mangled(&mut self, file: &[u8]) -> Vec<u8> {
        const AWKWARD: &[u8] = b"|-|nan|1e999|4294967296|0|,|;|\t|\n|\r|\"|#|[|{|:|&a|*a|\0|\xff|\xc3\xa9";
        let (mut file, awkward) = (file.to_vec(), AWKWARD.split(|&byte| byte == b'|').collect::<Vec<_>>());
        for _ in 0..=self.below(3) {
            let start = self.below(file.len() + 1);
            let end = file.len().min(start + self.below(4));
            file.splice(start..end, self.pick(&awkward).iter().copied());
        }
        file
    }

    /// Specks, walls and blocks of these values, on free ground.
    pub fn grid(&mut self, largest_side: usize, kinds: &[i8]) -> Grid {
        let (rows, cols) = (1 + self.below(largest_side), 1 + self.below(largest_side));
        let mut values = vec![0; rows * cols];
        let (size, percent) = (self.pick(&[1, 1, 3, 8, largest_side]), self.pick(&[2, 8, 15, 30]));
        for _ in 0..=rows * cols * percent / 100 / size {
            let (long, short) = (1 + self.below(size), 1 + self.below(size.min(2)));
            let (height, width) = self.pick(&[(long, short), (short, long)]);
            let (top, left, value) = (self.below(rows), self.below(cols), self.pick(kinds));
            for row in top..rows.min(top + height) {
                values[row * cols + left..row * cols + cols.min(left + width)].fill(value);
            }
        }
        values[self.below(rows * cols)] = 0;
        Grid::new(rows, cols, values).unwrap()
    }

    pub fn cell(&mut self, grid: &Grid, passable: impl Fn(i8) -> bool) -> Cell {
        loop {
            let cell = (self.below(grid.rows()), self.below(grid.cols()));
            if grid.value(cell).is_some_and(&passable) {
                return cell;
            }
        }
    }

    /// A wander with straight runs, pauses, loops and revisits, which cuts corners.
    pub fn walk(&mut self, grid: &Grid, longest: usize, passable: impl Fn(i8) -> bool) -> Vec<Cell> {
        let mut route = vec![self.cell(grid, &passable)];
        let (mut heading, patience) = ((0, 1), self.pick(&[2, 6, 30]));
        for _ in 0..self.below(longest) {
            let (row, col) = route[route.len() - 1];
            let next = (row.wrapping_add_signed(heading.0), col.wrapping_add_signed(heading.1));
            let can_go = grid.value(next).is_some_and(&passable);
            route.extend(can_go.then_some(next));
            if !can_go || self.below(patience) == 0 {
                heading = (self.pick(&[-1, 0, 1]), self.pick(&[-1, 0, 1]));
            }
        }
        route
    }

    /// A costmap, a route on it as some planner might give, and options, all of every kind.
    pub fn case(&mut self, largest_side: usize, longest: usize) -> (Grid, Vec<(f64, f64)>, Options) {
        let kinds: [&[i8]; 4] = [&[100], &[100, -1], &[100, 99, 60, 15], &[100, 127, 99, -1, 90, 50, 20, 5]];
        let (kinds, resolution) = (self.pick(&kinds), self.pick(&[1.0, 0.5, 0.05]));
        let (origin, yaw) = (self.pick(&[(0.0, 0.0), (-3.0, 8.0)]), self.pick(&[0.0, 0.0, 0.7, -2.4]));
        let grid = self.grid(largest_side, kinds).placed(resolution, origin, yaw).unwrap();
        let size = grid.resolution();

        let passable = self.pick(&[0..=0, 0..=98, 0..=98, -1..=99].each_ref()).clone();
        let (placing, stride) = (self.below(4), self.pick(&[1, 1, 1, 1, 2, 6]));
        let cells = self.walk(&grid, longest, |value| passable.contains(&value));
        let route = cells.iter().step_by(stride).map(|&cell| {
            let mut offset = || [0.0, -0.5, self.fraction() * 0.99 - 0.5, self.pick(&[-0.5, 0.0])][placing] * size;
            let ((x, y), (along, across), (sin, cos)) = (grid.centre(cell), (offset(), offset()), yaw.sin_cos());
            (x + along * cos - across * sin, y + along * sin + across * cos)
        });
        let route = route.collect();

        let mut options = plain(|_| ());
        let clearance = self.pick(&[0.0, 0.0, 0.0005, 0.3, 0.5, 0.7, 1.0, 2.5]) * size;
        options.clearance = Some(clearance);
        options.min_clearance = self.pick(&[0.0, 0.0, 0.0, 0.0, 0.3, 1.0]) * clearance;
        options.max_deviation = self.pick(&[0.0, 0.0, 0.0, 0.4, 1.0, 3.0]) * size;
        options.blocked_threshold = self.pick(&[99, 99, 100, 50, 1]);
        options.occupied_threshold = Some(self.pick(&[100, 100, 100, 100, 60]));
        options.cost_tolerance = self.pick(&[10, 10, 0, 40, 100]);
        options.allow_unknown = self.below(3) == 0;
        (grid, route, options)
    }
}

/// A case of [`Random::case`] that asks for a moved route, with headings.
pub fn moved_case(seed: u64) -> (Grid, Vec<Point>, Vec<f64>, Options) {
    let mut random = Random::new(seed);
    let (grid, plan, mut options) = random.case(if seed.is_multiple_of(10) { 70 } else { 30 }, 90);
    let size = grid.resolution();
    options.move_waypoints = true;
    options.turning_radius = random.pick(&[0.0, 0.5, 2.0, 2.0, 5.0]) * size;
    options.min_turning_radius = random.pick(&[0.0, 0.0, 0.0, 0.0, 0.0, 0.2, 1.0]) * options.turning_radius;
    [options.reversing, options.keep_start_heading, options.keep_goal_heading] =
        [8, 4, 4].map(|odds| Some(random.below(odds) == 0));
    let outlines: [&[Point]; 3] = [
        &[(0.9, 0.3), (0.9, -0.3), (-0.2, -0.3), (-0.2, 0.3)],
        &[(1.5, 0.4), (0.5, 0.0), (1.5, -0.4), (-0.3, 0.0)],
        &[(0.3, 0.1), (0.5, 0.0), (0.3, -0.1)],
    ];
    if random.below(3) == 0 {
        let corners: Vec<_> = random.pick(&outlines).iter().map(|(x, y)| [x * size, y * size]).collect();
        options.footprint = format!("{corners:?}");
    }
    let mut yaw = 0.0;
    let headings = plan.iter().map(|_| {
        yaw = if random.below(12) == 0 { random.fraction() * 2.0 * PI } else { yaw };
        yaw
    });
    let headings = headings.collect();
    (grid, plan, headings, options)
}

/// Runs a test for every seed, and names all that fail: one alone says little about how common a fault is.
///
/// `LAWNPATH_SEED` picks one. A test's count of its cases then fails, after that seed has been run.
pub fn each_seed(count: u64, mut test: impl FnMut(u64)) {
    let seeds =
        std::env::var("LAWNPATH_SEED").map(|seed| seed.parse().unwrap()).map_or(0..count, |seed| seed..seed + 1);
    let failed: Vec<_> = seeds.filter(|&seed| catch_unwind(AssertUnwindSafe(|| test(seed))).is_err()).collect();
    assert!(failed.is_empty(), "{} of {count} seeds failed: {failed:?}", failed.len());
}
