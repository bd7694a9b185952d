//! `shortcut` against the oracle.

use lawnpath::{Grid, Options, Status, grid_route, shortcut, thin, warehouse};

use crate::support::oracle::{self, Cell};
use crate::support::{maze, random::Random};

fn assert_agrees(grid: &Grid, route: &[Cell], seed: u64) {
    let expected = oracle::shortcut(grid, route);
    assert_eq!(shortcut(grid, route).unwrap(), expected, "seed {seed}");
    let positions: Vec<_> = route.iter().map(|&cell| grid.centre(cell)).collect();
    let kept = thin(grid, &positions, &Options::default()).unwrap().kept;
    assert_eq!(kept.iter().map(|&pose| route[pose]).collect::<Vec<_>>(), expected, "seed {seed}");
}

#[test]
fn worked_examples() {
    let grid = ".....\n.##..\n.##..\n.....".parse().unwrap();
    let route = [(3, 0), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2), (0, 3), (1, 4)];
    assert_eq!(shortcut(&grid, &route).unwrap(), [(3, 0), (0, 0), (0, 3), (1, 4)]);
    assert_agrees(&grid, &route, 0);

    let grid = "...\n.#.\n...".parse().unwrap();
    let route = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)];
    assert_eq!(shortcut(&grid, &route).unwrap(), [(0, 0), (2, 0)]);
    assert_agrees(&grid, &route, 0);
}

#[test]
fn halves_round_towards_the_larger_index_in_both_directions() {
    let (below, above): (Grid, Grid) = ("...\n.#.".parse().unwrap(), ".#.\n...".parse().unwrap());
    assert_eq!(shortcut(&below, &[(0, 0), (0, 1), (1, 2)]).unwrap().len(), 3);
    assert_eq!(shortcut(&below, &[(1, 2), (0, 1), (0, 0)]).unwrap().len(), 3);
    assert_eq!(shortcut(&above, &[(0, 0), (1, 1), (1, 2)]).unwrap().len(), 2);
    assert_eq!(shortcut(&above, &[(1, 2), (1, 1), (0, 0)]).unwrap().len(), 2);
}

#[test]
fn wandering_routes_agree_with_the_oracle() {
    for seed in 0..4000 {
        let mut random = Random::new(seed);
        let (side, poses) = if seed % 8 == 0 { (150, 900) } else { (24, 150) };
        let grid = random.grid(side, &[100]);
        assert_agrees(&grid, &random.walk(&grid, poses, |value| value == 0), seed);
    }
}

#[test]
fn planned_routes_agree_with_the_oracle() {
    for seed in 0..100 {
        let grid = warehouse(90, 140, seed, 10 * seed as usize).unwrap();
        let mut route = grid_route(&grid, (0, 0), (89, 139)).unwrap();
        assert_agrees(&grid, &route, seed);
        route.reverse();
        assert_agrees(&grid, &route, seed);
    }
}

#[test]
fn mazes_and_stripes_agree_with_the_oracle() {
    for (grid, route) in [maze::maze(2000, 1), maze::maze(900, 2), maze::stripes(2000, true)] {
        assert_agrees(&grid, &route, 0);
    }
}

#[test]
fn a_very_long_line_rounds_exactly() {
    // The line from (0, 0) to (1, 200000) changes row at column 100000.
    let route: Vec<_> = (0..=200_000).map(|col| (usize::from(col > 150_000), col)).collect();
    for (bed, waypoints) in [((1, 99_999), 2), ((1, 100_000), 3)] {
        let mut grid = Grid::new(2, 200_001, vec![0; 400_002]).unwrap();
        grid.patch(bed, 1, 1, &[100]).unwrap();
        assert_eq!(shortcut(&grid, &route).unwrap().len(), waypoints);
    }
}

#[test]
fn a_bad_route_is_refused_at_its_index() {
    let grid = "...\n.#.".parse().unwrap();
    let refusal = |route: &[Cell]| shortcut(&grid, route).map_err(|error| (error.status(), error.index()));
    assert_eq!(refusal(&[]), Err((Status::EmptyPlan, None)));
    assert_eq!(refusal(&[(0, 2), (0, 3)]), Err((Status::OffMap, Some(1))));
    assert_eq!(refusal(&[(usize::MAX, 1 << 32)]), Err((Status::OffMap, Some(0))));
    assert_eq!(refusal(&[(0, 0), (1 << 32, 0)]), Err((Status::OffMap, Some(1))));
    assert_eq!(refusal(&[(0, 0), (0, 1), (1, 1)]), Err((Status::Blocked, Some(2))));
    assert_eq!(refusal(&[(0, 0), (0, 2)]), Err((Status::InvalidPlan, Some(1))));
    assert!(shortcut(&grid, &[(0, 0), (1, 1)]).unwrap_err().to_string().contains("index 1"));
}
