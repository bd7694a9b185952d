//! Route routes of cells beside other path shorteners.
//!
//! `NAME.case` is whitespace-separated: the rows and the columns, a line of `.` and `#` for each row, the
//! number of routes, and each route as its length and its `row col` pairs. `NAME.PEER` is the seconds that all
//! the routes took, and then a line of `row col` pairs for each. It is empty if the peer ran out of time.

use std::fs;
use std::path::Path;

use lawnpath::{Strategy, thin};

use super::{pairs, read_numbers};
use crate::support::checker::length;
use crate::support::lawn::plain;
use crate::support::oracle::cell_line;
use crate::timing::{geometric_mean, race};
use crate::work::{self, Work};

type Answers = Vec<Vec<(f64, f64)>>;

const PEERS: [&str; 3] = ["smoothenPath", "reduceVertices", "ropeShortcutPath"];

fn all_work() -> impl Iterator<Item = Work> {
    work::moving_ai().into_iter().chain(work::lawns())
}

pub fn export(folder: &Path) {
    for Work { name, grid, routes } in all_work() {
        let mut lines = vec![format!("{} {}\n{grid}{}", grid.rows(), grid.cols(), routes.len())];
        for route in &routes {
            let cells: Vec<_> = route.iter().map(|(row, col)| format!("{row} {col}")).collect();
            lines.push(format!("{} {}", route.len(), cells.join(" ")));
        }
        fs::write(folder.join(format!("{name}.case")), lines.join("\n")).unwrap();
    }
}

/// How a contender did on one map.
struct Outcome {
    seconds: f64,
    waypoints: f64,
    length: f64,
    legs: usize,
    unclear_legs: usize,
}

pub fn judge(folder: &Path) {
    let (mut bases, mut others) = (Vec::new(), [const { Vec::new() }; 1 + PEERS.len()]);
    for work in all_work() {
        let [base, fewest] = [Strategy::Farthest, Strategy::Fewest].map(|strategy| thinned(&work, strategy));
        let peers = PEERS.map(|peer| read(&work, &folder.join(format!("{}.{peer}", work.name))));
        for (outcomes, outcome) in others.iter_mut().zip([Some(fewest)].into_iter().chain(peers)) {
            outcomes.push(outcome);
        }
        bases.push((work.name, base));
    }

    println!(
        "\n| | maps | time over `thin`'s | least | most | waypoints over `thin`'s | length over `thin`'s \
         | unclear legs |\n{}|",
        "|---".repeat(8)
    );
    print_row("`thin`", &bases.iter().map(|(_, base)| (base, base, None)).collect::<Vec<_>>());
    for (name, outcomes) in
        ["`thin` with `fewest`".into()].into_iter().chain(PEERS.map(|peer| format!("`{peer}`"))).zip(&others)
    {
        let finished = outcomes
            .iter()
            .zip(&bases)
            .filter_map(|(outcome, (map, base))| Some((outcome.as_ref()?, base, Some(map.as_str()))));
        print_row(&name, &finished.collect::<Vec<_>>());
    }
}

/// Takes, for each map that was finished, the contender's outcome, `thin`'s, and the name to show beside a time.
fn print_row(name: &str, maps: &[(&Outcome, &Outcome, Option<&str>)]) {
    if maps.is_empty() {
        return println!("| {name} | 0 | out of time | | | | | |");
    }
    let ratios = |figure: fn(&Outcome) -> f64| -> Vec<_> {
        maps.iter().map(|(outcome, base, _)| figure(outcome) / figure(base)).collect()
    };
    let show = |ratio: f64| format!("{ratio:.*}", usize::from(ratio < 10.0));
    let times = ratios(|outcome| outcome.seconds);
    let mut ranked: Vec<_> = times.iter().zip(maps).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(b.0));
    let [least, most] = [ranked[0], ranked[ranked.len() - 1]]
        .map(|(&ratio, (_, _, map))| map.map_or(String::new(), |map| format!("{} ({map}) ", show(ratio))));
    println!(
        "| {name} | {} | {} | {least}| {most}| {:.2} | {:.3} | {} of {} |",
        maps.len(),
        show(geometric_mean(&times)),
        geometric_mean(&ratios(|outcome| outcome.waypoints)),
        geometric_mean(&ratios(|outcome| outcome.length)),
        maps.iter().map(|map| map.0.unclear_legs).sum::<usize>(),
        maps.iter().map(|map| map.0.legs).sum::<usize>(),
    );
}

fn thinned(work: &Work, strategy: Strategy) -> Outcome {
    let (options, positions) = (plain(|options| options.strategy = strategy), work.positions());
    let kept = || positions.iter().map(|plan| thin(&work.grid, plan, &options).unwrap().kept);
    let answers = kept()
        .zip(&work.routes)
        .map(|(kept, cells)| kept.iter().map(|&pose| (cells[pose].0 as f64, cells[pose].1 as f64)).collect());
    let [seconds] = race([&mut || kept().map(|kept| kept.len()).sum()]);
    measure(work, seconds, &answers.collect())
}

fn read(work: &Work, file: &Path) -> Option<Outcome> {
    let lines = read_numbers(file);
    let (time, answers) = lines.split_first()?;
    Some(measure(work, time[0], &answers.iter().map(|numbers| pairs(numbers)).collect()))
}

/// A leg is unclear if its cell line is. A peer's waypoints may be between cells.
fn measure(work: &Work, seconds: f64, answers: &Answers) -> Outcome {
    assert_eq!(answers.len(), work.routes.len());
    let legs = || answers.iter().flat_map(|answer| answer.windows(2));
    let cell = |(row, col): (f64, f64)| (row.round() as usize, col.round() as usize);
    let is_blocked = |leg: &&[_]| cell_line(cell(leg[0]), cell(leg[1])).iter().any(|&c| work.grid.value(c) != Some(0));
    Outcome {
        seconds,
        waypoints: answers.iter().map(Vec::len).sum::<usize>() as f64,
        length: legs().map(|leg| length(leg[0], leg[1])).sum(),
        legs: legs().count(),
        unclear_legs: legs().filter(is_blocked).count(),
    }
}
