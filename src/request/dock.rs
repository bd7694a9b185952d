//! A charging station, and the way that a route takes into it or out of it.

use glam::DVec2;

use super::path::Path;
use crate::geometry::{angle_of, direction};

/// A plan that starts or ends within this many metres of the dock, or within a cell, does so at the dock.
pub const AT_THE_DOCK: f64 = 0.1;

/// Where a robot charges, and how it gets in. Positions are `(x, y)` in the map's frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dock {
    /// The robot's turning centre when it is docked.
    pub position: (f64, f64),
    /// The robot's yaw when it is docked, in radians. A path gives one too.
    pub heading: Option<f64>,
    /// The way in, from the lawn to the dock. Empty for a straight approach.
    pub path: Vec<(f64, f64)>,
}

impl Dock {
    /// The way in, which ends at the dock: its path, or else `approach` metres along its heading. It is only the dock's
    /// position if it has neither.
    #[must_use]
    pub fn way_in(&self, approach: f64) -> Vec<(f64, f64)> {
        let end = DVec2::from(self.position);
        let mut way: Vec<_> = self.path.iter().copied().filter(|&at| end.distance(at.into()) > AT_THE_DOCK).collect();
        if let Some(heading) = self.heading.filter(|_| way.is_empty() && approach > 0.0) {
            way.push((end - direction(heading) * approach).into());
        }
        way.push(self.position);
        way
    }

    /// The robot's yaw when it is docked, from the heading or else from the path.
    #[must_use]
    pub fn yaw(&self) -> Option<f64> {
        let before = self.way_in(0.0).into_iter().nth_back(1);
        self.heading.or(before.map(|before| angle_of(DVec2::from(self.position) - DVec2::from(before))))
    }
}

/// The way between the lawn and an end of the plan that is at the dock.
pub struct Approach {
    /// From the lawn to that end.
    pub way: Vec<DVec2>,
    pub heading: Option<DVec2>,
    /// The pose at which the plan takes over from it.
    pub handover: usize,
}

impl Approach {
    /// `poses` lead away from the end in question.
    pub(super) fn new(path: &Path, poses: impl Iterator<Item = usize> + Clone) -> Option<Self> {
        let (dock, end) = (path.request.dock?, poses.clone().next()?);
        let in_cells = |position| path.grid.placement().to_cells(position);
        let offset = path.points[end] - in_cells(dock.position);
        let is_there = offset.length() <= path.in_cells(AT_THE_DOCK).max(1.0);
        let way = is_there.then(|| dock.way_in(path.request.options.dock_approach))?;
        let mut way: Vec<_> = way.into_iter().map(|position| in_cells(position) + offset).collect();
        *way.last_mut()? = path.points[end];
        // The plan takes over once it is as far from the dock as the way leads, and has passed nearest to its mouth.
        let (mouth, mut poses) = (way[0], poses.peekable());
        let reach = mouth.distance(path.points[end]) - 1.0;
        let is_out = |pose: usize| path.points[pose].distance(path.points[end]) >= reach;
        let mut handover = end;
        while let Some(next) = poses.next_if(|&next| {
            !is_out(handover) || path.points[next].distance(mouth) <= path.points[handover].distance(mouth)
        }) {
            handover = next;
        }
        Some(Self {
            way,
            heading: dock.yaw().filter(|yaw| yaw.is_finite()).map(|yaw| path.direction_of(yaw)),
            handover,
        })
    }
}
