//! The export of the Sunray app: a list of maps, of which some may be empty.

use serde::Deserialize;

use super::point::{Point, polygon};
use super::{Area, AreaKind, Garden, dock_at_end_of};
use crate::formats::text::json_fault;

const SHAPE: &str = "a garden. As a list, that is the Sunray app's maps, each with a perimeter of X and Y";

/// The perimeter is required, so that no other list passes for this one. It may be `null`.
#[derive(Deserialize)]
struct Map {
    #[serde(deserialize_with = "Option::deserialize")]
    perimeter: Option<Vec<Point>>,
    exclusions: Option<Vec<Vec<Point>>>,
    dockpoints: Option<Vec<Point>>,
    name: Option<String>,
}

pub fn parse(text: &str) -> Result<Garden, String> {
    let maps: Result<Vec<Option<Map>>, _> = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::from_str(text).map(|map| vec![map])
    };
    let mut garden = Garden::default();
    for map in maps.map_err(|error| json_fault(&error, SHAPE))?.into_iter().flatten() {
        let Some(perimeter) = map.perimeter.filter(|points| !points.is_empty()) else { continue };
        let name = map.name.unwrap_or_default();
        garden.areas.push(Area { kind: AreaKind::Lawn, name, rings: vec![polygon(&perimeter)] });
        garden.keep_outs.extend(map.exclusions.iter().flatten().map(|points| vec![polygon(points)]));
        let path = map.dockpoints.into_iter().flatten().map(Point::pair).collect();
        garden.dock = garden.dock.or_else(|| dock_at_end_of(path));
    }
    if garden.areas.len() > 1 {
        let maps = garden.areas.len();
        garden
            .warnings
            .push(format!("its {maps} maps are read as one garden, with every exclusion and the first dock"));
    }
    Ok(garden)
}
