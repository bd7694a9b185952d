//! What became of a plan: the fields of `ShortcutReport.msg` and `Route.msg`, and of the command line's JSON.

use std::time::Duration;

use serde::Serialize;

use super::{Piece, Route, Skipped};
use crate::error::{Error, Status};
use crate::map::Grid;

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
    pub uncut_area: f64,
    pub skipped: Vec<Skipped>,
    /// `None` unless the route is timed.
    pub duration: Option<f64>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub is_moved: bool,
    /// What the summary says of a mowing route's grass.
    #[serde(skip)]
    grass_left: Option<String>,
}

impl Report {
    /// `grid` is the map on which to measure the least clearance.
    pub fn new(input_poses: usize, outcome: Result<&Route, &Error>, grid: Option<&Grid>, took: Duration) -> Self {
        let route = outcome.ok();
        Self {
            status: outcome.map_or_else(Error::status, |route| route.status),
            message: outcome.map_or_else(Error::to_string, Route::message),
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
            uncut_area: route.map_or(0.0, |route| route.uncut_area),
            skipped: route.map_or(vec![], |route| route.skipped.clone()),
            duration: route.and_then(Route::duration),
            warnings: route.iter().flat_map(|route| &route.warnings).map(ToString::to_string).collect(),
            is_moved: route.is_some_and(Route::is_moved),
            grass_left: route.and_then(Route::grass_left),
        }
    }

    /// One line for a person: the figures, or why there are none.
    pub fn summary(&self) -> String {
        let Self { input_poses, input_length, length, tight_legs, sharp_turns, least_clearance, .. } = self;
        if self.kept.is_empty() {
            return self.message.clone();
        }
        let figures = format!(
            "{} from {}, {input_length:.2} m to {length:.2} m, {tight_legs} tight, {}, least clearance {least_clearance:.2} m",
            count(self.pieces.len(), "piece"),
            count(*input_poses, "pose"),
            count(*sharp_turns, "sharp turn")
        );
        let more = self.grass_left.clone().into_iter().chain(self.duration.map(|seconds| format!("{seconds:.1} s")));
        more.fold(figures, |line, more| format!("{line}, {more}"))
    }
}

/// "1 pose", "2 poses".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
