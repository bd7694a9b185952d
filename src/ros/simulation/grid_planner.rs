//! The `grid_planner` node: the map, the lawn and where the mower rests in, the next `plan` of its job out.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use r2r::geometry_msgs::msg::PoseStamped;
use r2r::nav_msgs::msg::{OccupancyGrid, Path};
use r2r::std_msgs::msg::Header;
use r2r::{Publisher, QosProfile};

use super::guard::Guard;
use super::{MAP_FRAME, in_space, on_the_ground};
use crate::geometry::{Polygon, Pose};
use crate::map::Grid;
use crate::ros::convert;
use crate::ros::support::{Behaviour, Inbox, LATCHED, LONGEST_WAIT, Node};
use crate::setting::settings;
use crate::sim::{Chassis, Pilot};

settings! {
    pub struct PlannerSettings {
        /// Mow the lawn and go home, unless somebody gives a goal.
        tour: bool = true, "BOOL", None;
        /// Plan for the rectangular mower, and not the round one.
        rectangular: bool = true, "BOOL", None;
    }
}

pub struct GridPlanner {
    pilot: Pilot,
    guard: Guard,
    maps: Inbox<OccupancyGrid>,
    outlines: Inbox<Path>,
    rests: Inbox<PoseStamped>,
    goals: Inbox<PoseStamped>,
    /// Made with the first plan, so that nothing is even advertised beside a real robot.
    plans: Option<Publisher<Path>>,
    grid: Option<Arc<Grid>>,
    lawn: Option<Polygon>,
    /// Where the mower stands, if it is done with the last plan.
    rest: Option<Pose>,
    /// The last plan's stamp.
    planned: Option<Duration>,
    needs_stop: bool,
}

impl Behaviour for GridPlanner {
    const NAME: &str = "grid_planner";
    type Settings = PlannerSettings;

    fn start(node: &mut Node<PlannerSettings>) -> Result<Self> {
        Ok(Self {
            pilot: Pilot::new(Chassis::new(node.settings().rectangular), node.settings().tour),
            guard: Guard::new(false),
            maps: node.subscribe("map", LATCHED)?,
            outlines: node.subscribe("lawn_outline", LATCHED)?,
            rests: node.subscribe("resting", LATCHED)?,
            goals: node.subscribe("goal_pose", QosProfile::default())?,
            plans: None,
            grid: None,
            lawn: None,
            rest: None,
            planned: None,
            needs_stop: false,
        })
    }

    fn poll(&mut self, node: &mut Node<PlannerSettings>) -> Result<Duration> {
        self.receive(node);
        if !self.guard.is_clear(node)? {
            return Ok(LONGEST_WAIT);
        }
        if std::mem::take(&mut self.needs_stop) {
            self.publish(node, &[])?;
        } else if let (Some(grid), Some(lawn), Some(rest)) = (&self.grid, &self.lawn, self.rest) {
            match self.pilot.next(grid, lawn, rest) {
                Ok(None) => {}
                Ok(Some(plan)) => self.publish(node, &plan)?,
                Err(error) => node.log.throttled(true, format_args!("no plan: {error}")),
            }
        }
        Ok(LONGEST_WAIT)
    }
}

impl GridPlanner {
    fn receive(&mut self, node: &Node<PlannerSettings>) {
        if let Some(map) = self.maps.take() {
            self.grid = convert::map(map).inspect_err(|error| node.log.throttled(true, error)).ok().map(|map| map.grid);
        }
        if let Some(outline) = self.outlines.take() {
            self.lawn = Some(Polygon(convert::positions(&outline)));
        }
        let last_stamp = self.planned.as_ref().map(r2r::Clock::to_builtin_time);
        if let Some(rest) = self.rests.take().filter(|rest| last_stamp.is_none_or(|stamp| stamp == rest.header.stamp)) {
            self.rest = Some(on_the_ground(&rest.pose));
        }
        if let Some(goal) = self.goals.take() {
            self.pilot.go_to(on_the_ground(&goal.pose));
            self.needs_stop = self.planned.is_some() && self.rest.is_none();
        }
    }

    fn publish(&mut self, node: &mut Node<PlannerSettings>, plan: &[Pose]) -> Result<()> {
        // The mower tells plans apart by their stamps, so each has its own even if the clock stands still.
        let time = node.clock.now().max(self.planned.unwrap_or_default() + Duration::from_nanos(1));
        (self.planned, self.rest) = (Some(time), None);
        let header = Header { stamp: r2r::Clock::to_builtin_time(&time), frame_id: MAP_FRAME.to_owned() };
        let plans =
            if let Some(plans) = self.plans.take() { plans } else { node.ros.create_publisher("plan", LATCHED)? };
        Ok(self.plans.insert(plans).publish(&convert::path_message(&header, plan.iter().copied().map(in_space)))?)
    }
}
