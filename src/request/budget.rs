//! When to stop searching.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// Questions between looks at the clock, which costs more than a quick test does.
const QUESTIONS_A_LOOK: u32 = 64;

pub struct Budget<'a> {
    deadline: Option<Instant>,
    interrupted: &'a dyn Fn() -> bool,
    until_next_look: Cell<u32>,
    spent: Cell<bool>,
}

impl<'a> Budget<'a> {
    /// `seconds` from now, where 0 is no limit, or until `interrupted` says so.
    pub fn new(seconds: f64, interrupted: &'a dyn Fn() -> bool) -> Self {
        let allowed = Duration::try_from_secs_f64(seconds).ok().filter(|_| seconds > 0.0);
        let deadline = allowed.and_then(|allowed| Instant::now().checked_add(allowed));
        Self { deadline, interrupted, until_next_look: Cell::new(0), spent: Cell::new(false) }
    }

    pub fn unlimited() -> Self {
        Self { deadline: None, interrupted: &|| false, until_next_look: Cell::new(u32::MAX), spent: Cell::new(false) }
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
        if (self.interrupted)() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.spent.set(true);
        }
    }
}
