//! Thinning for routes of cells.

use glam::IVec2;

use super::route::check_count;
use super::{Budget, farthest};
use crate::map::{Blocking, Index, to_xy};
use crate::sight::{Boxes, CellRule};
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
    let kept = farthest(&mut rule, &Boxes::new(&cells), cells.len() - 1, &Budget::unlimited());
    Ok(kept.into_iter().map(|pose| route[pose]).collect())
}

fn checked_cells(grid: &Grid, index: &Index, route: &[(usize, usize)]) -> Result<Vec<IVec2>, Error> {
    let mut previous = route[0];
    for (pose, &(row, col)) in route.iter().enumerate() {
        let (status, cause) = if row >= grid.rows() || col >= grid.cols() {
            (Status::OffMap, "is off the grid")
        } else if index.lanes(0).get(row * grid.cols() + col) {
            (Status::Blocked, "is on a bed or another blocked cell")
        } else if row.abs_diff(previous.0) | col.abs_diff(previous.1) > 1 {
            (Status::InvalidPlan, "is not a neighbour of the cell before it")
        } else {
            previous = (row, col);
            continue;
        };
        return Err(Error::new(status, format!("the cell at index {pose}, ({row}, {col}), {cause}")).at_index(pose));
    }
    Ok(route.iter().copied().map(to_xy).collect())
}
