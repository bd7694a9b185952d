//! Plans on which many legs are allowed and differ little, on an open lawn of 5 cm cells.

use lawnpath::Grid;

use super::checker::Point;
use super::random::Random;

pub fn lawn() -> Grid {
    Grid::new(100, 3100, vec![0; 310_000]).unwrap().placed(0.05, (-1.0, -1.0), 0.0).unwrap()
}

/// A recorded track that drives `moving` steps, stands still, and drives as many at a right angle. `noise` is the
/// standard deviation of each coordinate.
pub fn standstill(poses: usize, moving: usize, noise: f64, random: &mut Random) -> Vec<Point> {
    let mut error = || noise * ((0..12).map(|_| random.fraction()).sum::<f64>() - 6.0);
    let along = |steps: usize| 0.05 * steps.min(moving) as f64;
    (0..poses).map(|pose| (along(pose) + error(), along((pose + moving).saturating_sub(poses)) + error())).collect()
}

/// The plan with so many positions to a metre. It comes back to the very same ones.
pub fn rounded(plan: &[Point], scale: f64) -> Vec<Point> {
    plan.iter().map(|&(x, y)| ((x * scale).round() / scale, (y * scale).round() / scale)).collect()
}

/// Stripes of `length` poses each, `spacing` metres apart.
pub fn stripes(count: usize, length: usize, spacing: f64) -> Vec<Point> {
    let place = |stripe: usize, step: usize| {
        if stripe.is_multiple_of(2) { step } else { length - 1 - step }
    };
    let poses = (0..count).flat_map(|stripe| (0..length).map(move |step| (stripe, place(stripe, step))));
    poses.map(|(stripe, place)| (0.05 * place as f64, spacing * stripe as f64)).collect()
}
