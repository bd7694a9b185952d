//! What is asked, and what it means. Whatever the user left unset is worked out here, once.

mod budget;
mod detours;
mod dock;
mod footprint;
mod headings;
mod margin;
mod options;
mod outline;
mod path;
mod pins;
mod plan;
mod poses;
mod robot;
mod rules;
mod samples;
mod settled;
mod spans;
mod stripes;

pub(crate) use budget::Budget;
pub use dock::Dock;
pub(crate) use dock::{AT_THE_DOCK, Approach};
pub(crate) use headings::Section;
pub use options::{Options, PlanKind, Strategy};
pub(crate) use path::{check_count, show};
pub(crate) use plan::Plan;
pub(crate) use robot::{Footprint, Robot};
pub(crate) use rules::{Clearance, Rules};
pub(crate) use samples::{LONGEST_STEP, Mark, Samples};
pub(crate) use settled::Settled;
pub(crate) use spans::{Span, SpanKind};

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
    /// The robot's yaw at the start, if that is known from elsewhere. It wins over the first heading.
    pub start_heading: Option<f64>,
    /// Whether the blade is on as each pose is left, or nothing. The plan is mown from the first such pose to the last.
    pub blade: &'a [bool],
    /// The top speed as each pose is left, in metres a second, or nothing.
    pub speeds: &'a [f64],
    /// Places to pass, in order. Each pins the nearest pose of the plan's first pass within 1 m of it.
    pub via_points: &'a [(f64, f64)],
    /// Whether a via point that the plan does not pass is left out with a warning, and not refused.
    pub skip_missed_via_points: bool,
    /// The garden's dock. A route that starts there backs out, and one that ends there drives straight in.
    pub dock: Option<&'a Dock>,
    /// The first and last poses of the mowing, if the caller knows them. The rest is then a transit.
    pub mown: Option<(usize, usize)>,
    /// Whether a robot waits for the answer. An unset `time_budget` is then a limit.
    pub is_live: bool,
    /// Asked now and then. Once it says yes, the time budget is spent.
    pub interrupted: &'a dyn Fn() -> bool,
    /// Told now and then which pose the search has got to.
    pub(crate) progress: &'a dyn Fn(usize),
    /// The yaw that the plan's own frame has on the map. Headings that a planner left at zero have this value.
    pub(crate) blank_heading: f64,
    /// Whether the plan's own steps excuse what they pass. A route that is only being checked has no such excuse.
    pub(crate) is_trusted: bool,
    /// The number that messages give to the first pose, if the plan is the rest of a longer one.
    pub(crate) first_index: usize,
    /// What was decided when this plan, or that longer one, was first answered.
    pub(crate) settled: Option<&'a Settled>,
}

impl<'a> Request<'a> {
    /// A plan with no headings and no via points.
    #[must_use]
    pub fn new(plan: &'a [(f64, f64)], options: &'a Options) -> Self {
        Self {
            plan,
            options,
            headings: &[],
            start_heading: None,
            blade: &[],
            speeds: &[],
            via_points: &[],
            skip_missed_via_points: false,
            dock: None,
            mown: None,
            is_live: false,
            interrupted: &|| false,
            progress: &|_| (),
            blank_heading: 0.0,
            is_trusted: true,
            first_index: 0,
            settled: None,
        }
    }
}
