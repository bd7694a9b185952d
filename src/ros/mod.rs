//! The three nodes. Nothing outside this module names r2r.

mod convert;
mod markers;
mod node;
mod shortcut;
mod simulation;

use std::process::ExitCode;

/// Runs the node that thins plans.
#[must_use]
pub fn shortcut_node() -> ExitCode {
    node::run::<shortcut::Shortcut>()
}

/// Runs the simulated garden and mower.
#[must_use]
pub fn lawn_sim() -> ExitCode {
    node::run::<simulation::LawnSim>()
}

/// Runs the simulated mower's planner.
#[must_use]
pub fn grid_planner() -> ExitCode {
    node::run::<simulation::GridPlanner>()
}
