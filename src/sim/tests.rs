use std::sync::Arc;
use std::time::{Duration, Instant};

use super::logbook::Logbook;
use super::mower::{ACCELERATION, TOP_SPEED};
use super::*;
use crate::request::Options;
use crate::state::{Arrival, Event, Header, Map, PlanMessage, Publication, State, Task};

const TRIPS: usize = 6;

/// The three nodes' logic, joined by calls in place of topics.
struct Rig {
    lawn: Lawn,
    pilot: Pilot,
    shortcut: State,
    options: Options,
}

impl Rig {
    fn tell(&mut self, event: Event) {
        if let Some(Publication::Everything(answer)) =
            self.shortcut.settle(event, Arrival::live(Instant::now(), Duration::ZERO)).pop()
        {
            self.lawn.follow(&answer.waypoints().iter().map(|pose| pose.0.truncate()).collect::<Vec<_>>());
        }
    }

    fn publish_map(&mut self) {
        self.tell(Event::Map((0, 0), Ok(Map::of("", self.lawn.garden.map().clone()))));
        if self.pilot.interrupt() {
            self.publish_plan(&Order { plan: vec![], is_striped: false });
        }
    }

    fn publish_plan(&mut self, order: &Order) {
        self.lawn.logbook.note_plan(&order.plan);
        let plan = PlanMessage::new(
            Header::default(),
            order.plan.iter().map(|at| ("", (at.extend(0.0), glam::DQuat::IDENTITY))),
        );
        let max_deviation = if order.is_striped { STRIPE_DEVIATION } else { self.options.max_deviation };
        self.tell(Event::Plan(Task {
            plan: Arc::new(plan),
            options: Arc::new(Options { max_deviation, ..self.options.clone() }),
            ..Task::default()
        }));
    }
}

fn tour(seed: u64, options: &Options) -> Logbook {
    let lawn = Lawn::new(Garden::seeded(seed).unwrap(), true);
    let mut rig = Rig { lawn, pilot: Pilot::new(Some(seed)), shortcut: State::default(), options: options.clone() };
    rig.publish_map();
    for _ in 0..(900.0 / TIME_STEP) as usize {
        if rig.lawn.step() {
            rig.publish_map();
        }
        if rig.lawn.logbook.goals_reached == TRIPS {
            break;
        }
        if rig.lawn.mower.is_at_rest()
            && let Some(order) = rig.pilot.at_rest(rig.lawn.garden.map(), rig.lawn.mower.position).unwrap()
        {
            rig.publish_plan(&order);
        }
    }
    rig.lawn.logbook
}

fn shipped_options() -> Options {
    let file: serde_json::Value = serde_saphyr::from_str(include_str!("../../launch/lawnpath.yaml")).unwrap();
    serde_json::from_value(file["/**/shortcut"]["ros__parameters"].clone()).unwrap()
}

#[test]
fn with_the_shipped_parameters_200_lawns_are_toured_without_contact() {
    let options = Options { time_budget: 0.0, ..shipped_options() };
    for seed in 0..200 {
        let log = tour(seed, &options);
        assert_eq!((log.goals_reached, log.goals_missed, log.contacts), (TRIPS, 0, 0), "seed {seed}");
        assert_eq!(log.trips.iter().map(|trip| trip.new_beds.len()).sum::<usize>(), 1, "seed {seed}");
        let stripes = &log.trips[3];
        assert!((10..=11).contains(&stripes.waypoints.len()) && stripes.metres > 19.0, "seed {seed}");
    }
}

#[test]
fn with_no_clearance_the_contact_counter_fires() {
    let options = Options { clearance: 0.0, min_clearance: 0.0, ..shipped_options() };
    assert!(tour(1, &options).contacts > 0);
}

#[test]
fn the_mower_keeps_its_limits_turns_on_the_spot_and_stops_on_an_empty_path() {
    let mut lawn = Lawn::new(Garden::seeded(1).unwrap(), false);
    let start = lawn.mower.position;
    let corners = [start, start + DVec2::X * 3.0, start + DVec2::splat(3.0)];
    lawn.follow(&corners);
    while lawn.mower.position.y < start.y + 1.5 {
        let before = lawn.mower.velocity.speed;
        lawn.step();
        let (speed, offset) = (lawn.mower.velocity.speed, lawn.mower.position - corners[1]);
        assert!(speed <= TOP_SPEED && (speed - before).abs() <= ACCELERATION * TIME_STEP + 1e-12);
        assert!(offset.abs().min_element() < 0.02, "{offset} is off both legs");
    }
    lawn.follow(&[]);
    for _ in 0..50 {
        lawn.step();
    }
    assert!(lawn.mower.is_at_rest() && lawn.mower.position.y < start.y + 1.9);
}

#[test]
fn the_inflated_map_marks_exactly_the_cells_that_plans_avoid() {
    let garden = Garden::seeded(1).unwrap();
    let (map, values) = (garden.map(), garden.inflated_values());
    let roomy = planner(map, room(map)).unwrap();
    assert!(values.contains(&99));
    for (offset, value) in values.into_iter().enumerate() {
        assert_eq!(value == 0, roomy.region((offset / map.cols(), offset % map.cols())).is_some());
    }
}
