//! The simulated garden and mower.

fn main() -> std::process::ExitCode {
    lawnpath::ros::lawn_sim()
}
