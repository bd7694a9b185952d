//! Tells a costmap from a map of probabilities. On the first, a value of 85 is ground near a wall. On the second, it is
//! the wall.

use glam::IVec2;

use super::{Blocking, Grid, INSCRIBED, OCCUPIED};

/// From this probability on, `map_server` takes a cell to be occupied.
const LIKELY: i8 = 65;
/// So many sides of obstacles are enough to tell.
const SIDES_SAMPLED: usize = 2000;

/// Whether a value means different things on the two kinds of map.
pub fn is_doubtful(value: i8) -> bool {
    (LIKELY..OCCUPIED).contains(&value)
}

impl Grid {
    /// The `occupied_threshold` that suits this map. Where the kind is unclear it is the lower one, which is the safer.
    ///
    /// `if_plain` is what blocks on a map whose threshold is 100. Most are such, so its index is needed anyway, and that
    /// often shows that no value is in doubt.
    pub(crate) fn usual_threshold(&self, if_plain: Blocking) -> i8 {
        *self.usual_threshold.get_or_init(|| {
            if self.index(if_plain).lowest >= OCCUPIED as u8 {
                return OCCUPIED;
            }
            // With no early exit inside a batch, this is vectorised.
            let has_doubt = |batch: &[i8]| batch.iter().fold(false, |any, &value| any | is_doubtful(value));
            if self.values.chunks(1024).any(has_doubt) && !self.is_inflated() { LIKELY } else { OCCUPIED }
        })
    }

    /// Whether nearly every obstacle is wrapped in inscribed cells.
    fn is_inflated(&self) -> bool {
        let obstacles = (0..).zip(self.values.chunks(self.cols())).filter(|(_, row)| row.contains(&OCCUPIED));
        let obstacles = obstacles
            .flat_map(|(y, row)| (0..).zip(row).filter(|cell| *cell.1 == OCCUPIED).map(move |(x, _)| IVec2::new(x, y)));
        let beside = obstacles.flat_map(|cell| [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|by| cell + by));
        let open = beside.filter(|&cell| self.contains(cell)).map(|cell| self.at(cell));
        let open = open.filter(|value| (0..OCCUPIED).contains(value)).take(SIDES_SAMPLED);
        let (sides, wrapped) = open.fold((0, 0), |sum, value| (sum.0 + 1, sum.1 + usize::from(value == INSCRIBED)));
        // A filter can add obstacles after the inflation, so some may be bare.
        sides > 0 && 2 * wrapped > sides
    }
}
