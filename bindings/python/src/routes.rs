//! Plans, routes and checks.

use std::collections::HashMap;
use std::time::Instant;

use lawnpath::{Job, Options, Piece, PlanarPose, Request, Route, Search, TimedPose};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::maps::{Dock, Grid};
use crate::waiting::interruptible;
use crate::{Position, Refused, name_of, refusal};

/// A request as Python gives it.
#[derive(FromPyObject)]
pub struct Asked<'py> {
    plan: PyReadonlyArray2<'py, f64>,
    headings: PyReadonlyArray1<'py, f64>,
    blade: Vec<bool>,
    speeds: PyReadonlyArray1<'py, f64>,
    via: PyReadonlyArray2<'py, f64>,
    dock: Option<Dock>,
    options: HashMap<String, String>,
}

/// A copy of it, since other threads may write to the arrays once the interpreter is released.
struct Owned {
    plan: Vec<Position>,
    headings: Vec<f64>,
    blade: Vec<bool>,
    speeds: Vec<f64>,
    via: Vec<Position>,
    dock: Option<lawnpath::Dock>,
    options: Options,
}

impl Owned {
    fn new(asked: Asked) -> PyResult<Self> {
        Ok(Self {
            plan: positions(&asked.plan)?,
            headings: asked.headings.as_array().to_vec(),
            blade: asked.blade,
            speeds: asked.speeds.as_array().to_vec(),
            via: positions(&asked.via)?,
            dock: asked.dock.map(|(position, heading, path)| lawnpath::Dock { position, heading, path }),
            options: options_from(&asked.options)?,
        })
    }

    fn request<'a>(&'a self, interrupted: &'a dyn Fn() -> bool) -> Request<'a> {
        let mut request = Request::new(&self.plan, &self.options);
        (request.headings, request.blade, request.speeds) = (&self.headings, &self.blade, &self.speeds);
        (request.via_points, request.dock, request.interrupted) = (&self.via, self.dock.as_ref(), interrupted);
        request
    }
}

/// A route, with what is measured before the interpreter is taken back.
struct Made {
    route: Route,
    plan: Vec<Position>,
    mow_start: Option<usize>,
    seconds: f64,
    least_clearance: f64,
    dense: Vec<PlanarPose>,
}

impl Made {
    fn new(grid: &lawnpath::Grid, route: Route, plan: Vec<Position>, started: Instant) -> Self {
        let seconds = started.elapsed().as_secs_f64();
        let (least_clearance, dense) = (route.least_clearance(grid), route.dense_poses());
        Self { route, plan, mow_start: None, seconds, least_clearance, dense }
    }

    fn into_fields(self, py: Python<'_>) -> PyResult<Bound<'_, PyDict>> {
        let (route, fields) = (self.route, PyDict::new(py));
        let table = |poses: Vec<PlanarPose>| Array2::from(poses.into_iter().map(<[f64; 3]>::from).collect::<Vec<_>>());
        let piece = |&Piece { start: PlanarPose { x, y, yaw }, length, turn, plan_index, kind, .. }: &Piece| {
            ((x, y, yaw), length, turn, plan_index, name_of(kind))
        };
        let row = |&TimedPose { time, pose, speed, curvature, blade, .. }: &TimedPose| {
            [time, pose.x, pose.y, pose.yaw, speed, curvature, blade.into()]
        };
        fields.set_item("status", name_of(route.status))?;
        fields.set_item("message", route.message())?;
        fields.set_item("warnings", route.warnings.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        fields.set_item("input_poses", self.plan.len())?;
        fields.set_item("plan", pairs(self.plan).into_pyarray(py))?;
        fields.set_item("mow_start", self.mow_start)?;
        fields.set_item("kept", &route.kept)?;
        fields.set_item("input_length", route.input_length)?;
        fields.set_item("length", route.length)?;
        fields.set_item("tight_legs", route.tight_legs.len())?;
        fields.set_item("max_deviation", route.max_deviation)?;
        fields.set_item("compute_time", self.seconds)?;
        fields.set_item("pieces", route.pieces.iter().map(piece).collect::<Vec<_>>())?;
        fields.set_item("sharp_turns", route.sharp_turns)?;
        fields.set_item("least_clearance", self.least_clearance)?;
        fields.set_item("turning", route.turning)?;
        fields.set_item("uncut_area", route.uncut_area)?;
        fields.set_item("skipped", route.skipped.iter().map(|part| (part.from, part.to)).collect::<Vec<_>>())?;
        fields.set_item("duration", route.duration())?;
        fields.set_item(
            "trajectory",
            Array2::from(route.trajectory.iter().map(row).collect::<Vec<_>>()).into_pyarray(py),
        )?;
        fields.set_item("waypoints", table(route.waypoints()).into_pyarray(py))?;
        fields.set_item("dense", table(self.dense).into_pyarray(py))?;
        Ok(fields)
    }
}

#[pyfunction]
pub fn make_route<'py>(py: Python<'py>, grid: &Grid, asked: Asked) -> PyResult<Bound<'py, PyDict>> {
    let (grid, asked, started) = (grid.0.clone(), Owned::new(asked)?, Instant::now());
    let made = interruptible(py, move |interrupted| {
        let route = lawnpath::make_route(&grid, &asked.request(interrupted)).map_err(refusal)?;
        Ok(Made::new(&grid, route, asked.plan, started))
    });
    made?.into_fields(py)
}

/// The request's plan is what to mow on the way.
#[pyfunction]
pub fn route<'py>(
    py: Python<'py>,
    grid: &Grid,
    start: Position,
    goal: Position,
    asked: Asked,
) -> PyResult<Bound<'py, PyDict>> {
    let (grid, asked, started) = (grid.0.clone(), Owned::new(asked)?, Instant::now());
    let made = interruptible(py, move |interrupted| {
        let (plan, route) = Job::new(start, &[goal]).route(&grid, &asked.request(interrupted)).map_err(refusal)?;
        Ok(Made { mow_start: plan.mow_start, ..Made::new(&grid, route, plan.poses, started) })
    });
    made?.into_fields(py)
}

/// The start, the length, the turn and the pose of the plan.
type PieceFields = ((f64, f64, f64), f64, f64, usize);
/// The violation, the index, the place and the message.
type Finding = (String, usize, Position, String);

/// Checks the pieces, or with none the poses.
#[pyfunction]
pub fn check(py: Python, grid: &Grid, asked: Asked, pieces: Vec<PieceFields>) -> PyResult<Vec<Finding>> {
    let piece = |((x, y, yaw), length, turn, index)| Piece::new(PlanarPose { x, y, yaw }, length, turn, index);
    let (grid, asked, pieces) = (grid.0.clone(), Owned::new(asked)?, pieces.into_iter().map(piece).collect::<Vec<_>>());
    let findings = interruptible(py, move |interrupted| {
        let request = asked.request(interrupted);
        let found = if pieces.is_empty() {
            lawnpath::check(&grid, &request)
        } else {
            lawnpath::check_pieces(&grid, &pieces, &request)
        };
        found.map_err(refusal)
    });
    Ok(findings?.into_iter().map(|one| (name_of(one.violation), one.index, one.place, one.message)).collect())
}

#[pyfunction]
pub fn plan<'py>(
    py: Python<'py>,
    grid: &Grid,
    start: Position,
    goal: Position,
    tight_ends: bool,
    asked: Asked,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let (grid, asked, goals) = (grid.0.clone(), Owned::new(asked)?, [goal]);
    let way = interruptible(py, move |interrupted| {
        let planner =
            Job::new(start, &goals).planner(&grid, &asked.request(interrupted), tight_ends).map_err(refusal)?;
        planner.way(start, &goals, Search::AStar).map_err(|error| {
            let Some(passage) = planner.passage_between(start, &goals) else { return refusal(error) };
            let message = format!("{error}. The narrowest passage is {:.2} m wide", passage.width);
            Refused::new_err((message, name_of(error.status()), error.index(), passage.place))
        })
    });
    Ok(pairs(way?.poses).into_pyarray(py))
}

/// The name, the default and the description of each option.
#[pyfunction]
pub fn parameters() -> Vec<(&'static str, Option<String>, &'static str)> {
    Options::PARAMETERS.iter().map(|one| (one.name, Options::default().get(one.name), one.description)).collect()
}

fn options_from(texts: &HashMap<String, String>) -> PyResult<Options> {
    let mut options = Options::default();
    texts.iter().try_for_each(|(name, text)| options.set(name, text)).map_err(refusal)?;
    Ok(options)
}

fn pairs(positions: Vec<Position>) -> Array2<f64> {
    Array2::from(positions.into_iter().map(<[f64; 2]>::from).collect::<Vec<_>>())
}

fn positions(array: &PyReadonlyArray2<f64>) -> PyResult<Vec<Position>> {
    let array = array.as_array();
    if array.ncols() != 2 {
        return Err(PyValueError::new_err("positions must have two columns"));
    }
    Ok(array.rows().into_iter().map(|row| (row[0], row[1])).collect())
}
