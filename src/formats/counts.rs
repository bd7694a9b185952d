//! A grid of robots per zone, as JSON or delimited text.

use super::table;

pub fn parse(text: &str) -> Result<Vec<Vec<usize>>, String> {
    if text.trim_start().starts_with(['[', '{']) {
        return serde_json::from_str(text).map_err(|error| format!("expected rows of whole numbers: {error}"));
    }
    let mut counts: Vec<Vec<usize>> = Vec::new();
    for table::Row { line, fields, .. } in table::rows(text).filter(|row| !row.is_comment) {
        let count = |field: &String| {
            let whole = table::number(field).filter(|number| *number >= 0.0 && number.fract() == 0.0);
            whole.map(|number| number as usize).ok_or(format!("line {line}: {field:?} is not a count of robots"))
        };
        if let Some(first) = counts.first().filter(|first| first.len() != fields.len()) {
            return Err(format!("line {line}: this row has {} zones, but the first has {}", fields.len(), first.len()));
        }
        counts.push(fields.iter().map(count).collect::<Result<_, _>>()?);
    }
    Ok(counts)
}
