//! Results to standard output, and messages to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use serde_json::{Number, Value, json};

use super::arguments::Format;
use crate::formats::geodesy::Frame;
use crate::formats::route::Axes;
use crate::formats::route::mission::{self, Item};
use crate::formats::text::printable;

/// Metres by which two printed copies of one position may differ.
const SAME_PLACE: f64 = 1e-6;

/// One result, ready for any format.
pub struct Printout {
    /// Heads the text format, as a comment, so that the output can be read back as a route.
    pub summary: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Number>>,
    pub json: Value,
    /// Each route as x,y on the map.
    pub lines: Vec<Vec<(f64, f64)>>,
}

impl Printout {
    pub fn print(&self, format: Format, frame: Frame) -> Result<()> {
        let items = if format == Format::Waypoints { self.mission(frame)? } else { Vec::new() };
        result(|out| match format {
            Format::Waypoints if items.is_empty() => Ok(()),
            Format::Waypoints => mission::write(out, &items),
            Format::Json => writeln!(out, "{}", self.json),
            Format::Geojson => writeln!(out, "{}", self.feature(frame)),
            Format::Csv => self.table(out, ","),
            Format::Text => {
                self.summary.lines().try_for_each(|line| writeln!(out, "# {line}"))?;
                if self.rows.is_empty() { Ok(()) } else { self.table(out, " ") }
            }
        })
    }

    /// The routes as one feature. Its properties are the JSON's figures, without the lists.
    pub fn feature(&self, frame: Frame) -> geojson::Feature {
        let line = |line: &Vec<(f64, f64)>| {
            // A LineString needs two positions.
            let positions = line.iter().chain(line.first().filter(|_| line.len() == 1));
            positions.map(|&position| frame.to_file(position).into()).collect()
        };
        let mut lines: Vec<Vec<_>> = self.lines.iter().filter(|line| !line.is_empty()).map(line).collect();
        let geometry = if lines.len() > 1 {
            Some(geojson::GeometryValue::MultiLineString { coordinates: lines })
        } else {
            lines.pop().map(|coordinates| geojson::GeometryValue::LineString { coordinates })
        };
        let figures = self.json.as_object().into_iter().flatten().filter(|entry| !entry.1.is_array());
        let mut properties: geojson::JsonObject = figures.map(|(key, value)| (key.clone(), value.clone())).collect();
        properties.insert("units".to_owned(), json!(if frame == Frame::Metres { "metres" } else { "degrees" }));
        if let Frame::Degrees(_, projection) = frame {
            properties.insert("projection".to_owned(), json!(projection));
        }
        geojson::Feature { geometry: geometry.map(Into::into), properties: Some(properties), ..Default::default() }
    }

    /// The route's waypoints, with a command wherever its `pieces` change between forwards and backwards.
    fn mission(&self, frame: Frame) -> Result<Vec<Item>> {
        ensure!(frame != Frame::Metres, "--format waypoints is in degrees, so it needs a map with a datum, or --datum");
        ensure!(self.lines.len() <= 1, "--format waypoints holds the route of one robot");
        let number = |value: &Value| value.as_f64().unwrap_or_default();
        let pieces = self.json["pieces"].as_array().into_iter().flatten();
        let moves = pieces.filter(|piece| number(&piece["length"]) != 0.0);
        let mut moves = moves
            .map(|piece| {
                (DVec2::new(number(&piece["start"][0]), number(&piece["start"][1])), number(&piece["length"]) < 0.0)
            })
            .peekable();
        let (mut line, mut items, mut is_backwards) = (self.lines.concat(), Vec::new(), false);
        line.dedup();
        for place in line {
            items.push(Item::Waypoint(frame.to_file(place)));
            while let Some((_, is_now)) = moves.next_if(|(start, _)| start.abs_diff_eq(place.into(), SAME_PLACE)) {
                items.extend((is_now != is_backwards).then_some(Item::Reverse(is_now)));
                is_backwards = is_now;
            }
        }
        ensure!(moves.all(|rest| rest.1 == is_backwards), "a place where the route reverses is not among its poses");
        items.extend(is_backwards.then_some(Item::Reverse(false)));
        ensure!(items.len() <= mission::MOST_ITEMS, "a mission holds {} items at most", mission::MOST_ITEMS);
        Ok(items)
    }

    fn table(&self, out: &mut dyn Write, separator: &str) -> io::Result<()> {
        writeln!(out, "{}", self.columns.join(separator))?;
        // A pose may have no heading.
        let field = |number: Option<&Number>| number.map_or("nan".to_owned(), Number::to_string);
        let line =
            |row: &[Number]| (0..self.columns.len()).map(|at| field(row.get(at))).collect::<Vec<_>>().join(separator);
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))
    }
}

/// Adds to a result's list of `warnings`, and to its `message`.
pub fn add_warnings(json: &mut Value, warnings: &[String]) {
    let mut all = json["warnings"].as_array().cloned().unwrap_or_default();
    all.extend(warnings.iter().map(|warning| json!(warning)));
    json["warnings"] = all.into();
    if !warnings.is_empty() {
        let own = json["message"].as_str().filter(|own| !own.is_empty());
        let parts: Vec<_> = own.into_iter().chain(warnings.iter().map(String::as_str)).collect();
        json["message"] = parts.join("; ").into();
    }
}

/// The names of what [`Site::pairs`](super::site::Site::pairs) gives.
pub fn pair_names(axes: Axes) -> [&'static str; 2] {
    if axes == Axes::LonLat { ["lat", "lon"] } else { axes.names() }
}

pub fn xy(&(x, y): &(f64, f64)) -> Vec<Number> {
    [x, y].into_iter().filter_map(Number::from_f64).collect()
}

pub fn result(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // The reader has all that it wanted.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output"),
    }
}

pub fn message(text: impl Display) {
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "lawnpath: {}", printable(&text.to_string()));
}
