//! ROS time: the system's, or `/clock` while `use_sim_time` is set. r2r reads that parameter only once, and
//! can lose its support for it when its bindings come from a cache.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use r2r::builtin_interfaces::msg::Time;
use r2r::rosgraph_msgs::msg::Clock as Tick;
use r2r::{Node, QosProfile};

use super::Inbox;

#[derive(Default)]
pub struct Clock {
    simulated: Option<(Inbox<Tick>, Duration)>,
}

impl Clock {
    pub(super) fn poll(&mut self, ros: &mut Node, use_sim_time: bool) -> Result<()> {
        match &mut self.simulated {
            _ if !use_sim_time => self.simulated = None,
            Some((ticks, now)) => {
                while let Some(Tick { clock }) = ticks.take() {
                    *now = Duration::new(clock.sec.max(0) as u64, clock.nanosec);
                }
            }
            None => {
                let ticks = ros.subscribe("/clock", QosProfile::default().keep_last(1).best_effort())?;
                self.simulated = Some((Inbox(Box::new(ticks)), Duration::ZERO));
            }
        }
        Ok(())
    }

    pub fn is_simulated(&self) -> bool {
        self.simulated.is_some()
    }

    pub fn now(&self) -> Duration {
        self.simulated.as_ref().map_or_else(system_time, |&(_, now)| now)
    }

    pub fn stamp(&self) -> Time {
        r2r::Clock::to_builtin_time(&self.now())
    }
}

pub(super) fn system_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
