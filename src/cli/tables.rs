//! A route as rows and as JSON.

use serde_json::{Number, json};

use super::print::{self, Printout, pair_names};
use super::site::Site;
use crate::formats::route::Axes;
use crate::route::{PlanarPose, Report, TimedPose};

pub struct Style<'a> {
    pub has_yaw: bool,
    pub waypoint_axes: Axes,
    /// For dense and timed poses, which are not the centres of cells.
    pub axes: Axes,
    /// With none, every pair is x,y.
    pub site: Option<&'a Site>,
}

impl Style<'_> {
    /// Its rows are the `dense` poses if there are any, and otherwise the waypoints.
    pub fn printout(&self, report: &Report, waypoints: &[PlanarPose], dense: Option<&[PlanarPose]>) -> Printout {
        let table = |poses: &[PlanarPose], axes: Axes| {
            let line: Vec<_> = poses.iter().map(|pose| pose.position()).collect();
            let mut rows = self.pairs(&line, axes);
            for (row, pose) in rows.iter_mut().zip(poses).filter(|_| self.has_yaw) {
                row.extend(Number::from_f64(pose.yaw));
            }
            (pair_names(axes).into_iter().chain(self.has_yaw.then_some("yaw")).collect::<Vec<_>>(), rows, line)
        };
        let (mut columns, mut rows, mut line) = table(waypoints, self.waypoint_axes);
        let mut json = json!(report);
        (json["columns"], json["waypoints"]) = (json!(columns), json!(rows));
        if let Some(dense) = dense {
            (columns, rows, line) = table(dense, self.axes);
            json["dense"] = json!(rows);
        }
        Printout { summary: report.summary(), columns, rows, json, lines: vec![line] }
    }

    /// Adds the trajectory to the JSON. If it `is_shown`, it becomes the rows too.
    pub fn add_trajectory(&self, printout: &mut Printout, trajectory: &[TimedPose], is_shown: bool) {
        let line: Vec<_> = trajectory.iter().map(|timed| timed.pose.position()).collect();
        let row = |(pair, timed): (Vec<Number>, &TimedPose)| {
            let motion = [timed.pose.yaw, timed.speed, timed.curvature].into_iter().filter_map(Number::from_f64);
            Number::from_f64(timed.time)
                .into_iter()
                .chain(pair)
                .chain(motion)
                .chain([u8::from(timed.blade).into()])
                .collect()
        };
        let rows: Vec<Vec<_>> = self.pairs(&line, self.axes).into_iter().zip(trajectory).map(row).collect();
        printout.json["trajectory"] = json!(rows);
        if is_shown {
            let [first, second] = pair_names(self.axes);
            printout.columns = vec!["t", first, second, "yaw", "speed", "curvature", "blade"];
            (printout.rows, printout.lines) = (rows, vec![line]);
        }
    }

    fn pairs(&self, line: &[(f64, f64)], axes: Axes) -> Vec<Vec<Number>> {
        self.site.map_or_else(|| line.iter().map(print::xy).collect(), |site| site.pairs(line, axes))
    }
}
