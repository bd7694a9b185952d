//! The few ROS messages that the node takes, from CDR. The fields are in the order of their definitions.

use byteorder::{BigEndian, LittleEndian};
use glam::{DQuat, DVec3};
use serde::Deserialize;

use super::storage::{Channel, ZSTD_MAGIC};
use crate::error::{Error, Status};
use crate::formats::text::quoted;
use crate::state::{self, Event, Link, Map, Patch, PlanMessage, Stamp, ViaPoints};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Map,
    Patch,
    Plan,
    ViaPoints,
    Transforms,
    StaticTransforms,
}

pub enum Message {
    Plan(PlanMessage),
    ViaPoints(ViaPoints),
    Other(Event),
    /// One that cannot be decoded, and that the node can do without.
    Skipped,
}

impl Role {
    pub fn kind(self) -> &'static str {
        match self {
            Self::Map => "nav_msgs/msg/OccupancyGrid",
            Self::Patch => "map_msgs/msg/OccupancyGridUpdate",
            Self::Plan => "nav_msgs/msg/Path",
            Self::ViaPoints => "geometry_msgs/msg/PoseArray",
            Self::Transforms | Self::StaticTransforms => "tf2_msgs/msg/TFMessage",
        }
    }

    /// Why no message of this channel can be read, if that is so.
    pub fn check(self, channel: &Channel, data: &[u8]) -> Result<(), String> {
        let fault = if channel.encoding != "cdr" {
            format!("is encoded as {}; only ROS 2's cdr is read", quoted(&channel.encoding))
        } else if !channel.kind.is_empty() && channel.kind != self.kind() {
            format!("holds {}, not {}", quoted(&channel.kind), self.kind())
        } else if data.starts_with(ZSTD_MAGIC) {
            "has each message compressed with zstd. Unpack the bag with the rosbags package: rosbags-convert --src BAG \
             --dst converted"
                .to_owned()
        } else {
            return Ok(());
        };
        Err(format!("the topic {} {fault}", quoted(&channel.topic)))
    }

    pub fn decode(self, data: &[u8]) -> Message {
        let malformed = |status| Error::new(status, format!("the message is not a whole {}", self.kind()));
        let decoded = match self {
            Self::Map => cdr(data).map(OccupancyGrid::message),
            Self::Patch => cdr(data).map(OccupancyGridUpdate::message),
            Self::Plan => cdr(data).map(|(header, poses): (Header, Vec<(Header, Pose)>)| {
                Message::Plan(PlanMessage::new(header.into(), poses.iter().map(|one| (one.0.frame, one.1.into()))))
            }),
            Self::ViaPoints => cdr(data).map(|(header, poses): (Header, Vec<Pose>)| {
                let positions = poses.iter().map(|pose| pose.0.into()).collect();
                Message::ViaPoints(ViaPoints { frame: header.frame.to_owned(), positions })
            }),
            Self::Transforms | Self::StaticTransforms => cdr(data).map(|links: Vec<(Header, String, Pose)>| {
                let link = |(header, child, pose): (Header, String, Pose)| {
                    Link::new(&header.into(), &child, pose.into(), self == Self::StaticTransforms)
                };
                Message::Other(Event::Transforms(links.into_iter().filter_map(link).collect()))
            }),
        };
        decoded.unwrap_or_else(|| match self {
            // A lost patch may have held an obstacle.
            Self::Map | Self::Patch => Message::Other(Event::Map((0, 0), Err(malformed(Status::InvalidMap)))),
            Self::Plan => {
                Message::Plan(PlanMessage { fault: Some(malformed(Status::InvalidPlan)), ..PlanMessage::default() })
            }
            _ => Message::Skipped,
        })
    }
}

fn cdr<'a, T: Deserialize<'a>>(data: &'a [u8]) -> Option<T> {
    match data {
        [0, 0, _, _, body @ ..] => T::deserialize(&mut cdr_encoding::CdrDeserializer::<BigEndian>::new(body)).ok(),
        [0, 1, _, _, body @ ..] => T::deserialize(&mut cdr_encoding::CdrDeserializer::<LittleEndian>::new(body)).ok(),
        _ => None,
    }
}

#[derive(Clone, Copy, Deserialize)]
struct Header<'a> {
    stamp: Stamp,
    #[serde(deserialize_with = "text")]
    frame: &'a str,
}

/// A string, borrowed: it is stored as its bytes and a zero.
fn text<'de, D: serde::Deserializer<'de>>(source: D) -> Result<&'de str, D::Error> {
    let bytes = <&[u8]>::deserialize(source)?;
    str::from_utf8(bytes.strip_suffix(&[0]).unwrap_or(bytes)).map_err(serde::de::Error::custom)
}

#[derive(Clone, Copy, Deserialize)]
struct Pose([f64; 3], [f64; 4]);

#[derive(Deserialize)]
struct OccupancyGrid<'a> {
    #[serde(borrow)]
    header: Header<'a>,
    _loaded: Stamp,
    resolution: f32,
    size: (u32, u32),
    origin: Pose,
    data: &'a [u8],
}

#[derive(Deserialize)]
struct OccupancyGridUpdate<'a> {
    #[serde(borrow)]
    header: Header<'a>,
    corner: (i32, i32),
    size: (u32, u32),
    data: &'a [u8],
}

impl OccupancyGrid<'_> {
    fn message(self) -> Message {
        let map = Map::new(self.header.frame, self.size, self.resolution, self.origin.into(), values(self.data));
        Message::Other(Event::Map(self.header.stamp, map))
    }
}

impl OccupancyGridUpdate<'_> {
    fn message(self) -> Message {
        let Self { header, corner: (x, y), size: (width, height), data } = self;
        Message::Other(Event::Patch(Patch { header: header.into(), x, y, width, height, values: values(data) }))
    }
}

fn values(bytes: &[u8]) -> Vec<i8> {
    bytes.iter().map(|byte| byte.cast_signed()).collect()
}

impl From<Header<'_>> for state::Header {
    fn from(header: Header) -> Self {
        Self { frame: header.frame.to_owned(), stamp: header.stamp }
    }
}

impl From<Pose> for state::Pose {
    fn from(pose: Pose) -> Self {
        (DVec3::from(pose.0), DQuat::from_array(pose.1))
    }
}
