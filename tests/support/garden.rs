//! Gardens as mowers meet them: lawns joined by narrow paths that slant and bend, and stripes. Cells are 5 cm.

use std::f64::consts::PI;

use lawnpath::{Connectivity, Grid, Options, Planner, Search};

use super::checker::{Point, length, to_segment};
use super::lawn::plain;
use super::random::Random;

/// A mower of 0.67 x 0.42 m, whose axle is 0.12 m from its rear.
pub const BODY: &str = "[[0.55, 0.21], [0.55, -0.21], [-0.12, -0.21], [-0.12, 0.21]]";

/// Two lawns joined by a path with `bends` bends of up to a right angle, and a grid planner's way from one to the other.
pub fn transit(seed: u64, bends: usize, widths: (f64, f64), planners_clearance: f64) -> (Grid, Vec<Point>) {
    const LAWN_RADIUS: f64 = 1.8;
    let mut random = Random::new(seed);
    let width = widths.0 + (widths.1 - widths.0) * random.fraction();
    let (mut middle, mut heading) = (vec![(2.0, 0.0)], 0.0);
    for _ in 0..=bends {
        // It never turns back towards the first lawn.
        heading = (heading + (random.fraction() - 0.5) * PI).clamp(-1.3, 1.3);
        let (reach, (x, y)) = (3.0 + 2.5 * random.fraction(), middle[middle.len() - 1]);
        middle.push((x + reach * heading.cos(), y + reach * heading.sin()));
    }
    let bottom = middle.iter().map(|at| at.1).fold(0.0, f64::min) - 2.0;
    let (top, ends) = (middle.iter().map(|at| at.1).fold(0.0, f64::max) + 2.0, [middle[0], middle[bends + 1]]);
    let (rows, cols) = (((top - bottom) * 20.0) as usize, ((ends[1].0 + 2.0) * 20.0) as usize);
    let value = |cell: usize| {
        let at = ((cell % cols) as f64 / 20.0, bottom + (cell / cols) as f64 / 20.0);
        let near = middle.partition_point(|corner| corner.0 < at.0 - width).saturating_sub(1);
        let mut legs = middle[near..].windows(2).take_while(|leg| leg[0].0 < at.0 + width);
        let is_open = ends.iter().any(|&end| length(at, end) < LAWN_RADIUS)
            || legs.any(|leg| to_segment(at, leg[0], leg[1]) < width / 2.0);
        if is_open { 0 } else { 100 }
    };
    let grid = Grid::new(rows, cols, (0..rows * cols).map(value).collect()).unwrap();
    let grid = grid.placed(0.05, (-3.0, 8.0), random.pick(&[0.0, 0.7, -2.4])).unwrap();

    let [start, goal] =
        ends.map(|(x, y)| [y - bottom, x].map(|at| ((at + 1.6 * (random.fraction() - 0.5)) * 20.0) as usize).into());
    let planner =
        Planner::new(&grid, &plain(|options| options.clearance = Some(planners_clearance)), Connectivity::Eight)
            .unwrap();
    let plan =
        planner.route(start, &[goal], Search::AStar).unwrap().cells.into_iter().map(|cell| grid.centre(cell)).collect();
    (grid, plan)
}

pub fn mower(clearance: f64, turning_radius: f64) -> Options {
    plain(|options| {
        (options.clearance, options.turning_radius, options.footprint) = (Some(clearance), turning_radius, BODY.into());
    })
}

/// Stripes 8 m long on an open lawn, joined by U-turns of a radius, with poses about 5 cm apart.
pub fn stripes(count: usize, radius: f64) -> (Grid, Vec<Point>) {
    let rows = ((2.0 * radius * count as f64 + 4.0) * 20.0) as usize;
    let grid = Grid::new(rows, 240, vec![0; rows * 240]).unwrap().placed(0.05, (-6.0, -2.0), 0.0).unwrap();
    let (mut plan, steps) = (Vec::new(), (PI * radius / 0.05).ceil() as u32);
    for stripe in 0..count {
        let (y, side) = (2.0 * radius * stripe as f64, if stripe % 2 == 0 { 1.0 } else { -1.0 });
        plan.extend((-80..=80).map(|step| (side * f64::from(step) * 0.05, y)));
        let angles = (1..steps).filter(|_| stripe + 1 < count).map(|step| PI * f64::from(step) / f64::from(steps));
        plan.extend(angles.map(|angle| (side * (4.0 + radius * angle.sin()), y + radius * (1.0 - angle.cos()))));
    }
    (grid, plan)
}
