//! Which route is being made, and which is next. There is one of each at most.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::answer::Answer;
use super::messages::Task;
use super::replan::steady_route;
use super::world::{Errand, World};
use crate::error::Status;
use crate::steady::Steady;

/// A plan that is overtaken goes unanswered, but not for longer than this, or a fast planner would starve
/// the controller.
const LONGEST_SILENCE: Duration = Duration::from_secs(1);
/// The time for a route that is urgent: one that ends such a silence, or replaces a route in doubt.
const HURRY: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    New,
    /// The plan was refused, and the map or a transform has changed since.
    Retry,
    /// A leg of the route in force is no longer allowed.
    Remake,
}

/// A route to make.
pub struct Work {
    errand: Errand,
    is_overtaken: Arc<AtomicBool>,
    purpose: Purpose,
    ends_silence: bool,
    /// Only for a new plan that starts at the robot.
    steady: Option<Arc<Mutex<Steady>>>,
    hurry: Duration,
}

impl Work {
    /// For a caller whose clock stands still meanwhile, so that the answer does not depend on the computer's speed.
    #[cfg(any(feature = "cli", test))]
    pub fn unhurried(self) -> Self {
        Self { hurry: Duration::MAX, ..self }
    }

    pub fn run(self) -> Answer {
        let started = Instant::now();
        let is_late = || started.elapsed() > self.hurry;
        let is_overtaken = || self.is_overtaken.load(Ordering::Relaxed) && (!self.ends_silence || is_late());
        let interrupted = || is_overtaken() || (self.purpose == Purpose::Remake && is_late());
        let Some(steady) = &self.steady else {
            let answer = self.errand.run(&interrupted);
            // A search that was cut short has not shown that there is no way.
            let is_cut_short = answer.outcome.is_err() && self.purpose == Purpose::Remake && is_late();
            return if is_cut_short { Answer { outcome: Err(super::too_late()), ..answer } } else { answer };
        };
        let mut steady = steady.lock().unwrap_or_else(PoisonError::into_inner);
        self.errand.run_with(&interrupted, |grid, request| steady_route(&mut steady, grid, request))
    }
}

struct Running {
    task: Task,
    purpose: Purpose,
    is_overtaken: Arc<AtomicBool>,
    ends_silence: bool,
    is_cancelled: bool,
}

#[derive(Default)]
pub struct Queue {
    waiting: Option<(Task, Purpose)>,
    running: Option<Running>,
    unanswered_since: Option<Instant>,
    steady: Arc<Mutex<Steady>>,
    /// Whether the world has changed since the last work was handed out.
    pub is_outdated: bool,
}

impl Queue {
    pub fn running(&self) -> Option<&Task> {
        self.running.as_ref().map(|running| &running.task)
    }

    pub fn has_new_plan(&self) -> bool {
        self.waiting.as_ref().is_some_and(|waiting| waiting.1 == Purpose::New)
            || self.running.as_ref().is_some_and(|running| running.purpose == Purpose::New && !running.is_cancelled)
    }

    /// A new plan overtakes all else. Other work is needless while a route is on its way.
    pub fn add(&mut self, task: Task, purpose: Purpose) {
        if purpose == Purpose::New {
            self.running.iter().for_each(|running| running.is_overtaken.store(true, Ordering::Relaxed));
        } else if self.waiting.is_some() || self.running.as_ref().is_some_and(|running| !running.is_cancelled) {
            return;
        }
        self.waiting = Some((task, purpose));
    }

    /// For work that was done on a map which has changed since.
    pub fn add_again(&mut self, task: Task, purpose: Purpose) {
        self.waiting.get_or_insert((task, purpose));
    }

    pub fn cancel(&mut self) {
        self.cancel_if(|_| true);
        self.unanswered_since = None;
    }

    pub fn cancel_remake(&mut self) {
        self.cancel_if(|purpose| purpose == Purpose::Remake);
    }

    fn cancel_if(&mut self, is_meant: impl Fn(Purpose) -> bool) {
        self.waiting.take_if(|waiting| is_meant(waiting.1));
        if let Some(running) = self.running.as_mut().filter(|running| is_meant(running.purpose)) {
            running.is_cancelled = true;
            running.is_overtaken.store(true, Ordering::Relaxed);
        }
    }

    pub fn take(&mut self, world: &World, now: Instant) -> Option<Work> {
        let (task, purpose) = self.waiting.take_if(|_| self.running.is_none())?;
        let task = if task.remake.is_none() { world.facing(task, now) } else { task };
        let ends_silence = self.unanswered_since.is_some_and(|since| now - since >= LONGEST_SILENCE);
        let steady = (purpose == Purpose::New && task.start_heading.is_some()).then(|| Arc::clone(&self.steady));
        let work = Work {
            errand: world.errand(task.clone()),
            is_overtaken: Arc::default(),
            purpose,
            ends_silence,
            steady,
            hurry: HURRY,
        };
        let is_overtaken = Arc::clone(&work.is_overtaken);
        self.running = Some(Running { task, purpose, is_overtaken, ends_silence, is_cancelled: false });
        self.is_outdated = false;
        Some(work)
    }

    /// What an answer was for, if it is still wanted. Being overtaken is no refusal.
    pub fn finish(&mut self, answer: &Answer, now: Instant) -> Option<Purpose> {
        let running = self.running.take().filter(|running| !running.is_cancelled)?;
        let is_usable = answer.route().is_some_and(|route| route.status == Status::Ok || running.ends_silence);
        if running.is_overtaken.load(Ordering::Relaxed) && !(is_usable && running.purpose == Purpose::New) {
            self.unanswered_since.get_or_insert(now);
            return None;
        }
        self.unanswered_since = None;
        Some(running.purpose)
    }
}
