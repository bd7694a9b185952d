//! `thin` against the brute-force checker, under every kind of setting.

use lawnpath::{Status, Strategy, thin};

use crate::support::checker::{Checker, length};
use crate::support::{maze, oracle, random::Random};

#[test]
fn farthest_is_exactly_the_brute_force_answer() {
    let (mut answered, mut refused) = (0, 0);
    for seed in 0..5000 {
        let (side, poses) = if seed % 25 == 0 { (70, 300) } else { (22, 70) };
        let (grid, route, options) = Random::new(seed).case(side, poses);
        let checker = Checker::new(&grid, &route, &options);
        match thin(&grid, &route, &options) {
            Ok(thinned) => {
                answered += 1;
                assert_eq!(checker.first_blocked_step(), None, "seed {seed}");
                assert_eq!(thinned.kept, oracle::farthest(route.len(), |i, j| checker.allows(i, j)), "seed {seed}");
                let legs = || thinned.kept.windows(2).map(|leg| (leg[0], leg[1]));
                let tight = legs().enumerate().filter(|&(_, (i, j))| checker.is_tight(i, j)).map(|(number, _)| number);
                assert_eq!(thinned.tight_legs, tight.collect::<Vec<_>>(), "seed {seed}");
                let deviation = legs().map(|(i, j)| checker.deviation(i, j)).fold(0.0, f64::max) * grid.resolution();
                assert!((thinned.max_deviation - deviation).abs() < 1e-9, "seed {seed}");
            }
            Err(error) => {
                refused += 1;
                assert_eq!(
                    (error.status(), error.index()),
                    (Status::Blocked, checker.first_blocked_step()),
                    "seed {seed}"
                );
            }
        }
    }
    assert!(answered > 3000 && refused > 300, "{answered} answered, {refused} refused");
}

#[test]
fn fewest_is_the_least_and_then_the_shortest() {
    let mut better_than_farthest = 0;
    for seed in 0..1500 {
        let (side, poses) = if seed % 50 == 0 { (50, 200) } else { (20, 50) };
        let (grid, route, mut options) = Random::new(seed).case(side, poses);
        let Ok(farthest) = thin(&grid, &route, &options) else { continue };
        options.strategy = Strategy::Fewest;
        let fewest = thin(&grid, &route, &options).unwrap();

        let checker = Checker::new(&grid, &route, &options);
        let mut best: Vec<(usize, f64)> = vec![(1, 0.0)];
        for j in 1..route.len() {
            let ways = (0..j).filter(|&i| checker.allows(i, j));
            let ways = ways.map(|i| (best[i].0 + 1, best[i].1 + length(route[i], route[j])));
            best.push(ways.min_by(|a, b| a.partial_cmp(b).unwrap()).unwrap());
        }
        let (waypoints, metres) = best[route.len() - 1];
        assert_eq!(fewest.kept.len(), waypoints, "seed {seed}");
        assert!((fewest.length - metres).abs() < 1e-6, "seed {seed}");
        assert!(fewest.kept.windows(2).all(|leg| checker.allows(leg[0], leg[1])), "seed {seed}");
        better_than_farthest += usize::from(waypoints < farthest.kept.len());
    }
    assert!(better_than_farthest > 20, "{better_than_farthest}");
}

#[test]
fn a_patched_grid_answers_as_a_new_one_does() {
    for seed in 0..500 {
        let mut random = Random::new(seed);
        let (target, route, options) = random.case(70, 150);
        let (rows, cols, centre, size) = (target.rows(), target.cols(), target.centre((0, 0)), target.resolution());
        let before = lawnpath::Grid::new(rows, cols, vec![random.pick(&[0, 100, 30]); rows * cols]).unwrap();
        let mut grid = before.placed(size as f32, (centre.0 - size / 2.0, centre.1 - size / 2.0), 0.0).unwrap();
        // This builds the index that the patches must keep up to date.
        let _ = thin(&grid, &route, &options);
        let split = random.below(cols);
        for (row, values) in target.values().chunks(cols).enumerate() {
            grid.patch((row, split), 1, cols - split, &values[split..]).unwrap();
            grid.patch((row, 0), 1, split, &values[..split]).unwrap();
        }
        let kept = |grid| thin(grid, &route, &options).map(|thinned| thinned.kept).map_err(|error| error.index());
        assert_eq!(kept(&grid), kept(&target), "seed {seed}");
    }
}

#[test]
fn a_spent_budget_still_gives_allowed_legs() {
    let (grid, cells) = maze::maze(3000, 1);
    let route: Vec<_> = cells.iter().map(|&cell| grid.centre(cell)).collect();
    for strategy in [Strategy::Farthest, Strategy::Fewest] {
        let mut options = lawnpath::Options::default();
        // This rounds to no time at all, so the outcome does not depend on the machine.
        (options.time_budget, options.strategy) = (1e-12, strategy);
        let thinned = thin(&grid, &route, &options).unwrap();
        assert_eq!(thinned.status, Status::TimedOut);
        assert_eq!(thinned.kept, (0..route.len()).collect::<Vec<_>>());
        assert!(thinned.warning().contains("time_budget"));
    }
}
