//! The newest map. Maps and patches take effect in the order of their stamps, whatever order they arrive in.

use std::collections::VecDeque;
use std::sync::Arc;

use super::messages::{Arrival, Map, Patch, Stamp};
use super::order::Newest;
use crate::error::{Error, Status};

/// How many patches, and how many of their cells, are kept in case they overtook a map.
const KEPT_PATCHES: usize = 4096;
const KEPT_CELLS: usize = 1 << 25;
/// Seconds by which a large map can be overtaken.
const SLIP: f64 = 30.0;

pub struct Maps {
    map: Result<Map, Error>,
    newest: Option<Newest>,
    /// Those that a late map might come before, by stamp.
    patches: VecDeque<(Patch, Arrival)>,
    cells_kept: usize,
    /// The last patch for which there was no room.
    forgotten: Option<Newest>,
}

impl Default for Maps {
    fn default() -> Self {
        let map = Err(Error::new(Status::NoMap, "no map has arrived yet"));
        Self { map, newest: None, patches: VecDeque::new(), cells_kept: 0, forgotten: None }
    }
}

impl Maps {
    pub fn get(&self) -> Result<&Map, &Error> {
        self.map.as_ref()
    }

    pub fn awaits_first(&self) -> bool {
        self.get().is_err_and(|error| error.status() == Status::NoMap)
    }

    /// Returns whether it was taken.
    pub fn set(&mut self, stamp: Stamp, map: Result<Map, Error>, arrival: Arrival) -> bool {
        if self.newest.is_some_and(|newest| newest.overtook(stamp, arrival, SLIP)) {
            return false;
        }
        let is_first = self.awaits_first();
        let goes_on = stamp != (0, 0) && self.newest.is_none_or(|newest| newest.stamp <= stamp);
        self.patches.retain(|(patch, then)| match patch.header.stamp {
            // Humble stamps patches with zero. One that came before any map can only have overtaken it.
            theirs if is_first => theirs >= stamp || theirs == (0, 0),
            theirs => goes_on && theirs > stamp && then.ros <= arrival.ros,
        });
        self.cells_kept = self.patches.iter().map(|kept| kept.0.values.len()).sum();
        (self.map, self.newest) = (map, Newest::new(stamp, arrival));
        if self.forgotten.is_some_and(|patch| goes_on && patch.is_after(stamp, arrival) && patch.is_recent(arrival)) {
            self.map = Err(lost_patches());
        }
        self.patches.iter().for_each(|kept| apply(&mut self.map, &kept.0));
        true
    }

    /// Returns whether it was taken.
    pub fn patch(&mut self, mut patch: Patch, arrival: Arrival) -> bool {
        let stamp = patch.header.stamp;
        if let Some(newest) = self.newest.filter(|newest| newest.is_after(stamp, arrival)) {
            if newest.is_recent(arrival) {
                return false;
            }
            // Either it is very late or its sender's clock has jumped. Either way it is safe to add obstacles only.
            self.map.iter().for_each(|map| keep_the_worse(&mut patch, map));
            apply(&mut self.map, &patch);
            return true;
        }
        apply(&mut self.map, &patch);
        if stamp == (0, 0) && !self.awaits_first() {
            return true;
        }
        let is_later = |(kept, then): &&(Patch, Arrival)| {
            Newest::new(kept.header.stamp, *then)
                .is_some_and(|kept| kept.is_after(stamp, arrival) && kept.is_recent(arrival))
        };
        let place = self.patches.len() - self.patches.iter().rev().take_while(is_later).count();
        self.patches.range(place..).for_each(|later| apply(&mut self.map, &later.0));
        self.cells_kept += patch.values.len();
        self.patches.insert(place, (patch, arrival));
        while self.patches.len() > KEPT_PATCHES || self.cells_kept > KEPT_CELLS {
            let Some((oldest, then)) = self.patches.pop_front() else { break };
            self.cells_kept -= oldest.values.len();
            self.forgotten = Newest::new(oldest.header.stamp, then);
        }
        true
    }
}

pub fn lost_patches() -> Error {
    Error::new(Status::InvalidMap, "patches came faster than they could be kept. Publish the whole map again")
}

fn apply(map: &mut Result<Map, Error>, patch: &Patch) {
    let Ok(Map { frame, grid }) = map else { return };
    let corner = usize::try_from(patch.y).ok().zip(usize::try_from(patch.x).ok());
    let misfit = match corner {
        _ if !["", frame].contains(&super::messages::plain_frame(&patch.header.frame)) => {
            format!("a patch in frame {:?}, not {frame:?}, does not fit the map", patch.header.frame)
        }
        None => format!("a patch at x {}, y {} does not fit the map", patch.x, patch.y),
        Some(corner) => {
            match Arc::make_mut(grid).patch(corner, patch.height as usize, patch.width as usize, &patch.values) {
                Ok(()) => return,
                Err(error) => error.to_string(),
            }
        }
    };
    *map = Err(Error::new(Status::InvalidMap, format!("{misfit}. Publish the whole map again")));
}

fn keep_the_worse(patch: &mut Patch, map: &Map) {
    // Unknown ranks just under occupied.
    let danger = |value: &i8| if *value < 0 { 199 } else { 2 * i32::from(*value) };
    let (top, left) = (patch.y as u32 as usize, patch.x as u32 as usize);
    for (row, values) in (top..).zip(patch.values.chunks_mut(patch.width.max(1) as usize)) {
        for (col, value) in (left..).zip(values) {
            *value = std::cmp::max_by_key(*value, map.grid.value((row, col)).unwrap_or(0), danger);
        }
    }
}
