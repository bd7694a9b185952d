//! On generated lawns.

use std::time::Duration;

use lawnpath::{Options, PieceKind};

use crate::mown::{Cut, Kind, small_mower};
use crate::{gear, timed};

pub fn lawns() {
    println!(
        "| 100 lawns | refused | corners left sharp | uncut | worst uncut | length over the plan's | time a corner |"
    );
    for allow_reverse in [false, true] {
        let (mut refused, mut corners, mut sharp, mut time) = (0, 0, 0, Duration::ZERO);
        let (mut uncut, mut area, mut worst, mut lengths) = (0.0, 0.0, 0.0_f64, (0.0, 0.0));
        for seed in 0..100 {
            let job = Kind::seeded(seed).job(seed);
            let (route, took) = timed(&job.grid, &job.plan, &small_mower(allow_reverse), 1);
            let Ok(route) = route.inspect_err(|error| eprintln!("seed {seed}: {error}")) else {
                refused += 1;
                continue;
            };
            let (missed, all) = Cut::along(&job.plan, job.swath, 0.03)
                .missed_by(&Cut::by(&route.pieces, job.swath + 0.02, 0.03), |_| true);
            (corners, sharp, time) = (corners + job.corners, sharp + route.sharp_turns, time + took);
            (uncut, area, worst) = (uncut + missed, area + all, worst.max(missed / all));
            lengths = (lengths.0 + route.length, lengths.1 + route.input_length);
        }
        println!(
            "| {} | {refused} | {:.2}% | {:.2}% | {:.2}% | {:.3} | {:.2?} |",
            gear(allow_reverse),
            100.0 * sharp as f64 / corners as f64,
            100.0 * uncut / area,
            100.0 * worst,
            lengths.0 / lengths.1,
            time / corners as u32
        );
    }
}

/// A toy of up to 0.4 m across on a stripe, at least 2 m from its ends. There is always room to pass it.
pub fn obstacles() {
    println!("| toys | passed | mean length of the detours |");
    let (mut toys, mut passed, mut length) = (0, 0, 0.0);
    for seed in 0..200 {
        let (mut job, mut options) = (Kind { beds: 0, ..Kind::seeded(seed) }.job(seed), small_mower(seed % 2 == 0));
        let long: Vec<_> = job.stripes.iter().filter(|stripe| stripe[0].distance(stripe[1]) > 4.5).collect();
        let Some(&&[start, end]) = long.get(long.len() / 4 + seed as usize % (long.len() / 2).max(1)) else { continue };
        let (toy, side) = (start.midpoint(end), 1 + seed as usize % 8);
        let (row, col) = job.grid.cell_at(toy.into()).expect("a stripe is on the map");
        job.grid.patch((row - side / 2, col - side / 2), side, side, &vec![100; side * side]).expect("it fits");
        options.max_detour = 1.0;
        let pieces = timed(&job.grid, &job.plan, &options, 1).0.map_or(vec![], |route| route.pieces);
        // It is passed if the stripe is mown 1.5 m before it and after it, by a route that goes on along it.
        let along = (end - start).normalize();
        let is_mown = |by: f64| {
            let point = toy + along * by;
            pieces.iter().filter(|piece| piece.kind == PieceKind::Stripe).any(|piece| {
                let [from, to] = [0.0, 1.0].map(|end| glam::DVec2::from(piece.at(end).position()) - point);
                along.perp_dot(from).abs().max(along.perp_dot(to).abs()) < 0.021
                    && along.dot(from) <= 0.0
                    && along.dot(to) >= 0.0
            })
        };
        (toys, passed) = (toys + 1, passed + usize::from(is_mown(-1.5) && is_mown(1.5)));
        length +=
            pieces.iter().filter(|piece| piece.kind == PieceKind::Detour).map(|piece| piece.length.abs()).sum::<f64>();
    }
    println!("| {toys} | {passed} | {:.1} m |", length / f64::from(toys));
}

pub fn car_like() -> Options {
    let mut options = Options::default();
    options.footprint = "[[1.0, 0.4], [1.0, -0.4], [-0.2, -0.4], [-0.2, 0.4]]".into();
    (options.min_turning_radius, options.allow_reverse) = (0.8, true);
    options
}

pub fn car() {
    println!("| 30 x 20 m lawns | accepted | uncut | length over the plan's | time |");
    let (mut accepted, mut uncut, mut area, mut lengths, mut time) = (0, 0.0, 0.0, (0.0, 0.0), Duration::ZERO);
    for seed in 0..12 {
        let job =
            Kind { size: (30.0, 20.0), beds: 4, laps: 2, swath: 0.7, headland: 0.6, is_dense: seed % 2 == 1 }.job(seed);
        let (route, took) = timed(&job.grid, &job.plan, &car_like(), 1);
        if let Ok(route) = route.inspect_err(|error| eprintln!("seed {seed}: {error}")) {
            let (missed, all) = Cut::along(&job.plan, job.swath, 0.07)
                .missed_by(&Cut::by(&route.pieces, job.swath + 0.02, 0.07), |_| true);
            (accepted, uncut, area, time) = (accepted + 1, uncut + missed, area + all, time + took);
            lengths = (lengths.0 + route.length, lengths.1 + route.input_length);
        }
    }
    println!(
        "| 12 | {accepted} | {:.2}% | {:.3} | {:.1?} |",
        100.0 * uncut / area,
        lengths.0 / lengths.1,
        time / accepted.max(1)
    );
}

/// The same kind of lawn, with ten times the area and the beds.
pub fn growth() {
    println!("| plan | corners | time |");
    for (scale, beds) in [(1.0, 2), (10_f64.sqrt(), 20)] {
        let job =
            Kind { size: (11.0 * scale, 8.0 * scale), beds, laps: 2, swath: 0.18, headland: 0.32, is_dense: true }
                .job(0);
        let (route, took) = timed(&job.grid, &job.plan, &small_mower(false), 3);
        println!("| {:.0} m | {} | {took:.0?} |", route.expect("it is accepted").input_length, job.corners);
    }
}
