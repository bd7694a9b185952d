//! The `lawn_sim` node: the garden's map, the mower's odometry, and the mower following the route.

use std::path::Path as FilePath;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{DQuat, DVec3};
use r2r::geometry_msgs::msg::{PointStamped, Pose, Transform, TransformStamped, Vector3};
use r2r::lawnpath::msg::Route;
use r2r::nav_msgs::msg::{OccupancyGrid, Odometry, Path};
use r2r::rosgraph_msgs::msg::Clock;
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;
use r2r::visualization_msgs::msg::MarkerArray;
use r2r::{Publisher, QosProfile};
use serde::{Deserialize, Serialize};

use super::guard::Guard;
use super::{MAP_FRAME, record, scene};
use crate::formats::{GardenOptions, read_map_with};
use crate::ros::convert;
use crate::ros::support::{Behaviour, Inbox, LATCHED, LONGEST_WAIT, Node, Settings};
use crate::setting::{AMOUNT, Parameter, Table, settings};
use crate::sim::{Chassis, Garden, Lawn, TIME_STEP};

const ODOM_FRAME: &str = "odom";
const BODY_FRAME: &str = "base_link";
/// Real time between ticks. At a time scale of 1, a tick is one step.
const TICK: Duration = Duration::from_millis((TIME_STEP * 1e3) as u64);

settings! {
    #[derive(Serialize, Deserialize)]
    pub struct LawnSettings {
        /// Which garden to grow.
        seed: u32 = 1, "N", Some((0.0, u32::MAX as f64));
        /// A map file to use in place of a garden.
        map: String = String::new(), "FILE", None;
        /// Metres by which the lawns of a polygon garden are grown.
        margin: f64 = 0.05, "METRES", AMOUNT;
        /// Mark the cells near a bed 99, as a Nav2 costmap does.
        inflate: bool = false, "BOOL", None;
        /// Drop a bed on the route during the second trip.
        surprise: bool = true, "BOOL", None;
        /// Drive a 0.67 x 0.42 m mower along the route's pieces, and not a round one along its waypoints.
        rectangular: bool = false, "BOOL", None;
        /// Simulated seconds for each real one.
        time_scale: f64 = 1.0, "N", Some((0.01, 1000.0));
        /// A folder in which to keep record.json and lawn.svg.
        record: String = String::new(), "FOLDER", None;
    }
}

impl Settings for LawnSettings {
    const TABLES: &[&[Parameter]] = &[Self::PARAMETERS];
    const ARE_LIVE: bool = false;
}

pub struct LawnSim {
    lawn: Lawn,
    guard: Guard,
    plans: Inbox<Path>,
    waypoints: Inbox<Path>,
    routes: Inbox<Route>,
    clicks: Inbox<PointStamped>,
    /// Made only once the guard is satisfied.
    outputs: Option<Outputs>,
    next_tick: Instant,
    steps_owed: f64,
    elapsed: Duration,
    /// After a bed appears, time runs at its real rate until the route changes. Speeding it up would multiply
    /// the other nodes' reaction time.
    awaits_reaction: bool,
}

struct Outputs {
    map: Publisher<OccupancyGrid>,
    mower: Publisher<MarkerArray>,
    scene: Publisher<MarkerArray>,
    odometry: Publisher<Odometry>,
    transforms: Publisher<TFMessage>,
    clock: Option<Publisher<Clock>>,
}

impl Behaviour for LawnSim {
    const NAME: &str = "lawn_sim";
    type Settings = LawnSettings;

    fn start(node: &mut Node<LawnSettings>) -> Result<Self> {
        let settings = node.settings();
        let chassis = Chassis::new(settings.rectangular);
        let garden = if settings.map.is_empty() {
            Garden::seeded(settings.seed.into(), chassis)?
        } else {
            let file = read_map_with(
                &settings.map,
                &GardenOptions { margin: Some(settings.margin), ..GardenOptions::default() },
            )?;
            file.warnings.iter().for_each(|warning| node.log.warn(warning));
            Garden::on(file.grid, chassis)?
        };
        Ok(Self {
            lawn: Lawn::new(garden, chassis, settings.surprise),
            guard: Guard::new(true),
            plans: node.subscribe("plan", LATCHED.keep_last(10))?,
            waypoints: node.subscribe("waypoints", LATCHED.keep_last(10))?,
            routes: node.subscribe("shortcut/route", LATCHED.keep_last(10))?,
            clicks: node.subscribe("clicked_point", QosProfile::default())?,
            outputs: None,
            next_tick: Instant::now(),
            steps_owed: 0.0,
            elapsed: Duration::ZERO,
            awaits_reaction: false,
        })
    }

    fn poll(&mut self, node: &mut Node<LawnSettings>) -> Result<Duration> {
        let has_new_bed = self.receive(node);
        if !self.guard.is_clear(node)? {
            return Ok(LONGEST_WAIT);
        }
        let outputs = if let Some(outputs) = self.outputs.take() { outputs } else { self.appear(node)? };
        let now = Instant::now();
        let is_due = now >= self.next_tick;
        if (is_due && self.tick(node, &outputs)?) || has_new_bed {
            self.awaits_reaction = !self.lawn.mower.is_at_rest();
            self.publish_map(node, &outputs)?;
        }
        if is_due {
            // A tick that is missed is lost, so a busy machine slows the mower and does not make it jump.
            self.next_tick = (self.next_tick + TICK).max(now);
            self.publish_motion(node, &outputs)?;
        }
        self.outputs = Some(outputs);
        Ok(self.next_tick - now)
    }
}

impl LawnSim {
    /// Returns whether the map changed.
    fn receive(&mut self, node: &Node<LawnSettings>) -> bool {
        if let Some(plan) = self.plans.take() {
            self.lawn.logbook.note_plan(&convert::positions(&plan));
        }
        if let Some(waypoints) = self.waypoints.take() {
            self.lawn.follow(&convert::positions(&waypoints));
        }
        // It is published after the waypoints, so by now either mower has reacted.
        if let Some(route) = self.routes.take() {
            self.lawn.follow_pieces(&convert::pieces(&route));
            self.awaits_reaction = false;
        }
        self.clicks.take().is_some_and(|click| {
            let is_dropped = self.lawn.drop_bed(convert::vector(&click.point).truncate());
            if !is_dropped {
                node.log.throttled(true, "a new bed cannot go on the mower or off the map");
            }
            is_dropped
        })
    }

    fn appear(&self, node: &mut Node<LawnSettings>) -> Result<Outputs> {
        // The marker comes first, as it vouches for the rest.
        let mower = node.ros.create_publisher("mower", LATCHED)?;
        let no_drift =
            transform(self.header(node, MAP_FRAME), ODOM_FRAME, convert::pose_message((DVec3::ZERO, DQuat::IDENTITY)));
        // The node keeps this publisher alive.
        node.ros.create_publisher("/tf_static", LATCHED)?.publish(&no_drift)?;
        let qos = QosProfile::default();
        let outputs = Outputs {
            mower,
            scene: node.ros.create_publisher("lawn", LATCHED)?,
            map: node.ros.create_publisher("map", LATCHED)?,
            odometry: node.ros.create_publisher("odom", qos.clone())?,
            transforms: node.ros.create_publisher("/tf", qos.clone())?,
            clock: node.clock.is_simulated().then(|| node.ros.create_publisher("/clock", qos)).transpose()?,
        };
        self.publish_map(node, &outputs)?;
        outputs.scene.publish(&scene::lawn(&self.lawn))?;
        Ok(outputs)
    }

    /// Advances the lawn, and returns whether the map changed.
    fn tick(&mut self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<bool> {
        let (settings, goals, contacts) =
            (node.settings(), self.lawn.logbook.goals_reached, self.lawn.logbook.contacts);
        self.steps_owed += if self.awaits_reaction { settings.time_scale.min(1.0) } else { settings.time_scale };
        let mut has_new_bed = false;
        while self.steps_owed >= 1.0 && !has_new_bed {
            has_new_bed = self.lawn.step();
            (self.steps_owed, self.elapsed) = (self.steps_owed - 1.0, self.elapsed + TICK);
        }
        self.steps_owed = self.steps_owed.fract();

        let logbook = &self.lawn.logbook;
        let finished = logbook.trips.back().filter(|_| logbook.goals_reached > goals);
        if let Some(trip) = finished {
            node.log.info(trip);
        }
        if logbook.contacts > contacts {
            node.log.throttled(true, format_args!("contact with a bed at {:.2}", self.lawn.mower.position));
        }
        if finished.is_some() || logbook.contacts > contacts {
            outputs.scene.publish(&scene::lawn(&self.lawn))?;
            if !settings.record.is_empty() {
                record::write(FilePath::new(&settings.record), &self.lawn)?;
            }
        }
        Ok(has_new_bed)
    }

    fn publish_map(&self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<()> {
        let garden = &self.lawn.garden;
        let values = if node.settings().inflate { garden.inflated_values() } else { garden.map().values().to_vec() };
        Ok(outputs.map.publish(&convert::map_message(self.header(node, MAP_FRAME), garden.map(), values))?)
    }

    fn publish_motion(&self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<()> {
        let (header, mower) = (self.header(node, ODOM_FRAME), self.lawn.mower);
        if let Some(clock) = &outputs.clock {
            clock.publish(&Clock { clock: header.stamp.clone() })?;
        }
        let pose = convert::pose_message((mower.position.extend(0.0), DQuat::from_rotation_z(mower.heading)));
        outputs.transforms.publish(&transform(header.clone(), BODY_FRAME, pose.clone()))?;

        outputs.mower.publish(&scene::mower(&self.lawn))?;

        let mut odometry = Odometry { header, child_frame_id: BODY_FRAME.to_owned(), ..Odometry::default() };
        odometry.pose.pose = pose;
        odometry.twist.twist.linear.x = mower.velocity.speed;
        odometry.twist.twist.angular.z = mower.velocity.turn_rate;
        Ok(outputs.odometry.publish(&odometry)?)
    }

    /// Under `use_sim_time` this node is the source of time.
    fn header(&self, node: &Node<LawnSettings>, frame: &str) -> Header {
        let time = if node.clock.is_simulated() { self.elapsed } else { node.clock.now() };
        Header { stamp: r2r::Clock::to_builtin_time(&time), frame_id: frame.to_owned() }
    }
}

fn transform(header: Header, child: &str, Pose { position, orientation }: Pose) -> TFMessage {
    let transform =
        Transform { translation: Vector3 { x: position.x, y: position.y, z: position.z }, rotation: orientation };
    TFMessage { transforms: vec![TransformStamped { header, child_frame_id: child.to_owned(), transform }] }
}
