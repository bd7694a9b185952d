//! The action protocol: which goals exist, their states and their results.
//!
//! r2r's action server never lets a goal expire, so it leaks, and keeps a core busy once one is due to.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use r2r::action_msgs::msg::{GoalInfo, GoalStatus, GoalStatusArray};
use r2r::action_msgs::srv::CancelGoal;
use r2r::builtin_interfaces::msg::Time;
use r2r::unique_identifier_msgs::msg::UUID;
use r2r::{Publisher, ServiceRequest, WrappedServiceTypeSupport};

use super::reply;

const EXECUTING: i8 = GoalStatus::STATUS_EXECUTING as i8;
const CANCELING: i8 = GoalStatus::STATUS_CANCELING as i8;
const CANCELED: i8 = GoalStatus::STATUS_CANCELED as i8;
const SUCCEEDED: i8 = GoalStatus::STATUS_SUCCEEDED as i8;
const ABORTED: i8 = GoalStatus::STATUS_ABORTED as i8;

const RESULT_LIFETIME: Duration = Duration::from_secs(60);
/// Goals that wait or run, and the weight of all of them.
const MOST_RUNNING: usize = 32;
const MOST_WEIGHT: usize = 2_000_000;
/// Results that nobody has fetched. All results together may weigh as much as the goals.
const MOST_UNFETCHED: usize = 64;
/// Results are kept after they have been fetched, for a client that asks twice, but only this many.
const MOST_FETCHED: usize = 8;
/// Requests that wait for one goal's result.
const MOST_WAITING: usize = 8;

/// What a goal ends with.
pub trait Outcome {
    type GetResult: WrappedServiceTypeSupport + 'static;

    fn has_succeeded(&self) -> bool;

    /// There is no outcome for a goal that was cancelled, or is not known.
    fn response(outcome: Option<&Self>, status: i8) -> <Self::GetResult as WrappedServiceTypeSupport>::Response;
}

pub enum Refusal {
    IdTaken,
    QueueFull,
}

struct Goal<T: Outcome> {
    status: GoalStatus,
    /// A measure of the memory that it holds.
    weight: usize,
    is_cancelled: Arc<AtomicBool>,
    waiting: Vec<ServiceRequest<T::GetResult>>,
    result: Option<(Option<T>, Instant)>,
    is_fetched: bool,
}

pub struct Goals<T: Outcome> {
    goals: VecDeque<Goal<T>>,
    statuses: Publisher<GoalStatusArray>,
}

impl<T: Outcome> Goals<T> {
    pub fn new(statuses: Publisher<GoalStatusArray>) -> Self {
        Self { goals: VecDeque::new(), statuses }
    }

    /// Returns the flag that a cancellation will set.
    pub fn accept(&mut self, goal_info: GoalInfo, weight: usize) -> Result<Arc<AtomicBool>, Refusal> {
        if self.find(&goal_info.goal_id).is_some() {
            return Err(Refusal::IdTaken);
        }
        let (running, load) = self.count(|goal| goal.result.is_none());
        if running == MOST_RUNNING || (running > 0 && load + weight > MOST_WEIGHT) {
            return Err(Refusal::QueueFull);
        }
        let (status, flag) = (GoalStatus { goal_info, status: EXECUTING }, Arc::new(AtomicBool::new(false)));
        let is_cancelled = Arc::clone(&flag);
        self.goals.push_back(Goal { status, weight, is_cancelled, waiting: vec![], result: None, is_fetched: false });
        Ok(flag)
    }

    pub fn finish(&mut self, id: &UUID, outcome: T) {
        let Some(goal) = self.find(id) else { return };
        let (status, result) = match goal.status.status {
            CANCELING => (CANCELED, None),
            _ => (if outcome.has_succeeded() { SUCCEEDED } else { ABORTED }, Some(outcome)),
        };
        (goal.status.status, goal.result) = (status, Some((result, Instant::now())));
        goal.answer();
        self.announce();
    }

    pub fn fetch(&mut self, id: &UUID, request: ServiceRequest<T::GetResult>) {
        match self.find(id).filter(|goal| goal.waiting.len() < MOST_WAITING) {
            Some(goal) => {
                goal.waiting.push(request);
                goal.answer();
            }
            None => reply(request, T::response(None, GoalStatus::STATUS_UNKNOWN as i8)),
        }
    }

    /// Cancels the goal named and all accepted by the time given; with neither, every goal. The codes are rcl's.
    pub fn cancel(&mut self, wanted: &GoalInfo) -> CancelGoal::Response {
        let time = |stamp: &Time| (stamp.sec, stamp.nanosec);
        let (has_id, has_time) = (wanted.goal_id.uuid.iter().any(|&byte| byte != 0), time(&wanted.stamp) != (0, 0));
        let mut goals_canceling = Vec::new();
        for goal in self.goals.iter_mut().filter(|goal| goal.status.status == EXECUTING) {
            let info = &goal.status.goal_info;
            if info.goal_id == wanted.goal_id
                || if has_time { time(&info.stamp) <= time(&wanted.stamp) } else { !has_id }
            {
                goals_canceling.push(info.clone());
                goal.status.status = CANCELING;
                goal.is_cancelled.store(true, Ordering::Relaxed);
            }
        }
        let return_code = match self.find(&wanted.goal_id) {
            _ if !goals_canceling.is_empty() || !has_id || has_time => CancelGoal::Response::ERROR_NONE as i8,
            Some(_) => CancelGoal::Response::ERROR_GOAL_TERMINATED as i8,
            None => CancelGoal::Response::ERROR_UNKNOWN_GOAL_ID as i8,
        };
        CancelGoal::Response { return_code, goals_canceling }
    }

    /// Forgets old results. Returns whether one had to go that nobody had fetched.
    pub fn expire(&mut self) -> bool {
        self.goals.retain(|goal| goal.result.as_ref().is_none_or(|(_, ended)| ended.elapsed() < RESULT_LIFETIME));
        let mut has_lost_one = false;
        loop {
            let ((results, weight), fetched) =
                (self.count(|goal| goal.result.is_some()), self.count(|goal| goal.is_fetched).0);
            let is_heavy = results > 1 && weight > MOST_WEIGHT;
            let drops_fetched = fetched > if is_heavy { 0 } else { MOST_FETCHED };
            if !drops_fetched && !is_heavy && results - fetched <= MOST_UNFETCHED {
                return has_lost_one;
            }
            let oldest = self.goals.iter().position(|goal| goal.result.is_some() && goal.is_fetched == drops_fetched);
            self.goals.remove(oldest.unwrap_or(0));
            has_lost_one |= !drops_fetched;
        }
    }

    /// How many goals are of a kind, and their weight.
    fn count(&self, is_meant: impl Fn(&&Goal<T>) -> bool) -> (usize, usize) {
        self.goals.iter().filter(is_meant).fold((0, 0), |(count, weight), goal| (count + 1, weight + goal.weight))
    }

    pub fn announce(&self) {
        let status_list = self.goals.iter().map(|goal| goal.status.clone()).collect();
        // Results do not depend on this topic, and the next change repeats all of it.
        let _ = self.statuses.publish(&GoalStatusArray { status_list });
    }

    fn find(&mut self, id: &UUID) -> Option<&mut Goal<T>> {
        self.goals.iter_mut().find(|goal| goal.status.goal_info.goal_id == *id)
    }
}

impl<T: Outcome> Goal<T> {
    fn answer(&mut self) {
        let Some((result, _)) = &self.result else { return };
        for request in self.waiting.drain(..) {
            reply(request, T::response(result.as_ref(), self.status.status));
            self.is_fetched = true;
        }
    }
}
