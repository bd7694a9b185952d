//! Turns between stripes beside OMPL's Reeds-Shepp paths.
//!
//! `SEED.case` is whitespace-separated: the rows and the columns, a line of `.` and `#` for each row, and the number of
//! turns. Each turn is the `x y yaw` of one stripe's end and of the next one's start. Distances are in cells.
//! `SEED.ReedsShepp` has a line for each turn: the seconds that it took, and 1 if the body fitted.

use std::fs;
use std::path::Path;

use glam::DVec2;
use lawnpath::thin;

use super::read_numbers;
use crate::support::checker::to_cells;
use crate::support::mown::{Job, Kind, small_mower};
use crate::timing::best_of_few;

const LAWNS: u64 = 20;

fn jobs() -> impl Iterator<Item = (u64, Job)> {
    (0..LAWNS).map(|seed| (seed, Kind::seeded(seed).job(seed)))
}

pub fn export(folder: &Path) {
    for (seed, Job { grid, stripes, swath, .. }) in jobs() {
        let pose = |at: DVec2, [start, end]: [DVec2; 2]| {
            let (x, y) = to_cells(&grid, at.into());
            format!("{x} {y} {}", (end - start).to_angle())
        };
        let pairs = stripes.windows(2).filter(|pair| pair[0][1].distance(pair[1][0]) < 3.0 * swath);
        let turns: Vec<_> =
            pairs.map(|pair| format!("{} {}", pose(pair[0][1], pair[0]), pose(pair[1][0], pair[1]))).collect();
        let mut lines = vec![format!("{} {}", grid.rows(), grid.cols())];
        let symbol = |&value: &i8| if value == 0 { '.' } else { '#' };
        lines.extend(grid.values().chunks(grid.cols()).map(|row| row.iter().map(symbol).collect()));
        lines.push(turns.len().to_string());
        fs::write(folder.join(format!("{seed}.case")), [lines, turns].concat().join("\n")).unwrap();
    }
}

pub fn judge(folder: &Path) {
    let (mut seconds, mut corners, mut sharp, mut theirs) = (0.0, 0, 0, Vec::new());
    for (seed, job) in jobs() {
        let sharp_turns = || thin(&job.grid, &job.plan, &small_mower(true)).unwrap().sharp_turns;
        (seconds, corners, sharp) = (seconds + best_of_few(sharp_turns), corners + job.corners, sharp + sharp_turns());
        theirs.extend(read_numbers(&folder.join(format!("{seed}.ReedsShepp"))));
    }
    let mean = |column: usize| theirs.iter().map(|turn| turn[column]).sum::<f64>() / theirs.len() as f64;
    println!("\n| {LAWNS} seeded lawns | turns | µs a turn | round turns that the body fits |\n|---|---|---|---|");
    let round = 100.0 * (1.0 - sharp as f64 / corners as f64);
    println!("| lawnpath, the whole call | {corners} | {:.0} | {round:.0}% |", 1e6 * seconds / corners as f64);
    println!("| OMPL's Reeds-Shepp path | {} | {:.0} | {:.0}% |", theirs.len(), 1e6 * mean(0), 100.0 * mean(1));
}
