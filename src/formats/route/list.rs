//! The poses of a JSON or YAML list, kept as bare numbers until the whole file has been read.

use super::columns::Heading;
use super::pose::Row;
use super::{Axes, Layout, RouteFile};
use crate::limits;

/// Poses whose meaning is still open, since the names of the columns may come later in the file.
#[derive(Default)]
pub struct Poses {
    numbers: Vec<f64>,
    shapes: Vec<Shape>,
    /// Why the next pose could not be read.
    fault: Option<String>,
    frame: Option<String>,
    /// The keys of the last object, and what they mean. Most lists have the same keys throughout.
    known: (Vec<String>, [Option<Layout>; 2]),
}

#[derive(Clone, Copy)]
enum Shape {
    /// A list of so many numbers.
    Bare(u16),
    /// A pair and a yaw.
    Named(Axes),
    /// The same as x,y, and then the pair again as row,col.
    Both,
}

impl Poses {
    /// Returns whether it is worth going on.
    pub fn add(&mut self, row: &Row) -> bool {
        match if row.is_bare() { Ok(self.add_bare(row)) } else { self.add_named(row) } {
            Ok(shape) => self.shapes.push(shape),
            Err(fault) => self.fault = Some(fault),
        }
        self.fault.is_none() && self.shapes.len() <= limits::POSES
    }

    fn add_bare(&mut self, row: &Row) -> Shape {
        self.numbers.extend(row.fields.iter().map(|field| field.number().unwrap_or(f64::NAN)));
        Shape::Bare(row.fields.len() as u16)
    }

    fn add_named(&mut self, row: &Row) -> Result<Shape, String> {
        if self.known.0 != row.names {
            let find = |usual| Layout::find(&row.names, usual).or_else(|_| Layout::find(&foremost(&row.names), usual));
            self.known = (row.names.clone(), [find(Axes::Xy)?, find(Axes::RowCol)?]);
        }
        let [Some(layout), Some(other)] = self.known.1 else {
            return Err("its keys name neither x,y nor row,col".to_owned());
        };
        let pair = |layout: Layout| layout.pair.map(|column| row.fields[column].number());
        let [first, second] = pair(layout);
        self.numbers.extend([first?, second?, layout.heading.yaw(|column| row.fields[column].number().ok())]);
        if self.frame.is_none() {
            self.frame = row.frame().map(str::to_owned);
        }
        if layout == other {
            return Ok(Shape::Named(layout.axes));
        }
        self.numbers.extend(pair(other).map(|number| number.unwrap_or(f64::NAN)));
        Ok(Shape::Both)
    }

    /// `layout` is that of the poses which are lists.
    pub fn into_route(self, layout: Layout) -> Result<RouteFile, String> {
        let mut route = RouteFile { frame: self.frame.unwrap_or_default(), ..RouteFile::new(layout.axes) };
        let mut rest = &self.numbers[..];
        for (index, &shape) in self.shapes.iter().enumerate() {
            let added = shape.take(&mut rest, layout).and_then(|(axes, pair, yaw)| {
                if index > 0 && axes != route.axes {
                    return Err("x,y and row,col are mixed".to_owned());
                }
                route.axes = axes;
                route.push(pair, yaw)
            });
            added.map_err(|cause| format!("pose {index}: {cause}"))?;
        }
        self.fault.map_or(Ok(route), |cause| Err(format!("pose {}: {cause}", self.shapes.len())))
    }
}

/// For an object that has several positions: the names of its ROS pose, or else of its own fields, with the rest blank.
fn foremost(names: &[String]) -> Vec<&str> {
    let has_pose = names.iter().any(|name| name.starts_with(".pose.position."));
    let counts = |name: &&str| if has_pose { name.starts_with(".pose.") } else { name.rfind('.') == Some(0) };
    names.iter().map(|name| Some(&**name).filter(counts).unwrap_or_default()).collect()
}

impl Shape {
    fn take(self, rest: &mut &[f64], layout: Layout) -> Result<(Axes, (f64, f64), f64), String> {
        let count = match self {
            Self::Bare(count) => count.into(),
            Self::Named(_) => 3,
            Self::Both => 5,
        };
        let numbers = rest.split_off(..count).unwrap_or_default();
        let (axes, pair, heading) = match self {
            Self::Named(axes) => return Ok((axes, (numbers[0], numbers[1]), numbers[2])),
            Self::Both => (layout.axes, if layout.axes == Axes::Xy { [0, 1] } else { [3, 4] }, Heading::Radians(2)),
            Self::Bare(_) if count < 2 => return Err("expected a pair of numbers, such as [1, 2]".to_owned()),
            Self::Bare(_) if count > layout.width.unwrap_or(0).max(3) => {
                return Err(format!("{count} numbers are ambiguous; expected a pair, or name them all with --columns"));
            }
            Self::Bare(_) if layout.width.is_some_and(|width| width > 2) => (layout.axes, layout.pair, layout.heading),
            Self::Bare(_) => (layout.axes, layout.pair, Heading::Radians(2)),
        };
        let [first, second] = [0, 1].map(|axis| {
            let number = numbers.get(pair[axis]).filter(|number| !number.is_nan());
            number.copied().ok_or_else(|| format!("{} is not a number", axes.names()[axis]))
        });
        Ok((axes, (first?, second?), heading.yaw(|column| numbers.get(column).copied())))
    }
}
