//! Keeps the simulation away from a real robot: a first try must not drive a real mower.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::ros::support::{Node, Settings};

/// Time for the rest of the graph to be discovered before anything is published.
const LISTENING: Duration = Duration::from_secs(2);
const BETWEEN_CHECKS: Duration = Duration::from_millis(250);
/// Publishers and their names are discovered piecemeal, so one may look like a stranger for a moment. Nothing
/// is published meanwhile.
const SETTLING: Duration = Duration::from_secs(1);

pub struct Guard {
    started: Instant,
    next_check: Instant,
    suspicious_since: Option<Instant>,
    is_clear: bool,
    has_been_clear: bool,
    /// Whether this node is the simulated robot, which tolerates no other, simulated or not.
    is_the_robot: bool,
}

impl Guard {
    pub fn new(is_the_robot: bool) -> Self {
        let now = Instant::now();
        Self {
            started: now,
            next_check: now,
            suspicious_since: None,
            is_clear: false,
            has_been_clear: false,
            is_the_robot,
        }
    }

    /// Whether it is safe to publish yet. It fails if a robot is found, however late.
    pub fn is_clear(&mut self, node: &Node<impl Settings>) -> Result<bool> {
        let now = Instant::now();
        if now >= self.next_check {
            self.next_check = now + BETWEEN_CHECKS;
            match self.stranger(node)? {
                None => (self.suspicious_since, self.is_clear) = (None, now - self.started >= LISTENING),
                Some((topic, name)) if now - *self.suspicious_since.get_or_insert(now) >= SETTLING => bail!(
                    "{name} already publishes {topic}, so this may be a real robot and the simulation will not run. \
                     Launch with sim:=false, or use another ROS_DOMAIN_ID"
                ),
                Some(_) => self.is_clear = false,
            }
            self.has_been_clear |= self.is_clear;
        }
        Ok(self.is_clear)
    }

    /// A topic and its publisher, if something other than the simulated robot gives a map or odometry.
    fn stranger(&self, node: &Node<impl Settings>) -> Result<Option<(String, String)>> {
        let publishers = |topic: &str| -> Result<Vec<_>> {
            let found = node.ros.get_publishers_info_by_topic(topic, false)?;
            Ok(found.into_iter().map(|publisher| (publisher.node_namespace, publisher.node_name)).collect())
        };
        let (ours, namespace) = ([node.resolve("map")?, node.resolve("odom")?], node.ros.namespace()?);
        // The simulated robot is known by its marker. It counts once, as a second one may have the same name.
        let robot = if self.is_the_robot {
            self.has_been_clear.then_some((namespace.clone(), node.ros.name()?))
        } else {
            publishers(&node.resolve("mower")?)?.pop()
        };

        for (topic, types) in node.ros.get_topic_names_and_types()? {
            if !ours.contains(&topic) && !types.iter().any(|name| name == "nav_msgs/msg/Odometry") {
                continue;
            }
            let mut found = publishers(&topic)?;
            if let Some(own) = found.iter().position(|publisher| Some(publisher) == robot.as_ref()) {
                found.swap_remove(own);
            }
            // Odometry under any other name counts too, unless it is that of another simulation.
            if !ours.contains(&topic) {
                let marker_of = |namespace: &str| format!("{}/mower", namespace.trim_end_matches('/'));
                found
                    .retain(|publisher| !publishers(&marker_of(&publisher.0)).is_ok_and(|all| all.contains(publisher)));
            }
            if let Some((theirs, name)) = found.pop() {
                return Ok(Some((topic, format!("{}/{name}", theirs.trim_end_matches('/')))));
            }
        }
        Ok(None)
    }
}
