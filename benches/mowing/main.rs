//! How well mowing plans are driven, and how quickly. Arguments choose sections by name; `LAWNPATH_DATA` adds real plans.

#[path = "../../tests/support/mown.rs"]
mod mown;
mod real;
mod seeded;

use std::time::{Duration, Instant};

use lawnpath::{Grid, Options, Route, thin};

const SECTIONS: [(&str, fn()); 7] = [
    ("lawns", seeded::lawns),
    ("obstacles", seeded::obstacles),
    ("car", seeded::car),
    ("growth", seeded::growth),
    ("coverage", real::coverage),
    ("ends", real::stripe_ends),
    ("field", real::field),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, section) in SECTIONS.into_iter().filter(|section| wanted.is_empty() || wanted.iter().any(|name| name == section.0)) {
        println!("\n## {name}\n");
        section();
    }
}

/// The route, and the least time of some runs.
fn timed(grid: &Grid, plan: &[(f64, f64)], options: &Options, runs: usize) -> (Result<Route, lawnpath::Error>, Duration) {
    let run = |_| {
        let started = Instant::now();
        (thin(grid, plan, options), started.elapsed())
    };
    let r = (0..runs).map(run).min_by_key(|run| run.1).expect("there is a run");
    /*DUMP*/if let (Ok(dir), true) = (std::env::var("DUMP"), true) { static N: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0); let n = N.fetch_add(1, std::sync::atomic::Ordering::Relaxed); let g = grid.under_body(); std::fs::write(format!("{dir}/{n}.bin"), g.values().iter().map(|&v| v as u8).collect::<Vec<_>>()).unwrap(); std::fs::write(format!("{dir}/{n}.json"), serde_json::json!({"rows": g.rows(), "origin": g.origin(), "res": g.resolution(), "plan": plan, "pieces": r.0.as_ref().map_or(vec![], |r| r.pieces.clone()), "msg": r.0.as_ref().map_or_else(|e| e.to_string(), |r| r.message())}).to_string()).unwrap(); }
    r
}

fn gear(allow_reverse: bool) -> &'static str {
    if allow_reverse { "with allow_reverse" } else { "forwards only" }
}
