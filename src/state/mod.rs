//! What the node decides, as a state machine with no I/O, so that every order of events can be tested.
//!
//! It keeps one promise: what stands on `waypoints` comes from the newest plan and is allowed on the newest map.
//!
//! [`State::handle`] takes an event and [`State::review`] checks the route. Both are quick. Making a route can be
//! slow, so that is handed out by [`State::take_work`] and comes back to [`State::finish`].

mod answer;
mod backlog;
mod leftover;
mod maps;
mod messages;
mod order;
mod replan;
mod standing;
#[cfg(test)]
mod tests;
mod transforms;
mod work;
mod world;

use std::time::{Duration, Instant};

pub use answer::Answer;
pub use backlog::Backlog;
#[cfg(feature = "cli")]
pub use messages::seconds;
#[cfg(any(feature = "cli", feature = "ros"))]
pub use messages::yaw_of;
pub use messages::{Arrival, Event, Header, Link, Map, Patch, PlanMessage, Pose, Stamp, Task, ViaPoints};

use crate::error::{Error, Status};
use crate::route::Progress;
use leftover::Leftover;
use order::Newest;
use standing::Outlook;
use work::{Purpose, Queue, Work};
use world::{RobotFrame, World};

/// A plan refused on arrival is tried again for this long, as its map or transform may only be running late.
const RETRY_WINDOW: Duration = Duration::from_secs(2);
/// A route with a leg that is no longer allowed is replaced within this long, or else withdrawn.
const LONGEST_DOUBT: Duration = Duration::from_millis(600);
/// Seconds by which one publisher's plans can overtake each other.
const PLAN_SLIP: f64 = 0.5;

pub enum Publication {
    /// The paths and the report.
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
    /// It still stands, but only until a route is made to replace it.
    InDoubt {
        since: Instant,
    },
    /// Nothing but a new plan will start the robot again.
    Withdrawn,
}

struct Current {
    phase: Phase,
    answer: Answer,
    progress: Progress,
}

impl Current {
    fn is_in_force(&self) -> bool {
        matches!(self.phase, Phase::Standing | Phase::InDoubt { .. })
    }
}

#[derive(Default)]
pub struct State {
    world: World,
    /// Whether the world has changed since the route was last checked.
    has_changed: bool,
    newest_plan: Option<Newest>,
    queue: Queue,
    current: Option<Current>,
    leftover: Option<Leftover>,
    /// When the first event came.
    started: Option<Instant>,
    /// Whether the robot's place was known at the last review.
    is_robot_found: bool,
}

impl State {
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The metres left of the route in force, if the robot's place on it is known.
    pub fn distance_left(&self) -> Option<f64> {
        let current = self.in_force().filter(|_| self.is_robot_found)?;
        Some(current.progress.distance_left(current.answer.route()?))
    }

    /// Whether the robot should be followed, but its transform is missing or stale.
    pub fn has_lost_the_robot(&self) -> bool {
        matches!(self.world.robot, RobotFrame::In(_)) && !self.is_robot_found
    }

    /// Handles an event, and does all that follows from it before it returns.
    #[cfg(any(feature = "cli", test))]
    pub fn settle(&mut self, event: Event, arrival: Arrival) -> Vec<Publication> {
        let mut published: Vec<_> = self.handle(event, arrival).into_iter().chain(self.review(arrival.real)).collect();
        while let Some(work) = self.take_work(arrival.real) {
            published.extend(self.finish(work.unhurried().run(), arrival.real));
        }
        published
    }

    pub fn handle(&mut self, event: Event, arrival: Arrival) -> Option<Publication> {
        self.started.get_or_insert(arrival.real);
        let has_changed = match event {
            Event::Plan(task) => return self.on_plan(task, arrival),
            Event::Map(stamp, map) => self.world.maps.set(stamp, map, arrival),
            Event::Patch(patch) => self.world.maps.patch(patch, arrival),
            Event::Transforms(links) => self.on_transforms(links, arrival),
            Event::RobotFrame(frame) => {
                self.world.set_robot_frame(frame);
                true
            }
        };
        self.has_changed |= has_changed;
        self.queue.is_outdated |= has_changed;
        None
    }

    fn on_plan(&mut self, task: Task, arrival: Arrival) -> Option<Publication> {
        let stamp = task.plan.header.stamp;
        if self.newest_plan.is_some_and(|newest| newest.overtook(stamp, arrival, PLAN_SLIP)) {
            return None;
        }
        self.newest_plan = Newest::new(stamp, arrival);
        // An older plan must not come to life, but a route that stands must still be watched.
        self.current.take_if(|current| !current.is_in_force());
        self.leftover = None;
        let uptime = self.started.map_or(Duration::ZERO, |started| arrival.real.saturating_duration_since(started));
        let is_of_our_time = stamp != (0, 0) && (0.0..uptime.as_secs_f64()).contains(&arrival.age_of(stamp));
        match task.plan.fault.clone() {
            Some(fault) => return self.refuse(task, fault),
            None if arrival.is_history && !is_of_our_time => self.leftover = Some(Leftover { task, arrival }),
            None => self.queue.add(task, Purpose::New),
        }
        None
    }

    fn refuse(&mut self, task: Task, error: Error) -> Option<Publication> {
        self.queue.cancel();
        self.publish(self.world.errand(task).refuse(error), Phase::Withdrawn)
    }

    fn review_leftover(&mut self, now: Instant) -> Option<Publication> {
        let verdict = self.leftover.as_ref()?.verdict(&self.world, now)?;
        let task = self.leftover.take()?.task;
        match verdict {
            Ok(()) => self.queue.add(task, Purpose::New),
            Err(error) => return self.refuse(task, error),
        }
        None
    }

    /// Returns whether that moved a plan or its via points on the map.
    fn on_transforms(&mut self, links: Vec<Link>, arrival: Arrival) -> bool {
        let tasks = || self.current.iter().map(|current| &current.answer.task).chain(self.queue.running());
        let frames = || tasks().flat_map(|task| [&task.plan.header.frame, &task.via_points.frame]);
        let places = |world: &World| frames().map(|frame| Some(world.to_map(frame)?.transform)).collect::<Vec<_>>();
        let before = places(&self.world);
        for link in links {
            self.world.transforms.update(link, arrival);
        }
        let has_moved = places(&self.world) != before;
        self.world.seek_robot();
        self.follow_robot(arrival.real);
        has_moved
    }

    fn follow_robot(&mut self, now: Instant) -> Option<(glam::DAffine3, Progress)> {
        let (robot, current) = (self.world.robot_in("", now)?, self.current.as_mut()?);
        standing::follow(&current.answer, &mut current.progress, &self.world, robot);
        Some((robot, current.progress))
    }

    /// Checks the route against what has changed. Call it after events, and now and then without any.
    pub fn review(&mut self, now: Instant) -> Option<Publication> {
        if let Some(refusal) = self.review_leftover(now) {
            return Some(refusal);
        }
        self.has_changed |= self.world.transforms.expire(now);
        let is_found = self.world.robot_in("", now).is_some();
        let is_newly_lost = std::mem::replace(&mut self.is_robot_found, is_found) && !is_found;
        let has_changed = std::mem::take(&mut self.has_changed);
        if let Some(error) = self.world.maps.get().err().filter(|_| has_changed).cloned() {
            return self.on_invalid_map(error, now);
        }
        let Current { phase, answer, .. } = self.current.as_ref()?;
        match *phase {
            Phase::InDoubt { since } if now - since > LONGEST_DOUBT => return self.withdraw(too_late()),
            Phase::Standing | Phase::InDoubt { .. } if has_changed || is_newly_lost => return self.check_standing(now),
            Phase::AwaitingMap if has_changed => self.queue.add(answer.task.clone(), Purpose::Retry),
            Phase::Refused { since } if has_changed && now - since <= RETRY_WINDOW => {
                self.queue.add(answer.task.clone(), Purpose::Retry);
            }
            _ => {}
        }
        None
    }

    fn check_standing(&mut self, now: Instant) -> Option<Publication> {
        let (is_lost, robot, current) = (self.has_lost_the_robot(), self.follow_robot(now), self.current.as_mut()?);
        match standing::check(&current.answer, &self.world, robot) {
            Outlook::Refused(error) => self.withdraw(error),
            Outlook::Remake(_) if is_lost => self.withdraw(lost_robot()),
            Outlook::Remake(_) if matches!(current.phase, Phase::InDoubt { .. }) => None,
            Outlook::Remake(task) => {
                current.phase = Phase::InDoubt { since: now };
                self.queue.add(task, Purpose::Remake);
                None
            }
            Outlook::Holds(answer) => {
                let before = std::mem::replace(&mut current.answer, answer.clone());
                let (old, new) = before.route().zip(answer.route())?;
                if new.has_gaps_beyond(old, current.progress) {
                    return Some(Publication::Everything(answer));
                }
                (old.tight_legs != new.tight_legs).then_some(Publication::ReportOnly(answer))
            }
        }
    }

    fn on_invalid_map(&mut self, error: Error, now: Instant) -> Option<Publication> {
        let (phase, task) = match &self.current {
            _ if self.world.maps.awaits_first() => return None,
            None if self.queue.has_new_plan() => return None,
            None => (Phase::Withdrawn, Task::default()),
            Some(current) if current.answer.outcome.as_ref().err() == Some(&error) => return None,
            Some(current) => (current.phase, current.answer.task.clone()),
        };
        let phase = match phase {
            Phase::AwaitingMap => Phase::Refused { since: now },
            Phase::Standing | Phase::InDoubt { .. } => return self.withdraw(error),
            unchanged => unchanged,
        };
        self.publish(self.world.errand(task).refuse(error), phase)
    }

    /// Ends the route in force, if there is one.
    pub fn withdraw(&mut self, error: Error) -> Option<Publication> {
        let answer = Answer { outcome: Err(error), ..self.in_force()?.answer.clone() };
        self.queue.cancel_remake();
        self.publish(answer, Phase::Withdrawn)
    }

    /// The route to make next, unless one is being made already.
    pub fn take_work(&mut self, now: Instant) -> Option<Work> {
        self.queue.take(&self.world, now)
    }

    /// Takes back the outcome of [`Self::take_work`].
    pub fn finish(&mut self, mut answer: Answer, now: Instant) -> Option<Publication> {
        let purpose = self.queue.finish(&answer, now)?;
        if self.queue.is_outdated && answer.outcome.is_ok() {
            // The robot drives on while its route is made again.
            let robot = self.world.robot_in("", now).filter(|_| purpose == Purpose::Remake).map(|robot| {
                let mut progress = Progress::default();
                standing::follow(&answer, &mut progress, &self.world, robot);
                (robot, progress)
            });
            match standing::check(&answer, &self.world, robot) {
                Outlook::Holds(checked) => answer = Answer { took: answer.took, ..checked },
                Outlook::Refused(error) => answer.outcome = Err(error),
                Outlook::Remake(_) if purpose == Purpose::Remake && self.has_lost_the_robot() => {
                    answer.outcome = Err(lost_robot());
                }
                Outlook::Remake(task) => {
                    self.queue.add_again(task, purpose);
                    return None;
                }
            }
        }
        let before = self.current.as_ref().filter(|_| purpose == Purpose::Retry);
        let phase = match (&answer.outcome, before.map(|current| current.phase)) {
            (Ok(_), _) => Phase::Standing,
            (Err(_), _) if purpose == Purpose::Remake => Phase::Withdrawn,
            (Err(error), _) if error.status() == Status::NoMap => Phase::AwaitingMap,
            (Err(_), Some(phase @ Phase::Refused { .. })) => phase,
            (Err(_), _) => Phase::Refused { since: now },
        };
        // The map that came meanwhile may be the one that this plan needs.
        self.has_changed |= self.queue.is_outdated && answer.outcome.is_err();
        let refused_before = before.and_then(|current| current.answer.outcome.clone().err());
        let is_repeat = refused_before.is_some() && refused_before.as_ref() == answer.outcome.as_ref().err();
        let has_no_paths = match phase {
            Phase::AwaitingMap => true,
            _ => answer.outcome.is_err() && refused_before.is_some_and(|error| error.status() != Status::NoMap),
        };
        let published = self.publish(answer.clone(), phase).filter(|_| !is_repeat);
        self.follow_robot(now);
        published.map(|everything| if has_no_paths { Publication::ReportOnly(answer) } else { everything })
    }

    #[expect(clippy::unnecessary_wraps, reason = "every caller returns it as it is")]
    fn publish(&mut self, answer: Answer, phase: Phase) -> Option<Publication> {
        self.current = Some(Current { phase, answer: answer.clone(), progress: Progress::default() });
        Some(Publication::Everything(answer))
    }

    fn in_force(&self) -> Option<&Current> {
        self.current.as_ref().filter(|current| current.is_in_force())
    }
}

fn too_late() -> Error {
    Error::new(Status::Blocked, "the map has changed under the route, and no other was made in time. Plan again")
}

/// A new route would start at the plan's first pose, and send the robot back there.
fn lost_robot() -> Error {
    let message = "the map has changed under the route, and no fresh transform says where the robot is. Plan again";
    Error::new(Status::Blocked, message)
}
