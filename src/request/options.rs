//! The one table of options, with their defaults and ranges.

use std::fmt;
use std::str::FromStr;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::footprint;
use crate::error::{Error, Status};
use crate::geometry::{Polygon, SLACK};
use crate::limits;
use crate::map::{Grid, Thresholds};
use crate::setting::{AMOUNT, Parameter, ParameterKind, Table, Value, settings};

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

impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Fewest { "fewest" } else { "farthest" })
    }
}

impl Value for Strategy {
    const KIND: ParameterKind = ParameterKind::Text;
}

settings! {
    /// The parameters of [`thin`](crate::thin()). Start from the defaults and set the fields that you need.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    #[non_exhaustive]
    pub struct Options {
        /// Metres that the route keeps from blocked cells. At 0, a shortcut is judged by its cell line.
        clearance: f64 = 0.0, "METRES", AMOUNT;
        /// Refuse a plan that passes nearer than this many metres to an occupied cell. At most `clearance`.
        min_clearance: f64 = 0.0, "METRES", AMOUNT;
        /// Cells of this value or more are blocked. 99 is Nav2's inscribed value.
        blocked_threshold: u8 = 99, "1..100", Some((1.0, 100.0));
        /// Whether the route may cross unknown cells.
        allow_unknown: bool = false, "BOOL", None;
        /// How much costlier than the poses it replaces a shortcut may be. 100 ignores costs.
        cost_tolerance: u8 = 10, "0..100", Some((0.0, 100.0));
        /// Metres that the route may stray from the plan, or 0 for no limit. It keeps mowing stripes.
        max_deviation: f64 = 0.0, "METRES", AMOUNT;
        /// `farthest` goes as far as possible each time. `fewest` finds the least possible waypoints.
        strategy: Strategy = Strategy::Farthest, "farthest|fewest", None;
        /// Metres between the poses of the dense output, or 0 for one cell.
        dense_spacing: f64 = 0.0, "METRES", AMOUNT;
        /// Seconds after which a valid but less finished route is returned, or 0 for no limit.
        time_budget: f64 = 0.0, "SECONDS", AMOUNT;
        /// Cells of this value or more are occupied, and so blocked. About 65 suits Cartographer.
        occupied_threshold: u8 = 100, "1..100", Some((1.0, 100.0));
        /// Let the route leave the plan's poses, to gain clearance and lose corners.
        /// `turning_radius` and `footprint` imply this.
        move_waypoints: bool = false, "BOOL", None;
        /// Corners become arcs of this many metres or more where there is room. 0 turns on the spot.
        turning_radius: f64 = 0.0, "METRES", AMOUNT;
        /// The body's corners in metres from the turning centre, x forward, such as
        /// `[[0.5, 0.2], [0.5, -0.2], [-0.1, -0.2], [-0.1, 0.2]]`. Empty for none.
        footprint: String = String::new(), "CORNERS", None;
        /// Refuse a plan rather than turn tighter than this many metres. At most `turning_radius`.
        min_turning_radius: f64 = 0.0, "METRES", AMOUNT;
        /// Drive backwards where the plan moves against its headings, and keep each cusp.
        reversing: bool = false, "BOOL", None;
        /// Start at the heading of the plan's first pose.
        keep_start_heading: bool = false, "BOOL", None;
        /// End at the heading of the plan's last pose.
        keep_goal_heading: bool = false, "BOOL", None;
    }
}

impl Options {
    /// Every option, for programs that offer them all.
    pub const PARAMETERS: &[Parameter] = <Self as Table>::PARAMETERS;

    /// An option's value as text, or `None` if there is no option of that name.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<String> {
        self.read(name)
    }

    /// Sets an option from text, such as `0.2` or `true`. [`validate`](Self::validate) checks the range.
    ///
    /// # Errors
    /// [`Status::InvalidOptions`] if there is no such option, or the text is not of its type.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        self.write(name, value).unwrap_or_else(|| Err(format!("there is no option {name:?}"))).map_err(invalid)
    }

    /// Checks every range.
    ///
    /// # Errors
    /// [`Status::InvalidOptions`], naming the first option that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.check_ranges().map_err(invalid)?;
        let pairs = [
            ("clearance", self.min_clearance, self.clearance),
            ("turning_radius", self.min_turning_radius, self.turning_radius),
        ];
        if let Some((name, least, usual)) = pairs.into_iter().find(|pair| pair.1 > pair.2) {
            return Err(invalid(format!("min_{name} ({least}) must be at most {name} ({usual})")));
        }
        self.outline().map(drop)
    }

    /// Checks the limits that depend on the size of a cell.
    pub(crate) fn check_limits(&self, grid: &Grid) -> Result<(), Error> {
        let span = |(low, high): (DVec2, DVec2)| (high.max(DVec2::ZERO) - low.min(DVec2::ZERO)).max_element();
        let sizes = [
            ("clearance", self.clearance, limits::CLEARANCE_CELLS),
            ("turning_radius", self.turning_radius, limits::TURNING_RADIUS_CELLS),
            ("a footprint of", self.outline()?.map_or(0.0, |outline| span(outline.bounds())), limits::FOOTPRINT_CELLS),
        ];
        match sizes.into_iter().find(|size| size.1 > (size.2 + SLACK) * grid.resolution()) {
            None => Ok(()),
            Some((name, metres, limit)) => {
                let message = format!("{name} {metres:?} m is over the limit of {limit} cells on this map");
                Err(Error::new(Status::InvalidPlan, message))
            }
        }
    }

    /// Takes options that have been validated.
    pub(crate) fn thresholds(&self) -> Thresholds {
        let (occupied, blocked) = (self.occupied_threshold as i8, self.blocked_threshold as i8);
        Thresholds { occupied, blocked, allow_unknown: self.allow_unknown }
    }

    /// The footprint, in metres.
    pub(crate) fn outline(&self) -> Result<Option<Polygon>, Error> {
        if self.footprint.is_empty() { Ok(None) } else { footprint::parse(&self.footprint).map_err(invalid) }
    }

    /// Whether the route may leave the plan's poses.
    pub(crate) fn is_moved(&self) -> bool {
        self.move_waypoints || self.turning_radius > 0.0 || self.has_footprint()
    }

    pub(crate) fn has_footprint(&self) -> bool {
        self.outline().is_ok_and(|outline| outline.is_some())
    }
}

fn invalid(message: String) -> Error {
    Error::new(Status::InvalidOptions, message)
}
