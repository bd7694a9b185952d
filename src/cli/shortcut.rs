//! `lawnpath shortcut`, and what `route` shares with it.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::arguments::{self, Format, Making};
use super::search_bar::showing_progress;
use super::site::Site;
use super::tables::Style;
use super::{Ending, print};
use crate::error::Error;
use crate::formats::picture::Picture;
use crate::formats::route::{Axes, RouteFile};
use crate::pipeline::make_route;
use crate::planning::JobPlan;
use crate::request::Request;
use crate::route::{Drawing, Report, Route, count};

/// The plan that a route was made of, and what came of it.
pub type Made = (JobPlan, Result<Route, Error>);

pub fn run(arguments: &arguments::Shortcut) -> Result<Ending> {
    let site = Site::load(&arguments.map, &arguments.making.garden, arguments.making.options.read()?)?;
    let make = |request: &Request| {
        (JobPlan { poses: request.plan.to_vec(), ..JobPlan::default() }, make_route(&site.map.grid, request))
    };
    answer(&site, &arguments.making, Some(&arguments.route), make)
}

/// Reads the plan if there is one, has `make` answer the request, and prints and draws the answer.
pub fn answer(site: &Site, flags: &Making, plan: Option<&Path>, make: impl FnOnce(&Request) -> Made) -> Result<Ending> {
    let (options, grid) = (&site.options, &site.map.grid);
    let picture_file = site.output(flags.output.picture.as_deref(), &[plan, flags.options.file.as_deref()])?;
    let file = plan.map_or(Ok(RouteFile::default()), |plan| site.read_route(plan, &flags.reading))?;
    let (via_points, axes) = (site.places(&flags.via)?, site.printed_axes(flags.degrees, Axes::Xy)?);
    let has_speed = options.max_speed.is_some() || file.speeds.iter().any(|speed| speed.abs() > 0.0);
    ensure!(has_speed || !flags.timed, "--timed needs --max-speed, or a plan with a speed column");

    let (started, request) = (Instant::now(), Request { via_points: &via_points, ..site.request(&file) });
    let (JobPlan { poses: plan, mow_start, .. }, outcome) = showing_progress(request, make);
    let report = Report::new(plan.len(), outcome.as_ref(), Some(grid), started.elapsed());
    let waypoint_axes = site.printed_axes(flags.degrees, site.route_axes(report.is_moved))?;
    let style = Style { has_yaw: flags.poses.yaw, waypoint_axes, axes, site: Some(site) };
    let dense = flags.poses.dense.then(|| outcome.as_ref().map_or(vec![], Route::dense_poses));
    let mut printout = style.printout(&report, &outcome.as_ref().map_or(vec![], Route::waypoints), dense.as_deref());
    if let Some(pose) = mow_start {
        printout.json["mow_start"] = pose.into();
    }
    if flags.timed || report.duration.is_some() && flags.output.format == Format::Json {
        style.add_trajectory(&mut printout, outcome.as_ref().map_or(&[], |route| &route.trajectory), flags.timed);
    }

    if picture_file.is_some() {
        let faults = outcome.as_ref().err().and_then(Error::place).into_iter().collect();
        let routes = outcome.iter().map(|route| Drawing::new(route, grid, options)).collect();
        let picture = Picture { whole_map: plan.is_empty(), plans: vec![plan], routes, faults, ..Picture::default() };
        site.draw(picture_file, &printout.summary, picture)?;
    }
    if outcome.is_ok() {
        report.warnings.iter().for_each(|warning| print::message(format_args!("warning: {warning}")));
    } else {
        print::message(format_args!("refused: {}", report.message));
        printout.summary = format!("refused: no waypoints from {}", count(report.input_poses, "pose"));
    }
    site.print(printout, flags.output.format)?;
    Ok(if outcome.is_ok() { Ending::Done } else { Ending::Refused })
}
