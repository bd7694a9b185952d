use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::DQuat;

use super::logbook::Logbook;
use super::mower::{ACCELERATION, Command, LAG, Mower, TOP_SPEED, Velocity, YAW_RATE};
use super::*;
use crate::geometry::angle_of;
use crate::request::Dock;
use crate::state::{Arrival, Event, Header, Link, Map, PlanMessage, Publication, State, Task};

/// Time steps between the transforms that the node is told.
const STEPS_A_TRANSFORM: usize = 10;

/// The three nodes' logic, joined by calls in place of topics.
struct Rig {
    lawn: Lawn,
    shortcut: State,
    /// It stands still, so that a busy computer changes nothing.
    now: Arrival,
}

impl Rig {
    fn tell(&mut self, event: Event) {
        for publication in self.shortcut.settle(event, self.now) {
            if let Publication::Everything(answer) = publication {
                answer.outcome.iter().for_each(|route| self.lawn.logbook.current.waypoints = route.kept.len());
                let _ = answer.outcome.as_ref().inspect_err(|error| println!("{error}"));
                self.lawn.follow(&answer.trajectory());
            }
        }
    }

    fn tell_map(&mut self) {
        self.tell(Event::Map((0, 0), Ok(Map::of("", self.lawn.garden.map().clone()))));
    }

    fn tell_pose(&mut self) {
        let header = Header { frame: "map".into(), ..Header::default() };
        let link = Link::new(&header, "base_link", in_space(self.lawn.navigator.pose), false);
        self.tell(Event::Transforms(link.into_iter().collect()));
    }
}

fn in_space(pose: Pose) -> crate::state::Pose {
    (pose.point.extend(0.0), DQuat::from_rotation_z(angle_of(pose.heading)))
}

fn job(seed: u64, has_toy: bool, parameters: &Task) -> Lawn {
    let lawn = Lawn::new(Garden::seeded(seed).unwrap(), Chassis::Rectangle, seed, has_toy);
    let mut rig = Rig { lawn, shortcut: State::default(), now: Arrival::live(Instant::now(), Duration::ZERO) };
    let mut pilot = Pilot::new(Chassis::Rectangle, true);
    rig.tell_map();
    while let Ok(Some(plan)) = pilot.next(rig.lawn.garden.map(), &rig.lawn.garden.lawn, rig.lawn.navigator.pose) {
        rig.tell_pose();
        rig.lawn.logbook.note_plan(&plan.iter().map(|pose| pose.point).collect::<Vec<_>>());
        let plan = PlanMessage::new(Header::default(), plan.into_iter().map(|pose| ("", in_space(pose))));
        rig.tell(Event::Plan(Task { plan: Arc::new(plan), ..parameters.clone() }));
        for step in 0.. {
            assert!(rig.lawn.logbook.seconds < 3600.0, "seed {seed}: the job never ends");
            match rig.lawn.step() {
                Some(News::Rest) => break,
                Some(News::Toy) => rig.tell_map(),
                None if step % STEPS_A_TRANSFORM == 0 => rig.tell_pose(),
                None => {}
            }
        }
    }
    rig.lawn
}

/// What `simulation.yaml` gives the node, with only those options that `is_kept` picks.
fn shipped(is_kept: impl Fn(&str) -> bool) -> Task {
    let file: serde_json::Value = serde_saphyr::from_str(include_str!("../../launch/simulation.yaml")).unwrap();
    let mut parameters = file["/**/shortcut"]["ros__parameters"].as_object().unwrap().clone();
    let dock = parameters.remove("dock").unwrap();
    let dock: Vec<f64> = dock.as_str().unwrap().split(',').map(|number| number.trim().parse().unwrap()).collect();
    parameters.retain(|name, _| is_kept(name));
    parameters.insert("time_budget".into(), 0.into());
    Task {
        options: Arc::new(serde_json::from_value(parameters.into()).unwrap()),
        dock: Some(Dock { position: (dock[0], dock[1]), heading: Some(dock[2]), ..Dock::default() }),
        ..Task::default()
    }
}

/// Mows so many lawns with only the body, the radius and the limits given, and returns how often the mower docked.
fn docked_of(lawns: u64) -> usize {
    let given = ["footprint", "turning_radius", "max_speed", "max_acceleration", "max_yaw_rate"];
    let parameters = shipped(|name| given.contains(&name));
    let docks = |&seed: &u64| {
        let lawn = job(seed, false, &parameters);
        let (log, (metres, degrees)) = (&lawn.logbook, lawn.dock_error());
        println!("seed {seed}: {log}, {metres:.3} m and {degrees:.1} degrees from the dock");
        assert_eq!((log.contacts, log.goals_reached, log.goals_missed), (0, 3, 0), "seed {seed}");
        assert!(log.trips.iter().map(|trip| trip.has_mown).eq([false, true, false]), "seed {seed}");
        // No plan reaches the strip along the edge, which is a ninth of the lawn.
        assert!(log.grass.uncut_area() < 0.2 * log.grass.area, "seed {seed}");
        metres <= 0.03 && degrees <= 3.0
    };
    (0..lawns).filter(docks).count()
}

#[test]
fn with_only_its_body_radius_and_limits_the_mower_mows_without_contact_and_docks() {
    assert!(docked_of(5) >= 4);
}

#[test]
#[ignore = "it takes a minute"]
fn on_100_lawns_it_has_no_contact_and_docks_on_95() {
    assert!(docked_of(100) >= 95);
}

#[test]
fn as_shipped_it_backs_out_goes_round_the_toy_and_turns_less_sharply_than_on_the_raw_plans() {
    let (parameters, mut sharp_turns) = (shipped(|_| true), [0; 2]);
    for seed in 0..5 {
        let lawn = job(seed, true, &parameters);
        let (log, raw) =
            (&lawn.logbook, drive_raw_plans(Garden::seeded(seed).unwrap(), Chassis::Rectangle, seed).unwrap());
        println!("seed {seed}: {log}; raw: {}", raw.logbook);
        assert_eq!((log.contacts, log.goals_reached, log.goals_missed), (0, 3, 0), "seed {seed}");
        assert!(log.marks.iter().skip(1).take(15).all(|mark| mark.kind == logbook::MarkKind::Reversing), "seed {seed}");
        assert!(log.trips[1].has_met_obstacle && raw.logbook.goals_reached == 3, "seed {seed}");
        assert!(log.grass.uncut_area() < raw.logbook.grass.uncut_area() + 0.08 * log.grass.area, "seed {seed}");
        sharp_turns = [sharp_turns[0] + log.sharp_turns, sharp_turns[1] + raw.logbook.sharp_turns];
    }
    assert!(sharp_turns[0] * 10 < sharp_turns[1], "{sharp_turns:?}");
}

#[test]
fn a_mower_whose_body_is_not_given_has_contacts() {
    assert!(job(1, true, &shipped(|name| name != "footprint")).logbook.contacts > 0);
}

#[test]
fn without_max_detour_the_toy_stops_the_mowing_and_the_mower_goes_home() {
    let lawn = job(1, true, &shipped(|name| name != "max_detour"));
    assert!(lawn.logbook.trips.iter().map(|trip| trip.has_reached_goal).eq([true, false, true]));
    assert!(lawn.logbook.contacts == 0 && lawn.dock_error().0 < 0.05);
}

#[test]
fn the_shipped_parameters_describe_the_simulated_mower() {
    let (Task { options, dock, .. }, start) = (shipped(|_| true), Garden::seeded(1).unwrap().start);
    assert_eq!(
        (options.max_speed, options.max_acceleration, options.max_yaw_rate),
        (Some(TOP_SPEED), ACCELERATION, YAW_RATE)
    );
    let corners: Vec<(f64, f64)> = serde_json::from_str(&options.footprint).unwrap();
    assert_eq!(crate::geometry::bounds(corners.into_iter().map(Into::into)), RECTANGLE);
    let dock = dock.unwrap();
    assert!(start.point == dock.position.into() && start.heading.distance(direction(dock.heading.unwrap())) < 1e-4);
}

/// Drives at each velocity for its seconds, with the blade on, in the middle of a lawn of 10 x 10 m.
fn log_of(motions: &[(f64, f64, f64)]) -> Logbook {
    let mut log = Logbook::new(&Polygon(corners_of((DVec2::splat(-5.0), DVec2::splat(5.0))).into()));
    let mut mower = Mower::new(Pose { point: DVec2::ZERO, heading: DVec2::X }, &mut Dice(Rand32::new(0)));
    for &(speed, turn_rate, seconds) in motions {
        for _ in 0..(seconds / TIME_STEP) as usize {
            (mower.over_ground, mower.blade) = (Velocity { speed, turn_rate }, true);
            mower.pose = mower.over_ground.carry(mower.pose);
            log.note_step(&mower, false);
        }
    }
    log
}

#[test]
fn an_arc_tighter_than_half_the_wheel_track_is_a_sharp_turn() {
    let sharp_turns = |speed, seconds| log_of(&[(0.5, 0.0, 1.0), (speed, 1.0, seconds), (0.5, 0.0, 1.0)]).sharp_turns;
    assert_eq!([0.0, 0.04, 0.17, 0.19].map(|radius| sharp_turns(radius, FRAC_PI_2)), [1, 1, 1, 0]);
    assert_eq!(sharp_turns(0.0, 0.1), 0);
}

#[test]
fn the_grass_that_is_cut_is_what_the_blade_swept() {
    let grass = log_of(&[(0.5, 0.0, 8.0), (-0.5, 0.0, 4.0)]).grass;
    let swept = 4.0 * 0.34 + PI * 0.17 * 0.17;
    assert!((grass.area - 100.0).abs() < 0.01 && (grass.area - grass.uncut_area() - swept).abs() < 0.1);
}

#[test]
fn the_mower_obeys_late_and_does_not_know_quite_where_it_is() {
    let mut lawn = Lawn::new(Garden::seeded(1).unwrap(), Chassis::Rectangle, 1, false);
    let (command, mut errors) = (Command { velocity: Velocity { speed: 9.0, turn_rate: 0.5 }, blade: false }, vec![]);
    for step in 0..1000 {
        lawn.mower.drive(command);
        lawn.navigator.observe(&lawn.mower);
        assert_eq!(lawn.mower.wheels.speed > 0.0, f64::from(step) * TIME_STEP > LAG - 1e-9);
        errors.push(lawn.navigator.pose.point.distance(lawn.mower.pose.point));
    }
    assert!((lawn.mower.wheels.speed - TOP_SPEED).abs() < 1e-9 && lawn.mower.over_ground != lawn.mower.wheels);
    assert!((0.01..0.05).contains(&errors.into_iter().fold(0.0, f64::max)));
}

#[test]
fn on_a_saved_map_a_square_is_mown_whichever_way_the_map_is_turned() {
    let grid = Grid::new(70, 110, vec![0; 7700]).unwrap().placed(0.1, (3.0, -2.0), 0.7).unwrap();
    let lawn = drive_raw_plans(Garden::on(grid, Chassis::Disc).unwrap(), Chassis::Disc, 1).unwrap();
    let log = &lawn.logbook;
    assert!((log.grass.area - 36.0).abs() < 0.1 && log.grass.uncut_area() < 8.0, "{log}");
    assert_eq!((log.goals_reached, log.contacts), (3, 0));
}
