//! Finds a bag's files, and refuses those in other storage with the command that converts them.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::formats::FileError;

pub const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// In the order of recording. `metadata.yaml` is not read, since a recorder that is cut off writes none.
pub fn of(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let is_metadata = path.file_name().is_some_and(|name| name == "metadata.yaml");
    let bag = if is_metadata { path.with_file_name(".") } else { path.to_owned() };
    let mut files = vec![bag.clone()];
    if bag.is_dir() {
        let entries = bag.read_dir().map_err(|error| FileError::new(&bag, error))?;
        files = entries.flatten().map(|entry| entry.path()).collect();
        let has = |file: &PathBuf, ending: &str| file.extension().is_some_and(|own| own == ending);
        let is_mcap = files.iter().any(|file| has(file, "mcap"));
        // A part that is still compressed must not be passed over in silence.
        let is_packed = |file: &PathBuf| has(file, "zstd") && !file.with_extension("").exists();
        files.retain(|file| has(file, "mcap") || is_packed(file) || (!is_mcap && has(file, "db3")));
        files.sort_by_cached_key(|file| part_number(file));
    }
    if files.is_empty() {
        return Err(FileError::new(&bag, "this folder holds no .mcap file; give the folder that ros2 bag record made"));
    }
    files.iter().try_for_each(|file| check_storage(file, &bag).map_err(|cause| FileError::new(file, cause)))?;
    Ok(files)
}

/// So that `run_10.mcap` follows `run_9.mcap`.
fn part_number(file: &Path) -> (String, usize, String) {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    (name.to_owned(), stem.len(), stem.to_string())
}

fn check_storage(file: &Path, bag: &Path) -> Result<(), String> {
    if !file.metadata().map_err(|error| error.to_string())?.is_file() {
        return Err("a bag must be a file or a folder, since it is read more than once".to_owned());
    }
    let mut start = Vec::new();
    std::fs::File::open(file).and_then(|file| file.take(16).read_to_end(&mut start)).map_err(|e| e.to_string())?;
    // A recorder that is cut off may leave its last file empty.
    if start.starts_with(mcap::MAGIC) || mcap::MAGIC.starts_with(&start) {
        Ok(())
    } else if start.starts_with(b"SQLite format 3") {
        Err(format!("this is sqlite3 storage, and only MCAP is read. {}", how_to_convert(&quoted_path(bag))))
    } else if start.starts_with(ZSTD_MAGIC) {
        Err(format!("the whole file is compressed with zstd. Unpack it with: zstd -d {}", quoted_path(file)))
    } else if start.starts_with(b"#ROSBAG") {
        let command = format!("rosbags-convert --src {} --dst converted --dst-storage mcap", quoted_path(file));
        Err(format!("this is a ROS 1 bag, and only MCAP is read. Convert it with the rosbags package: {command}"))
    } else {
        Err("this is not an MCAP file or a rosbag2 folder".to_owned())
    }
}

pub fn how_to_convert(bag: &str) -> String {
    format!(
        "Convert it with: echo 'output_bags: [{{uri: converted, storage_id: mcap, all_topics: true, all: true}}]' \
         > mcap.yaml && ros2 bag convert -i {bag} -o mcap.yaml"
    )
}

/// As a shell takes it.
fn quoted_path(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}
