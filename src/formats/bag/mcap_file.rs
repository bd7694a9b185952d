//! The messages of one MCAP file, from its start. No index is needed, and one record is in memory at a time.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use mcap::McapError;
use mcap::records::{Record, op};
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};

use super::storage::{Channel, DAMAGED, Item, LONGEST_NAME};
use crate::formats::FileError;
use crate::formats::text::{quoted, shortened};
use crate::limits;

/// Bytes read at a time, so that a damaged length claims no memory.
const BLOCK: usize = 1 << 20;

pub fn read<E: From<FileError>>(
    path: &Path,
    mut take: impl FnMut(Item) -> Result<ControlFlow<()>, E>,
) -> Result<ControlFlow<()>, E> {
    let mut file = BufReader::new(std::fs::File::open(path).map_err(|error| FileError::new(path, error))?);
    let options =
        LinearReaderOptions::default().with_record_length_limit(limits::MESSAGE_BYTES).with_validate_chunk_crcs(true);
    let mut reader = LinearReader::new_with_options(options);
    let (mut kinds, mut channels, mut unreported) = (HashMap::new(), HashMap::new(), 0);
    while let Some(event) = reader.next_event() {
        let record = match event {
            Ok(LinearReadEvent::ReadRequest(bytes)) => {
                let bytes = file.read(reader.insert(bytes.min(BLOCK))).map_err(|error| FileError::new(path, error))?;
                reader.notify_read(bytes);
                unreported += bytes;
                if unreported >= BLOCK && take(Item::Progress(std::mem::take(&mut unreported) as u64))?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                continue;
            }
            Ok(LinearReadEvent::Record { opcode: op::DATA_END, .. }) => break,
            Ok(LinearReadEvent::Record { opcode: opcode @ (op::SCHEMA | op::CHANNEL | op::MESSAGE), data }) => {
                mcap::parse_record(opcode, data)
            }
            Ok(LinearReadEvent::Record { .. }) => continue,
            Err(error) => Err(error),
        };
        match record {
            Ok(Record::Schema { header, .. }) => {
                kinds.insert(header.id, shortened(&header.name, LONGEST_NAME));
            }
            Ok(Record::Channel(channel)) => {
                let kind = kinds.get(&channel.schema_id).map_or("", String::as_str);
                channels.insert(channel.id, Channel::new(&channel.topic, kind, &channel.message_encoding));
            }
            Ok(Record::Message { header, data }) => {
                let Some(channel) = channels.get(&header.channel_id) else { return take(Item::Damage(DAMAGED)) };
                if take(Item::Message(channel, Duration::from_nanos(header.log_time), &data))?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(_) => {}
            Err(error) => return take(Item::Damage(damage(error).map_err(|cause| FileError::new(path, cause))?)),
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// A warning for a file that is broken, or a refusal for one that is beyond this reader.
fn damage(error: McapError) -> Result<&'static str, String> {
    match error {
        McapError::UnexpectedEof => Ok("the file is cut off, so it is read only as far as the cut"),
        McapError::BadChunkCrc { .. } => {
            Ok("a chunk fails its checksum, so the last messages read may be wrong, and the rest are not read")
        }
        McapError::RecordTooLarge { len, .. } => {
            Err(format!("a record of {len} bytes is over the limit of {} MiB", limits::MESSAGE_BYTES >> 20))
        }
        McapError::UnsupportedCompression(name) => {
            Err(format!("its chunks are compressed with {}; only zstd and lz4 are read", quoted(&name)))
        }
        _ => Ok(DAMAGED),
    }
}
