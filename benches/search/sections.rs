//! The measurements, each printed as a Markdown table.

use std::hint::black_box;

use lawnpath::{Grid, Options, Strategy, grid_route, shortcut, thin, warehouse};

use crate::baselines::plain_scan;
use crate::support::{checker::Checker, crowded, data, inspector::Inspector, lawn, maze, random::Random};
use crate::timing::{geometric_mean, race};
use crate::work::{self, ROUTES_A_MAP, Work};

fn with(clearance: f64, max_deviation: f64, strategy: Strategy) -> Options {
    let mut options = lawn::plain(|_| ());
    (options.clearance, options.max_deviation, options.strategy) = (Some(clearance), max_deviation, strategy);
    options
}

fn waypoints(grid: &Grid, routes: &[Vec<(f64, f64)>], options: &Options) -> usize {
    routes.iter().map(|route| thin(grid, route, options).unwrap().kept.len()).sum()
}

fn check(grid: &Grid, route: &[(f64, f64)], options: &Options) {
    let (kept, checker) = (thin(grid, route, options).unwrap().kept, Checker::new(grid, route, options));
    assert!(kept.windows(2).all(|leg| checker.allows(leg[0], leg[1])));
}

pub fn cells() {
    println!(
        "| map | plain scan, µs a plan | `thin` is faster by | `shortcut` is faster by | `fewest`, time over the plain scan's | waypoints, `farthest` to `fewest` |"
    );
    println!("|---|---|---|---|---|---|");
    for (group, all) in [("Moving AI", work::moving_ai()), ("lawns", work::lawns())] {
        let ratios: Vec<_> = all.iter().map(race_on_cells).collect();
        if !ratios.is_empty() {
            let [whole, bare, fewest] =
                [0, 1, 2].map(|n| geometric_mean(&ratios.iter().map(|r| r[n]).collect::<Vec<_>>()));
            println!("| **{group}, geometric mean** | | **{whole:.1}** | **{bare:.1}** | **{fewest:.1}** | |");
        }
    }
}

fn race_on_cells(work: &Work) -> [f64; 3] {
    let (Work { name, grid, routes }, positions, fewest) = (work, work.positions(), with(0.0, 0.0, Strategy::Fewest));
    let answers: Vec<_> = routes.iter().map(|route| shortcut(grid, route).unwrap()).collect();
    assert!(routes.iter().zip(&answers).all(|(route, answer)| plain_scan(grid, route) == *answer));
    let (defaults, greedy) = (Options::default(), answers.iter().map(Vec::len).sum::<usize>());
    assert_eq!(waypoints(grid, &positions, &defaults), greedy);
    for route in &positions {
        check(grid, route, &fewest);
    }

    let [plain, whole, bare] = race([
        &mut || routes.iter().map(|route| plain_scan(grid, route).len()).sum(),
        &mut || waypoints(grid, &positions, &defaults),
        &mut || routes.iter().map(|route| shortcut(grid, route).unwrap().len()).sum(),
    ]);
    let [optimal] = race([&mut || waypoints(grid, &positions, &fewest)]);
    let ratios @ [whole, bare, over_plain] = [plain / whole, plain / bare, optimal / plain];
    let (each, minimum) = (plain * 1e6 / ROUTES_A_MAP as f64, waypoints(grid, &positions, &fewest));
    println!("| {name} | {each:.1} | {whole:.1} | {bare:.1} | {over_plain:.1} | {greedy} to {minimum} |");
    ratios
}

pub fn nav2() {
    let Some(folders) = data::entries("nav2") else { return };
    println!("| map | plain scan's bare rule, µs a plan | `thin` with no options is faster by |\n|---|---|---|");
    let (options, mut totals) = (Options::default(), (0.0, 0.0));
    for folder in &folders {
        let (grid, plans) = data::nav2_plans(folder);
        for (number, plan) in (0..).zip(&plans) {
            Inspector::new(&grid, plan, &options).assert_sound(&thin(&grid, plan, &options).unwrap(), number);
        }
        let cells: Vec<Vec<_>> =
            plans.iter().map(|plan| plan.iter().map(|&at| grid.cell_at(at).unwrap()).collect()).collect();
        let [plain, ours] = race([&mut || cells.iter().map(|route| plain_scan(&grid, route).len()).sum(), &mut || {
            waypoints(&grid, &plans, &options)
        }]);
        println!("| {} | {:.1} | {:.2} |", data::name(folder), plain * 1e6 / plans.len() as f64, plain / ours);
        totals = (totals.0 + plain, totals.1 + ours);
    }
    println!("| **all plans** | | **{:.2}** |", totals.0 / totals.1);
}

pub fn new_map() {
    const SIDE: usize = 2000;
    let lawn = warehouse(SIDE, SIDE, 1, 400).unwrap().placed(0.05, (0.0, 0.0), 0.0).unwrap();
    let route: Vec<_> =
        grid_route(&lawn, (0, 0), (SIDE - 1, SIDE - 1)).unwrap().iter().map(|&c| lawn.centre(c)).collect();
    println!(
        "| a new 2000 x 2000 map | until its first answer, in copies of its bytes | index, bytes a cell |\n|---|---|---|"
    );
    for (name, options) in [("no options", Options::default()), ("`clearance` 0", with(0.0, 0.0, Strategy::Farthest))] {
        Inspector::new(&lawn, &route, &options).assert_sound(&thin(&lawn, &route, &options).unwrap(), 0);
        // The copy goes to memory that is already mapped, which is the quickest kind. The new map makes a
        // copy of its own too, and that is counted.
        let mut target = lawn.values().to_vec();
        let fresh = || Grid::new(SIDE, SIDE, lawn.values().to_vec()).unwrap().placed(0.05, (0.0, 0.0), 0.0).unwrap();
        let [copy, first_answer] = race([
            &mut || {
                black_box(&mut target).copy_from_slice(lawn.values());
                target.len()
            },
            &mut || thin(&fresh(), &route, &options).unwrap().kept.len(),
        ]);
        let (grid, before) = (fresh(), crate::memory::in_use());
        drop(thin(&grid, &route, &options));
        let index = (crate::memory::in_use() - before) as f64 / (SIDE * SIDE) as f64;
        println!("| {name} | {:.1} | {index:.2} |", first_answer / copy);
    }
}

pub fn growth() {
    println!("| route | 10,000 poses over 1,000 | 100,000 over 10,000 | 100,000, ms |\n|---|---|---|---|");
    let kinds: [(_, &dyn Fn(usize) -> _, _, _); 5] = [
        ("maze", &|poses| maze::maze(poses, 1), 0.0, 0.0),
        ("maze, clearance 0.4", &|poses| maze::maze(poses, 1), 0.4, 0.0),
        ("stripes between hedges", &|poses| maze::stripes(poses, true), 0.0, 0.0),
        ("stripes between hedges, clearance 0.4", &|poses| maze::stripes(poses, true), 0.4, 0.0),
        ("stripes on open lawn, `max_deviation` 0.5", &|poses| maze::stripes(poses, false), 0.0, 0.5),
    ];
    for (name, make, clearance, max_deviation) in kinds {
        let options = with(clearance, max_deviation, Strategy::Farthest);
        let [short, medium, long] = [1_000, 10_000, 100_000].map(|poses| {
            let (grid, cells) = make(poses);
            let routes = [cells.iter().map(|&cell| grid.centre(cell)).collect::<Vec<_>>()];
            check(&grid, &routes[0], &options);
            race([&mut || waypoints(&grid, &routes, &options)])[0]
        });
        println!("| {name} | {:.1} | {:.1} | {:.1} |", medium / short, long / medium, long * 1e3);
    }
}

/// Plans on which many legs are allowed, and differ little.
pub fn crowded() {
    println!("| plan | poses | ms | ten times the poses take |\n|---|---|---|---|");
    let lawn = crowded::lawn();
    let standing_still = |poses| crowded::standstill(poses, 50, 0.01, &mut Random::new(1));
    let rounded = |poses| crowded::rounded(&standing_still(poses), 1000.0);
    let stripes = |poses| crowded::stripes(10, poses / 10, 0.2);
    let kinds: [(_, &dyn Fn(usize) -> Vec<_>, _, _); 5] = [
        ("a track with a long stop, `farthest`", &standing_still, 3000, Strategy::Farthest),
        ("the same, `fewest`", &standing_still, 300, Strategy::Fewest),
        ("the same, longer", &standing_still, 3000, Strategy::Fewest),
        ("the same, rounded to 1 mm", &rounded, 1000, Strategy::Fewest),
        ("ten stripes, `fewest`", &stripes, 3000, Strategy::Fewest),
    ];
    for (name, make, poses, strategy) in kinds {
        let options = with(0.0, 0.05, strategy);
        let [short, long] = [poses, 10 * poses].map(|poses| [make(poses)]).map(|plans| {
            check(&lawn, &plans[0], &options);
            race([&mut || waypoints(&lawn, &plans, &options)])[0]
        });
        println!("| {name} | {poses} | {:.2} | {:.0}x |", short * 1e3, long / short);
    }
}

pub fn dispatch() {
    println!("| dispatch | ms |\n|---|---|");
    let (grid, mut random) = (warehouse(200, 300, 1, 20).unwrap(), Random::new(1));
    let planner = lawnpath::Planner::new(&grid, &Options::default(), lawnpath::Connectivity::Eight).unwrap();
    let [robots, jobs]: [Vec<_>; 2] = [(); 2].map(|()| (0..200).map(|_| random.cell(&grid, |v| v == 0)).collect());
    let [time] = race([&mut || lawnpath::dispatch(&planner, &robots, &jobs).unwrap().assignments.len()]);
    println!("| 200 robots on a 300 x 200 lawn, finding the distances too | {:.0} |", time * 1e3);
    for (rows, cols) in [(10, 20), (40, 50)] {
        let mut counts = vec![vec![0; cols]; rows];
        counts[0][0] = rows * cols;
        let [time] = race([&mut || lawnpath::spread(&counts).unwrap().len()]);
        println!("| `spread`, {} robots from one zone | {:.0} |", rows * cols, time * 1e3);
    }
}
