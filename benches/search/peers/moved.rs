//! Moved and rounded routes beside OMPL's `simplifyMax`.
//!
//! `NAME.case` is whitespace-separated: the rows, the columns and the clearance, a line of `.` and `#` for each row,
//! the number of plans, and each plan as its length and its `x y` pairs. `NAME.PEER` has a line for each plan: the
//! seconds that it took, and the route's `x y` pairs. All distances are in cells.

use std::fs;
use std::path::Path;

use lawnpath::{Grid, Options, thin};

use super::quality::{Judge, Quality, legs_between, legs_of};
use super::{pairs, read_numbers};
use crate::support::checker::{Point, to_cells};
use crate::support::lawn::plain;
use crate::support::{data, garden};
use crate::timing::best_of_few;

type Change = fn(&mut Options);

const TURNING_RADIUS: f64 = 0.5;
/// The name of each row of ours, and what it sets besides the clearance.
const OURS: [(&str, Change); 3] = [
    ("`move_waypoints`", |options| options.move_waypoints = true),
    ("`turning_radius` 0.5", |options| options.turning_radius = TURNING_RADIUS),
    ("the same, costs ignored", |options| (options.turning_radius, options.cost_tolerance) = (TURNING_RADIUS, 100)),
];
/// The name of each peer's row, and the ending of its files.
const PEERS: [(&str, &str); 2] =
    [("OMPL `simplifyMax`", "simplifyMax"), ("the same, then `smoothBSpline`", "smoothBSpline")];

struct Map {
    name: String,
    grid: Grid,
    plans: Vec<Vec<Point>>,
}

struct Set {
    name: &'static str,
    clearance: f64,
    maps: Vec<Map>,
}

/// The seconds that a route took, and how good it is.
type Outcome = (f64, Quality);

fn sets() -> impl Iterator<Item = Set> {
    let nav2 = data::entries("nav2").map(|folders| {
        let maps = folders.iter().map(|folder| {
            let (grid, plans) = data::nav2_plans(folder);
            Map { name: data::name(folder), grid, plans }
        });
        Set { name: "Nav2 plans", clearance: 0.1, maps: maps.collect() }
    });
    let gardens = (0..100).map(|seed| {
        let (grid, plan) = garden::transit(seed, 3, (0.8, 1.4), 0.2);
        Map { name: format!("garden {seed}"), grid, plans: vec![plan] }
    });
    // This is the clearance that their planner keeps. OMPL would not move a route out to gain more.
    nav2.into_iter().chain([Set { name: "seeded gardens", clearance: 0.2, maps: gardens.collect() }])
}

fn in_cells(grid: &Grid, plan: &[Point]) -> Vec<Point> {
    plan.iter().map(|&position| to_cells(grid, position)).collect()
}

pub fn export(folder: &Path) {
    let open = 0..Options::default().blocked_threshold as i8;
    for Set { clearance, maps, .. } in sets() {
        for Map { name, grid, plans } in maps {
            let mut lines = vec![format!("{} {} {}", grid.rows(), grid.cols(), clearance / grid.resolution())];
            let symbol = |value| if open.contains(value) { '.' } else { '#' };
            lines.extend(grid.values().chunks(grid.cols()).map(|row| row.iter().map(symbol).collect()));
            lines.push(plans.len().to_string());
            for plan in &plans {
                let points: Vec<_> = in_cells(&grid, plan).iter().map(|(x, y)| format!("{x} {y}")).collect();
                lines.push(format!("{} {}", plan.len(), points.join(" ")));
            }
            fs::write(folder.join(format!("{name}.case")), lines.join("\n")).unwrap();
        }
    }
}

pub fn judge(folder: &Path) {
    for set in sets() {
        let (mut plans, mut ours, mut peers) = (Vec::new(), OURS.map(|_| Vec::new()), PEERS.map(|_| Vec::new()));
        let standard =
            plain(|options| (options.clearance, options.turning_radius) = (Some(set.clearance), TURNING_RADIUS));
        for Map { name, grid, plans: positions } in &set.maps {
            let answers = PEERS.map(|(_, ending)| read_numbers(&folder.join(format!("{name}.{ending}"))));
            for (number, plan) in positions.iter().enumerate() {
                let points = in_cells(grid, plan);
                let steps = legs_between(grid, &points);
                let judge = Judge::new(grid, &steps, &standard);
                plans.push(judge.measure(&steps));
                for ((_, change), outcomes) in OURS.iter().zip(&mut ours) {
                    let mut options = plain(change);
                    options.clearance = Some(set.clearance);
                    let make = || thin(grid, plan, &options).unwrap().pieces;
                    outcomes.push((best_of_few(|| make().len()), judge.measure(&legs_of(grid, &make()))));
                }
                for (answers, outcomes) in answers.iter().zip(&mut peers) {
                    let (seconds, route) = (answers[number][0], pairs(&answers[number][1..]));
                    assert_eq!((route.first(), route.last()), (points.first(), points.last()), "{name} {number}");
                    outcomes.push((seconds, judge.measure(&legs_between(grid, &route))));
                }
            }
        }
        print_table(&set, &plans, &ours, &peers);
    }
}

fn print_table(set: &Set, plans: &[Quality], ours: &[Vec<Outcome>], peers: &[Vec<Outcome>]) {
    println!(
        "\n| {} {}, `clearance` {} | mean µs | median µs | faster than `simplifyMax` on | length over the plans' \
         | turning, rad | no sharp turn | mean cost | tight length | unclear legs |\n{}|",
        plans.len(),
        set.name,
        set.clearance,
        "|---".repeat(10)
    );
    println!("| the plans | | | | {} |", quality_entries(&plans.iter().collect::<Vec<_>>(), plans));
    let names = OURS.map(|row| row.0).into_iter().chain(PEERS.map(|row| row.0));
    for (row, (name, outcomes)) in names.zip(ours.iter().chain(peers)).enumerate() {
        let (mut times, routes): (Vec<_>, Vec<_>) = outcomes.iter().map(|(time, route)| (time * 1e6, route)).unzip();
        times.sort_by(f64::total_cmp);
        let (mean, median) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() / 2]);
        let wins = outcomes.iter().zip(&peers[0]).filter(|(ours, theirs)| ours.0 < theirs.0).count();
        let wins = if row < ours.len() { format!("{wins} ") } else { String::new() };
        println!("| {name} | {mean:.0} | {median:.0} | {wins}| {} |", quality_entries(&routes, plans));
    }
}

fn quality_entries(routes: &[&Quality], plans: &[Quality]) -> String {
    let count = routes.len() as f64;
    let sum = |figure: fn(&Quality) -> f64| routes.iter().copied().map(figure).sum::<f64>();
    format!(
        "{:.3} | {:.2} | {:.0}% | {:.1} | {:.2}% | {} of {}",
        routes.iter().zip(plans).map(|(route, plan)| route.length / plan.length).sum::<f64>() / count,
        sum(|route| route.turning) / count,
        100.0 * sum(|route| f64::from(!route.has_sharp_turn)) / count,
        sum(|route| route.mean_cost) / count,
        100.0 * sum(|route| route.tight_length) / sum(|route| route.length),
        sum(|route| route.unclear_legs as f64),
        sum(|route| route.legs as f64),
    )
}
