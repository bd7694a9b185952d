//! The `lawnpath` command, run as a user runs it.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod garden_files;
mod gardens;
mod jobs;
mod manual;
mod maps;
mod parameters;
mod routes;
mod stored;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/example");

/// A folder of a test's own, in which commands run.
struct Desk(PathBuf);

#[derive(Debug)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let name = std::thread::current().name().unwrap().replace("::", "-");
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        let desk = Self(folder);
        desk.write("lawn.txt", ".....\n.##..\n.##..\n.....\n");
        // The same lawn in 0.5 m cells, with its corner at (-1, -1).
        desk.write("lawn.pgm", "P2 5 4 1\n1 1 1 1 1\n1 0 0 1 1\n1 0 0 1 1\n1 1 1 1 1\n");
        desk.write("lawn.yaml", metadata("lawn.pgm", ""));
        desk
    }

    /// With the files of the manual's example.
    fn with_example() -> Self {
        let desk = Self::new();
        for name in ["garden.json", "mower.yaml", "stripes.csv"] {
            std::fs::copy(Path::new(EXAMPLE).join(name), desk.0.join(name)).unwrap();
        }
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.0.join(name), content).unwrap();
        self.0.join(name)
    }

    /// Runs a shell command with the freshly built `lawnpath` on the path.
    fn run(&self, command: &str) -> Ran {
        let programs = Path::new(env!("CARGO_BIN_EXE_lawnpath")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let output = Command::new("sh").args(["-c", command]).env("PATH", path).current_dir(&self.0).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{command}: {stderr}");
        Ran { status: output.status.code().unwrap(), stdout, stderr }
    }

    fn json(&self, command: &str) -> Value {
        let ran = self.run(&format!("{command} --format json"));
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{command}: {ran:?}"))
    }
}

impl Ran {
    fn assert_fails(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.stderr.contains(cause), "expected {cause:?} in {self:?}");
    }
}

/// A map's YAML file, with `changes` in place of the lines that have the same keys.
fn metadata(image: &str, changes: &str) -> String {
    let usual = ["resolution: 0.5", "origin: [-1, -1, 0]", "negate: 0", "occupied_thresh: 0.65", "free_thresh: 0.196"];
    let kept: Vec<_> = usual.into_iter().filter(|line| !changes.contains(line.split(':').next().unwrap())).collect();
    format!("image: {image}\n{}\n{changes}\n", kept.join("\n"))
}
