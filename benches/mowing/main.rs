//! How well mowing plans are driven, and how quickly. Arguments choose sections by name; `LAWNPATH_DATA` adds real plans.

#[path = "../../tests/support/mown.rs"]
mod mown;
mod reach;
mod real;
mod seeded;

use std::time::{Duration, Instant};

use lawnpath::{Error, Grid, Options, Request, Route, make_route};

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
    for (name, section) in
        SECTIONS.into_iter().filter(|section| wanted.is_empty() || wanted.iter().any(|name| name == section.0))
    {
        println!("\n## {name}\n");
        section();
    }
}

/// The route, and the least time of some runs.
fn timed(grid: &Grid, plan: &[(f64, f64)], options: &Options, runs: usize) -> (Result<Route, Error>, Duration) {
    timed_request(grid, &Request::new(plan, options), runs)
}

fn timed_request(grid: &Grid, request: &Request, runs: usize) -> (Result<Route, Error>, Duration) {
    let run = |_| {
        let started = Instant::now();
        (make_route(grid, request), started.elapsed())
    };
    (0..runs).map(run).min_by_key(|run| run.1).expect("there is a run")
}

fn gear(allow_reverse: bool) -> &'static str {
    if allow_reverse { "with allow_reverse" } else { "forwards only" }
}
