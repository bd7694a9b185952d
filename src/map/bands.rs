//! For each slope and sideways position, roughly known: the cells of an 8 x 8 window that a line may hold.

/// How finely slopes, and sideways positions within a cell, are told apart.
pub const SLOPE_BITS: u32 = 6;
pub const PHASE_BITS: u32 = 4;
pub const PHASES: usize = 1 << PHASE_BITS;
const ONE: i64 = 1 << SLOPE_BITS;
/// The index of a slope of 0. Slopes run from -1 to 1, and a rounded one may be just past either.
pub const LEVEL: i64 = ONE + 1;
const SLOPES: usize = 2 * LEVEL as usize;

/// By slope, and by how far up the window's first row the line's lowest point is. Bit `8 * row + column`.
pub static BANDS: [[u64; PHASES]; SLOPES] = {
    let mut bands = [[0; PHASES]; SLOPES];
    let mut entry = 0;
    while entry < SLOPES * PHASES {
        bands[entry / PHASES][entry % PHASES] = band((entry / PHASES) as i64 - LEVEL, (entry % PHASES) as i64);
        entry += 1;
    }
    bands
};

const fn band(slope: i64, phase: i64) -> u64 {
    const PHASE: i64 = ONE >> PHASE_BITS;
    let (mut cells, mut column) = (0, 0);
    while column < 8 {
        // A falling line is lowest in the last column.
        let (least_rise, run) = if slope < 0 { (-slope - 1, 7 - column) } else { (slope, column) };
        let mut row = (phase * PHASE + least_rise * run) / ONE;
        while row < 8 && row * ONE < (phase + 1) * PHASE + (least_rise + 1) * run {
            cells |= 1 << (8 * row + column);
            row += 1;
        }
        column += 1;
    }
    cells
}
