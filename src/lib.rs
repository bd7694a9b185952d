//! Turns a grid planner's zigzag **plan** into a **route** that a robot can drive, and proves it clear.
//!
//! A transit is thinned: the route is a few of the plan's own poses, joined by lines that keep the planner's margin. With
//! a [`turning_radius`](Options::turning_radius) or a [`footprint`](Options::footprint), it leaves those poses: it moves
//! off the walls, rounds its corners, and keeps the whole body clear.
//!
//! The stripes of a mowing plan are held, and joined by turns that the body fits. [`make_route`] also takes headings,
//! via points and a dock, and times the route. [`check`] says whether a route from elsewhere is clear.
//!
//! A plan that itself runs into an obstacle is refused. The geometry is exact, not sampled. None of this is a safety
//! stop.
//!
//! ```
//! let grid = lawnpath::warehouse(20, 30, 1, 40)?;
//! let cells = lawnpath::grid_route(&grid, (0, 0), (19, 29))?;
//! let plan: Vec<_> = cells.iter().map(|&cell| grid.centre(cell)).collect();
//!
//! let mut options = lawnpath::Options::default();
//! options.clearance = Some(0.4);
//! let route = lawnpath::thin(&grid, &plan, &options)?;
//! assert!(route.kept.len() < plan.len() / 2 && route.length < route.input_length);
//!
//! options.turning_radius = 1.0;
//! assert_eq!(lawnpath::thin(&grid, &plan, &options)?.sharp_turns, 0);
//! # Ok::<(), lawnpath::Error>(())
//! ```

#![cfg_attr(not(test), deny(clippy::disallowed_methods))]

// The checkers in `tests/support` name this crate as its users do.
#[cfg(test)]
extern crate self as lawnpath;

mod check;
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
// This, and parts of `route`, serve only the command and the nodes.
#[cfg_attr(not(any(feature = "cli", feature = "ros")), allow(dead_code, unused_imports))]
mod recheck;
mod request;
#[cfg(feature = "ros")]
#[doc(hidden)]
#[allow(clippy::disallowed_methods, reason = "its angles are for display and simulation, not for routes")]
pub mod ros;
#[cfg_attr(not(any(feature = "cli", feature = "ros")), allow(dead_code, unused_imports))]
mod route;
mod rule;
mod setting;
mod smooth;
// These two need no ROS, so `cargo test` covers them, though only the nodes use them.
#[cfg(any(feature = "ros", test))]
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
#[allow(clippy::disallowed_methods, reason = "a simulated mower need not move alike on every processor")]
mod sim;
#[cfg_attr(not(feature = "ros"), allow(dead_code, unused_imports))]
mod state;
mod steady;
mod thin;
mod turns;

pub use check::{Finding, check, check_pieces};
pub use error::{Error, Status};
#[cfg(feature = "files")]
pub use formats::{
    FileError, GardenOptions, MapFile, Parameters, Projection, read_map, read_map_with, read_parameters,
};
pub use geometry::PieceKind;
pub use map::Grid;
pub use pipeline::{make_route, thin};
pub use planning::{
    Assignment, CellRoute, Connectivity, Dispatch, Job, JobPlan, Move, Passage, Planner, Search, Way, dispatch,
    grid_route, spread, warehouse,
};
pub use request::{Dock, Options, PlanKind, Request, Strategy};
pub use route::{Piece, PlanarPose, Route, Skipped, TimedPose, Warning};
pub use rule::Violation;
pub use setting::{Parameter, ParameterKind};
pub use steady::Steady;
pub use thin::shortcut;
