//! A pair a line, with or without a header.

use std::iter::Peekable;

use super::heading::Heading;
use super::{Axes, RouteFile, SEVERAL_ROBOTS, plain_name};
use crate::formats::table::{self, Row, number};

struct Header {
    axes: Axes,
    columns: [usize; 2],
    /// `None` if the columns have no names.
    names: Option<Vec<String>>,
}

pub fn parse(text: &str, usual: Axes) -> Result<RouteFile, String> {
    let mut rows = table::rows(text)?.peekable();
    let header = Header::read(&mut rows, usual)?;
    let robot_column = header.names.iter().flatten().position(|name| name == "robot");

    let heading = Heading::find(header.names.as_deref().unwrap_or_default());

    let mut route = RouteFile::new(header.axes);
    let mut first_robot = None;
    for row in rows {
        let robot = robot_column.and_then(|column| row.fields.get(column)).cloned();
        let added = if row.is_comment {
            header.check_comment(&row.fields)
        } else if *first_robot.get_or_insert_with(|| robot.clone()) == robot {
            let yaw = heading.yaw(|column| number(row.fields.get(column)?));
            header.pair(&row.fields).and_then(|pair| route.push(pair, yaw))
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

impl Header {
    /// Takes the lines above the data, and finds the column names in them. A title is let pass only if names
    /// follow it, since it could otherwise be a mistyped first pose.
    fn read(rows: &mut Peekable<impl Iterator<Item = Row>>, usual: Axes) -> Result<Self, String> {
        let (mut comments, mut title) = (Vec::new(), None);
        while let Some(row) = rows.next_if(|row| row.is_comment || !is_data(row)) {
            if row.is_comment {
                comments.push(row);
            } else if let Some(header) = Self::named(row.line, row.fields.clone(), usual)? {
                return Ok(header);
            } else {
                title = title.or(Some(row));
            }
        }
        if let Some(Row { line, fields, .. }) = title {
            let text: String = fields.join(",").chars().take(60).collect();
            return Err(format!(
                "line {line}: {text:?} is neither a pair of numbers nor a header that names x,y (in metres) or row,col"
            ));
        }
        let width = rows.peek().map_or(2, |row| row.fields.len());
        let commented = comments.iter().rev().find_map(|row| Self::commented(row, width, usual).transpose());
        commented.unwrap_or(Ok(Self { axes: usual, columns: [0, 1], names: None }))
    }

    fn named(line: usize, names: Vec<String>, usual: Axes) -> Result<Option<Self>, String> {
        let found = usual.find(&names).map_err(|cause| format!("line {line}: {cause}"))?;
        Ok(found.map(|(axes, columns)| Self { axes, columns, names: Some(names) }))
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
            Ok(Some(Self { axes, columns, .. })) if axes != usual || columns[0] > columns[1] => Err(format!(
                "line {}: this comment seems to name the columns; put just their names in a header",
                row.line
            )),
            _ => Ok(None),
        }
    }

    /// Where the first column holds labels, one that starts with `#` looks just like a pose that is commented out.
    fn check_comment(&self, fields: &[String]) -> Result<(), String> {
        if !self.columns.contains(&0) && self.pair(fields).is_ok() {
            return Err("this could be a pose or a comment; remove the # or the line".to_owned());
        }
        Ok(())
    }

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
