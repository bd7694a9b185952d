//! Tells the kinds of map file apart.

use std::path::{Path, PathBuf};

use super::garden::{self, Area, GardenOptions};
use super::geodesy::Projection;
use super::text::{printable, shortened};
use super::{FileError, map_server, parse_file, text_grid};
use crate::geometry::Polygon;
use crate::map::Grid;
use crate::request::Dock;

/// A map as read from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapFile {
    /// The map.
    pub grid: Grid,
    /// Whether the file places the map in metres. If not, its cells are 1 m and its first row is row 0.
    pub is_metric: bool,
    /// What was suspect in the file, for its user.
    pub warnings: Vec<String>,
    /// The image that the file names, if it has one.
    pub image: Option<PathBuf>,
    /// The `(x, y)` of a polygon garden's first dock.
    pub dock: Option<(f64, f64)>,
    /// That dock, with its heading and the path to it where the file has them.
    pub station: Option<Dock>,
    /// The `(latitude, longitude)` at x 0, y 0, if the file is in degrees.
    pub datum: Option<(f64, f64)>,
    /// How degrees become this map's metres.
    pub projection: Projection,
    /// A polygon garden's lawns and navigation areas, in the file's order.
    pub(crate) areas: Vec<Area>,
    /// A polygon garden's keep-outs, apart from the areas' holes. Each is an outline, and then its holes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command draws gardens"))]
    pub(crate) keep_outs: Vec<Vec<Polygon>>,
}

impl MapFile {
    pub(crate) fn new(grid: Grid, is_metric: bool, warnings: &[String]) -> Self {
        let warnings = warnings.iter().map(|warning| printable(&shortened(warning, super::LONGEST_CAUSE))).collect();
        Self {
            grid,
            is_metric,
            warnings,
            image: None,
            dock: None,
            station: None,
            datum: None,
            projection: Projection::Enu,
            areas: Vec::new(),
            keep_outs: Vec::new(),
        }
    }
}

/// Reads a text grid, a Moving AI `.map`, a `map_server` YAML file with its image, or a polygon garden:
/// `GeoJSON`, or the JSON of `OpenMower`, `MowgliNext` or Sunray.
///
/// # Errors
/// If a file cannot be read or is malformed, or the map has more than 2^28 cells.
pub fn read_map(path: impl AsRef<Path>) -> Result<MapFile, FileError> {
    read_map_with(path, &GardenOptions::default())
}

/// As [`read_map`], with a say in how a polygon garden becomes cells. Other maps ignore `options`.
///
/// ```no_run
/// let mut options = lawnpath::GardenOptions::default();
/// options.margin = Some(0.25);
/// let garden = lawnpath::read_map_with("map.json", &options)?;
/// println!("the dock is at {:?}", garden.dock);
/// # Ok::<(), lawnpath::FileError>(())
/// ```
///
/// # Errors
/// As [`read_map`], or if an option is out of range or a garden is past a limit.
pub fn read_map_with(path: impl AsRef<Path>, options: &GardenOptions) -> Result<MapFile, FileError> {
    let path = path.as_ref();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if matches!(&*extension, "pgm" | "png" | "bmp" | "jpg" | "jpeg" | "tif" | "tiff") {
        return Err(FileError::new(path, "an image alone has no scale; give the map's YAML file"));
    }
    parse_file(path, |text| {
        let start = text.trim_start();
        let is_json = start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        if matches!(&*extension, "yaml" | "yml") || (!is_json && text.contains("image:")) {
            map_server::parse(text, path.parent().unwrap_or(path))
        } else if start.starts_with(['{', '[']) {
            garden::parse(text, options)
        } else if start.starts_with("type") {
            Ok(MapFile::new(text_grid::moving_ai(text)?, false, &[]))
        } else {
            let mut warnings = Vec::new();
            Ok(MapFile::new(text_grid::plain(text, &mut warnings)?, false, &warnings))
        }
    })
}
