//! `lawnpath plan`.

use anyhow::Result;
use serde_json::json;

use super::print::{self, Printout};
use super::site::Site;
use super::{Ending, arguments};
use crate::error::Status;
use crate::formats::picture::Picture;
use crate::planning::Planner;
use crate::route::count;

pub fn run(arguments: &arguments::Plan) -> Result<Ending> {
    let site = Site::load(&arguments.map, &arguments.obstacles.0)?;
    let picture_file = site.output(arguments.output.picture.as_deref(), &[])?;
    let (start, goals) = (site.places(&[arguments.from])?, site.places(&arguments.to)?);
    let planner = Planner::new(&site.grid, &arguments.obstacles.0, arguments.connectivity)?;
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
            picture.faults = if planner.connects(start_cell, start_cell) { goals } else { start };
            let summary = format!("unreachable: {error}");
            print::message(&summary);
            let message = error.to_string();
            (
                summary,
                json!({"status": error.status(), "columns": columns, "route": [], "length": 0.0, "message": message}),
            )
        }
    };
    site.draw(picture_file, &summary, picture)?;
    Printout { summary, columns, rows, json }.print(arguments.output.format)?;
    Ok(if found.is_ok() { Ending::Done } else { Ending::Refused })
}
