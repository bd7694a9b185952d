//! A plan's poses placed on a grid, within the limits.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{DVec2, IVec2};

use super::poses::{cells_of, length_of, long_steps};
use super::{Request, Samples};
use crate::error::{Error, Status};
use crate::geometry::{Curve, Segment, least_by};
use crate::limits;
use crate::map::{Grid, Index, Thresholds};

/// Everything here is measured in cells, from the grid's corner and along its axes.
pub struct Path<'a> {
    pub request: &'a Request<'a>,
    pub grid: &'a Grid,
    pub thresholds: Thresholds,
    /// The blocked cells.
    pub index: Arc<Index>,
    pub points: Vec<DVec2>,
    pub cells: Vec<IVec2>,
    pub length: f64,
    /// The poses on a cell whose value is not 0.
    pub marked: Vec<usize>,
    /// The poses whose step begins or ends in a blocked cell, or goes further than to a neighbour. No other step's
    /// cell line can run into anything.
    pub rough_steps: Vec<usize>,
    samples: OnceCell<Samples>,
}

impl<'a> Path<'a> {
    pub fn new(grid: &'a Grid, request: &'a Request<'a>) -> Result<Self, Error> {
        let positions = request.plan;
        check_count(positions.len())?;
        check_columns(request)?;

        let (thresholds, placement) = (request.options.thresholds(grid), *grid.placement());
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
        Ok(Self {
            request,
            grid,
            thresholds,
            index,
            points,
            cells,
            length,
            marked,
            rough_steps,
            samples: OnceCell::new(),
        })
    }

    /// The last pose.
    pub fn goal(&self) -> usize {
        self.points.len() - 1
    }

    pub fn samples(&self) -> &Samples {
        self.samples.get_or_init(|| Samples::new(&self.points))
    }

    pub fn segment(&self, from: usize, to: usize) -> Segment {
        Segment { start: self.points[from], end: self.points[to] }
    }

    /// The point at a place, such as 2.5 for halfway from pose 2 to pose 3.
    pub fn point_at(&self, place: f64) -> DVec2 {
        let point = self.points[place as usize];
        self.points.get(place as usize + 1).map_or(point, |&next| point + (next - point) * place.fract())
    }

    /// The place between two poses that is nearest to a point.
    pub fn nearest_place(&self, point: DVec2, first: usize, last: usize) -> f64 {
        let on_step =
            |pose: usize| pose as f64 + Curve::line(self.points[pose], self.points[pose + 1]).nearest_to(point);
        least_by((first..last).map(on_step), |place| self.point_at(place).distance(point)).unwrap_or(last as f64)
    }

    pub fn in_cells(&self, metres: f64) -> f64 {
        metres / self.grid.resolution()
    }

    pub fn is_occupied(&self, cell: IVec2) -> bool {
        self.grid.contains(cell) && self.thresholds.is_occupied(self.grid.at(cell))
    }

    pub fn is_unknown(&self, cell: IVec2) -> bool {
        self.grid.contains(cell) && self.grid.at(cell) < 0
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

fn check_columns(request: &Request) -> Result<(), Error> {
    let poses = request.plan.len();
    let columns =
        [("headings", request.headings.len()), ("blade states", request.blade.len()), ("speeds", request.speeds.len())];
    if let Some((name, count)) = columns.into_iter().find(|column| ![0, poses].contains(&column.1)) {
        return Err(invalid(format!("the plan has {poses} poses, but {count} {name}")));
    }
    match request.mown.filter(|&(first, last)| first > last || last >= poses) {
        Some((first, last)) => Err(invalid(format!("the plan has no poses {first} to {last} to mow"))),
        None => Ok(()),
    }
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

pub(super) fn invalid(message: String) -> Error {
    Error::new(Status::InvalidPlan, message)
}
