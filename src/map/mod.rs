//! The validated grid, and its indexes of blocked cells.

mod bands;
mod crossing;
mod index;
mod kind;
mod line;
mod nearest;
mod placement;
mod strips;
mod survey;
mod sweep;
mod text;
mod thresholds;
mod tiles;
mod values;

use std::sync::{Arc, OnceLock};

use glam::{DVec2, IVec2};

pub(crate) use index::Index;
pub(crate) use line::{CellLine, FRACTION, RECIPROCALS};
pub(crate) use placement::Placement;
pub(crate) use strips::WORD;
pub(crate) use thresholds::{Blocking, Thresholds, cost_of, from_nav2_cost};

use crate::error::{Error, Status};
use crate::geometry::{Block, SLACK};
use crate::limits;

/// `(row, col)`.
pub(crate) type Cell = (usize, usize);

pub(crate) const FREE: i8 = 0;
/// Nav2's value for a cell on which a round robot would touch an obstacle.
pub(crate) const INSCRIBED: i8 = 99;
pub(crate) const OCCUPIED: i8 = 100;
pub(crate) const UNKNOWN: i8 = -1;

/// An occupancy grid: 0 is free, 1 to 99 a cost, 100 or more occupied, and a negative value unknown.
///
/// Cells are `(row, col)` and positions are `(x, y)` in metres; `row` is the y index. A grid starts with 1 m
/// cells and its corner at the origin. It builds an index on first use, so keep it between routes.
///
/// ```
/// let grid: lawnpath::Grid = "..#\n...".parse()?;
/// assert_eq!(grid.value((0, 2)), Some(100));
///
/// let grid = grid.placed(0.5, (10.0, 20.0), 0.0)?;
/// assert_eq!(grid.cell_at((11.0, 20.2)), Some((0, 2)));
/// # Ok::<(), lawnpath::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    size: IVec2,
    values: Vec<i8>,
    placement: Placement,
    index: index::Cache,
    /// Whether it has been given a scale. If not it is a grid of symbols, on which a robot is a cell.
    is_placed: bool,
    /// Worked out on first use.
    usual_threshold: OnceLock<i8>,
    /// The same ground as a body must see it, where that is stricter.
    under_body: Option<Box<Self>>,
}

impl Grid {
    /// Makes a grid from its values, row by row.
    ///
    /// # Errors
    /// [`Status::InvalidMap`] if it has no cells or more than 2^28, or `values` is not `rows * cols` long.
    pub fn new(rows: usize, cols: usize, values: Vec<i8>) -> Result<Self, Error> {
        let cells = cell_count(rows, cols)?;
        if values.len() != cells {
            let length = values.len();
            return Err(invalid(format!("the map is {cols} x {rows} cells, but its data length is {length}")));
        }
        let size = IVec2::new(cols as i32, rows as i32);
        let (placement, index, usual_threshold) = (Placement::UNIT, index::Cache::default(), OnceLock::new());
        Ok(Self { size, values, placement, index, is_placed: false, usual_threshold, under_body: None })
    }

    /// Makes a grid from a Nav2 costmap's own costs, 0 to 255, row by row. They are scaled as Nav2 publishes them.
    ///
    /// ```
    /// let grid = lawnpath::Grid::from_nav2_costs(1, 7, &[0, 1, 127, 252, 253, 254, 255])?;
    /// assert_eq!(grid.values(), [0, 1, 49, 98, 99, 100, -1]);
    /// # Ok::<(), lawnpath::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Grid::new`].
    pub fn from_nav2_costs(rows: usize, cols: usize, costs: &[u8]) -> Result<Self, Error> {
        cell_count(rows, cols)?;
        let values: [i8; 256] = std::array::from_fn(|cost| from_nav2_cost(cost as u8));
        let grid = Self::new(rows, cols, costs.iter().map(|&cost| values[usize::from(cost)]).collect())?;
        Ok(Self { usual_threshold: OCCUPIED.into(), ..grid })
    }

    /// Sets the cell size in metres, the position of the outer corner of cell `(0, 0)`, and the turn about it.
    ///
    /// # Errors
    /// [`Status::InvalidMap`] if the resolution is not positive, or a number is not finite.
    pub fn placed(self, resolution: f32, origin: (f64, f64), yaw: f64) -> Result<Self, Error> {
        let under_body = self.under_body.map(|grid| grid.placed(resolution, origin, yaw).map(Box::new)).transpose()?;
        Ok(Self { placement: Placement::new(resolution, origin, yaw)?, is_placed: true, under_body, ..self })
    }

    /// Adds a second set of values, against which a body is proved.
    ///
    /// A polygon garden has both. A plan may run along an outline, so the cells under it are free. A body must not
    /// reach over the outline, so for the body they are occupied.
    ///
    /// # Errors
    /// [`Status::InvalidMap`] if there are not as many values as cells.
    pub fn with_body_values(self, values: Vec<i8>) -> Result<Self, Error> {
        let under_body = Self { placement: self.placement, ..Self::new(self.rows(), self.cols(), values)? };
        Ok(Self { under_body: Some(Box::new(under_body)), ..self })
    }

    /// The grid against which a body is proved: that of [`with_body_values`](Self::with_body_values), or this one.
    #[must_use]
    pub fn under_body(&self) -> &Self {
        self.under_body.as_deref().unwrap_or(self)
    }

    /// Overwrites the `rows` by `cols` cells that start at `corner`, in time proportional to their number.
    ///
    /// # Errors
    /// [`Status::InvalidMap`] if the patch does not fit, or `values` is not `rows * cols` long. The grid is
    /// then unchanged.
    pub fn patch(&mut self, corner: (usize, usize), rows: usize, cols: usize, values: &[i8]) -> Result<(), Error> {
        let (top, left) = corner;
        if top.saturating_add(rows) > self.rows() || left.saturating_add(cols) > self.cols() {
            let (width, height) = (self.cols(), self.rows());
            return Err(invalid(format!(
                "a patch of {cols} x {rows} cells at x {left}, y {top} does not fit the {width} x {height} map"
            )));
        }
        if values.len() != rows * cols {
            let length = values.len();
            return Err(invalid(format!("a patch is {cols} x {rows} cells, but its data length is {length}")));
        }
        for (row, line) in (top..).zip(values.chunks(cols.max(1))) {
            let start = row * self.cols() + left;
            self.values[start..start + cols].copy_from_slice(line);
        }
        if values.iter().any(|&value| kind::is_doubtful(value)) {
            self.usual_threshold.take();
        }
        if !values.is_empty() {
            self.index.patch(&self.values, Block { min: to_xy(corner), max: to_xy((top + rows, left + cols)) - 1 });
        }
        self.under_body.as_mut().map_or(Ok(()), |grid| grid.patch(corner, rows, cols, values))
    }

    /// Whether [`placed`](Self::placed) has given it a scale. On a grid that has none, such as a text grid, `clearance`
    /// defaults to 0 and `plan_kind` to `transit`.
    #[must_use]
    pub fn is_placed(&self) -> bool {
        self.is_placed
    }

    /// The height in cells.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.size.y as usize
    }

    /// The width in cells.
    #[must_use]
    pub fn cols(&self) -> usize {
        self.size.x as usize
    }

    /// The side of a cell in metres.
    #[must_use]
    pub fn resolution(&self) -> f64 {
        self.placement.resolution
    }

    /// The `(x, y)` of the outer corner of cell `(0, 0)`, and the grid's yaw about it.
    #[must_use]
    pub fn origin(&self) -> (f64, f64, f64) {
        (self.placement.origin.x, self.placement.origin.y, crate::geometry::angle_of(self.placement.heading))
    }

    /// Every value, row by row.
    #[must_use]
    pub fn values(&self) -> &[i8] {
        &self.values
    }

    /// A cell's value, or `None` outside the grid.
    #[must_use]
    pub fn value(&self, (row, col): (usize, usize)) -> Option<i8> {
        (row < self.rows() && col < self.cols()).then(|| self.values[row * self.cols() + col])
    }

    /// The cell that holds a position, or `None` outside the grid. A position on a border belongs to the
    /// cell with the larger index.
    #[must_use]
    pub fn cell_at(&self, position: (f64, f64)) -> Option<(usize, usize)> {
        self.cell_holding(self.placement.to_cells(position)).map(to_row_col)
    }

    /// The position of a cell's centre.
    #[must_use]
    pub fn centre(&self, (row, col): (usize, usize)) -> (f64, f64) {
        self.placement.to_world(DVec2::new(col as f64, row as f64) + 0.5)
    }

    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    pub(crate) fn placement(&self) -> &Placement {
        &self.placement
    }

    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    /// The value of a cell that is known to be on the grid.
    pub(crate) fn at(&self, cell: IVec2) -> i8 {
        self.values[(cell.y * self.size.x + cell.x) as usize]
    }

    pub(crate) fn cell_holding(&self, point: DVec2) -> Option<IVec2> {
        let nudged = point + SLACK;
        (nudged.cmpge(DVec2::ZERO) & nudged.cmplt(self.size.as_dvec2())).all().then(|| nudged.as_ivec2())
    }

    pub(crate) fn index(&self, blocking: Blocking) -> Arc<Index> {
        self.index.get(self, blocking)
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.size, self.placement, &self.values, &self.under_body)
            == (other.size, other.placement, &other.values, &other.under_body)
    }
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Grid").field("size", &self.size).field("placement", &self.placement).finish_non_exhaustive()
    }
}

/// The number of cells in a map of this size, if a map may have that many.
pub(crate) fn cell_count(rows: usize, cols: usize) -> Result<usize, Error> {
    match rows.saturating_mul(cols) {
        0 => Err(invalid(format!("the map is empty: its size is {cols} x {rows} cells"))),
        cells @ ..=limits::MAP_CELLS => Ok(cells),
        _ => Err(invalid(format!(
            "the map is too large: {cols} x {rows} cells, and the limit is {} cells. Crop it or use larger cells",
            limits::MAP_CELLS
        ))),
    }
}

pub(crate) fn to_xy((row, col): (usize, usize)) -> IVec2 {
    IVec2::new(col as i32, row as i32)
}

pub(crate) fn to_row_col(cell: IVec2) -> (usize, usize) {
    (cell.y as usize, cell.x as usize)
}

fn invalid(message: String) -> Error {
    Error::new(Status::InvalidMap, message)
}
