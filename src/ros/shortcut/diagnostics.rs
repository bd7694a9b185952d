//! How the node is doing: on `/diagnostics` once a second, and in the log while it has no map.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::diagnostic_msgs::msg::{DiagnosticArray, DiagnosticStatus, KeyValue};
use r2r::std_msgs::msg::Header;
use r2r::{Publisher, QosProfile};

use super::settings::ShortcutSettings;
use crate::error::{Error, Status};
use crate::ros::support::{Node, lock};
use crate::route::Report;
use crate::state::State;

const PERIOD: Duration = Duration::from_secs(1);
/// How long the level stays at a warning after a queue was full.
const OVERFLOW_SHOWN_FOR: Duration = Duration::from_secs(5);

/// What the workers have done, for the node's thread to read.
#[derive(Clone, Default)]
pub struct Tally(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    routes: u64,
    refusals: u64,
    longest_compute_time: f64,
    last_report: Option<Report>,
    map_fault: Option<Error>,
    overflow: Option<(&'static str, Instant)>,
    has_lost_the_robot: bool,
    distance_left: Option<f64>,
}

impl Tally {
    pub fn note_state(&self, state: &State) {
        let (mut counts, world) = (self.counts(), state.world());
        counts.map_fault = world.maps.get().err().filter(|_| !world.maps.awaits_first()).cloned();
        (counts.has_lost_the_robot, counts.distance_left) = (state.has_lost_the_robot(), state.distance_left());
        drop(counts);
        if let Some(when) = world.transforms.overflowed {
            self.note_overflow("there are too many tf frames, so the idlest were forgotten", when);
        }
    }

    pub fn note_overflow(&self, what: &'static str, when: Instant) {
        let mut counts = self.counts();
        counts.overflow = counts.overflow.filter(|earlier| earlier.1 > when).or(Some((what, when)));
    }

    pub fn note_report(&self, report: Report) {
        let mut counts = self.counts();
        *(if report.kept.is_empty() { &mut counts.refusals } else { &mut counts.routes }) += 1;
        counts.longest_compute_time = counts.longest_compute_time.max(report.compute_time);
        counts.last_report = Some(report);
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        lock(&self.0)
    }
}

pub struct Diagnostics {
    publisher: Publisher<DiagnosticArray>,
    name: String,
    full_name: String,
    waiting_message: String,
    due: Instant,
    tally: Tally,
    maps: u64,
    patches: u64,
    plans: u64,
    /// The ROS time at which the last map or patch arrived.
    map_changed: Option<Duration>,
}

impl Diagnostics {
    pub fn new(node: &mut Node<ShortcutSettings>) -> Result<Self> {
        Ok(Self {
            publisher: node.ros.create_publisher("/diagnostics", QosProfile::default())?,
            name: format!("{}: route", node.ros.name()?),
            full_name: node.ros.fully_qualified_name()?,
            waiting_message: format!("waiting for a map on {}", node.resolve("map")?),
            due: Instant::now(),
            tally: Tally::default(),
            maps: 0,
            patches: 0,
            plans: 0,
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

    pub fn note_plan(&mut self) {
        self.plans += 1;
    }

    /// Publishes if it is time to, and returns when it will be next.
    pub fn poll(&mut self, node: &Node<ShortcutSettings>, now: Instant) -> Instant {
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
        let (level, message) = match (&counts.map_fault, last.filter(|_| self.plans > 0)) {
            _ if self.maps == 0 => (DiagnosticStatus::WARN as u8, self.waiting_message.clone()),
            (Some(fault), _) => (DiagnosticStatus::ERROR as u8, fault.to_string()),
            (None, None) => (DiagnosticStatus::OK as u8, "waiting for a plan".to_owned()),
            (None, Some(last))
                if (!last.kept.is_empty() && last.warnings.is_empty()) || last.status == Status::EmptyPlan =>
            {
                (DiagnosticStatus::OK as u8, last.summary())
            }
            (None, Some(last)) => (DiagnosticStatus::WARN as u8, last.message.clone()),
        };
        let overflow = counts.overflow.filter(|(_, when)| when.elapsed() < OVERFLOW_SHOWN_FOR).map(|(what, _)| what);
        let no_transform =
            "the transform of robot_frame is missing or stale, so the whole route is checked, and never made again";
        let troubles: Vec<_> = overflow.into_iter().chain(counts.has_lost_the_robot.then_some(no_transform)).collect();
        let level = if troubles.is_empty() { level } else { level.max(DiagnosticStatus::WARN as u8) };
        let message = [&troubles[..], &[&message]].concat().join("; ");
        let seconds = |time: Option<f64>| time.map(|time| format!("{time:.6}"));
        let values = [
            ("map_age", seconds(self.map_changed.map(|changed| now.saturating_sub(changed).as_secs_f64()))),
            ("last_status", last.and_then(|last| serde_json::json!(last.status).as_str().map(str::to_uppercase))),
            ("compute_time", seconds(last.map(|last| last.compute_time))),
            ("longest_compute_time", seconds(last.map(|_| counts.longest_compute_time))),
            ("distance_left", counts.distance_left.map(|metres| format!("{metres:.3}"))),
            ("maps", Some(self.maps.to_string())),
            ("patches", Some(self.patches.to_string())),
            ("plans", Some(self.plans.to_string())),
            ("routes", Some(counts.routes.to_string())),
            ("refusals", Some(counts.refusals.to_string())),
        ];
        let values = values
            .map(|(key, value)| KeyValue { key: key.to_owned(), value: value.unwrap_or_else(|| "none".to_owned()) });
        DiagnosticStatus {
            level,
            name: self.name.clone(),
            message,
            hardware_id: self.full_name.clone(),
            values: values.into(),
        }
    }
}
