//! The library, through its public interface.

#[path = "../support/mod.rs"]
mod support;

mod cells;
mod failures;
mod grids;
mod guarantee;
mod planning;
mod public_data;
mod warnings;
