//! The latest transform between each frame and its parent.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use glam::DAffine3;

use super::messages::{Arrival, Link, Stamp, plain_frame};
use super::order::Newest;

pub const MOST_FRAMES: usize = 1000;
/// How long a transform that is not static says where the robot is.
const FRESH_FOR: Duration = Duration::from_secs(1);
/// How long it says where a plan's frame is. That is as long as tf2 keeps one.
const KEPT_FOR: Duration = Duration::from_secs(10);
/// A stamp that is more seconds than this behind the node's time is from another clock, and says nothing of its age.
const OTHER_CLOCK: f64 = 3600.0;

struct Frame {
    link: Link,
    arrival: Arrival,
    /// The stamp of the last transform that was dropped as older than this one.
    dropped: Option<Stamp>,
}

/// What takes positions in one frame to another.
#[derive(Clone, Copy)]
pub struct Chain {
    pub transform: DAffine3,
    /// `None` if all of it is static.
    pub fresh_until: Option<Instant>,
}

#[derive(Default)]
pub struct Transforms {
    frames: HashMap<String, Frame>,
    /// When a frame was last forgotten to make room for another.
    pub overflowed: Option<Instant>,
}

impl Transforms {
    pub fn update(&mut self, link: Link, arrival: Arrival) {
        if let Some(frame) = self.frames.get_mut(&link.child) {
            if !frame.outlives(&link, arrival) {
                *frame = Frame { link, arrival, dropped: None };
            }
            return;
        }
        if self.frames.len() == MOST_FRAMES {
            // A static transform is never sent again, so those go last.
            let idlest = self.frames.values().min_by_key(|frame| (frame.link.stamp.is_none(), frame.arrival.real));
            self.frames.remove(&idlest.map(|frame| frame.link.child.clone()).unwrap_or_default());
            self.overflowed = Some(arrival.real);
        }
        self.frames.insert(link.child.clone(), Frame { link, arrival, dropped: None });
    }

    /// Forgets those that are long out of date, and returns whether there were any.
    pub fn expire(&mut self, now: Instant) -> bool {
        let before = self.frames.len();
        self.frames.retain(|_, frame| frame.reaches_age(KEPT_FOR).is_none_or(|when| now < when));
        self.frames.len() < before
    }

    pub fn has(&self, frame: &str) -> bool {
        self.frames.contains_key(frame)
    }

    pub fn between(&self, from: &str, to: &str) -> Option<Chain> {
        let above_target: HashMap<_, _> = self.ancestors(plain_frame(to)).collect();
        self.ancestors(plain_frame(from)).find_map(|(frame, source)| {
            let target = above_target.get(frame)?;
            Some(source.then(target.transform.inverse(), target.fresh_until))
        })
    }

    /// A frame and those above it, each with what takes the frame's positions there.
    fn ancestors<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = (&'a str, Chain)> {
        let parent = |&(name, so_far): &(&str, Chain)| {
            let frame = self.frames.get(name)?;
            Some((frame.link.parent.as_str(), so_far.then(frame.link.transform, frame.reaches_age(FRESH_FOR))))
        };
        // A misconfigured tree can hold a loop.
        let mut seen = std::collections::HashSet::new();
        std::iter::successors(Some((frame, Chain::NONE)), parent).take_while(move |&(name, _)| seen.insert(name))
    }
}

impl Chain {
    pub const NONE: Self = Self { transform: DAffine3::IDENTITY, fresh_until: None };

    fn then(self, transform: DAffine3, fresh_until: Option<Instant>) -> Self {
        Self {
            transform: transform * self.transform,
            fresh_until: self.fresh_until.into_iter().chain(fresh_until).min(),
        }
    }
}

impl Frame {
    /// One stray transform with an older stamp never wins. A rising series does, once the newer ones have stopped:
    /// that is a clock which has jumped back.
    fn outlives(&mut self, link: &Link, arrival: Arrival) -> bool {
        let newest = self.link.stamp.and_then(|stamp| Newest::new(stamp, self.arrival));
        newest.zip(link.stamp).is_some_and(|(newest, stamp)| {
            let is_rising = self.dropped.replace(stamp).is_some_and(|before| before < stamp);
            let has_stopped = arrival.real.saturating_duration_since(self.arrival.real) > FRESH_FOR;
            newest.is_after(stamp, arrival) && !(is_rising && has_stopped)
        })
    }

    /// `None` for a static transform.
    fn reaches_age(&self, limit: Duration) -> Option<Instant> {
        let age = Some(self.arrival.age_of(self.link.stamp?)).filter(|age| (0.0..OTHER_CLOCK).contains(age));
        let age = age.filter(|_| self.link.stamp != Some((0, 0))).unwrap_or(0.0);
        Some(self.arrival.real + limit.saturating_sub(Duration::from_secs_f64(age)))
    }
}
