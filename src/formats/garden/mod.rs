//! Gardens that are kept as polygons.

mod cover;
mod fences;
mod geo_json;
mod open_mower;
mod raster;
mod scan;
mod spans;
mod walls;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::text::{json_fault, quoted};
use super::{MapFile, features, geodesy};
use crate::geometry::Polygon;
use crate::limits;

/// How a polygon garden becomes cells. Start from the defaults and set the fields that you need.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GardenOptions {
    /// The side of a cell in metres. The default is 0.05.
    pub resolution: f64,
    /// Metres by which lawns are grown, or `None` for one cell. Keep-outs shrink by as much, but by one cell at
    /// most. An outline that was recorded by driving it can take half the body's width.
    pub margin: Option<f64>,
    /// The `(latitude, longitude)` at x 0, y 0, for a file in degrees. `None` takes the dock, or else the first
    /// corner.
    pub datum: Option<(f64, f64)>,
    /// Whether a `GeoJSON` file holds metres and not degrees.
    pub metres: bool,
}

impl Default for GardenOptions {
    fn default() -> Self {
        Self { resolution: 0.05, margin: None, datum: None, metres: false }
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

/// In metres.
#[derive(Default)]
struct Garden {
    lawns: Vec<(String, Polygon)>,
    /// Each is an outline, and then its holes.
    keep_outs: Vec<Vec<Polygon>>,
    dock: Option<(f64, f64)>,
    datum: Option<(f64, f64)>,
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

pub fn parse(text: &str, options: &GardenOptions) -> Result<MapFile, String> {
    const SHAPE: &str = "a garden: OpenMower's map.json, which has \"areas\", or GeoJSON, which has a \"type\"";
    #[derive(Deserialize)]
    struct Keys {
        areas: Option<IgnoredAny>,
        #[serde(default, rename = "type")]
        kind: String,
    }

    options.validate()?;
    if text.trim_start().starts_with('[') {
        return Err(format!("expected {SHAPE}"));
    }
    let garden = match serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))? {
        Keys { kind, .. } if features::is_geojson(&kind) => geo_json::parse(text, options)?,
        Keys { areas: Some(_), .. } => open_mower::parse(text)?,
        _ => return Err(format!("expected {SHAPE}")),
    };
    let grid = raster::draw(&garden, options)?;
    let Garden { lawns, dock, datum, warnings, .. } = garden;
    Ok(MapFile { dock, datum, lawns, ..MapFile::new(grid, true, &warnings) })
}
