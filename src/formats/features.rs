//! A `GeoJSON` file as a flat list of geometries, each with what its properties say that it is.

use geojson::{GeoJson, GeometryValue, JsonValue, Position};

use super::text::json_fault;

const SHAPE: &str = "GeoJSON: a FeatureCollection of features, each with a type, properties and a geometry whose \
                     coordinates are numbers without quotes";

pub struct Feature {
    pub geometry: GeometryValue,
    /// Its `type` property, in lower case.
    pub kind: String,
    pub name: String,
}

impl Feature {
    /// Whether its type is one of these. With no type its name counts, which is how `CaSSAndRA` writes it.
    pub fn is(&self, kinds: &[&str]) -> bool {
        let kind = if self.kind.is_empty() { &self.name } else { &self.kind };
        kinds.iter().any(|known| known.eq_ignore_ascii_case(kind))
    }

    pub fn is_dock(&self) -> bool {
        self.is(&["docking_station", "dockpoints"])
    }
}

/// Whether a document with this `type` is `GeoJSON`.
pub fn is_geojson(kind: &str) -> bool {
    let shape = kind.strip_prefix("Multi").unwrap_or(kind);
    matches!(shape, "FeatureCollection" | "Feature" | "GeometryCollection" | "Polygon" | "LineString" | "Point")
}

pub fn parse(text: &str, most_positions: usize) -> Result<Vec<Feature>, String> {
    check_size(text, most_positions)?;
    let document = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    let features = match document {
        GeoJson::Geometry(geometry) => vec![geometry.into()],
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::FeatureCollection(collection) => collection.features,
    };
    let mut flat = Vec::new();
    for feature in features {
        let property = |key: &str| {
            let mut properties = feature.properties.iter().flatten();
            let value =
                properties.find(|property| property.0.trim().eq_ignore_ascii_case(key)).map(|property| property.1);
            super::text::shortened(value.and_then(JsonValue::as_str).unwrap_or_default().trim(), 200)
        };
        let (kind, name) = (property("type").to_lowercase(), property("name"));
        let mut pending = Vec::from_iter(feature.geometry);
        while let Some(geometry) = pending.pop() {
            match geometry.value {
                GeometryValue::GeometryCollection { geometries } => pending.extend(geometries.into_iter().rev()),
                geometry => flat.push(Feature { geometry, kind: kind.clone(), name: name.clone() }),
            }
        }
    }
    Ok(flat)
}

/// Counts before anything is built. A position is a list or an object, with up to three numbers.
pub fn check_size(text: &str, most_positions: usize) -> Result<(), String> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    // This leaves room for what holds the positions.
    let most = most_positions + most_positions / 2;
    if count(b"[{") > most || count(b",") > 3 * most {
        return Err(format!("the file is over the limit of {most_positions} positions. Simplify it, or split it"));
    }
    Ok(())
}

pub fn pair(position: &Position) -> Result<(f64, f64), String> {
    match *position.as_slice() {
        [first, second, ..] => Ok((first, second)),
        _ => Err("a position has fewer than two numbers".to_owned()),
    }
}
