//! `OpenMower`'s older map message as JSON. It is the backup of openmower-gui, with keys such as `WorkingArea`, and
//! of `MowgliNext`, with keys such as `working_area`.

use serde::Deserialize;

use super::point::{Point, polygon};
use super::{Area, AreaKind, Garden, UNUSED, label};
use crate::formats::geodesy::Projection;
use crate::formats::text::{Number, json_fault};
use crate::request::Dock;

const SHAPE: &str = "working and navigation areas, each with an area and obstacles that hold points of x and y";

/// An empty list is written as `null`.
#[derive(Deserialize)]
struct File {
    #[serde(alias = "WorkingArea")]
    working_area: Option<Vec<Recording>>,
    #[serde(alias = "NavigationAreas")]
    navigation_areas: Option<Vec<Recording>>,
    #[serde(alias = "DockX")]
    dock_x: Option<Number>,
    #[serde(alias = "DockY")]
    dock_y: Option<Number>,
    #[serde(alias = "DockHeading")]
    dock_heading: Option<Number>,
}

#[derive(Deserialize)]
struct Recording {
    #[serde(alias = "Name")]
    name: Option<String>,
    #[serde(alias = "Active")]
    active: Option<bool>,
    #[serde(alias = "Area")]
    area: Ring,
    #[serde(alias = "Obstacles")]
    obstacles: Option<Vec<Ring>>,
}

#[derive(Deserialize)]
struct Ring {
    #[serde(alias = "Points", deserialize_with = "Option::deserialize")]
    points: Option<Vec<Point>>,
}

pub fn parse(text: &str, projection: Projection) -> Result<Garden, String> {
    let file: File = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    let [x, y, heading] = [file.dock_x, file.dock_y, file.dock_heading].map(|number| number.map(|number| number.0));
    // The message has no way to say that there is no dock, so it is then all zeros.
    let is_recorded = [x, y, heading].iter().flatten().any(|&number| number != 0.0);
    let dock = x.zip(y).filter(|_| is_recorded).map(|position| Dock { position, heading, path: Vec::new() });
    let mut garden = Garden { dock, projection, ..Garden::default() };

    let lists = [(AreaKind::Lawn, file.working_area), (AreaKind::Navigation, file.navigation_areas)];
    let recordings = lists.into_iter().flat_map(|(kind, list)| list.into_iter().flatten().map(move |one| (kind, one)));
    let (mut unused, rings) = (Vec::new(), |ring: Ring| vec![polygon(&ring.points.unwrap_or_default())]);
    for (number, (kind, Recording { name, active, area, obstacles })) in recordings.enumerate() {
        let name = name.unwrap_or_default();
        if active == Some(false) {
            unused.push(label(number, &name));
        } else {
            garden.areas.push(Area { kind, name, rings: rings(area) });
        }
        garden.keep_outs.extend(obstacles.into_iter().flatten().map(rings));
    }
    garden.warn(&unused, UNUSED);
    Ok(garden)
}
