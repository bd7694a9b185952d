//! The only place that decides whether a leg is allowed.

mod bands;
mod clearance;
mod costs;
mod horizon;
mod line;
mod rule;
mod scan;
mod shadow;
mod shape;
mod sweep;
mod trail;

pub use line::CellLine;
pub use rule::{CellRule, FullRule, Rule};
pub use scan::Scan;
pub use sweep::find_near;
pub use trail::Trail;

use shadow::Shadow;

pub enum Verdict {
    Allowed,
    Forbidden,
    /// Forbidden, and so are the legs to the poses before it, for as long as the route stays in this shadow.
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
