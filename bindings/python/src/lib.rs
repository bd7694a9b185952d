//! The native half of `pylawnpath`. It converts, calls and converts back; the Python half has the public names.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Instant;

use lawnpath::{Connectivity, Error, GardenOptions, Options, Planner, Request, Search, Status};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

type Position = (f64, f64);

pyo3::import_exception!(pylawnpath, Refused);
pyo3::import_exception!(pylawnpath, FileError);

#[pyclass(frozen, module = "pylawnpath._core")]
struct Grid(lawnpath::Grid);

#[pymethods]
impl Grid {
    #[new]
    fn new(
        values: PyReadonlyArray2<i8>,
        resolution: f32,
        origin: (f64, f64, f64),
        body_values: Option<PyReadonlyArray2<i8>>,
    ) -> PyResult<Self> {
        let (rows, cols) = values.as_array().dim();
        let listed = |values: PyReadonlyArray2<i8>| values.as_array().iter().copied().collect();
        let mut grid = lawnpath::Grid::new(rows, cols, listed(values)).map_err(refusal)?;
        if let Some(values) = body_values {
            grid = grid.with_body_values(listed(values)).map_err(refusal)?;
        }
        grid.placed(resolution, (origin.0, origin.1), origin.2).map(Self).map_err(refusal)
    }

    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i8>> {
        cells(&self.0).into_pyarray(py)
    }

    fn body_values<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray2<i8>>> {
        let under_body = self.0.under_body();
        (!std::ptr::eq(under_body, &raw const self.0)).then(|| cells(under_body).into_pyarray(py))
    }

    fn resolution(&self) -> f64 {
        self.0.resolution()
    }

    fn origin(&self) -> (f64, f64, f64) {
        self.0.origin()
    }
}

fn cells(grid: &lawnpath::Grid) -> Array2<i8> {
    Array2::from_shape_fn((grid.rows(), grid.cols()), |(row, col)| grid.values()[row * grid.cols() + col])
}

/// The position, the heading and the path.
type Dock = (Position, Option<f64>, Vec<Position>);
/// The grid, the warnings, the dock and the datum.
type MapFile = (Grid, Vec<String>, Option<Dock>, Option<Position>);

#[pyfunction]
fn read_map(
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
    let map = py.detach(|| lawnpath::read_map_with(path, &options)).map_err(|e| FileError::new_err(e.to_string()))?;
    Ok((Grid(map.grid), map.warnings, map.station.map(|dock| (dock.position, dock.heading, dock.path)), map.datum))
}

#[pyfunction]
fn make_route<'py>(
    py: Python<'py>,
    grid: &Grid,
    plan: PyReadonlyArray2<f64>,
    headings: PyReadonlyArray1<f64>,
    via_points: PyReadonlyArray2<f64>,
    options: HashMap<String, String>,
) -> PyResult<Bound<'py, PyDict>> {
    // Copied, since other threads may write to the arrays once the interpreter is released.
    let (plan, via_points, headings) = (positions(&plan)?, positions(&via_points)?, headings.as_array().to_vec());
    let options = options_from(&options)?;
    let made = py.detach(|| {
        let (mut request, started) = (Request::new(&plan, &options), Instant::now());
        (request.headings, request.via_points) = (&headings, &via_points);
        let route = lawnpath::make_route(&grid.0, &request)?;
        Ok((started.elapsed(), route.least_clearance(&grid.0), route.dense_poses(), route))
    });
    let (took, least_clearance, dense, route) = made.map_err(refusal)?;

    let table = |poses: Vec<(f64, f64, f64)>| Array2::from(poses.into_iter().map(<[f64; 3]>::from).collect::<Vec<_>>());
    let pieces = route.pieces.iter().map(|piece| (piece.start, piece.length, piece.turn, piece.plan_index));
    let fields = PyDict::new(py);
    fields.set_item("status", name_of(route.status))?;
    fields.set_item("message", route.warning())?;
    fields.set_item("input_poses", plan.len())?;
    fields.set_item("kept", &route.kept)?;
    fields.set_item("input_length", route.input_length)?;
    fields.set_item("length", route.length)?;
    fields.set_item("tight_legs", route.tight_legs.len())?;
    fields.set_item("max_deviation", route.max_deviation)?;
    fields.set_item("compute_time", took.as_secs_f64())?;
    fields.set_item("pieces", pieces.collect::<Vec<_>>())?;
    fields.set_item("sharp_turns", route.sharp_turns)?;
    fields.set_item("least_clearance", least_clearance)?;
    fields.set_item("turning", route.turning)?;
    fields.set_item("waypoints", table(route.waypoints()).into_pyarray(py))?;
    fields.set_item("dense", table(dense).into_pyarray(py))?;
    Ok(fields)
}

#[pyfunction]
fn plan<'py>(
    py: Python<'py>,
    grid: &Grid,
    start: Position,
    goal: Position,
    tight_ends: bool,
    options: HashMap<String, String>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (grid, options) = (&grid.0, options_from(&options)?);
    let [start, goal] = [start, goal].map(|place| grid.cell_at(place).unwrap_or((usize::MAX, usize::MAX)));
    let cells = py.detach(|| {
        let planner = Planner::new(grid, &options, Connectivity::Eight).map_err(refusal)?;
        let planner = if tight_ends { planner.with_tight_ends() } else { planner };
        planner.route(start, &[goal], Search::AStar).map_err(|error| {
            let Some(passage) = planner.narrowest_passage(start, &[goal]) else { return refusal(error) };
            let message = format!("{error}. The narrowest passage is {:.2} m wide", passage.width);
            Refused::new_err((message, name_of(error.status()), error.index(), passage.place))
        })
    });
    let centres: Vec<[f64; 2]> = cells?.cells.into_iter().map(|cell| grid.centre(cell).into()).collect();
    Ok(Array2::from(centres).into_pyarray(py))
}

/// The name, the default and the description of each option.
#[pyfunction]
fn parameters() -> Vec<(&'static str, Option<String>, &'static str)> {
    Options::PARAMETERS.iter().map(|one| (one.name, Options::default().get(one.name), one.description)).collect()
}

fn options_from(texts: &HashMap<String, String>) -> PyResult<Options> {
    let mut options = Options::default();
    texts.iter().try_for_each(|(name, text)| options.set(name, text)).map_err(refusal)?;
    Ok(options)
}

fn positions(array: &PyReadonlyArray2<f64>) -> PyResult<Vec<Position>> {
    let array = array.as_array();
    if array.ncols() != 2 {
        return Err(PyValueError::new_err("positions must have two columns"));
    }
    Ok(array.rows().into_iter().map(|row| (row[0], row[1])).collect())
}

fn name_of(status: Status) -> String {
    serde_json::json!(status).as_str().unwrap_or_default().to_owned()
}

fn refusal(error: Error) -> PyErr {
    Refused::new_err((error.to_string(), name_of(error.status()), error.index(), error.place()))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{Grid, make_route, parameters, plan, read_map};
}
