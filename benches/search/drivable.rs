//! Moved and rounded routes: how good they are, and how long they take.

use std::time::Instant;

use lawnpath::{Grid, Options, Route, thin};

use crate::support::checker::{Point, length};
use crate::support::inspector::Inspector;
use crate::support::lawn::{plain, with};
use crate::support::{data, garden};
use crate::timing::race;

const GARDENS: u64 = 100;

fn inspected(grid: &Grid, plan: &[Point], options: &Options, seed: u64) -> Route {
    let route = thin(grid, plan, options).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    Inspector::new(grid, plan, options).assert_sound(&route, seed);
    route
}

pub fn moved() {
    let moved = |clearance| plain(|options| (options.clearance, options.move_waypoints) = (Some(clearance), true));
    println!(
        "| plans | waypoints at the planner's clearance | at 0.1 m more | moved, at 0.1 m more | length that is tight |\n|---|---|---|---|---|"
    );
    let row = |name: &str, cases: &mut dyn Iterator<Item = (Grid, Vec<Point>)>, planned: f64| {
        let (mut waypoints, mut tight, mut total) = ([0; 3], 0.0, 0.0);
        for (seed, (grid, plan)) in (0..).zip(cases) {
            let (options, route) = (moved(planned + 0.1), inspected(&grid, &plan, &moved(planned + 0.1), seed));
            let unmoved = [0.0, 0.1]
                .map(|more| thin(&grid, &plan, &plain(|options| options.clearance = Some(planned + more))).unwrap());
            for (sum, route) in waypoints.iter_mut().zip(unmoved.iter().chain([&route])) {
                *sum += route.kept.len();
            }
            tight += route.length * Inspector::new(&grid, &plan, &options).tight_share(&route, |_| true);
            total += route.length;
        }
        println!("| {name} | {} | {} | {} | {:.2}% |", waypoints[0], waypoints[1], waypoints[2], 100.0 * tight / total);
    };
    row("100 seeded gardens", &mut (0..GARDENS).map(|seed| garden::transit(seed, 3, (0.8, 1.4), 0.2)), 0.2);
    if let Some(case) = data::recorded("raster.yaml", "transit.csv") {
        row("the recorded garden", &mut std::iter::once(case), 0.1);
    }
}

pub fn rounded() {
    let Some(folders) = data::entries("nav2") else { return };
    let maps: Vec<_> = folders.iter().map(|folder| (data::name(folder), data::nav2_plans(folder))).collect();
    println!(
        "| `turning_radius` | plans with no sharp turn | length over the plans' | time over `thin`'s | µs a plan |\n|---|---|---|---|---|"
    );
    for radius in [0.5, 1.0] {
        let (plain, options) = (
            plain(|options| options.clearance = Some(0.1)),
            plain(|options| (options.clearance, options.turning_radius) = (Some(0.1), radius)),
        );
        let (mut count, mut ratios, mut sharp) = (0.0, 0.0, Vec::new());
        for (name, (grid, plans)) in &maps {
            for (number, plan) in (0..).zip(plans) {
                let route = inspected(grid, plan, &options, number);
                (count, ratios) = (
                    count + 1.0,
                    ratios + route.length / plan.windows(2).map(|step| length(step[0], step[1])).sum::<f64>(),
                );
                sharp.extend((route.sharp_turns > 0).then(|| format!("{name} {number}")));
            }
        }
        let all = |options| {
            maps.iter()
                .flat_map(|(_, (grid, plans))| {
                    plans.iter().map(move |plan| thin(grid, plan, options).unwrap().kept.len())
                })
                .sum()
        };
        let [thinned, ours] = race([&mut || all(&plain), &mut || all(&options)]);
        let smooth = 100.0 * (1.0 - sharp.len() as f64 / count);
        println!(
            "| {radius} m | {smooth:.1}% | {:.3} | {:.1} | {:.0} |",
            ratios / count,
            ours / thinned,
            ours * 1e6 / count
        );
        eprintln!("sharp: {}", sharp.join(", "));
    }
}

pub fn body() {
    let (options, mut sharp, mut slowest, mut ratios) = (garden::mower(0.21, 0.4), Vec::new(), 0.0_f64, 0.0);
    for seed in 0..GARDENS {
        let (grid, plan) = garden::transit(seed, 3, (1.0, 1.4), 0.21);
        let started = Instant::now();
        drop(thin(&grid, &plan, &options));
        slowest = slowest.max(started.elapsed().as_secs_f64());
        let route = inspected(&grid, &plan, &options, seed);
        ratios += route.length / route.input_length;
        sharp.extend((route.sharp_turns > 0).then_some(seed));
    }
    println!("| transits | with a sharp turn | length over the plans' | slowest, ms |\n|---|---|---|---|");
    println!("| {GARDENS} | {sharp:?} | {:.3} | {:.0} |", ratios / GARDENS as f64, slowest * 1e3);
}

pub fn stripes() {
    println!("| plan | pieces | sharp turns | ms | ten times the plan takes |\n|---|---|---|---|---|");
    let striped = with(|options| options.turning_radius = 0.4);
    let kinds: [(_, &dyn Fn(usize) -> _, _); 2] = [
        ("10 stripes joined by U-turns", &|count| garden::stripes(count, 0.45), striped),
        (
            "a path with 10 bends, and the body",
            &|bends| garden::transit(1, bends, (1.0, 1.4), 0.21),
            garden::mower(0.21, 0.4),
        ),
    ];
    for (name, make, options) in kinds {
        let cases = [10, 100].map(make);
        let routes = cases.each_ref().map(|(grid, plan)| inspected(grid, plan, &options, 0));
        let [short, long] =
            cases.map(|(grid, plan)| race([&mut || thin(&grid, &plan, &options).unwrap().kept.len()])[0]);
        println!(
            "| {name} | {} | {} | {:.1} | {:.1}x |",
            routes[0].pieces.len(),
            routes[0].sharp_turns,
            short * 1e3,
            long / short
        );
    }
}
