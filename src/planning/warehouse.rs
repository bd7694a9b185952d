//! Seeded grids of rectangular beds.

use oorandom::Rand32;

use crate::error::{Error, Status};
use crate::map::{FREE, Grid, OCCUPIED, cell_count};

const MOST_BEDS: usize = 1_000_000;

/// A grid with `beds` random rectangular beds, which may overlap. The same arguments give the same grid on
/// every platform, and its first and last cells are always free and connected.
///
/// # Errors
/// [`Status::InvalidMap`] if the grid would have no cells or more than 2^28, or for over a million beds.
pub fn warehouse(rows: usize, cols: usize, seed: u64, beds: usize) -> Result<Grid, Error> {
    let mut values = vec![FREE; cell_count(rows, cols)?];
    if beds > MOST_BEDS {
        return Err(Error::new(Status::InvalidMap, format!("{beds} beds are over the limit of {MOST_BEDS}")));
    }
    let mut generator = Rand32::new(seed);
    let mut below = |end: usize| generator.rand_range(0..end as u32) as usize;

    // An aisle is laid first, as the columns that it takes in each row, and beds are trimmed to leave it open.
    let rows_a_turn = rows.div_ceil(4);
    let mut turns: Vec<_> = (0..rows.div_ceil(rows_a_turn)).map(|_| below(cols)).collect();
    turns.sort_unstable();
    let exit = |row: usize| if row + 1 == rows { cols - 1 } else { turns[row / rows_a_turn] };
    let aisle = |row: usize| row.checked_sub(1).map_or(0, exit)..=exit(row);

    // Beds shrink as they multiply, so that they cover about a fifth of the grid at most.
    let longest = |side: usize| (side * 4 / (5 * beds.isqrt().max(3))).max(1);
    for _ in 0..beds {
        let (height, width) = (1 + below(longest(rows)), 1 + below(longest(cols)));
        let (top, left) = (below(rows - height + 1), below(cols - width + 1));
        for row in top..top + height {
            values[row * cols + left..][..width].fill(OCCUPIED);
        }
    }
    for (row, values) in values.chunks_mut(cols).enumerate() {
        values[aisle(row)].fill(FREE);
    }
    Grid::new(rows, cols, values)
}
