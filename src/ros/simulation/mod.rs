//! The two nodes that stand in for a robot.

mod grid_planner;
mod guard;
mod lawn_sim;
mod record;
mod scene;
mod stripe_mode;

pub use grid_planner::GridPlanner;
pub use lawn_sim::LawnSim;
pub use scene::view;

const MAP_FRAME: &str = "map";
