//! A grid of robots per zone, as JSON or delimited text.

use super::table;

pub fn parse(text: &str) -> Result<Vec<Vec<usize>>, String> {
    if text.trim_start().starts_with(['[', '{']) {
        let rows: Vec<Vec<f64>> =
            serde_json::from_str(text).map_err(|error| format!("expected rows of numbers: {error}"))?;
        let count = |number| whole(number).ok_or(format!("{number} is not a count of robots"));
        return rows.into_iter().map(|row| row.into_iter().map(count).collect()).collect();
    }
    let mut counts: Vec<Vec<usize>> = Vec::new();
    for table::Row { line, fields, .. } in table::rows(text)?.filter(|row| !row.is_comment) {
        let count = |field: &String| {
            table::number(field).and_then(whole).ok_or(format!("line {line}: {field:?} is not a count of robots"))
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
