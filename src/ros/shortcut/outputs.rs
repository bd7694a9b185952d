//! Publishes what the state decides.

use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;
use r2r::lawnpath::msg::{Route, ShortcutReport, Trajectory};
use r2r::nav_msgs::msg::Path;
use r2r::std_msgs::msg::Header;
use r2r::visualization_msgs::msg::MarkerArray;
use r2r::{Publisher, WrappedTypesupport};
use tokio::task::spawn_blocking;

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
    trajectory: Publisher<Trajectory>,
    /// To the thread that makes the markers. A long route's are slow, and nothing else should wait for them.
    to_draw: mpsc::Sender<(Answer, Option<Map>)>,
    log: Log,
    tally: Tally,
    latched: Latched,
}

enum Latched {
    /// No plan has been answered. The empty paths went out when they had this many subscribers.
    Nothing(Option<usize>),
    NoRoute,
    Route(Box<Answer>),
    /// Nothing more may go out.
    Closed,
}

impl Outputs {
    pub fn new(ros: &mut r2r::Node, log: Log, tally: Tally) -> Result<Self> {
        let (publisher, draw_log) = (ros.create_publisher::<MarkerArray>("~/markers", LATCHED)?, log.clone());
        let (to_draw, undrawn) = mpsc::channel::<(Answer, Option<Map>)>();
        spawn_blocking(move || {
            for next in &undrawn {
                let (answer, map) = undrawn.try_iter().last().unwrap_or(next);
                send(&publisher, &markers::answer(&answer, map.as_ref()), &draw_log);
            }
        });
        let mut outputs = Self {
            waypoints: ros.create_publisher("waypoints", LATCHED)?,
            dense: ros.create_publisher("waypoints_dense", LATCHED)?,
            route: ros.create_publisher("~/route", LATCHED)?,
            report: ros.create_publisher("~/report", LATCHED)?,
            trajectory: ros.create_publisher("~/trajectory", LATCHED)?,
            to_draw,
            log,
            tally,
            latched: Latched::Nothing(None),
        };
        outputs.greet();
        Ok(outputs)
    }

    /// Ends the route that an earlier node left with the controller. A volatile subscriber hears only what is sent once
    /// it has been found, so this is said again to each newcomer, until a plan is answered.
    pub fn greet(&mut self) {
        let Latched::Nothing(told) = &mut self.latched else { return };
        let counts = [
            self.waypoints.get_inter_process_subscription_count(),
            self.dense.get_inter_process_subscription_count(),
            self.route.get_inter_process_subscription_count(),
            self.trajectory.get_inter_process_subscription_count(),
        ];
        let subscribers = Some(counts.into_iter().flatten().sum());
        if std::mem::replace(told, subscribers) < subscribers {
            let header = Header { frame_id: "map".to_owned(), ..Header::default() };
            for paths in [&self.waypoints, &self.dense] {
                self.send(paths, &convert::path_message(&header, []));
            }
            self.send(&self.route, &Route { header: header.clone(), ..Route::default() });
            self.send(&self.trajectory, &convert::trajectory_message(header, &[]));
        }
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
            self.send(&self.trajectory, &convert::trajectory_message(header.clone(), &answer.trajectory()));
        }
        let report = answer.report(map.map(|map| &*map.grid));
        if has_paths {
            self.send(&self.route, &convert::route_message(header.clone(), &report));
        }
        self.send(&self.report, &convert::report_message(header, &report));
        if self.to_draw.send((answer.clone(), map.cloned())).is_err() {
            self.log.throttled(true, "the thread that makes the markers has stopped");
        }

        match &answer.outcome {
            Err(_) if answer.task.plan.positions.is_empty() && report.status == Status::EmptyPlan => {
                self.log.throttled(false, "cancelled by an empty plan");
            }
            Err(error) => self.log.throttled(true, format_args!("no waypoints: {error}")),
            Ok(_) if report.warnings.is_empty() => self.log.throttled(false, report.summary()),
            Ok(_) => self.log.throttled(true, &report.message),
        }
        self.tally.note_report(report);
    }

    fn send<T: WrappedTypesupport + 'static>(&self, publisher: &Publisher<T>, message: &T) {
        send(publisher, message, &self.log);
    }
}

fn send<T: WrappedTypesupport + 'static>(publisher: &Publisher<T>, message: &T, log: &Log) {
    if let Err(error) = publisher.publish(message) {
        log.throttled(true, format_args!("cannot publish: {error}"));
    }
}
