//! Maps that protect less than they seem to, and what is said of them.

use lawnpath::{Grid, Status, Warning, thin};

use crate::support::lawn::{centres, lawn, with};
use crate::support::oracle::cell_line;

#[test]
fn walls_that_never_reach_the_threshold_get_a_warning_until_it_is_lowered() {
    for (value, threshold) in [(1, None), (85, Some(100))] {
        let grid = lawn(9, 6, &[(4, 0), (4, 1), (4, 2)], value);
        let (through, round) =
            (centres(&grid, (0..9).map(|x| (x, 1))), centres(&grid, [(0, 1), (2, 4), (6, 4), (8, 1)]));
        let route = thin(&grid, &through, &with(|options| options.occupied_threshold = threshold)).unwrap();
        assert!(route.warnings == [Warning::NothingBlocked(value)] && route.message().contains("occupied_threshold"));

        let options = with(|options| (options.occupied_threshold, options.clearance) = (Some(value as u8), Some(1.0)));
        assert_eq!(thin(&grid, &through, &options).unwrap_err().status(), Status::Blocked);
        let route = thin(&grid, &round, &options).unwrap();
        assert!(route.warnings.is_empty() && route.least_clearance(&grid) >= 0.5 && route.kept.len() == 4);
    }
    let empty = lawn(3, 1, &[], 0);
    assert_eq!(thin(&empty, &centres(&empty, [(0, 0), (2, 0)]), &with(|_| ())).unwrap().message(), "");
}

#[test]
fn a_costly_start_excuses_no_costly_band_far_away() {
    let band: Vec<_> = (0..30).flat_map(|y| [(100, y), (101, y)]).chain([(0, 5)]).collect();
    let grid = lawn(200, 40, &band, 90);
    let cells = [(0, 5), (98, 32), (103, 32), (199, 5)];
    let plan = centres(&grid, cells.windows(2).flat_map(|ends| cell_line(ends[0], ends[1])));
    let route = thin(&grid, &plan, &with(|options| options.occupied_threshold = Some(100))).unwrap();
    assert!(route.dense()[1..].iter().all(|at| at.0 < 100.0 || at.0 >= 102.0 || at.1 > 29.0), "{:?}", route.kept);
}

#[test]
fn a_leg_through_a_diagonal_fence_names_the_squeeze_and_the_cure() {
    let grid = lawn(8, 8, &[(0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5)], 100);
    let plan = centres(&grid, [(4, 1), (7, 4), (7, 7), (4, 7), (1, 4)]);
    let route = thin(&grid, &plan, &with(|_| ())).unwrap();
    assert_eq!(route.kept, [0, 4]);
    assert!(route.message().contains("squeezes") && route.message().contains("(x 3, y 3). Set clearance"));
    assert_eq!(thin(&grid, &plan, &with(|options| options.clearance = Some(0.1))).unwrap().message(), "");
}

#[test]
fn a_plan_into_the_unknown_names_allow_unknown() {
    let grid: Grid = "..????".parse().unwrap();
    let plan = centres(&grid, (0..6).map(|x| (x, 0)));
    let route = thin(&grid, &plan, &with(|_| ())).unwrap();
    assert!(route.kept.len() == 6 && route.message().contains("allow_unknown"));
    assert_eq!(thin(&grid, &plan, &with(|options| options.allow_unknown = true)).unwrap().message(), "");
}

#[test]
fn no_dense_pose_lands_on_the_corner_of_a_bed() {
    let grid = lawn(2, 2, &[(1, 1)], 100);
    let plan = centres(&grid, [(0, 1), (1, 0)]);
    let dense = thin(&grid, &plan, &with(|options| options.clearance = Some(0.1))).unwrap().dense();
    assert!(dense.len() >= 3 && dense.iter().all(|&at| grid.cell_at(at) != Some((1, 1))), "{dense:?}");
}
