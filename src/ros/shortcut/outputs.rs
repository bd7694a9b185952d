//! Publishes what the state decides.

use std::time::Duration;

use anyhow::Result;
use r2r::lawnpath::msg::{Route, ShortcutReport};
use r2r::nav_msgs::msg::Path;
use r2r::visualization_msgs::msg::MarkerArray;
use r2r::{Publisher, WrappedTypesupport};

use super::diagnostics::Tally;
use crate::error::{Error, Status};
use crate::ros::support::{LATCHED, Log};
use crate::ros::{convert, markers};
use crate::state::{Answer, Map, Publication};

/// Time for the last messages to reach their subscribers before the publishers go.
const FAREWELL: Duration = Duration::from_millis(150);

pub struct Outputs {
    waypoints: Publisher<Path>,
    dense: Publisher<Path>,
    route: Publisher<Route>,
    report: Publisher<ShortcutReport>,
    markers: Publisher<MarkerArray>,
    log: Log,
    tally: Tally,
    latched: Latched,
}

enum Latched {
    NoRoute,
    Route(Box<Answer>),
    /// Nothing more may go out.
    Closed,
}

impl Outputs {
    pub fn new(ros: &mut r2r::Node, log: Log, tally: Tally) -> Result<Self> {
        Ok(Self {
            waypoints: ros.create_publisher("waypoints", LATCHED)?,
            dense: ros.create_publisher("waypoints_dense", LATCHED)?,
            route: ros.create_publisher("~/route", LATCHED)?,
            report: ros.create_publisher("~/report", LATCHED)?,
            markers: ros.create_publisher("~/markers", LATCHED)?,
            log,
            tally,
            latched: Latched::NoRoute,
        })
    }

    pub fn publish(&mut self, publication: &Publication, map: Option<&Map>) {
        if matches!(self.latched, Latched::Closed) {
            return;
        }
        if let Publication::Everything(answer) = publication {
            self.latched =
                if answer.outcome.is_ok() { Latched::Route(Box::new(answer.clone())) } else { Latched::NoRoute };
        }
        self.send_all(publication, map);
    }

    /// A controller keeps the last route that it heard, and soon nothing will be watching that route.
    pub fn close(&mut self) {
        if let Latched::Route(answer) = std::mem::replace(&mut self.latched, Latched::Closed) {
            let outcome = Err(Error::new(Status::EmptyPlan, "the node is shutting down, so its route is withdrawn"));
            self.send_all(&Publication::Everything(Answer { outcome, ..*answer }), None);
            std::thread::sleep(FAREWELL);
        }
    }

    fn send_all(&self, publication: &Publication, map: Option<&Map>) {
        let (Publication::Everything(answer) | Publication::ReportOnly(answer)) = publication;
        let (header, has_paths) =
            (convert::header_message(&answer.header), matches!(publication, Publication::Everything(_)));
        if has_paths {
            self.send(&self.waypoints, &convert::path_message(&header, answer.waypoints()));
            self.send(&self.dense, &convert::path_message(&header, answer.dense()));
        }
        let report = answer.report(map.map(|map| &*map.grid));
        if has_paths {
            self.send(&self.route, &convert::route_message(header.clone(), &report));
        }
        self.send(&self.report, &convert::report_message(header, &report));
        self.send(&self.markers, &markers::answer(answer, map));

        match &answer.outcome {
            Err(_) if answer.task.plan.positions.is_empty() && report.status == Status::EmptyPlan => {
                self.log.throttled(false, "cancelled by an empty plan");
            }
            Err(error) => self.log.throttled(true, format_args!("no waypoints: {error}")),
            Ok(_) if report.message.is_empty() => self.log.throttled(false, report.summary()),
            Ok(_) => self.log.throttled(true, &report.message),
        }
        self.tally.note_report(report);
    }

    fn send<T: WrappedTypesupport + 'static>(&self, publisher: &Publisher<T>, message: &T) {
        if let Err(error) = publisher.publish(message) {
            self.log.throttled(true, format_args!("cannot publish: {error}"));
        }
    }
}
