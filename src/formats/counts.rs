//! A grid of robots per zone, as JSON or delimited text.

use super::table;
use super::text::{Number, json_fault, number, quoted};
use crate::limits;

/// Far more than the largest grid that a dispatch takes.
const MOST_BYTES: usize = 1 << 20;

pub fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Vec<Vec<usize>>, String> {
    if text.len() > MOST_BYTES {
        return Err(format!("the file is over the limit of 1 MiB; a dispatch takes {} zones at most", limits::ROBOTS));
    }
    if text.trim_start().starts_with(['[', '{']) {
        let rows: Vec<Vec<Number>> = serde_json::from_str(text)
            .map_err(|error| json_fault(&error, "rows of numbers, such as [[2, 0], [1, 1]]"))?;
        let count = |Number(number)| whole(number).ok_or_else(|| format!("{number} is not a count of robots"));
        return rows.into_iter().map(|row| row.into_iter().map(count).collect()).collect();
    }
    let mut counts: Vec<Vec<usize>> = Vec::new();
    for table::Row { line, fields, ends_blank, .. } in table::rows(text)?.filter(|row| !row.is_comment) {
        if ends_blank && warnings.is_empty() {
            warnings.push(format!(
                "line {line}: the blank cells at the end of a row are left out. Write 0 if they are zones"
            ));
        }
        if fields.iter().any(String::is_empty) {
            return Err(format!("line {line}: a cell is blank. Write 0 for a zone with no robot, or remove the cell"));
        }
        let count = |field: &String| {
            let count = number(field).and_then(whole);
            count.ok_or_else(|| format!("line {line}: {} is not a count of robots", quoted(field)))
        };
        if let Some(first) = counts.first().filter(|first| first.len() != fields.len()) {
            return Err(format!("line {line}: this row has {} zones, but the first has {}", fields.len(), first.len()));
        }
        counts.push(fields.iter().map(count).collect::<Result<_, _>>()?);
    }
    Ok(counts)
}

fn whole(number: f64) -> Option<usize> {
    (number >= 0.0 && number.fract() == 0.0).then_some(number as usize)
}
