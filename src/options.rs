//! The parameters of the rule, with their defaults and ranges.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::geometry::SLACK;
use crate::{Error, Grid, Status, limits};

/// How waypoints are chosen among the allowed legs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Strategy {
    /// From each waypoint, go to the farthest pose that an allowed leg reaches.
    #[default]
    Farthest,
    /// The least possible waypoints, and of such routes the shortest.
    Fewest,
}

impl FromStr for Strategy {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "farthest" => Ok(Self::Farthest),
            "fewest" => Ok(Self::Fewest),
            _ => Err(invalid(format!("{name:?} is not a strategy: use \"farthest\" or \"fewest\""))),
        }
    }
}

/// The parameters of [`thin`](crate::thin). Start from the defaults and set the fields that you need.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Options {
    /// Metres that shortcuts keep from blocked cells. At 0, a shortcut is judged by its cell line.
    pub clearance: f64,
    /// Refuse a route that passes nearer than this many metres to an occupied cell. At most `clearance`.
    pub min_clearance: f64,
    /// Cells of this value or more are blocked: 1 to 100. The default, 99, is Nav2's inscribed value.
    pub blocked_threshold: u8,
    /// Whether shortcuts may cross unknown cells.
    pub allow_unknown: bool,
    /// How much costlier than the poses it replaces a shortcut may be: 0 to 100, where 100 ignores costs.
    pub cost_tolerance: u8,
    /// Metres that a shortcut may stray from the poses it replaces, or 0 for no limit. It keeps mowing stripes.
    pub max_deviation: f64,
    /// How waypoints are chosen.
    pub strategy: Strategy,
    /// Metres between the poses of the dense output, or 0 for one cell.
    pub dense_spacing: f64,
    /// Seconds after which a valid but less thinned route is returned, or 0 for no limit.
    pub time_budget: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            clearance: 0.0,
            min_clearance: 0.0,
            blocked_threshold: 99,
            allow_unknown: false,
            cost_tolerance: 10,
            max_deviation: 0.0,
            strategy: Strategy::Farthest,
            dense_spacing: 0.0,
            time_budget: 0.0,
        }
    }
}

impl Options {
    /// Checks every range.
    ///
    /// # Errors
    /// [`Status::InvalidOptions`], naming the first option that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let amounts = [
            ("clearance", self.clearance),
            ("min_clearance", self.min_clearance),
            ("max_deviation", self.max_deviation),
            ("dense_spacing", self.dense_spacing),
            ("time_budget", self.time_budget),
        ];
        if let Some((name, value)) = amounts.iter().find(|(_, value)| !(value.is_finite() && *value >= 0.0)) {
            return Err(invalid(format!("{name} must be a finite number, 0 or more, not {value}")));
        }
        if !(1..=100).contains(&self.blocked_threshold) {
            return Err(invalid(format!("blocked_threshold must be 1 to 100, not {}", self.blocked_threshold)));
        }
        if self.cost_tolerance > 100 {
            return Err(invalid(format!("cost_tolerance must be 0 to 100, not {}", self.cost_tolerance)));
        }
        if self.min_clearance > self.clearance {
            let (least, usual) = (self.min_clearance, self.clearance);
            return Err(invalid(format!("min_clearance ({least}) must be at most clearance ({usual})")));
        }
        Ok(())
    }

    pub(crate) fn clearance_in_cells(&self, grid: &Grid) -> Result<f64, Error> {
        let (cells, limit) = (self.clearance / grid.resolution(), limits::CLEARANCE_CELLS);
        if cells > limit + SLACK {
            let message = format!("clearance {:?} m is over the limit of {limit} cells on this map", self.clearance);
            return Err(Error::new(Status::InvalidPlan, message));
        }
        Ok(cells)
    }
}

fn invalid(message: String) -> Error {
    Error::new(Status::InvalidOptions, message)
}
