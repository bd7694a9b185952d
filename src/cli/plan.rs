//! `lawnpath plan`.

use anyhow::Result;
use serde_json::{Number, json};

use super::print::{self, Printout, pair_names};
use super::site::Site;
use super::{Ending, advice, arguments};
use crate::error::Status;
use crate::formats::picture::Picture;
use crate::formats::route::{Axes, RouteFile};
use crate::geometry::Position;
use crate::map::FREE;
use crate::planning::{Job, Passage, Planner};
use crate::request::show;
use crate::route::count;

pub fn run(arguments: &arguments::Plan) -> Result<Ending> {
    let (site, trip) = (Site::load(&arguments.map, &arguments.garden, arguments.obstacles.read()?)?, &arguments.trip);
    let picture_file = site.output(arguments.output.picture.as_deref(), &[arguments.obstacles.file.as_deref()])?;
    let (start, goals) = (site.places(std::slice::from_ref(&trip.from))?[0], site.places(&trip.to)?);
    let (job, no_plan) = (Job { connectivity: trip.connectivity, ..Job::new(start, &goals) }, RouteFile::default());
    let planner = job.planner(&site.map.grid, &site.request(&no_plan), trip.tight_ends)?;
    let found = planner.way(start, &goals, trip.search);

    let mut picture = Picture { labels: vec![(start, "start".to_owned())], ..Picture::default() };
    picture.labels.extend((0..).zip(&goals).map(|(number, &goal)| (goal, format!("goal {number}"))));
    // The way into a dock is not on the centres of cells.
    let has_headings = found.as_ref().is_ok_and(|way| !way.headings.is_empty());
    let axes = site.printed_axes(arguments.degrees, if has_headings { Axes::Xy } else { site.axes })?;
    let (columns, mut rows) =
        (pair_names(axes).into_iter().chain(has_headings.then_some("yaw")).collect::<Vec<_>>(), vec![]);
    let (summary, json) = match &found {
        Ok(way) => {
            picture.plans.push(way.poses.iter().map(|&pose| site.tidy(pose)).collect());
            rows = site.pairs(&picture.plans[0], axes);
            rows.iter_mut().zip(&way.headings).for_each(|(row, &yaw)| row.extend(Number::from_f64(yaw)));
            let padded = |row: &Vec<Number>| (0..columns.len()).map(|at| row.get(at).cloned()).collect::<Vec<_>>();
            let route: Vec<_> = rows.iter().map(padded).collect();
            (
                format!("{} to goal {}, {:.2} m", count(rows.len(), "pose"), way.goal, way.length),
                json!({"status": Status::Ok, "columns": columns, "route": route, "length": way.length, "goal": way.goal}),
            )
        }
        Err(error) => {
            let passage = planner.passage_between(start, &goals);
            let advice = passage.map_or_else(
                || advice_on_ends(&site, &planner, start, &goals).to_owned(),
                |passage| advice_on_passage(&site, passage, planner.clearance),
            );
            let message = format!("{error}{advice}");
            let summary = format!("unreachable: {message}");
            print::message(&summary);
            let mut json =
                json!({"status": error.status(), "columns": columns, "route": [], "length": 0.0, "message": message});
            // With no goal, a refusal has a place only if the start is at fault.
            let is_start_closed = planner.way(start, &[], trip.search).is_err_and(|error| error.place().is_some());
            picture.faults = if is_start_closed { vec![start] } else { goals };
            if let Some(Passage { place, width, clearance }) = passage {
                json["passage"] = json!({"place": place, "width": width, "clearance": clearance});
                picture.labels.insert(0, (place, format!("{width:.2} m wide")));
                picture.faults = vec![place];
            }
            (summary, json)
        }
    };
    let lines = picture.plans.clone();
    site.draw(picture_file, &summary, picture)?;
    site.print(Printout { summary, columns, rows, json, lines }, arguments.output.format)?;
    Ok(if found.is_ok() { Ending::Done } else { Ending::Refused })
}

fn advice_on_passage(site: &Site, Passage { place, width, clearance }: Passage, wanted: f64) -> String {
    // Rounded so that the figure works when it is typed in. A 32-bit cell is a hair off its size.
    let most = (clearance * 1e3 + 1e-3).floor() / 1e3;
    let why = if width >= 2.0 * wanted { ", since a plan keeps to the centres of cells" } else { "" };
    let found = format!(
        ". The narrowest passage on the widest way is at {}: it is {width:.2} m wide, and lets a clearance of {most} m \
         through, not {} m{why}",
        show(place),
        wanted as f32
    );
    if site.map.areas.is_empty() {
        return found;
    }
    let margin = ((site.garden.margin() + wanted - clearance + site.map.grid.resolution()) * 100.0).ceil() / 100.0;
    format!("{found}. If the outlines were recorded by driving them, try --margin {margin}")
}

fn advice_on_ends(site: &Site, planner: &Planner, start: Position, goals: &[Position]) -> &'static str {
    let is_tight = |cell| site.map.grid.value(cell) == Some(FREE) && !planner.connects(cell, cell);
    let is_any_tight = goals.iter().chain([&start]).any(|&end| is_tight(planner.end_cell(end)));
    if is_any_tight && !planner.has_tight_ends && !site.map.areas.is_empty() {
        ". If that is a dock, give --tight-ends"
    } else {
        advice::on_margin(site, start, goals)
    }
}
