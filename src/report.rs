//! What became of a plan: the fields of `ShortcutReport.msg`, and of the command line's JSON.

use std::time::Duration;

use serde::Serialize;

use crate::{Error, Status, Thinned};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    pub status: Status,
    pub message: String,
    pub fault_index: i32,
    pub input_poses: usize,
    pub kept: Vec<usize>,
    pub input_length: f64,
    pub length: f64,
    pub tight_legs: usize,
    pub max_deviation: f64,
    pub compute_time: f64,
}

impl Report {
    pub fn new(input_poses: usize, outcome: &Result<Thinned, Error>, took: Duration) -> Self {
        let (thinned, error) = (outcome.as_ref().ok(), outcome.as_ref().err());
        Self {
            status: outcome.as_ref().map_or_else(Error::status, |thinned| thinned.status),
            message: outcome.as_ref().map_or_else(Error::to_string, Thinned::warning),
            fault_index: error.and_then(Error::index).map_or(-1, |index| index as i32),
            input_poses,
            kept: thinned.map_or(vec![], |thinned| thinned.kept.clone()),
            input_length: thinned.map_or(0.0, |thinned| thinned.input_length),
            length: thinned.map_or(0.0, |thinned| thinned.length),
            tight_legs: thinned.map_or(0, |thinned| thinned.tight_legs.len()),
            max_deviation: thinned.map_or(0.0, |thinned| thinned.max_deviation),
            compute_time: took.as_secs_f64(),
        }
    }

    /// One line for a person: the figures, or why there are none.
    pub fn summary(&self) -> String {
        let Self { input_poses, input_length, length, tight_legs, .. } = self;
        match self.kept.len() {
            0 => self.message.clone(),
            kept => {
                format!("kept {kept} of {input_poses} poses, {input_length:.2} m to {length:.2} m, {tight_legs} tight")
            }
        }
    }
}
