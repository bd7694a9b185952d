//! Small maps and options, written by hand. Cells are `(x, y)` here.

use lawnpath::{Grid, Options};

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
