//! What a route is held to: the options that are not about the robot, resolved and in cells.

use super::path::Path;
use super::{Robot, Strategy};
use crate::geometry::SLACK;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Clearance {
    /// The robot is a cell, and a shortcut is judged by its cell line.
    CellLine,
    /// The user's distance.
    Given(f64),
    /// The margin that the planner left. No part of the route touches an occupied cell, even where the plan does.
    Planners(f64),
}

impl Clearance {
    /// `margin` gives the planner's.
    pub(super) fn new(path: &Path, margin: impl FnOnce() -> f64) -> Self {
        let options = path.request.options;
        match options.clearance {
            Some(0.0) => Self::CellLine,
            Some(metres) => Self::Given(path.in_cells(metres)),
            None if !path.grid.is_placed() && options.min_clearance == 0.0 => Self::CellLine,
            None if !path.request.is_trusted => Self::Planners(path.in_cells(options.min_clearance).max(2.0 * SLACK)),
            None => Self::Planners(margin().max(path.in_cells(options.min_clearance)).max(2.0 * SLACK)),
        }
    }

    pub fn distance(self) -> f64 {
        match self {
            Self::CellLine => 0.0,
            Self::Given(cells) | Self::Planners(cells) => cells,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub clearance: Clearance,
    pub min_clearance: f64,
    /// `None` if costs are ignored.
    pub cost_tolerance: Option<i32>,
    pub max_deviation: Option<f64>,
    /// No more than `max_deviation`.
    pub stripe_tolerance: f64,
    pub max_detour: Option<f64>,
    pub docks_at_goal: bool,
    /// Whether the route is some of the plan's own poses, joined by lines. If not, it is moved.
    pub keeps_poses: bool,
    /// Whether a step may dip less than a cell into an occupied one. That is so if a moved route was asked for.
    pub forgives_dips: bool,
    pub strategy: Strategy,
}

impl Rules {
    /// `must_move` is whether the plan cannot be driven as it is, whatever the robot.
    pub(super) fn new(path: &Path, robot: &Robot, clearance: Clearance, is_at_dock: bool, must_move: bool) -> Self {
        let options = path.request.options;
        let limit = |metres: f64| (metres > 0.0).then(|| path.in_cells(metres));
        let max_deviation = limit(options.max_deviation);
        let is_moved = options.move_waypoints || robot.body.is_some() || robot.turning_radius > 0.0;
        Self {
            clearance,
            min_clearance: path.in_cells(options.min_clearance),
            cost_tolerance: Some(options.cost_tolerance.into()).filter(|&tolerance| tolerance < 100),
            max_deviation,
            stripe_tolerance: path.in_cells(options.stripe_tolerance).min(max_deviation.unwrap_or(f64::MAX)),
            max_detour: limit(options.max_detour),
            docks_at_goal: options.dock_at_goal.unwrap_or(is_at_dock),
            keeps_poses: !(must_move || is_moved),
            forgives_dips: is_moved,
            strategy: options.strategy,
        }
    }
}
