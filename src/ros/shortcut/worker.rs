//! The thread that owns the state, and publishes what it decides.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use r2r::lawnpath::msg::ShortcutReport;
use r2r::nav_msgs::msg::Path;
use r2r::visualization_msgs::msg::MarkerArray;
use r2r::{Publisher, WrappedTypesupport};
use tokio::task::{JoinHandle, spawn_blocking};

use super::diagnostics::Tally;
use crate::ros::node::{LATCHED, Log, Node};
use crate::ros::{convert, markers};
use crate::state::{Event, Map, Output, State};
use crate::{Options, Status};

/// Once maps and patches have waited this long, the route is checked only after the last of a run of them.
const LONGEST_BACKLOG: Duration = Duration::from_millis(500);

enum Job {
    /// With the time at which it arrived.
    Handle(Event, Instant),
    #[cfg(feature = "nav2")]
    Visit(Box<dyn FnOnce(&crate::state::World) + Send>),
}

pub struct Worker {
    jobs: mpsc::Sender<Job>,
    plans_sent: Arc<AtomicU64>,
    thread: JoinHandle<()>,
}

impl Worker {
    pub fn start(node: &mut Node<Options>, tally: Tally) -> Result<Self> {
        let outputs = Outputs {
            waypoints: node.ros.create_publisher("waypoints", LATCHED)?,
            dense: node.ros.create_publisher("waypoints_dense", LATCHED)?,
            report: node.ros.create_publisher("~/report", LATCHED)?,
            markers: node.ros.create_publisher("~/markers", LATCHED)?,
            log: node.log.clone(),
            tally,
        };
        let ((jobs, queue), plans_sent) = (mpsc::channel(), Arc::new(AtomicU64::new(0)));
        let newest_plan = Arc::clone(&plans_sent);
        Ok(Self { jobs, plans_sent, thread: spawn_blocking(move || work(&queue, &newest_plan, &outputs)) })
    }

    pub fn send(&self, event: Event) {
        if matches!(event, Event::Plan(..)) {
            self.plans_sent.fetch_add(1, Ordering::Relaxed);
        }
        // This fails only if the worker has died, which `check` reports.
        let _ = self.jobs.send(Job::Handle(event, Instant::now()));
    }

    /// Shows `visitor` the map and the transforms, once all that was sent before has been applied.
    #[cfg(feature = "nav2")]
    pub fn visit(&self, visitor: impl FnOnce(&crate::state::World) + Send + 'static) {
        let _ = self.jobs.send(Job::Visit(Box::new(visitor)));
    }

    /// A node that looked alive while nothing watched its route would be worse than a dead one.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.thread.is_finished(), "the worker thread has stopped");
        Ok(())
    }
}

impl Drop for Worker {
    /// Ends any search in progress, as a newer plan would.
    fn drop(&mut self) {
        self.plans_sent.fetch_add(1, Ordering::Relaxed);
    }
}

fn work(queue: &mpsc::Receiver<Job>, plans_sent: &AtomicU64, outputs: &Outputs) {
    let (mut state, mut plans_seen, mut next) = (State::default(), 0, None);
    while let Some(job) = next.take().or_else(|| queue.recv().ok()) {
        match job {
            Job::Handle(event, arrived) => {
                next = queue.try_recv().ok();
                // Changes can come faster than a long route is checked. Of transforms, only the latest ever matter.
                let may_skip_check = match event {
                    Event::Plan(..) => false,
                    Event::Transforms(_) => true,
                    Event::Map(_) | Event::Patch(_) => arrived.elapsed() > LONGEST_BACKLOG,
                };
                if may_skip_check && matches!(&next, Some(Job::Handle(next, _)) if !matches!(next, Event::Plan(..))) {
                    state.note(event, Instant::now());
                    continue;
                }
                plans_seen += u64::from(matches!(event, Event::Plan(..)));
                let output = state.handle(event, Instant::now(), &|| plans_sent.load(Ordering::Relaxed) > plans_seen);
                if let Some(output) = output {
                    outputs.publish(&output, state.world().map().map_or("", Map::frame));
                }
                outputs.tally.note_world(state.world(), plans_seen);
            }
            #[cfg(feature = "nav2")]
            Job::Visit(visitor) => visitor(state.world()),
        }
    }
}

struct Outputs {
    waypoints: Publisher<Path>,
    dense: Publisher<Path>,
    report: Publisher<ShortcutReport>,
    markers: Publisher<MarkerArray>,
    log: Log,
    tally: Tally,
}

impl Outputs {
    fn publish(&self, output: &Output, map_frame: &str) {
        let (Output::Everything(answer) | Output::ReportOnly(answer)) = output;
        let header = convert::header_message(&answer.header);
        if matches!(output, Output::Everything(_)) {
            self.send(&self.waypoints, &convert::path_message(&header, answer.waypoints()));
            self.send(&self.dense, &convert::path_message(&header, answer.dense()));
        }
        let report = answer.report();
        self.send(&self.report, &convert::report_message(header, &report));
        self.send(&self.markers, &markers::answer(answer, map_frame));

        match &answer.outcome {
            _ if report.status == Status::EmptyPlan => {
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
