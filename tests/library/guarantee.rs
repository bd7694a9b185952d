//! `thin` against the brute-force checker, under every kind of setting.

use std::cell::Cell;

use lawnpath::{Grid, Options, Request, Status, Strategy, make_route, thin};

use crate::support::checker::{Checker, length};
use crate::support::lawn::plain;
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
        let (waypoints, metres) = oracle::fewest(&route, |i, j| checker.allows(i, j));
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
        let (rows, cols, mut grid) = (target.rows(), target.cols(), target.clone());
        grid.patch((0, 0), rows, cols, &vec![random.pick(&[0, 100, 30]); rows * cols]).unwrap();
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
        let mut options = Options::default();
        // This rounds to no time at all, so the outcome does not depend on the machine.
        (options.time_budget, options.strategy) = (Some(1e-12), strategy);
        let thinned = thin(&grid, &route, &options).unwrap();
        assert_eq!(thinned.status, Status::TimedOut);
        assert_eq!(thinned.kept, (0..route.len()).collect::<Vec<_>>());
        assert!(thinned.message().contains("time_budget"));
    }
}

#[test]
fn a_search_that_is_stopped_at_any_moment_gives_allowed_legs() {
    let mut stopped_midway = 0;
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let (grid, route, mut options) = random.case(50, 400);
        options.strategy = random.pick(&[Strategy::Farthest, Strategy::Fewest]);
        let looks_left = Cell::new(1 + random.below(4));
        let interrupted = || looks_left.replace(looks_left.get().saturating_sub(1)) == 0;
        let mut request = Request::new(&route, &options);
        request.interrupted = &interrupted;
        let Ok(thinned) = make_route(&grid, &request) else { continue };
        let checker = Checker::new(&grid, &route, &options);
        assert!(thinned.kept.windows(2).all(|leg| leg[0] < leg[1] && checker.allows(leg[0], leg[1])), "seed {seed}");
        assert_eq!((thinned.kept[0], thinned.kept.last()), (0, Some(&(route.len() - 1))), "seed {seed}");
        stopped_midway += usize::from(thinned.status == Status::TimedOut && thinned.kept.len() < route.len());
    }
    assert!(stopped_midway > 40, "{stopped_midway}");
}

/// The maps are wider than a costly pose's reach, and hold nothing but costs.
#[test]
fn costs_far_from_any_costly_pose_are_judged_as_brute_force_judges_them() {
    for seed in 0..60 {
        let mut random = Random::new(seed);
        let mut grid = Grid::new(160, 160, vec![0; 160 * 160]).unwrap();
        for _ in 0..14 {
            let (rows, cols) = (1 + random.below(30), 1 + random.below(30));
            let (corner, cost) = ((random.below(130), random.below(130)), random.pick(&[30, 60, 90]));
            grid.patch(corner, rows, cols, &vec![cost; rows * cols]).unwrap();
        }
        let stops = [(); 4].map(|()| random.cell(&grid, |_| true));
        let cells = stops.windows(2).flat_map(|ends| oracle::cell_line(ends[0], ends[1]));
        let route: Vec<_> = cells.step_by(random.pick(&[1, 1, 3, 50])).map(|cell| grid.centre(cell)).collect();
        let options = plain(|_| ());
        let (kept, checker) = (thin(&grid, &route, &options).unwrap().kept, Checker::new(&grid, &route, &options));
        assert_eq!(kept, oracle::farthest(route.len(), |i, j| checker.allows(i, j)), "seed {seed}");
    }
}

#[test]
fn the_pieces_join_the_waypoints_and_no_dense_pose_is_in_an_occupied_cell() {
    let mut with_gaps = 0;
    for seed in 0..3000 {
        let (grid, plan, options) = Random::new(seed).case(22, 70);
        let Ok(route) = thin(&grid, &plan, &options) else { continue };
        let waypoints = route.waypoints();
        assert!(waypoints.iter().map(|at| at.position()).eq(route.kept.iter().map(|&pose| plan[pose])), "seed {seed}");
        for pair in waypoints.windows(2).filter(|pair| pair[0].position() != pair[1].position()) {
            let yaw = (pair[1].y - pair[0].y).atan2(pair[1].x - pair[0].x);
            assert!((yaw - pair[0].yaw).cos() > 1.0 - 1e-12, "seed {seed}");
        }
        crate::support::pieces::assert_joined(&route.pieces, plan[0], plan[plan.len() - 1], seed);

        let dense = route.dense();
        let is_occupied =
            |at| grid.value(grid.cell_at(at).unwrap()).unwrap() >= options.occupied_threshold.unwrap() as i8;
        assert!(dense.iter().all(|&at| !is_occupied(at) || plan.contains(&at)), "seed {seed}");
        let steps = || dense.windows(2).map(|step| length(step[0], step[1]) / grid.resolution());
        assert!(dense.len() >= 3 && steps().all(|cells| cells < 3.0), "seed {seed}");
        with_gaps += usize::from(steps().any(|cells| cells > 1.0001));
    }
    assert!(with_gaps > 0);
}
