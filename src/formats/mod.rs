//! Map and route files, and pictures.

#[cfg(feature = "cli")]
pub mod bag;
#[cfg(feature = "cli")]
pub mod counts;
mod features;
mod garden;
pub mod geodesy;
mod map;
mod map_metadata;
mod map_server;
#[cfg(any(feature = "cli", feature = "ros"))]
pub mod output;
mod parameters;
#[cfg(feature = "cli")]
pub mod picture;
#[cfg(feature = "cli")]
pub mod route;
#[cfg(feature = "cli")]
mod table;
pub mod text;
mod text_grid;
mod utm;
mod yaml;
mod yaml_tree;

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

pub use garden::GardenOptions;
pub use geodesy::Projection;
pub use map::{MapFile, read_map, read_map_with};
pub use parameters::{Parameters, read_parameters};
use text::{printable, shortened};

/// Room for a text grid at the limit of cells. It stops an endless stream from filling memory.
const MOST_BYTES: u64 = 1 << 30;
/// Characters in a message, which may hold what a library quotes of a file.
const LONGEST_CAUSE: usize = 600;

/// A file that could not be read. It displays as the file, the line where there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct FileError {
    file: String,
    cause: String,
}

impl FileError {
    pub(crate) fn new(file: &Path, cause: impl Display) -> Self {
        Self::at_length(file, &shortened(&cause.to_string(), LONGEST_CAUSE))
    }

    /// For a cause that is long by design.
    fn at_length(file: &Path, cause: &str) -> Self {
        Self { file: printable(&file.to_string_lossy()), cause: printable(cause) }
    }
}

/// Hands a file's text to `parse`, and puts the file's name on whatever goes wrong.
pub(crate) fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, FileError> {
    let file = std::fs::File::open(path).map_err(|error| FileError::new(path, error))?;
    parse_stream(path, file, parse)
}

pub(crate) fn parse_stream<T>(
    name: &Path,
    stream: impl Read,
    parse: impl FnOnce(&str) -> Result<T, String>,
) -> Result<T, FileError> {
    let mut bytes = Vec::new();
    stream.take(MOST_BYTES).read_to_end(&mut bytes).map_err(|error| FileError::new(name, error))?;
    if bytes.len() as u64 == MOST_BYTES {
        return Err(FileError::new(name, "the file is over the limit of 1 GiB"));
    }
    let mut text = encoding_rs::UTF_8.decode(&bytes).0;
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    parse(&text).map_err(|cause| FileError::new(name, foreign_opening(&text).unwrap_or(&cause)))
}

/// An opening that hides what kind of file follows, so that a reader's own message would mislead.
fn foreign_opening(text: &str) -> Option<&'static str> {
    if text.starts_with("#ROSBAG") {
        return Some(
            "this is a ROS 1 bag. If it is OpenMower's map.bag, give the map.json that a newer OpenMower makes of it, \
             or the backup that openmower-gui saves",
        );
    }
    if text.trim_start().starts_with('<') {
        return Some(
            "this is XML, such as KML, GML or GPX, which is not read. GDAL converts it: ogr2ogr -f GeoJSON \
             converted.geojson FILE",
        );
    }
    if ["PK\x03\x04", "\0\0'\n", "SQLite format 3"].iter().any(|magic| text.starts_with(magic)) {
        return Some(
            "this is a zip archive, a shapefile or a database, which is not read. Save a spreadsheet as CSV. GDAL \
             converts a KMZ, a shapefile or a GeoPackage: ogr2ogr -f GeoJSON -t_srs EPSG:4326 converted.geojson FILE",
        );
    }
    let (first, rest) = text.trim_start().split_once('\n')?;
    if first.starts_with("```") {
        return Some("the file begins with a Markdown fence; remove the lines of ```");
    }
    let is_comment = ["//", "/*", "#"].iter().any(|mark| first.starts_with(mark));
    let is_json = ["{", "[[", "[{", "[\n"].iter().any(|mark| rest.trim_start().starts_with(mark));
    (is_comment && is_json).then_some("the file begins with a comment, which JSON does not allow; remove it")
}
