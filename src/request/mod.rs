//! What is asked: a plan, what must be kept of it, the options and the time allowed.

mod budget;
mod dock;
mod footprint;
mod options;
mod pins;
mod plan;
mod poses;

pub(crate) use budget::Budget;
pub use dock::Dock;
pub use options::{Options, Strategy};
pub(crate) use pins::{Pins, Section};
pub(crate) use plan::{Plan, check_count, show};

/// All that [`make_route`](crate::make_route) is asked. Start from [`Request::new`] and set the fields that you need.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The plan's `(x, y)` positions in the map's frame, at any spacing.
    pub plan: &'a [(f64, f64)],
    /// The parameters.
    pub options: &'a Options,
    /// The body's yaw at each pose of the plan, in radians, or none at all.
    pub headings: &'a [f64],
    /// Places to pass, in order. Each pins the nearest pose of the plan's first pass within 1 m of it.
    pub via_points: &'a [(f64, f64)],
    /// Whether a via point that the plan does not pass is left out with a warning, and not refused.
    pub skip_missed_via_points: bool,
    /// Asked now and then. Once it says yes, the time budget is spent.
    pub interrupted: &'a dyn Fn() -> bool,
    /// Told now and then which pose the search has got to.
    pub(crate) progress: &'a dyn Fn(usize),
    /// The number that messages give to the first pose, if the plan is the rest of a longer one.
    pub(crate) first_index: usize,
    /// Where that longer plan began. The dock is there, and not at the first pose.
    pub(crate) dock: Option<(f64, f64)>,
}

impl<'a> Request<'a> {
    /// A plan with no headings and no via points.
    #[must_use]
    pub fn new(plan: &'a [(f64, f64)], options: &'a Options) -> Self {
        Self {
            plan,
            options,
            headings: &[],
            via_points: &[],
            skip_missed_via_points: false,
            interrupted: &|| false,
            progress: &|_| (),
            first_index: 0,
            dock: None,
        }
    }
}
