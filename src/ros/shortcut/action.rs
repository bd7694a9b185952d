//! Nav2's `SmoothPath` action. Goals have a thread of their own, so they never delay the topics.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use r2r::action_msgs::msg::GoalInfo;
use r2r::action_msgs::srv::CancelGoal;
use r2r::builtin_interfaces::msg::Duration as DurationMessage;
use r2r::nav2_msgs::action::SmoothPath::{FeedbackMessage, GetResult, Goal, Result as Smoothed, SendGoal};
use r2r::unique_identifier_msgs::msg::UUID;
use r2r::{QosProfile, ServiceRequest};
use tokio::task::{JoinHandle, spawn_blocking};

use super::costmap::{CostmapChoice, CostmapService};
use super::diagnostics::Tally;
use super::settings::ShortcutSettings;
use super::worker::Shared;
use crate::error::{Error, Status};
use crate::request::Options;
use crate::ros::convert;
use crate::ros::support::{Goals, LATCHED, Node, Outcome, Refusal, Requests, lock, reply};
use crate::state::{Answer, Task, ViaPoints};
use crate::steady::Steady;

/// The costmap has the goal's time budget to arrive, but no longer than this.
const LONGEST_FETCH: Duration = Duration::from_secs(2);

/// Nav2's error codes. Humble's message has none, so they cannot be taken from there.
const INVALID_SMOOTHER: u16 = 501;
const IN_COLLISION: u16 = 503;
const FAILED_TO_SMOOTH: u16 = 504;
const INVALID_PATH: u16 = 505;

pub struct SmoothPathServer {
    goal_requests: Requests<SendGoal::Service>,
    result_requests: Requests<GetResult::Service>,
    cancel_requests: Requests<CancelGoal::Service>,
    goals: Arc<Mutex<Goals<Answer>>>,
    /// No longer than the goals that `goals` has accepted.
    queue: mpsc::Sender<Accepted>,
    thread: JoinHandle<()>,
    costmaps: CostmapChoice,
    tally: Tally,
}

/// A goal that waits its turn. It holds no map.
struct Accepted {
    id: UUID,
    since: Instant,
    is_cancelled: Arc<AtomicBool>,
    task: Task,
    costmap: Option<CostmapService>,
    /// What is wrong with its own fields.
    fault: Option<Error>,
}

impl SmoothPathServer {
    pub fn new(node: &mut Node<ShortcutSettings>, shared: Arc<Shared>, tally: Tally) -> Result<Self> {
        let name = |part| format!("~/smooth_path/_action/{part}");
        // There is no feedback, but clients wait for its topic. The node keeps the publisher alive.
        node.ros.create_publisher::<FeedbackMessage>(&name("feedback"), QosProfile::default())?;
        let goals = Arc::new(Mutex::new(Goals::new(node.ros.create_publisher(&name("status"), LATCHED)?)));
        let ((queue, accepted), finished, log) = (mpsc::channel::<Accepted>(), Arc::clone(&goals), node.log.clone());
        let work = move || {
            let mut steady = Steady::default();
            for goal in accepted {
                let answer = goal.answer(&shared, &mut steady);
                if let Err(error) = &answer.outcome {
                    log.throttled(true, format_args!("cannot smooth the path: {error}"));
                }
                lock(&finished).finish(&goal.id, answer);
            }
        };
        let map_topic = node.resolve("map")?;
        Ok(Self {
            goal_requests: node.serve(&name("send_goal"))?,
            result_requests: node.serve(&name("get_result"))?,
            cancel_requests: node.serve(&name("cancel_goal"))?,
            goals,
            queue,
            thread: spawn_blocking(work),
            costmaps: CostmapChoice::new(&mut node.ros, &map_topic)?,
            tally,
        })
    }

    pub fn poll(&mut self, node: &mut Node<ShortcutSettings>, via_points: &Arc<ViaPoints>) -> Result<()> {
        let service = node.settings().wiring.costmap_service.clone();
        let costmap = self.costmaps.service(&mut node.ros, service.as_deref()).cloned();
        while let Some(request) = self.goal_requests.take() {
            self.accept(request, node, via_points, costmap.clone());
        }
        while let Some(request) = self.cancel_requests.take() {
            let mut goals = lock(&self.goals);
            let response = goals.cancel(&request.message.goal_info);
            reply(request, response);
            goals.announce();
        }
        while let Some(request) = self.result_requests.take() {
            lock(&self.goals).fetch(&request.message.goal_id.clone(), request);
        }
        // Tidying can wait if a result is being sent; receiving cannot.
        if self.goals.try_lock().is_ok_and(|mut goals| goals.expire()) {
            self.tally.note_overflow("too many results were not fetched, and the oldest were dropped", Instant::now());
        }
        ensure!(!self.thread.is_finished(), "the action's thread has stopped");
        Ok(())
    }

    fn accept(
        &self,
        mut request: ServiceRequest<SendGoal::Service>,
        node: &Node<ShortcutSettings>,
        via: &Arc<ViaPoints>,
        costmap: Option<CostmapService>,
    ) {
        let (SendGoal::Request { goal_id: id, goal }, since) = (std::mem::take(&mut request.message), Instant::now());
        let stamp = node.clock.stamp();
        let info = GoalInfo { goal_id: id.clone(), stamp: stamp.clone() };
        let verdict = lock(&self.goals).accept(info, goal.path.poses.len());
        // Nav2 gives up on a server that takes over 20 ms to say this.
        reply(request, SendGoal::Response { accepted: verdict.is_ok(), stamp });
        let is_cancelled = match verdict {
            Ok(flag) => flag,
            Err(Refusal::IdTaken) => return,
            Err(Refusal::QueueFull) => {
                return self.tally.note_overflow("too many goals wait, so one was rejected", since);
            }
        };
        lock(&self.goals).announce();

        let options = options_for(&goal, &node.settings().options);
        let (fault, task) = (options.as_ref().err().cloned(), node.settings().task(convert::plan(&goal.path), via));
        let task = Task { options: Arc::new(options.unwrap_or_default()), ..task };
        // This fails only if the action's thread has died, which `poll` reports.
        let _ = self.queue.send(Accepted { id, since, is_cancelled, task, costmap, fault });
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
    let time_budget = if allowed > 0.0 { Some(allowed) } else { parameters.time_budget };
    Ok(Options { strategy, time_budget, ..parameters.clone() })
}

impl Accepted {
    /// Time spent waiting in the queue counts against the budget.
    fn answer(&self, shared: &Shared, steady: &mut Steady) -> Answer {
        let budget = self.task.options.time_budget.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let budget = budget.filter(|time| !time.is_zero());
        let is_cancelled = || self.is_cancelled.load(Ordering::Relaxed);
        let deadline = self.since + budget.map_or(LONGEST_FETCH, |budget| budget.min(LONGEST_FETCH));
        let fetched = self.costmap.as_ref().map(|costmap| costmap.fetch(deadline, is_cancelled));

        let state = shared.caught_up();
        let map = fetched.as_ref().map_or_else(|| state.world().maps.get(), Result::as_ref);
        let errand = state.world().errand_on(map, state.world().facing(self.task.clone(), Instant::now()));
        drop(state);
        let is_over = || is_cancelled() || budget.is_some_and(|budget| self.since.elapsed() >= budget);
        let answer = match self.fault.clone() {
            Some(fault) => errand.refuse(fault),
            None => errand.run_with(&is_over, |grid, request| steady.route(grid, request)),
        };
        Answer { took: self.since.elapsed(), ..answer }
    }
}

impl Outcome for Answer {
    type GetResult = GetResult::Service;

    fn has_succeeded(&self) -> bool {
        self.outcome.is_ok()
    }

    fn response(answer: Option<&Self>, status: i8) -> GetResult::Response {
        GetResult::Response { status, result: answer.map(result).unwrap_or_default() }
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
    result.was_completed = answer.outcome.as_ref().is_ok_and(|route| route.status == Status::Ok);
    result
}

fn duration_message(duration: Duration) -> DurationMessage {
    DurationMessage { sec: duration.as_secs() as i32, nanosec: duration.subsec_nanos() }
}
