//! Small maps and options, written by hand. Cells are `(x, y)` here.

use lawnpath::{Grid, Options, PlanKind};

pub type Xy = (usize, usize);

pub fn lawn(width: usize, height: usize, marked: &[Xy], value: i8) -> Grid {
    let mut grid = Grid::new(height, width, vec![0; width * height]).unwrap();
    for &(x, y) in marked {
        grid.patch((y, x), 1, 1, &[value]).unwrap();
    }
    grid
}

pub fn centres(grid: &Grid, cells: impl IntoIterator<Item = Xy>) -> Vec<(f64, f64)> {
    cells.into_iter().map(|(x, y)| grid.centre((y, x))).collect()
}

pub fn with(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// Options that leave nothing to be worked out: the cell-line rule, on a transit, with no regard for headings.
pub fn plain(change: impl FnOnce(&mut Options)) -> Options {
    with(|options| {
        (options.clearance, options.plan_kind) = (Some(0.0), Some(PlanKind::Transit));
        options.occupied_threshold = Some(100);
        [options.reversing, options.keep_start_heading, options.keep_goal_heading] = [Some(false); 3];
        change(options);
    })
}
