//! Routes in JSON, JSON Lines, `GeoJSON` and YAML.

use geojson::GeometryValue;
use serde::de::{DeserializeSeed, IgnoredAny};

use super::document::{Document, LISTS};
use super::list::Poses;
use super::pose::Row;
use super::{Axes, Form, Hints, Layout, RouteFile, SEVERAL_ROBOTS};
use crate::formats::text::json_fault;
use crate::formats::{features, yaml};
use crate::limits;

const SHAPE: &str = "a list of pairs, or an object with one as \"route\", \"waypoints\" or \"poses\"";

pub fn json(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Document>();
    let document = documents.next().transpose().map_err(|error| json_fault(&error, SHAPE))?.unwrap_or_default();
    let is_whole = text[documents.byte_offset()..].trim().is_empty();
    if features::is_geojson(&document.kind) && document.poses.is_none() {
        return line_string(text);
    }
    if is_whole && document.poses.is_some() {
        return route_of(document, hints);
    }
    if let Some(Err(error)) = documents.next() {
        return Err(json_fault(&error, SHAPE));
    }
    if document.key.is_some() {
        return Err("this holds several plans; keep one".to_owned());
    }
    json_lines(text, hints).map_err(|fault| if is_whole { format!("expected {SHAPE}") } else { fault })
}

/// Whether it is a series of JSON values.
pub fn is_json(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}

fn json_lines(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let (mut poses, mut row) = (Poses::default(), Row::default());
    let mut source = serde_json::Deserializer::from_str(text);
    while source.end().is_err() {
        row.reader().deserialize(&mut source).map_err(|error| json_fault(&error, "a pose a line"))?;
        if !poses.add(&row) {
            break;
        }
    }
    route_of(Document { poses: Some(poses), ..Document::default() }, hints)
}

fn line_string(text: &str) -> Result<RouteFile, String> {
    let (features, mut lines) = (features::parse(text, limits::POSES)?, Vec::new());
    for feature in features.iter().filter(|feature| !feature.is_dock()) {
        match &feature.geometry {
            GeometryValue::LineString { coordinates } => lines.push((feature, coordinates)),
            GeometryValue::MultiLineString { coordinates } => {
                lines.extend(coordinates.iter().map(|line| (feature, line)));
            }
            _ => {}
        }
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
    Ok(RouteFile { pairs, form, ..RouteFile::new(axes) })
}

pub fn seems_yaml(text: &str) -> bool {
    let is_item = |line: &str| line.trim_start().strip_prefix("- ").is_some_and(|item| item.contains([':', '[', '-']));
    let is_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| LISTS.contains(&key));
    text.lines().take(1000).any(|line| is_item(line) || is_key(line))
}

pub fn yaml(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let is_ellipsis = |line: &str| matches!(line.trim(), "- '...'" | "- ...");
    if let Some(line) = text.lines().position(is_ellipsis) {
        return Err(format!("line {}: ros2 topic echo truncated the plan; run it with --full-length", line + 1));
    }
    let is_message = text.lines().any(|line| line.starts_with("poses:"));
    // Echo may print notices before the message. Their lines are kept, blank, so that line numbers hold.
    let is_notice = |line: &&str| is_message && !line.starts_with("header:") && !line.starts_with("poses:");
    let notices = text.lines().take_while(is_notice).count();
    let message = "\n".repeat(notices) + text.splitn(notices + 1, '\n').last().unwrap_or_default();

    let documents = yaml::parse::<Document>(&message, SHAPE)?;
    if documents.count > 1 {
        return Err(format!("this holds {} plans; run ros2 topic echo with --once", documents.count));
    }
    let route = route_of(documents.first.unwrap_or_default(), hints)?;
    Ok(if is_message { RouteFile { form: Form::Metric, ..route } } else { route })
}

fn route_of(document: Document, hints: Hints) -> Result<RouteFile, String> {
    if document.robots > 1 {
        return Err(SEVERAL_ROBOTS.to_owned());
    }
    let layout = hints.columns.or(Layout::find(&document.columns, hints.usual)?);
    let poses = document.poses.ok_or_else(|| format!("expected {SHAPE}"))?;
    let route = poses.into_route(layout.unwrap_or(Layout::unnamed(hints.usual)))?;
    Ok(RouteFile { frame: document.frame.filter(|frame| !frame.is_empty()).unwrap_or(route.frame), ..route })
}
