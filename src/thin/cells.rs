//! Thinning for routes of cells.

use glam::IVec2;

use super::route::check_count;
use super::{Budget, farthest};
use crate::map::{Blocking, Index, to_xy};
use crate::sight::{CellRule, Trail};
use crate::{Error, Grid, Options, Status};

/// Thins a route of `(row, col)` cells, each touching the next by a side or a corner.
///
/// From each kept cell it goes to the farthest later one whose cell line holds no blocked cell. The robot
/// is taken as a point and costs are ignored; [`thin`](crate::thin) has the whole rule.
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
    let index = grid.index(Blocking::of(&Options::default()));
    let cells = checked_cells(grid, &index, route)?;
    let mut rule = CellRule { index: &index, cells: &cells };
    let kept = farthest(&mut rule, &Trail::new(&cells, grid.size()), cells.len() - 1, &Budget::unlimited());
    Ok(kept.into_iter().map(|pose| route[pose]).collect())
}

#[inline(never)]
fn checked_cells(grid: &Grid, index: &Index, route: &[(usize, usize)]) -> Result<Vec<IVec2>, Error> {
    let (rows, cols, blocked) = (grid.rows(), grid.cols(), index.lanes(0));
    let is_off = |(row, col): (usize, usize)| row >= rows || col >= cols;
    let is_blocked = |(row, col): (usize, usize)| blocked.get(row * cols + col);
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
