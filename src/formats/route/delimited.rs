//! A pose a line, with or without a header.

use std::iter::Peekable;

use glam::DVec2;

use super::columns::plain_name;
use super::{Axes, Hints, Layout, MOST_POSES, RouteFile, SEVERAL_ROBOTS};
use crate::formats::table::{self, Row, is_bracketed_number};
use crate::formats::text::{number, quoted};

pub fn parse(text: &str, hints: Hints) -> Result<RouteFile, String> {
    let mut rows = table::rows(text)?.peekable();
    let (layout, names) = header(&mut rows, hints)?;
    let width = rows.peek().map_or(usize::MAX, |row| row.fields.len());
    // Between spaces, a name of two words moves those after it to the wrong columns.
    if hints.columns.is_none() && width < names.len() && layout.pair != [0, 1] && table::delimiter(text).is_none() {
        let words = names.len();
        return Err(format!(
            "the header has {words} words, but the rows have {width} fields. Name them with --columns"
        ));
    }
    if names.is_empty() && layout.axes == Axes::Xy && has_numbered_header(table::rows(text)?) {
        return Err(
            "the first row could be a pose, or the header that pandas writes. Put a header such as x,y in its \
                    place, or above it if it is a pose"
                .to_owned(),
        );
    }

    let robot_column = names.iter().position(|name| name == "robot");
    let robot = |row: &Row| robot_column.and_then(|column| row.fields.get(column)).cloned();
    let (mut route, mut before, mut last) = (RouteFile::default(), None, None);
    while let Some(row) = rows.next().filter(|_| route.pairs.len() < MOST_POSES) {
        let at_line = |cause: &str| format!("line {}: {cause}", row.line);
        if row.is_comment {
            // Where the first column holds labels, one that starts with # looks like a pose that is commented out.
            if !layout.pair.contains(&0) && RouteFile::default().push(layout, &row.fields).is_ok() {
                return Err(at_line("this could be a pose or a comment; remove the # or the line"));
            }
        } else if last.as_ref().is_some_and(|last| robot(last) != robot(&row)) {
            return Err(at_line(SEVERAL_ROBOTS));
        } else {
            route.push(layout, &row.fields).map_err(|cause| at_line(&cause))?;
            before = last.replace(row);
        }
    }
    before.zip(last).map_or(Ok(()), |(before, last)| check_total(&before, &last, &route.pairs)).map(|()| route)
}

fn numbers_in(row: &Row) -> usize {
    row.fields.iter().filter(|field| number(field).is_some() || is_bracketed_number(field)).count()
}

/// Takes the lines above the data, and finds the columns' names in them. A title is let pass only if names follow it,
/// since it could otherwise be a mistyped first pose.
fn header(rows: &mut Peekable<impl Iterator<Item = Row>>, hints: Hints) -> Result<(Layout, Vec<String>), String> {
    let (mut comments, mut title) = (Vec::new(), None::<Row>);
    let is_above = |row: &Row| row.is_comment || numbers_in(row) < if hints.columns.is_some() { 1 } else { 2 };
    while let Some(row) = rows.next_if(is_above) {
        if row.is_comment {
            // Only one that holds the axes can matter.
            comments.extend((named(&row, &words(&row), hints.usual) != Ok(None)).then_some(row));
        } else if let (None, Some(layout)) = (hints.columns, named(&row, &row.fields, hints.usual)?) {
            let has_words = |next: &Row, at| next.fields.get(at).is_some_and(|field: &String| !field.is_empty());
            let is_units = |next: &Row| numbers_in(next) == 0 && layout.pair.iter().all(|&at| has_words(next, at));
            let units = rows.next_if(|next| !next.is_comment && is_units(next));
            return Ok((units.map_or(Ok(layout), |units| with_units(&row, &units, hints.usual))?, row.fields));
        } else {
            title = title.or(Some(row));
        }
    }
    match (hints.columns, title) {
        (Some(layout), title) => Ok((layout, title.map(|row| row.fields).unwrap_or_default())),
        (None, Some(Row { line, fields, .. })) => Err(format!(
            "line {line}: {} is neither a pair of numbers nor a header that names x,y (in metres), lat,lon or row,col. \
             --columns can name them",
            quoted(&fields.join(","))
        )),
        (None, None) => commented(&comments, rows.peek().map_or(2, |row| row.fields.len()), hints.usual),
    }
}

fn named(row: &Row, names: &[String], usual: Axes) -> Result<Option<Layout>, String> {
    Layout::find(names, usual).map_err(|cause| format!("line {}: {cause}", row.line))
}

fn with_units(names: &Row, units: &Row, usual: Axes) -> Result<Layout, String> {
    let padded = units.fields.iter().map(String::as_str).chain(std::iter::repeat(""));
    let names: Vec<_> = names.fields.iter().zip(padded).map(|(name, unit)| format!("{name} {unit}")).collect();
    let (line, text) = (units.line, quoted(&units.fields.join(",")));
    named(units, &names, usual)?.ok_or_else(|| format!("line {line}: {text} is neither a pose nor units in metres"))
}

/// The names in a comment, as numpy and people write them: `# x y`, or `# columns: y (m), x (m)`.
fn words(comment: &Row) -> Vec<String> {
    let text = comment.fields.join(" ");
    let words = text.rsplit(':').next().unwrap_or_default().split([' ', '\t', ',', ';']);
    words.filter(|word| !plain_name(word).is_empty()).map(str::to_owned).collect()
}

fn commented(comments: &[Row], width: usize, usual: Axes) -> Result<(Layout, Vec<String>), String> {
    for (comment, names) in comments.iter().rev().map(|comment| (comment, words(comment))) {
        let found = named(comment, &names, usual);
        if names.len() == width {
            return Ok((found?.unwrap_or(Layout::unnamed(usual)), names));
        }
        // Prose may mention the axes, so long as it agrees with how unnamed columns are read.
        if matches!(found, Ok(Some(Layout { axes, pair, .. })) if axes != usual || pair[0] > pair[1]) {
            let line = comment.line;
            return Err(format!(
                "line {line}: this comment seems to name the columns; put just their names in a header"
            ));
        }
    }
    Ok((Layout::unnamed(usual), Vec::new()))
}

/// pandas heads unnamed columns with their numbers, and writes every other number with a decimal point.
fn has_numbered_header(rows: impl Iterator<Item = Row>) -> bool {
    let mut rows = rows.filter(|row| !row.is_comment).peekable();
    rows.next().is_some_and(|row| (0_u32..).zip(row.fields).all(|(column, field)| field == column.to_string()))
        && rows.peek().is_some()
        && rows.all(|row| row.fields.iter().all(|field| field.contains(['.', ','])))
}

/// A spreadsheet's last row may have a label of its own, and hold the sum or the mean of the rest.
fn check_total(before: &Row, last: &Row, pairs: &[(f64, f64)]) -> Result<(), String> {
    /// What is lost when a number is shown with two decimals.
    const ROUNDING: f64 = 0.006;
    let [rest @ .., end] = pairs else { return Ok(()) };
    let sum: DVec2 = rest.iter().copied().map(DVec2::from).sum();
    let is_summary = [sum, sum / rest.len() as f64].iter().any(|summary| summary.abs_diff_eq((*end).into(), ROUNDING));
    let is_label = |field: &&String| field.starts_with(char::is_alphabetic) && !before.fields.contains(field);
    match last.fields.iter().find(is_label).filter(|_| is_summary && rest.len() > 1 && *end != rest[0]) {
        Some(label) => Err(format!(
            "line {}: the row {} seems to sum up the others. Remove it, or its label if it is a pose",
            last.line,
            quoted(label)
        )),
        None => Ok(()),
    }
}
