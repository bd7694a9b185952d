//! The cell line and the two strategies, written as plainly as they are stated.

use super::checker::{Point, length};

pub type Cell = (usize, usize);

pub fn cell_line(a: Cell, b: Cell) -> Vec<Cell> {
    let (r0, c0) = (a.0 as i64, a.1 as i64);
    let (dr, dc) = (b.0 as i64 - r0, b.1 as i64 - c0);
    let n = dr.abs().max(dc.abs());
    if n == 0 {
        return vec![a];
    }
    let rounded = |k: i64, d: i64| (2 * k * d + n).div_euclid(2 * n);
    (0..=n).map(|k| ((r0 + rounded(k, dr)) as usize, (c0 + rounded(k, dc)) as usize)).collect()
}

/// The indices kept by going to the largest allowed one each time.
pub fn farthest(poses: usize, allowed: impl Fn(usize, usize) -> bool) -> Vec<usize> {
    let mut kept = vec![0];
    let mut i = 0;
    while i + 1 < poses {
        i = (i + 1..poses).rev().find(|&j| j == i + 1 || allowed(i, j)).unwrap();
        kept.push(i);
    }
    kept
}

pub fn shortcut(grid: &lawnpath::Grid, route: &[Cell]) -> Vec<Cell> {
    let clear = |i: usize, j: usize| cell_line(route[i], route[j]).iter().all(|&cell| grid.value(cell) == Some(0));
    farthest(route.len(), clear).into_iter().map(|i| route[i]).collect()
}

/// The least number of poses that allowed legs can keep, and then the least length.
pub fn fewest(points: &[Point], allowed: impl Fn(usize, usize) -> bool) -> (usize, f64) {
    let mut best = vec![(1, 0.0)];
    for j in 1..points.len() {
        let mut ways: Vec<_> = (0..j).map(|i| (best[i].0 + 1, best[i].1 + length(points[i], points[j]), i)).collect();
        ways.sort_by(|a, b| a.partial_cmp(b).unwrap());
        let (waypoints, metres, _) = ways.into_iter().find(|way| way.2 + 1 == j || allowed(way.2, j)).unwrap();
        best.push((waypoints, metres));
    }
    best[points.len() - 1]
}
