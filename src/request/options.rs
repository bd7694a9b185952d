//! The one table of options, as users write them. [`Robot`](super::Robot) and [`Rules`](super::Rules) say what they mean.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::footprint;
use crate::error::{Error, Status};
use crate::geometry::Polygon;
use crate::setting::{AMOUNT, AUTO, Parameter, RATE, Table, settings, values};

/// Declares an option that is one of two words.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $noun:literal: $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(word: &str) -> Result<Self, Error> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(invalid(format!("{word:?} is not {}: use {}", $noun, [$(stringify!($word)),+].join(" or ")))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)+ })
            }
        }

        values! { $name: Text; }
    };
}

choice! {
    /// How waypoints are chosen among the allowed legs.
    Strategy, "a strategy":
    /// From each waypoint, go to the farthest pose that an allowed leg reaches.
    Farthest = "farthest",
    /// The least possible waypoints, and of such routes the shortest.
    Fewest = "fewest"
}

choice! {
    /// What a plan is for.
    PlanKind, "a kind of plan":
    /// To get from its start to its goal. Any shortcut will do.
    Transit = "transit",
    /// To cut the grass under it. Its stripes are held.
    Mowing = "mowing"
}

settings! {
    /// The parameters of a route. Start from the defaults and set the fields that you need. `None` means "work it out".
    ///
    /// It deserializes from a map of the same names, in which `auto` is `None`. An unknown name is an error.
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[non_exhaustive]
    pub struct Options {
        /// The body's corners in metres from the turning centre, x forward, such as
        /// `[[0.5, 0.2], [0.5, -0.2], [-0.1, -0.2], [-0.1, 0.2]]`. Empty for none.
        footprint: String = String::new(), "CORNERS", None;
        /// The radius of a round body, in metres. `footprint` wins over it.
        robot_radius: Option<f64> = None, "METRES", AMOUNT;
        /// Corners become arcs of this many metres or more where there is room. 0 turns on the spot.
        turning_radius: f64 = 0.0, "METRES", AMOUNT;
        /// Never turn tighter than this many metres. At most `turning_radius`, if that is given.
        min_turning_radius: f64 = 0.0, "METRES", AMOUNT;
        /// Whether the route may add backward moves of its own, in turns.
        allow_reverse: bool = false, "BOOL", None;
        /// Metres that the body must keep from obstacles. Unset: 0.1 wherever there is room.
        tracking_error: Option<f64> = None, "METRES", AMOUNT;

        /// Metres that the route keeps from blocked cells. Unset: as many as the plan does, up to 0.5. At 0, a shortcut
        /// is judged by its cell line.
        clearance: Option<f64> = None, "METRES", AMOUNT;
        /// Refuse a plan that passes nearer than this many metres to an occupied cell. At most `clearance`.
        min_clearance: f64 = 0.0, "METRES", AMOUNT;
        /// Cells of this value or more are occupied. Unset: 100 on a costmap, and 65 on a map of probabilities.
        occupied_threshold: Option<u8> = None, "1..100", Some((1.0, 100.0));
        /// Cells of this value or more are blocked. 99 is Nav2's inscribed value.
        blocked_threshold: u8 = 99, "1..100", Some((1.0, 100.0));
        /// Whether the route may cross unknown cells, near where the plan does.
        allow_unknown: bool = false, "BOOL", None;
        /// How much costlier than the poses it replaces a shortcut may be. 100 ignores costs.
        cost_tolerance: u8 = 10, "0..100", Some((0.0, 100.0));

        /// `transit` thins the whole plan, and `mowing` holds all of it. Unset: each part is taken for what it is.
        plan_kind: Option<PlanKind> = None, "transit|mowing", None;
        /// Metres that the route may be from a stripe, outside turns and detours.
        stripe_tolerance: f64 = 0.02, "METRES", AMOUNT;
        /// The blade's width in metres. Unset: the spacing of the plan's stripes.
        cut_width: Option<f64> = None, "METRES", RATE;
        /// Metres that the route may leave the plan to get round something that blocks it. At 0 such a plan is refused.
        max_detour: f64 = 0.0, "METRES", AMOUNT;
        /// Metres that the route may stray from the plan anywhere, turns included, or 0 for no limit.
        max_deviation: f64 = 0.0, "METRES", AMOUNT;

        /// Drive backwards where the plan moves against its headings. Unset: on if the headings lie along the steps.
        reversing: Option<bool> = None, "BOOL", None;
        /// Start at the heading of the plan's first pose. Unset: on if the plan reverses, or the robot cannot turn on
        /// the spot.
        keep_start_heading: Option<bool> = None, "BOOL", None;
        /// End at the heading of the plan's last pose. Unset: as for `keep_start_heading`.
        keep_goal_heading: Option<bool> = None, "BOOL", None;
        /// Whether the body may touch the cells at the goal. Unset: only if the goal is a garden's dock.
        dock_at_goal: Option<bool> = None, "BOOL", None;
        /// Metres driven straight into a dock that has no path, and straight back out.
        dock_approach: f64 = 0.8, "METRES", Some((0.0, 100.0));

        /// Metres a second. With it, the route is timed.
        max_speed: Option<f64> = None, "M/S", RATE;
        /// Metres a second, backwards. Unset: half of `max_speed`.
        max_reverse_speed: Option<f64> = None, "M/S", RATE;
        /// Metres a second squared, along the route. It limits braking too.
        max_acceleration: f64 = 0.5, "M/S2", RATE;
        /// Radians a second, on arcs and on the spot.
        max_yaw_rate: f64 = 1.0, "RAD/S", RATE;

        /// Let the route leave the plan's poses, to gain clearance and lose corners. A body or a radius implies this.
        move_waypoints: bool = false, "BOOL", None;
        /// `farthest` goes as far as possible each time. `fewest` finds the least possible waypoints.
        strategy: Strategy = Strategy::Farthest, "farthest|fewest", None;
        /// Metres between the poses of the dense output, or 0 for one cell.
        dense_spacing: f64 = 0.0, "METRES", AMOUNT;
        /// Seconds after which a valid but less finished route is returned, or 0 for no limit. Unset: no limit, but in
        /// the node and the plugin 1 s, and 1 s more for each 200 m of mowing.
        time_budget: Option<f64> = None, "SECONDS", AMOUNT;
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

    /// Sets an option from text, such as `0.2`, `true` or `auto`. [`validate`](Self::validate) checks the range.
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
        self.checked_outline().map(drop)
    }

    /// Validates the options, and gives the footprint in metres, so that it is parsed once.
    pub(super) fn checked_outline(&self) -> Result<Option<Polygon>, Error> {
        self.check_ranges().map_err(invalid)?;
        let pairs = [
            ("clearance", self.min_clearance, self.clearance),
            ("turning_radius", self.min_turning_radius, Some(self.turning_radius).filter(|&radius| radius > 0.0)),
        ];
        for (name, least, usual) in pairs {
            if let Some(usual) = usual.filter(|&usual| least > usual) {
                return Err(invalid(format!("min_{name} ({least}) must be at most {name} ({usual})")));
            }
        }
        if self.footprint.is_empty() { Ok(None) } else { footprint::parse(&self.footprint).map_err(invalid) }
    }
}

/// A value as a file has it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, true or false, text, or a list of corners")]
enum Written {
    Switch(bool),
    Number(f64),
    Text(String),
    Corners(Vec<[f64; 2]>),
}

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut options = Self::default();
        for (name, value) in BTreeMap::<String, Option<Written>>::deserialize(deserializer)? {
            let text = value.map_or(AUTO.to_owned(), |value| match value {
                Written::Switch(is_on) => is_on.to_string(),
                Written::Number(number) => number.to_string(),
                Written::Text(text) => text,
                Written::Corners(corners) => format!("{corners:?}"),
            });
            options.set(&name, &text).map_err(de::Error::custom)?;
        }
        Ok(options)
    }
}

fn invalid(message: String) -> Error {
    Error::new(Status::InvalidOptions, message)
}
