//! The `lawn_sim` node: the garden's map, the mower's odometry, and the mower following the trajectory.

use std::path::Path as FilePath;
use std::time::{Duration, Instant};

use anyhow::Result;
use glam::{DQuat, DVec3};
use r2r::builtin_interfaces::msg::Time;
use r2r::geometry_msgs::msg::{PointStamped, Pose, PoseStamped, Transform, TransformStamped, Vector3};
use r2r::lawnpath::msg::Trajectory;
use r2r::nav_msgs::msg::{OccupancyGrid, Odometry, Path};
use r2r::rosgraph_msgs::msg::Clock;
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;
use r2r::visualization_msgs::msg::MarkerArray;
use r2r::{Publisher, QosProfile};

use super::guard::Guard;
use super::{MAP_FRAME, in_space, record, scene};
use crate::formats::{GardenOptions, read_map_with};
use crate::ros::convert;
use crate::ros::support::{Behaviour, Inbox, LATCHED, LONGEST_WAIT, Node};
use crate::setting::{AMOUNT, settings};
use crate::sim::{Chassis, Garden, Lawn, News, TIME_STEP, drive_raw_plans};

const ODOM_FRAME: &str = "odom";
const BODY_FRAME: &str = "base_link";
/// Real time between ticks. At a time scale of 1, a tick is one step.
const TICK: Duration = Duration::from_millis((TIME_STEP * 1e3) as u64);
const BETWEEN_SCENES: Duration = Duration::from_secs(1);
/// After something appears, time runs at its real rate until the route changes, or for this long. Speeding it up would
/// multiply the other nodes' reaction time.
const REACTION: Duration = Duration::from_secs(2);

settings! {
    pub struct LawnSettings {
        /// Which garden to grow, and the mower's slip and noise.
        seed: u32 = 1, "N", Some((0.0, u32::MAX as f64));
        /// A map file to use in place of a garden.
        map: String = String::new(), "FILE", None;
        /// Metres by which the lawns of a polygon garden are grown.
        margin: f64 = 0.05, "METRES", AMOUNT;
        /// Mark the cells near a bed 99, as a Nav2 costmap does.
        inflate: bool = false, "BOOL", None;
        /// Drop a toy on a stripe during the mowing.
        surprise: bool = true, "BOOL", None;
        /// Drive a 0.67 x 0.42 m mower, and not a round one of radius 0.3 m.
        rectangular: bool = true, "BOOL", None;
        /// Simulated seconds for each real one.
        time_scale: f64 = 1.0, "N", Some((0.01, 1000.0));
        /// A folder in which to keep record.json and lawn.svg.
        record: String = String::new(), "FOLDER", None;
    }
}

pub struct LawnSim {
    lawn: Lawn,
    /// The same job on the raw plans, if there is a record to show it in.
    raw: Option<Lawn>,
    guard: Guard,
    plans: Inbox<Path>,
    waypoints: Inbox<Path>,
    trajectories: Inbox<Trajectory>,
    /// The stamp of the one that is being followed.
    following: Option<Time>,
    clicks: Inbox<PointStamped>,
    /// Made only once the guard is satisfied.
    outputs: Option<Outputs>,
    next_tick: Instant,
    next_scene: Instant,
    steps_owed: f64,
    elapsed: Duration,
    slow_until: Instant,
}

struct Outputs {
    map: Publisher<OccupancyGrid>,
    mower: Publisher<MarkerArray>,
    scene: Publisher<MarkerArray>,
    resting: Publisher<PoseStamped>,
    odometry: Publisher<Odometry>,
    transforms: Publisher<TFMessage>,
    clock: Option<Publisher<Clock>>,
}

impl Behaviour for LawnSim {
    const NAME: &str = "lawn_sim";
    type Settings = LawnSettings;

    fn start(node: &mut Node<LawnSettings>) -> Result<Self> {
        let settings = node.settings();
        let (chassis, seed) = (Chassis::new(settings.rectangular), settings.seed.into());
        let garden = if settings.map.is_empty() {
            Garden::seeded(seed)?
        } else {
            let file = read_map_with(
                &settings.map,
                &GardenOptions { margin: Some(settings.margin), ..GardenOptions::default() },
            )?;
            file.warnings.iter().for_each(|warning| node.log.warn(warning));
            Garden::on(file.grid, chassis)?
        };
        let raw = (!settings.record.is_empty()).then(|| drive_raw_plans(garden.clone(), chassis, seed));
        let warn = |error| node.log.warn(format_args!("the raw plans cannot be driven for comparison: {error}"));
        Ok(Self {
            raw: raw.and_then(|raw| raw.map_err(warn).ok()),
            lawn: Lawn::new(garden, chassis, seed, settings.surprise),
            guard: Guard::new(true),
            plans: node.subscribe("plan", LATCHED.keep_last(10))?,
            waypoints: node.subscribe("waypoints", LATCHED.keep_last(10))?,
            trajectories: node.subscribe("shortcut/trajectory", LATCHED.keep_last(10))?,
            following: None,
            clicks: node.subscribe("clicked_point", QosProfile::default())?,
            outputs: None,
            next_tick: Instant::now(),
            next_scene: Instant::now(),
            steps_owed: 0.0,
            elapsed: Duration::ZERO,
            slow_until: Instant::now(),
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
            self.slow_until = now + REACTION;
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
        if let Some(waypoints) = self.waypoints.take().filter(|waypoints| !waypoints.poses.is_empty()) {
            self.lawn.logbook.current.waypoints = waypoints.poses.len();
        }
        // What a `shortcut` node says as it starts answers no plan, but it does stop a mower.
        let is_news = |heard: &Trajectory| heard.header.stamp != Time::default() || self.following.is_some();
        if let Some(trajectory) = self.trajectories.take().filter(|heard| !heard.poses.is_empty() || is_news(heard)) {
            self.lawn.follow(&convert::trajectory(&trajectory));
            (self.following, self.slow_until) = (Some(trajectory.header.stamp), Instant::now());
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
        // The node keeps this publisher alive, and the next.
        node.ros.create_publisher("/tf_static", LATCHED)?.publish(&no_drift)?;
        let corners = self.lawn.garden.lawn.0.iter().map(|corner| (corner.extend(0.0), DQuat::IDENTITY));
        let outline = convert::path_message(&self.header(node, MAP_FRAME), corners);
        node.ros.create_publisher("lawn_outline", LATCHED)?.publish(&outline)?;
        let qos = QosProfile::default();
        let outputs = Outputs {
            mower,
            scene: node.ros.create_publisher("lawn", LATCHED)?,
            map: node.ros.create_publisher("map", LATCHED)?,
            resting: node.ros.create_publisher("resting", LATCHED)?,
            odometry: node.ros.create_publisher("odom", qos.clone())?,
            transforms: node.ros.create_publisher("/tf", qos.clone())?,
            clock: node.clock.is_simulated().then(|| node.ros.create_publisher("/clock", qos)).transpose()?,
        };
        self.publish_map(node, &outputs)?;
        outputs.scene.publish(&scene::lawn(&self.lawn))?;
        self.publish_rest(Time::default(), &outputs)?;
        Ok(outputs)
    }

    /// Advances the lawn, and returns whether the map changed.
    fn tick(&mut self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<bool> {
        let (settings, contacts, mut news) = (node.settings(), self.lawn.logbook.contacts, None);
        let (trips, is_slow) =
            (self.lawn.logbook.trips.back().map(|trip| trip.number), Instant::now() < self.slow_until);
        self.steps_owed += if is_slow { settings.time_scale.min(1.0) } else { settings.time_scale };
        while self.steps_owed >= 1.0 && news.is_none() {
            news = self.lawn.step();
            (self.steps_owed, self.elapsed) = (self.steps_owed - 1.0, self.elapsed + TICK);
        }
        self.steps_owed = self.steps_owed.fract();

        let logbook = &self.lawn.logbook;
        let finished = logbook.trips.back().filter(|trip| Some(trip.number) != trips);
        if let Some(trip) = finished {
            node.log.info(trip);
            if trip.waypoints > 0 && trip.metres == 0.0 && !trip.has_reached_goal {
                node.log.throttled(true, "the route had no trajectory. Give the shortcut node a max_speed");
            }
        }
        if logbook.contacts > contacts {
            node.log.throttled(true, format_args!("contact at {:.2}", self.lawn.mower.pose.point));
        }
        if finished.is_some() && !settings.record.is_empty() {
            record::write(FilePath::new(&settings.record), &self.lawn, self.raw.as_ref())?;
        }
        if news.is_some() || (self.following.is_some() && self.next_scene <= Instant::now()) {
            self.next_scene = Instant::now() + BETWEEN_SCENES;
            outputs.scene.publish(&scene::lawn(&self.lawn))?;
        }
        if let Some(stamp) = self.following.take_if(|_| news == Some(News::Rest)) {
            // The next plan starts here, so the `shortcut` node must hear of this pose first.
            self.publish_motion(node, outputs)?;
            self.publish_rest(stamp, outputs)?;
        }
        Ok(news == Some(News::Toy))
    }

    /// `stamp` is that of the trajectory which has ended.
    fn publish_rest(&self, stamp: Time, outputs: &Outputs) -> Result<()> {
        let header = Header { stamp, frame_id: MAP_FRAME.to_owned() };
        Ok(outputs
            .resting
            .publish(&PoseStamped { header, pose: convert::pose_message(in_space(self.lawn.navigator.pose)) })?)
    }

    fn publish_map(&self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<()> {
        let garden = &self.lawn.garden;
        let values = if node.settings().inflate {
            garden.inflated_values(self.lawn.chassis)
        } else {
            garden.map().values().to_vec()
        };
        Ok(outputs.map.publish(&convert::map_message(self.header(node, MAP_FRAME), garden.map(), values))?)
    }

    fn publish_motion(&self, node: &Node<LawnSettings>, outputs: &Outputs) -> Result<()> {
        let (header, mower) = (self.header(node, ODOM_FRAME), &self.lawn.mower);
        if let Some(clock) = &outputs.clock {
            clock.publish(&Clock { clock: header.stamp.clone() })?;
        }
        let pose = convert::pose_message(in_space(self.lawn.navigator.pose));
        outputs.transforms.publish(&transform(header.clone(), BODY_FRAME, pose.clone()))?;

        outputs.mower.publish(&scene::mower(&self.lawn))?;

        let mut odometry = Odometry { header, child_frame_id: BODY_FRAME.to_owned(), ..Odometry::default() };
        odometry.pose.pose = pose;
        odometry.twist.twist.linear.x = mower.wheels.speed;
        odometry.twist.twist.angular.z = mower.wheels.turn_rate;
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
