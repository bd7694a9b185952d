//! The library, through its public interface.

#[path = "../support/mod.rs"]
mod support;

mod awkward;
mod cells;
mod checking;
mod defaults;
mod docks;
mod driving;
mod extremes;
mod failures;
mod footprints;
mod grids;
mod guarantee;
mod mowing;
mod planning;
mod promises;
mod public_data;
mod timing;
mod unset;
mod warnings;
