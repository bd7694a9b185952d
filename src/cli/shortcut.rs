//! `lawnpath shortcut`.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::print::{self, Answer, count};
use super::site::Site;
use super::{Ending, arguments, read};
use crate::formats::picture::Picture;
use crate::formats::route::{self, Axes};
use crate::report::Report;

pub fn run(arguments: &arguments::Shortcut) -> Result<Ending> {
    let options = arguments.rule.options();
    options.validate()?;
    let site = Site::load(&arguments.map)?;
    let file = read(&arguments.route, |text| route::parse(text, site.axes))?;
    if let Some(frame) = file.frame.as_ref().filter(|frame| !matches!(frame.trim_start_matches('/'), "" | "map")) {
        print::message(format_args!("warning: the route is in frame {frame:?}; taking that as the map's frame"));
    }
    let route = site.positions(&file);

    let started = Instant::now();
    let outcome = crate::thin(&site.grid, &route, &options);
    let report = Report::new(route.len(), &outcome, started.elapsed());
    let waypoints: Vec<_> = report.kept.iter().map(|&pose| route[pose]).collect();

    let mut answer = Answer {
        summary: report.summary(),
        columns: site.axes.names().to_vec(),
        rows: site.pairs(&waypoints, site.axes),
        json: json!(report),
    };
    answer.json["columns"] = json!(answer.columns);
    answer.json["waypoints"] = json!(answer.rows);
    if arguments.dense {
        answer.columns = Axes::Xy.names().to_vec();
        answer.rows = site.pairs(&outcome.as_ref().map_or(vec![], |thinned| thinned.dense(&route)), Axes::Xy);
        answer.json["dense"] = json!(answer.rows);
    }

    let faults = outcome.as_ref().err().and_then(crate::Error::place).into_iter().collect();
    let waypoints = outcome.is_ok().then_some(waypoints).into_iter().collect();
    let picture = Picture { plans: vec![route], waypoints, faults, ..Picture::default() };
    site.draw(arguments.output.picture.as_deref(), &answer.summary, picture)?;
    match &outcome {
        Ok(_) if report.message.is_empty() => {}
        Ok(_) => print::message(format_args!("warning: {}", report.message)),
        Err(_) => {
            print::message(format_args!("refused: {}", report.message));
            answer.summary = format!("refused: no waypoints from {}", count(report.input_poses, "pose"));
        }
    }
    answer.print(arguments.output.format)?;
    Ok(if outcome.is_ok() { Ending::Done } else { Ending::Refused })
}
