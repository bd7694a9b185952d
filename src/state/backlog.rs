//! The events that wait to be handled. What has been superseded is dropped, and the rest is bounded.

use std::time::Instant;

use super::maps::lost_patches;
use super::messages::{Arrival, Event, Stamp};

/// Maps or plans whose stamps run backwards supersede nothing, so several can wait.
const MOST_OF_A_KIND: usize = 3;
const MOST_PATCHES: usize = 10_000;
const MOST_PATCH_CELLS: usize = 1 << 26;
const MOST_LINKS: usize = 10_000;

#[derive(Default)]
pub struct Backlog {
    events: Vec<(Event, Arrival)>,
    /// When something was last dropped for want of room.
    pub overflowed: Option<Instant>,
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn take(&mut self) -> Vec<(Event, Arrival)> {
        std::mem::take(&mut self.events)
    }

    pub fn push(&mut self, event: Event, arrival: Arrival) {
        let same_kind = |(other, _): &(Event, Arrival)| std::mem::discriminant(other) == std::mem::discriminant(&event);
        let is_superseded =
            |other: &(Event, Arrival)| precedes(stamp(&other.0), stamp(&event)) && (stops(&event) || !stops(&other.0));
        let mut place = self.events.len();
        match &event {
            Event::Map(..) | Event::Plan(_) | Event::RobotFrame(_) => {
                let is_full = self.events.iter().filter(|other| same_kind(other)).count() >= MOST_OF_A_KIND;
                let old = (0..self.events.len()).filter(|&other| same_kind(&self.events[other]));
                let old = old.filter(|&other| is_full || is_superseded(&self.events[other]));
                let old = old.min_by_key(|&other| stamp(&self.events[other].0));
                if let Some(old) = old {
                    let mut later = self.events.split_off(old).split_off(1);
                    if matches!(event, Event::Map(..)) {
                        // The new map takes the old one's place, so that the patches which outlive it find it there.
                        later.retain(|other| {
                            !(matches!(other.0, Event::Patch(_) | Event::Map(..)) && is_superseded(other))
                        });
                        place = old;
                    }
                    self.events.append(&mut later);
                }
            }
            Event::Patch(_) | Event::Transforms(_) => {
                let (count, size) = (self.events.iter().filter(|other| same_kind(other)))
                    .fold((1, size(&event)), |(count, sum), other| (count + 1, sum + size(&other.0)));
                let is_patch = matches!(event, Event::Patch(_));
                if count > 1
                    && if is_patch { count > MOST_PATCHES || size > MOST_PATCH_CELLS } else { size > MOST_LINKS }
                {
                    self.overflowed = Some(arrival.real);
                    if is_patch {
                        self.events.retain(|other| !same_kind(other));
                        return self.push(Event::Map((0, 0), Err(lost_patches())), arrival);
                    }
                    // Static transforms are never sent again, so they go last.
                    let is_moving = |other: &(Event, Arrival)| matches!(&other.0, Event::Transforms(links) if links.iter().any(|link| link.stamp.is_some()));
                    let oldest =
                        self.events.iter().position(is_moving).or_else(|| self.events.iter().position(same_kind));
                    self.events.remove(oldest.unwrap_or(0));
                }
            }
        }
        self.events.insert(place.min(self.events.len()), (event, arrival));
    }
}

fn stamp(event: &Event) -> Stamp {
    match event {
        Event::Map(stamp, _) => *stamp,
        Event::Patch(patch) => patch.header.stamp,
        Event::Plan(task) => task.plan.header.stamp,
        Event::Transforms(_) | Event::RobotFrame(_) => (0, 0),
    }
}

/// Whether it is a plan that stops the robot. It must do so even if a sound plan follows, since that takes time.
fn stops(event: &Event) -> bool {
    matches!(event, Event::Plan(task) if task.plan.fault.is_some())
}

/// Whether an event that came first also takes effect first.
fn precedes(first: Stamp, second: Stamp) -> bool {
    first <= second || second == (0, 0)
}

fn size(event: &Event) -> usize {
    match event {
        Event::Patch(patch) => patch.values.len(),
        Event::Transforms(links) => links.len().max(1),
        _ => 0,
    }
}
