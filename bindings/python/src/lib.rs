//! The native half of `pylawnpath`. It converts, calls and converts back; the Python half has the public names.

mod maps;
mod routes;
mod waiting;

use std::ffi::OsString;

use lawnpath::Error;
use pyo3::prelude::*;

type Position = (f64, f64);

pyo3::import_exception!(pylawnpath, Refused);
pyo3::import_exception!(pylawnpath, FileError);

/// Runs the `lawnpath` command, and gives its exit status.
#[pyfunction]
fn command(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| lawnpath::cli::run_words(words))
}

/// The word that the command's JSON has for a value.
fn name_of(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

fn refusal(error: Error) -> PyErr {
    Refused::new_err((error.to_string(), name_of(error.status()), error.index(), error.place()))
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::command;
    #[pymodule_export]
    use super::maps::{Grid, read_map, read_parameters, to_degrees};
    #[pymodule_export]
    use super::routes::{check, make_route, parameters, plan, route};
}
