//! The largest inputs accepted. Anything larger is refused before work or memory is spent on it.

/// Cells in a map. This also keeps the product of a width and a height within 32 bits.
pub const MAP_CELLS: usize = 1 << 28;
/// Poses in a route, and in its dense output.
pub const POSES: usize = 1_000_000;
/// Length of a route, in cells.
pub const ROUTE_CELLS: f64 = 1e7;
/// `clearance`, in cells.
pub const CLEARANCE_CELLS: f64 = 1e3;
/// Robots, and jobs, in a dispatch.
pub const ROBOTS: usize = 2_000;
