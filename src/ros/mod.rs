//! The three nodes. Nothing outside this module names r2r.

mod convert;
mod markers;
mod shortcut;
mod simulation;
mod support;

use std::process::ExitCode;

/// Runs the node that thins plans.
#[must_use]
pub fn shortcut_node() -> ExitCode {
    support::run::<shortcut::Shortcut>()
}

/// Runs the simulated garden and mower.
#[must_use]
pub fn lawn_sim() -> ExitCode {
    support::run::<simulation::LawnSim>()
}

/// Runs the simulated mower's planner.
#[must_use]
pub fn grid_planner() -> ExitCode {
    support::run::<simulation::GridPlanner>()
}
