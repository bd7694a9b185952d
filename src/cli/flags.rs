//! The flags that commands share: one for each option, made from their table, and those of a polygon garden.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::places::pair;
use crate::formats::{GardenOptions, geodesy};
use crate::request::Options;
use crate::setting::ParameterKind;

/// The options that say what an obstacle is. They are all that the planner reads.
const OBSTACLES: [&str; 4] = ["clearance", "blocked_threshold", "occupied_threshold", "allow_unknown"];

pub struct Flags<const ALL: bool>(pub Options);
pub type OptionFlags = Flags<true>;
pub type ObstacleFlags = Flags<false>;

impl<const ALL: bool> Args for Flags<ALL> {
    fn augment_args(command: Command) -> Command {
        let parameters = Options::PARAMETERS.iter().filter(|parameter| ALL || OBSTACLES.contains(&parameter.name));
        command.args(parameters.map(|parameter| {
            let flag = Arg::new(parameter.name)
                .long(parameter.name.replace('_', "-"))
                .value_name(parameter.value_name)
                .help(parameter.description.replace('`', ""))
                .help_heading(if OBSTACLES.contains(&parameter.name) { "Obstacles" } else { "Route" })
                .allow_negative_numbers(true)
                .default_value(Options::default().get(parameter.name).unwrap_or_default())
                .value_parser(|text: &str| Options::default().set(parameter.name, text).map(|()| text.to_owned()));
            match parameter.kind {
                ParameterKind::Switch => flag.num_args(0..=1).default_missing_value("true"),
                _ => flag,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> FromArgMatches for Flags<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Options::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for parameter in Options::PARAMETERS {
            if let Ok(Some(text)) = matches.try_get_one::<String>(parameter.name) {
                let invalid = |error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, error);
                self.0.set(parameter.name, text).map_err(invalid)?;
            }
        }
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Polygon gardens and GeoJSON")]
pub struct GardenFlags {
    /// The side of a cell [default: 0.05]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub resolution: Option<f64>,
    /// Grow the lawns by this much. Outlines recorded by driving can take half the body's width [default: one cell]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub margin: Option<f64>,
    /// The place of x 0, y 0 [default: the dock, or else the first corner]
    #[arg(long, value_name = "LAT,LON", value_parser = datum, allow_hyphen_values = true)]
    pub datum: Option<(f64, f64)>,
    /// Positions are in metres, not degrees
    #[arg(long, alias = "meters", conflicts_with = "datum")]
    pub metres: bool,
}

impl GardenFlags {
    pub fn options(&self) -> GardenOptions {
        let resolution = self.resolution.unwrap_or(GardenOptions::default().resolution);
        GardenOptions { resolution, margin: self.margin, datum: self.datum, metres: self.metres }
    }
}

pub fn datum(text: &str) -> Result<(f64, f64), &'static str> {
    let datum = pair(text).ok().filter(|&datum| geodesy::is_on_earth(datum));
    datum.ok_or("expected a latitude from -90 to 90 and a longitude from -180 to 180, such as 48.1,11.6")
}
