//! What the two kinds of storage have in common, and which kind a file is.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use super::{mcap_file, sqlite};
use crate::formats::FileError;
use crate::formats::text::shortened;

pub const ZSTD_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";
pub const DAMAGED: &str = "the file is damaged, so it is read only as far as the damage";
pub const LONGEST_NAME: usize = 256;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel {
    pub topic: String,
    /// The message type.
    pub kind: String,
    pub encoding: String,
}

impl Channel {
    pub fn new(topic: &str, kind: &str, encoding: &str) -> Self {
        let [topic, kind, encoding] = [topic, kind, encoding].map(|name| shortened(name, LONGEST_NAME));
        Self { topic, kind, encoding }
    }
}

pub enum Item<'a> {
    Message(&'a Channel, Duration, &'a [u8]),
    Progress(u64),
    /// The rest of the file cannot be read.
    Damage(&'static str),
}

/// Hands over what a file holds, until `take` breaks or fails. Other storage is refused with the command that
/// converts it.
pub fn read<E: From<FileError>>(
    file: &Path,
    take: impl FnMut(Item) -> Result<ControlFlow<()>, E>,
) -> Result<ControlFlow<()>, E> {
    let start = opening(file).map_err(|error| FileError::new(file, error))?;
    // A recorder that is cut off may leave its last file empty.
    let cause = if start.starts_with(mcap::MAGIC) || mcap::MAGIC.starts_with(&start) {
        return mcap_file::read(file, take);
    } else if start.starts_with(sqlite::MAGIC) {
        return sqlite::read(file, take);
    } else if start.starts_with(ZSTD_MAGIC) {
        format!("the whole file is compressed with zstd. Unpack it with: zstd -d {}", quoted_path(file))
    } else if start.starts_with(b"#ROSBAG") {
        let command = format!("rosbags-convert --src {} --dst converted", quoted_path(file));
        format!("this is a ROS 1 bag, which is not read. Convert it with the rosbags package: {command}")
    } else {
        "this is not an MCAP file, a sqlite3 file or a rosbag2 folder".to_owned()
    };
    Err(FileError::new(file, cause).into())
}

fn opening(file: &Path) -> std::io::Result<Vec<u8>> {
    if !file.metadata()?.is_file() {
        return Err(std::io::Error::other("a bag must be a file or a folder, since it is read more than once"));
    }
    let mut start = Vec::new();
    std::fs::File::open(file)?.take(16).read_to_end(&mut start).map(|_| start)
}

/// As a shell takes it.
fn quoted_path(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}
