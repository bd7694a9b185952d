//! The simulated mower's planner.

fn main() -> std::process::ExitCode {
    lawnpath::ros::grid_planner()
}
