//! Route files: delimited text, JSON, and what `ros2 topic echo` prints.

mod delimited;
mod echo;
mod heading;
mod json;

use crate::limits;

/// What the two numbers of a pair are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    RowCol,
    Xy,
}

impl Axes {
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Self::RowCol => ["row", "col"],
            Self::Xy => ["x", "y"],
        }
    }

    /// Where a pair's two columns are among these names. If both kinds are there, `self` is preferred.
    fn find(self, names: &[impl AsRef<str>]) -> Result<Option<(Self, [usize; 2])>, String> {
        let names: Vec<_> = names.iter().map(|name| plain_name(name.as_ref())).collect();
        for axes in [self, Self::Xy, Self::RowCol] {
            let positions = |axis: &str| (0..names.len()).filter(|&at| names[at] == axis).collect::<Vec<_>>();
            match axes.names().map(positions).each_ref().map(Vec::as_slice) {
                [&[first], &[second]] => return Ok(Some((axes, [first, second]))),
                [[], _] | [_, []] => {}
                _ => return Err(format!("{} is named more than once", axes.names().join(" or "))),
            }
        }
        Ok(None)
    }
}

/// `x` for `X`, `x (m)` and `pose.position.x`. Other units stay in the name, so they are not taken for metres.
fn plain_name(name: &str) -> String {
    let name = name.to_lowercase().replace("column", "col");
    let is_filler =
        |word: &&str| matches!(*word, "" | "m" | "metres" | "meters" | "field" | "pose" | "position" | "pos");
    name.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !is_filler(word)).collect()
}

#[derive(Debug, PartialEq)]
pub struct RouteFile {
    pub axes: Axes,
    pub pairs: Vec<(f64, f64)>,
    /// The yaw of each pose in radians, or none at all. It is not a number for a pose that lacks one.
    pub headings: Vec<f64>,
    /// The frame, if the route is a ROS message.
    pub frame: Option<String>,
}

/// Pairs whose columns have no names are taken as `usual`.
pub fn parse(text: &str, usual: Axes) -> Result<RouteFile, String> {
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
    match (symbols.next(), symbols.next()) {
        (Some('{'), _) | (Some('['), Some('[' | '{' | ']')) => json::parse(text, usual),
        _ if text.lines().any(|line| line.starts_with("poses:")) => echo::parse(text),
        _ => delimited::parse(text, usual),
    }
}

impl RouteFile {
    fn new(axes: Axes) -> Self {
        Self { axes, pairs: Vec::new(), headings: Vec::new(), frame: None }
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

    /// Whether reading on is pointless, because thinning will refuse the route for its size.
    fn is_over_the_limit(&self) -> bool {
        self.pairs.len() > limits::POSES
    }
}

const SEVERAL_ROBOTS: &str = "this holds the routes of several robots; give one of them";
