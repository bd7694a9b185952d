//! Map and route files, and pictures.

#[cfg(feature = "cli")]
pub mod counts;
mod map;
mod map_server;
#[cfg(any(feature = "cli", feature = "ros"))]
pub mod output;
#[cfg(any(feature = "cli", feature = "ros"))]
pub mod picture;
#[cfg(feature = "cli")]
pub mod route;
#[cfg(feature = "cli")]
mod table;

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

pub use map::{MapFile, read_map};

/// Room for a text grid at the limit of cells. It stops an endless stream from filling memory.
const MOST_BYTES: u64 = 1 << 30;

/// A file that could not be read. It displays as the file, the line where there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {cause}")]
pub struct FileError {
    file: String,
    cause: String,
}

impl FileError {
    pub(crate) fn new(file: &Path, cause: impl Display) -> Self {
        Self { file: file.display().to_string(), cause: cause.to_string() }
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
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    parse(&text).map_err(|cause| FileError::new(name, cause))
}

/// YAML settings for one-line errors, with room for a plan at the limit of poses.
fn yaml_options() -> serde_saphyr::Options {
    serde_saphyr::options! {
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_events: 100_000_000,
            max_nodes: 100_000_000,
            max_total_scalar_bytes: MOST_BYTES as usize,
        },
    }
}
