//! Places on the command line: pairs, and the names that a polygon garden has.

use anyhow::{Result, bail};
use glam::{DVec2, IVec2};

use crate::formats::text::quoted;
use crate::formats::{AreaKind, MapFile};
use crate::geometry::{Polygon, Segment};
use crate::map::{FREE, Grid};

pub const NOT_A_PAIR: &str = "expected two numbers joined by a comma, such as 3,4";
/// Places tried along each side of a lawn's bounds, in the search for its middle.
const TRIES: u32 = 32;
/// Cells of open ground round a place, beyond which more do not matter.
const ENOUGH_ROOM: i32 = 64;

#[derive(Clone)]
pub enum Place {
    Pair((f64, f64)),
    Name(String),
}

impl Place {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        pair(text).map(Self::Pair).or_else(|fault| {
            text.contains(char::is_alphabetic).then(|| Self::Name(text.trim().to_owned())).ok_or(fault)
        })
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Pair((first, second)) => write!(f, "{first},{second}"),
            Self::Name(name) => f.write_str(&quoted(name)),
        }
    }
}

pub fn pair(text: &str) -> Result<(f64, f64), &'static str> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    text.split_once(',').and_then(|(first, second)| number(first).zip(number(second))).ok_or(NOT_A_PAIR)
}

/// The dock, or the most open place of a lawn. Each lawn is also called `lawn0`, `lawn1` and so on.
pub fn find(map: &MapFile, name: &str) -> Result<(f64, f64)> {
    if let Some(dock) = map.dock.filter(|_| name == "dock") {
        return Ok(dock);
    }
    let own: Vec<_> = map.areas.iter().filter(|lawn| lawn.name == name).collect();
    let numbered = name.strip_prefix("lawn").and_then(|number| map.areas.get(number.parse::<usize>().ok()?));
    match (&own[..], numbered) {
        (&[lawn], _) | ([], Some(lawn)) => match middle(lawn.outline(), &map.grid) {
            Some(place) => Ok(place),
            None => bail!("no free place was found in {}; give its x,y", quoted(name)),
        },
        _ if map.areas.is_empty() => bail!("{}: {NOT_A_PAIR}", quoted(name)),
        _ => {
            let lawns = map.areas.iter().enumerate().take(30).map(|(number, area)| {
                let kind = if area.kind == AreaKind::Lawn { "lawn" } else { "navigation area" };
                match &*area.name {
                    "" => format!("lawn{number} ({kind})"),
                    name => format!("lawn{number} or {} ({kind})", quoted(name)),
                }
            });
            let names: Vec<_> = map.dock.map(|_| "dock".to_owned()).into_iter().chain(lawns).collect();
            let fault = if own.is_empty() { "no place is" } else { "several areas are" };
            bail!("{fault} called {}. Give x,y in metres, or one of: {}", quoted(name), names.join(", "))
        }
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
