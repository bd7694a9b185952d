//! The ROS action protocol's side of `SmoothPath`: which goals exist, their states and their results.
//!
//! r2r's action server never lets a goal expire, so it leaks, and keeps a core busy once one is due to.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use r2r::action_msgs::msg::{GoalInfo, GoalStatus, GoalStatusArray};
use r2r::action_msgs::srv::CancelGoal;
use r2r::builtin_interfaces::msg::Time;
use r2r::nav2_msgs::action::SmoothPath::{GetResult, Result as Smoothed};
use r2r::unique_identifier_msgs::msg::UUID;
use r2r::{Publisher, ServiceRequest};

use crate::ros::node::reply;

const EXECUTING: i8 = GoalStatus::STATUS_EXECUTING as i8;
const CANCELING: i8 = GoalStatus::STATUS_CANCELING as i8;
const CANCELED: i8 = GoalStatus::STATUS_CANCELED as i8;
const SUCCEEDED: i8 = GoalStatus::STATUS_SUCCEEDED as i8;
const ABORTED: i8 = GoalStatus::STATUS_ABORTED as i8;

const RESULT_LIFETIME: Duration = Duration::from_secs(60);
const MOST_GOALS: usize = 1000;
/// Results are kept after they have been fetched, for a client that asks twice, but only this many.
const MOST_FETCHED: usize = 8;

struct Goal {
    status: GoalStatus,
    is_cancelled: Arc<AtomicBool>,
    waiting: Vec<ServiceRequest<GetResult::Service>>,
    result: Option<(Smoothed, Instant)>,
    is_fetched: bool,
}

pub struct Goals {
    goals: VecDeque<Goal>,
    statuses: Publisher<GoalStatusArray>,
}

impl Goals {
    pub fn new(statuses: Publisher<GoalStatusArray>) -> Self {
        Self { goals: VecDeque::new(), statuses }
    }

    /// Returns the flag that a cancellation will set, or `None` if the id is taken or too many goals are running.
    pub fn accept(&mut self, goal_info: GoalInfo) -> Option<Arc<AtomicBool>> {
        if self.find(&goal_info.goal_id).is_some() {
            return None;
        }
        if self.goals.len() == MOST_GOALS {
            self.goals.remove(self.goals.iter().position(|goal| goal.result.is_some())?);
        }
        let (status, flag) = (GoalStatus { goal_info, status: EXECUTING }, Arc::new(AtomicBool::new(false)));
        let is_cancelled = Arc::clone(&flag);
        self.goals.push_back(Goal { status, is_cancelled, waiting: vec![], result: None, is_fetched: false });
        Some(flag)
    }

    pub fn finish(&mut self, id: &UUID, result: Smoothed, has_succeeded: bool) {
        let Some(goal) = self.find(id) else { return };
        let (status, result) = match goal.status.status {
            CANCELING => (CANCELED, Smoothed::default()),
            _ => (if has_succeeded { SUCCEEDED } else { ABORTED }, result),
        };
        (goal.status.status, goal.result) = (status, Some((result, Instant::now())));
        goal.answer();
        self.announce();
    }

    pub fn fetch(&mut self, request: ServiceRequest<GetResult::Service>) {
        match self.find(&request.message.goal_id) {
            Some(goal) => {
                goal.waiting.push(request);
                goal.answer();
            }
            None => {
                reply(request, GetResult::Response { status: GoalStatus::STATUS_UNKNOWN as i8, ..Default::default() });
            }
        }
    }

    /// Cancels the goal named and all accepted by the time given; with neither, every goal.
    pub fn cancel(&mut self, wanted: &GoalInfo) -> CancelGoal::Response {
        let time = |stamp: &Time| (stamp.sec, stamp.nanosec);
        let (has_id, has_time) = (wanted.goal_id.uuid.iter().any(|&byte| byte != 0), time(&wanted.stamp) != (0, 0));
        let mut goals_canceling = Vec::new();
        for goal in self.goals.iter_mut().filter(|goal| goal.result.is_none()) {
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
            _ if !goals_canceling.is_empty() || !has_id => CancelGoal::Response::ERROR_NONE as i8,
            Some(_) => CancelGoal::Response::ERROR_GOAL_TERMINATED as i8,
            None => CancelGoal::Response::ERROR_UNKNOWN_GOAL_ID as i8,
        };
        CancelGoal::Response { return_code, goals_canceling }
    }

    pub fn expire(&mut self) {
        let mut fetched = self.goals.iter().filter(|goal| goal.is_fetched).count();
        self.goals.retain(|goal| {
            let is_surplus = goal.is_fetched && fetched > MOST_FETCHED;
            fetched -= usize::from(is_surplus);
            !is_surplus && goal.result.as_ref().is_none_or(|(_, ended)| ended.elapsed() < RESULT_LIFETIME)
        });
    }

    pub fn announce(&self) {
        let status_list = self.goals.iter().map(|goal| goal.status.clone()).collect();
        // Results do not depend on this topic, and the next change repeats all of it.
        let _ = self.statuses.publish(&GoalStatusArray { status_list });
    }

    fn find(&mut self, id: &UUID) -> Option<&mut Goal> {
        self.goals.iter_mut().find(|goal| goal.status.goal_info.goal_id == *id)
    }
}

impl Goal {
    fn answer(&mut self) {
        let Some((result, _)) = &self.result else { return };
        for request in self.waiting.drain(..) {
            reply(request, GetResult::Response { status: self.status.status, result: result.clone() });
            self.is_fetched = true;
        }
    }
}
