//! Cells of a map as squares, and how far things are from them. All is in cells.

use std::cell::OnceCell;

use lawnpath::Grid;

use super::checker::{Point, Square, between_segments, length};

const TILE: i64 = 8;

/// The cells of one kind, such as the blocked ones, so that open ground is passed over quickly.
pub struct Cells<'a> {
    grid: &'a Grid,
    /// It gets `None` outside the map.
    is_meant: Box<dyn Fn(Option<i8>) -> bool + 'a>,
    /// The last tile's column and row. A ring of tiles lies outside the map.
    last: Square,
    tiles: Vec<OnceCell<Vec<Square>>>,
}

impl<'a> Cells<'a> {
    pub fn new(grid: &'a Grid, is_meant: impl Fn(Option<i8>) -> bool + 'a) -> Self {
        let last = (grid.cols() as i64 / TILE + 1, grid.rows() as i64 / TILE + 1);
        let tiles = vec![OnceCell::new(); ((last.0 + 2) * (last.1 + 2)) as usize];
        Self { grid, is_meant: Box::new(is_meant), last, tiles }
    }

    pub fn has(&self, (x, y): Square) -> bool {
        (self.is_meant)(usize::try_from(y).ok().zip(usize::try_from(x).ok()).and_then(|cell| self.grid.value(cell)))
    }

    /// Those that are within `reach` of a point along both axes.
    pub fn near(&self, (x, y): Point, reach: f64) -> impl Iterator<Item = Square> {
        let span = |at: f64| [at - reach - 0.01, at + reach + 0.01].map(|end| end.floor() as i64);
        let ([left, right], [bottom, top]) = (span(x), span(y));
        let tiles = |from: i64, to: i64, last: i64| from.div_euclid(TILE).max(-1)..=to.div_euclid(TILE).min(last);
        tiles(bottom, top, self.last.1)
            .flat_map(move |row| tiles(left, right, self.last.0).flat_map(move |col| self.tile(col, row)))
            .copied()
            .filter(move |&(x, y)| left <= x && x <= right && bottom <= y && y <= top)
    }

    /// The distance from a segment to the nearest, or `at_most`.
    pub fn room(&self, start: Point, end: Point, at_most: f64) -> f64 {
        let way = length(start, end);
        self.near(start, at_most + way).fold(at_most, |least, square| match to_square(start, square) {
            distance if distance - way >= least => least,
            distance if way == 0.0 => distance,
            _ => least.min(line_to_square(start, end, square)),
        })
    }

    fn tile(&self, col: i64, row: i64) -> &[Square] {
        self.tiles[((row + 1) * (self.last.0 + 2) + col + 1) as usize].get_or_init(|| {
            let squares = (0..TILE * TILE).map(|cell| (col * TILE + cell % TILE, row * TILE + cell / TILE));
            squares.filter(|&square| self.has(square)).collect()
        })
    }
}

/// The first is repeated at the end.
pub fn corners_of(square: Square) -> [Point; 5] {
    let (x, y) = (square.0 as f64, square.1 as f64);
    [(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0), (x, y)]
}

pub fn to_square(point: Point, (x, y): Square) -> f64 {
    length(point, (point.0.clamp(x as f64, x as f64 + 1.0), point.1.clamp(y as f64, y as f64 + 1.0)))
}

pub fn line_to_square(start: Point, end: Point, square: Square) -> f64 {
    let corners = corners_of(square);
    let sides = corners.windows(2).map(|side| between_segments(start, end, side[0], side[1]));
    sides.fold(to_square(start, square), f64::min)
}
