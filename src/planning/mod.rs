//! Finding routes on a grid, sharing jobs among robots, and making grids to try them on.

mod berth;
mod dispatch;
mod dock;
mod inflate;
mod job;
mod passage;
mod planner;
mod regions;
mod room;
mod search;
mod spread;
mod transport;
mod warehouse;
mod way;

#[cfg(feature = "cli")]
pub(crate) use dispatch::check_fleet;
pub use dispatch::{Assignment, Dispatch, dispatch};
#[cfg(any(feature = "ros", test))]
pub(crate) use inflate::near_blocked;
pub use job::{Job, JobPlan};
pub use passage::Passage;
pub use planner::{CellRoute, Connectivity, Planner, Search, grid_route};
pub use spread::{Move, spread};
pub use warehouse::warehouse;
pub use way::Way;
#[cfg(feature = "cli")]
pub(crate) use way::travel_headings;
