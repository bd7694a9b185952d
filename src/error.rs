//! Why something was refused: a code for programs, and a sentence for people.

use serde::Serialize;

/// How a request ended. It serializes as its name in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The route was made.
    Ok,
    /// The time budget ran out. The route is valid, but less thinned than it could be.
    TimedOut,
    /// The plan has no poses.
    EmptyPlan,
    /// No map has arrived yet.
    NoMap,
    /// The map is malformed or too large.
    InvalidMap,
    /// The plan is malformed or too large.
    InvalidPlan,
    /// A pose lies outside the map.
    OffMap,
    /// The plan itself runs into an obstacle, or too near one, or the body or its turns do not fit.
    Blocked,
    /// Nothing links the plan's frame to the map's.
    NoTransform,
    /// An option is out of range.
    InvalidOptions,
    /// No route leads to any of the goals.
    Unreachable,
}

/// A refusal. It displays as a sentence that gives the cause, the place and what to try.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    status: Status,
    message: String,
    index: Option<usize>,
    place: Option<(f64, f64)>,
    is_out_of_time: bool,
}

impl Error {
    pub(crate) fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), index: None, place: None, is_out_of_time: false }
    }

    pub(crate) fn at_index(self, index: usize) -> Self {
        Self { index: Some(index), ..self }
    }

    pub(crate) fn at_place(self, place: (f64, f64)) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Adds to the end of its message.
    pub(crate) fn and(self, more: &str) -> Self {
        Self { message: self.message + more, ..self }
    }

    pub(crate) fn out_of_time(self) -> Self {
        Self { is_out_of_time: true, ..self.and(". The search ran out of time, so first try a larger time_budget") }
    }

    /// Whether the search was cut short, so that more time might give a route.
    #[must_use]
    pub fn is_out_of_time(&self) -> bool {
        self.is_out_of_time
    }

    /// The kind of refusal.
    #[must_use]
    pub fn status(&self) -> Status {
        self.status
    }

    /// The pose at fault. For a blocked step, that is the pose which the step leads to.
    #[must_use]
    pub fn index(&self) -> Option<usize> {
        self.index
    }

    /// Where the fault is, as `(x, y)` in the map's frame: the obstacle, or the pose that is off the map.
    #[must_use]
    pub fn place(&self) -> Option<(f64, f64)> {
        self.place
    }
}
