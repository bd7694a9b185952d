//! A coverage plan as simple planners make one: laps that spiral inwards, then stripes, with a corner at every turn.

use glam::DVec2;

use crate::geometry::{Polygon, Pose};

/// Metres between passes. The blade is a little wider, so that they overlap.
const SPACING: f64 = 0.3;
const LAPS: u32 = 3;
/// Metres inside the last lap at which the stripes end.
const STRIPES_END: f64 = 0.1;

/// The plan's corners for a convex lawn that is given anticlockwise. The first lap is `inset` metres from its edge.
pub fn corners(lawn: &Polygon, inset: f64) -> Vec<DVec2> {
    let sides: Vec<_> = lawn.sides().collect();
    let line = |side: usize, inset: f64| {
        let heading = (sides[side].end - sides[side].start).normalize();
        Pose { point: sides[side].start + heading.perp() * inset, heading }
    };
    let (last, inset_of) = (sides.len() - 1, |pass: u32| inset + SPACING * f64::from(pass));

    let laps = (0..LAPS).flat_map(|lap| (0..=last).map(move |side| (side, lap)));
    let lines: Vec<_> =
        [(last, 0)].into_iter().chain(laps).chain([(0, LAPS)]).map(|(side, lap)| line(side, inset_of(lap))).collect();
    // It starts half way along a side, since no mower can get into a corner facing out of it.
    let mut corners = vec![lines[0].place(DVec2::X * sides[last].length() / 2.0)];
    corners.extend(lines.windows(2).map(|pair| pair[0].place(DVec2::X * crossing(pair[0], pair[1]))));

    let edges = || (1..=last).map(|side| line(side, inset_of(LAPS - 1) + STRIPES_END));
    for pass in LAPS.. {
        let stripe = line(0, inset_of(pass));
        let (entries, exits): (Vec<_>, Vec<_>) = edges().partition(|edge| edge.heading.perp_dot(stripe.heading) > 0.0);
        let from = entries.into_iter().map(|edge| crossing(stripe, edge)).fold(f64::MIN, f64::max);
        let to = exits.into_iter().map(|edge| crossing(stripe, edge)).fold(f64::MAX, f64::min);
        let ends = if (pass - LAPS).is_multiple_of(2) { [from, to] } else { [to, from] };
        let ends = ends.map(|along| stripe.place(DVec2::X * along));
        // A side that is parallel to the stripes crosses none of them, but still ends them.
        if to - from < SPACING || edges().any(|edge| edge.locate(ends[0].midpoint(ends[1])).y < 0.0) {
            break;
        }
        corners.extend(&ends[usize::from(pass == LAPS)..]);
    }
    corners
}

/// How far along a line it crosses another. It is infinitely far ahead if they are parallel.
fn crossing(line: Pose, other: Pose) -> f64 {
    let sine = other.heading.perp_dot(line.heading);
    if sine.abs() < 1e-9 { if sine > 0.0 { f64::MIN } else { f64::MAX } } else { -other.locate(line.point).y / sine }
}
