//! The newest map and transforms, and where a plan lies in them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{DAffine3, DVec2, DVec3};

use super::answer::{Answer, drift};
use super::maps::Maps;
use super::messages::{Header, Map, Remake, Task};
use super::transforms::{Chain, Transforms};
use crate::error::{Error, Status};
use crate::geometry::{angle_of, direction};
use crate::map::Grid;
use crate::pipeline::make_route;
use crate::recheck::{Recheck, mended};
use crate::request::Request;
use crate::route::Route;

/// The robot's frame unless the user names another, as REP 105 has it.
const USUAL_ROBOT_FRAME: &str = "base_link";

#[derive(Default)]
pub struct World {
    pub maps: Maps,
    pub transforms: Transforms,
    pub robot: RobotFrame,
}

/// Whether the robot is followed.
#[derive(Default, PartialEq)]
pub enum RobotFrame {
    /// It will be, once tf has the usual frame.
    #[default]
    Sought,
    Ignored,
    In(String),
}

/// A plan in a map's frame, with that map.
pub struct Located {
    pub grid: Arc<Grid>,
    pub to_map: DAffine3,
    positions: Vec<(f64, f64)>,
    headings: Vec<f64>,
    via_points: Vec<(f64, f64)>,
    skipped: usize,
}

/// All that it takes to answer a plan, so that the work can be done away from the state.
pub struct Errand {
    task: Task,
    header: Header,
    located: Result<Located, Error>,
}

impl World {
    pub fn set_robot_frame(&mut self, frame: Option<String>) {
        self.robot = frame.map_or(RobotFrame::Sought, |frame| {
            if frame.is_empty() { RobotFrame::Ignored } else { RobotFrame::In(frame) }
        });
        self.seek_robot();
    }

    pub fn seek_robot(&mut self) {
        if self.robot == RobotFrame::Sought && self.transforms.has(USUAL_ROBOT_FRAME) {
            self.robot = RobotFrame::In(USUAL_ROBOT_FRAME.to_owned());
        }
    }

    /// Where the robot is in a frame, or in the map's if that is empty.
    pub fn robot_in(&self, frame: &str, now: Instant) -> Option<DAffine3> {
        let RobotFrame::In(robot) = &self.robot else { return None };
        let frame = if frame.is_empty() { &self.maps.get().ok()?.frame } else { frame };
        let chain = self.transforms.between(robot, frame)?;
        chain.fresh_until.is_none_or(|until| now < until).then_some(chain.transform)
    }

    /// A new task, with the robot's heading if the robot is at its start. A plan's first heading is often not that.
    pub fn facing(&self, task: Task, now: Instant) -> Task {
        let robot = self.robot_in(&task.plan.header.frame, now).filter(|&robot| task.plan.starts_at(robot));
        Task { start_heading: robot.map(|robot| carry_yaw(robot, 0.0)), ..task }
    }

    pub fn to_map(&self, frame: &str) -> Option<Chain> {
        self.chain(frame, self.maps.get().ok()?)
    }

    fn chain(&self, frame: &str, map: &Map) -> Option<Chain> {
        if map.is_in(frame) { Some(Chain::NONE) } else { self.transforms.between(frame, &map.frame) }
    }

    pub fn errand(&self, task: Task) -> Errand {
        self.errand_on(self.maps.get(), task)
    }

    /// The same, on a map that came another way.
    pub fn errand_on(&self, map: Result<&Map, &Error>, task: Task) -> Errand {
        let mut header = task.plan.header.clone();
        if let Some(map) = map.ok().filter(|_| header.frame.is_empty()) {
            header.frame.clone_from(&map.frame);
        }
        Errand { located: self.locate(map, &task), header, task }
    }

    pub fn locate(&self, map: Result<&Map, &Error>, Task { plan, via_points, .. }: &Task) -> Result<Located, Error> {
        plan.fault.clone().map_or(Ok(()), Err)?;
        let map = map.map_err(Error::clone)?;
        let transform = |whose: &str, frame: &str| {
            let message = || {
                format!(
                    "no transform links {whose} frame {frame:?} to the map's frame {:?}. \
                     Publish one on /tf or /tf_static, or plan in the map's frame",
                    map.frame
                )
            };
            self.chain(frame, map)
                .map(|chain| chain.transform)
                .ok_or_else(|| Error::new(Status::NoTransform, message()))
        };
        let carry = |transform: DAffine3, positions: &[DVec3]| {
            positions.iter().map(|&position| transform.transform_point3(position).truncate().into()).collect()
        };
        let to_map = transform("the plan's", &plan.header.frame)?;
        let has_own_frame = !via_points.frame.is_empty() && !via_points.positions.is_empty();
        let via_to_map = if has_own_frame { transform("the via points'", &via_points.frame)? } else { to_map };
        Ok(Located {
            grid: Arc::clone(&map.grid),
            to_map,
            positions: carry(to_map, &plan.positions),
            headings: plan.yaws.iter().map(|&yaw| carry_yaw(to_map, yaw)).collect(),
            via_points: carry(via_to_map, &via_points.positions),
            skipped: plan.skipped,
        })
    }
}

pub fn carry_yaw(transform: DAffine3, yaw: f64) -> f64 {
    if transform.matrix3 == DAffine3::IDENTITY.matrix3 {
        return yaw;
    }
    let heading: DVec2 = transform.transform_vector3(direction(yaw).extend(0.0)).truncate();
    angle_of(heading)
}

impl Located {
    /// `earlier` is the route that the plan was given before, if any.
    pub fn request<'a>(&'a self, task: &'a Task, earlier: Option<&'a Route>) -> Request<'a> {
        Request {
            is_live: true,
            blank_heading: carry_yaw(self.to_map, 0.0),
            settled: earlier.map(|route| &route.settled),
            headings: &self.headings,
            start_heading: task.start_heading.map(|yaw| carry_yaw(self.to_map, yaw)),
            dock: task.dock.as_ref(),
            via_points: &self.via_points,
            // A plan that is made again starts beyond the points already visited.
            skip_missed_via_points: true,
            first_index: self.skipped,
            ..Request::new(&self.positions, &task.options)
        }
    }
}

impl Errand {
    pub fn run(self, interrupted: &dyn Fn() -> bool) -> Answer {
        self.run_with(interrupted, make_route)
    }

    /// The same, with another way to make a new route.
    pub fn run_with(
        self,
        interrupted: &dyn Fn() -> bool,
        make: impl FnOnce(&Grid, &Request) -> Result<Route, Error>,
    ) -> Answer {
        let (Self { task, header, located }, started) = (self, Instant::now());
        let to_map = located.as_ref().map_or(DAffine3::IDENTITY, |located| located.to_map);
        let outcome = located.and_then(|located| {
            let earlier = task.remake.as_ref().map(|remake| &*remake.route);
            let request = Request { interrupted, ..located.request(&task, earlier) };
            match &task.remake {
                Some(Remake { route, to_map, mend_from: Some(progress) }) => {
                    let drift = drift(*to_map, located.to_map, task.plan.positions[0].z);
                    mended(&located.grid, &request, &Recheck { route, drift, progress: Some(*progress) })
                }
                _ => make(&located.grid, &request),
            }
        });
        Answer {
            task: Task { remake: None, ..task },
            header,
            outcome: outcome.map(Arc::new),
            to_map,
            took: started.elapsed(),
        }
    }

    pub fn refuse(self, error: Error) -> Answer {
        let Self { task, header, .. } = self;
        Answer { task, header, outcome: Err(error), to_map: DAffine3::IDENTITY, took: Duration::ZERO }
    }
}
