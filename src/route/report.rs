//! What became of a plan: the fields of `ShortcutReport.msg` and `Route.msg`, and of the command line's JSON.

use std::time::Duration;

use serde::Serialize;

use super::{Piece, Thinned};
use crate::error::{Error, Status};
use crate::map::Grid;
use crate::request::Options;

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
    pub pieces: Vec<Piece>,
    pub sharp_turns: usize,
    pub least_clearance: f64,
    pub turning: f64,
    /// Whether the options ask for more than a thinned plan. Scripts read the summary of one that is only thinned.
    #[serde(skip)]
    is_shaped: bool,
}

impl Report {
    /// `grid` is the map on which to measure the least clearance.
    pub fn new(
        input_poses: usize,
        outcome: Result<&Thinned, &Error>,
        options: &Options,
        grid: Option<&Grid>,
        took: Duration,
    ) -> Self {
        let route = outcome.ok();
        Self {
            status: outcome.map_or_else(Error::status, |route| route.status),
            message: outcome.map_or_else(Error::to_string, Thinned::warning),
            fault_index: outcome.err().and_then(Error::index).map_or(-1, |index| index as i32),
            input_poses,
            kept: route.map_or(vec![], |route| route.kept.clone()),
            input_length: route.map_or(0.0, |route| route.input_length),
            length: route.map_or(0.0, |route| route.length),
            tight_legs: route.map_or(0, |route| route.tight_legs.len()),
            max_deviation: route.map_or(0.0, |route| route.max_deviation),
            compute_time: took.as_secs_f64(),
            pieces: route.map_or(vec![], |route| route.pieces.clone()),
            sharp_turns: route.map_or(0, |route| route.sharp_turns),
            least_clearance: route.zip(grid).map_or(0.0, |(route, grid)| route.least_clearance(grid)),
            turning: route.map_or(0.0, |route| route.turning),
            is_shaped: options.is_moved()
                || options.reversing
                || options.keep_start_heading
                || options.keep_goal_heading
                || route.is_some_and(|route| !route.pinned().is_empty()),
        }
    }

    /// One line for a person: the figures, or why there are none.
    pub fn summary(&self) -> String {
        let Self { input_poses, input_length, length, tight_legs, sharp_turns, least_clearance, .. } = self;
        let lengths = format!("{input_length:.2} m to {length:.2} m, {tight_legs} tight");
        match self.kept.len() {
            0 => self.message.clone(),
            kept if !self.is_shaped => format!("kept {kept} of {input_poses} poses, {lengths}"),
            _ => format!(
                "{} from {}, {lengths}, {}, least clearance {least_clearance:.2} m",
                count(self.pieces.len(), "piece"),
                count(*input_poses, "pose"),
                count(*sharp_turns, "sharp turn")
            ),
        }
    }
}

/// "1 pose", "2 poses".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
