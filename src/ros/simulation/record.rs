//! The simulation's logbook as files: figures for a program, and a picture for a person.

use std::path::Path;

use anyhow::{Context, Result};
use glam::DVec2;

use crate::formats::output;
use crate::formats::picture::Picture;
use crate::map::Placement;
use crate::route::{Drawing, Piece, count};
use crate::sim::{Chassis, Lawn, outline};

pub fn write(folder: &Path, lawn: &Lawn) -> Result<()> {
    let log = &lawn.logbook;
    let record = serde_json::json!({
        "goals_reached": log.goals_reached,
        "goals_missed": log.goals_missed,
        "contacts": log.contacts,
        "turns_on_the_spot": log.turns_on_the_spot,
        "seconds": log.seconds,
        "trips": log.trips.iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    // The record goes last, so that whoever reads of a trip finds it in the picture.
    for (name, content) in [("lawn.svg", picture(lawn)), ("record.json", record.to_string())] {
        std::fs::create_dir_all(folder)
            .and_then(|()| output::write(&folder.join(name), content.as_bytes()))
            .with_context(|| format!("cannot record in {}", folder.display()))?;
    }
    Ok(())
}

fn picture(lawn: &Lawn) -> String {
    let (log, trips) = (&lawn.logbook, || lawn.logbook.trips.iter());
    let positions = |route: &Vec<DVec2>| route.iter().map(|&position| position.into()).collect::<Vec<_>>();
    let (poses, waypoints) = trips().fold((0, 0), |sum, trip| (sum.0 + trip.plan.len(), sum.1 + trip.waypoints.len()));
    let start = trips().next().and_then(|trip| trip.track.first()).map(|&start| (start.into(), "start".to_owned()));
    let goals = trips().filter_map(|trip| Some(((*trip.plan.last()?).into(), format!("goal {}", trip.number))));
    let new_beds = trips().flat_map(|trip| &trip.new_beds).map(|&bed| (bed.into(), "new bed".to_owned()));
    let route = |pieces: &[Piece]| {
        // The body is shown in the middle of the trip's largest turn.
        let turn = pieces.iter().skip(3).max_by(|a, b| a.turn.abs().total_cmp(&b.turn.abs()));
        let pose =
            turn.filter(|_| lawn.chassis == Chassis::Rectangle).map(|turn| turn.stroke(&Placement::UNIT).body_at(0.5));
        let body = pose.map_or(vec![], |pose| outline(pose).0.into_iter().map(Into::into).collect());
        Drawing { body, ..Drawing::of_pieces(pieces) }
    };
    let picture = Picture {
        caption: vec![format!(
            "{}: {poses} poses to {waypoints} waypoints, {}, {} on the spot, {:.0} s",
            count(log.trips.len(), "trip"),
            count(log.contacts, "contact"),
            count(log.turns_on_the_spot, "turn"),
            log.seconds
        )],
        y_up: true,
        whole_map: true,
        plans: trips().map(|trip| positions(&trip.plan)).collect(),
        routes: trips().map(|trip| route(&trip.pieces)).collect(),
        withdrawn: trips().filter(|trip| !trip.replaced.is_empty()).map(|trip| positions(&trip.replaced)).collect(),
        track: trips().flat_map(|trip| positions(&trip.track)).collect(),
        labels: start.into_iter().chain(goals).chain(new_beds).collect(),
        ..Picture::default()
    };
    picture.to_svg(lawn.garden.map())
}
