//! A pose a line, with or without a header.

use std::collections::VecDeque;
use std::iter::Peekable;

use super::columns::plain_name;
use super::{Axes, Hints, Layout, RouteFile, SEVERAL_ROBOTS};
use crate::formats::table::{self, Row, is_bracketed_number};
use crate::formats::text::{number, quoted};

/// How many of the comments above the data may hold the columns' names.
const COMMENTS_KEPT: usize = 16;
/// What a row of units may hold under x and y, other than metres.
const OTHER_UNITS: [&str; 9] = ["mm", "cm", "dm", "km", "in", "ft", "px", "deg", "degrees"];
/// Labels of the rows that a spreadsheet adds below its data.
const TOTALS: [&str; 9] = ["total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt", "average", "mean"];

struct Header {
    layout: Layout,
    names: Vec<String>,
}

pub fn parse(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let mut rows = table::rows(text)?.peekable();
    let header = Header::read(&mut rows, hints)?;
    let robot_column = header.names.iter().position(|name| name == "robot");
    if header.names.is_empty() {
        check_numbered_header(text, header.layout)?;
    }

    let mut route = RouteFile::new(header.layout.axes);
    let (mut first_robot, mut widest) = (None, 0);
    for row in rows {
        widest = widest.max(if row.is_comment { 0 } else { row.fields.len() });
        let robot = robot_column.and_then(|column| row.fields.get(column)).cloned();
        let added = if row.is_comment {
            header.check_comment(&row.fields)
        } else if *first_robot.get_or_insert_with(|| robot.clone()) == robot {
            let yaw = header.layout.heading.yaw(|column| number(row.fields.get(column)?));
            header.pair(&row.fields).and_then(|pair| check_total(&row, &route).and_then(|()| route.push(pair, yaw)))
        } else {
            Err(SEVERAL_ROBOTS.to_owned())
        };
        added.map_err(|cause| format!("line {}: {cause}", row.line))?;
        if route.is_over_the_limit() {
            break;
        }
    }
    // Between spaces, a name of two words moves those after it to the wrong columns.
    let could_be_shifted = header.layout.pair.iter().any(|&column| column > 1) && table::delimiter(text).is_none();
    if could_be_shifted && hints.columns.is_none() && (1..header.names.len()).contains(&widest) {
        let words = header.names.len();
        return Err(format!(
            "the header has {words} words, but the rows have {widest} fields. Name them with --columns"
        ));
    }
    Ok(route)
}

fn numbers_in(row: &Row) -> usize {
    row.fields.iter().filter(|field| number(field).is_some() || is_bracketed_number(field)).count()
}

/// pandas heads unnamed columns with their numbers, and writes every other number with a decimal point.
fn check_numbered_header(text: &str, layout: Layout) -> Result<(), String> {
    let mut rows = table::rows(text)?.filter(|row| !row.is_comment && numbers_in(row) >= 2).peekable();
    let is_numbering = |row: &Row| (0..).zip(&row.fields).all(|(column, field): (u32, _)| *field == column.to_string());
    let is_decimal = |row: Row| row.fields.iter().all(|field| field.contains(['.', ',']));
    match rows.next().filter(is_numbering) {
        Some(Row { line, fields, .. }) if layout.axes == Axes::Xy && rows.peek().is_some() && rows.all(is_decimal) => {
            Err(format!(
                "line {line}: {} could be a pose, or the header that pandas writes. Put a header such as x,y in its \
                 place, or above it if it is a pose",
                quoted(&fields.join(","))
            ))
        }
        _ => Ok(()),
    }
}

fn check_total(row: &Row, route: &RouteFile) -> Result<(), String> {
    let is_total = |field: &&String| field.starts_with(char::is_alphabetic) && TOTALS.contains(&&*plain_name(field));
    match row.fields.iter().find(is_total).filter(|_| !route.pairs.is_empty()) {
        Some(label) => Err(format!("the row {} seems to sum up the others; remove or rename it", quoted(label))),
        None => Ok(()),
    }
}

impl Header {
    /// Takes the lines above the data, and finds the column names in them. A title is let pass only if names
    /// follow it, since it could otherwise be a mistyped first pose.
    fn read(rows: &mut Peekable<impl Iterator<Item = Row>>, hints: Hints) -> Result<Self, String> {
        if let Some(layout) = hints.columns {
            let mut names = Vec::new();
            while let Some(row) = rows.next_if(|row| row.is_comment || numbers_in(row) == 0) {
                names = if row.is_comment { names } else { row.fields };
            }
            return Ok(Self { layout, names });
        }
        let (mut comments, mut title) = (VecDeque::new(), None);
        while let Some(row) = rows.next_if(|row| row.is_comment || numbers_in(row) < 2) {
            if row.is_comment {
                comments.truncate(COMMENTS_KEPT - 1);
                comments.push_front(row);
            } else if let Some(header) = Self::named(row.line, row.fields.clone(), hints.usual)? {
                return header.with_units(rows);
            } else {
                title = title.or(Some(row));
            }
        }
        if let Some(Row { line, fields, .. }) = title {
            return Err(format!(
                "line {line}: {} is neither a pair of numbers nor a header that names x,y (in metres) or row,col. \
                 --columns can name them",
                quoted(&fields.join(","))
            ));
        }
        let width = rows.peek().map_or(2, |row| row.fields.len());
        let commented = comments.iter().find_map(|row| Self::commented(row, width, hints.usual).transpose());
        commented.unwrap_or(Ok(Self { layout: Layout::unnamed(hints.usual), names: Vec::new() }))
    }

    fn named(line: usize, names: Vec<String>, usual: Axes) -> Result<Option<Self>, String> {
        let found = Layout::find(&names, usual).map_err(|cause| format!("line {line}: {cause}"))?;
        Ok(found.map(|layout| Self { layout, names }))
    }

    /// Takes a row of units, if one follows the names.
    fn with_units(self, rows: &mut Peekable<impl Iterator<Item = Row>>) -> Result<Self, String> {
        let is_unit = |field: &String| {
            let unit = plain_name(field);
            field.contains(char::is_alphabetic) && (unit.is_empty() || OTHER_UNITS.contains(&&*unit))
        };
        let holds_units = |row: &Row| {
            self.layout.pair.iter().all(|&at| row.fields.get(at).is_some_and(is_unit))
                || row.fields.iter().all(|field| matches!(&**field, "" | "-"))
        };
        let Some(units) = rows.next_if(|row| !row.is_comment && holds_units(row)) else { return Ok(self) };
        let unit = |column: usize| units.fields.get(column).map_or("", String::as_str);
        let names = self.names.iter().enumerate().map(|(column, name)| format!("{name} {}", unit(column))).collect();
        let other = || {
            let [first, second] = self.layout.pair.map(|column| quoted(unit(column)));
            format!("line {}: the units are {first} and {second}; convert the route to metres", units.line)
        };
        Ok(Self { layout: Self::named(units.line, names, self.layout.axes)?.ok_or_else(other)?.layout, ..self })
    }

    /// Names in a comment, as numpy and people write them: `# x y`, or `# columns: y (m), x (m)`.
    fn commented(row: &Row, width: usize, usual: Axes) -> Result<Option<Self>, String> {
        let text = row.fields.join(" ");
        let words = text.rsplit(':').next().unwrap_or_default().split([' ', '\t', ',', ';']);
        let names = words.filter(|word| !plain_name(word).is_empty()).map(str::to_owned).collect::<Vec<_>>();
        let fits = names.len() == width;
        match Self::named(row.line, names, usual) {
            found if fits => found,
            // Prose may mention the axes, so long as it agrees with how unnamed columns are read.
            Ok(Some(Self { layout: Layout { axes, pair, .. }, .. })) if axes != usual || pair[0] > pair[1] => Err(
                format!("line {}: this comment seems to name the columns; put just their names in a header", row.line),
            ),
            _ => Ok(None),
        }
    }

    /// Where the first column holds labels, one that starts with `#` looks just like a pose that is commented out.
    fn check_comment(&self, fields: &[String]) -> Result<(), String> {
        if !self.layout.pair.contains(&0) && self.pair(fields).is_ok() {
            return Err("this could be a pose or a comment; remove the # or the line".to_owned());
        }
        Ok(())
    }

    fn pair(&self, fields: &[String]) -> Result<(f64, f64), String> {
        let (found, names) = (fields.len(), self.layout.axes.names());
        match self.layout.width {
            None if found > 2 => {
                let example = format!("{},yaw{}", names.join(","), ",_".repeat(found.min(12) - 3));
                return Err(format!(
                    "{found} columns are ambiguous; add a header that names x,y or row,col, or name them as in \
                     --columns {example}"
                ));
            }
            Some(width) if found > width => {
                return Err(format!("{found} fields, but the header names {width}. Is a comma decimal?"));
            }
            _ => {}
        }
        let [first, second] = [0, 1].map(|axis| {
            let (name, field) = (names[axis], fields.get(self.layout.pair[axis]).map_or("", String::as_str));
            number(field).ok_or_else(|| {
                let hint = ". Brackets may mean that it is negative: use a minus sign, or remove them";
                let hint = if is_bracketed_number(field) { hint } else { "" };
                format!("{name} is {}, which is not a number{hint}", quoted(field))
            })
        });
        Ok((first?, second?))
    }
}
