//! Route files. Each kind gives rows of fields, and a [`Layout`] says what the fields are.

mod columns;
mod delimited;
mod geo_json;
mod json;
pub mod mission;
mod yaml;

pub use columns::{Axes, Layout};

use super::table::is_bracketed_number;
use super::text::{number, quoted, switch};
use crate::limits;
use crate::route::Piece;

const SEVERAL_ROBOTS: &str = "this holds the routes of several robots; give one of them";

#[derive(Debug, Default, PartialEq)]
pub struct RouteFile {
    pub axes: Axes,
    pub pairs: Vec<(f64, f64)>,
    /// The yaw of each pose in radians, or none at all. It is not a number for a pose that lacks one.
    pub headings: Vec<f64>,
    /// Whether the blade runs from each pose on, or nothing if the file does not say.
    pub blade: Vec<bool>,
    /// The speed from each pose on in m/s, or none at all. It is not a number for a pose that lacks one.
    pub speeds: Vec<f64>,
    /// Whether each pose is left backwards, if the file says that in place of headings.
    pub backwards: Vec<bool>,
    /// The route itself, in metres, if the file is our own JSON.
    pub pieces: Vec<Piece>,
    /// What was suspect in the file, for its user.
    pub warnings: Vec<String>,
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
    if text.trim_start().trim_start_matches('"').starts_with(mission::OPENING) {
        mission::parse(text)
    } else if json::is_json(text) {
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
        let speed = layout.speed.map(field).filter(|field| !field.is_empty()).map(|field| value("speed", field));
        let speed = speed.transpose()?.unwrap_or(f64::NAN);
        // Between two timed poses, the robot is as fast as at the faster of them.
        if let Some(before) = self.speeds.last_mut().filter(|_| layout.is_timed) {
            *before = before.abs().max(speed.abs());
        }
        add_sparse(&mut self.speeds, self.pairs.len(), speed);
        add_sparse(&mut self.headings, self.pairs.len(), layout.heading.yaw(|column| number(field(column))));
        self.blade.extend(layout.blade.map(field).map(is_blade_on).transpose()?);
        if !self.blade.is_empty() && self.blade.len() != self.pairs.len() + 1 {
            return Err("some poses say whether the blade runs, and others do not".to_owned());
        }
        self.axes = layout.axes;
        self.pairs.push((first, second));
        Ok(())
    }
}

/// One more than a plan may have, so that it is refused for its size, and no more is read.
const MOST_POSES: usize = limits::POSES + 1;

/// Adds to a list that stays empty until a pose has a value.
fn add_sparse(list: &mut Vec<f64>, index: usize, value: f64) {
    if value.is_finite() || !list.is_empty() {
        list.resize(index, f64::NAN);
        list.push(if value.is_finite() { value } else { f64::NAN });
    }
}

fn is_blade_on(field: &str) -> Result<bool, String> {
    let state = switch(field).or_else(|| number(field).filter(|number| *number >= 0.0).map(|number| number > 0.0));
    state.ok_or_else(|| format!("blade is {}; write 1 or 0", quoted(field)))
}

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

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<RouteFile, String> {
        parse(text, Hints { usual: Axes::Xy, columns: None })
    }

    #[test]
    fn blade_and_speed_are_read_from_each_kind_of_file() {
        for text in [
            "x;y;Speed (m/s);Blade\n0;0;0,25;TRUE\n1;0;0,5;FALSE",
            r#"[{"x": 0, "y": 0, "blade": true, "speed": 0.25}, {"x": 1, "y": 0, "blade": 0, "speed": "0.5"}]"#,
            r#"{"columns": ["x", "y", "blade", "speed"], "route": [[0, 0, 1, 0.25], [1, 0, 0, 0.5]]}"#,
            "- {x: 0, y: 0, blade: on, speed: 0.25}\n- {x: 1, y: 0, blade: off, speed: 0.5}",
        ] {
            let route = read(text).unwrap();
            assert_eq!((route.blade, route.speeds), (vec![true, false], vec![0.25, 0.5]), "{text}");
        }
        let route = read("x,y\n0,0").unwrap();
        assert!(route.blade.is_empty() && route.speeds.is_empty());
        assert_eq!(format!("{:?}", read("x,y,speed\n0,0,\n1,0,2\n2,0").unwrap().speeds), "[NaN, 2.0, NaN]");
    }

    #[test]
    fn a_blade_or_a_speed_in_doubt_is_refused() {
        for (text, cause) in [
            ("x,y,blade\n0,0,1\n1,0,", "line 3: blade is"),
            ("x,y,speed\n0,0,fast", "line 2: speed is"),
            ("x,y,speed (km/h)\n0,0,2", "m/s"),
            (r#"[{"x": 0, "y": 0}, {"x": 1, "y": 0, "blade": 1}]"#, "pose 1: some poses"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn a_missions_speed_holds_from_the_waypoint_before_it() {
        let row = |number, command, speed, latitude| format!("{number} 0 3 {command} 0 {speed} 0 0 {latitude} 0 0 1\n");
        let rows = [row(0, 16, 0, 1), row(1, 16, 0, 2), row(2, 16, 0, 3), row(3, 178, 2, 0), row(4, 20, 0, 0)];
        let route = read(&format!("QGC WPL 110\n{}", rows.concat())).unwrap();
        assert_eq!(route.pairs, [(0.0, 2.0), (0.0, 3.0), (0.0, 1.0)]);
        assert_eq!(format!("{:?}", route.speeds), "[NaN, 2.0, 2.0]");
    }
}
