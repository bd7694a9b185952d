//! The only place that decides whether a leg is allowed.

mod boxes;
mod clearance;
mod costs;
mod horizon;
mod line;
mod rule;
mod scan;
mod shadow;
mod shape;
mod sweep;

pub use boxes::Boxes;
pub use line::CellLine;
pub use rule::{CellRule, FullRule, Rule};
pub use scan::Scan;
pub use sweep::find_near;

use shadow::Shadow;

pub enum Verdict {
    Allowed,
    Forbidden,
    /// Forbidden, and so is every leg from the same waypoint to an earlier pose in this shadow.
    Hidden(Shadow),
}

impl From<bool> for Verdict {
    fn from(allowed: bool) -> Self {
        if allowed { Self::Allowed } else { Self::Forbidden }
    }
}

impl From<Option<Shadow>> for Verdict {
    fn from(shadow: Option<Shadow>) -> Self {
        shadow.map_or(Self::Forbidden, Self::Hidden)
    }
}
