//! Which columns hold a pose's position and heading, going by their names.

use glam::DQuat;

use crate::state::yaw_of;

/// What the two numbers of a pair are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axes {
    RowCol,
    #[default]
    Xy,
    /// In degrees.
    LonLat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub axes: Axes,
    pub pair: [usize; 2],
    pub heading: Heading,
    pub blade: Option<usize>,
    pub speed: Option<usize>,
    /// Whether the poses have times, so that a speed is the robot's as it passes, and not a limit.
    pub is_timed: bool,
    /// How many fields a row may have.
    pub width: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Heading {
    Absent,
    Radians(usize),
    Degrees(usize),
    /// The columns of x, y, z and w. A level pose needs only the last two.
    Quaternion([Option<usize>; 4]),
}

impl Axes {
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::RowCol => ["row", "col"],
            Self::Xy => ["x", "y"],
            Self::LonLat => ["lon", "lat"],
        }
    }
}

impl Layout {
    pub fn unnamed(axes: Axes) -> Self {
        Self { axes, pair: [0, 1], heading: Heading::Absent, blade: None, speed: None, is_timed: false, width: 2 }
    }

    /// `None` if the names hold no pair. If they hold both kinds, `usual` is preferred.
    pub fn find(names: &[impl AsRef<str>], usual: Axes) -> Result<Option<Self>, String> {
        // Of several positions in one object, a ROS pose is foremost, and then the least nested.
        let rank =
            |&at: &usize| (!names[at].as_ref().starts_with(".pose.position."), names[at].as_ref().matches('.').count());
        let names: Vec<_> = names.iter().map(|name| plain_name(name.as_ref())).collect();
        let kinds = [usual, Axes::Xy, Axes::RowCol, Axes::LonLat].map(|axes| (axes, ""));
        // TUM's trajectories have tx and ty.
        for (axes, stem) in kinds.into_iter().chain(["t", "point", "translation"].map(|stem| (Axes::Xy, stem))) {
            let columns = |axis| {
                let all = (0..names.len()).filter(|&at| names[at].strip_prefix(stem) == Some(axis));
                let foremost = all.clone().map(|at| rank(&at)).min();
                all.filter(|at| Some(rank(at)) == foremost).collect()
            };
            match axes.names().map(columns).each_ref().map(Vec::as_slice) {
                [&[first], &[second]] => {
                    let column = |wanted: &str| names.iter().position(|name| name == wanted);
                    let (heading, blade, speed) = (Heading::find(&names, axes), column("blade"), speed_column(&names)?);
                    let is_timed = ["t", "time"].into_iter().any(|name| column(name).is_some());
                    return Ok(Some(Self {
                        axes,
                        pair: [first, second],
                        heading,
                        blade,
                        speed,
                        is_timed,
                        width: names.len(),
                    }));
                }
                [[], _] | [_, []] => {}
                _ => return Err(format!("{} is named more than once", axes.names().join(" or "))),
            }
        }
        Ok(None)
    }
}

impl Heading {
    fn find(names: &[String], axes: Axes) -> Self {
        let column = |stems: &[&str], endings: &[&str]| {
            let ends_well = |rest| endings.contains(&rest);
            stems.iter().find_map(|stem| names.iter().position(|name| name.strip_prefix(stem).is_some_and(ends_well)))
        };
        // Beside a latitude, a heading is most often a compass bearing, which runs the other way from another start.
        let stems = &["yaw", "theta", "orientationyaw", "heading"][..if axes == Axes::LonLat { 3 } else { 4 }];
        let angle = |units: &[&str]| column(stems, units);
        let parts =
            ["x", "y", "z", "w"].map(|part| column(&["q", "quat", "quaternion", "orientation", "rotation"], &[part]));
        (angle(&["", "rad", "radians"]).map(Self::Radians))
            .or_else(|| angle(&["deg", "degrees"]).map(Self::Degrees))
            .or_else(|| parts[2].and(parts[3]).map(|_| Self::Quaternion(parts)))
            .unwrap_or(Self::Absent)
    }

    /// In radians, given the number in each column. It is not a number if the pose has no heading.
    pub fn yaw(self, number: impl Fn(usize) -> Option<f64>) -> f64 {
        let number = |column| number(column).unwrap_or(f64::NAN);
        match self {
            Self::Absent => f64::NAN,
            Self::Radians(column) => number(column),
            Self::Degrees(column) => number(column).to_radians(),
            Self::Quaternion(columns) => yaw_of(DQuat::from_array(columns.map(|column| column.map_or(0.0, number)))),
        }
    }
}

/// The `m` of `m/s` is not in a plain name.
fn speed_column(names: &[String]) -> Result<Option<usize>, String> {
    let units = || names.iter().map(|name| name.strip_prefix("speed"));
    if units().flatten().any(|unit| unit.ends_with('h') && unit.len() <= 3) {
        return Err("a speed must be in m/s, not by the hour".to_owned());
    }
    Ok(units().position(|unit| matches!(unit, Some("" | "s" | "ms" | "mps"))))
}

/// `x` for `X`, `x (m)` and `pose.position.x`. Other units stay in the name, so they are not taken for metres.
pub fn plain_name(name: &str) -> String {
    let name = name.to_lowercase().replace("column", "col").replace('°', " deg");
    let is_filler = |word: &&str| {
        matches!(*word, "" | "m" | "metre" | "metres" | "meter" | "meters" | "field" | "pose" | "position" | "pos")
    };
    let name: String = name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !is_filler(word)).collect();
    match name.trim_end_matches("degrees").trim_end_matches("deg") {
        "lat" | "latitude" => "lat".to_owned(),
        "lon" | "lng" | "long" | "longitude" => "lon".to_owned(),
        _ => name,
    }
}
