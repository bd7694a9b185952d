//! What `replay` prints. Each row goes out as it is made, so none is kept.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Value, json};

use super::arguments::{self, Format};
use super::tables::Style;
use super::{Ending, print};
use crate::formats::geodesy::Frame;
use crate::formats::route::Axes;
use crate::formats::text::printable;
use crate::map::Grid;
use crate::route::{PlanarPose, Report, count};
use crate::state::{Answer, Pose, seconds, yaw_of};

const COLUMNS: [&str; 10] = [
    "stamp",
    "status",
    "input_poses",
    "waypoints",
    "input_length",
    "length",
    "tight_legs",
    "sharp_turns",
    "least_clearance",
    "message",
];

pub struct Logbook<'a> {
    arguments: &'a arguments::Replay,
    bar: &'a ProgressBar,
    frame: Frame,
    totals: Totals,
    /// Routes that a later map or transform ended.
    pub withdrawn: usize,
    /// What was suspect in the bag.
    warnings: Vec<String>,
}

/// Poses, waypoints and lengths are those of the plans that got a route.
#[derive(Default, Serialize)]
struct Totals {
    plans: usize,
    refused: usize,
    input_poses: usize,
    waypoints: usize,
    input_length: f64,
    length: f64,
}

impl<'a> Logbook<'a> {
    pub fn new(arguments: &'a arguments::Replay, bar: &'a ProgressBar) -> Result<Self> {
        ensure!(
            arguments.output.format != Format::Waypoints,
            "a bag holds many routes, so it has no --format waypoints"
        );
        let frame = Frame::new(arguments.datum, arguments.projection);
        bar.suspend(|| {
            print::result(|out| match arguments.output.format {
                Format::Text | Format::Waypoints => writeln!(out, "{}", aligned(&COLUMNS)),
                Format::Csv => writeln!(out, "{}", COLUMNS.join(",")),
                Format::Json => write!(out, r#"{{"plans":["#),
                Format::Geojson => write!(out, r#"{{"type":"FeatureCollection","features":["#),
            })
        })?;
        Ok(Self { arguments, bar, frame, totals: Totals::default(), withdrawn: 0, warnings: Vec::new() })
    }

    pub fn warn(&mut self, warning: String) {
        self.bar.suspend(|| print::message(format_args!("warning: {warning}")));
        self.warnings.push(warning);
    }

    pub fn add(&mut self, answer: &Answer, grid: Option<&Grid>) -> Result<()> {
        let report = answer.report(grid);
        let comma = if self.totals.plans > 0 { "," } else { "" };
        let write = |out: &mut dyn Write| match self.arguments.output.format {
            Format::Text | Format::Waypoints => writeln!(out, "{}", aligned(&fields(answer, &report)).trim_end()),
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(out);
                writer.write_record(fields(answer, &report)).map_err(io::Error::other)?;
                writer.flush()
            }
            Format::Json => write!(out, "{comma}\n{}", self.json(answer, &report).json),
            Format::Geojson => write!(out, "{comma}\n{}", self.json(answer, &report).feature(self.frame)),
        };
        self.bar.suspend(|| print::result(write))?;

        self.totals.plans += 1;
        self.totals.refused += usize::from(answer.outcome.is_err());
        if answer.outcome.is_ok() {
            self.totals.input_poses += report.input_poses;
            self.totals.waypoints += report.kept.len();
            self.totals.input_length += report.input_length;
            self.totals.length += report.length;
        }
        Ok(())
    }

    fn json(&self, answer: &Answer, report: &Report) -> print::Printout {
        let planar = |poses: Vec<Pose>| -> Vec<_> {
            poses.into_iter().map(|(at, turn)| PlanarPose { x: at.x, y: at.y, yaw: yaw_of(turn) }).collect()
        };
        let dense = self.arguments.poses.dense.then(|| planar(answer.dense()));
        let style = Style { has_yaw: self.arguments.poses.yaw, waypoint_axes: Axes::Xy, axes: Axes::Xy, site: None };
        let mut printout = style.printout(report, &planar(answer.waypoints()), dense.as_deref());
        printout.json["stamp"] = json!(seconds(answer.header.stamp));
        printout.json["frame"] = json!(answer.header.frame);
        print::add_warnings(&mut printout.json, &[]);
        printout
    }

    pub fn finish(self) -> Result<Ending> {
        let Totals { plans, refused, input_poses, waypoints, input_length, length } = self.totals;
        let summary = format!(
            "{}, {refused} refused, {} withdrawn later; {} to {}, {input_length:.2} m to {length:.2} m",
            count(plans, "plan"),
            self.withdrawn,
            count(input_poses, "pose"),
            count(waypoints, "waypoint")
        );
        let mut totals: Value = json!(self.totals);
        totals["withdrawn"] = json!(self.withdrawn);
        print::add_warnings(&mut totals, &self.warnings);
        match self.arguments.output.format {
            Format::Text | Format::Waypoints => print::result(|out| writeln!(out, "# {summary}"))?,
            Format::Csv => print::message(summary),
            Format::Json | Format::Geojson => print::result(|out| writeln!(out, "\n],\"summary\":{totals}}}"))?,
        }
        Ok(Ending::Done)
    }
}

fn fields(answer: &Answer, report: &Report) -> [String; 10] {
    [
        format!("{:.3}", seconds(answer.header.stamp)),
        json!(report.status).as_str().unwrap_or_default().to_owned(),
        report.input_poses.to_string(),
        report.kept.len().to_string(),
        format!("{:.2}", report.input_length),
        format!("{:.2}", report.length),
        report.tight_legs.to_string(),
        report.sharp_turns.to_string(),
        format!("{:.2}", report.least_clearance),
        printable(&report.message),
    ]
}

fn aligned(fields: &[impl AsRef<str>; 10]) -> String {
    let [stamp, status, figures @ .., message] = fields.each_ref().map(AsRef::as_ref);
    let figures = figures.iter().zip(&COLUMNS[2..]).map(|(figure, name)| format!("{figure:>0$}", name.len()));
    format!("{stamp:<14} {status:<12} {} {message}", figures.collect::<Vec<_>>().join(" "))
}
