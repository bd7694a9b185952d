//! How the node is doing: on `/diagnostics` once a second, and in the log while it has no map.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::diagnostic_msgs::msg::{DiagnosticArray, DiagnosticStatus, KeyValue};
use r2r::std_msgs::msg::Header;
use r2r::{Publisher, QosProfile};

use crate::report::Report;
use crate::ros::node::Node;
use crate::state::World;
use crate::{Error, Options, Status};

const PERIOD: Duration = Duration::from_secs(1);

/// What the worker has done, for the other thread to read.
#[derive(Clone, Default)]
pub struct Tally(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    plans: u64,
    routes: u64,
    refusals: u64,
    longest_compute_time: f64,
    last_report: Option<Report>,
    map_fault: Option<Error>,
}

impl Tally {
    pub fn note_world(&self, world: &World, plans: u64) {
        let mut counts = self.counts();
        counts.plans = plans;
        counts.map_fault = world.map().err().filter(|_| !world.awaits_first_map()).cloned();
    }

    pub fn note_report(&self, report: Report) {
        let mut counts = self.counts();
        *(if report.kept.is_empty() { &mut counts.refusals } else { &mut counts.routes }) += 1;
        counts.longest_compute_time = counts.longest_compute_time.max(report.compute_time);
        counts.last_report = Some(report);
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Diagnostics {
    publisher: Publisher<DiagnosticArray>,
    name: String,
    waiting_message: String,
    due: Instant,
    tally: Tally,
    maps: u64,
    patches: u64,
    /// The ROS time at which the last map or patch arrived.
    map_changed: Option<Duration>,
}

impl Diagnostics {
    pub fn new(node: &mut Node<Options>) -> Result<Self> {
        Ok(Self {
            publisher: node.ros.create_publisher("/diagnostics", QosProfile::default())?,
            name: node.ros.fully_qualified_name()?,
            waiting_message: format!("waiting for a map on {}", node.resolve("map")?),
            due: Instant::now(),
            tally: Tally::default(),
            maps: 0,
            patches: 0,
            map_changed: None,
        })
    }

    pub fn tally(&self) -> Tally {
        self.tally.clone()
    }

    pub fn note_map(&mut self, now: Duration) {
        self.maps += 1;
        self.map_changed = Some(now);
    }

    pub fn note_patch(&mut self, now: Duration) {
        self.patches += 1;
        self.map_changed = self.map_changed.and(Some(now));
    }

    /// Publishes if it is time to, and returns when it will be next.
    pub fn poll(&mut self, node: &Node<Options>, now: Instant) -> Instant {
        if now >= self.due {
            self.due = (self.due + PERIOD).max(now + PERIOD / 2);
            if self.maps == 0 {
                node.log.throttled(false, &self.waiting_message);
            }
            let header = Header { stamp: node.clock.stamp(), frame_id: String::new() };
            if let Err(error) =
                self.publisher.publish(&DiagnosticArray { header, status: vec![self.status(node.clock.now())] })
            {
                node.log.throttled(true, format_args!("cannot publish diagnostics: {error}"));
            }
        }
        self.due
    }

    fn status(&self, now: Duration) -> DiagnosticStatus {
        let counts = self.tally.counts();
        let last = counts.last_report.as_ref();
        let (level, message) = match (&counts.map_fault, last.filter(|_| counts.plans > 0)) {
            _ if self.maps == 0 => (DiagnosticStatus::WARN as u8, self.waiting_message.clone()),
            (Some(fault), _) => (DiagnosticStatus::ERROR as u8, fault.to_string()),
            (None, None) => (DiagnosticStatus::OK as u8, "waiting for a plan".to_owned()),
            (None, Some(last)) if last.message.is_empty() || last.status == Status::EmptyPlan => {
                (DiagnosticStatus::OK as u8, last.summary())
            }
            (None, Some(last)) => (DiagnosticStatus::WARN as u8, last.message.clone()),
        };
        let seconds = |time: Option<f64>| time.map(|time| format!("{time:.6}"));
        let values = [
            ("map_age", seconds(self.map_changed.map(|changed| now.saturating_sub(changed).as_secs_f64()))),
            ("last_status", last.and_then(|last| serde_json::json!(last.status).as_str().map(str::to_uppercase))),
            ("compute_time", seconds(last.map(|last| last.compute_time))),
            ("longest_compute_time", seconds(last.map(|_| counts.longest_compute_time))),
            ("maps", Some(self.maps.to_string())),
            ("patches", Some(self.patches.to_string())),
            ("plans", Some(counts.plans.to_string())),
            ("routes", Some(counts.routes.to_string())),
            ("refusals", Some(counts.refusals.to_string())),
        ];
        let values = values
            .map(|(key, value)| KeyValue { key: key.to_owned(), value: value.unwrap_or_else(|| "none".to_owned()) });
        DiagnosticStatus {
            level,
            name: self.name.clone(),
            message,
            hardware_id: "none".to_owned(),
            values: values.into(),
        }
    }
}
