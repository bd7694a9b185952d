//! A flag for each option, made from their table, and the file that they win over.

use std::path::PathBuf;

use anyhow::Result;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::formats::{Parameters, read_parameters};
use crate::request::Options;
use crate::setting::ParameterKind;

/// The options that `plan` has flags for.
const FOR_PLANS: [&str; 8] = [
    "footprint",
    "robot_radius",
    "tracking_error",
    "clearance",
    "blocked_threshold",
    "occupied_threshold",
    "allow_unknown",
    "dock_approach",
];
/// The option with which each part of the help begins.
const HEADINGS: [(&str, &str); 6] = [
    ("footprint", "The robot"),
    ("clearance", "Obstacles"),
    ("plan_kind", "Mowing"),
    ("reversing", "Headings and the dock"),
    ("max_speed", "Timing"),
    ("move_waypoints", "The search"),
];

#[derive(Default)]
pub struct Flags<const ALL: bool> {
    pub file: Option<PathBuf>,
    /// The name and the text of each that was typed.
    given: Vec<(&'static str, String)>,
}
pub type OptionFlags = Flags<true>;
pub type ObstacleFlags = Flags<false>;

impl<const ALL: bool> Flags<ALL> {
    /// The file's parameters, with the flags over them.
    pub fn read(&self) -> Result<Parameters> {
        let mut parameters = self.file.as_ref().map(read_parameters).transpose()?.unwrap_or_default();
        self.given.iter().try_for_each(|(name, text)| parameters.set(name, text)).map_err(anyhow::Error::msg)?;
        parameters.options.validate()?;
        Ok(parameters)
    }
}

fn flag(name: &'static str) -> Arg {
    let check = move |text: &str| Parameters::default().set(name, text).map(|()| text.to_owned());
    Arg::new(name).long(name.replace('_', "-")).value_parser(check)
}

impl<const ALL: bool> Args for Flags<ALL> {
    fn augment_args(command: Command) -> Command {
        let file = Arg::new("params").long("params").value_name("FILE").value_parser(value_parser!(PathBuf));
        let help = "A YAML file of these settings and the garden's, flat or as the node reads it. Flags win";
        let (mut command, mut heading) = (command.arg(file.help(help).help_heading(None)), "");
        for parameter in Options::PARAMETERS {
            heading = HEADINGS.iter().find(|first| first.0 == parameter.name).map_or(heading, |first| first.1);
            let flag = flag(parameter.name)
                .value_name(parameter.value_name)
                .help(parameter.description.replace('`', ""))
                .help_heading(heading)
                .allow_negative_numbers(true)
                .default_value(Options::default().get(parameter.name).unwrap_or_default());
            if ALL || FOR_PLANS.contains(&parameter.name) {
                command = command.arg(match parameter.kind {
                    ParameterKind::Switch => flag.num_args(0..=1).default_missing_value("true"),
                    _ => flag,
                });
            }
        }
        let dock = flag("dock").value_name("X,Y,YAW").allow_hyphen_values(true).help_heading(HEADINGS[3].1);
        command.arg(dock.help("The robot's pose when it is docked [default: the garden's dock]"))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ALL: bool> FromArgMatches for Flags<ALL> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.file = matches.get_one("params").cloned();
        for name in Options::PARAMETERS.iter().map(|parameter| parameter.name).chain(["dock"]) {
            if let Ok(Some(text)) = matches.try_get_one::<String>(name)
                && matches.value_source(name) == Some(ValueSource::CommandLine)
            {
                self.given.push((name, text.clone()));
            }
        }
        Ok(())
    }
}
