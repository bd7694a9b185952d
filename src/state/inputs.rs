//! What the node is told, with no ROS types in it.

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use crate::{Error, Grid, Options, Status};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub frame: String,
    /// Seconds and nanoseconds.
    pub stamp: (i32, u32),
}

#[derive(Debug, Default)]
pub struct Plan {
    pub header: Header,
    pub positions: Vec<DVec3>,
    pub goal_orientation: DQuat,
}

pub struct Map {
    pub header: Header,
    /// Shared only while an action goal is being worked on; a patch at that moment copies it.
    pub grid: Arc<Grid>,
}

pub struct Patch {
    pub header: Header,
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub values: Vec<i8>,
}

/// Where a child frame is in its parent.
pub struct Link {
    pub parent: String,
    pub child: String,
    /// `None` if the message held no rigid motion.
    pub transform: Option<DAffine3>,
}

pub enum Event {
    Map(Result<Map, Error>),
    Patch(Patch),
    Transforms(Vec<Link>),
    /// With the parameters as they were when it arrived.
    Plan(Plan, Options),
}

/// ROS 1 wrote frames with a leading slash, and bridges still do.
pub fn plain_frame(frame: &str) -> &str {
    frame.trim_start_matches('/')
}

impl Map {
    pub fn frame(&self) -> &str {
        Some(plain_frame(&self.header.frame)).filter(|frame| !frame.is_empty()).unwrap_or("map")
    }

    /// Whether a message in this frame needs no transform.
    pub fn is_in(&self, frame: &str) -> bool {
        ["", self.frame()].contains(&plain_frame(frame))
    }

    pub fn apply(&mut self, patch: &Patch) -> Result<(), Error> {
        let misfit = |cause| Err(Error::new(Status::InvalidMap, format!("a patch {cause} does not fit the map")));
        if !self.is_in(&patch.header.frame) {
            return misfit(format!("in frame {:?}, not {:?},", patch.header.frame, self.frame()));
        }
        let (Ok(row), Ok(col)) = (patch.y.try_into(), patch.x.try_into()) else {
            return misfit(format!("at x {}, y {}", patch.x, patch.y));
        };
        Arc::make_mut(&mut self.grid).patch((row, col), patch.height as usize, patch.width as usize, &patch.values)
    }
}
