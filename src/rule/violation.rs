//! What is wrong with a route, and where.

use glam::{DVec2, IVec2};
use serde::Serialize;

/// A way to break the rules. It serializes as its name in snake case, and displays as the end of a sentence about the route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Violation {
    /// Its centre meets a blocked cell.
    #[error("runs into a blocked cell")]
    Blocked,
    /// It is nearer to a blocked cell than `clearance` or `min_clearance` allows.
    #[error("passes too near a blocked cell")]
    TooNear,
    /// A cell on it costs more than `cost_tolerance` allows.
    #[error("crosses a cell that costs too much")]
    TooCostly,
    /// Its cells cost more on average than `cost_tolerance` allows.
    #[error("costs too much on average")]
    TooCostlyOnAverage,
    /// It enters unknown ground far from where the plan does.
    #[error("enters unknown ground that the plan does not")]
    Unknown,
    /// It is farther from the plan than `max_deviation`, `stripe_tolerance` or `max_detour` allows.
    #[error("strays too far from the plan")]
    Strays,
    /// The body touches a solid cell, or comes within a `tracking_error` that was set.
    #[error("brings the body against an obstacle")]
    Contact,
    /// It turns tighter than `min_turning_radius`.
    #[error("turns tighter than min_turning_radius")]
    TooSharp,
    /// It drives backwards where it may not, or forwards where the plan reverses.
    #[error("is driven the wrong way")]
    WrongWay,
    /// A piece does not start where the one before it ends.
    #[error("has a gap")]
    Gap,
    /// It misses the start, the goal, a via point or a cusp.
    #[error("misses a pose that it must pass")]
    MissesPose,
    /// It starts or ends at another heading than it must.
    #[error("misses a heading that it must have")]
    MissesHeading,
    /// The time budget ran out before it was proved clear.
    #[error("was not proved clear in time")]
    Unproved,
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub violation: Violation,
    /// The obstacle, or else the place on the route.
    pub place: DVec2,
    /// Which of the strokes that were judged is at fault.
    pub stroke: usize,
    pub clue: Clue,
}

/// What a search can use to rule out other shortcuts like one that failed.
#[derive(Clone, Copy, Debug)]
pub enum Clue {
    None,
    /// The step of its cell line that is at fault.
    Step(i32),
    /// A cell, and the distance to keep from it.
    Demand(IVec2, f64),
    /// The second of these poses is too far from it, or falls back too far from the first.
    Poses([usize; 2]),
}

impl Violation {
    #[inline(always)]
    pub(crate) fn at(self, place: DVec2) -> Fault {
        Fault { violation: self, place, stroke: 0, clue: Clue::None }
    }

    #[inline(always)]
    pub(crate) fn at_cell(self, cell: IVec2) -> Fault {
        self.at(cell.as_dvec2() + 0.5)
    }
}

impl Fault {
    #[inline(always)]
    pub fn with(self, clue: Clue) -> Self {
        Self { clue, ..self }
    }

    /// The same, in a list that has this many more strokes at its start.
    pub fn after(self, strokes: usize) -> Self {
        Self { stroke: self.stroke + strokes, ..self }
    }
}
