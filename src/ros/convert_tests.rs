use std::time::Instant;

use oorandom::Rand32;

use super::*;
use crate::Options;
use crate::state::{Event, Output, State};

/// Makes messages that are mostly sound, with now and then a field that is anything at all.
struct Mangler(Rand32);

impl Mangler {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.rand_range(0..choices.len() as u32) as usize]
    }

    fn maybe<T: Copy>(&mut self, sound: T, wild: &[T]) -> T {
        if self.0.rand_range(0..40) == 0 { self.pick(wild) } else { sound }
    }

    fn real(&mut self, sound: f64) -> f64 {
        self.maybe(sound, &[f64::NAN, f64::INFINITY, f64::MAX, f64::MIN, f64::MIN_POSITIVE, 1e15, 1e-30, -1.0, 0.0])
    }

    fn header(&mut self) -> Header {
        Header { frame_id: self.pick(&["map", "map", "/map", "", "odom"]).into(), stamp: Time::default() }
    }

    fn pose(&mut self, spread: f64) -> Pose {
        let [x, y, z] = [(); 3].map(|()| {
            let sound = f64::from(self.0.rand_float()) * spread;
            self.real(sound)
        });
        let turn = DQuat::from_array([0.0, 0.0, 0.0, 1.0].map(|sound| self.real(sound)));
        pose_message((DVec3::new(x, y, z), turn))
    }

    fn values(&mut self, count: usize) -> Vec<i8> {
        (0..self.maybe(count, &[0, 1, 37])).map(|_| self.maybe(0, &[-128, -1, 50, 99, 100, 127])).collect()
    }

    fn event(&mut self) -> Event {
        let [width, height] = [(); 2].map(|()| self.maybe(6, &[0, 1, 65536, u32::MAX]));
        let (header, origin) = (self.header(), self.pose(0.0));
        match self.0.rand_range(0..8) {
            0 | 1 => {
                let info =
                    MapMetaData { resolution: self.real(1.0) as f32, width, height, origin, ..Default::default() };
                Event::Map(map(OccupancyGrid { header, info, data: self.values(36) }))
            }
            2 => {
                let [x, y] = [(); 2].map(|()| self.maybe(0, &[-1, 1, i32::MAX, i32::MIN]));
                Event::Patch(patch(OccupancyGridUpdate { header, x, y, width, height, data: self.values(36) }))
            }
            3 => {
                let mut message =
                    TransformStamped { header, child_frame_id: self.header().frame_id, ..Default::default() };
                (message.transform.translation.x, message.transform.rotation) = (origin.position.x, origin.orientation);
                Event::Transforms(vec![link(message)])
            }
            _ => {
                let poses =
                    (0..self.pick(&[0, 1, 2, 5])).map(|_| PoseStamped { pose: self.pose(6.0), ..Default::default() });
                let plan = plan(Path { header, poses: poses.collect() });
                let clearance = self.pick(&[0.0, 0.4, 3.0]);
                Event::Plan(plan, Options { clearance, max_deviation: self.pick(&[0.0, 1.0]), ..Options::default() })
            }
        }
    }
}

#[test]
fn any_messages_give_a_finite_route_or_a_reason() {
    let (mut mangler, mut state, mut routes) = (Mangler(Rand32::new(1)), State::default(), 0);
    for _ in 0..200_000 {
        let Some(Output::Everything(answer)) = state.handle(mangler.event(), Instant::now(), &|| false) else {
            continue;
        };
        let (report, dense) = (report_message(Header::default(), &answer.report()), answer.dense());
        assert!(
            dense.iter().chain(&answer.waypoints()).all(|pose| pose.0.is_finite() && pose.1.is_finite()),
            "{answer:?}"
        );
        assert!([report.length, report.input_length, report.max_deviation].iter().all(|figure| figure.is_finite()));
        assert!(if answer.outcome.is_ok() { dense.len() >= 3 } else { dense.is_empty() && !report.message.is_empty() });
        routes += usize::from(answer.outcome.is_ok());
    }
    assert!(routes > 10_000, "{routes}");
}

#[test]
fn a_map_survives_the_trip_through_its_message() {
    let grid = "..#\n?..".parse::<Grid>().unwrap().placed(0.05, (500_000.0, -3.0), 2.5).unwrap();
    let mut message = map_message(Header::default(), &grid, grid.values().to_vec());
    assert_eq!(map(message.clone()).unwrap().grid.cell_at(grid.centre((1, 2))), Some((1, 2)));

    message.info.origin.orientation = Quaternion { x: 0.0, y: 0.0, z: 0.0, w: 0.0 };
    assert_eq!(map(message.clone()).unwrap().grid.placement().heading, DVec2::X);
    message.info.origin.orientation.x = 1.0;
    assert!(map(message).is_err_and(|error| error.to_string().contains("upside down")));
}
