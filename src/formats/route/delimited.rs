//! A pair a line, with or without a header.

use std::iter::Peekable;

use super::{Axes, RouteFile, SEVERAL_ROBOTS};
use crate::formats::table::{self, Row, number};

struct Header {
    axes: Axes,
    columns: [usize; 2],
    /// `None` if the columns have no names.
    names: Option<Vec<String>>,
}

pub fn parse(text: &str, usual: Axes) -> Result<RouteFile, String> {
    let mut rows = table::rows(text).peekable();
    let header = header(&mut rows, usual)?;
    let robot_column = header.names.iter().flatten().position(|name| name == "robot");

    let mut route = RouteFile::new(header.axes);
    let mut first_robot = None;
    for row in rows.filter(|row| !row.is_comment) {
        let robot = robot_column.and_then(|column| row.fields.get(column));
        let added = if *first_robot.get_or_insert_with(|| robot.cloned()) == robot.cloned() {
            header.pair(&row.fields).and_then(|pair| route.push(pair))
        } else {
            Err(SEVERAL_ROBOTS.to_owned())
        };
        added.map_err(|cause| format!("line {}: {cause}", row.line))?;
        if route.is_over_the_limit() {
            break;
        }
    }
    Ok(route)
}

fn is_data(row: &Row) -> bool {
    row.fields.iter().filter(|field| number(field).is_some()).count() >= 2
}

/// Takes the lines above the data, and finds the column names in them. A title is let pass only if names follow
/// it, since it could otherwise be a mistyped first pose.
fn header(rows: &mut Peekable<impl Iterator<Item = Row>>, usual: Axes) -> Result<Header, String> {
    let mut header = Header { axes: usual, columns: [0, 1], names: None };
    let mut unexplained = None;
    while let Some(mut row) = rows.next_if(|row| row.is_comment || !is_data(row)) {
        if row.is_comment {
            // numpy writes names as a comment, which need not use the data's delimiter.
            let words = row.fields.iter().flat_map(|field| field.split([' ', ',', ';']));
            row.fields = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
            if row.fields.len() > 4 {
                continue;
            }
        }
        match usual.find(&row.fields).map_err(|cause| format!("line {}: {cause}", row.line))? {
            Some((axes, columns)) => {
                (header, unexplained) = (Header { axes, columns, names: Some(row.fields) }, None);
                if !row.is_comment {
                    break;
                }
            }
            None if row.is_comment => {}
            None => unexplained = unexplained.or(Some(row)),
        }
    }
    match unexplained {
        Some(Row { line, fields, .. }) => Err(format!(
            "line {line}: {:?} is neither a pair of numbers nor a header that names x,y (in metres) or row,col",
            fields.join(",").chars().take(60).collect::<String>()
        )),
        None => Ok(header),
    }
}

impl Header {
    fn pair(&self, fields: &[String]) -> Result<(f64, f64), String> {
        let found = fields.len();
        match &self.names {
            None if found > 2 => {
                return Err(format!("{found} columns are ambiguous; add a header that names x,y or row,col"));
            }
            Some(names) if found > names.len() => {
                return Err(format!("{found} fields, but the header names {}. Is a comma decimal?", names.len()));
            }
            _ => {}
        }
        let [first, second] = [0, 1].map(|axis| {
            let (name, field) = (self.axes.names()[axis], fields.get(self.columns[axis]).map_or("", String::as_str));
            number(field).ok_or_else(|| format!("{name} is {field:?}, which is not a number"))
        });
        Ok((first?, second?))
    }
}
