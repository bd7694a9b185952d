//! Thinning for routes of cells.

use glam::IVec2;

use super::farthest::farthest;
use super::scan::Scan;
use super::sieve::CellSieve;
use crate::error::{Error, Status};
use crate::geometry::Trail;
use crate::map::{Blocking, Grid, Index, to_xy};
use crate::request::{Budget, check_count};

/// Thins a route of `(row, col)` cells, each touching the next by a side or a corner.
///
/// From each kept cell it goes to the farthest later one whose cell line holds no blocked cell. The robot
/// is taken as a point and costs are ignored; [`thin`](crate::thin()) has the whole rule.
///
/// ```
/// let grid: lawnpath::Grid = "...\n.#.\n...".parse()?;
/// let route = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)];
/// assert_eq!(lawnpath::shortcut(&grid, &route)?, [(0, 0), (2, 0)]);
/// # Ok::<(), lawnpath::Error>(())
/// ```
///
/// # Errors
/// If the route is empty or too long, a cell is off the grid or blocked, or a step goes to a cell that is
/// not a neighbour. The error names the index.
pub fn shortcut(grid: &Grid, route: &[(usize, usize)]) -> Result<Vec<(usize, usize)>, Error> {
    check_count(route.len())?;
    let index = grid.index(Blocking::BARE);
    let cells = checked_cells(grid, &index, route)?;
    let (trail, budget) = (Trail::new(&cells, grid.size()), Budget::unlimited());
    let mut sieve = CellSieve { index: &index, cells: &cells };
    let kept = farthest(&mut Scan::new(&mut sieve, &trail, &budget), 0, std::iter::once(cells.len() - 1));
    Ok(kept.into_iter().map(|pose| route[pose]).collect())
}

#[inline(never)]
fn checked_cells(grid: &Grid, index: &Index, route: &[(usize, usize)]) -> Result<Vec<IVec2>, Error> {
    let (rows, cols, values) = (grid.rows(), grid.cols(), grid.values());
    let is_off = |(row, col): (usize, usize)| row >= rows || col >= cols;
    let is_blocked = |(row, col): (usize, usize)| values[row * cols + col] != 0 && index.is_blocked(to_xy((row, col)));
    let is_far = |a: usize, b: usize| a.wrapping_sub(b).wrapping_add(1) > 2;
    let mut previous = route[0];
    let fault = route.iter().position(|&cell| {
        let before = std::mem::replace(&mut previous, cell);
        is_off(cell) || is_blocked(cell) || is_far(cell.0, before.0) || is_far(cell.1, before.1)
    });
    let Some(pose) = fault else { return Ok(route.iter().copied().map(to_xy).collect()) };

    let (status, cause) = match route[pose] {
        cell if is_off(cell) => (Status::OffMap, "is off the grid"),
        cell if is_blocked(cell) => (Status::Blocked, "is on a bed or another blocked cell"),
        _ => (Status::InvalidPlan, "is not a neighbour of the cell before it"),
    };
    Err(Error::new(status, format!("the cell at index {pose}, {:?}, {cause}", route[pose])).at_index(pose))
}
