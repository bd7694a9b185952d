//! Gardens that are kept as polygons.

mod backup;
mod cover;
mod fences;
mod geo_json;
mod ground;
mod layers;
mod nesting;
mod open_mower;
mod places;
mod point;
mod raster;
mod scan;
mod spans;
mod sunray;
mod walls;
mod work;

use glam::DVec2;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::geodesy::{self, Projection};
use super::text::{json_fault, quoted};
use super::{MapFile, features};
use crate::geometry::{Polygon, angle_of};
use crate::limits;
use crate::request::Dock;

const UNUSED: &str = "left out, as a draft or not active";
const UNKNOWN_KIND: &str = "taken as a keep-out, since its type is not known. Use mow for a lawn, nav for a path, or \
                            obstacle";

/// How a polygon garden becomes cells. Start from the defaults and set the fields that you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GardenOptions {
    /// The side of a cell in metres. The default is 0.05.
    pub resolution: f64,
    /// Metres by which lawns are grown. An outline that was recorded by driving it can take half the body's width.
    /// With `None`, a body stays within the outlines, and a plan may lie one cell beyond them.
    pub margin: Option<f64>,
    /// The `(latitude, longitude)` at x 0, y 0, for a file in degrees. `None` takes the dock, or else the first
    /// corner.
    pub datum: Option<(f64, f64)>,
    /// How degrees become metres. `None` takes UTM for `OpenMower`'s files, and ENU for the rest.
    pub projection: Option<Projection>,
    /// Whether a `GeoJSON` file holds metres and not degrees.
    pub metres: bool,
}

impl Default for GardenOptions {
    fn default() -> Self {
        Self { resolution: 0.05, margin: None, datum: None, projection: None, metres: false }
    }
}

impl GardenOptions {
    pub(crate) fn margin(&self) -> f64 {
        self.margin.unwrap_or(self.resolution)
    }

    pub(crate) fn validate(&self) -> Result<(), String> {
        let (resolution, margin) = (self.resolution, self.margin());
        if !(1e-4..=1e3).contains(&resolution) {
            Err(format!("resolution must be 0.0001 to 1000 metres, not {resolution:?}"))
        } else if !(0.0..=limits::CLEARANCE_CELLS * resolution).contains(&margin) {
            Err(format!("margin must be 0 or more, and {} cells at most, not {margin:?}", limits::CLEARANCE_CELLS))
        } else if self.datum.is_some_and(|datum| !geodesy::is_on_earth(datum)) {
            Err("datum must be a latitude from -90 to 90, and then a longitude from -180 to 180".to_owned())
        } else if self.datum.is_some() && self.metres {
            Err("datum places a file in degrees, so it cannot go with metres".to_owned())
        } else {
            Ok(())
        }
    }
}

/// Ground that the mower may drive on.
#[derive(Clone, Debug)]
pub(crate) struct Area {
    pub kind: AreaKind,
    /// It may be empty.
    pub name: String,
    /// Its outline, and then its holes.
    pub rings: Vec<Polygon>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AreaKind {
    Lawn,
    /// It is driven over, but not mown.
    Navigation,
}

impl Area {
    pub fn outline(&self) -> &Polygon {
        &self.rings[0]
    }

    pub fn holes(&self) -> &[Polygon] {
        &self.rings[1..]
    }
}

/// In metres.
#[derive(Default)]
struct Garden {
    areas: Vec<Area>,
    /// Each is an outline, and then its holes.
    keep_outs: Vec<Vec<Polygon>>,
    dock: Option<Dock>,
    datum: Option<(f64, f64)>,
    /// The one that the file's own program uses.
    projection: Projection,
    warnings: Vec<String>,
}

impl Garden {
    /// Warns once about all the areas of which something is true.
    fn warn(&mut self, names: &[String], what: &str) {
        if let Some((first, others)) = names.split_first() {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            self.warnings.push(format!("{first}{more}: {what}"));
        }
    }
}

/// What messages call an area.
fn label(number: usize, name: &str) -> String {
    if name.is_empty() { format!("area {number}") } else { format!("area {number} ({})", quoted(name)) }
}

/// Takes the way in, from the lawn to the dock.
fn dock_at_end_of(mut path: Vec<(f64, f64)>) -> Option<Dock> {
    path.dedup();
    let position = *path.last()?;
    let heading = path.iter().nth_back(1).map(|&before| angle_of(DVec2::from(position) - DVec2::from(before)));
    Some(Dock { position, heading, path: if heading.is_some() { path } else { Vec::new() } })
}

pub fn parse(text: &str, options: &GardenOptions) -> Result<MapFile, String> {
    options.validate()?;
    features::check_size(text, limits::GARDEN_CORNERS)?;
    let garden = read(text, options)?;
    if garden.areas.iter().all(|area| area.outline().0.is_empty()) {
        return Err([&["the garden has no lawn".to_owned()], &garden.warnings[..]].concat().join("; "));
    }
    if garden.dock.as_ref().and_then(|dock| dock.heading).is_some_and(|heading| !heading.is_finite()) {
        return Err("the dock's heading is not a finite number".to_owned());
    }
    raster::check_corners(&garden)?;
    let grid = raster::draw(&garden, options)?;
    let Garden { areas, keep_outs, dock: station, datum, projection, warnings } = garden;
    let (dock, projection) = (station.as_ref().map(|dock| dock.position), options.projection.unwrap_or(projection));
    Ok(MapFile { dock, station, datum, projection, areas, keep_outs, ..MapFile::new(grid, true, &warnings) })
}

/// Tells the kinds of garden apart by their keys.
fn read(text: &str, options: &GardenOptions) -> Result<Garden, String> {
    const SHAPE: &str = "a garden: GeoJSON, which has a \"type\"; OpenMower's map, which has \"areas\" or \
                         \"WorkingArea\"; MowgliNext's, which has \"working_area\"; or Sunray's, which has a \"perimeter\"";
    #[derive(Deserialize)]
    struct Keys {
        #[serde(default, rename = "type")]
        kind: String,
        areas: Option<IgnoredAny>,
        #[serde(rename = "WorkingArea")]
        older_lawns: Option<IgnoredAny>,
        #[serde(rename = "NavigationAreas")]
        older_paths: Option<IgnoredAny>,
        working_area: Option<IgnoredAny>,
        navigation_areas: Option<IgnoredAny>,
        perimeter: Option<IgnoredAny>,
    }

    if text.trim_start().starts_with('[') {
        return sunray::parse(text);
    }
    let keys: Keys = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    if features::is_geojson(&keys.kind) {
        geo_json::parse(text, options)
    } else if keys.areas.is_some() {
        open_mower::parse(text)
    } else if keys.older_lawns.or(keys.older_paths).is_some() {
        backup::parse(text, Projection::Utm)
    } else if keys.working_area.or(keys.navigation_areas).is_some() {
        backup::parse(text, Projection::Enu)
    } else if keys.perimeter.is_some() {
        sunray::parse(text)
    } else {
        Err(format!("expected {SHAPE}"))
    }
}
