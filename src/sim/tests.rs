use std::sync::Arc;
use std::time::{Duration, Instant};

use super::logbook::{Logbook, Trip};
use super::mower::{ACCELERATION, TOP_SPEED};
use super::*;
use crate::map::Placement;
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
            self.lawn.follow_pieces(&answer.report(None).pieces);
            self.lawn.follow(&answer.waypoints().iter().map(|pose| pose.0.truncate()).collect::<Vec<_>>());
        }
    }

    fn publish_map(&mut self) {
        self.tell(Event::Map((0, 0), Ok(Map::of("", self.lawn.garden.map().clone()))));
        if self.pilot.interrupt() {
            self.publish_plan(&Order::default());
        }
    }

    fn publish_plan(&mut self, order: &Order) {
        self.lawn.logbook.note_plan(&order.plan.iter().map(|pose| pose.0).collect::<Vec<_>>());
        let plan = PlanMessage::new(
            Header::default(),
            order.plan.iter().map(|&(at, yaw)| ("", (at.extend(0.0), glam::DQuat::from_rotation_z(yaw)))),
        );
        let max_deviation = if order.is_striped { STRIPE_DEVIATION } else { self.options.max_deviation };
        self.tell(Event::Plan(Task {
            plan: Arc::new(plan),
            options: Arc::new(Options { max_deviation, ..self.options.clone() }),
            ..Task::default()
        }));
    }
}

fn tour(seed: u64, chassis: Chassis, options: &Options) -> Logbook {
    let lawn = Lawn::new(Garden::seeded(seed, chassis).unwrap(), chassis, true);
    let mut rig =
        Rig { lawn, pilot: Pilot::new(Some(seed), chassis), shortcut: State::default(), options: options.clone() };
    rig.publish_map();
    for _ in 0..(900.0 / TIME_STEP) as usize {
        if rig.lawn.step() {
            rig.publish_map();
        }
        if rig.lawn.logbook.goals_reached == TRIPS {
            break;
        }
        if rig.lawn.mower.is_at_rest()
            && let Some(order) = rig.pilot.at_rest(rig.lawn.garden.map(), rig.lawn.mower.pose()).unwrap()
        {
            rig.publish_plan(&order);
        }
    }
    rig.lawn.logbook
}

fn shipped_options(chassis: Chassis) -> Options {
    let section = |file: &str| {
        let file: serde_json::Value = serde_saphyr::from_str(file).unwrap();
        file["/**/shortcut"]["ros__parameters"].as_object().unwrap().clone()
    };
    let mut parameters = section(include_str!("../../launch/lawnpath.yaml"));
    if chassis == Chassis::Rectangle {
        parameters.extend(section(include_str!("../../launch/mower.yaml")));
        parameters.extend([("turning_radius".to_owned(), 0.5.into()), ("time_budget".to_owned(), 0.into())]);
    }
    serde_json::from_value(parameters.into()).unwrap()
}

fn farthest_from_route(trip: &Trip) -> f64 {
    let curves: Vec<_> = trip.pieces.iter().map(|piece| piece.stroke(&Placement::UNIT).curve).collect();
    let distance = |&point| curves.iter().map(|curve| curve.distance_to(point)).fold(f64::INFINITY, f64::min);
    trip.track.iter().map(distance).fold(0.0, f64::max)
}

#[test]
fn with_the_shipped_parameters_both_mowers_tour_200_lawns_without_contact() {
    let options = Options { time_budget: Some(0.0), ..shipped_options(Chassis::Disc) };
    let mut turns = [0; 2];
    for seed in 0..200 {
        let log = tour(seed, Chassis::Disc, &options);
        assert_eq!((log.goals_reached, log.goals_missed, log.contacts), (TRIPS, 0, 0), "seed {seed}");
        assert_eq!(log.trips.iter().map(|trip| trip.new_beds.len()).sum::<usize>(), 1, "seed {seed}");
        let stripes = &log.trips[3];
        assert!((10..=11).contains(&stripes.waypoints.len()) && stripes.metres > 19.0, "seed {seed}");

        let with_body = tour(seed, Chassis::Rectangle, &shipped_options(Chassis::Rectangle));
        assert_eq!((with_body.goals_reached, with_body.goals_missed, with_body.contacts), (TRIPS, 0, 0), "seed {seed}");
        assert!(with_body.trips[0].pieces[0].length < -0.6, "seed {seed}: it did not back out of its dock");
        for trip in with_body.trips.iter().filter(|trip| trip.new_beds.is_empty()) {
            let astray = farthest_from_route(trip);
            assert!(astray < 0.03, "seed {seed}: trip {} went {astray} m off its route", trip.number);
        }
        for (turns, log) in turns.iter_mut().zip([log, with_body]) {
            *turns += log.turns_on_the_spot - log.trips[3].turns;
        }
    }
    println!("turns on the spot in transit: {turns:?}");
    assert!(turns[1] * 10 <= turns[0]);
}

#[test]
fn with_no_clearance_the_contact_counter_fires() {
    let options = Options { clearance: Some(0.0), min_clearance: 0.0, ..shipped_options(Chassis::Disc) };
    assert!(tour(1, Chassis::Disc, &options).contacts > 0);
    let options = Options {
        clearance: Some(0.0),
        min_clearance: 0.0,
        footprint: String::new(),
        ..shipped_options(Chassis::Rectangle)
    };
    assert!(tour(1, Chassis::Rectangle, &options).contacts > 0);
}

#[test]
fn the_mower_keeps_its_limits_turns_on_the_spot_and_stops_on_an_empty_path() {
    let mut lawn = Lawn::new(Garden::seeded(1, Chassis::Disc).unwrap(), Chassis::Disc, false);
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
    let garden = Garden::seeded(1, Chassis::Disc).unwrap();
    let (map, values) = (garden.map(), garden.inflated_values());
    let roomy = planner(map, room(map)).unwrap();
    assert!(values.contains(&99));
    for (offset, value) in values.into_iter().enumerate() {
        assert_eq!(value == 0, roomy.region((offset / map.cols(), offset % map.cols())).is_some());
    }
}
