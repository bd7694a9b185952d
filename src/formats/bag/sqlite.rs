//! The messages of one sqlite3 file, in the order in which they were written. One is in memory at a time.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::storage::{Channel, DAMAGED, Item};
use crate::formats::FileError;
use crate::limits;

pub const MAGIC: &[u8] = b"SQLite format 3";

pub fn read<E: From<FileError>>(
    path: &Path,
    mut take: impl FnMut(Item) -> Result<ControlFlow<()>, E>,
) -> Result<ControlFlow<()>, E> {
    each_message(path, &mut take).unwrap_or_else(|error| match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt) => take(Item::Damage(DAMAGED)),
        // The missing part of a page reads as zeros, which are rows of nulls.
        None if matches!(error, rusqlite::Error::InvalidColumnType(..)) => take(Item::Damage(DAMAGED)),
        Some(ErrorCode::TooBig) => {
            Err(FileError::new(path, format!("a message is over the limit of {} MiB", limits::MESSAGE_BYTES >> 20))
                .into())
        }
        _ => Err(FileError::new(path, format!("this database cannot be read as a ROS 2 bag: {error}")).into()),
    })
}

/// Without `immutable`, sqlite would make a journal beside some bags, or fail where it cannot. With it, sqlite would
/// miss the messages in the journal of a recorder that was cut off.
fn open(path: &Path) -> rusqlite::Result<Connection> {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-wal");
    let escaped: Vec<_> = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let address = format!("file:{}?immutable={}", escaped.concat(), !Path::new(&journal).exists());
    Connection::open_with_flags(address, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

/// The outer error is the database's, and the inner one is that of `take`.
fn each_message<E>(
    path: &Path,
    take: &mut impl FnMut(Item) -> Result<ControlFlow<()>, E>,
) -> rusqlite::Result<Result<ControlFlow<()>, E>> {
    let database = open(path)?;
    database.set_limit(Limit::SQLITE_LIMIT_LENGTH, limits::MESSAGE_BYTES as i32)?;
    // A view may compute for ever, and a bag has none.
    database.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    // With this, a file that is shorter than its header says is read as far as the cut. Nothing is written.
    database.pragma_update(None, "writable_schema", true)?;

    let mut topics = database.prepare("SELECT id, name, type, serialization_format FROM topics")?;
    let channels = topics.query_map([], |row| {
        let [topic, kind, encoding] = [1, 2, 3].map(|column| row.get::<_, String>(column));
        Ok((row.get(0)?, Channel::new(&topic?, &kind?, &encoding?)))
    });
    let channels: HashMap<i64, Channel> = channels?.collect::<Result<_, _>>()?;
    let mut messages = database.prepare("SELECT topic_id, timestamp, data FROM messages ORDER BY rowid")?;
    let mut rows = messages.query([])?;
    while let Some(row) = rows.next()? {
        let (Some(channel), Ok(data)) = (channels.get(&row.get(0)?), row.get_ref(2)?.as_blob()) else {
            return Ok(take(Item::Damage(DAMAGED)));
        };
        let time = Duration::from_nanos(row.get::<_, i64>(1)?.max(0).cast_unsigned());
        for item in [Item::Progress(data.len() as u64), Item::Message(channel, time, data)] {
            let flow = take(item);
            if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                return Ok(flow);
            }
        }
    }
    Ok(Ok(ControlFlow::Continue(())))
}
