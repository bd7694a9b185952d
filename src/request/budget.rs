//! When to stop searching.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::{Plan, Request};

/// Questions between looks at the clock, which costs more than a quick test does.
const QUESTIONS_A_LOOK: u32 = 64;
/// The seconds that a waiting robot allows if `time_budget` is unset, and the metres of mowing that add as many again.
const LIVE_SECONDS: f64 = 1.0;
const MOWING_A_SHARE: f64 = 200.0;

pub struct Budget<'a> {
    deadline: Option<Instant>,
    /// With none, the budget is unlimited.
    request: Option<&'a Request<'a>>,
    until_next_look: Cell<u32>,
    spent: Cell<bool>,
    /// Where the search has got to.
    pub pose: Cell<usize>,
}

impl<'a> Budget<'a> {
    /// `time_budget` from now, or until the request is interrupted.
    pub fn new(plan: &Plan<'a>) -> Self {
        let request = plan.request;
        let mown = if plan.is_mowing() { plan.length * plan.grid.resolution() } else { 0.0 };
        let live = request.is_live.then_some(LIVE_SECONDS * (1.0 + mown / MOWING_A_SHARE));
        let allowed = request.options.time_budget.or(live).filter(|&seconds| seconds > 0.0);
        let deadline =
            allowed.and_then(|seconds| Instant::now().checked_add(Duration::try_from_secs_f64(seconds).ok()?));
        Self { deadline, request: Some(request), until_next_look: Cell::new(0), ..Self::unlimited() }
    }

    pub fn unlimited() -> Self {
        Self {
            deadline: None,
            request: None,
            until_next_look: Cell::new(u32::MAX),
            spent: Cell::new(false),
            pose: Cell::new(0),
        }
    }

    pub fn is_spent(&self) -> bool {
        match self.until_next_look.get().checked_sub(1) {
            Some(left) => self.until_next_look.set(left),
            None => self.look(),
        }
        self.spent.get()
    }

    /// Whether a search has been told to stop, and so may have missed something.
    pub fn cut_short(&self) -> bool {
        self.spent.get()
    }

    #[cold]
    fn look(&self) {
        self.until_next_look.set(QUESTIONS_A_LOOK);
        let Some(request) = self.request else { return };
        (request.progress)(self.pose.get());
        if (request.interrupted)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.spent.set(true);
        }
    }
}
