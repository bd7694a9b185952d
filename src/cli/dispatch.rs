//! `lawnpath dispatch`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Number, json};

use super::arguments::{self, Format};
use super::print::{self, Printout};
use super::site::Site;
use super::{Ending, read};
use crate::error::Status;
use crate::formats::geodesy::Frame;
use crate::formats::picture::Picture;
use crate::formats::{FileError, counts};
use crate::planning::{Assignment, Move, Planner};
use crate::route::{Drawing, PlanarPose, Route, count};

pub fn run(arguments: &arguments::Dispatch) -> Result<Ending> {
    if let Some(counts) = &arguments.counts {
        return spread(counts, arguments.output.format);
    }
    let map = arguments.map.as_deref().context("give --map or --counts")?;
    send(&Site::load(map, &arguments.garden, arguments.options.read()?)?, arguments)
}

fn send(site: &Site, arguments: &arguments::Dispatch) -> Result<Ending> {
    let (options, picture_file) = (&site.options, site.output(arguments.output.picture.as_deref(), &[])?);
    let (robots, jobs) = (site.places(&arguments.from)?, site.places(&arguments.to)?);
    let (robot_cells, job_cells) = (site.cells(&robots), site.cells(&jobs));
    let planner = Planner::new(&site.map.grid, options, arguments.connectivity)?;
    let orders = crate::planning::dispatch(&planner, &robot_cells, &job_cells)?;

    let plans: Vec<_> = orders.assignments.iter().map(|assignment| site.centres(&assignment.route.cells)).collect();
    let routes =
        plans.iter().map(|plan| crate::pipeline::thin(&site.map.grid, plan, options)).collect::<Result<Vec<_>, _>>()?;
    let axes = site.route_axes(routes.iter().any(Route::is_moved));
    let mut picture = Picture::default();
    let mut summary = vec![format!("{}, {:.2} m in all", count(orders.assignments.len(), "assignment"), orders.total)];
    let (mut rows, mut assignments, mut lines) = (Vec::new(), Vec::new(), Vec::new());
    for ((&Assignment { robot, job, ref route }, plan), thinned) in orders.assignments.iter().zip(plans).zip(routes) {
        let waypoints: Vec<_> = thinned.waypoints().into_iter().map(PlanarPose::position).collect();
        let pairs = site.pairs(&waypoints, axes);
        summary.push(format!("robot {robot} to job {job}: {:.2} m, {}", route.length, count(pairs.len(), "waypoint")));
        assignments.push(json!({"robot": robot, "job": job, "length": route.length, "waypoints": pairs}));
        rows.extend(pairs.into_iter().map(|pair| [vec![robot.into(), job.into()], pair].concat()));
        lines.push(waypoints);
        picture.plans.push(plan);
        picture.routes.extend(picture_file.map(|_| Drawing::new(&thinned, &site.map.grid, options)));
    }

    for (robot, &cell) in robot_cells.iter().enumerate() {
        picture.labels.push((robots[robot], format!("robot {robot}")));
        if let Some(why) = planner.why_closed(cell) {
            print::message(format_args!("warning: robot {robot} {why}"));
        }
    }
    picture.labels.extend((0..).zip(&jobs).map(|(job, &place)| (place, format!("job {job}"))));
    summary.extend(orders.waiting_jobs.iter().map(|job| format!("job {job} waits: no robot is left for it")));
    for &job in &orders.unreachable_jobs {
        let why = planner.why_closed(job_cells[job]).unwrap_or_else(|| "is cut off from every robot".to_owned());
        print::message(format_args!("unreachable: job {job} at {} {why}", arguments.to[job]));
        summary.push(format!("job {job} is unreachable"));
        picture.faults.push(jobs[job]);
    }

    let all_reachable = orders.unreachable_jobs.is_empty();
    let json = json!({
        "status": if all_reachable { Status::Ok } else { Status::Unreachable },
        "total": orders.total,
        "columns": axes.names(),
        "assignments": assignments,
        "unreachable_jobs": orders.unreachable_jobs,
        "waiting_jobs": orders.waiting_jobs,
    });
    let (summary, columns) = (summary.join("\n"), [["robot", "job"], axes.names()].concat());
    site.draw(picture_file, &summary, picture)?;
    site.print(Printout { summary, columns, rows, json, lines }, arguments.output.format)?;
    Ok(if all_reachable { Ending::Done } else { Ending::Refused })
}

fn spread(path: &Path, format: Format) -> Result<Ending> {
    ensure!(
        !matches!(format, Format::Geojson | Format::Waypoints),
        "zones have no positions, so --counts has no GeoJSON or waypoints"
    );
    let mut warnings = Vec::new();
    let counts = read(path, |text| counts::parse(text, &mut warnings));
    for warning in &mut warnings {
        *warning = format!("{}: {warning}", path.display());
        print::message(format_args!("warning: {warning}"));
    }
    let counts = counts?;
    crate::planning::check_fleet(counts.iter().map(Vec::len).sum())?;
    let moves = crate::planning::spread(&counts).map_err(|error| FileError::new(path, error))?;
    let total: usize = moves.iter().map(Move::steps).sum();
    let row = |one: &Move| [one.from.0, one.from.1, one.to.0, one.to.1, one.steps()].map(Number::from).to_vec();
    let assignment = |one: &Move| json!({"from": one.from, "to": one.to, "steps": one.steps()});
    let mut answer = Printout {
        summary: format!("{} in all", count(total, "step")),
        columns: vec!["from_row", "from_col", "to_row", "to_col", "steps"],
        rows: moves.iter().map(row).collect(),
        json: json!({"status": Status::Ok, "total": total, "assignments": moves.iter().map(assignment).collect::<Vec<_>>()}),
        lines: Vec::new(),
    };
    print::add_warnings(&mut answer.json, &warnings);
    answer.print(format, Frame::Metres)?;
    Ok(Ending::Done)
}
