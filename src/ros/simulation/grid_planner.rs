//! The `grid_planner` node: the map, the mower's position and a goal in, a zigzag `plan` out.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use futures::FutureExt;
use futures::future::LocalBoxFuture;
use glam::{DQuat, DVec2, DVec3};
use r2r::geometry_msgs::msg::{PoseStamped, Quaternion};
use r2r::nav_msgs::msg::{OccupancyGrid, Odometry, Path};
use r2r::std_msgs::msg::Header;
use r2r::{Publisher, QosProfile};
use serde::{Deserialize, Serialize};

use super::MAP_FRAME;
use super::guard::Guard;
use super::stripe_mode::StripeMode;
use crate::geometry::Pose;
use crate::map::Grid;
use crate::ros::convert;
use crate::ros::support::{Behaviour, Inbox, LATCHED, LONGEST_WAIT, Node, Settings};
use crate::setting::{Parameter, Table, settings};
use crate::sim::{Chassis, Order, Pilot};

/// How long the `shortcut` node has to confirm a change of `max_deviation`.
const SWITCH_TIMEOUT: Duration = Duration::from_secs(5);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);

settings! {
    #[derive(Serialize, Deserialize)]
    pub struct PlannerSettings {
        /// Which goals the tour picks.
        seed: u32 = 1, "N", Some((0.0, u32::MAX as f64));
        /// Tour the lawn until somebody gives a goal.
        tour: bool = true, "BOOL", None;
        /// Plan for the rectangular mower: give every pose a heading, and back out of the dock.
        rectangular: bool = false, "BOOL", None;
    }
}

impl Settings for PlannerSettings {
    const TABLES: &[&[Parameter]] = &[Self::PARAMETERS];
    const ARE_LIVE: bool = false;
}

/// A plan that waits for `max_deviation` to suit it.
struct Pending {
    order: Order,
    switch: LocalBoxFuture<'static, Result<()>>,
    since: Instant,
}

pub struct GridPlanner {
    pilot: Pilot,
    guard: Guard,
    maps: Inbox<OccupancyGrid>,
    odometry: Inbox<Odometry>,
    goals: Inbox<PoseStamped>,
    /// Made with the first plan, so that nothing is even advertised beside a real robot.
    plans: Option<Publisher<Path>>,
    stripe_mode: Rc<StripeMode>,
    grid: Option<Arc<Grid>>,
    goal_orientation: Option<Quaternion>,
    pending: Option<Pending>,
    needs_stop: bool,
    paused_until: Instant,
}

impl Behaviour for GridPlanner {
    const NAME: &str = "grid_planner";
    type Settings = PlannerSettings;

    fn start(node: &mut Node<PlannerSettings>) -> Result<Self> {
        Ok(Self {
            pilot: Pilot::new(
                node.settings().tour.then_some(node.settings().seed.into()),
                Chassis::new(node.settings().rectangular),
            ),
            guard: Guard::new(false),
            maps: node.subscribe("map", LATCHED)?,
            odometry: node.subscribe("odom", QosProfile::default().keep_last(1))?,
            goals: node.subscribe("goal_pose", QosProfile::default())?,
            plans: None,
            stripe_mode: StripeMode::new(&mut node.ros)?,
            grid: None,
            goal_orientation: None,
            pending: None,
            needs_stop: false,
            paused_until: Instant::now(),
        })
    }

    fn poll(&mut self, node: &mut Node<PlannerSettings>) -> Result<Duration> {
        self.receive(node);
        let odometry = self.odometry.take();
        if !self.guard.is_clear(node)? {
            return Ok(LONGEST_WAIT);
        }
        if std::mem::take(&mut self.needs_stop) {
            self.publish(node, &[])?;
        } else if let Some(odometry) = odometry.filter(|_| Instant::now() >= self.paused_until) {
            self.plan(node, &odometry);
        }

        let Some(mut pending) = self.pending.take() else { return Ok(LONGEST_WAIT) };
        let timed_out = (pending.since.elapsed() > SWITCH_TIMEOUT).then(|| Err(anyhow!("it did not answer")));
        match (&mut pending.switch).now_or_never().or(timed_out) {
            None => self.pending = Some(pending),
            Some(switched) => {
                if let Err(error) = switched {
                    node.log.throttled(true, format_args!("cannot set the shortcut node's max_deviation: {error}"));
                }
                self.publish(node, &pending.order.plan)?;
            }
        }
        Ok(LONGEST_WAIT)
    }
}

impl GridPlanner {
    fn receive(&mut self, node: &Node<PlannerSettings>) {
        let (map, goal) = (self.maps.take(), self.goals.take());
        if map.is_some() || goal.is_some() {
            self.needs_stop |= self.pilot.interrupt();
            self.pending = None;
        }
        if let Some(map) = map {
            self.grid = convert::map(map).inspect_err(|error| node.log.throttled(true, error)).ok().map(|map| map.grid);
        }
        if let Some(goal) = goal {
            self.pilot.go_to(convert::vector(&goal.pose.position).truncate());
            self.goal_orientation = Some(goal.pose.orientation);
        }
    }

    /// The simulated mower's `odom` frame never drifts from `map`, so its odometry is its place on the map.
    fn plan(&mut self, node: &Node<PlannerSettings>, odometry: &Odometry) {
        let twist = &odometry.twist.twist;
        let Some(grid) = self.grid.as_ref().filter(|_| twist.linear.x == 0.0 && twist.angular.z == 0.0) else {
            return;
        };
        let (position, turn) = convert::pose(&odometry.pose.pose);
        match self.pilot.at_rest(grid, Pose { point: position.truncate(), heading: (turn * DVec3::X).truncate() }) {
            Ok(None) => {}
            Ok(Some(order)) => {
                let switch = Rc::clone(&self.stripe_mode).switch(order.is_striped);
                self.pending = Some(Pending { order, switch, since: Instant::now() });
            }
            Err(error) => {
                node.log.throttled(true, format_args!("no plan: {error}"));
                self.paused_until = Instant::now() + PAUSE_AFTER_FAILURE;
            }
        }
    }

    fn publish(&mut self, node: &mut Node<PlannerSettings>, plan: &[(DVec2, f64)]) -> Result<()> {
        let header = Header { stamp: node.clock.stamp(), frame_id: MAP_FRAME.to_owned() };
        let mut path = convert::path_message(
            &header,
            plan.iter().map(|&(position, yaw)| (position.extend(0.0), DQuat::from_rotation_z(yaw))),
        );
        if let Some((goal, orientation)) = path.poses.last_mut().zip(self.goal_orientation.clone()) {
            goal.pose.orientation = orientation;
        }
        let plans =
            if let Some(plans) = self.plans.take() { plans } else { node.ros.create_publisher("plan", LATCHED)? };
        Ok(self.plans.insert(plans).publish(&path)?)
    }
}
