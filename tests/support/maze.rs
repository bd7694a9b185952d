//! Long winding routes.

use lawnpath::Grid;

use super::oracle::Cell;
use super::random::Random;

/// A maze of corridors one cell wide, and the first `poses` cells of a walk that explores it.
pub fn maze(poses: usize, seed: u64) -> (Grid, Vec<Cell>) {
    let side = (poses / 4).isqrt() * 2 + 5;
    let (mut values, mut random) = (vec![100; side * side], Random::new(seed));
    let (mut trail, mut route) = (vec![(1, 1)], vec![(1, 1)]);
    values[side + 1] = 0;
    while let Some(&(row, col)) = trail.last() {
        let around = [(row + 2, col), (row, col + 2), (row.max(3) - 2, col), (row, col.max(3) - 2)];
        let unvisited: Vec<Cell> =
            around.into_iter().filter(|&(r, c)| r < side && c < side && values[r * side + c] != 0).collect();
        if unvisited.is_empty() {
            trail.pop();
        } else {
            trail.push(random.pick(&unvisited));
        }
        if let Some(&next) = trail.last() {
            for cell in [(usize::midpoint(row, next.0), usize::midpoint(col, next.1)), next] {
                values[cell.0 * side + cell.1] = 0;
                route.push(cell);
            }
        }
    }
    route.truncate(poses);
    (Grid::new(side, side, values).unwrap(), route)
}

/// Mowing stripes 100 cells long and two apart, on open lawn or with a hedge between each and the next.
pub fn stripes(poses: usize, hedges: bool) -> (Grid, Vec<Cell>) {
    const WIDTH: usize = 100;
    let rows = (poses / WIDTH + 1) * 2;
    let mut route = Vec::new();
    for row in (0..rows).step_by(2) {
        route.extend((0..WIDTH).map(|n| (row, if row % 4 == 0 { n } else { WIDTH - 1 - n })));
        route.push((row + 1, route[route.len() - 1].1));
    }
    let mut values = vec![if hedges { 100 } else { 0 }; rows * WIDTH];
    for &(row, col) in &route {
        values[row * WIDTH + col] = 0;
    }
    route.truncate(poses);
    (Grid::new(rows, WIDTH, values).unwrap(), route)
}
