//! A plan placed on a grid, within the limits.

use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::poses::{cells_of, length_of, long_steps};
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
    /// The poses on a cell whose value is not 0.
    pub marked: Vec<usize>,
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
        let (length, cells) = (length_of(&points), cells_of(&points));
        let marked = grid.marked(&cells);
        // A plan that starts on the map and is not too long stays within the range of `cells_of`.
        let is_in_range = length <= limits::PLAN_CELLS && grid.cell_holding(points[0]).is_some();
        if !(is_in_range && marked.iter().all(|&pose| grid.contains(cells[pose]))) {
            let stray = points.iter().position(|&point| grid.cell_holding(point).is_none());
            return Err(stray.map_or_else(|| too_long(length), |pose| misplaced(grid, pose, positions[pose])));
        }
        let rough_steps = rough_steps(&index, &cells, &marked);
        let pins = Pins::new(request)?;
        let outline = options.outline()?.map(|outline| outline.map(|corner| corner / grid.resolution()));
        Ok(Self {
            request,
            options,
            grid,
            thresholds,
            index,
            points,
            cells,
            length,
            marked,
            rough_steps,
            pins,
            outline,
        })
    }

    /// Whether the route may leave the plan's poses.
    pub fn is_moved(&self) -> bool {
        self.options.move_waypoints || self.options.turning_radius > 0.0 || self.outline.is_some()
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

fn rough_steps(index: &Index, cells: &[IVec2], marked: &[usize]) -> Vec<usize> {
    let blocked = marked.iter().filter(|&&pose| index.is_blocked(cells[pose]));
    let mut poses = long_steps(cells);
    poses.extend(blocked.flat_map(|&pose| [pose, pose + 1]).filter(|pose| (1..cells.len()).contains(pose)));
    poses.sort_unstable();
    poses.dedup();
    poses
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

fn too_long(length: f64) -> Error {
    invalid(format!("the plan is {length:.0} cells long, over the limit of {}. Send it in parts", limits::PLAN_CELLS))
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
