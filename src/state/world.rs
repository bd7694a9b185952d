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
use crate::request::{Options, Request};
use crate::route::Route;

#[derive(Default)]
pub struct World {
    pub maps: Maps,
    pub transforms: Transforms,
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
pub struct Job {
    task: Task,
    header: Header,
    located: Result<Located, Error>,
}

impl World {
    pub fn to_map(&self, frame: &str) -> Option<Chain> {
        self.chain(frame, self.maps.get().ok()?)
    }

    fn chain(&self, frame: &str, map: &Map) -> Option<Chain> {
        if map.is_in(frame) { Some(Chain::NONE) } else { self.transforms.between(frame, &map.frame) }
    }

    pub fn job(&self, task: Task) -> Job {
        self.job_on(self.maps.get(), task)
    }

    /// The same, on a map that came another way.
    pub fn job_on(&self, map: Result<&Map, &Error>, task: Task) -> Job {
        let mut header = task.plan.header.clone();
        if let Some(map) = map.ok().filter(|_| header.frame.is_empty()) {
            header.frame.clone_from(&map.frame);
        }
        Job { located: self.locate(map, &task), header, task }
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
    pub fn request<'a>(&'a self, options: &'a Options, earlier: Option<&'a Route>) -> Request<'a> {
        Request {
            is_live: true,
            blank_heading: carry_yaw(self.to_map, 0.0),
            settled: earlier.map(Route::settled),
            headings: &self.headings,
            via_points: &self.via_points,
            // A plan that is made again starts beyond the points already visited.
            skip_missed_via_points: true,
            first_index: self.skipped,
            ..Request::new(&self.positions, options)
        }
    }
}

impl Job {
    pub fn run(self, interrupted: &dyn Fn() -> bool) -> Answer {
        let (Self { task, header, located }, started) = (self, Instant::now());
        let to_map = located.as_ref().map_or(DAffine3::IDENTITY, |located| located.to_map);
        let outcome = located.and_then(|located| {
            let earlier = task.remake.as_ref().map(|remake| &*remake.route);
            let request = Request { interrupted, ..located.request(&task.options, earlier) };
            match &task.remake {
                Some(Remake { route, to_map, mend_from: Some(progress) }) => {
                    let drift = drift(*to_map, located.to_map, task.plan.positions[0].z);
                    mended(&located.grid, &request, &Recheck { route, drift, progress: Some(*progress) })
                }
                _ => make_route(&located.grid, &request),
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
