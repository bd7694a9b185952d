//! Grids, and the files that they are read from.

use std::collections::HashMap;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use lawnpath::{GardenOptions, MapFile, Options, Parameters, Projection};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::waiting::interruptible;
use crate::{FileError, Position, Refused, name_of, refusal};

#[pyclass(frozen, module = "pylawnpath._core")]
pub struct Grid(pub Arc<Map>);

/// A file is kept whole, since its places take long to find, and few are asked for.
pub enum Map {
    Cells(Box<lawnpath::Grid>),
    File(Box<MapFile>),
}

impl Deref for Map {
    type Target = lawnpath::Grid;

    fn deref(&self) -> &lawnpath::Grid {
        match self {
            Self::Cells(grid) => grid,
            Self::File(file) => &file.grid,
        }
    }
}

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
        Ok(Self(Map::Cells(grid.into()).into()))
    }

    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i8>> {
        cells(&self.0).into_pyarray(py)
    }

    fn body_values<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray2<i8>>> {
        let under_body = self.0.under_body();
        (!std::ptr::eq(under_body, &raw const **self.0)).then(|| cells(under_body).into_pyarray(py))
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

    fn is_garden(&self) -> bool {
        matches!(&*self.0, Map::File(file) if !file.place_names().is_empty())
    }

    fn place(&self, name: &str) -> PyResult<Position> {
        let place = match &*self.0 {
            Map::File(file) => file.place(name),
            Map::Cells(_) => Err(format!("no place is called {name:?}. Give its x, y")),
        };
        place.map_err(|cause| Refused::new_err((cause, "invalid_plan")))
    }

    fn places(&self) -> HashMap<String, Position> {
        let Map::File(file) = &*self.0 else { return HashMap::new() };
        file.place_names().into_iter().filter_map(|name| file.place(&name).ok().map(|place| (name, place))).collect()
    }
}

fn cells(grid: &lawnpath::Grid) -> Array2<i8> {
    Array2::from_shape_fn((grid.rows(), grid.cols()), |(row, col)| grid.values()[row * grid.cols() + col])
}

/// The position, the heading and the path.
pub type Dock = (Position, Option<f64>, Vec<Position>);
/// The grid, the warnings, the dock, the datum and the projection.
type Read = (Grid, Vec<String>, Option<Dock>, Option<Position>, String);
/// The options that are not at their defaults, the names of such settings of the garden, and the dock.
type Said = (HashMap<&'static str, String>, Vec<&'static str>, Option<Dock>);

/// The keywords of `read_map`, which win over the parameter file.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    resolution: Option<f64>,
    margin: Option<f64>,
    datum: Option<Position>,
    projection: Option<String>,
    metres: Option<bool>,
}

#[pyfunction]
pub fn read_map(py: Python, path: PathBuf, params: Option<PathBuf>, given: Keywords) -> PyResult<Read> {
    let projection = given.projection.as_deref().map(projection).transpose()?;
    let (map, Parameters { garden, dock, .. }) = interruptible(py, move |_| {
        let mut parameters = params.map(parameters_in).transpose()?.unwrap_or_default();
        let garden = &mut parameters.garden;
        garden.resolution = given.resolution.unwrap_or(garden.resolution);
        (garden.margin, garden.projection) = (given.margin.or(garden.margin), projection.or(garden.projection));
        garden.datum = given.datum.or(garden.datum.filter(|_| given.metres != Some(true)));
        garden.metres = given.metres.unwrap_or(garden.metres && given.datum.is_none());
        Ok((lawnpath::read_map_with(path, garden).map_err(file_error)?, parameters))
    })?;
    let (warnings, dock) = (map.warnings.clone(), dock.or(map.station.clone()).map(fields_of));
    let (datum, projection) = (map.datum.or(garden.datum), garden.projection.unwrap_or(map.projection));
    Ok((Grid(Map::File(map.into()).into()), warnings, dock, datum, name_of(projection)))
}

#[pyfunction]
pub fn read_parameters(path: PathBuf) -> PyResult<Said> {
    let (Parameters { options, garden, dock, .. }, usual) = (parameters_in(path)?, Options::default());
    let names = Options::PARAMETERS.iter().map(|one| one.name).filter(|name| options.get(name) != usual.get(name));
    let settings = [
        ("resolution", garden.resolution.total_cmp(&GardenOptions::default().resolution).is_ne()),
        ("margin", garden.margin.is_some()),
        ("datum", garden.datum.is_some()),
        ("projection", garden.projection.is_some()),
        ("metres", garden.metres),
    ];
    Ok((
        names.filter_map(|name| Some((name, options.get(name)?))).collect(),
        settings.into_iter().filter_map(|(name, is_set)| is_set.then_some(name)).collect(),
        dock.map(fields_of),
    ))
}

#[pyfunction]
pub fn to_degrees(positions: Vec<[f64; 2]>, datum: Position, name: &str) -> PyResult<Vec<Position>> {
    let projection = projection(name)?;
    Ok(positions.into_iter().map(|position| projection.to_degrees(datum, position.into())).collect())
}

fn projection(name: &str) -> PyResult<Projection> {
    name.parse().map_err(PyValueError::new_err)
}

fn parameters_in(path: PathBuf) -> PyResult<Parameters> {
    lawnpath::read_parameters(path).map_err(file_error)
}

fn file_error(error: lawnpath::FileError) -> PyErr {
    FileError::new_err(error.to_string())
}

fn fields_of(dock: lawnpath::Dock) -> Dock {
    (dock.position, dock.heading, dock.path)
}
