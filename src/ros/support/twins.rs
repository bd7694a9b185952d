//! One stream of messages from two subscriptions to a topic.
//!
//! A volatile subscription hears every publisher, but misses what was latched before it joined. A latched one
//! hears that, and also a second copy of all that a latched publisher sends later. So the volatile stream is
//! passed on as it comes, and a message on the latched one is held back briefly, and passed on only if the
//! volatile stream turns out not to have it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

const HOLD: Duration = Duration::from_millis(40);
/// How late a second copy may be. A lost one is sent again within a few seconds.
const MEMORY: Duration = Duration::from_secs(10);
const MOST_REMEMBERED: usize = 4096;

/// A message's stamp, and a hash of its content.
pub type Fingerprint = ((i32, u32), u64);

/// Whether a message is sure to be newer than one that came after it.
fn outranks(first: Fingerprint, second: Fingerprint) -> bool {
    second.0 != (0, 0) && first.0 > second.0
}

pub struct Twins<T> {
    /// Passed on from the volatile stream, and not yet seen on the latched one.
    unmatched: Recent,
    held: Option<(Fingerprint, Instant, T)>,
    /// Passed on from the latched stream since the volatile one last passed anything on.
    released: Recent,
}

impl<T> Twins<T> {
    pub fn new() -> Self {
        Self { unmatched: Recent::default(), held: None, released: Recent::default() }
    }

    pub fn volatile(&mut self, fingerprint: Fingerprint, message: T, now: Instant) -> Option<T> {
        if self.released.take(fingerprint, now) {
            return None;
        }
        // If this is older than those, their twins must pass again, so that the newest ends on top.
        self.released.0.clear();
        // What is held is this message, or an older one, or one that this stream is about to bring. Only another
        // publisher's later one must be kept.
        if self.held.take_if(|(held, ..)| !outranks(*held, fingerprint)).is_none_or(|(held, ..)| held != fingerprint) {
            self.unmatched.add(fingerprint, now);
        }
        Some(message)
    }

    pub fn latched(&mut self, fingerprint: Fingerprint, message: T, now: Instant) {
        let is_copy = self.unmatched.take(fingerprint, now);
        if self.held.as_ref().is_none_or(|(held, ..)| !outranks(*held, fingerprint)) {
            self.held = (!is_copy).then_some((fingerprint, now, message));
        }
    }

    /// When the held message will be due.
    pub fn deadline(&self) -> Option<Instant> {
        self.held.as_ref().map(|&(_, since, _)| since + HOLD)
    }

    /// The held message, if it is due by `now`.
    pub fn release(&mut self, now: Instant) -> Option<T> {
        let (fingerprint, _, message) = self.held.take_if(|(_, since, _)| now >= *since + HOLD)?;
        self.released.add(fingerprint, now);
        Some(message)
    }
}

#[derive(Default)]
struct Recent(VecDeque<(Fingerprint, Instant)>);

impl Recent {
    fn add(&mut self, fingerprint: Fingerprint, now: Instant) {
        if self.0.len() == MOST_REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back((fingerprint, now));
    }

    fn take(&mut self, fingerprint: Fingerprint, now: Instant) -> bool {
        let position = self.0.iter().rposition(|&(seen, at)| seen == fingerprint && now - at < MEMORY);
        position.and_then(|position| self.0.remove(position)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays a script: `v1` and `l1` are message 1 on each stream, and `.` is a pause longer than the hold.
    fn passed_on(script: &str) -> Vec<u64> {
        let (mut twins, mut now) = (Twins::new(), Instant::now());
        let play = |word: &str| {
            let message: u64 = word[1..].parse().unwrap_or_default();
            match &word[..1] {
                "v" => return twins.volatile(((message as i32, 0), message), message, now),
                "l" => twins.latched(((message as i32, 0), message), message, now),
                _ => now += 2 * HOLD,
            }
            twins.release(now)
        };
        script.split(' ').filter_map(play).collect()
    }

    #[test]
    fn each_message_counts_once() {
        assert_eq!(passed_on("l1 ."), [1]);
        assert_eq!(passed_on("v1 . v1 . v2"), [1, 1, 2]);
        assert_eq!(passed_on("v1 l1 . l2 v2 . l3 . v3 ."), [1, 2, 3]);
        assert_eq!(passed_on("v1 l1 . l1 v1 ."), [1, 1]);
        assert_eq!(passed_on("l1 . v1 l1 ."), [1, 1]);
    }

    #[test]
    fn a_late_copy_never_follows_a_newer_message() {
        assert_eq!(passed_on("v1 v2 . l1 . l2 ."), [1, 2]);
        assert_eq!(passed_on("v1 v3 v5 l2 l4 l5 ."), [1, 3, 5]);
        assert_eq!(passed_on("l2 l5 v1 v3 v5 ."), [1, 3, 5]);
        assert_eq!(passed_on("l1 v2 ."), [2]);
        assert_eq!(passed_on("l1 . l2 . v1 v2 ."), [1, 2]);
    }

    #[test]
    fn of_two_publishers_latched_messages_the_later_is_never_lost() {
        assert_eq!(passed_on("l2 l1 ."), [2]);
        assert_eq!(passed_on("l2 v1 ."), [1, 2]);
    }

    #[test]
    fn the_newest_ends_on_top_even_if_the_volatile_stream_stalls() {
        assert_eq!(passed_on("l2 . v1 v2 .").last(), Some(&2));
    }
}
