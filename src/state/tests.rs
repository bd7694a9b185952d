use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DQuat, DVec3};

use super::*;

const OPEN: &str = ".....\n.....\n.....";
/// Up the left side, along the top and down the right.
const ARCH: [(f64, f64); 9] =
    [(0.5, 0.5), (0.5, 1.5), (0.5, 2.5), (1.5, 2.5), (2.5, 2.5), (3.5, 2.5), (4.5, 2.5), (4.5, 1.5), (4.5, 0.5)];

/// What was published: the status, the kept poses, and whether the paths went out too.
type Published = Option<(Status, Vec<usize>, bool)>;

struct Rig {
    state: State,
    now: Instant,
    options: Options,
    overtaken: bool,
}

impl Rig {
    fn new() -> Self {
        Self { state: State::default(), now: Instant::now(), options: Options::default(), overtaken: false }
    }

    fn standing() -> Self {
        let mut rig = Self::new();
        assert_eq!(rig.map(OPEN), None);
        assert_eq!(rig.plan("map", &ARCH), route(&[0, 8]));
        rig
    }

    fn send(&mut self, event: Event) -> Published {
        let (answer, with_paths) = match self.state.handle(event, self.now, &|| self.overtaken)? {
            Output::Everything(answer) => (answer, true),
            Output::ReportOnly(answer) => (answer, false),
        };
        Some((answer.report().status, answer.report().kept, with_paths))
    }

    fn map(&mut self, text: &str) -> Published {
        self.send(Event::Map(text.parse().map(|grid| Map { header: header("map"), grid: Arc::new(grid) })))
    }

    fn patch(&mut self, x: i32, y: i32, value: i8) -> Published {
        self.send(Event::Patch(Patch { header: header(""), x, y, width: 1, height: 1, values: vec![value] }))
    }

    fn plan(&mut self, frame: &str, route: &[(f64, f64)]) -> Published {
        self.send(Event::Plan(plan(frame, route), self.options.clone()))
    }

    fn link(&mut self, parent: &str, child: &str, transform: Option<DAffine3>) -> Published {
        self.send(Event::Transforms(vec![Link { parent: parent.into(), child: child.into(), transform }]))
    }
}

fn header(frame: &str) -> Header {
    Header { frame: frame.into(), stamp: (0, 0) }
}

fn plan(frame: &str, route: &[(f64, f64)]) -> Plan {
    let positions = route.iter().map(|&(x, y)| DVec3::new(x, y, 0.0)).collect();
    Plan { header: header(frame), positions, goal_orientation: DQuat::from_rotation_z(1.0) }
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with what was published")]
fn route(kept: &[usize]) -> Published {
    Some((Status::Ok, kept.to_vec(), true))
}

#[expect(clippy::unnecessary_wraps, reason = "it is compared with what was published")]
fn refusal(status: Status) -> Published {
    Some((status, vec![], true))
}

#[test]
fn a_plan_waits_for_the_first_map_however_long_that_takes() {
    let mut rig = Rig::new();
    assert_eq!(rig.plan("map", &ARCH), Some((Status::NoMap, vec![], false)));
    rig.now += Duration::from_secs(3600);
    assert_eq!(rig.map(OPEN), route(&[0, 8]));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn an_empty_plan_cancels_one_that_waits_or_stands() {
    assert_eq!(Rig::standing().plan("map", &[]), refusal(Status::EmptyPlan));
    let mut rig = Rig::new();
    rig.plan("map", &ARCH);
    assert_eq!(rig.plan("map", &[]), refusal(Status::EmptyPlan));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn a_bad_plan_withdraws_the_good_one_before_it() {
    let mut rig = Rig::standing();
    assert_eq!(rig.plan("map", &[(f64::NAN, 0.0)]), refusal(Status::InvalidPlan));
    assert_eq!(rig.map(OPEN), None);
}

#[test]
fn a_blocked_leg_is_thinned_again_and_a_blocked_plan_is_withdrawn_for_good() {
    let mut rig = Rig::standing();
    assert_eq!(rig.patch(2, 0, 100), route(&[0, 7, 8]));
    assert_eq!(rig.patch(2, 0, 0), None);
    assert_eq!(rig.patch(2, 2, 100), refusal(Status::Blocked));
    assert_eq!(rig.patch(2, 2, 0), None);
    assert_eq!(rig.map(OPEN), None);
    assert_eq!(rig.plan("map", &ARCH), route(&[0, 8]));
}

#[test]
fn an_obstacle_beside_the_route_withdraws_it_even_once_it_has_gone() {
    let mut rig = Rig::new();
    (rig.options.clearance, rig.options.min_clearance) = (0.3, 0.3);
    rig.map(OPEN);
    assert_eq!(rig.plan("map", &[(0.5, 1.1), (2.5, 1.1), (4.5, 1.1)]), route(&[0, 2]));
    assert_eq!(rig.patch(2, 0, 100), refusal(Status::Blocked));
    assert_eq!(rig.patch(2, 0, 0), None);
}

#[test]
fn a_leg_that_becomes_tight_changes_only_the_report() {
    let mut rig = Rig::new();
    rig.options.clearance = 0.3;
    rig.map(OPEN);
    rig.plan("map", &[(0.5, 1.1), (2.5, 1.1), (4.5, 1.1)]);
    assert_eq!(rig.patch(2, 0, 100), Some((Status::Ok, vec![0, 2], false)));
}

#[test]
fn a_plan_refused_on_arrival_is_retried_for_two_seconds_only() {
    for (delay, expected) in [(1900, route(&[0, 8])), (2100, None)] {
        let mut rig = Rig::new();
        rig.map(".");
        assert_eq!(rig.plan("map", &ARCH), refusal(Status::OffMap));
        rig.now += Duration::from_millis(delay);
        assert_eq!(rig.map("."), None);
        assert_eq!(rig.map(OPEN), expected);
    }
}

#[test]
fn a_bad_map_or_patch_means_invalid_map_until_the_next_good_map() {
    let faults: [fn(&mut Rig) -> Published; 3] =
        [|rig| rig.map("..\n."), |rig| rig.patch(5, 0, 0), |rig| rig.patch(-1, 0, 0)];
    for fault in faults {
        let mut rig = Rig::standing();
        assert_eq!(fault(&mut rig), refusal(Status::InvalidMap));
        assert_eq!(rig.patch(0, 0, 0), None);
        assert_eq!(rig.map(OPEN), None);
        fault(&mut rig);
        assert_eq!(rig.plan("map", &ARCH), refusal(Status::InvalidMap));
        assert_eq!(rig.map(OPEN), route(&[0, 8]));
    }
    assert_eq!(Rig::new().map(""), refusal(Status::InvalidMap));
}

#[test]
fn a_patch_that_overtakes_the_first_map_is_applied() {
    let mut rig = Rig::new();
    assert_eq!(rig.patch(2, 2, 100), None);
    rig.map(OPEN);
    assert_eq!(rig.plan("map", &ARCH), refusal(Status::Blocked));
}

#[test]
fn a_standing_route_keeps_the_options_that_it_came_with() {
    let mut rig = Rig::standing();
    rig.options.max_deviation = 0.1;
    assert_eq!(rig.map(OPEN), None);
    assert_eq!(rig.plan("map", &ARCH), route(&[0, 2, 6, 8]));
}

#[test]
fn another_frame_goes_through_the_tree_or_is_refused() {
    let mut rig = Rig::standing();
    assert_eq!(rig.plan("", &ARCH), route(&[0, 8]));
    assert_eq!(rig.plan("/map", &ARCH), route(&[0, 8]));

    let in_odom = ARCH.map(|(x, y)| (y, 10.0 - x));
    assert_eq!(rig.plan("odom", &in_odom), refusal(Status::NoTransform));
    let shift = |x| Some(DAffine3::from_translation(DVec3::X * x));
    assert_eq!(rig.link("earth", "odom", Some(DAffine3::from_rotation_z(FRAC_PI_2))), None);
    assert_eq!(rig.link("/earth", "map", shift(-10.0)), route(&[0, 8]));
    assert_eq!(rig.link("earth", "map", shift(-10.01)), None);
    assert_eq!(rig.link("earth", "map", shift(-13.0)), refusal(Status::OffMap));
    assert_eq!(rig.link("earth", "map", shift(-10.0)), None);

    assert_eq!(rig.plan("odom", &in_odom), route(&[0, 8]));
    assert_eq!(rig.link("earth", "odom", None), refusal(Status::NoTransform));
    rig.link("a", "b", shift(1.0));
    rig.link("b", "a", shift(1.0));
    assert_eq!(rig.plan("a", &ARCH), refusal(Status::NoTransform));
}

#[test]
fn an_overtaken_plan_is_dropped_but_the_old_route_is_still_watched() {
    let mut rig = Rig::standing();
    rig.overtaken = true;
    assert_eq!(rig.plan("map", &ARCH[1..]), None);
    assert_eq!(rig.patch(0, 1, 100), refusal(Status::Blocked));
}

#[test]
fn plans_that_always_overtake_each_other_still_get_an_answer() {
    let mut rig = Rig::standing();
    rig.overtaken = true;
    assert_eq!(rig.plan("map", &ARCH), None);
    rig.now += LONGEST_SILENCE;
    assert_eq!(rig.plan("map", &ARCH), Some((Status::TimedOut, (0..9).collect(), true)));
}

#[test]
fn poses_face_ahead_even_where_positions_repeat() {
    let mut state = State::default();
    let map = Map { header: header("map"), grid: Arc::new(OPEN.parse().unwrap()) };
    state.handle(Event::Map(Ok(map)), Instant::now(), &|| false);
    // Interrupted at once, so that every pose is kept.
    let repeats = Arc::new(plan("", &[(0.5, 0.5), (0.5, 0.5), (0.5, 2.5), (0.5, 2.5)]));
    let answer = state.thin(repeats, &Options::default(), &|| true);
    let (north, goal) = (DQuat::from_rotation_z(FRAC_PI_2), DQuat::from_rotation_z(1.0));
    let orientations = |poses: Vec<Pose>| poses.iter().map(|pose| pose.1).collect::<Vec<_>>();
    assert_eq!(orientations(answer.waypoints()), [north, north, goal, goal]);
    assert_eq!(orientations(answer.dense()), [north, north, north, goal, goal]);
    assert_eq!(answer.header.frame, "map");
}

#[test]
fn a_patch_that_overtakes_a_later_map_is_applied_to_it_again() {
    let at = |second| Header { stamp: (second, 0), ..header("map") };
    let map = |second| Event::Map(Ok(Map { header: at(second), grid: Arc::new(OPEN.parse().unwrap()) }));
    let clear = || route(&[0, 8]);
    for (map_stamp, delay, expected) in
        [(2, 0, refusal(Status::Blocked)), (2, 3, clear()), (4, 0, clear()), (1, 0, clear())]
    {
        let mut rig = Rig::new();
        rig.send(map(1));
        rig.send(Event::Patch(Patch { header: at(3), x: 2, y: 2, width: 1, height: 1, values: vec![100] }));
        rig.now += Duration::from_secs(delay);
        rig.send(map(map_stamp));
        assert_eq!(rig.plan("map", &ARCH), expected, "{map_stamp}");
    }
}

#[test]
fn a_change_that_was_only_noted_is_checked_with_the_next_however_trivial() {
    let mut rig = Rig::standing();
    rig.state
        .note(Event::Patch(Patch { header: header(""), x: 2, y: 2, width: 1, height: 1, values: vec![100] }), rig.now);
    assert_eq!(rig.link("a", "b", None), refusal(Status::Blocked));
}
