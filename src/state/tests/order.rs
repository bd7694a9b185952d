//! Messages that arrive out of order, clocks that jump back, and more than can be kept.

use oorandom::Rand32;

use super::*;

const WITH_BED: &str = ".....\n.....\n..#..";

fn picture(rig: &Rig) -> String {
    rig.state.world().maps.get().map_or_else(ToString::to_string, |map| map.grid.to_string())
}

/// Maps and patches of one row, with the stamps 1 to 8.
fn change(seed: u64, second: i32) -> Event {
    let mut random = Rand32::new(seed * 100 + second as u64);
    if second == 1 || random.rand_range(0..3) == 0 {
        map(second, &(0..3).map(|_| if random.rand_range(0..2) == 0 { '.' } else { '#' }).collect::<String>())
    } else {
        patch(second, random.rand_range(0..3) as i32, 0, 100 * random.rand_range(0..2) as i8)
    }
}

#[test]
fn maps_and_patches_take_effect_in_the_order_of_their_stamps_with_or_without_a_backlog() {
    for seed in 0..2000 {
        let (mut in_order, mut shuffled, mut queued, mut backlog) =
            (Rig::new(), Rig::new(), Rig::new(), Backlog::default());
        let (mut seconds, mut random): (Vec<_>, _) = ((1..=8).collect(), Rand32::new(seed));
        for &second in &seconds {
            in_order.send(change(seed, second));
        }
        seconds.sort_by_cached_key(|_| random.rand_u32());
        for &second in &seconds {
            shuffled.send(change(seed, second));
            backlog.push(change(seed, second), queued.live());
        }
        backlog.take().into_iter().for_each(|(event, _)| queued.handle(event));
        assert_eq!(
            [picture(&shuffled), picture(&queued)],
            [picture(&in_order), picture(&in_order)],
            "seed {seed}: {seconds:?}"
        );
    }
}

#[test]
fn unstamped_changes_keep_their_order_of_arrival() {
    let mut rig = Rig::new();
    for (event, expected) in
        [(map(5, "#."), "#.\n"), (patch(0, 0, 0, 0), "..\n"), (patch(9, 1, 0, 100), ".#\n"), (map(0, "#."), "#.\n")]
    {
        rig.send(event);
        assert_eq!(picture(&rig), expected);
    }
}

#[test]
fn a_patch_that_is_long_out_of_order_adds_a_bed_but_never_erases_one() {
    let mut rig = Rig::new();
    rig.send(map(50, "#."));
    rig.now += Duration::from_secs(10);
    rig.send(patch(3, 0, 0, 0));
    rig.send(patch(4, 1, 0, 100));
    assert_eq!(picture(&rig), "##\n");
}

#[test]
fn after_a_clock_jumps_back_maps_patches_and_plans_all_count_again() {
    let jumps: [fn(&mut Rig); 2] = [|rig| rig.now += Duration::from_secs(3), |rig| rig.clock = Duration::from_secs(1)];
    for jump in jumps {
        let mut rig = Rig::new();
        rig.clock = Duration::from_secs(20);
        rig.send(map(18, WITH_BED));
        rig.send(patch(19, 2, 2, 100));
        rig.ask(plan("map", 20, &[]));
        jump(&mut rig);
        rig.send(map(1, OPEN));
        assert_eq!(rig.ask(plan("map", 2, &ARCH)), route(&[0, 8]));
        assert_eq!(rig.send(patch(3, 2, 2, 100)), refusal(Status::Blocked));
    }
}

#[test]
fn a_latched_plan_never_undoes_a_later_cancel_however_late_its_publisher_is_found() {
    for (has_rivals, clock) in [(true, 1_000_000), (false, 210)] {
        let mut rig = Rig::standing();
        rig.clock = Duration::from_secs(clock);
        assert_eq!(rig.ask(plan("map", 200, &[])), refusal(Status::EmptyPlan));
        rig.now += Duration::from_secs(30);
        let (event, arrival) = (Event::Plan(rig.task(plan("map", 100, &ARCH))), rig.live());
        assert!(rig.state.settle(event, Arrival { is_history: true, has_rivals, ..arrival }).is_empty());
    }
}

#[test]
fn transforms_that_tf2_drops_change_nothing() {
    let shift = |x| DAffine3::from_translation(DVec3::X * x);
    let mut rig = Rig::standing();
    rig.send(link(100, "map", "odom", shift(0.0)));
    assert_eq!(rig.plan("odom", &ARCH), route(&[0, 8]));
    let odd =
        |turn| Event::Transforms(Vec::from_iter(Link::new(&header("map", 200), "odom", (DVec3::X * 9.0, turn), false)));
    let unusable = [odd(DQuat::IDENTITY * 2.0), odd(DQuat::IDENTITY * 0.0), odd(DQuat::NAN)];
    let misplaced = [
        link(200, "", "odom", shift(9.0)),
        link(200, "/odom", "odom", shift(9.0)),
        link(50, "map", "odom", shift(9.0)),
    ];
    for event in unusable.into_iter().chain(misplaced) {
        rig.now += Duration::from_millis(1200);
        assert_eq!(rig.send(event), None);
    }
    // A second older one that follows on from the first shows a clock that has jumped back.
    assert_eq!(rig.send(link(51, "map", "odom", shift(9.0))), refusal(Status::OffMap));
}

#[test]
fn a_backlog_keeps_one_map_and_one_plan_and_says_when_patches_are_lost() {
    let (mut rig, mut backlog) = (Rig::standing(), Backlog::default());
    for second in 1..=100 {
        backlog.push(map(second, OPEN), rig.live());
        backlog.push(Event::Plan(rig.task(plan("map", second, &ARCH))), rig.live());
    }
    assert!(backlog.take().len() == 2 && backlog.overflowed.is_none());

    for _ in 0..2 {
        let values = vec![0; 40_000_000];
        backlog
            .push(Event::Patch(Patch { header: header("", 0), x: 0, y: 0, width: 1, height: 1, values }), rig.live());
    }
    let Ok([(event, _)]) = <[_; 1]>::try_from(backlog.take()) else { panic!("the patches were kept") };
    assert!(backlog.overflowed.is_some() && rig.send(event) == refusal(Status::InvalidMap));
}

#[test]
fn a_flood_of_frames_is_bounded_and_spares_those_in_use() {
    let mut rig = Rig::standing();
    for number in 0..3000 {
        rig.now += Duration::from_millis(1);
        rig.link(
            "map",
            if number % 500 == 0 { "odom".into() } else { number.to_string() }.as_str(),
            DAffine3::IDENTITY,
        );
    }
    assert!(rig.state.world().transforms.overflowed.is_some());
    assert_eq!(rig.plan("odom", &ARCH), route(&[0, 8]));
    assert_eq!(rig.plan("1", &ARCH), refusal(Status::NoTransform));
}

#[test]
fn a_cancel_is_not_superseded_by_the_plan_after_it() {
    let (rig, mut backlog) = (Rig::new(), Backlog::default());
    for positions in [&ARCH[..], &[], &ARCH, &ARCH[1..]] {
        backlog.push(Event::Plan(rig.task(plan("map", 0, positions))), rig.live());
    }
    let poses = backlog
        .take()
        .into_iter()
        .filter_map(|(event, _)| if let Event::Plan(task) = event { Some(task.plan.positions.len()) } else { None });
    assert!(poses.eq([0, 8]));
}
