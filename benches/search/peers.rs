//! Hands the work to other path shorteners, and judges what they return.
//!
//! `NAME.case` is whitespace-separated: the rows and the columns, a line of `.` and `#` for each row, the
//! number of routes, and each route as its length and its `row col` pairs. `NAME.PEER` is the seconds that all
//! the routes took, and then a line of `row col` pairs for each. It is empty if the peer ran out of time.

use std::fs;
use std::path::Path;

use lawnpath::{Options, Strategy, shortcut, thin};

use crate::support::checker::length;
use crate::support::oracle::cell_line;
use crate::timing::race;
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

pub fn judge(folder: &Path) {
    println!("Each entry: time over `shortcut`'s, waypoints, length over `shortcut`'s, legs that are not clear.\n");
    println!("| map | `shortcut`'s waypoints | `fewest` | {} |\n|---|---|---|---|---|---|", PEERS.join(" | "));
    for work in all_work() {
        let Work { name, grid, routes } = &work;
        let pairs = |cells: &[(usize, usize)]| cells.iter().map(|&(row, col)| (row as f64, col as f64)).collect();
        let ours: Answers = routes.iter().map(|route| pairs(&shortcut(grid, route).unwrap())).collect();
        let [our_time] = race([&mut || routes.iter().map(|route| shortcut(grid, route).unwrap().len()).sum()]);
        let (our_waypoints, our_length, _) = measure(&work, &ours);
        let entry = |(time, answers): (f64, Answers)| {
            let (waypoints, length, blocked) = measure(&work, &answers);
            let ratio = time / our_time;
            format!("{ratio:.*}x, {waypoints}, {:.3}, {blocked}", if ratio < 10.0 { 2 } else { 0 }, length / our_length)
        };

        let (mut options, positions) = (Options::default(), work.positions());
        options.strategy = Strategy::Fewest;
        let fewest = || -> Answers {
            let kept = positions.iter().map(|route| thin(grid, route, &options).unwrap().kept);
            kept.zip(routes)
                .map(|(kept, route)| pairs(&kept.iter().map(|&pose| route[pose]).collect::<Vec<_>>()))
                .collect()
        };
        let mut entries = vec![entry((race([&mut || fewest().len()])[0], fewest()))];
        entries
            .extend(PEERS.map(|peer| read(&folder.join(format!("{name}.{peer}"))).map_or("out of time".into(), entry)));
        println!("| {name} | {our_waypoints} | {} |", entries.join(" | "));
    }
}

fn read(file: &Path) -> Option<(f64, Answers)> {
    let text = fs::read_to_string(file).unwrap();
    let mut lines =
        text.lines().map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f64>>());
    let time = lines.next()?[0];
    Some((time, lines.map(|numbers| numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()).collect()))
}

/// The waypoints, the length, and the legs whose cell line is not clear. A peer's waypoints may be between cells.
fn measure(work: &Work, answers: &Answers) -> (usize, f64, usize) {
    assert_eq!(answers.len(), work.routes.len());
    let legs = || answers.iter().flat_map(|answer| answer.windows(2));
    let cell = |(row, col): (f64, f64)| (row.round() as usize, col.round() as usize);
    let is_blocked = |leg: &&[_]| cell_line(cell(leg[0]), cell(leg[1])).iter().any(|&c| work.grid.value(c) != Some(0));
    (
        answers.iter().map(Vec::len).sum(),
        legs().map(|leg| length(leg[0], leg[1])).sum(),
        legs().filter(is_blocked).count(),
    )
}
