//! What the node decides, as a state machine with no I/O, so that every order of events can be tested.
//!
//! It keeps one promise: what stands on `waypoints` comes from the newest plan and is allowed on the newest map.

mod answer;
mod inputs;
#[cfg(test)]
mod tests;
mod transforms;
mod twins;
mod world;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub use answer::{Answer, Pose};
pub use inputs::{Event, Header, Link, Map, Patch, Plan};
pub use twins::Twins;
pub use world::{Located, World};

use crate::thin::{recheck, thin_until};
use crate::{Error, Options, Status, Thinned};

/// A plan refused on arrival is tried again for this long, as its map or transform may only be running late.
const RETRY_WINDOW: Duration = Duration::from_secs(2);
/// A plan that is overtaken goes unanswered, but not for longer than this, or a fast planner would starve
/// the controller.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);

pub enum Output {
    /// Publish the paths and the report.
    Everything(Answer),
    /// The paths stand as they are.
    ReportOnly(Answer),
}

#[derive(Clone, Copy)]
enum Phase {
    AwaitingMap,
    Refused {
        since: Instant,
    },
    Standing,
    /// Nothing but a new plan will start the robot again.
    Withdrawn,
}

struct Current {
    phase: Phase,
    options: Options,
    answer: Answer,
}

#[derive(Default)]
pub struct State {
    world: World,
    /// Whether the world has changed since the route was last checked.
    has_changed: bool,
    current: Option<Current>,
    unanswered_since: Option<Instant>,
}

impl State {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// `overtaken` says whether a newer plan is waiting, in which case thinning stops early.
    pub fn handle(&mut self, event: Event, now: Instant, overtaken: &dyn Fn() -> bool) -> Option<Output> {
        if let Event::Plan(plan, options) = event {
            return self.on_plan(Arc::new(plan), options, now, overtaken);
        }
        self.note(event, now);
        if !std::mem::take(&mut self.has_changed) {
            return None;
        }
        match self.world.map() {
            Err(_) if self.world.awaits_first_map() => None,
            Err(error) => self.on_invalid_map(error.clone(), now),
            Ok(_) => self.on_change(now, overtaken),
        }
    }

    /// Applies a change to the world, and leaves checking the route to the next change that is handled.
    pub fn note(&mut self, change: Event, now: Instant) {
        self.has_changed |= !matches!(change, Event::Transforms(_));
        match change {
            Event::Map(map) => self.world.set_map(map, now),
            Event::Patch(patch) => self.world.patch(patch, now),
            Event::Transforms(links) => {
                let frame = self.current.as_ref().map_or("", |current| &current.answer.plan.header.frame);
                self.has_changed |= self.world.update_transforms(&links, frame);
            }
            Event::Plan(..) => unreachable!("a plan is not a change to the world"),
        }
    }

    fn on_plan(
        &mut self,
        plan: Arc<Plan>,
        options: Options,
        now: Instant,
        overtaken: &dyn Fn() -> bool,
    ) -> Option<Output> {
        let answer = self.thin(plan, &options, overtaken);
        let phase = match answer.outcome.as_ref().map(|thinned| thinned.status).map_err(Error::status) {
            Ok(Status::TimedOut)
                if overtaken() && now - *self.unanswered_since.get_or_insert(now) < LONGEST_SILENCE =>
            {
                // A route that stands must still be watched, but an older plan must not come to life.
                self.current.take_if(|current| !matches!(current.phase, Phase::Standing));
                return None;
            }
            Ok(_) => Phase::Standing,
            Err(Status::NoMap) => Phase::AwaitingMap,
            Err(_) => Phase::Refused { since: now },
        };
        self.unanswered_since = None;
        self.current = Some(Current { phase, options, answer: answer.clone() });
        Some(if matches!(phase, Phase::AwaitingMap) { Output::ReportOnly(answer) } else { Output::Everything(answer) })
    }

    fn on_invalid_map(&mut self, error: Error, now: Instant) -> Option<Output> {
        let (phase, options, plan) = match &self.current {
            Some(current) if current.answer.outcome.as_ref() == Err(&error) => return None,
            Some(current) => (current.phase, current.options.clone(), Arc::clone(&current.answer.plan)),
            None => (Phase::Withdrawn, Options::default(), Arc::default()),
        };
        let phase = match phase {
            Phase::AwaitingMap => Phase::Refused { since: now },
            Phase::Standing => Phase::Withdrawn,
            unchanged => unchanged,
        };
        let answer = Answer { header: self.world.header_for(&plan), plan, outcome: Err(error), took: Duration::ZERO };
        self.current = Some(Current { phase, options, answer: answer.clone() });
        Some(Output::Everything(answer))
    }

    fn on_change(&mut self, now: Instant, overtaken: &dyn Fn() -> bool) -> Option<Output> {
        let Current { phase, options, answer: previous } = self.current.as_ref()?;
        let thin_again = || self.thin(Arc::clone(&previous.plan), options, overtaken);
        let (answer, if_refused) = match (*phase, &previous.outcome) {
            (Phase::AwaitingMap, _) => (thin_again(), Phase::Refused { since: now }),
            (Phase::Refused { since }, _) if now - since <= RETRY_WINDOW => (thin_again(), *phase),
            (Phase::Standing, Ok(standing)) => {
                let answer = self.answer(Arc::clone(&previous.plan), |located| {
                    let rechecked = recheck(&located.grid, &located.positions, options, standing)?;
                    rechecked.map_or_else(|| thin_until(&located.grid, &located.positions, options, overtaken), Ok)
                });
                (answer, Phase::Withdrawn)
            }
            _ => return None,
        };

        let output = match (&previous.outcome, &answer.outcome) {
            // Lengths are left out, as a jittering transform would change their last digits every time.
            (Ok(old), Ok(new)) if old.kept == new.kept && previous.header == answer.header => {
                (old.tight_legs != new.tight_legs).then(|| Output::ReportOnly(answer.clone()))
            }
            (Err(old), Err(new)) if old.status() != Status::NoMap => {
                (old != new).then(|| Output::ReportOnly(answer.clone()))
            }
            _ => Some(Output::Everything(answer.clone())),
        };
        let phase = if answer.outcome.is_ok() { Phase::Standing } else { if_refused };
        self.current = Some(Current { phase, options: options.clone(), answer });
        output
    }

    fn thin(&self, plan: Arc<Plan>, options: &Options, overtaken: &dyn Fn() -> bool) -> Answer {
        self.answer(plan, |located| thin_until(&located.grid, &located.positions, options, overtaken))
    }

    fn answer(&self, plan: Arc<Plan>, decide: impl FnOnce(Located) -> Result<Thinned, Error>) -> Answer {
        let started = Instant::now();
        let outcome = self.world.locate(&plan).and_then(decide);
        Answer { header: self.world.header_for(&plan), plan, outcome, took: started.elapsed() }
    }
}
