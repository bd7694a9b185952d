//! A charging station.

/// Where a robot charges, and how it gets in. Positions are `(x, y)` in the map's frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dock {
    /// The robot's turning centre when it is docked.
    pub position: (f64, f64),
    /// The robot's yaw when it is docked, in radians. A path gives one too.
    pub heading: Option<f64>,
    /// The way in, from the lawn to the dock. Empty for a straight approach.
    pub path: Vec<(f64, f64)>,
}
