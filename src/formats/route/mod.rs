//! Route files: delimited text, JSON, YAML, and what `ros2 topic echo` prints.

mod columns;
mod delimited;
mod document;
mod list;
mod pose;
mod structured;

pub use columns::{Axes, Layout};

use crate::limits;

#[derive(Debug, PartialEq)]
pub struct RouteFile {
    pub axes: Axes,
    pub pairs: Vec<(f64, f64)>,
    /// The yaw of each pose in radians, or none at all. It is not a number for a pose that lacks one.
    pub headings: Vec<f64>,
    /// The frame that the file names, or nothing.
    pub frame: String,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Whole x and y may number cells.
    Plain,
    /// It says that it is in metres, as a ROS message does.
    Metric,
    /// It does not say whether it is in degrees or in metres.
    GeoJson,
    /// Our own `GeoJSON` in degrees, from the releases that had no other projection and so did not name it.
    UnmarkedEnu,
}

/// What the map and the user say about a file's numbers.
#[derive(Clone, Copy)]
pub struct Hints {
    /// What pairs are if their columns have no names.
    pub usual: Axes,
    /// The columns that the user has named. They win over the file's own names.
    pub columns: Option<Layout>,
}

pub fn parse(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
    match (symbols.next(), symbols.next()) {
        (Some('{'), _) | (Some('['), Some('[' | '{' | ']')) => structured::json(text, hints),
        _ if text.lines().any(|line| line.starts_with("poses:")) => structured::yaml(text, hints),
        // A table may have brackets round its rows, and a title may look like a key. So it has the first try.
        (first, _) => delimited::parse(text, hints).or_else(|fault| {
            if first == Some('[') && structured::is_json(text) {
                structured::json(text, hints)
            } else if structured::seems_yaml(text) {
                structured::yaml(text, hints)
            } else {
                Err(fault)
            }
        }),
    }
}

impl RouteFile {
    fn new(axes: Axes) -> Self {
        Self { axes, pairs: Vec::new(), headings: Vec::new(), frame: String::new(), form: Form::Plain }
    }

    fn push(&mut self, pair: (f64, f64), yaw: f64) -> Result<(), String> {
        if self.axes == Axes::RowCol && (pair.0.fract().abs() > 0.0 || pair.1.fract().abs() > 0.0) {
            return Err(format!("{pair:?} is not a whole row and col. If these are metres, name the columns x,y"));
        }
        if yaw.is_finite() || !self.headings.is_empty() {
            self.headings.resize(self.pairs.len(), f64::NAN);
            self.headings.push(if yaw.is_finite() { yaw } else { f64::NAN });
        }
        self.pairs.push(pair);
        Ok(())
    }

    /// Whether reading on is pointless, because the plan will be refused for its size.
    fn is_over_the_limit(&self) -> bool {
        self.pairs.len() > limits::POSES
    }
}

const SEVERAL_ROBOTS: &str = "this holds the routes of several robots; give one of them";
