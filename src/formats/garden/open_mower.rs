//! `OpenMower`'s `map.json`.

use serde::Deserialize;

use super::point::{Point, polygon};
use super::{Area, AreaKind, Garden, UNKNOWN_KIND, UNUSED, label};
use crate::formats::geodesy::Projection;
use crate::formats::text::{Number, json_fault};
use crate::request::Dock;

const SHAPE: &str = "OpenMower's areas, each with a type in its properties, and an outline of x and y";

#[derive(Deserialize)]
struct File {
    areas: Vec<Recording>,
    docking_stations: Option<Vec<Station>>,
}

#[derive(Deserialize)]
struct Recording {
    properties: Option<Properties>,
    outline: Vec<Point>,
}

#[derive(Default, Deserialize)]
struct Properties {
    #[serde(rename = "type")]
    kind: Option<String>,
    name: Option<String>,
    active: Option<bool>,
}

#[derive(Deserialize)]
struct Station {
    #[serde(default)]
    properties: Properties,
    position: Point,
    heading: Option<Number>,
}

pub fn parse(text: &str) -> Result<Garden, String> {
    let file: File = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    let station = file.docking_stations.iter().flatten().find(|dock| dock.properties.active != Some(false));
    let dock = station.map(|station| Dock {
        position: station.position.pair(),
        heading: station.heading.map(|heading| heading.0),
        path: Vec::new(),
    });
    let mut garden = Garden { dock, projection: Projection::Utm, ..Garden::default() };
    let (mut unused, mut strange) = (Vec::new(), Vec::new());
    for (number, Recording { properties, outline }) in file.areas.into_iter().enumerate() {
        let Properties { kind, name, active } = properties.unwrap_or_default();
        let (name, rings) = (name.unwrap_or_default(), vec![polygon(&outline)]);
        // The firmware takes an area with no type for a draft.
        match &*kind.map_or_else(|| "draft".to_owned(), |kind| kind.trim().to_lowercase()) {
            kind if kind == "draft" || active == Some(false) => unused.push(label(number, &name)),
            "mow" => garden.areas.push(Area { kind: AreaKind::Lawn, name, rings }),
            "nav" => garden.areas.push(Area { kind: AreaKind::Navigation, name, rings }),
            kind => {
                strange.extend((kind != "obstacle").then(|| label(number, &name)));
                garden.keep_outs.push(rings);
            }
        }
    }
    garden.warn(&unused, UNUSED);
    garden.warn(&strange, UNKNOWN_KIND);
    Ok(garden)
}
