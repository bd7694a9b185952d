//! The node that thins plans.

fn main() -> std::process::ExitCode {
    lawnpath::ros::shortcut_node()
}
