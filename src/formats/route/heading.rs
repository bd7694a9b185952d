//! Which columns hold a pose's heading, and the yaw that they give.

use glam::DVec2;

use super::plain_name;
use crate::geometry::angle_of;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Absent,
    Radians(usize),
    Degrees(usize),
    /// The columns of x, y, z and w. A level pose needs only the last two.
    Quaternion([Option<usize>; 4]),
}

impl Heading {
    pub fn find(names: &[impl AsRef<str>]) -> Self {
        let names: Vec<_> = names.iter().map(|name| plain_name(name.as_ref())).collect();
        let column = |stems: &[&str], endings: &[&str]| {
            let has =
                |stem| names.iter().position(|name| name.strip_prefix(stem).is_some_and(|e| endings.contains(&e)));
            stems.iter().copied().find_map(has)
        };
        let angle = |units: &[&str]| column(&["yaw", "theta", "heading"], units);
        let parts = ["x", "y", "z", "w"].map(|part| column(&["q", "quat", "quaternion", "orientation"], &[part]));
        (angle(&["", "rad", "radians"]).map(Self::Radians))
            .or(angle(&["deg", "degrees"]).map(Self::Degrees))
            .or(parts[2].and(parts[3]).map(|_| Self::Quaternion(parts)))
            .unwrap_or(Self::Absent)
    }

    /// In radians, given the number in each column. It is not a number if the pose has no heading.
    pub fn yaw(self, number: impl Fn(usize) -> Option<f64>) -> f64 {
        let number = |column| number(column).unwrap_or(f64::NAN);
        match self {
            Self::Absent => f64::NAN,
            Self::Radians(column) => number(column),
            Self::Degrees(column) => number(column).to_radians(),
            Self::Quaternion(columns) => yaw_of(columns.map(|column| column.map_or(0.0, number))),
        }
    }
}

/// The length of the quaternion does not matter.
pub fn yaw_of([x, y, z, w]: [f64; 4]) -> f64 {
    angle_of(DVec2::new(w * w + x * x - y * y - z * z, 2.0 * (w * z + x * y)))
}
