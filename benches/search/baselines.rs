//! What the search is measured against. It does not validate its input, as the library does.

use lawnpath::Grid;

use crate::support::oracle::Cell;

/// An incremental integer line over the map's bytes, which stops at the first blocked cell.
fn is_clear(values: &[i8], width: isize, a: Cell, b: Cell) -> bool {
    let (rows, cols) = (b.0 as isize - a.0 as isize, b.1 as isize - a.1 as isize);
    let (major, minor, along, across) =
        if rows.abs() > cols.abs() { (rows, cols, width, 1) } else { (cols, rows, 1, width) };
    let (steps, along, across) = (major.abs(), along * major.signum(), across * minor.signum());
    // Halves round towards the larger index, so going down takes one more to tip.
    let (mut offset, mut error) = (a.0 as isize * width + a.1 as isize, steps - isize::from(minor < 0));
    for _ in 0..=steps {
        if values[offset as usize] as u8 >= 99 {
            return false;
        }
        (offset, error) = (offset + along, error + 2 * minor.abs());
        if error >= 2 * steps {
            (offset, error) = (offset + across, error - 2 * steps);
        }
    }
    true
}

/// Tries every pose from the far end.
pub fn plain_scan(grid: &Grid, route: &[Cell]) -> Vec<Cell> {
    let (values, width) = (grid.values(), grid.cols() as isize);
    let (mut kept, mut from) = (vec![route[0]], 0);
    while from + 1 < route.len() {
        from = (from + 2..route.len()).rfind(|&to| is_clear(values, width, route[from], route[to])).unwrap_or(from + 1);
        kept.push(route[from]);
    }
    kept
}
