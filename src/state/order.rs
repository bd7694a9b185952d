//! Tells a message that was overtaken from one whose sender's clock has jumped back. Both have an older stamp than
//! the newest so far. The first must be dropped, and the second must not.

use std::time::Duration;

use super::messages::{Arrival, Stamp, seconds};

/// A message that is on its way arrives within this long of one that overtook it.
pub const OVERTAKING: Duration = Duration::from_secs(2);
/// A stamp within this many seconds of the node's time was probably taken from the same clock.
const SAME_CLOCK: f64 = 60.0;

/// The newest stamped message of a topic.
#[derive(Clone, Copy)]
pub struct Newest {
    pub stamp: Stamp,
    pub arrival: Arrival,
}

impl Newest {
    /// `None` for a message with no stamp, which only its arrival puts in order.
    pub fn new(stamp: Stamp, arrival: Arrival) -> Option<Self> {
        (stamp != (0, 0)).then_some(Self { stamp, arrival })
    }

    /// Whether a message has an older stamp, though the node's own clock has not gone back.
    pub fn is_after(&self, stamp: Stamp, arrival: Arrival) -> bool {
        stamp != (0, 0) && stamp < self.stamp && arrival.ros >= self.arrival.ros
    }

    pub fn is_recent(&self, arrival: Arrival) -> bool {
        arrival.real.saturating_duration_since(self.arrival.real) <= OVERTAKING
    }

    /// Whether this one overtook a message. A lone publisher's stamps may slip back by up to `slip` seconds before
    /// that is taken for a jump of its clock.
    pub fn overtook(&self, stamp: Stamp, arrival: Arrival, slip: f64) -> bool {
        let is_comparable = arrival.has_rivals || self.arrival.age_of(self.stamp).abs() < SAME_CLOCK;
        self.is_after(stamp, arrival)
            && if arrival.is_history {
                is_comparable || self.is_recent(arrival)
            } else {
                self.is_recent(arrival) && (is_comparable || seconds(self.stamp) - seconds(stamp) < slip)
            }
    }
}
