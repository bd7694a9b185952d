//! Grids, and the files that they are read from.

use std::path::PathBuf;
use std::sync::Arc;

use lawnpath::GardenOptions;
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::waiting::interruptible;
use crate::{FileError, Position, refusal};

#[pyclass(frozen, module = "pylawnpath._core")]
pub struct Grid(pub Arc<lawnpath::Grid>);

#[pymethods]
impl Grid {
    /// `placement` is the resolution and the origin. A text grid has none.
    #[new]
    fn new(
        values: PyReadonlyArray2<i8>,
        placement: Option<(f32, (f64, f64, f64))>,
        body_values: Option<PyReadonlyArray2<i8>>,
    ) -> PyResult<Self> {
        let (rows, cols) = values.as_array().dim();
        let listed = |values: PyReadonlyArray2<i8>| values.as_array().iter().copied().collect();
        let mut grid = lawnpath::Grid::new(rows, cols, listed(values)).map_err(refusal)?;
        if let Some(values) = body_values {
            grid = grid.with_body_values(listed(values)).map_err(refusal)?;
        }
        if let Some((resolution, (x, y, yaw))) = placement {
            grid = grid.placed(resolution, (x, y), yaw).map_err(refusal)?;
        }
        Ok(Self(grid.into()))
    }

    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i8>> {
        cells(&self.0).into_pyarray(py)
    }

    fn body_values<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray2<i8>>> {
        let under_body = self.0.under_body();
        (!std::ptr::eq(under_body, Arc::as_ptr(&self.0))).then(|| cells(under_body).into_pyarray(py))
    }

    fn resolution(&self) -> f64 {
        self.0.resolution()
    }

    fn origin(&self) -> (f64, f64, f64) {
        self.0.origin()
    }

    fn is_placed(&self) -> bool {
        self.0.is_placed()
    }
}

fn cells(grid: &lawnpath::Grid) -> Array2<i8> {
    Array2::from_shape_fn((grid.rows(), grid.cols()), |(row, col)| grid.values()[row * grid.cols() + col])
}

/// The position, the heading and the path.
pub type Dock = (Position, Option<f64>, Vec<Position>);
/// The grid, the warnings, the dock and the datum.
type MapFile = (Grid, Vec<String>, Option<Dock>, Option<Position>);

#[pyfunction]
pub fn read_map(
    py: Python,
    path: PathBuf,
    resolution: Option<f64>,
    margin: Option<f64>,
    datum: Option<Position>,
    projection: Option<&str>,
    metres: bool,
) -> PyResult<MapFile> {
    let mut options = GardenOptions::default();
    options.resolution = resolution.unwrap_or(options.resolution);
    (options.margin, options.datum, options.metres) = (margin, datum, metres);
    options.projection = projection.map(str::parse).transpose().map_err(PyValueError::new_err)?;
    let map = interruptible(py, move |_| {
        lawnpath::read_map_with(path, &options).map_err(|error| FileError::new_err(error.to_string()))
    })?;
    let dock = map.station.map(|dock| (dock.position, dock.heading, dock.path));
    Ok((Grid(map.grid.into()), map.warnings, dock, map.datum))
}
