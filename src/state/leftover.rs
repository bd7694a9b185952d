//! A plan that was latched before the node started. Nobody may want it any more, and it must not set a mower off again.

use std::time::{Duration, Instant};

use super::messages::{Arrival, Task};
use super::world::{RobotFrame, World};
use crate::error::{Error, Status};

/// Time for tf to be discovered, before the node believes that no robot is known.
const WAIT_FOR_TF: Duration = Duration::from_secs(2);
/// A plan that is at most this many seconds old is fresh.
const FRESH: f64 = 5.0;

pub struct Leftover {
    pub task: Task,
    pub arrival: Arrival,
}

impl Leftover {
    /// Whether it may be answered. `None` while it is too early to say.
    pub fn verdict(&self, world: &World, now: Instant) -> Option<Result<(), Error>> {
        let (plan, has_waited) = (&self.task.plan, now.saturating_duration_since(self.arrival.real) >= WAIT_FOR_TF);
        let age = self.arrival.age_of(plan.header.stamp);
        let doubt = match (world.robot_in(&plan.header.frame, now), &world.robot) {
            (Some(pose), _) if plan.starts_at(pose) => return Some(Ok(())),
            (Some(_), _) => "the robot is not at its start".to_owned(),
            (None, RobotFrame::Sought | RobotFrame::In(_)) if !has_waited => return None,
            (None, RobotFrame::In(frame)) => format!("no fresh transform says where {frame:?} is"),
            _ if plan.header.stamp == (0, 0) || age.abs() <= FRESH => return Some(Ok(())),
            _ => format!("its stamp is {:.0} s from the node's time", age.abs()),
        };
        let message =
            format!("the plan was latched before this node started, and {doubt}. Publish it again to drive it");
        Some(Err(Error::new(Status::InvalidPlan, message)))
    }
}
