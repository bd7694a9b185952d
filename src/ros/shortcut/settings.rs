//! The node's parameters: the options, and the few that only a node has.

use serde::{Deserialize, Serialize};

use crate::request::Options;
use crate::ros::support::Settings;
use crate::setting::{Parameter, Table, settings};

settings! {
    #[derive(Serialize, Deserialize)]
    pub struct Wiring {
        /// The robot's tf frame. With it, only the route ahead of the robot is rechecked. Empty for none.
        robot_frame: String = String::new(), "FRAME", None;
        /// A `nav2_msgs/GetCostmap` service that is asked for the map of each action goal. Empty for none.
        costmap_service: String = String::new(), "SERVICE", None;
    }
}

#[derive(Serialize, Deserialize)]
pub struct ShortcutSettings {
    #[serde(flatten)]
    pub options: Options,
    #[serde(flatten)]
    pub wiring: Wiring,
}

impl Default for ShortcutSettings {
    fn default() -> Self {
        Self { options: Options { time_budget: 1.0, ..Options::default() }, wiring: Wiring::default() }
    }
}

impl Settings for ShortcutSettings {
    const TABLES: &[&[Parameter]] = &[Options::PARAMETERS, Wiring::PARAMETERS];
    const ARE_LIVE: bool = true;

    fn check(&self) -> Result<(), String> {
        self.options.validate().map_err(|error| error.to_string())
    }
}
