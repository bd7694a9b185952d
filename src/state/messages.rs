//! What the node is told, with no ROS types in it. This is where messages are validated.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DAffine3, DQuat, DVec3};

use crate::error::{Error, Status};
use crate::geometry::angle_of;
use crate::map::Grid;
use crate::request::{Dock, Options, check_count};
use crate::route::{Progress, Route};

/// The cosine of the most that a map may be tilted: about 8 degrees.
const LEAST_UPRIGHT: f64 = 0.99;
/// How far a transform's quaternion may be from normal, in its squared length. It is tf2's figure.
const NORMAL_WITHIN: f64 = 0.01;
/// A robot within this many metres of a plan's first pose is at its start.
const AT_THE_START: f64 = 0.3;

/// Seconds and nanoseconds. Zero means that the sender gave none.
pub type Stamp = (i32, u32);
pub type Pose = (DVec3, DQuat);

pub enum Event {
    Map(Stamp, Result<Map, Error>),
    Patch(Patch),
    Transforms(Vec<Link>),
    Plan(Task),
    /// The frame in which to follow the robot's progress, or none if it is empty. Unset, it is looked for.
    RobotFrame(Option<String>),
}

/// When and how a message came.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub real: Instant,
    /// The node's ROS time.
    pub ros: Duration,
    /// Whether it was latched before the node heard of its publisher.
    pub is_history: bool,
    /// Whether its topic has other publishers.
    pub has_rivals: bool,
}

impl Arrival {
    pub fn live(real: Instant, ros: Duration) -> Self {
        Self { real, ros, is_history: false, has_rivals: false }
    }

    /// Seconds from a stamp until now, on the node's clock.
    pub fn age_of(&self, stamp: Stamp) -> f64 {
        self.ros.as_secs_f64() - seconds(stamp)
    }
}

pub fn seconds(stamp: Stamp) -> f64 {
    f64::from(stamp.0) + f64::from(stamp.1) / 1e9
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub frame: String,
    pub stamp: Stamp,
}

/// ROS 1 wrote frames with a leading slash, and bridges still do.
pub fn plain_frame(frame: &str) -> &str {
    frame.trim_start_matches('/')
}

/// A plan, with the parameters and via points as they were when it arrived.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub plan: Arc<PlanMessage>,
    pub options: Arc<Options>,
    pub via_points: Arc<ViaPoints>,
    /// In the map's frame.
    pub dock: Option<Dock>,
    /// The robot's yaw in the plan's frame, if it stood at the plan's start when the route was made.
    pub start_heading: Option<f64>,
    /// If it is to be answered again: the route that no longer holds, and how that is to be replaced.
    pub remake: Option<Remake>,
}

#[derive(Clone, Debug)]
pub struct Remake {
    pub route: Arc<Route>,
    /// From the plan's frame to that route's.
    pub to_map: DAffine3,
    /// From where on the route is mended. With none, it is made anew.
    pub mend_from: Option<Progress>,
}

#[derive(Debug, Default)]
pub struct ViaPoints {
    /// Empty for the plan's.
    pub frame: String,
    pub positions: Vec<DVec3>,
}

#[derive(Debug, Default)]
pub struct PlanMessage {
    pub header: Header,
    pub positions: Vec<DVec3>,
    /// Not a number where a pose has no usable orientation.
    pub yaws: Vec<f64>,
    pub goal_orientation: DQuat,
    /// How many poses have been cut from its start, because the robot has passed them.
    pub skipped: usize,
    /// Why it is refused on any map.
    pub fault: Option<Error>,
}

impl PlanMessage {
    /// Takes each pose with the frame of its own header.
    pub fn new<'a>(mut header: Header, poses: impl Iterator<Item = (&'a str, Pose)>) -> Self {
        let (mut plan, mut faults) = (Self::default(), None);
        let mut refuse = |pose: usize, cause: &dyn Fn() -> String| {
            faults.get_or_insert_with(|| {
                Error::new(Status::InvalidPlan, format!("pose {pose} {}", cause())).at_index(pose)
            });
        };
        for (pose, (frame, (position, orientation))) in poses.enumerate() {
            let (ours, theirs) = (plain_frame(&header.frame), plain_frame(frame));
            if ours.is_empty() && !theirs.is_empty() {
                frame.clone_into(&mut header.frame);
            } else if !theirs.is_empty() && theirs != ours {
                refuse(pose, &|| format!("is in frame {theirs:?}, but the plan is in {ours:?}. Plan in one frame"));
            }
            if !position.is_finite() {
                refuse(pose, &|| {
                    format!("is not finite: its position is {:?}. Check the planner", position.to_array())
                });
            }
            plan.positions.push(position);
            plan.yaws.push(yaw_of(orientation));
            plan.goal_orientation = orientation;
        }
        if !plan.goal_orientation.is_finite() {
            let orientation = plan.goal_orientation.to_array();
            let cause = || format!("is not finite: its orientation is {orientation:?}. Check the planner");
            refuse(plan.positions.len() - 1, &cause);
        }
        Self { header, fault: check_count(plan.positions.len()).err().or(faults), ..plan }
    }

    /// Takes the robot's pose in the plan's frame.
    pub fn starts_at(&self, robot: DAffine3) -> bool {
        self.positions.first().is_some_and(|&start| (start - robot.translation).truncate().length() <= AT_THE_START)
    }
}

/// The length of the quaternion does not matter, and one of all zeros is no turn.
pub fn yaw_of(DQuat { x, y, z, w }: DQuat) -> f64 {
    angle_of((w * w + x * x - y * y - z * z, 2.0 * (w * z + x * y)).into())
}

#[derive(Clone)]
pub struct Map {
    pub frame: String,
    /// Shared only while a route is being made on it; a patch at that moment copies it.
    pub grid: Arc<Grid>,
}

impl Map {
    pub fn new(frame: &str, size: (u32, u32), resolution: f32, origin: Pose, values: Vec<i8>) -> Result<Self, Error> {
        let ((width, height), (position, turn)) = (size, origin);
        let grid = Grid::new(height as usize, width as usize, values)?;
        // Many publishers leave the origin's quaternion all zeros.
        let turn = if turn.length_squared() == 0.0 { DQuat::IDENTITY } else { turn.normalize() };
        let grid = grid.placed(resolution, (position.x, position.y), angle_of((turn * DVec3::X).truncate()))?;
        if (turn * DVec3::Z).z < LEAST_UPRIGHT {
            let message = "the map's origin is tilted or upside down; only a yaw is supported";
            return Err(Error::new(Status::InvalidMap, message));
        }
        Ok(Self::of(frame, grid))
    }

    pub fn of(frame: &str, grid: Grid) -> Self {
        let frame = Some(plain_frame(frame)).filter(|frame| !frame.is_empty()).unwrap_or("map");
        Self { frame: frame.to_owned(), grid: Arc::new(grid) }
    }

    /// Whether a message in this frame needs no transform.
    pub fn is_in(&self, frame: &str) -> bool {
        ["", &self.frame].contains(&plain_frame(frame))
    }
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
    /// `None` for a static transform.
    pub stamp: Option<Stamp>,
    pub transform: DAffine3,
}

impl Link {
    /// `None` for one that tf2 would drop, so that this node and the others agree on where things are.
    pub fn new(header: &Header, child: &str, (shift, turn): Pose, is_static: bool) -> Option<Self> {
        let (parent, child) = (plain_frame(&header.frame), plain_frame(child));
        let is_rigid = shift.is_finite() && (turn.length_squared() - 1.0).abs() < NORMAL_WITHIN;
        (is_rigid && !parent.is_empty() && !child.is_empty() && parent != child).then(|| Self {
            parent: parent.to_owned(),
            child: child.to_owned(),
            stamp: (!is_static).then_some(header.stamp),
            transform: DAffine3::from_rotation_translation(turn.normalize(), shift),
        })
    }
}
