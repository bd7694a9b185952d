//! The `shortcut` node. This thread only receives and converts; the workers decide and publish.

#[cfg(feature = "nav2")]
mod action;
#[cfg(feature = "nav2")]
mod costmap;
mod diagnostics;
mod outputs;
mod settings;
mod worker;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::QosProfile;
use r2r::geometry_msgs::msg::PoseArray;
use r2r::map_msgs::msg::OccupancyGridUpdate;
use r2r::nav_msgs::msg::{OccupancyGrid, Path};
use r2r::tf2_msgs::msg::TFMessage;

use super::convert;
use super::support::{AnyPublisher, Behaviour, Heard, Inbox, LONGEST_WAIT, Node};
use crate::state::{Arrival, Event, ViaPoints};
use diagnostics::Diagnostics;
use outputs::Outputs;
use settings::ShortcutSettings;
use worker::Workers;

pub struct Shortcut {
    /// First, so that it is dropped first: that withdraws the route.
    workers: Workers,
    maps: AnyPublisher<OccupancyGrid>,
    patches: Inbox<OccupancyGridUpdate>,
    plans: AnyPublisher<Path>,
    via_messages: AnyPublisher<PoseArray>,
    via_points: Arc<ViaPoints>,
    /// The static ones, then the others.
    transforms: [Inbox<TFMessage>; 2],
    robot_frame: Option<String>,
    diagnostics: Diagnostics,
    #[cfg(feature = "nav2")]
    action: action::SmoothPathServer,
}

impl Behaviour for Shortcut {
    const NAME: &str = "shortcut";
    type Settings = ShortcutSettings;

    fn start(node: &mut Node<ShortcutSettings>) -> Result<Self> {
        let queue = |depth| QosProfile::default().keep_last(depth);
        let diagnostics = Diagnostics::new(node)?;
        let workers =
            Workers::start(Outputs::new(&mut node.ros, node.log.clone(), diagnostics.tally())?, diagnostics.tally());
        let robot_frame = node.settings().wiring.robot_frame.clone();
        workers.send(Event::RobotFrame(robot_frame.clone()), Arrival::live(Instant::now(), node.clock.now()));
        #[cfg(not(feature = "nav2"))]
        node.log
            .info("built without nav2_msgs, so there is no SmoothPath action. Install it and build again to get one");
        Ok(Self {
            #[cfg(feature = "nav2")]
            action: action::SmoothPathServer::new(node, Arc::clone(&workers.shared), diagnostics.tally())?,
            workers,
            diagnostics,
            maps: AnyPublisher::new(node, "map")?,
            patches: node.subscribe("map_updates", queue(1000))?,
            plans: AnyPublisher::new(node, "plan")?,
            via_messages: AnyPublisher::new(node, "via_points")?,
            via_points: Arc::default(),
            transforms: [
                node.subscribe("/tf_static", queue(100).transient_local())?,
                node.subscribe("/tf", queue(100))?,
            ],
            robot_frame,
        })
    }

    fn poll(&mut self, node: &mut Node<ShortcutSettings>) -> Result<Duration> {
        let live = Arrival::live(Instant::now(), node.clock.now());
        if self.robot_frame != node.settings().wiring.robot_frame {
            self.robot_frame.clone_from(&node.settings().wiring.robot_frame);
            self.workers.send(Event::RobotFrame(self.robot_frame.clone()), live);
        }
        // What arrives together is passed on in the order that gives a plan its best chance.
        self.receive_world(node, live);
        self.receive_plans(node, live);
        #[cfg(feature = "nav2")]
        self.action.poll(node, &self.via_points)?;

        self.workers.check()?;
        let held = [self.maps.deadline(), self.plans.deadline(), self.via_messages.deadline()];
        let soonest = held.into_iter().flatten().fold(self.diagnostics.poll(node, live.real), Instant::min);
        Ok(LONGEST_WAIT.min(soonest - live.real))
    }
}

impl Shortcut {
    fn receive_world(&mut self, node: &Node<ShortcutSettings>, live: Arrival) {
        // A map that is being held back must not land on top of a patch that came after it.
        let patch = self.patches.take();
        while let Some(heard) = self.maps.take(node, patch.is_some()) {
            self.diagnostics.note_map(live.ros);
            let (arrival, stamp) = (arrival(&heard, live), convert::stamp(&heard.message.header));
            self.workers.send(Event::Map(stamp, convert::map(heard.message)), arrival);
        }
        if let Some(patch) = patch {
            self.diagnostics.note_patch(live.ros);
            self.workers.send(Event::Patch(convert::patch(patch)), live);
        }
        for (inbox, is_static) in self.transforms.iter_mut().zip([true, false]) {
            if let Some(message) = inbox.take() {
                self.workers.send(Event::Transforms(convert::links(&message, is_static)), live);
            }
        }
    }

    fn receive_plans(&mut self, node: &Node<ShortcutSettings>, live: Arrival) {
        let plans: Vec<_> = std::iter::from_fn(|| self.plans.take(node, false)).collect();
        while let Some(heard) = self.via_messages.take(node, !plans.is_empty()) {
            self.via_points = Arc::new(convert::via_points(heard.message));
        }
        for heard in plans {
            self.diagnostics.note_plan();
            let task = node.settings().task(convert::plan(&heard.message), &self.via_points);
            self.workers.send(Event::Plan(task), arrival(&heard, live));
        }
    }
}

fn arrival<T>(heard: &Heard<T>, live: Arrival) -> Arrival {
    Arrival { is_history: heard.is_history, has_rivals: heard.has_rivals, ..live }
}
