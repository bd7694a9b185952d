//! The command line.

fn main() -> std::process::ExitCode {
    lawnpath::cli::main()
}
