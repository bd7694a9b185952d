//! Making, placing and patching grids.

use lawnpath::{Grid, Status, grid_route, warehouse};

#[test]
fn poses_on_cell_corners_land_in_their_own_cell_at_any_origin() {
    for (origin, yaw) in [((0.0, 0.0), 0.0_f64), ((-12.3, 4.5), 2.5), ((500_000.0, 5_400_000.0), -1.0)] {
        let grid = Grid::new(2000, 2000, vec![0; 4_000_000]).unwrap().placed(0.05, origin, yaw).unwrap();
        for (row, col) in (0..2000).map(|n| (n, 1999 - n)) {
            let (x, y) = (col as f64 * 0.05, row as f64 * 0.05);
            let corner = (origin.0 + x * yaw.cos() - y * yaw.sin(), origin.1 + x * yaw.sin() + y * yaw.cos());
            assert_eq!(grid.cell_at(corner), Some((row, col)));
            assert_eq!(grid.cell_at(grid.centre((row, col))), Some((row, col)));
        }
    }
}

#[test]
fn malformed_grids_are_refused_with_the_cause() {
    let one_cell = || Grid::new(1, 1, vec![0]).unwrap();
    let cases = [
        (Grid::new(2, 2, vec![0; 3]), "data length is 3"),
        (Grid::new(0, 5, vec![]), "empty"),
        (Grid::new(65536, 65536, vec![]), "too large"),
        (Grid::new(usize::MAX, 2, vec![]), "too large"),
        (one_cell().placed(0.0, (0.0, 0.0), 0.0), "resolution"),
        (one_cell().placed(f32::NAN, (0.0, 0.0), 0.0), "resolution"),
        (one_cell().placed(1.0, (0.0, f64::NAN), 0.0), "origin"),
        ("..\n...".parse(), "line 2"),
        ("..\n.x".parse(), "'x'"),
    ];
    for (result, cause) in cases {
        let error = result.unwrap_err();
        assert!(error.status() == Status::InvalidMap && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn text_grids_read_as_people_type_them() {
    let clean: Grid = ".#?\n#..".parse().unwrap();
    assert_eq!(clean.to_string(), ".#?\n#..\n");
    for text in ["\u{feff}.#?\r\n#..\r\n\r\n", "\n  . # ? \n  # . .", "S,F,?\nF,S,S"] {
        assert_eq!(text.parse::<Grid>().unwrap(), clean);
    }
}

#[test]
fn a_patch_that_does_not_fit_changes_nothing() {
    let mut grid: Grid = "...\n...".parse().unwrap();
    assert!(grid.patch((1, 1), 2, 2, &[100; 4]).is_err());
    assert!(grid.patch((0, 0), 2, 2, &[100; 3]).is_err());
    assert!(grid.patch((usize::MAX, 0), 2, 2, &[100; 4]).is_err());
    grid.patch((0, 1), 2, 1, &[100, -1]).unwrap();
    assert_eq!(grid.to_string(), ".#.\n.?.\n");
}

#[test]
fn a_warehouse_always_has_a_way_across() {
    for seed in 0..400 {
        let (rows, cols) = (1 + seed % 20, 1 + seed / 20);
        let grid = warehouse(rows, cols, seed as u64, seed).unwrap();
        assert!(grid_route(&grid, (0, 0), (rows - 1, cols - 1)).is_ok(), "seed {seed}");
    }
}

#[test]
fn a_seed_always_gives_the_same_warehouse() {
    let grid = warehouse(8, 16, 1, 8).unwrap();
    let rows = [
        "....#...........",
        "....#...........",
        "................",
        "..####..........",
        "..####..#.......",
        "...####.........",
        "...####..####...",
        "................",
    ];
    assert_eq!(grid.to_string().lines().collect::<Vec<_>>(), rows);
    assert_ne!(grid, warehouse(8, 16, 2, 8).unwrap());
}
