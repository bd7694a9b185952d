//! The node's parameters: the options, and the few that only a node has.

use std::sync::Arc;

use crate::formats::Parameters;
use crate::request::{Dock, Options};
use crate::ros::support::Settings;
use crate::setting::{Parameter, Table, settings};
use crate::state::{PlanMessage, Task, ViaPoints};

settings! {
    pub struct Wiring {
        /// The robot's tf frame, in which its progress is followed. Unset: `base_link`, once tf has it. Empty for none.
        robot_frame: Option<String> = None, "FRAME", None;
        /// A `nav2_msgs/GetCostmap` service that is asked for the map of each action goal. Unset: `X/get_costmap`, if the
        /// map's topic is `X/costmap` and that service exists. Empty for none.
        costmap_service: Option<String> = None, "SERVICE", None;
        /// The robot's pose when it is docked, as `x,y,yaw` in the map's frame. Empty for none.
        dock: String = String::new(), "X,Y,YAW", None;
    }
}

#[derive(Default)]
pub struct ShortcutSettings {
    pub options: Options,
    pub wiring: Wiring,
}

impl ShortcutSettings {
    /// A plan with the parameters as they are now.
    pub fn task(&self, plan: PlanMessage, via_points: &Arc<ViaPoints>) -> Task {
        Task {
            plan: Arc::new(plan),
            options: Arc::new(self.options.clone()),
            via_points: Arc::clone(via_points),
            dock: self.dock().unwrap_or_default(),
            ..Task::default()
        }
    }

    fn dock(&self) -> Result<Option<Dock>, String> {
        let mut parameters = Parameters::default();
        parameters.set("dock", &self.wiring.dock).map(|()| parameters.dock)
    }
}

impl Settings for ShortcutSettings {
    const TABLES: &[&[Parameter]] = &[Options::PARAMETERS, Wiring::PARAMETERS];
    const ARE_LIVE: bool = true;

    fn get(&self, name: &str) -> Option<String> {
        self.options.read(name).or_else(|| self.wiring.read(name))
    }

    fn set(&mut self, name: &str, text: &str) -> Option<Result<(), String>> {
        self.options.write(name, text).or_else(|| self.wiring.write(name, text))
    }

    fn check(&self) -> Result<(), String> {
        self.dock()?;
        self.options.validate().map_err(|error| error.to_string())
    }
}
