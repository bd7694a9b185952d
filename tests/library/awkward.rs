//! The plans and maps for which the search has special means, against brute force.

use lawnpath::{Grid, Options, Status, Strategy, thin};

use crate::support::checker::{Checker, Point};
use crate::support::lawn::plain;
use crate::support::{crowded, oracle, random::Random};

fn assert_both_strategies_are_exact(grid: &Grid, plan: &[Point], mut options: Options, seed: u64) {
    let unchanged = options.clone();
    let checker = Checker::new(grid, plan, &unchanged);
    let allowed = |i, j| checker.allows(i, j);
    assert_eq!(thin(grid, plan, &options).unwrap().kept, oracle::farthest(plan.len(), allowed), "seed {seed}");

    options.strategy = Strategy::Fewest;
    let (route, (waypoints, metres)) = (thin(grid, plan, &options).unwrap(), oracle::fewest(plan, allowed));
    assert!(route.kept.len() == waypoints && (route.length - metres).abs() < 1e-6, "seed {seed}");
    assert!(route.kept.windows(2).all(|leg| allowed(leg[0], leg[1])), "seed {seed}");
}

fn shape_alone(max_deviation: f64) -> Options {
    let mut options = plain(|_| ());
    (options.max_deviation, options.cost_tolerance) = (max_deviation, 100);
    options
}

#[test]
fn a_standstill_is_thinned_exactly() {
    for seed in 0..12 {
        let mut random = Random::new(seed);
        let (moving, noise) = (random.pick(&[0, 10]), random.pick(&[0.01, 0.012, 0.015]));
        let mut plan = crowded::standstill(500, moving, noise, &mut random);
        if seed % 3 == 0 {
            plan = crowded::rounded(&plan, 100.0);
        }
        assert_both_strategies_are_exact(&crowded::lawn(), &plan, shape_alone(0.05), seed);
    }
}

#[test]
fn stripes_are_thinned_exactly() {
    for seed in 0..150 {
        let (mut random, mut lawn) = (Random::new(seed), crowded::lawn());
        let (length, spacing) = (2 + random.below(30), random.pick(&[0.04, 0.08, 0.2]));
        let noise = random.pick(&[0.0, 0.0, 0.01, 0.04]);
        let mut plan = crowded::stripes(2 + random.below(4), length, spacing);
        for pose in &mut plan {
            pose.1 += noise * random.fraction();
        }
        let bed = (20 + random.below(8), 20 + random.below(length));
        if plan.iter().all(|&pose| lawn.cell_at(pose).unwrap().0 != bed.0) && spacing < 0.1 {
            lawn.patch(bed, 1, 1, &[99]).unwrap();
        }
        assert_both_strategies_are_exact(&lawn, &plan, shape_alone(random.pick(&[0.02, 0.05, 0.1])), seed);
    }
}

/// The boxes round a plan are coarse on a map that is over 16,384 cells long, and their sums are largest on one that
/// is just that long.
#[test]
fn the_far_end_of_a_long_map_is_thinned_exactly() {
    let mut answered = 0;
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let ((small, plan, options), cols) = (random.case(22, 150), random.pick(&[16_384, 16_385, 70_000]));
        let (left, (x, y, yaw)) = (cols - small.cols(), small.origin());
        let back = left as f64 * small.resolution();
        let origin = (x - back * yaw.cos(), y - back * yaw.sin());
        let grid = Grid::new(small.rows(), cols, vec![0; small.rows() * cols]).unwrap();
        let mut grid = grid.placed(small.resolution() as f32, origin, yaw).unwrap();
        grid.patch((0, left), small.rows(), small.cols(), small.values()).unwrap();
        let Ok(route) = thin(&grid, &plan, &options) else { continue };
        let checker = Checker::new(&grid, &plan, &options);
        assert_eq!(route.kept, oracle::farthest(plan.len(), |i, j| checker.allows(i, j)), "seed {seed}");
        answered += 1;
    }
    assert!(answered > 150, "{answered}");
}

#[test]
fn a_pose_so_far_away_that_its_cell_number_wraps_is_off_the_map() {
    let grid: Grid = "...\n...".parse().unwrap();
    for far in [2_f64.powi(32), -(2_f64.powi(32)), 2_f64.powi(53), 1e300] {
        for (plan, index) in [([(0.5, 0.5), (far + 1.5, 0.5)], 1), ([(0.5, far + 0.5), (1.5, far + 0.5)], 0)] {
            let error = thin(&grid, &plan, &plain(|_| ())).unwrap_err();
            assert_eq!((error.status(), error.index()), (Status::OffMap, Some(index)), "{plan:?}");
        }
    }
}

#[test]
fn routes_are_equal_whatever_cells_they_pass() {
    let plan: Vec<_> = (0..7).map(|x| (f64::from(x) + 0.5, 0.9)).collect();
    let [open, walled] = [".......\n.......", ".......\n..###.."].map(|text| text.parse::<Grid>().unwrap());
    let route = |grid, plan| thin(grid, plan, &plain(|_| ())).unwrap();
    assert_eq!(route(&open, &plan), route(&walled, &plan));
    assert_ne!(route(&open, &plan), route(&open, &plan[1..]));
}

#[test]
fn a_squeeze_is_reported_exactly_where_a_shortcut_first_has_one() {
    let mut squeezed = 0;
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let grid = random.grid(30, &[100, 99, -1]);
        let cells = random.walk(&grid, 100, |value| value == 0);
        let plan: Vec<_> = cells.iter().map(|&cell| grid.centre(cell)).collect();
        let route = thin(&grid, &plan, &plain(|_| ())).unwrap();
        let shortcuts = route.kept.windows(2).filter(|leg| leg[1] > leg[0] + 1);
        let corner = shortcuts.map(|leg| oracle::cell_line(cells[leg[0]], cells[leg[1]])).find_map(|line| {
            let mut steps = line.windows(2).map(|step| (step[0], step[1]));
            let (a, b) =
                steps.find(|&(a, b)| [(a.0, b.1), (b.0, a.1)].iter().all(|&cell| grid.value(cell) != Some(0)))?;
            Some(format!("meet at a corner, at (x {}, y {})", a.1.max(b.1), a.0.max(b.0)))
        });
        squeezed += usize::from(corner.is_some());
        match corner {
            Some(words) => assert!(route.message().contains(&words), "seed {seed}: {}", route.message()),
            None => assert!(!route.message().contains("squeezes"), "seed {seed}"),
        }
    }
    assert!(squeezed > 40, "{squeezed}");
}
