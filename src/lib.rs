//! Thins a grid planner's zigzag route to a few waypoints joined by clear straight lines.
//!
//! Waypoints are poses of the route, unmoved. Every leg between them is a step that the planner took, or a
//! shortcut that
//!
//! - keeps [`clearance`](Options::clearance) from every blocked cell, except those that the planner itself
//!   passed as closely;
//! - costs at most [`cost_tolerance`](Options::cost_tolerance) more than the poses it replaces;
//! - stays within [`max_deviation`](Options::max_deviation) of them, if that is set.
//!
//! A route that itself runs into an obstacle is refused. The geometry is exact, not sampled. The robot is taken
//! to be round and able to turn on the spot, and none of this is a safety stop.
//!
//! ```
//! let grid = lawnpath::warehouse(20, 30, 1, 40)?;
//! let cells = lawnpath::grid_route(&grid, (0, 0), (19, 29))?;
//! let route: Vec<_> = cells.iter().map(|&cell| grid.centre(cell)).collect();
//!
//! let mut options = lawnpath::Options::default();
//! options.clearance = 0.4;
//! let thinned = lawnpath::thin(&grid, &route, &options)?;
//! assert!(thinned.kept.len() < route.len() / 2 && thinned.length < thinned.input_length);
//! # Ok::<(), lawnpath::Error>(())
//! ```

// The checkers in `tests/support` name this crate as its users do.
#[cfg(test)]
extern crate self as lawnpath;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
#[cfg(feature = "files")]
mod formats;
mod geometry;
mod limits;
mod map;
mod pipeline;
mod planning;
mod recheck;
mod request;
#[cfg(feature = "ros")]
#[doc(hidden)]
pub mod ros;
mod route;
mod rule;
mod setting;
mod smooth;
// These two need no ROS, so `cargo test` covers them, though only the nodes use them.
#[cfg(any(feature = "ros", test))]
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
mod sim;
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
mod state;
mod thin;

pub use error::{Error, Status};
#[cfg(feature = "files")]
pub use formats::{FileError, GardenOptions, MapFile, read_map, read_map_with};
pub use map::Grid;
pub use pipeline::{make_route, thin};
pub use planning::{
    Assignment, CellRoute, Connectivity, Dispatch, Move, Passage, Planner, Search, dispatch, grid_route, spread,
    warehouse,
};
pub use request::{Options, Request, Strategy};
pub use route::{Piece, Thinned};
pub use setting::{Parameter, ParameterKind};
pub use thin::shortcut;
