//! A subscription that hears latched and volatile publishers alike, and each message once.

use std::hash::{Hash, Hasher};
use std::time::Instant;

use anyhow::Result;
use r2r::geometry_msgs::msg::{Pose, PoseArray};
use r2r::nav_msgs::msg::{OccupancyGrid, Path};
use r2r::std_msgs::msg::Header;
use r2r::{QosProfile, WrappedTypesupport};
use xxhash_rust::xxh3::Xxh3Default;

use super::twins::{Fingerprint, Twins};
use super::{Inbox, LATCHED, Node, Settings};

/// Only the newest message matters, and each of these can be tens of megabytes.
const VOLATILE_DEPTH: usize = 2;
/// The messages that several publishers have latched arrive all at once.
const LATCHED_DEPTH: usize = 3;

pub struct AnyPublisher<T> {
    volatile: Inbox<T>,
    latched: Inbox<T>,
    twins: Twins<T>,
    topic: String,
    latest_stamp: (i32, u32),
}

pub struct Heard<T> {
    pub message: T,
    /// Whether it was latched before this node heard of its publisher.
    pub is_history: bool,
    /// Whether the topic has several publishers. That is looked up only for a message whose stamp is out of order.
    pub has_rivals: bool,
}

impl<T: Content + WrappedTypesupport + 'static> AnyPublisher<T> {
    pub fn new(node: &mut Node<impl Settings>, topic: &str) -> Result<Self> {
        Ok(Self {
            volatile: node.subscribe(topic, QosProfile::default().keep_last(VOLATILE_DEPTH))?,
            latched: node.subscribe(topic, LATCHED.keep_last(LATCHED_DEPTH))?,
            twins: Twins::new(),
            topic: node.resolve(topic)?,
            latest_stamp: (0, 0),
        })
    }

    /// Call this until it gives nothing. If it `is_urgent`, no latched message is held back.
    pub fn take(&mut self, node: &Node<impl Settings>, is_urgent: bool) -> Option<Heard<T>> {
        let (message, is_history) = self.next(is_urgent)?;
        let stamp = message.stamp();
        let publishers = || node.ros.get_publishers_info_by_topic(&self.topic, false).map_or(0, |all| all.len());
        let has_rivals = stamp < self.latest_stamp && publishers() > 1;
        self.latest_stamp = self.latest_stamp.max(stamp);
        Some(Heard { message, is_history, has_rivals })
    }

    fn next(&mut self, is_urgent: bool) -> Option<(T, bool)> {
        let now = Instant::now();
        while let Some(message) = self.volatile.take() {
            if let Some(fresh) = self.twins.volatile(message.fingerprint(), message, now) {
                return Some((fresh, false));
            }
        }
        while let Some(message) = self.latched.take() {
            self.twins.latched(message.fingerprint(), message, now);
        }
        Some((self.twins.release(if is_urgent { self.deadline()? } else { now })?, true))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.twins.deadline()
    }
}

/// r2r does not say who sent a message or give its sequence number, so copies are known by their content.
pub trait Content {
    fn header(&self) -> &Header;

    fn feed(&self, hasher: &mut Xxh3Default);

    fn stamp(&self) -> (i32, u32) {
        (self.header().stamp.sec, self.header().stamp.nanosec)
    }

    fn fingerprint(&self) -> Fingerprint {
        let mut hasher = Xxh3Default::new();
        self.header().frame_id.hash(&mut hasher);
        self.feed(&mut hasher);
        (self.stamp(), hasher.finish())
    }
}

fn feed_pose(Pose { position: at, orientation: turn }: &Pose, hasher: &mut Xxh3Default) {
    [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w].map(f64::to_bits).hash(hasher);
}

impl Content for Path {
    fn header(&self) -> &Header {
        &self.header
    }

    fn feed(&self, hasher: &mut Xxh3Default) {
        self.poses.iter().for_each(|stamped| feed_pose(&stamped.pose, hasher));
    }
}

impl Content for PoseArray {
    fn header(&self) -> &Header {
        &self.header
    }

    fn feed(&self, hasher: &mut Xxh3Default) {
        self.poses.iter().for_each(|pose| feed_pose(pose, hasher));
    }
}

impl Content for OccupancyGrid {
    fn header(&self) -> &Header {
        &self.header
    }

    fn feed(&self, hasher: &mut Xxh3Default) {
        feed_pose(&self.info.origin, hasher);
        (self.info.width, self.info.height, self.info.resolution.to_bits(), &self.data).hash(hasher);
    }
}
