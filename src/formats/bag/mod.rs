//! ROS 2 bags in MCAP or sqlite3 storage, read as a stream of what the node would have been told.

mod files;
mod mcap_file;
mod messages;
mod sqlite;
mod storage;

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use messages::Message;
use messages::Role;
use storage::{Channel, Item};

use super::FileError;
use super::text::quoted;

/// How many topics are remembered, and how many of those a refusal lists.
const TOPICS_KEPT: usize = 1 << 16;
const TOPICS_LISTED: usize = 40;

pub struct Bag {
    path: PathBuf,
    pub files: Vec<PathBuf>,
    /// The map and the plan are first.
    topics: Vec<(String, Role)>,
}

/// What reading a bag gives.
#[allow(clippy::large_enum_variant, reason = "each is handed on at once, and none is stored")]
pub enum Found {
    /// With the time at which it was recorded.
    Message(Duration, Message),
    /// So many more bytes of the files have been read.
    Progress(u64),
    Warning(String),
}

impl Bag {
    pub fn open(path: &Path, map: &str, plan: &str, via_points: &str) -> Result<Self, FileError> {
        let topics = [
            (map, Role::Map),
            (plan, Role::Plan),
            (&format!("{map}_updates"), Role::Patch),
            (via_points, Role::ViaPoints),
        ];
        let absolute = |name: &str| format!("/{}", name.trim_start_matches('/'));
        let mut topics = topics.map(|(name, role)| (absolute(name), role)).to_vec();
        // A robot in a namespace has its tf there. That may be any of those that the map or the plan lies in.
        for name in [map, plan].map(absolute) {
            for namespace in name.match_indices('/').map(|(end, _)| &name[..end]) {
                topics.push((format!("{namespace}/tf"), Role::Transforms));
                topics.push((format!("{namespace}/tf_static"), Role::StaticTransforms));
            }
        }
        Ok(Self { path: path.to_owned(), files: files::of(path)?, topics })
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }

    /// Reads as far as the first map and the first plan, so that a wrong topic is refused before any row is printed.
    pub fn check_topics(&self, mut progress: impl FnMut(u64)) -> Result<(), FileError> {
        let (mut missing, mut seen) = (self.topics[..2].to_vec(), BTreeSet::new());
        let mut damage = String::new();
        self.each_item(|file, item| {
            match item {
                Item::Progress(bytes) => progress(bytes),
                Item::Damage(cause) => damage = format!(". Note that {cause}"),
                Item::Message(channel, _, data) => {
                    if let Some(role) = self.role_of(channel) {
                        role.check(channel, data).map_err(|cause| FileError::new(file, cause))?;
                        missing.retain(|topic| topic.1 != role);
                    }
                    if !seen.contains(channel) && seen.len() < TOPICS_KEPT {
                        seen.insert(channel.clone());
                    }
                }
            }
            Ok::<_, FileError>(if missing.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        let Some((topic, role)) = missing.first() else { return Ok(()) };
        let mut seen = Vec::from_iter(seen);
        seen.sort_by_key(|channel| channel.kind != role.kind());
        let mut list: Vec<_> =
            seen.iter().take(TOPICS_LISTED).map(|one| format!("{} ({})", one.topic, one.kind)).collect();
        list.extend((seen.len() > TOPICS_LISTED).then(|| format!("and {} more", seen.len() - TOPICS_LISTED)));
        let list = if list.is_empty() { "none".to_owned() } else { list.join(", ") };
        let flag = if *role == Role::Map { "--map-topic" } else { "--plan-topic" };
        let cause =
            format!("no message is on {}; name the topic with {flag}{damage}. The bag's topics: {list}", quoted(topic));
        Err(FileError::at_length(&self.path, &cause))
    }

    /// Hands over the messages in the order in which they are stored, until `take` breaks or fails.
    pub fn read<E: From<FileError>>(&self, mut take: impl FnMut(Found) -> Result<(), E>) -> Result<(), E> {
        self.each_item(|file, item| {
            let found = match item {
                Item::Progress(bytes) => Found::Progress(bytes),
                Item::Damage(cause) => Found::Warning(format!("{}: {cause}", file.display())),
                Item::Message(channel, time, data) => {
                    let Some(role) = self.role_of(channel) else { return Ok(ControlFlow::Continue(())) };
                    role.check(channel, data).map_err(|cause| FileError::new(file, cause))?;
                    Found::Message(time, role.decode(data))
                }
            };
            take(found).map(ControlFlow::Continue)
        })
    }

    fn role_of(&self, channel: &Channel) -> Option<Role> {
        self.topics.iter().find(|topic| topic.0[1..] == *channel.topic.trim_start_matches('/')).map(|topic| topic.1)
    }

    fn each_item<E: From<FileError>>(
        &self,
        mut take: impl FnMut(&Path, Item) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        for file in &self.files {
            if storage::read(file, |item| take(file, item))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
