//! The rule's options, as the node's parameters.

use crate::Options;
use crate::ros::node::{Settings, Spec};

const fn amount(name: &'static str, description: &'static str) -> Spec {
    Spec::new(name, description).within(0.0, f64::MAX)
}

impl Settings for Options {
    const SPECS: &[Spec] = &[
        amount("clearance", "Metres that shortcuts keep from blocked cells; 0 judges by the cell line"),
        amount(
            "min_clearance",
            "Refuse a plan that passes within this many metres of an occupied cell; at most clearance",
        ),
        Spec::new("blocked_threshold", "Cells of this value or more are blocked; 99 is inscribed in Nav2")
            .within(1.0, 100.0),
        Spec::new("allow_unknown", "Whether shortcuts may cross unknown cells"),
        Spec::new("cost_tolerance", "How much costlier than the plan a shortcut may be; 100 ignores costs")
            .within(0.0, 100.0),
        amount("max_deviation", "Metres that a shortcut may stray from the plan, to keep stripes; 0 is no limit"),
        Spec::new("strategy", "farthest, or fewest for the least possible waypoints"),
        amount("dense_spacing", "Metres between the poses of waypoints_dense; 0 is one cell"),
        amount("time_budget", "Seconds after which a valid but less thinned route is published; 0 is no limit"),
    ];
    const ARE_LIVE: bool = true;

    fn defaults() -> Self {
        Self { time_budget: 1.0, ..Self::default() }
    }

    fn check(&self) -> Result<(), String> {
        self.validate().map_err(|error| error.to_string())
    }
}
