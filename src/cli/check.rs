//! `lawnpath check`.

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::{self, Format};
use super::site::Site;
use super::{Ending, print};
use crate::check::{Finding, check, check_pieces};
use crate::formats::picture::Picture;
use crate::route::{Drawing, count};

pub fn run(arguments: &arguments::Check) -> Result<Ending> {
    let format = arguments.output.format;
    ensure!(matches!(format, Format::Text | Format::Json | Format::Csv), "check prints text, json or csv");
    let site = Site::load(&arguments.map, &arguments.garden, arguments.options.read()?)?;
    let inputs = [Some(&*arguments.route), arguments.options.file.as_deref()];
    let picture_file = site.output(arguments.output.picture.as_deref(), &inputs)?;
    let file = site.read_route(&arguments.route, &arguments.reading)?;
    let (grid, request) = (&site.map.grid, site.request(&file));
    let (findings, checked) = if file.pieces.is_empty() {
        (check(grid, &request)?, count(file.pairs.len(), "pose"))
    } else {
        (check_pieces(grid, &file.pieces, &request)?, count(file.pieces.len(), "piece"))
    };
    let summary = match findings.len() {
        0 => format!("clear: {checked}"),
        faults => format!("not clear: {} in {checked}", count(faults, "fault")),
    };

    let mut picture = Picture { faults: findings.iter().map(|finding| finding.place).collect(), ..Picture::default() };
    if file.pieces.is_empty() {
        picture.plans.push(file.pairs);
    } else {
        picture.routes.push(Drawing::of_pieces(&file.pieces));
    }
    site.draw(picture_file, &summary, picture)?;
    let status = if findings.is_empty() { "ok" } else { "blocked" };
    let mut json = json!({"status": status, "clear": findings.is_empty(), "message": summary, "findings": findings});
    site.add_warnings(&mut json);
    print::result(|out| match format {
        Format::Json => writeln!(out, "{json}"),
        Format::Csv => {
            let mut table = csv::Writer::from_writer(out);
            table.write_record(["violation", "index", "x", "y", "message"])?;
            for Finding { violation, index, place, message } in &findings {
                table.serialize((violation, index, place.0, place.1, message))?;
            }
            table.flush()
        }
        _ => {
            writeln!(out, "# {summary}")?;
            findings.iter().try_for_each(|finding| writeln!(out, "{}", finding.message))
        }
    })?;
    Ok(if findings.is_empty() { Ending::Done } else { Ending::Refused })
}
