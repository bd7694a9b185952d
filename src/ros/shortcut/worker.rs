//! The two threads that run the state. While one makes a route, the other still handles events, so a cancel or a
//! new obstacle never waits for a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tokio::task::{JoinHandle, spawn_blocking};

use super::diagnostics::Tally;
use super::outputs::Outputs;
use crate::ros::support::{LONGEST_WAIT, lock};
use crate::state::{Arrival, Backlog, Event, Publication, State};

/// Once events have waited this long, the route is checked only after the last of them.
const LONGEST_BACKLOG: Duration = Duration::from_millis(250);

pub struct Workers {
    pub shared: Arc<Shared>,
    threads: [JoinHandle<()>; 2],
}

pub struct Shared {
    backlog: Mutex<Backlog>,
    has_events: Condvar,
    state: Mutex<State>,
    outputs: Mutex<Outputs>,
    tally: Tally,
    is_stopping: AtomicBool,
}

impl Workers {
    pub fn start(outputs: Outputs, tally: Tally) -> Self {
        let (backlog, state, is_stopping) = Default::default();
        let shared = Arc::new(Shared {
            backlog,
            has_events: Condvar::new(),
            state,
            outputs: outputs.into(),
            tally,
            is_stopping,
        });
        let threads = [(); 2].map(|()| Arc::clone(&shared)).map(|shared| spawn_blocking(move || shared.work()));
        Self { shared, threads }
    }

    pub fn send(&self, event: Event, arrival: Arrival) {
        let mut backlog = lock(&self.shared.backlog);
        backlog.push(event, arrival);
        if let Some(when) = backlog.overflowed.take() {
            self.shared.tally.note_overflow("patches or transforms came too fast, and some were dropped", when);
        }
        drop(backlog);
        self.shared.has_events.notify_one();
    }

    /// A node that looked alive while nothing watched its route would be worse than a dead one.
    pub fn check(&self) -> Result<()> {
        ensure!(self.threads.iter().all(|thread| !thread.is_finished()), "a worker thread has stopped");
        Ok(())
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.shared.is_stopping.store(true, Ordering::Relaxed);
        self.shared.has_events.notify_all();
        lock(&self.shared.outputs).close();
    }
}

impl Shared {
    fn work(&self) {
        while !self.is_stopping.load(Ordering::Relaxed) {
            drop(self.has_events.wait_timeout_while(lock(&self.backlog), LONGEST_WAIT, |backlog| backlog.is_empty()));
            let mut state = self.caught_up();
            while let Some(work) = state.take_work(Instant::now()) {
                drop(state);
                let answer = work.run();
                state = self.caught_up();
                self.decide(&mut state, |state| state.finish(answer, Instant::now()));
                self.decide(&mut state, |state| state.review(Instant::now()));
            }
            self.tally.note_state(&state);
            lock(&self.outputs).greet();
        }
    }

    /// The state, once all that was sent before has been handled.
    pub fn caught_up(&self) -> MutexGuard<'_, State> {
        let mut state = lock(&self.state);
        let events = lock(&self.backlog).take();
        for (event, arrival) in events {
            // An obstacle that comes and goes must still stop the robot. Of transforms, only the latest matter.
            let is_watched = matches!(event, Event::Map(..) | Event::Patch(_));
            self.decide(&mut state, |state| state.handle(event, arrival));
            if is_watched && arrival.real.elapsed() < LONGEST_BACKLOG {
                self.decide(&mut state, |state| state.review(Instant::now()));
            }
        }
        self.decide(&mut state, |state| state.review(Instant::now()));
        state
    }

    fn decide(&self, state: &mut State, decide: impl FnOnce(&mut State) -> Option<Publication>) {
        if let Some(publication) = decide(state) {
            lock(&self.outputs).publish(&publication, state.world().maps.get().ok());
        }
    }
}
