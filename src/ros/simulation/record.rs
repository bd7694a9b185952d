//! The simulation's logbook as files: figures for a program, and a picture for a person.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::formats::output;
use crate::sim::{Lawn, picture};

/// `raw` is the same mower's job on the raw plans. It is shown once this one has mown.
pub fn write(folder: &Path, lawn: &Lawn, raw: Option<&Lawn>) -> Result<()> {
    let raw = raw.filter(|_| lawn.logbook.trips.iter().any(|trip| trip.has_mown));
    let mut record = figures(lawn);
    record["raw"] = raw.map(figures).into();
    let runs: Vec<_> =
        [("With lawnpath", lawn)].into_iter().chain(raw.map(|raw| ("On the raw plans, with no toy", raw))).collect();
    // The record goes last, so that whoever reads of a trip finds it in the picture.
    for (name, content) in [("lawn.svg", picture(&runs)), ("record.json", record.to_string())] {
        std::fs::create_dir_all(folder)
            .and_then(|()| output::write(&folder.join(name), content.as_bytes()))
            .with_context(|| format!("cannot record in {}", folder.display()))?;
    }
    Ok(())
}

fn figures(lawn: &Lawn) -> Value {
    let (log, (dock_metres, dock_degrees)) = (&lawn.logbook, lawn.dock_error());
    json!({
        "goals_reached": log.goals_reached,
        "goals_missed": log.goals_missed,
        "contacts": log.contacts,
        "sharp_turns": log.sharp_turns,
        "lawn_area": log.grass.area,
        "uncut_area": log.grass.uncut_area(),
        "seconds": log.seconds,
        "dock_metres": dock_metres,
        "dock_degrees": dock_degrees,
        "trips": log.trips.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
