//! Results to standard output, and messages to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};

use anyhow::{Context, Result};
use serde_json::{Number, Value};

use super::arguments::Format;

/// One result, ready for any format.
pub struct Printout {
    /// Heads the text format, as a comment, so that the output can be read back as a route.
    pub summary: String,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<Number>>,
    pub json: Value,
}

impl Printout {
    pub fn print(&self, format: Format) -> Result<()> {
        result(|out| match format {
            Format::Json => writeln!(out, "{}", self.json),
            Format::Csv => self.table(out, ","),
            Format::Text => {
                self.summary.lines().try_for_each(|line| writeln!(out, "# {line}"))?;
                if self.rows.is_empty() { Ok(()) } else { self.table(out, " ") }
            }
        })
    }

    fn table(&self, out: &mut dyn Write, separator: &str) -> io::Result<()> {
        writeln!(out, "{}", self.columns.join(separator))?;
        let line = |row: &[Number]| row.iter().map(Number::to_string).collect::<Vec<_>>().join(separator);
        self.rows.iter().try_for_each(|row| writeln!(out, "{}", line(row)))
    }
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
    let _ = writeln!(io::stderr(), "lawnpath: {text}");
}
