//! The `shortcut` node. This thread only receives and converts; a worker decides and publishes.

mod any_publisher;
mod diagnostics;
#[cfg(feature = "nav2")]
mod goals;
mod settings;
#[cfg(feature = "nav2")]
mod smooth_path;
mod worker;

use std::time::{Duration, Instant};

use anyhow::Result;
use r2r::QosProfile;
use r2r::map_msgs::msg::OccupancyGridUpdate;
use r2r::nav_msgs::msg::{OccupancyGrid, Path};
use r2r::tf2_msgs::msg::TFMessage;

use super::convert;
use super::node::{Behaviour, Inbox, LONGEST_WAIT, Node};
use crate::Options;
use crate::state::Event;
use any_publisher::AnyPublisher;
use diagnostics::Diagnostics;
use worker::Worker;

pub struct Shortcut {
    maps: AnyPublisher<OccupancyGrid>,
    patches: Inbox<OccupancyGridUpdate>,
    plans: AnyPublisher<Path>,
    transforms: [Inbox<TFMessage>; 2],
    worker: Worker,
    diagnostics: Diagnostics,
    #[cfg(feature = "nav2")]
    action: smooth_path::SmoothPathServer,
}

impl Behaviour for Shortcut {
    const NAME: &str = "shortcut";
    type Settings = Options;

    fn start(node: &mut Node<Options>) -> Result<Self> {
        let queue = |depth| QosProfile::default().keep_last(depth);
        let diagnostics = Diagnostics::new(node)?;
        Ok(Self {
            worker: Worker::start(node, diagnostics.tally())?,
            diagnostics,
            maps: AnyPublisher::new(node, "map")?,
            patches: node.subscribe("map_updates", queue(1000))?,
            plans: AnyPublisher::new(node, "plan")?,
            transforms: [
                node.subscribe("/tf_static", queue(100).transient_local())?,
                node.subscribe("/tf", queue(100))?,
            ],
            #[cfg(feature = "nav2")]
            action: smooth_path::SmoothPathServer::new(node)?,
        })
    }

    fn poll(&mut self, node: &mut Node<Options>) -> Result<Duration> {
        // What arrives together is passed on in the order that gives a plan its best chance.
        let (now, patch) = (Instant::now(), self.patches.take());
        // A map that is being held back must not land on top of a patch that came after it.
        while let Some(map) = self.maps.take(now).or_else(|| patch.as_ref().and_then(|_| self.maps.take_held())) {
            self.diagnostics.note_map(node.clock.now());
            self.worker.send(Event::Map(convert::map(map)));
        }
        if let Some(patch) = patch {
            self.diagnostics.note_patch(node.clock.now());
            self.worker.send(Event::Patch(convert::patch(patch)));
        }
        for message in self.transforms.iter_mut().filter_map(Inbox::take) {
            self.worker.send(Event::Transforms(message.transforms.into_iter().map(convert::link).collect()));
        }
        while let Some(plan) = self.plans.take(now) {
            self.worker.send(Event::Plan(convert::plan(plan), node.settings().clone()));
        }
        #[cfg(feature = "nav2")]
        self.action.poll(node, &self.worker)?;

        self.worker.check()?;
        let deadlines = [self.maps.deadline(), self.plans.deadline(), Some(self.diagnostics.poll(node, now))];
        Ok(deadlines.into_iter().flatten().min().map_or(LONGEST_WAIT, |soonest| soonest - now))
    }
}
