//! The state machine, under every order of events.

mod answers;
mod latched;
mod mangled;
mod mending;
mod order;
mod progress;
#[cfg(feature = "files")]
mod recheck;
mod replans;

use std::sync::Arc;

use glam::{DAffine3, DQuat, DVec3};

use super::*;
use crate::request::{Options, PlanKind};

const OPEN: &str = ".....\n.....\n.....";
/// Up the left side, along the top and down the right.
const ARCH: [(f64, f64); 9] =
    [(0.5, 0.5), (0.5, 1.5), (0.5, 2.5), (1.5, 2.5), (2.5, 2.5), (3.5, 2.5), (4.5, 2.5), (4.5, 1.5), (4.5, 0.5)];

/// What was published: the status, the kept poses, and whether the paths went out too.
type Published = Option<(Status, Vec<usize>, bool)>;

struct Rig {
    state: State,
    now: Instant,
    /// The node's ROS time, which is far from the stamps unless a test moves it.
    clock: Duration,
    options: Options,
}

impl Rig {
    fn new() -> Self {
        let clock = Duration::from_secs(1_000_000);
        // The small maps here are about the order of events, so they go by the bare cell-line rule.
        let options = Options { clearance: Some(0.0), plan_kind: Some(PlanKind::Transit), ..Options::default() };
        Self { state: State::default(), now: Instant::now(), clock, options }
    }

    fn standing() -> Self {
        let mut rig = Self::new();
        assert_eq!(rig.map(OPEN), None);
        assert_eq!(rig.plan("map", &ARCH), route(&[0, 8]));
        rig
    }

    fn live(&self) -> Arrival {
        Arrival::live(self.now, self.clock)
    }

    fn send(&mut self, event: Event) -> Published {
        let mut published = self.state.settle(event, self.live());
        assert!(published.len() <= 1);
        summary(published.pop())
    }

    /// Handles an event, and does nothing that follows from it.
    fn handle(&mut self, event: Event) {
        assert_eq!(summary(self.state.handle(event, self.live())), None);
    }

    fn begin(&mut self, positions: &[(f64, f64)]) -> Work {
        self.handle(Event::Plan(self.task(plan("map", 0, positions))));
        self.state.take_work(self.now).unwrap()
    }

    fn finish(&mut self, work: Work) -> Published {
        summary(self.state.finish(work.run(), self.now))
    }

    fn task(&self, plan: PlanMessage) -> Task {
        Task { plan: Arc::new(plan), options: Arc::new(self.options.clone()), ..Task::default() }
    }

    fn ask(&mut self, plan: PlanMessage) -> Published {
        self.send(Event::Plan(self.task(plan)))
    }

    fn map(&mut self, text: &str) -> Published {
        self.send(map(0, text))
    }

    fn patch(&mut self, x: i32, y: i32, value: i8) -> Published {
        self.send(patch(0, x, y, value))
    }

    fn plan(&mut self, frame: &str, positions: &[(f64, f64)]) -> Published {
        self.ask(plan(frame, 0, positions))
    }

    fn link(&mut self, parent: &str, child: &str, transform: DAffine3) -> Published {
        self.send(link(0, parent, child, transform))
    }
}

fn summary(publication: Option<Publication>) -> Published {
    let (answer, with_paths) = match publication? {
        Publication::Everything(answer) => (answer, true),
        Publication::ReportOnly(answer) => (answer, false),
    };
    let report = answer.report(None);
    Some((report.status, report.kept, with_paths))
}

fn header(frame: &str, second: i32) -> Header {
    Header { frame: frame.into(), stamp: (second, 0) }
}

fn map(second: i32, text: &str) -> Event {
    Event::Map((second, 0), text.parse().map(|grid| Map::of("map", grid)))
}

fn patch(second: i32, x: i32, y: i32, value: i8) -> Event {
    Event::Patch(Patch { header: header("", second), x, y, width: 1, height: 1, values: vec![value] })
}

fn link(second: i32, parent: &str, child: &str, transform: DAffine3) -> Event {
    let (_, turn, shift) = transform.to_scale_rotation_translation();
    Event::Transforms(Vec::from_iter(Link::new(&header(parent, second), child, (shift, turn), false)))
}

fn plan(frame: &str, second: i32, positions: &[(f64, f64)]) -> PlanMessage {
    let poses = positions.iter().map(|&(x, y)| ("", (DVec3::new(x, y, 0.0), DQuat::from_rotation_z(1.0))));
    PlanMessage::new(header(frame, second), poses)
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with what was published")]
fn route(kept: &[usize]) -> Published {
    Some((Status::Ok, kept.to_vec(), true))
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with what was published")]
fn refusal(status: Status) -> Published {
    Some((status, vec![], true))
}
