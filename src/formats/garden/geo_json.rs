//! A garden in `GeoJSON`, as `OpenMowerNext`, `CaSSAndRA` and map editors write it.

use geojson::{GeometryValue, PolygonType, Position};

use super::{Garden, GardenOptions, label};
use crate::formats::features::{self, Feature, pair};
use crate::formats::geodesy::Frame;
use crate::geometry::Polygon;
use crate::limits;

const LAWNS: [&str; 6] = ["operation", "navigation", "mow", "nav", "perimeter", "lawn"];
const KEEP_OUTS: [&str; 2] = ["exclusion", "obstacle"];

pub fn parse(text: &str, options: &GardenOptions) -> Result<Garden, String> {
    let features = features::parse(text, limits::GARDEN_CORNERS)?;
    let dock = features.iter().find_map(dock).map(pair).transpose()?;
    let corner = features.iter().flat_map(polygons).flatten().flatten().next().map(pair).transpose()?;
    let own_datum = dock.or(corner).map(|(longitude, latitude)| (latitude, longitude));
    let datum = options.datum.or(own_datum).filter(|_| !options.metres);
    let frame = datum.map_or(Frame::Metres, Frame::Degrees);

    let mut garden = Garden { dock: dock.map(|dock| frame.to_map(dock)).transpose()?, datum, ..Garden::default() };
    let (mut strange, mut without_area) = (Vec::new(), Vec::new());
    for (number, feature) in features.iter().enumerate().filter(|feature| !feature.1.is_dock()) {
        let name = || label(number, &feature.name);
        let ring = |ring: &Vec<Position>| {
            let corners = ring.iter().map(|position| Ok(frame.to_map(pair(position)?)?.into()));
            corners.collect::<Result<_, String>>().map(Polygon).map_err(|cause| format!("{}: {cause}", name()))
        };
        let is_keep_out = feature.is(&KEEP_OUTS);
        if polygons(feature).is_empty() && (is_keep_out || feature.is(&LAWNS)) {
            without_area.push(name());
        } else if !(polygons(feature).is_empty() || feature.kind.is_empty() || is_keep_out || feature.is(&LAWNS)) {
            strange.push(name());
        }
        for polygon in polygons(feature) {
            let mut rings = polygon.iter().map(ring).collect::<Result<Vec<_>, _>>()?.into_iter();
            if is_keep_out {
                garden.keep_outs.push(rings.collect());
            } else {
                garden.lawns.extend(rings.next().map(|outline| (feature.name.clone(), outline)));
                garden.keep_outs.extend(rings.map(|hole| vec![hole]));
            }
        }
    }
    garden.warn(&strange, "taken as lawn, though its type is not known. Use exclusion or obstacle for a keep-out");
    garden.warn(&without_area, "left out, since it is not a polygon");
    Ok(garden)
}

fn polygons(feature: &Feature) -> &[PolygonType] {
    match &feature.geometry {
        _ if feature.is_dock() => &[],
        GeometryValue::Polygon { coordinates } => std::slice::from_ref(coordinates),
        GeometryValue::MultiPolygon { coordinates } => coordinates,
        _ => &[],
    }
}

fn dock(feature: &Feature) -> Option<&Position> {
    match &feature.geometry {
        _ if !feature.is_dock() => None,
        GeometryValue::Point { coordinates } => Some(coordinates),
        // CaSSAndRA's line leads to the dock. OpenMowerNext's starts there, and shows its heading.
        GeometryValue::LineString { coordinates } if feature.is(&["dockpoints"]) => coordinates.last(),
        GeometryValue::LineString { coordinates } => coordinates.first(),
        GeometryValue::Polygon { coordinates } => coordinates.first()?.first(),
        _ => None,
    }
}
