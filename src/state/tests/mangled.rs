//! Messages with wild fields.

use oorandom::Rand32;

use super::*;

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
        let stamp = self.maybe((0, 0), &[(1, 0), (i32::MIN, 0), (i32::MAX, u32::MAX)]);
        Header { frame: self.pick(&["map", "map", "/map", "", "odom"]).into(), stamp }
    }

    fn pose(&mut self, spread: f64) -> Pose {
        let [x, y, z] = [(); 3].map(|()| {
            let sound = f64::from(self.0.rand_float()) * spread;
            self.real(sound)
        });
        let turn = DQuat::from_array([0.0, 0.0, 0.0, 1.0].map(|sound| self.real(sound)));
        (DVec3::new(x, y, z), turn)
    }

    fn values(&mut self, count: usize) -> Vec<i8> {
        (0..self.maybe(count, &[0, 1, 37])).map(|_| self.maybe(0, &[-128, -1, 50, 99, 100, 127])).collect()
    }

    fn event(&mut self) -> Event {
        let [width, height] = [(); 2].map(|()| self.maybe(6, &[0, 1, 65536, u32::MAX]));
        let (header, origin) = (self.header(), self.pose(0.0));
        match self.0.rand_range(0..8) {
            0 | 1 => {
                let map = Map::new(&header.frame, (width, height), self.real(1.0) as f32, origin, self.values(36));
                Event::Map(header.stamp, map)
            }
            2 => {
                let [x, y] = [(); 2].map(|()| self.maybe(0, &[-1, 1, i32::MAX, i32::MIN]));
                Event::Patch(Patch { header, x, y, width, height, values: self.values(36) })
            }
            3 => Event::Transforms(Vec::from_iter(Link::new(&header, &self.header().frame, origin, false))),
            4 => Event::RobotFrame(self.pick(&[None, Some(""), Some("odom")]).map(Into::into)),
            _ => {
                let poses: Vec<_> = (0..self.pick(&[0, 1, 2, 5])).map(|_| ("", self.pose(6.0))).collect();
                let options = Options {
                    clearance: self.pick(&[None, Some(0.0), Some(0.4), Some(3.0)]),
                    max_deviation: self.pick(&[0.0, 1.0]),
                    reversing: self.maybe(None, &[Some(false), Some(true)]),
                    keep_start_heading: self.maybe(None, &[Some(false), Some(true)]),
                    turning_radius: self.maybe(0.0, &[1e-300, 0.5, 1e4]),
                    footprint: self.maybe("", &["[[0.5, 0.2], [0.5, -0.2], [-0.1, 0]]"]).into(),
                    ..Options::default()
                };
                let positions = (0..self.maybe(0, &[1, 3])).map(|_| self.pose(6.0).0).collect();
                Event::Plan(Task {
                    plan: Arc::new(PlanMessage::new(header, poses.into_iter())),
                    options: Arc::new(options),
                    via_points: Arc::new(ViaPoints { frame: self.header().frame, positions }),
                    ..Task::default()
                })
            }
        }
    }
}

#[test]
fn any_messages_give_a_finite_route_or_a_reason() {
    let (mut mangler, mut state, mut routes) = (Mangler(Rand32::new(1)), State::default(), 0);
    for _ in 0..4_000 {
        let arrival = Arrival::live(Instant::now(), Duration::ZERO);
        let Some(Publication::Everything(answer)) = state.settle(mangler.event(), arrival).pop() else {
            continue;
        };
        let (report, dense) = (answer.report(state.world().maps.get().ok().map(|map| &*map.grid)), answer.dense());
        assert!(
            dense.iter().chain(&answer.waypoints()).all(|pose| pose.0.is_finite() && pose.1.is_finite()),
            "{answer:?}"
        );
        assert!(
            [report.length, report.input_length, report.max_deviation, report.least_clearance]
                .iter()
                .all(|figure| figure.is_finite())
        );
        assert!(if answer.outcome.is_ok() { dense.len() >= 3 } else { dense.is_empty() && !report.message.is_empty() });
        routes += usize::from(answer.outcome.is_ok());
    }
    assert!(routes > 200, "{routes}");
}

#[test]
fn a_maps_origin_may_be_all_zeros_but_not_upside_down() {
    let map = |turn| Map::new("", (1, 1), 1.0, (DVec3::ZERO, DQuat::from_array(turn)), vec![0]);
    assert_eq!(map([0.0; 4]).unwrap().grid.placement().heading, glam::DVec2::X);
    assert!(map([1.0, 0.0, 0.0, 0.0]).is_err_and(|error| error.to_string().contains("upside down")));
}
