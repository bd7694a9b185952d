//! A plan placed on a grid, within the limits.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::{Options, Pins, Request};
use crate::error::{Error, Status};
use crate::geometry::{Polygon, Segment, direction};
use crate::limits;
use crate::map::{Grid, Index, Thresholds};

/// Everything here is measured in cells, from the grid's corner and along its axes.
pub struct Plan<'a> {
    pub request: &'a Request<'a>,
    pub options: &'a Options,
    pub grid: &'a Grid,
    pub thresholds: Thresholds,
    /// The blocked cells.
    pub index: Arc<Index>,
    pub points: Vec<DVec2>,
    pub cells: Vec<IVec2>,
    pub length: f64,
    /// The poses whose step begins or ends in a blocked cell, or goes further than to a neighbour. No other step
    /// can run into anything.
    pub rough_steps: Vec<usize>,
    pub pins: Pins,
    /// The footprint, with x forward.
    pub outline: Option<Polygon>,
}

impl<'a> Plan<'a> {
    pub fn new(grid: &'a Grid, request: &'a Request<'a>) -> Result<Self, Error> {
        let (positions, options) = (request.plan, request.options);
        check_count(positions.len())?;
        options.check_limits(grid)?;
        check_headings(request)?;

        let (thresholds, placement) = (options.thresholds(), *grid.placement());
        let index = grid.index(thresholds.blocking());
        let points: Vec<_> = positions.iter().map(|&position| placement.to_cells(position)).collect();
        let cells = grid.cells_holding(&points).map_err(|pose| misplaced(grid, pose, positions[pose]))?;
        let length = points.windows(2).map(|step| step[0].distance(step[1])).fold(0.0, |sum, step| sum + step);
        let rough_steps = rough_steps(&index, &cells);
        if length > limits::PLAN_CELLS {
            return Err(invalid(format!(
                "the plan is {length:.0} cells long, over the limit of {}. Send it in parts",
                limits::PLAN_CELLS
            )));
        }
        let pins = Pins::new(request)?;
        let outline = options.outline()?.map(|outline| outline.map(|corner| corner / grid.resolution()));
        Ok(Self { request, options, grid, thresholds, index, points, cells, length, rough_steps, pins, outline })
    }

    /// The last pose.
    pub fn goal(&self) -> usize {
        self.points.len() - 1
    }

    pub fn segment(&self, from: usize, to: usize) -> Segment {
        Segment { start: self.points[from], end: self.points[to] }
    }

    pub fn in_cells(&self, metres: f64) -> f64 {
        metres / self.grid.resolution()
    }

    pub fn is_occupied(&self, cell: IVec2) -> bool {
        self.grid.contains(cell) && self.thresholds.is_occupied(self.grid.at(cell))
    }

    /// The way that the body faces at a pose, if the plan has headings.
    pub fn heading(&self, pose: usize) -> Option<DVec2> {
        self.request.headings.get(pose).map(|&yaw| self.grid.placement().turn_to_cells(direction(yaw)))
    }

    /// A point as messages show it.
    pub fn show(&self, point: DVec2) -> String {
        show(self.grid.placement().to_world(point))
    }
}

#[inline(never)]
#[expect(clippy::needless_bitwise_bool, reason = "with no branch the loop is vectorised")]
fn rough_steps(index: &Index, cells: &[IVec2]) -> Vec<usize> {
    let is_long = |(from, to): (&IVec2, &IVec2)| ((to.x - from.x + 1) as u32 > 2) | ((to.y - from.y + 1) as u32 > 2);
    // Most plans have none, which two plain loops show more quickly than the search for them.
    if !cells.iter().zip(&cells[1..]).fold(false, |any, step| any | is_long(step))
        && !cells.iter().any(|&cell| index.is_blocked(cell))
    {
        return Vec::new();
    }
    let is_rough = |from: &IVec2, to: &IVec2| is_long((from, to)) || index.is_blocked(*from) || index.is_blocked(*to);
    (1..cells.len()).filter(|&pose| is_rough(&cells[pose - 1], &cells[pose])).collect()
}

fn check_headings(request: &Request) -> Result<(), Error> {
    let (options, headings, poses) = (request.options, request.headings, request.plan.len());
    let readers = [
        ("reversing", options.reversing, 0..poses),
        ("keep_start_heading", options.keep_start_heading, 0..1),
        ("keep_goal_heading", options.keep_goal_heading, poses - 1..poses),
    ];
    if !headings.is_empty() && headings.len() != poses {
        return Err(invalid(format!("the plan has {poses} poses, but {} headings", headings.len())));
    }
    for (name, _, mut read) in readers.into_iter().filter(|reader| reader.1) {
        if headings.is_empty() {
            return Err(invalid(format!("{name} needs the plan's headings, and it has none. Give each pose a yaw")));
        }
        if let Some(pose) = read.find(|&pose| !headings[pose].is_finite()) {
            return Err(invalid(format!("{name} needs the heading of pose {pose}, which has none")).at_index(pose));
        }
    }
    Ok(())
}

pub fn check_count(poses: usize) -> Result<(), Error> {
    match poses {
        0 => Err(Error::new(Status::EmptyPlan, "the plan is empty: there is no pose at index 0")),
        1..=limits::POSES => Ok(()),
        _ => Err(invalid(format!("the plan is over the limit of {} poses. Send it in parts", limits::POSES))),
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
