//! A route as the one line of a `GeoJSON` file.

use geojson::GeometryValue;

use super::{Axes, Form, RouteFile};
use crate::formats::features;
use crate::limits;

pub fn parse(text: &str) -> Result<RouteFile, String> {
    let (features, mut lines) = (features::parse(text, limits::POSES)?, Vec::new());
    for feature in features.iter().filter(|feature| !feature.is_dock()) {
        let own = match &feature.geometry {
            GeometryValue::LineString { coordinates } => std::slice::from_ref(coordinates),
            GeometryValue::MultiLineString { coordinates } => coordinates,
            _ => &[],
        };
        lines.extend(own.iter().map(|line| (feature, line)));
    }
    let [(feature, line)] = lines[..] else {
        return Err(format!("a route is one LineString, but this GeoJSON has {}", lines.len()));
    };
    let (axes, form) = match (feature.text("units"), feature.text("projection")) {
        (Some("metres"), _) => (Axes::Xy, Form::Metric),
        (Some("degrees"), None) if feature.text("status").is_some() => (Axes::LonLat, Form::UnmarkedEnu),
        (Some("degrees"), _) => (Axes::LonLat, Form::GeoJson),
        _ => (Axes::Xy, Form::GeoJson),
    };
    let pairs = line.iter().map(features::pair).collect::<Result<_, _>>()?;
    Ok(RouteFile { axes, pairs, form, ..RouteFile::default() })
}
