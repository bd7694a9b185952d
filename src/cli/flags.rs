//! A flag for each option, made from their table.

use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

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
