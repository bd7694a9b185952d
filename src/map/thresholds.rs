//! What a cell's value means. This is the only place that says what is occupied and what is blocked.

use wide::i8x16;

use super::{INSCRIBED, OCCUPIED, UNKNOWN};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thresholds {
    pub occupied: i8,
    pub blocked: i8,
    pub allow_unknown: bool,
}

/// The cells that an index holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blocking {
    pub threshold: i8,
    pub allow_unknown: bool,
}

impl Thresholds {
    /// Something is really there.
    pub fn is_occupied(self, value: i8) -> bool {
        value >= self.occupied
    }

    /// What the robot's centre keeps away from.
    pub fn blocking(self) -> Blocking {
        Blocking { threshold: self.blocked.min(self.occupied), allow_unknown: self.allow_unknown }
    }

    /// What its body must not touch. That leaves out a costmap's inflation, which is only empty ground.
    pub fn solid(self) -> Blocking {
        Blocking { threshold: self.occupied, allow_unknown: self.allow_unknown }
    }
}

impl Blocking {
    /// What blocks a cell of a text grid.
    pub const BARE: Self = Self { threshold: INSCRIBED, allow_unknown: false };

    pub fn blocks(self, value: i8) -> bool {
        value >= self.threshold || (value < 0 && !self.allow_unknown)
    }

    /// The same, as -1 or 0 for each of sixteen values.
    #[inline(always)]
    pub fn blocked_among(self, values: i8x16) -> i8x16 {
        let unknown = values.is_negative() & i8x16::splat(if self.allow_unknown { 0 } else { -1 });
        values.simd_gt(i8x16::splat(self.threshold - 1)) | unknown
    }
}

pub fn cost_of(value: i8) -> i32 {
    value.max(0).into()
}

/// One of Nav2's own costs, scaled as Nav2 scales it for an `OccupancyGrid`.
pub fn from_nav2_cost(cost: u8) -> i8 {
    match cost {
        0 => 0,
        1..=252 => (1 + 97 * (u32::from(cost) - 1) / 251) as i8,
        253 => INSCRIBED,
        254 => OCCUPIED,
        255 => UNKNOWN,
    }
}
