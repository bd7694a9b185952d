//! Puts a route file's numbers on the map, whether they are cells, metres or degrees.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::read;
use super::route_flags::RouteFlags;
use super::site::Site;
use crate::formats::geodesy::{Frame, Projection, is_on_earth};
use crate::formats::route::{self, Axes, Form, Hints, RouteFile};
use crate::formats::text::quoted;
use crate::geometry::{Position, bounds};
use crate::planning::travel_headings;

/// As metres, no route is this small. As degrees, it is about a kilometre.
const TINY: f64 = 0.01;

impl Site {
    /// Reads a route file, or standard input for `-`. Its `pairs` are then x,y on this map.
    pub fn read_route(&self, path: &Path, flags: &RouteFlags) -> Result<RouteFile> {
        let file = read(path, |text| route::parse(text, Hints { usual: self.axes, columns: flags.columns }))?;
        let placed = check_frame_name(&file, flags).and_then(|()| self.positions(&file));
        let pairs = placed.with_context(|| path.display().to_string())?;
        for warning in &file.warnings {
            self.warn(format!("{}: {warning}", path.display()));
        }
        let headings = if file.backwards.is_empty() {
            file.headings
        } else {
            travel_headings(&pairs, |step| file.backwards[step])
        };
        Ok(RouteFile { pairs, headings, axes: Axes::Xy, ..file })
    }

    fn positions(&self, route: &RouteFile) -> Result<Vec<Position>> {
        let pairs = route.pairs.iter().copied();
        // On a map of cells, whole x and y number them, as Moving AI's scenarios do.
        let is_whole = |pair: Position| pair.0.fract() == 0.0 && pair.1.fract() == 0.0;
        match (route.axes, route.form) {
            (Axes::RowCol, _) => Ok(pairs.map(|(row, col)| self.centre(row, col)).collect()),
            (Axes::LonLat, Form::UnmarkedEnu) if self.map.datum.is_none() && self.garden.projection.is_none() => {
                project(pairs, Frame::new(self.garden.datum, Projection::Enu))
            }
            (Axes::LonLat, _) => project(pairs, self.frame()),
            (Axes::Xy, Form::GeoJson) if self.frame() != Frame::Metres => project(pairs, self.frame()),
            (Axes::Xy, Form::Plain) if self.axes == Axes::RowCol && pairs.clone().all(is_whole) => {
                Ok(pairs.map(|(x, y)| self.centre(y, x)).collect())
            }
            (Axes::Xy, Form::Plain | Form::GeoJson) if self.seem_degrees(&route.pairs) => self.as_degrees(&route.pairs),
            (Axes::Xy, form) => {
                if form == Form::GeoJson {
                    self.check_frame();
                }
                Ok(route.pairs.clone())
            }
        }
    }

    fn seem_degrees(&self, pairs: &[Position]) -> bool {
        let (low, high) = bounds(pairs.iter().map(|&pair| pair.into()));
        let extent = (high - low).max_element();
        let is_place = |&(a, b): &Position| is_on_earth((a, b)) || is_on_earth((b, a));
        !self.garden.metres
            && 0.0 < extent
            && extent < TINY.min(self.map.grid.resolution())
            && pairs.iter().all(is_place)
    }

    /// GIS programs call a longitude and a latitude X and Y, and people write the latitude first.
    fn as_degrees(&self, pairs: &[Position]) -> Result<Vec<Position>> {
        let is_on_map = |places: &Vec<Position>| places.iter().any(|&place| self.map.grid.cell_at(place).is_some());
        let reading =
            |turn: fn(&Position) -> Position| project(pairs.iter().map(turn), self.frame()).ok().filter(is_on_map);
        let (order, places) = match (reading(|&pair| pair), reading(|&(a, b)| (b, a))) {
            (Some(places), None) => ("longitude and latitude", places),
            (None, Some(places)) => ("latitude and longitude", places),
            _ => bail!(
                "the whole route is under 1 cm across, so its numbers seem to be degrees. Give --datum LAT,LON if the \
                 map has none, and name the columns, as in --columns lon,lat. If they are metres, give --metres"
            ),
        };
        self.warn(format!("the route's numbers are taken as {order}, since as metres it is under 1 cm across"));
        Ok(places)
    }
}

fn check_frame_name(route: &RouteFile, flags: &RouteFlags) -> Result<()> {
    let [own, maps] = [&route.frame, &flags.map_frame].map(|name| name.trim_start_matches('/'));
    ensure!(
        own.is_empty() || own == maps || route.axes == Axes::LonLat,
        "the route is in frame {0}, but the map is in {1}. Transform it, or give --map-frame {0} if they are the same",
        quoted(own),
        quoted(maps)
    );
    Ok(())
}

/// Takes pairs of a longitude and a latitude.
fn project(pairs: impl Iterator<Item = Position>, frame: Frame) -> Result<Vec<Position>> {
    ensure!(frame != Frame::Metres, "the route is in degrees, but the map has no datum. Give --datum LAT,LON");
    let place = |(index, pair)| frame.to_map(pair).map_err(|cause| anyhow::anyhow!("pose {index}: {cause}"));
    pairs.enumerate().map(place).collect()
}
