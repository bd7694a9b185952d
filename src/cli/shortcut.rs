//! `lawnpath shortcut`.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Number, json};

use super::print::{self, Printout};
use super::search_bar::make_route_showing_progress;
use super::site::Site;
use super::{Ending, arguments};
use crate::error::Error;
use crate::formats::picture::Picture;
use crate::formats::route::Axes;
use crate::request::Request;
use crate::route::{Drawing, PlanarPose, Report, Route, count};

type Poses = Vec<PlanarPose>;

pub fn run(arguments: &arguments::Shortcut) -> Result<Ending> {
    let options = &arguments.options.0;
    options.validate()?;
    let site = Site::load(&arguments.map, &arguments.garden, options)?;
    let picture_file = site.output(arguments.output.picture.as_deref(), &[&arguments.route])?;
    let file = site.read_route(&arguments.route, &arguments.reading)?;
    let (plan, via_points) = (file.pairs, site.places(&arguments.via)?);

    let started = Instant::now();
    let request = Request {
        headings: &file.headings,
        blade: &file.blade,
        speeds: &file.speeds,
        via_points: &via_points,
        dock: site.map.station.as_ref(),
        ..Request::new(&plan, options)
    };
    let outcome = make_route_showing_progress(&site.map.grid, request);
    let report = Report::new(plan.len(), outcome.as_ref(), Some(&site.map.grid), started.elapsed());
    let dense = arguments.poses.dense.then(|| outcome.as_ref().map_or(vec![], Route::dense_poses));
    let waypoints = outcome.as_ref().map_or(vec![], Route::waypoints);
    let mut printout = printout(&report, waypoints, dense, arguments.poses.yaw, Some(&site));

    if picture_file.is_some() {
        let faults = outcome.as_ref().err().and_then(Error::place).into_iter().collect();
        let routes = outcome.iter().map(|route| Drawing::new(route, &site.map.grid, options)).collect();
        site.draw(
            picture_file,
            &printout.summary,
            Picture { plans: vec![plan], routes, faults, ..Picture::default() },
        )?;
    }
    match &outcome {
        Ok(_) => report.warnings.iter().for_each(|warning| print::message(format_args!("warning: {warning}"))),
        Err(_) => {
            print::message(format_args!("refused: {}", report.message));
            printout.summary = format!("refused: no waypoints from {}", count(report.input_poses, "pose"));
        }
    }
    site.print(printout, arguments.output.format)?;
    Ok(if outcome.is_ok() { Ending::Done } else { Ending::Refused })
}

/// With no `site`, the waypoints are x,y.
pub fn printout(
    report: &Report,
    waypoints: Poses,
    dense: Option<Poses>,
    has_yaw: bool,
    site: Option<&Site>,
) -> Printout {
    let table = |poses: Poses, axes: Axes| {
        let line: Vec<_> = poses.iter().map(|pose| pose.position()).collect();
        let mut rows = site.map_or_else(|| line.iter().map(print::xy).collect(), |site| site.pairs(&line, axes));
        for (row, pose) in rows.iter_mut().zip(poses).filter(|_| has_yaw) {
            row.extend(Number::from_f64(pose.yaw));
        }
        (axes.names().into_iter().chain(has_yaw.then_some("yaw")).collect::<Vec<_>>(), rows, line)
    };
    let (mut columns, mut rows, mut line) =
        table(waypoints, site.map_or(Axes::Xy, |site| site.route_axes(report.is_moved)));
    let mut json = json!(report);
    (json["columns"], json["waypoints"]) = (json!(columns), json!(rows));
    if let Some(dense) = dense {
        (columns, rows, line) = table(dense, Axes::Xy);
        json["dense"] = json!(rows);
    }
    Printout { summary: report.summary(), columns, rows, json, lines: vec![line] }
}
