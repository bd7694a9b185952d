//! Route files. Each kind gives rows of fields, and a [`Layout`] says what the fields are.

mod columns;
mod delimited;
mod geo_json;
mod json;
mod yaml;

pub use columns::{Axes, Layout};

use super::table::is_bracketed_number;
use super::text::{number, quoted};
use crate::limits;

const SEVERAL_ROBOTS: &str = "this holds the routes of several robots; give one of them";

#[derive(Debug, Default, PartialEq)]
pub struct RouteFile {
    pub axes: Axes,
    pub pairs: Vec<(f64, f64)>,
    /// The yaw of each pose in radians, or none at all. It is not a number for a pose that lacks one.
    pub headings: Vec<f64>,
    /// The frame that the file names, or nothing.
    pub frame: String,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Whole x and y may number cells.
    #[default]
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
    if json::is_json(text) {
        json::parse(text, hints)
    } else if yaml::is_yaml(text) {
        yaml::parse(text, hints)
    } else {
        delimited::parse(text, hints)
    }
}

impl RouteFile {
    fn push(&mut self, layout: Layout, fields: &[String]) -> Result<(), String> {
        let (found, names) = (fields.len(), layout.axes.names());
        if found > layout.width {
            return Err(format!(
                "{found} fields are ambiguous, where {} were expected. Is a comma decimal? If not, name them all in a \
                 header, or as in --columns {},yaw{}",
                layout.width,
                names.join(","),
                ",_".repeat(found.clamp(3, 12) - 3)
            ));
        }
        let field = |column: usize| fields.get(column).map_or("", String::as_str);
        let (first, second) = (value(names[0], field(layout.pair[0]))?, value(names[1], field(layout.pair[1]))?);
        if !self.pairs.is_empty() && layout.axes != self.axes {
            return Err(format!("{} and {} are mixed", self.axes.names().join(","), names.join(",")));
        }
        if layout.axes == Axes::RowCol && (first.fract().abs() > 0.0 || second.fract().abs() > 0.0) {
            return Err(format!(
                "({first:?}, {second:?}) is not a whole row and col. If these are metres, name them x,y"
            ));
        }
        let yaw = layout.heading.yaw(|column| number(field(column)));
        if yaw.is_finite() || !self.headings.is_empty() {
            self.headings.resize(self.pairs.len(), f64::NAN);
            self.headings.push(if yaw.is_finite() { yaw } else { f64::NAN });
        }
        self.axes = layout.axes;
        self.pairs.push((first, second));
        Ok(())
    }
}

/// One more than a plan may have, so that it is refused for its size, and no more is read.
const MOST_POSES: usize = limits::POSES + 1;

fn value(name: &str, field: &str) -> Result<f64, String> {
    number(field).ok_or_else(|| {
        let hint = ". Brackets may mean that it is negative: use a minus sign, or remove them";
        format!(
            "{name} is {}, which is not a number{}",
            quoted(field),
            if is_bracketed_number(field) { hint } else { "" }
        )
    })
}
