//! The library, through its public interface.

#[path = "../support/mod.rs"]
mod support;

mod awkward;
mod cells;
mod driving;
mod failures;
mod grids;
mod guarantee;
mod planning;
mod promises;
mod public_data;
mod warnings;
