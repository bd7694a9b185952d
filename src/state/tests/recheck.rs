//! A standing route on a map that has changed, against the checkers that share no code with the library.

#[path = "../../../tests/support/mod.rs"]
mod support;

use support::{checker::Checker, inspector::Inspector, random::Random};

use crate::pipeline::thin;
use crate::recheck::{Recheck, recheck};
use crate::request::Request;

#[test]
fn a_route_stands_exactly_when_brute_force_still_allows_it() {
    let mut outcomes = [[0; 3]; 2];
    for seed in 0..2000 {
        let mut random = Random::new(seed);
        let (mut grid, plan, mut options) = random.case(22, 70);
        let is_moved = seed % 4 == 0;
        options.turning_radius = if is_moved { 2.0 * grid.resolution() } else { 0.0 };
        let Ok(route) = thin(&grid, &plan, &options) else { continue };
        let (request, standing) =
            (Request::new(&plan, &options), Recheck { route: &route, drift: None, progress: None });
        assert!(recheck(&grid, &request, &standing).unwrap().is_some(), "seed {seed}");
        for _ in 0..=random.below(3) {
            let cell = grid.cell_at(random.pick(&route.dense())).unwrap();
            let cell =
                (grid.rows().min(cell.0 + 1 + random.below(2)) - 1, grid.cols().min(cell.1 + 1 + random.below(2)) - 1);
            grid.patch(cell, 1, 1, &[random.pick(&[100, 99, 50, -1, 0])]).unwrap();
        }

        let (checker, found) = (Checker::new(&grid, &plan, &options), recheck(&grid, &request, &standing));
        match &found {
            Ok(Some(again)) if is_moved => Inspector::new(&grid, &plan, &options).assert_sound(again, seed),
            Ok(None) if is_moved => {}
            Ok(again) => {
                assert_eq!(checker.first_blocked_step(), None, "seed {seed}");
                assert_eq!(
                    again.is_some(),
                    route.kept.windows(2).all(|leg| checker.allows(leg[0], leg[1])),
                    "seed {seed}"
                );
            }
            Err(error) => assert!(
                checker.first_blocked_step().is_some_and(|pose| is_moved || Some(pose) == error.index()),
                "seed {seed}"
            ),
        }
        outcomes[usize::from(is_moved)][found.map_or(2, |again| usize::from(again.is_none()))] += 1;
    }
    assert!(outcomes.as_flattened().iter().all(|&count| count > 5), "{outcomes:?}");
}
