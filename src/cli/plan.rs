//! `lawnpath plan`.

use anyhow::Result;
use serde_json::json;

use super::print::{self, Printout};
use super::site::Site;
use super::{Ending, arguments};
use crate::error::Status;
use crate::formats::picture::Picture;
use crate::map::{Cell, FREE};
use crate::planning::{Passage, Planner};
use crate::request::show;
use crate::route::count;

pub fn run(arguments: &arguments::Plan) -> Result<Ending> {
    let site = Site::load(&arguments.map, &arguments.garden, &arguments.obstacles.0)?;
    let picture_file = site.output(arguments.output.picture.as_deref(), &[])?;
    let (start, goals) = (site.places(std::slice::from_ref(&arguments.from))?, site.places(&arguments.to)?);
    let planner = Planner::new(&site.map.grid, &arguments.obstacles.0, arguments.connectivity)?;
    let planner = if arguments.tight_ends { planner.with_tight_ends() } else { planner };
    let (start_cell, goal_cells) = (site.cells(&start)[0], site.cells(&goals));
    let found = planner.route(start_cell, &goal_cells, arguments.search);

    let mut picture = Picture { labels: vec![(start[0], "start".to_owned())], ..Picture::default() };
    picture.labels.extend((0..).zip(&goals).map(|(number, &goal)| (goal, format!("goal {number}"))));
    let (columns, mut rows) = (site.axes.names().to_vec(), Vec::new());
    let (summary, json) = match &found {
        Ok(route) => {
            picture.plans.push(site.centres(&route.cells));
            rows = site.pairs(&picture.plans[0], site.axes);
            let goal = goal_cells.iter().position(|goal| route.cells.last() == Some(goal)).unwrap_or_default();
            let summary = format!("{} to goal {goal}, {:.2} m", count(route.cells.len(), "pose"), route.length);
            (
                summary,
                json!({"status": Status::Ok, "columns": columns, "route": rows, "length": route.length, "goal": goal}),
            )
        }
        Err(error) => {
            let passage = planner.narrowest_passage(start_cell, &goal_cells);
            let ends = [&[start_cell], &goal_cells[..]].concat();
            let message = format!("{error}{}", advice(&site, &planner, arguments, passage, &ends));
            let summary = format!("unreachable: {message}");
            print::message(&summary);
            let mut json =
                json!({"status": error.status(), "columns": columns, "route": [], "length": 0.0, "message": message});
            // With no goal, a refusal has a place only if the start is at fault.
            let is_start_closed = planner.route(start_cell, &[], arguments.search).is_err_and(|e| e.place().is_some());
            picture.faults = if is_start_closed { start } else { goals };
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

/// What follows a refusal: where the way is too narrow, and what to try.
fn advice(
    site: &Site,
    planner: &Planner,
    arguments: &arguments::Plan,
    passage: Option<Passage>,
    ends: &[Cell],
) -> String {
    let (is_garden, wanted) = (!site.map.areas.is_empty(), arguments.obstacles.0.clearance.unwrap_or(0.0));
    if let Some(Passage { place, width, clearance }) = passage {
        // Rounded so that the figure works when it is typed in. A 32-bit cell is a hair off its size.
        let most = (clearance * 1e3 + 1e-3).floor() / 1e3;
        let why = if width >= 2.0 * wanted { ", since a plan keeps to the centres of cells" } else { "" };
        let found = format!(
            ". The narrowest passage on the widest way is at {}: it is {width:.2} m wide, and lets a clearance of \
             {most} m through, not {wanted} m{why}",
            show(place)
        );
        if !is_garden {
            return found;
        }
        let margin = ((site.garden.margin() + wanted - clearance + site.map.grid.resolution()) * 100.0).ceil() / 100.0;
        return format!("{found}. If the outlines were recorded by driving them, try --margin {margin}");
    }
    let is_tight = |&cell: &Cell| site.map.grid.value(cell) == Some(FREE) && !planner.connects(cell, cell);
    match (is_garden, arguments.tight_ends) {
        (false, _) => String::new(),
        (true, false) if ends.iter().any(is_tight) => ". If that is a dock, give --tight-ends".to_owned(),
        (true, _) => ". If the outlines were recorded by driving them, a larger --margin may help".to_owned(),
    }
}
