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

/// Runs the simulated garden and mower. With `--view MAP` it only prints the centre and size of a view that frames that
/// map, which the launch file gives to rviz.
#[must_use]
pub fn lawn_sim() -> ExitCode {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let file = match &words[..] {
        [flag, file] if flag == "--view" => file,
        _ => return support::run::<simulation::LawnSim>(),
    };
    // The node will say what is wrong with the file.
    crate::formats::read_map(file).map_or(ExitCode::FAILURE, |map| {
        let (centre, size) = simulation::view(&map.grid);
        println!("{} {} {} {}", centre.x, centre.y, size.x, size.y);
        ExitCode::SUCCESS
    })
}

/// Runs the simulated mower's planner.
#[must_use]
pub fn grid_planner() -> ExitCode {
    support::run::<simulation::GridPlanner>()
}
