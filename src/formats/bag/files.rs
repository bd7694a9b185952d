//! Finds a bag's files, and puts them in order.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::storage::{self, Item};
use crate::formats::FileError;

/// In the order of their first messages. Each release of ROS names the parts its own way, and a recorder that is cut
/// off writes no `metadata.yaml`.
pub fn of(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_metadata = path.file_name().is_some_and(|name| name == "metadata.yaml");
    let bag = if is_metadata { path.with_file_name(".") } else { path.to_owned() };
    let mut files = vec![bag.clone()];
    if bag.is_dir() {
        let entries = bag.read_dir().map_err(|error| FileError::new(&bag, error))?;
        files = entries.flatten().map(|entry| entry.path()).collect();
        let has = |file: &PathBuf, ending: &str| file.extension().is_some_and(|own| own == ending);
        // Where both kinds lie together, one is a copy of the other.
        let kind = if files.iter().any(|file| has(file, "mcap")) { "mcap" } else { "db3" };
        // A part that is still compressed must not be passed over in silence.
        files.retain(|file| has(file, kind) || (has(file, "zstd") && !file.with_extension("").exists()));
    }
    if files.is_empty() {
        let cause = "this folder holds no .mcap or .db3 file; give the folder that ros2 bag record made";
        return Err(FileError::new(&bag, cause));
    }
    // Where the times are equal, a shorter name has a lower number.
    let keyed = files.into_iter().map(|file| Ok((first_time(&file)?, file.as_os_str().len(), file)));
    let mut parts = keyed.collect::<Result<Vec<_>, FileError>>()?;
    parts.sort();
    Ok(parts.into_iter().map(|part| part.2).collect())
}

fn first_time(file: &Path) -> Result<Duration, FileError> {
    let mut first = Duration::MAX;
    storage::read(file, |item| {
        let Item::Message(_, time, _) = item else { return Ok(ControlFlow::Continue(())) };
        first = time;
        Ok(ControlFlow::Break(()))
    })
    .map(|_| first)
}
