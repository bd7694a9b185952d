//! The same job without lawnpath's routes, for comparison: the mower drives each plan as it is, and turns on the spot.

use super::lawn::News;
use super::mower::{ACCELERATION, TOP_SPEED, YAW_RATE};
use super::{Chassis, Garden, Lawn, Pilot};
use crate::error::Error;
use crate::geometry::angle_of;
use crate::pipeline::make_route;
use crate::request::{Options, Request};

/// Metres. Only poses that lie on a straight line are dropped.
const NO_DEVIATION: f64 = 1e-4;

/// There is no toy, since a raw plan could only run into it.
pub fn drive_raw_plans(garden: Garden, chassis: Chassis, seed: u64) -> Result<Lawn, Error> {
    let (mut lawn, mut pilot) = (Lawn::new(garden, chassis, seed, false), Pilot::new(chassis, true));
    // The library only times the plan, so that both runs keep the same limits in the same way.
    let options = Options {
        clearance: Some(0.0),
        max_deviation: NO_DEVIATION,
        keep_start_heading: Some(true),
        max_speed: Some(TOP_SPEED),
        max_acceleration: ACCELERATION,
        max_yaw_rate: YAW_RATE,
        ..Options::default()
    };
    while let Some(plan) = pilot.next(lawn.garden.map(), &lawn.garden.lawn, lawn.navigator.pose)? {
        let (points, headings): (Vec<_>, Vec<_>) = plan.iter().map(|pose| (pose.point, angle_of(pose.heading))).unzip();
        let positions: Vec<_> = points.iter().map(|&point| point.into()).collect();
        let start_heading = Some(angle_of(lawn.navigator.pose.heading));
        let request = Request { headings: &headings, start_heading, ..Request::new(&positions, &options) };
        lawn.logbook.note_plan(&points);
        lawn.follow(&make_route(lawn.garden.map(), &request)?.trajectory);
        while lawn.step() != Some(News::Rest) {}
    }
    Ok(lawn)
}
