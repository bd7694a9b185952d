//! The `lawnpath` command.

mod advice;
mod arguments;
mod check;
mod dispatch;
mod flags;
mod garden_flags;
mod logbook;
mod places;
mod placing;
mod plan;
mod print;
mod replay;
mod route;
mod route_flags;
mod search_bar;
mod shortcut;
mod site;
mod tables;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use crate::formats::{FileError, parse_file, parse_stream};
use arguments::{Arguments, Command, Format};

/// Whether a command that ran to its end had an answer.
#[derive(Clone, Copy)]
enum Ending {
    Done = 0,
    Refused = 1,
}

/// Runs the command that the process's arguments name.
#[must_use]
pub fn main() -> ExitCode {
    ExitCode::from(run_words(std::env::args_os()))
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run_words(words: impl IntoIterator<Item = OsString>) -> u8 {
    match run(&Arguments::from_words(words).command) {
        Ok(ending) => ending as u8,
        Err(error) => {
            print::message(format_args!("error: {error:#}"));
            2
        }
    }
}

fn run(command: &Command) -> Result<Ending> {
    match command {
        Command::Shortcut(arguments) => shortcut::run(arguments),
        Command::Route(arguments) => route::run(arguments),
        Command::Check(arguments) => check::run(arguments).or_else(|error| refuse(error, arguments.output.format)),
        Command::Plan(arguments) => plan::run(arguments).or_else(|error| refuse(error, arguments.output.format)),
        Command::Dispatch(arguments) => {
            dispatch::run(arguments).or_else(|error| refuse(error, arguments.output.format))
        }
        Command::Replay(arguments) => replay::run(arguments),
        Command::Generate(arguments) => {
            let grid = crate::planning::warehouse(arguments.rows, arguments.cols, arguments.seed, arguments.beds)?;
            print::result(|out| write!(out, "{grid}"))?;
            Ok(Ending::Done)
        }
    }
}

/// Input past a limit is refused, which is not the same as bad usage.
fn refuse(error: anyhow::Error, format: Format) -> Result<Ending> {
    let refusal = error.downcast::<crate::error::Error>()?;
    anyhow::ensure!(refusal.status() != crate::error::Status::InvalidOptions, refusal);
    print::message(format_args!("refused: {refusal}"));
    if format == Format::Json {
        let json = serde_json::json!({"status": refusal.status(), "message": refusal.to_string()});
        print::result(|out| writeln!(out, "{json}"))?;
    }
    Ok(Ending::Refused)
}

/// Parses a file, or standard input for `-`.
fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, FileError> {
    if path == Path::new("-") {
        parse_stream(Path::new("standard input"), std::io::stdin().lock(), parse)
    } else {
        parse_file(path, parse)
    }
}
