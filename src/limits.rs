//! The largest inputs accepted. Anything larger is refused before work or memory is spent on it.

/// Cells in a map. This also keeps the product of a width and a height within 32 bits.
pub const MAP_CELLS: usize = 1 << 28;
/// Poses in a plan, and in a route's dense output.
pub const POSES: usize = 1_000_000;
/// Length of a plan, in cells.
pub const PLAN_CELLS: f64 = 1e7;
/// `clearance`, and the other margins, in cells.
pub const CLEARANCE_CELLS: f64 = 1e3;
/// `turning_radius`, in cells.
pub const TURNING_RADIUS_CELLS: f64 = 1e5;
/// Corners of a footprint.
pub const FOOTPRINT_CORNERS: usize = 1024;
/// The width and the length of a footprint, with its turning centre, in cells.
pub const FOOTPRINT_CELLS: f64 = 1e3;
/// Via points of a plan.
pub const VIA_POINTS: usize = 10_000;
/// Robots, and jobs, in a dispatch.
pub const ROBOTS: usize = 2_000;
/// Corners of all the polygons of a garden.
#[cfg(feature = "files")]
pub const GARDEN_CORNERS: usize = 200_000;
/// Length of all the outlines of a garden, in cells.
#[cfg(feature = "files")]
pub const OUTLINE_CELLS: f64 = 2e6;
/// Cells under the areas of a garden and their margins, each counted as often as it is covered.
#[cfg(feature = "files")]
pub const DRAWN_CELLS: f64 = 4e9;
/// Strips of 1 cm that the sides of a garden and their margins run through, as it is drawn for a body.
#[cfg(feature = "files")]
pub const OUTLINE_STRIPS: f64 = 5e7;
/// Steps taken to find which of a garden's areas touch, or lie in one another.
#[cfg(feature = "files")]
pub const PAIRING_STEPS: usize = 200_000_000;
/// Bytes of one message in a bag: a map at the limit of cells, and its header.
#[cfg(feature = "cli")]
pub const MESSAGE_BYTES: usize = MAP_CELLS + (1 << 20);
