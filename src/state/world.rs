//! The newest map and transforms.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use glam::DAffine3;

use super::inputs::{Header, Link, Map, Patch, Plan};
use super::transforms::Transforms;
use crate::thin::check_count;
use crate::{Error, Grid, Status};

/// How many patches, and how many of their cells, are kept in case they overtook a map.
const RECENT_PATCHES: usize = 64;
const RECENT_CELLS: usize = 1 << 24;

pub struct World {
    map: Result<Map, Error>,
    /// The stamp of the last valid map.
    map_stamp: (i32, u32),
    recent_patches: VecDeque<(Patch, Instant)>,
    transforms: Transforms,
}

/// A plan's positions in the map's frame, with that map.
pub struct Located {
    pub grid: Arc<Grid>,
    pub positions: Vec<(f64, f64)>,
}

impl Default for World {
    fn default() -> Self {
        let no_map = Error::new(Status::NoMap, "no map has arrived yet");
        Self { map: Err(no_map), map_stamp: (0, 0), recent_patches: VecDeque::new(), transforms: Transforms::default() }
    }
}

impl World {
    pub fn map(&self) -> Result<&Map, &Error> {
        self.map.as_ref()
    }

    pub fn awaits_first_map(&self) -> bool {
        self.map().is_err_and(|error| error.status() == Status::NoMap)
    }

    /// Maps and patches come on different topics, so a small patch can overtake the large map that it follows.
    /// Their stamps show that, and it is then applied again.
    pub fn set_map(&mut self, map: Result<Map, Error>, now: Instant) {
        let (is_first, previous) = (self.awaits_first_map(), self.map_stamp);
        let stamp = map.as_ref().map_or(previous, |map| map.header.stamp);
        (self.map, self.map_stamp) = (map, stamp);
        for (patch, arrived) in std::mem::take(&mut self.recent_patches) {
            let follows_map = if is_first {
                // Humble stamps patches with zero, which says nothing of their age.
                patch.header.stamp >= stamp || patch.header.stamp == (0, 0)
            } else {
                // A patch from long ago has a later stamp only because its sender's clock is wrong.
                patch.header.stamp > stamp && stamp > previous && now - arrived <= super::RETRY_WINDOW
            };
            if follows_map {
                self.apply(&patch);
            }
        }
    }

    pub fn patch(&mut self, patch: Patch, now: Instant) {
        self.apply(&patch);
        let recent = &mut self.recent_patches;
        recent.push_back((patch, now));
        while recent.len() > RECENT_PATCHES
            || recent.iter().map(|kept| kept.0.values.len()).sum::<usize>() > RECENT_CELLS
        {
            recent.pop_front();
        }
    }

    fn apply(&mut self, patch: &Patch) {
        if let Ok(Err(misfit)) = self.map.as_mut().map(|map| map.apply(patch)) {
            self.map = Err(Error::new(Status::InvalidMap, format!("{misfit}. Publish the whole map again")));
        }
    }

    /// Returns whether that moved a frame relative to the map.
    pub fn update_transforms(&mut self, links: &[Link], watched: &str) -> bool {
        let before = self.transform(watched);
        for link in links {
            self.transforms.update(link);
        }
        self.transform(watched) != before
    }

    fn transform(&self, frame: &str) -> Option<DAffine3> {
        let map = self.map().ok()?;
        if map.is_in(frame) { Some(DAffine3::IDENTITY) } else { self.transforms.between(frame, map.frame()) }
    }

    /// The header for an answer: the plan's, with an empty frame taken as the map's.
    pub fn header_for(&self, plan: &Plan) -> Header {
        match self.map() {
            Ok(map) if plan.header.frame.is_empty() => Header { frame: map.frame().to_owned(), ..plan.header },
            _ => plan.header.clone(),
        }
    }

    pub fn locate(&self, plan: &Plan) -> Result<Located, Error> {
        check_count(plan.positions.len())?;
        let not_finite = |pose: usize, part: String| {
            let message = format!("pose {pose} is not finite: its {part}. Check the planner");
            Err(Error::new(Status::InvalidPlan, message).at_index(pose))
        };
        if let Some(pose) = plan.positions.iter().position(|position| !position.is_finite()) {
            return not_finite(pose, format!("position is {:?}", plan.positions[pose].to_array()));
        }
        if !plan.goal_orientation.is_finite() {
            return not_finite(
                plan.positions.len() - 1,
                format!("orientation is {:?}", plan.goal_orientation.to_array()),
            );
        }

        let map = self.map().map_err(Error::clone)?;
        let transform = self.transform(&plan.header.frame).ok_or_else(|| {
            let (from, to) = (&plan.header.frame, map.frame());
            let message = format!(
                "no transform links the plan's frame {from:?} to the map's frame {to:?}. \
                 Publish one on /tf or /tf_static, or plan in the map's frame"
            );
            Error::new(Status::NoTransform, message)
        })?;
        let positions = plan.positions.iter().map(|&position| transform.transform_point3(position).truncate().into());
        Ok(Located { grid: Arc::clone(&map.grid), positions: positions.collect() })
    }
}
