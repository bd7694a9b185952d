//! Grids as text: one line a row, one character a cell.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{FREE, Grid, OCCUPIED, UNKNOWN, cell_count, invalid};
use crate::error::Error;

/// `.` is lawn, `#` a bed and `?` unknown; `S` (safe) is lawn and `F` (fire) a bed. Blank lines, and spaces,
/// commas or semicolons between cells, are ignored.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let lines = text.trim_start_matches('\u{feff}').lines();
        Self::from_lines((1..).zip(lines), "'.', '#', '?', 'S' or 'F'", |symbol| match symbol {
            '.' | 'S' | 's' => Some(FREE),
            '#' | 'F' | 'f' => Some(OCCUPIED),
            '?' => Some(UNKNOWN),
            _ => None,
        })
    }
}

impl Grid {
    /// Reads numbered lines of symbols. `legend` lists those that `value_of` knows, for the error message.
    pub(crate) fn from_lines<'a>(
        lines: impl Iterator<Item = (usize, &'a str)>,
        legend: &str,
        value_of: impl Fn(char) -> Option<i8>,
    ) -> Result<Self, Error> {
        let (mut rows, mut cols, mut values) = (0, 0, Vec::new());
        for (number, line) in lines {
            for symbol in line.chars().filter(|symbol| !(symbol.is_whitespace() || matches!(symbol, ',' | ';'))) {
                let unexpected = || invalid(format!("line {number}: {symbol:?} is not a cell; use {legend}"));
                values.push(value_of(symbol).ok_or_else(unexpected)?);
            }
            let length = values.len() - rows * cols;
            if length == 0 {
                continue;
            }
            if rows > 0 && length != cols {
                return Err(invalid(format!("line {number}: this row has {length} cells, but the first has {cols}")));
            }
            (rows, cols) = (rows + 1, length);
            cell_count(rows, cols)?;
        }
        Self::new(rows, cols, values)
    }
}

/// Writes the text form, with a newline after each row. Costs below 100 show as lawn.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.values.chunks(self.cols()) {
            for value in row {
                f.write_char(match value {
                    ..FREE => '?',
                    FREE..OCCUPIED => '.',
                    OCCUPIED.. => '#',
                })?;
            }
            f.write_char('\n')?;
        }
        Ok(())
    }
}
