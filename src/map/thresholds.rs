//! What a cell's value means. This is the only place that says what is occupied and what is blocked.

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
    pub fn blocks(self, value: i8) -> bool {
        value >= self.threshold || (value < 0 && !self.allow_unknown)
    }
}
