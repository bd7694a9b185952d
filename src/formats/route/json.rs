//! Routes in JSON and JSON Lines. Only one pose at a time becomes a tree, since a tree of the whole file would take
//! many times its size.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::columns::Heading;
use super::{Hints, Layout, MOST_POSES, RouteFile, SEVERAL_ROBOTS, geo_json};
use crate::formats::features::is_geojson;
use crate::formats::text::{json_fault, quoted};
use crate::route::{Piece, PlanarPose};

pub const SHAPE: &str = "a list of pairs, or an object with one as \"route\", \"waypoints\" or \"poses\"";
/// The keys that may hold the list. The first that does wins. Under any other key, it must be the only list.
const LISTS: [&str; 6] = ["route", "waypoints", "poses", "path", "points", "data"];
/// How many objects may lie round the list.
const DEEPEST: usize = 4;
const LONGEST_POSE: usize = 1 << 16;

/// The keys of an object in lower case, and the text of their values.
type Members<'a> = BTreeMap<String, &'a str>;

/// A table may have brackets round its rows too, but its first line is then no JSON.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let is_nested = text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['[', '{', ']']));
    let is_list = |line: &str| line.starts_with('[') && serde_json::from_str::<&RawValue>(line).is_ok();
    text.starts_with('{') || is_nested || text.lines().next().is_some_and(is_list)
}

pub fn parse(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let mut documents = Deserializer::from_str(text).into_iter::<&RawValue>();
    let count = documents.try_fold(0, |count, document| document.map(|_| count + 1));
    let count = count.map_err(|error| json_fault(&error, SHAPE))?;
    let first = values(text).next().unwrap_or_default();
    let top = members(first);
    let is_feature = top.contains_key("geometry") && top.contains_key("properties");
    if is_feature || top.get("type").is_some_and(|kind| is_geojson(kind.trim_matches('"'))) {
        return geo_json::parse(text);
    }
    // A pose of JSON Lines may have a list of its own.
    let is_pose = count > 1 && poses(values(first), &Members::new(), hints).is_ok();
    match if is_pose { None } else { find_list(first, DEEPEST)? } {
        Some(_) if count > 1 => Err("this holds several plans; keep one".to_owned()),
        Some((list, round)) => Ok(RouteFile { pieces: pieces(&round)?, ..poses(values(&list[1..]), &round, hints)? }),
        None => poses(values(text), &Members::new(), hints).map_err(|fault| format!("expected {SHAPE}; {fault}")),
    }
}

/// Those of our own output, which is known by its `kept`.
fn pieces(round: &Members) -> Result<Vec<Piece>, String> {
    #[derive(serde::Deserialize)]
    struct Written {
        start: [f64; 3],
        length: f64,
        turn: f64,
    }

    let Some(list) = round.get("pieces").filter(|_| round.contains_key("kept")) else { return Ok(Vec::new()) };
    let piece = |(number, item)| match serde_json::from_str(item) {
        Ok(Written { start: [x, y, yaw], length, turn }) => {
            Ok(Piece::new(PlanarPose { x, y, yaw }, length, turn, number))
        }
        Err(_) => Err(format!("piece {number}: expected a start of x, y and yaw, a length and a turn")),
    };
    values(list.strip_prefix('[').unwrap_or(list)).take(MOST_POSES).enumerate().map(piece).collect()
}

/// The values in JSON that is known to be valid, up to its end or the end of their list.
fn values(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut stream = Deserializer::from_str(text).into_iter::<&RawValue>();
        let value = stream.next()?.ok()?;
        text = text[stream.byte_offset()..].trim_start().trim_start_matches(',');
        Some(value.get())
    })
}

fn members(value: &str) -> Members<'_> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(value).unwrap_or_default();
    members.into_iter().map(|(key, value)| (key.trim().to_lowercase(), value.get())).collect()
}

/// The list of poses in a value, and the members of the objects round it.
fn find_list(value: &str, depth: usize) -> Result<Option<(&str, Members<'_>)>, String> {
    if let Some(items) = value.strip_prefix('[') {
        return Ok(items.trim_start().starts_with(['[', '{', ']']).then(|| (value, Members::new())));
    }
    let mut round = if depth > 0 { members(value) } else { Members::new() };
    if let Some(robots) = round.get("assignments").and_then(|list| list.strip_prefix('[')) {
        let [robot] = values(robots).take(2).collect::<Vec<_>>()[..] else { return Err(SEVERAL_ROBOTS.to_owned()) };
        round.extend(members(robot));
    }
    let list_in = |value| find_list(value, depth - 1).transpose();
    let mut found = LISTS.iter().filter_map(|key| round.get(*key).copied()).find_map(list_in).transpose()?;
    if found.is_none() {
        let lists = round.iter().filter_map(|(key, &value)| Some((key, list_in(value)?.ok()?)));
        let mut lists = lists.filter(|(_, (list, _))| values(&list[1..]).next().is_some());
        found = match (lists.next(), lists.next()) {
            (Some((one, _)), Some((other, _))) => {
                return Err(format!(
                    "{} and {} both hold lists. Call the route's \"route\"",
                    quoted(one),
                    quoted(other)
                ));
            }
            (only, _) => only.map(|only| only.1),
        };
    }
    Ok(found.map(|(list, inner)| (list, round.into_iter().chain(inner).collect())))
}

fn poses<'a>(items: impl Iterator<Item = &'a str>, round: &Members, hints: Hints) -> Result<RouteFile, String> {
    let columns: Vec<String> =
        round.get("columns").and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default();
    let bare = hints.columns.or(Layout::find(&columns, hints.usual)?).unwrap_or(Layout::unnamed(hints.usual));
    let bare = if bare.width == 2 { Layout { heading: Heading::Radians(2), width: 3, ..bare } } else { bare };
    let header = round.get("header").map(|header| members(header)).unwrap_or_default();
    let frame = header.get("frame_id").or(round.get("frame_id")).and_then(|frame| serde_json::from_str(frame).ok());

    let mut route = RouteFile { frame: frame.unwrap_or_default(), ..RouteFile::default() };
    // Most lists have the same keys throughout.
    let mut known = (Vec::new(), None);
    let mut add = |item: &str| {
        let pose = (item.len() <= LONGEST_POSE).then(|| serde_json::from_str::<Value>(item));
        let pose = pose.ok_or("it is too long for a pose")?.map_err(|error| error.to_string())?;
        if let Value::Array(numbers) = pose {
            return route.push(bare, &numbers.into_iter().map(text_of).collect::<Vec<_>>());
        }
        let (names, fields): (Vec<_>, Vec<_>) = flatten(pose, "").into_iter().unzip();
        if let Some(at) = names.iter().position(|name| name.ends_with(".frame_id")).filter(|_| route.frame.is_empty()) {
            route.frame.clone_from(&fields[at]);
        }
        if names != known.0 {
            known = (names.clone(), Layout::find(&names, hints.usual)?);
        }
        route.push(known.1.ok_or("its keys name none of x,y or lat,lon or row,col")?, &fields)
    };
    for (index, item) in items.take(MOST_POSES).enumerate() {
        add(item).map_err(|cause| format!("pose {index}: {cause}"))?;
    }
    Ok(route)
}

/// Each field with its path, such as `.pose.position.x`. A list gives an x and a y. So a quaternion in a list is no
/// heading, which is as well, since its w may be first or last.
fn flatten(value: Value, path: &str) -> Vec<(String, String)> {
    let inner = |(key, value): (String, Value)| flatten(value, &format!("{path}.{key}"));
    match value {
        Value::Object(members) => members.into_iter().flat_map(inner).collect(),
        Value::Array(items) => ["x", "y"].map(str::to_owned).into_iter().zip(items).flat_map(inner).collect(),
        field => vec![(path.to_owned(), text_of(field))],
    }
}

fn text_of(field: Value) -> String {
    match field {
        Value::String(text) => text,
        Value::Null => String::new(),
        other => other.to_string(),
    }
}
