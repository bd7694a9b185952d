//! The places of a garden that have names.

use glam::{DVec2, IVec2};

use super::{Area, AreaKind};
use crate::formats::MapFile;
use crate::formats::text::quoted;
use crate::geometry::{Polygon, Segment};
use crate::map::{FREE, Grid};

/// Places tried along each side of a lawn's bounds, in the search for its middle.
const TRIES: u32 = 32;
/// Cells of open ground round a place, beyond which more do not matter.
const ENOUGH_ROOM: i32 = 64;
/// A message or a picture names no more areas than this.
const MOST_LISTED: usize = 30;

impl MapFile {
    /// The `(x, y)` of `dock`, or of the most open place of an area. Lawns and navigation areas have their own names, and
    /// are also called `lawn0`, `lawn1` and so on, in the file's order.
    ///
    /// # Errors
    /// The cause, with the names that there are.
    pub fn place(&self, name: &str) -> Result<(f64, f64), String> {
        if let Some(dock) = self.dock.filter(|_| name == "dock") {
            return Ok(dock);
        }
        let own: Vec<_> = self.areas.iter().filter(|lawn| lawn.name == name).collect();
        let numbered = name.strip_prefix("lawn").and_then(|number| self.areas.get(number.parse::<usize>().ok()?));
        if let (&[lawn], _) | ([], Some(lawn)) = (&own[..], numbered) {
            return middle(lawn.outline(), &self.grid)
                .ok_or_else(|| format!("no free place was found in {}; give its x,y", quoted(name)));
        }
        let names: Vec<_> = self.dock.map(|_| "dock".to_owned()).into_iter().chain(self.titles()).collect();
        let fault = if own.is_empty() { "no place is" } else { "several areas are" };
        let choice =
            if names.is_empty() { ", such as 3,4".to_owned() } else { format!(", or one of: {}", names.join(", ")) };
        Err(format!("{fault} called {}. Give two numbers joined by a comma{choice}", quoted(name)))
    }

    /// Every name that [`place`](Self::place) may know.
    #[must_use]
    pub fn place_names(&self) -> Vec<String> {
        let numbered = (0..self.areas.len()).map(|number| format!("lawn{number}"));
        let own = self.areas.iter().map(|area| area.name.clone()).filter(|name| !name.is_empty());
        self.dock.map(|_| "dock".to_owned()).into_iter().chain(numbered).chain(own).collect()
    }

    /// The dock and the areas, each with what a picture calls it.
    #[cfg(feature = "cli")]
    pub(crate) fn signposts(&self) -> Vec<((f64, f64), String)> {
        let areas = self.areas.iter().zip(self.titles());
        let areas = areas.filter_map(|(area, title)| Some((middle(area.outline(), &self.grid)?, title)));
        self.dock.map(|dock| (dock, "dock".to_owned())).into_iter().chain(areas).collect()
    }

    fn titles(&self) -> impl Iterator<Item = String> {
        let title = |(number, area): (usize, &Area)| {
            let kind = if area.kind == AreaKind::Lawn { "lawn" } else { "navigation area" };
            match &*area.name {
                "" => format!("lawn{number} ({kind})"),
                name => format!("lawn{number} or {} ({kind})", quoted(name)),
            }
        };
        self.areas.iter().enumerate().take(MOST_LISTED).map(title)
    }
}

/// The middle of the widest part of each of some level lines. A thin lawn can slip between the points of a lattice.
fn middles_of_lines(lawn: &Polygon) -> impl Iterator<Item = DVec2> {
    let (low, high) = lawn.bounds();
    (0..TRIES).filter_map(move |line| {
        let y = low.y + (high.y - low.y) * (f64::from(line) + 0.5) / f64::from(TRIES);
        let crossed = lawn.sides().filter(|side| (side.start.y > y) != (side.end.y > y));
        let at = |side: Segment| side.start.lerp(side.end, (y - side.start.y) / (side.end.y - side.start.y)).x;
        let mut edges: Vec<_> = crossed.map(at).collect();
        edges.sort_by(f64::total_cmp);
        let [left, right] = edges.as_chunks().0.iter().max_by(|[a, b], [c, d]| (b - a).total_cmp(&(d - c)))?;
        Some(DVec2::new(left.midpoint(*right), y))
    })
}

fn middle(lawn: &Polygon, grid: &Grid) -> Option<(f64, f64)> {
    let (low, high) = lawn.bounds();
    let fractions =
        (0..TRIES * TRIES).map(|n| (DVec2::new((n % TRIES).into(), (n / TRIES).into()) + 0.5) / f64::from(TRIES));
    let points = fractions.map(|fraction| low + (high - low) * fraction).filter(|&point| lawn.contains(point));
    let is_free = |cell: IVec2| grid.contains(cell) && grid.at(cell) == FREE;
    let scored = middles_of_lines(lawn).chain(points).filter_map(|point| {
        let cell = grid.cell_holding(grid.placement().to_cells(point.into())).filter(|&cell| is_free(cell))?;
        let is_ring_free = |&reach: &i32| {
            let side = (-reach..=reach).map(|along| IVec2::new(along, reach));
            side.flat_map(|at| [at, -at, at.perp(), -at.perp()]).all(|offset| is_free(cell + offset))
        };
        let room = (1..=ENOUGH_ROOM).take_while(is_ring_free).count() as f64 * grid.resolution();
        let inside = lawn.sides().map(|side| side.distance_squared_to(point)).fold(f64::MAX, f64::min).sqrt();
        Some((room.min(inside), point))
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1.into())
}
