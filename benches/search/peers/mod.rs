//! Hands the work to other path shorteners, and judges what they return. `benches/peers/run` runs them in between.

pub mod cells;
pub mod moved;
mod quality;
pub mod turns;

use std::path::Path;

/// The numbers on each line of a peer's answer.
fn read_numbers(file: &Path) -> Vec<Vec<f64>> {
    let text = std::fs::read_to_string(file).unwrap();
    text.lines().map(|line| line.split_whitespace().map(|word| word.parse().unwrap()).collect()).collect()
}

fn pairs(numbers: &[f64]) -> Vec<(f64, f64)> {
    numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect()
}
