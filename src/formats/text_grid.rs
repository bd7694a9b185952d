//! The two kinds of map that are one character a cell.

use super::text::quoted;
use crate::map::{FREE, Grid, OCCUPIED, cell_count};

/// Our own grids, which may have passed through a spreadsheet.
pub fn plain(text: &str, warnings: &mut Vec<String>) -> Result<Grid, String> {
    let mut cells = String::with_capacity(text.len());
    let (mut indent, mut has_blank_edge) = (None, false);
    for (number, line) in (1..).zip(text.lines()) {
        let start = cells.len();
        if !line.trim_start_matches('"').starts_with("sep=") {
            line.split(['"', '\'']).for_each(|part| cells.push_str(part));
        }
        let fields = cells[start..].split([',', ';', '\t']);
        let is_blank = |field: &&str| field.trim().is_empty();
        let (before, after) =
            (fields.clone().take_while(is_blank).count(), fields.clone().rev().take_while(is_blank).count());
        let blanks = fields.clone().filter(is_blank).count();
        if blanks < fields.count() {
            // A tab may only be there to line the cells up.
            let is_sheet = line.contains([',', ';']) && !line.contains('\t') || line.trim().contains("\t\t");
            if is_sheet && (blanks > before + after || *indent.get_or_insert(before) != before) {
                return Err(format!("line {number}: a cell is blank. Write . for lawn, # for a bed or ? for unknown"));
            }
            has_blank_edge |= is_sheet && blanks > 0;
        }
        cells.push('\n');
    }
    if has_blank_edge {
        warnings.push("the blank cells at the ends of the rows are left out. Write . if they are lawn".to_owned());
    }
    cells.parse().map_err(|error: crate::error::Error| error.to_string())
}

pub fn moving_ai(text: &str) -> Result<Grid, String> {
    let mut lines = (1..).zip(text.lines());
    let header: Vec<_> = lines.by_ref().take_while(|(_, line)| line.trim() != "map").take(16).collect();
    let side = |name: &str| {
        let field = header.iter().find_map(|(number, line)| Some((number, line.trim().strip_prefix(name)?.trim())));
        let (number, value) = field.ok_or(format!("the header has no {name}"))?;
        value.parse::<usize>().map_err(|_| format!("line {number}: the {name} {} is not a whole number", quoted(value)))
    };
    let (height, width) = (side("height")?, side("width")?);
    cell_count(height, width).map_err(|error| error.to_string())?;

    let value_of = |symbol| match symbol {
        '.' | 'G' | 'S' | 'E' => Some(FREE),
        '@' | 'O' | 'T' | 'W' => Some(OCCUPIED),
        _ => None,
    };
    let grid = Grid::from_lines(lines, "one of . G S E @ O T W", value_of).map_err(|error| error.to_string())?;
    if (grid.rows(), grid.cols()) != (height, width) {
        let (cols, rows) = (grid.cols(), grid.rows());
        return Err(format!("the header says {width} x {height} cells, but there are {cols} x {rows}"));
    }
    Ok(grid)
}
