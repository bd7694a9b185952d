//! Prints each answer on one line, so that a change of one bit changes the line.

use std::collections::BTreeMap;
use std::io::Write;

use lawnpath::{Grid, Options, Request, Route, Strategy, make_route};

use crate::cases::Case;

/// Agreement says little about a kind of route that is hardly in the set.
const FEWEST_OF_A_KIND: usize = 50;

pub fn print(cases: impl Iterator<Item = Case>, output: &mut impl Write) {
    let mut counts = BTreeMap::new();
    for case in cases {
        let grid = case.grid();
        for (number, plan) in case.plans.iter().enumerate() {
            for (setting, options) in case.settings.iter().enumerate() {
                let mut request = Request::new(&plan.positions, options);
                (request.headings, request.via_points) = (&plan.headings, &plan.via_points);
                let answer = make_route(&grid, &request);
                let derived = answer.as_ref().ok().map(|route| (route.least_clearance(&grid), dense_digest(route)));
                // `Debug` gives every field, and as many digits as it takes to tell a number from all others.
                let name = format!("{}, plan {number}, setting {setting}", case.name);
                writeln!(output, "{name}: {:?} {answer:?} {derived:?}", grid.origin()).unwrap();
                for (kind, is_one) in answer.iter().flat_map(|route| kinds(&grid, options, route)) {
                    *counts.entry(kind).or_default() += usize::from(is_one);
                }
            }
        }
    }
    for (kind, count) in &counts {
        eprintln!("{count:>8} routes {kind}");
    }
    assert!(counts.into_values().min() >= Some(FEWEST_OF_A_KIND), "a kind of route is too rare in the cases");
}

/// The dense poses would fill a large file. Each step can be undone, so no single changed number is missed.
fn dense_digest(route: &Route) -> u64 {
    let numbers = route.dense_poses().into_iter().flat_map(<[f64; 3]>::from);
    numbers.fold(0, |digest: u64, number| (digest ^ number.to_bits()).wrapping_mul(0x100_0000_01b3).rotate_left(23))
}

fn kinds(grid: &Grid, options: &Options, route: &Route) -> [(&'static str, bool); 14] {
    let has_arc = route.pieces.iter().any(|piece| piece.length != 0.0 && piece.turn != 0.0);
    let is_moved = route.is_moved();
    let has_costs = options.cost_tolerance < 100 && grid.values().iter().any(|value| (1..99).contains(value));
    [
        ("thinned by `farthest`", !is_moved && options.strategy == Strategy::Farthest),
        ("thinned by `fewest`", !is_moved && options.strategy == Strategy::Fewest),
        ("moved, with no arc", is_moved && !has_arc),
        ("with a clearance", options.clearance > Some(0.0)),
        ("with the planner's margin", options.clearance.is_none()),
        ("that mow, with arcs", route.is_mowing() && has_arc),
        ("that are timed", !route.trajectory.is_empty()),
        ("with costs", has_costs),
        ("with `max_deviation`", options.max_deviation > 0.0),
        ("with arcs", has_arc),
        ("with arcs and a body", has_arc && !options.footprint.is_empty()),
        ("with arcs on a rotated map", has_arc && grid.origin().2 != 0.0),
        ("with a turn on the spot", route.pieces.iter().any(|piece| piece.length == 0.0)),
        ("with reversing", route.pieces.iter().any(|piece| piece.length < 0.0)),
    ]
}
