//! A route placed on a grid, within the limits.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use crate::geometry::Segment;
use crate::map::{Blocking, Index};
use crate::{Error, Grid, Options, Status, limits};

pub struct Route<'a> {
    pub grid: &'a Grid,
    pub index: Arc<Index>,
    /// The poses, measured in cells from the grid's corner.
    pub points: Vec<DVec2>,
    pub cells: Vec<IVec2>,
    /// In cells.
    pub length: f64,
}

impl<'a> Route<'a> {
    pub fn new(grid: &'a Grid, positions: &[(f64, f64)], options: &Options) -> Result<Self, Error> {
        check_count(positions.len())?;
        options.clearance_in_cells(grid)?;

        let points: Vec<_> = positions.iter().map(|&position| grid.placement().to_cells(position)).collect();
        let mut cells = Vec::with_capacity(points.len());
        for (pose, &point) in points.iter().enumerate() {
            cells.push(grid.cell_holding(point).ok_or_else(|| misplaced(grid, pose, positions[pose]))?);
        }
        let length = points.windows(2).map(|step| step[0].distance(step[1])).fold(0.0, |sum, step| sum + step);
        if length > limits::ROUTE_CELLS {
            return Err(invalid(format!(
                "the plan is {length:.0} cells long, over the limit of {}. Send it in parts",
                limits::ROUTE_CELLS
            )));
        }
        Ok(Self { grid, index: grid.index(Blocking::of(options)), points, cells, length })
    }

    pub fn leg(&self, from: usize, to: usize) -> Segment {
        Segment { start: self.points[from], end: self.points[to] }
    }
}

pub fn check_count(poses: usize) -> Result<(), Error> {
    match poses {
        0 => Err(Error::new(Status::EmptyPlan, "the plan is empty: there is no pose at index 0")),
        1..=limits::POSES => Ok(()),
        _ => Err(invalid(format!("the plan has {poses} poses, over the limit of {}. Send it in parts", limits::POSES))),
    }
}

/// A position as messages show it: to the millimetre, unless it is absurdly large.
pub fn show((x, y): (f64, f64)) -> String {
    let number = |value: f64| {
        if value.abs() < 1e9 { format!("{}", (value * 1e3).round() / 1e3 + 0.0) } else { format!("{value:e}") }
    };
    format!("(x {}, y {})", number(x), number(y))
}

fn misplaced(grid: &Grid, pose: usize, position: (f64, f64)) -> Error {
    let at = show(position);
    if !DVec2::from(position).is_finite() {
        return invalid(format!("pose {pose} at {at} is not finite. Check the planner")).at_index(pose);
    }
    let [near, far] = [DVec2::ZERO, grid.size().as_dvec2()].map(|corner| show(grid.placement().to_world(corner)));
    let message = format!(
        "pose {pose} at {at} is off the map, whose corners are {near} and {far}. Check the plan's frame and units"
    );
    Error::new(Status::OffMap, message).at_index(pose).at_place(position)
}

fn invalid(message: String) -> Error {
    Error::new(Status::InvalidPlan, message)
}
