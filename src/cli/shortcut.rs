//! `lawnpath shortcut`.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Number, json};

use super::print::{self, Printout};
use super::site::Site;
use super::{Ending, arguments, read};
use crate::error::Error;
use crate::formats::picture::Picture;
use crate::formats::route::{self, Axes};
use crate::pipeline::make_route;
use crate::request::Request;
use crate::route::{Drawing, Report, Thinned, count};

pub fn run(arguments: &arguments::Shortcut) -> Result<Ending> {
    let options = &arguments.options.0;
    options.validate()?;
    let site = Site::load(&arguments.map, options)?;
    let picture_file = site.output(arguments.output.picture.as_deref(), &[&arguments.route])?;
    let file = read(&arguments.route, |text| route::parse(text, site.axes))?;
    if let Some(frame) = file.frame.as_ref().filter(|frame| !matches!(frame.trim_start_matches('/'), "" | "map")) {
        print::message(format_args!("warning: the route is in frame {frame:?}; taking that as the map's frame"));
    }
    let (plan, via_points) = (site.positions(&file), site.places(&arguments.via)?);

    let started = Instant::now();
    let request = Request { headings: &file.headings, via_points: &via_points, ..Request::new(&plan, options) };
    let outcome = make_route(&site.grid, &request);
    let report = Report::new(plan.len(), outcome.as_ref(), options, Some(&site.grid), started.elapsed());
    let mut printout = printout(&site, outcome.as_ref().ok(), &report, &arguments.poses);

    if picture_file.is_some() {
        let faults = outcome.as_ref().err().and_then(Error::place).into_iter().collect();
        let routes = outcome.iter().map(|route| Drawing::new(route, &site.grid, options)).collect();
        site.draw(
            picture_file,
            &printout.summary,
            Picture { plans: vec![plan], routes, faults, ..Picture::default() },
        )?;
    }
    match &outcome {
        Ok(_) if report.message.is_empty() => {}
        Ok(_) => print::message(format_args!("warning: {}", report.message)),
        Err(_) => {
            print::message(format_args!("refused: {}", report.message));
            printout.summary = format!("refused: no waypoints from {}", count(report.input_poses, "pose"));
        }
    }
    printout.print(arguments.output.format)?;
    Ok(if outcome.is_ok() { Ending::Done } else { Ending::Refused })
}

fn printout(site: &Site, route: Option<&Thinned>, report: &Report, wanted: &arguments::Poses) -> Printout {
    let table = |poses: Vec<(f64, f64, f64)>, axes: Axes| {
        let mut rows = site.pairs(&poses.iter().map(|&(x, y, _)| (x, y)).collect::<Vec<_>>(), axes);
        for (row, pose) in rows.iter_mut().zip(poses).filter(|_| wanted.yaw) {
            row.extend(Number::from_f64(pose.2));
        }
        (axes.names().into_iter().chain(wanted.yaw.then_some("yaw")).collect::<Vec<_>>(), rows)
    };
    let (mut columns, mut rows) = table(route.map_or(vec![], Thinned::waypoints), site.route_axes());
    let mut json = json!(report);
    (json["columns"], json["waypoints"]) = (json!(columns), json!(rows));
    if wanted.dense {
        (columns, rows) = table(route.map_or(vec![], Thinned::dense_poses), Axes::Xy);
        json["dense"] = json!(rows);
    }
    Printout { summary: report.summary(), columns, rows, json }
}
