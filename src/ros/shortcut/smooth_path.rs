//! Nav2's `SmoothPath` action. Goals are thinned on a thread of their own, so they never delay the topics.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use r2r::action_msgs::msg::GoalInfo;
use r2r::action_msgs::srv::CancelGoal;
use r2r::builtin_interfaces::msg::Duration as DurationMessage;
use r2r::nav2_msgs::action::SmoothPath::{FeedbackMessage, GetResult, Goal, Result as Smoothed, SendGoal};
use r2r::unique_identifier_msgs::msg::UUID;
use r2r::{QosProfile, ServiceRequest};
use tokio::task::{JoinHandle, spawn_blocking};

use super::goals::Goals;
use super::worker::Worker;
use crate::ros::convert;
use crate::ros::node::{LATCHED, Log, Node, Requests, reply};
use crate::state::{Answer, Header, Located, Plan};
use crate::thin::thin_until;
use crate::{Error, Options, Status};

/// Nav2's error codes. Humble's message has none, so they cannot be taken from there.
const INVALID_SMOOTHER: u16 = 501;
const IN_COLLISION: u16 = 503;
const FAILED_TO_SMOOTH: u16 = 504;
const INVALID_PATH: u16 = 505;

pub struct SmoothPathServer {
    goal_requests: Requests<SendGoal::Service>,
    result_requests: Requests<GetResult::Service>,
    cancel_requests: Requests<CancelGoal::Service>,
    goals: Arc<Mutex<Goals>>,
    jobs: mpsc::Sender<Job>,
    thread: JoinHandle<()>,
}

struct Job {
    id: UUID,
    accepted: Instant,
    is_cancelled: Arc<AtomicBool>,
    plan: Plan,
    header: Header,
    inputs: Result<(Options, Located), Error>,
}

impl SmoothPathServer {
    pub fn new(node: &mut Node<Options>) -> Result<Self> {
        let name = |part| format!("~/smooth_path/_action/{part}");
        // There is no feedback, but clients wait for its topic. The node keeps the publisher alive.
        node.ros.create_publisher::<FeedbackMessage>(&name("feedback"), QosProfile::default())?;
        let goals = Arc::new(Mutex::new(Goals::new(node.ros.create_publisher(&name("status"), LATCHED)?)));
        let ((jobs, queue), shared, log) = (mpsc::channel::<Job>(), Arc::clone(&goals), node.log.clone());
        Ok(Self {
            goal_requests: node.serve(&name("send_goal"))?,
            result_requests: node.serve(&name("get_result"))?,
            cancel_requests: node.serve(&name("cancel_goal"))?,
            goals,
            jobs,
            thread: spawn_blocking(move || queue.iter().for_each(|job| job.run(&shared, &log))),
        })
    }

    pub fn poll(&mut self, node: &Node<Options>, worker: &Worker) -> Result<()> {
        while let Some(request) = self.goal_requests.take() {
            self.accept(request, node, worker);
        }
        while let Some(request) = self.cancel_requests.take() {
            let mut goals = lock(&self.goals);
            let response = goals.cancel(&request.message.goal_info);
            reply(request, response);
            goals.announce();
        }
        while let Some(request) = self.result_requests.take() {
            lock(&self.goals).fetch(request);
        }
        // Tidying can wait if a result is being sent; receiving cannot.
        if let Ok(mut goals) = self.goals.try_lock() {
            goals.expire();
        }
        ensure!(!self.thread.is_finished(), "the action's thread has stopped");
        Ok(())
    }

    fn accept(&self, mut request: ServiceRequest<SendGoal::Service>, node: &Node<Options>, worker: &Worker) {
        let (SendGoal::Request { goal_id: id, goal }, accepted) =
            (std::mem::take(&mut request.message), Instant::now());
        let stamp = node.clock.stamp();
        let is_cancelled = lock(&self.goals).accept(GoalInfo { goal_id: id.clone(), stamp: stamp.clone() });
        // Nav2 gives up on a server that takes over 20 ms to say this.
        reply(request, SendGoal::Response { accepted: is_cancelled.is_some(), stamp });
        let Some(is_cancelled) = is_cancelled else { return };
        lock(&self.goals).announce();

        let (options, plan, jobs) = (options_for(&goal, node.settings()), convert::plan(goal.path), self.jobs.clone());
        worker.visit(move |world| {
            let inputs = options.and_then(|options| Ok((options, world.locate(&plan)?)));
            // This fails only if the action's thread has died, which `poll` reports.
            let _ = jobs.send(Job { id, accepted, is_cancelled, header: world.header_for(&plan), plan, inputs });
        });
    }
}

impl Drop for SmoothPathServer {
    /// Ends any search in progress.
    fn drop(&mut self) {
        lock(&self.goals).cancel(&GoalInfo::default());
    }
}

fn options_for(goal: &Goal, parameters: &Options) -> Result<Options, Error> {
    let strategy = if goal.smoother_id.is_empty() { parameters.strategy } else { goal.smoother_id.parse()? };
    let allowed = f64::from(goal.max_smoothing_duration.sec) + f64::from(goal.max_smoothing_duration.nanosec) * 1e-9;
    let time_budget = if allowed > 0.0 { allowed } else { parameters.time_budget };
    Ok(Options { strategy, time_budget, ..parameters.clone() })
}

impl Job {
    fn run(self, goals: &Mutex<Goals>, log: &Log) {
        let outcome = self.inputs.and_then(|(options, located)| {
            // Time spent waiting in the queue counts.
            let is_late = || options.time_budget > 0.0 && self.accepted.elapsed().as_secs_f64() >= options.time_budget;
            let interrupted = || self.is_cancelled.load(Ordering::Relaxed) || is_late();
            thin_until(&located.grid, &located.positions, &options, &interrupted)
        });
        if let Err(error) = &outcome {
            log.throttled(true, format_args!("cannot smooth the path: {error}"));
        }
        let answer = Answer { plan: Arc::new(self.plan), header: self.header, outcome, took: self.accepted.elapsed() };
        let result = result(&answer);
        lock(goals).finish(&self.id, result, answer.outcome.is_ok());
    }
}

fn result(answer: &Answer) -> Smoothed {
    let with_error = answer.outcome.as_ref().err().and_then(|error| {
        let code = match error.status() {
            Status::InvalidOptions => INVALID_SMOOTHER,
            Status::Blocked => IN_COLLISION,
            Status::EmptyPlan | Status::InvalidPlan | Status::OffMap => INVALID_PATH,
            _ => FAILED_TO_SMOOTH,
        };
        // Going through serde drops the fields that this distribution's message does not have.
        serde_json::from_value(serde_json::json!({"error_code": code, "error_msg": error.to_string()})).ok()
    });
    let mut result: Smoothed = with_error.unwrap_or_default();
    result.path = convert::path_message(&convert::header_message(&answer.header), answer.dense());
    result.smoothing_duration = duration_message(answer.took);
    result.was_completed = answer.outcome.as_ref().is_ok_and(|thinned| thinned.status == Status::Ok);
    result
}

fn duration_message(duration: Duration) -> DurationMessage {
    DurationMessage { sec: duration.as_secs() as i32, nanosec: duration.subsec_nanos() }
}

fn lock(goals: &Mutex<Goals>) -> MutexGuard<'_, Goals> {
    goals.lock().unwrap_or_else(PoisonError::into_inner)
}
