//! The planner and the dispatcher against exhaustive enumeration.

use lawnpath::{Connectivity, Grid, Options, Planner, Search, Status, dispatch, spread};

use crate::support::checker::{Checker, length};
use crate::support::{oracle::Cell, random::Random};

fn step_length(grid: &Grid, a: Cell, b: Cell, connectivity: Connectivity) -> Option<f64> {
    let is_free = [a, b, (a.0, b.1), (b.0, a.1)].iter().all(|&cell| grid.value(cell) == Some(0));
    match (a.0.abs_diff(b.0), a.1.abs_diff(b.1)) {
        (0, 1) | (1, 0) if is_free => Some(1.0),
        (1, 1) if is_free && connectivity == Connectivity::Eight => Some(2_f64.sqrt()),
        _ => None,
    }
}

/// The steps and the length of every route without revisits that continues `route` to a goal.
fn every_route(grid: &Grid, route: &mut Vec<Cell>, goals: &[Cell], connectivity: Connectivity) -> Vec<(usize, f64)> {
    let here = route[route.len() - 1];
    if goals.contains(&here) {
        return vec![(0, 0.0)];
    }
    let mut found = Vec::new();
    for next in (0..grid.rows()).flat_map(|row| (0..grid.cols()).map(move |col| (row, col))) {
        if let Some(step) = step_length(grid, here, next, connectivity).filter(|_| !route.contains(&next)) {
            route.push(next);
            found.extend(every_route(grid, route, goals, connectivity).iter().map(|rest| (rest.0 + 1, rest.1 + step)));
            route.pop();
        }
    }
    found
}

fn small_grid(random: &mut Random) -> Grid {
    let values = (0..12).map(|cell| if cell == 5 { 0 } else { random.pick(&[0, 0, 100]) }).collect();
    Grid::new(3, 4, values).unwrap()
}

#[test]
fn every_search_agrees_with_enumeration() {
    for seed in 0..1500 {
        let mut random = Random::new(seed);
        let (grid, connectivity) = (small_grid(&mut random), random.pick(&[Connectivity::Four, Connectivity::Eight]));
        let start = random.cell(&grid, |value| value == 0);
        let goals: Vec<_> = (0..=random.below(2)).map(|_| random.cell(&grid, |_| true)).collect();
        let all = every_route(&grid, &mut vec![start], &goals, connectivity);
        let planner = Planner::new(&grid, &Options::default(), connectivity).unwrap();
        for search in [Search::AStar, Search::BreadthFirst, Search::DepthFirst] {
            let found = planner.route(start, &goals, search);
            assert_eq!(
                found.as_ref().err().map(lawnpath::Error::status),
                all.is_empty().then_some(Status::Unreachable)
            );
            let Ok(route) = found else { continue };
            let steps = route.cells.windows(2).map(|step| step_length(&grid, step[0], step[1], connectivity).unwrap());
            assert!((steps.sum::<f64>() - route.length).abs() < 1e-9, "seed {seed}");
            assert!(route.cells[0] == start && goals.contains(route.cells.last().unwrap()), "seed {seed}");
            assert!(search != Search::AStar || all.iter().all(|other| route.length < other.1 + 1e-9), "seed {seed}");
            assert!(search != Search::BreadthFirst || all.iter().all(|other| route.cells.len() <= other.0 + 1));
        }
    }
}

#[test]
fn depth_first_search_follows_a_million_cell_corridor() {
    let grid = Grid::new(1, 1_000_000, vec![0; 1_000_000]).unwrap();
    let planner = Planner::new(&grid, &Options::default(), Connectivity::Four).unwrap();
    assert_eq!(planner.route((0, 0), &[(0, 999_999)], Search::DepthFirst).unwrap().cells.len(), 1_000_000);
}

#[test]
fn clearance_closes_exactly_the_cells_that_are_too_near() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let (grid, mut options) = (random.grid(20, &[100, -1, 50]), Options::default());
        options.clearance = Some(random.pick(&[0.3, 0.5, 0.6, 0.75, 1.5, 1.6, 2.2, 3.0]));
        let planner = Planner::new(&grid, &options, Connectivity::Eight).unwrap();
        let is_tight = |a, b| Checker::new(&grid, &[grid.centre(a), grid.centre(b)], &options).is_tight(0, 1);
        for _ in 0..20 {
            let [start, goal] = [(); 2].map(|()| random.cell(&grid, |_| true));
            assert_eq!(planner.connects(start, start), !is_tight(start, start), "seed {seed}");
            let cells = planner.route(start, &[goal], Search::AStar).map_or(vec![], |route| route.cells);
            assert!(cells.windows(2).all(|step| !is_tight(step[0], step[1])), "seed {seed}");
        }
    }
}

#[test]
fn an_unreachable_goal_comes_with_the_reason() {
    let grid = ".#.\n.#?".parse().unwrap();
    let planner = Planner::new(&grid, &Options::default(), Connectivity::Eight).unwrap();
    let why = |start, goals: &[Cell]| planner.route(start, goals, Search::AStar).unwrap_err().to_string();
    assert_eq!(why((0, 1), &[(0, 0)]), "the start is on a blocked cell");
    assert_eq!(
        why((0, 0), &[(0, 2), (1, 2), (9, 9)]),
        "goal 0 is cut off from the start; goal 1 is on an unknown cell; goal 2 is off the map"
    );
}

/// The most jobs that can be done and their least total, by trying every way to give them out.
fn best_matching(distances: &[Vec<Option<f64>>], taken: usize) -> (usize, f64) {
    let Some((robot, others)) = distances.split_first() else { return (0, 0.0) };
    let choices = robot.iter().enumerate().filter(|(job, _)| taken >> job & 1 == 0).filter_map(|(job, distance)| {
        let rest = best_matching(others, taken | 1 << job);
        Some((rest.0 + 1, rest.1 + (*distance)?))
    });
    choices.chain([best_matching(others, taken)]).max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))).unwrap()
}

#[test]
fn dispatch_agrees_with_trying_every_permutation() {
    for seed in 0..600 {
        let mut random = Random::new(seed);
        let (grid, connectivity) = (random.grid(12, &[100]), random.pick(&[Connectivity::Four, Connectivity::Eight]));
        let [robots, jobs]: [Vec<_>; 2] =
            [(); 2].map(|()| (0..random.below(6)).map(|_| random.cell(&grid, |_| true)).collect());
        let planner = Planner::new(&grid, &Options::default(), connectivity).unwrap();
        let distance = |robot, job| planner.route(robot, &[job], Search::AStar).ok().map(|route| route.length);
        let distances: Vec<Vec<_>> = robots.iter().map(|&r| jobs.iter().map(|&j| distance(r, j)).collect()).collect();

        let (orders, (done, total)) = (dispatch(&planner, &robots, &jobs).unwrap(), best_matching(&distances, 0));
        assert!(orders.assignments.len() == done && (orders.total - total).abs() < 1e-9, "seed {seed}");
        let unreachable = (0..jobs.len()).filter(|&job| distances.iter().all(|robot| robot[job].is_none()));
        assert_eq!(orders.unreachable_jobs, unreachable.collect::<Vec<_>>(), "seed {seed}");
        assert_eq!(done + orders.unreachable_jobs.len() + orders.waiting_jobs.len(), jobs.len(), "seed {seed}");
    }
}

#[test]
fn spreading_takes_the_fewest_steps() {
    let steps = |counts: &[Vec<usize>]| spread(counts).unwrap().iter().map(lawnpath::Move::steps).sum::<usize>();
    assert_eq!(steps(&[vec![1, 1, 0], vec![1, 1, 1], vec![1, 2, 1]]), 3);
    assert_eq!(steps(&[vec![1, 3, 0], vec![1, 0, 0], vec![1, 0, 3]]), 4);
    for seed in 0..100 {
        let mut random = Random::new(seed);
        let robots: Vec<_> = (0..6).map(|_| (random.below(2), random.below(3))).collect();
        let mut counts = vec![vec![0; 3]; 2];
        for &(row, col) in &robots {
            counts[row][col] += 1;
        }
        let side_steps = |(row, col): Cell, zone: usize| Some((row.abs_diff(zone / 3) + col.abs_diff(zone % 3)) as f64);
        let distances: Vec<Vec<_>> = robots.iter().map(|&r| (0..6).map(|zone| side_steps(r, zone)).collect()).collect();
        assert_eq!(steps(&counts), best_matching(&distances, 0).1 as usize, "seed {seed}");
    }
    for counts in [vec![], vec![vec![2]], vec![vec![1, 1], vec![1]], vec![vec![1; 2001]], vec![vec![usize::MAX; 2]]] {
        assert_eq!(spread(&counts).unwrap_err().status(), Status::InvalidPlan);
    }
}

#[test]
fn crowds_are_matched_as_well_as_single_robots() {
    use pathfinding::prelude::{Matrix, kuhn_munkres_min};
    let grid = Grid::new(9, 9, vec![0; 81]).unwrap();
    let planner = Planner::new(&grid, &Options::default(), Connectivity::Four).unwrap();
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let [robots, jobs] = [(); 2].map(|()| {
            let places: Vec<_> = (0..random.pick(&[1, 2, 5, 40])).map(|_| random.cell(&grid, |_| true)).collect();
            (0..=random.below(40)).map(|_| random.pick(&places)).collect::<Vec<_>>()
        });
        let (few, many) = if robots.len() <= jobs.len() { (&robots, &jobs) } else { (&jobs, &robots) };
        let steps = |(a, b): (usize, usize)| (few[a].0.abs_diff(many[b].0) + few[a].1.abs_diff(many[b].1)) as i64;
        let least = kuhn_munkres_min(&Matrix::from_fn(few.len(), many.len(), steps)).0;

        let orders = dispatch(&planner, &robots, &jobs).unwrap();
        let busy: std::collections::HashSet<_> = orders.assignments.iter().map(|one| one.robot).collect();
        assert_eq!((orders.total as i64, busy.len()), (least, few.len()), "seed {seed}");
        assert_eq!(orders.waiting_jobs.len(), jobs.len() - few.len(), "seed {seed}");
    }
}

fn planner_at(grid: &Grid, clearance: f64) -> Planner<'_> {
    let mut options = Options::default();
    options.clearance = Some(clearance);
    Planner::new(grid, &options, Connectivity::Eight).unwrap()
}

#[test]
fn the_narrowest_passage_gives_the_most_clearance_that_gets_through() {
    let mut found = 0;
    for seed in 0..1500 {
        let mut random = Random::new(seed);
        let (grid, clearance) = (random.grid(30, &[100]), random.pick(&[0.6, 1.0, 1.6, 2.2]));
        let (planner, bare) = (planner_at(&grid, clearance), planner_at(&grid, 0.0));
        for _ in 0..8 {
            let [start, goal] = [(); 2].map(|()| random.cell(&grid, |value| value == 0));
            let has_open_ends = planner.connects(start, start) && planner.connects(goal, goal);
            let passage = planner.narrowest_passage(start, &[goal]);
            let is_cut_off = has_open_ends && bare.connects(start, goal) && !planner.connects(start, goal);
            assert_eq!(passage.is_some(), is_cut_off, "seed {seed}");
            let Some(passage) = passage else { continue };
            let (just, past) = (planner_at(&grid, passage.clearance), planner_at(&grid, passage.clearance + 0.01));
            let cell = grid.cell_at(passage.place).unwrap();
            assert!(just.connects(start, goal) && just.connects(start, cell), "seed {seed}");
            assert!(!past.connects(start, goal) && !planner.connects(cell, cell), "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 100, "{found}");
}

#[test]
fn the_wider_of_two_gates_is_named_with_its_width() {
    let wall = "#.####....###\n";
    let grid: Grid =
        [".............\n".repeat(7), wall.to_owned(), ".............\n".repeat(7)].concat().parse().unwrap();
    let passage = planner_at(&grid, 2.5).narrowest_passage((3, 3), &[(11, 3)]).unwrap();
    assert_eq!((passage.width, passage.clearance, passage.place.1), (4.0, 1.5, 7.5));
}

#[test]
fn tight_ends_lead_to_open_ground_and_open_nothing_else() {
    let mut found = 0;
    for seed in 0..400 {
        let mut random = Random::new(seed);
        let grid = random.grid(24, &[100]);
        let (strict, planner) = (planner_at(&grid, 1.2), planner_at(&grid, 1.2).with_tight_ends());
        let [start, goal] = [(); 2].map(|()| random.cell(&grid, |value| value == 0));
        let route = planner.route(start, &[goal], Search::AStar);
        if strict.connects(start, start) && strict.connects(goal, goal) {
            assert_eq!(route, strict.route(start, &[goal], Search::AStar), "seed {seed}");
        } else if let Ok(lawnpath::CellRoute { cells, .. }) = route {
            assert_eq!((cells[0], cells[cells.len() - 1]), (start, goal), "seed {seed}");
            for step in cells.windows(2) {
                let ((a, b), (c, d)) = (step[0], step[1]);
                let is_free = [(a, d), (c, b), (c, d)].into_iter().all(|cell| grid.value(cell) == Some(0));
                assert!(a.abs_diff(c).max(b.abs_diff(d)) == 1 && is_free, "seed {seed}");
            }
            let runs = cells.chunk_by(|&a, &b| strict.connects(a, a) == strict.connects(b, b));
            assert_eq!(runs.filter(|run| strict.connects(run[0], run[0])).count(), 1, "seed {seed}");
            found += 1;
        }
    }
    assert!(found > 50, "{found}");
}

#[test]
fn lengths_are_in_metres() {
    let grid = "...\n...".parse::<Grid>().unwrap().placed(0.5, (0.0, 0.0), 1.0).unwrap();
    let planner = Planner::new(&grid, &Options::default(), Connectivity::Eight).unwrap();
    let route = planner.route((0, 0), &[(1, 1)], Search::AStar).unwrap();
    assert!((route.length - length(grid.centre((0, 0)), grid.centre((1, 1)))).abs() < 1e-12);
}
