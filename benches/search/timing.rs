//! Times contenders in turns, so that whatever else the machine does falls on all alike.

use std::hint::black_box;
use std::time::{Duration, Instant};

const TIME_A_RACE: Duration = Duration::from_millis(500);
const FEWEST_ROUNDS: usize = 5;

/// Each contender's best time, in seconds. They return a count, so that their work cannot be optimised away.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut() -> usize; N]) -> [f64; N] {
    let (mut best, mut rounds, started) = ([f64::INFINITY; N], 0, Instant::now());
    while rounds < FEWEST_ROUNDS || started.elapsed() < TIME_A_RACE {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            *best = best.min(seconds(contender));
        }
        rounds += 1;
    }
    best
}

/// The best time of the fewest rounds, for work that is timed hundreds of times over.
pub fn best_of_few(mut work: impl FnMut() -> usize) -> f64 {
    (0..FEWEST_ROUNDS).map(|_| seconds(&mut work)).fold(f64::INFINITY, f64::min)
}

fn seconds(work: &mut dyn FnMut() -> usize) -> f64 {
    let before = Instant::now();
    black_box(work());
    before.elapsed().as_secs_f64()
}

pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
