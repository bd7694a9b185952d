//! `OpenMower`'s `map.json`.

use glam::DVec2;
use serde::Deserialize;

use super::{Garden, label};
use crate::formats::features::check_size;
use crate::formats::text::{Number, json_fault, quoted};
use crate::geometry::Polygon;
use crate::limits;

const SHAPE: &str = "OpenMower's areas, each with a type in its properties, and an outline of x and y";

#[derive(Deserialize)]
struct File {
    areas: Vec<Area>,
    docking_stations: Option<Vec<Dock>>,
}

#[derive(Deserialize)]
struct Area {
    properties: Properties,
    outline: Vec<Point>,
}

#[derive(Default, Deserialize)]
struct Properties {
    #[serde(default, rename = "type")]
    kind: String,
    name: Option<String>,
    active: Option<bool>,
}

#[derive(Deserialize)]
struct Dock {
    #[serde(default)]
    properties: Properties,
    position: Point,
}

#[derive(Deserialize)]
struct Point {
    x: Number,
    y: Number,
}

pub fn parse(text: &str) -> Result<Garden, String> {
    check_size(text, limits::GARDEN_CORNERS)?;
    let file: File = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    let dock = file.docking_stations.iter().flatten().find(|dock| dock.properties.active != Some(false));
    let mut garden = Garden { dock: dock.map(|dock| (dock.position.x.0, dock.position.y.0)), ..Garden::default() };
    let mut unused = Vec::new();
    for (number, Area { properties, outline }) in file.areas.into_iter().enumerate() {
        let name = properties.name.unwrap_or_default();
        let outline = Polygon(outline.iter().map(|point| DVec2::new(point.x.0, point.y.0)).collect());
        match &*properties.kind.trim().to_lowercase() {
            kind if kind == "draft" || properties.active == Some(false) => unused.push(label(number, &name)),
            "mow" | "nav" => garden.lawns.push((name, outline)),
            "obstacle" => garden.keep_outs.push(vec![outline]),
            other => {
                let (area, kind) = (label(number, &name), quoted(other));
                return Err(format!("{area} has the type {kind}; use mow, nav or obstacle"));
            }
        }
    }
    garden.warn(&unused, "left out, as a draft or not active");
    Ok(garden)
}
