//! A `GeoJSON` file as a flat list of geometries, each with what its properties say that it is.

use std::collections::HashMap;
use std::rc::Rc;

use geojson::{GeoJson, GeometryValue, JsonValue, Position};

use super::text::{json_fault, number, shortened, switch};

const LONGEST_TEXT: usize = 200;
const SHAPE: &str = "GeoJSON: a FeatureCollection of features, each with a type, properties and a geometry whose \
                     coordinates are numbers without quotes";

pub struct Feature {
    pub geometry: GeometryValue,
    /// Its `feature_type` or else its `type` property, in lower case.
    pub kind: String,
    pub name: String,
    pub is_active: bool,
    properties: Rc<Properties>,
}

/// Those that are words or numbers, as text. The keys are in lower case.
struct Properties(HashMap<String, String>);

impl Properties {
    fn of(feature: &geojson::Feature) -> Self {
        let texts = feature.properties.iter().flatten().filter_map(|(key, value)| {
            let text = match value {
                JsonValue::String(text) => shortened(text.trim(), LONGEST_TEXT),
                JsonValue::Bool(_) | JsonValue::Number(_) => value.to_string(),
                _ => return None,
            };
            Some((key.trim().to_lowercase(), text))
        });
        Self(texts.filter(|property| !property.1.is_empty()).collect())
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }
}

impl Feature {
    /// Whether its type is one of these. With no type its name counts, which is how `CaSSAndRA` writes it.
    pub fn is(&self, kinds: &[&str]) -> bool {
        let kind = if self.kind.is_empty() { &self.name } else { &self.kind };
        kinds.iter().any(|known| known.eq_ignore_ascii_case(kind))
    }

    pub fn is_dock(&self) -> bool {
        self.is(&["docking_station", "dockpoints"]) || self.kind == "dock"
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.properties.text(key)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.text(key).and_then(number)
    }
}

/// Whether a document with this `type` is `GeoJSON`.
pub fn is_geojson(kind: &str) -> bool {
    let shape = kind.strip_prefix("Multi").unwrap_or(kind);
    matches!(shape, "FeatureCollection" | "Feature" | "GeometryCollection" | "Polygon" | "LineString" | "Point")
}

pub fn parse(text: &str, most_positions: usize) -> Result<Vec<Feature>, String> {
    check_size(text, most_positions)?;
    let mut document = serde_json::from_str(text).map_err(|error| json_fault(&error, SHAPE))?;
    mend(&mut document);
    let document = serde_json::from_value(document).map_err(|error| format!("expected {SHAPE}; {error}"))?;
    let features = match document {
        GeoJson::Geometry(geometry) => vec![geometry.into()],
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::FeatureCollection(collection) => collection.features,
    };
    let mut flat = Vec::new();
    for feature in features {
        let properties = Rc::new(Properties::of(&feature));
        let kind = properties.text("feature_type").or(properties.text("type")).unwrap_or_default().to_lowercase();
        let name = properties.text("name").unwrap_or_default();
        let is_active = properties.text("active").and_then(switch) != Some(false);
        let mut pending = Vec::from_iter(feature.geometry);
        while let Some(geometry) = pending.pop() {
            match geometry.value {
                GeometryValue::GeometryCollection { geometries } => pending.extend(geometries.into_iter().rev()),
                geometry => flat.push(Feature {
                    geometry,
                    kind: kind.clone(),
                    name: name.to_owned(),
                    is_active,
                    properties: properties.clone(),
                }),
            }
        }
    }
    Ok(flat)
}

/// `CaSSAndRA` writes features with no geometry, and nests a `LineString` as if it were several.
fn mend(document: &mut JsonValue) {
    for feature in document.get_mut("features").and_then(JsonValue::as_array_mut).into_iter().flatten() {
        mend(feature);
    }
    let is_nested = |geometry: &JsonValue| geometry["type"] == "LineString" && geometry["coordinates"][0][0].is_array();
    if is_nested(document) {
        document["type"] = "MultiLineString".into();
    } else if document["type"] == "Feature" {
        // To index it so adds a geometry of null, if it has none.
        mend(&mut document["geometry"]);
    }
}

/// Counts before anything is built. A position is a list or an object, with a few fields.
pub fn check_size(text: &str, most_positions: usize) -> Result<(), String> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    // This leaves room for what holds the positions.
    let most = most_positions + most_positions / 2;
    if count(b"[{") > most || count(b",") > 4 * most {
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
