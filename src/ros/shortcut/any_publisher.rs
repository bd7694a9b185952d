//! A subscription that hears latched and volatile publishers alike, and each message once.

use std::hash::{Hash, Hasher};
use std::time::Instant;

use anyhow::Result;
use r2r::geometry_msgs::msg::Pose;
use r2r::nav_msgs::msg::{OccupancyGrid, Path};
use r2r::std_msgs::msg::Header;
use r2r::{QosProfile, WrappedTypesupport};
use xxhash_rust::xxh3::Xxh3Default;

use crate::ros::node::{Inbox, LATCHED, Node, Settings};
use crate::state::Twins;

pub struct AnyPublisher<T> {
    volatile: Inbox<T>,
    latched: Inbox<T>,
    twins: Twins<T>,
}

impl<T: Content + WrappedTypesupport + 'static> AnyPublisher<T> {
    pub fn new(node: &mut Node<impl Settings>, topic: &str) -> Result<Self> {
        let volatile = node.subscribe(topic, QosProfile::default())?;
        Ok(Self { volatile, latched: node.subscribe(topic, LATCHED)?, twins: Twins::new() })
    }

    /// Call this until it gives nothing.
    pub fn take(&mut self, now: Instant) -> Option<T> {
        while let Some(message) = self.volatile.take() {
            if let Some(fresh) = self.twins.volatile(message.fingerprint(), message, now) {
                return Some(fresh);
            }
        }
        while let Some(message) = self.latched.take() {
            self.twins.latched(message.fingerprint(), message, now);
        }
        self.twins.release(now)
    }

    /// The latched message that is being held back, without waiting until it is due.
    pub fn take_held(&mut self) -> Option<T> {
        self.twins.release(self.deadline()?)
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.twins.deadline()
    }
}

/// r2r does not say who sent a message or give its sequence number, so copies are known by their content.
pub trait Content {
    fn feed(&self, hasher: &mut Xxh3Default);

    fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.feed(&mut hasher);
        hasher.finish()
    }
}

impl Content for Header {
    fn feed(&self, hasher: &mut Xxh3Default) {
        (self.stamp.sec, self.stamp.nanosec, &self.frame_id).hash(hasher);
    }
}

impl Content for Pose {
    fn feed(&self, hasher: &mut Xxh3Default) {
        let (at, turn) = (&self.position, &self.orientation);
        [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w].map(f64::to_bits).hash(hasher);
    }
}

impl Content for Path {
    fn feed(&self, hasher: &mut Xxh3Default) {
        self.header.feed(hasher);
        self.poses.iter().for_each(|stamped| stamped.pose.feed(hasher));
    }
}

impl Content for OccupancyGrid {
    fn feed(&self, hasher: &mut Xxh3Default) {
        self.header.feed(hasher);
        self.info.origin.feed(hasher);
        (self.info.width, self.info.height, self.info.resolution.to_bits(), &self.data).hash(hasher);
    }
}
