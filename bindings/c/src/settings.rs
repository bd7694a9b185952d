//! The plugin's parameters. What the user leaves unset comes from the costmap, and from the planner that is wrapped.

use lawnpath::{Options, ParameterKind, PlanKind};

use crate::types::{Corner, Kind};

const AUTO: &str = "auto";
/// The options that have a plain default in the library, and that the plugin works out.
const DERIVED: [&str; 2] = ["turning_radius", "min_turning_radius"];
/// The wrapped planner's own parameters that say how the robot moves.
const PLANNERS: [&str; 3] = ["minimum_turning_radius", "motion_model_for_search", "use_final_approach_orientation"];
/// The radius of a corner, in widths of the body. A controller slows for a tighter one, and a wider one seldom fits.
const RADIUS_IN_WIDTHS: f64 = 1.75;

/// One parameter of the plugin.
pub struct Listed {
    pub name: &'static str,
    pub description: String,
    pub kind: Kind,
    /// `None` for one of the planner's.
    pub default: Option<String>,
}

pub fn list() -> Vec<Listed> {
    let ours = Options::PARAMETERS.iter().map(|one| {
        let is_derived = DERIVED.contains(&one.name);
        let kind = match one.kind {
            _ if one.may_be_unset || is_derived => Kind::Text,
            ParameterKind::Switch => Kind::Switch,
            ParameterKind::Integer => Kind::Integer,
            ParameterKind::Number => Kind::Number,
            _ => Kind::Text,
        };
        let default = if is_derived { Some(AUTO.to_owned()) } else { defaults().get(one.name) };
        Listed { name: one.name, description: one.description.replace('`', ""), kind, default }
    });
    let planners = PLANNERS.map(|name| Listed { name, description: String::new(), kind: Kind::Text, default: None });
    ours.chain(planners).collect()
}

/// A planner's poses are only a means to the route, and its plan is always a transit.
fn defaults() -> Options {
    let mut options = Options::default();
    (options.move_waypoints, options.plan_kind) = (true, Some(PlanKind::Transit));
    options
}

/// The body, as the costmap has it.
#[derive(Clone, Copy)]
pub struct Footprint<'a> {
    pub corners: &'a [Corner],
    /// Whether the corners only stand for a radius.
    pub is_round: bool,
}

/// The parameters, with nothing left for the plugin to work out.
pub struct Settings {
    pub options: Options,
    /// Whether the robot is to stop as it arrives, whatever the goal's orientation.
    pub ends_as_it_arrives: bool,
}

impl Settings {
    pub fn new(values: &[(&str, &str)], footprint: Footprint) -> Result<Self, String> {
        let given = |name: &str| values.iter().rfind(|one| one.0 == name).map(|one| one.1).filter(|&text| text != AUTO);
        let mut options = defaults();
        for &(name, value) in values {
            if !(PLANNERS.contains(&name) || DERIVED.contains(&name) && value == AUTO) {
                options.set(name, value).map_err(|error| error.to_string())?;
            }
        }
        if options.footprint.is_empty() && options.robot_radius.is_none() {
            footprint.give_to(&mut options);
        }

        let ends_as_it_arrives = given("use_final_approach_orientation") == Some("true");
        if let Some(radius) = given("minimum_turning_radius").filter(|_| given("min_turning_radius").is_none()) {
            options.set("min_turning_radius", radius).map_err(|error| error.to_string())?;
            options.keep_goal_heading.get_or_insert(!ends_as_it_arrives);
        }
        // Its headings can all be zero, and still say that the robot backs up.
        if given("motion_model_for_search") == Some("REEDS_SHEPP") {
            options.reversing.get_or_insert(true);
        }
        if given("turning_radius").is_none() {
            // A planner that has a radius has left room for that one, and for no wider.
            let usual = RADIUS_IN_WIDTHS * footprint.width();
            options.turning_radius = if options.min_turning_radius > 0.0 { options.min_turning_radius } else { usual };
        }
        options.validate().map_err(|error| error.to_string())?;
        let ends_as_it_arrives = ends_as_it_arrives && options.keep_goal_heading != Some(true);
        Ok(Self { options, ends_as_it_arrives })
    }
}

impl Footprint<'_> {
    fn give_to(self, options: &mut Options) {
        if self.is_round {
            // Nav2 pads each corner along both axes, so only the nearest are as far out as the padded radius.
            options.robot_radius = self.corners.iter().map(|corner| corner.x.hypot(corner.y)).reduce(f64::min);
        } else {
            let corners: Vec<_> = self.corners.iter().map(|corner| [corner.x, corner.y]).collect();
            options.footprint = format!("{corners:?}");
        }
    }

    fn width(self) -> f64 {
        2.0 * self.corners.iter().map(|corner| corner.y.abs()).fold(0.0, f64::max)
    }
}
