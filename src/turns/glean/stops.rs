//! The places at which a new way may leave a window of the route or join it, and what the route is worth on each side.

use std::ops::{Add, Range};

use super::tufts::{Cut, Tufts};
use super::{Gleaner, LEAD};
use crate::geometry::{Pose, Stroke, sign};
use crate::turns::words::{Motion, Swing};

/// The most scales between two stops, on a stripe and in a turn, and the least.
const ON_STRIPE: f64 = 0.8;
const IN_TURN: f64 = 1.2;
const CROWDED: f64 = 0.4;

/// A stroke of the window, and a fraction of its way.
pub type Spot = (usize, f64);

/// What a part of a way costs for its form, how far it turns left in all, and what it cuts.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub price: f64,
    pub winding: f64,
    pub cut: Cut,
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { price: self.price + other.price, winding: self.winding + other.winding, cut: self.cut | other.cut }
    }
}

pub struct Stop {
    pub spot: Spot,
    pub pose: Pose,
    pub swings: [Swing; 2],
    /// Of the window before it, and after it.
    pub before: Tally,
    pub after: Tally,
    /// The share of its wanted gap that the body has until the next.
    pub gap_share: f64,
}

/// Those at which the robot goes forwards, in the `core` of a window and for a little way round it.
pub fn spots(strokes: &[Stroke], core: Range<usize>, scale: f64) -> Vec<Spot> {
    let length_to = |end: usize| strokes[..end].iter().map(|stroke| stroke.curve.length).sum::<f64>();
    let (from, to) = (length_to(core.start) - LEAD * scale, length_to(core.end) + LEAD * scale);
    let (mut spots, mut start, mut last) = (Vec::new(), 0.0, f64::MIN);
    for (number, stroke) in strokes.iter().enumerate() {
        let (length, spacing) = (stroke.curve.length, scale * if stroke.is_join() { IN_TURN } else { ON_STRIPE });
        let (first, end) = ((from - start).max(0.0), (to - start).min(length));
        let parts = ((end - first) / spacing).ceil();
        for part in (0..=parts as u32).filter(|_| first < end && !stroke.is_backwards) {
            let along = first + (end - first) * f64::from(part) / parts;
            if start + along > last + CROWDED * scale {
                last = start + along;
                spots.push((
                    number,
                    if along > length - 1e-6 {
                        1.0
                    } else if along < 1e-6 {
                        0.0
                    } else {
                        along / length
                    },
                ));
            }
        }
        start += length;
    }
    spots
}

pub fn stops(Gleaner { probe, tariff, .. }: &Gleaner, strokes: &[Stroke], spots: &[Spot], tufts: &Tufts) -> Vec<Stop> {
    let ends = [&[(0, 0.0)], spots, &[(strokes.len() - 1, 1.0)]].concat();
    let curves = |part: usize| {
        between(ends[part], ends[part + 1])
            .map(|(stroke, from, to)| (strokes[stroke].curve.part(from, to), strokes[stroke].is_backwards))
    };
    // No change reaches what is beyond the outer stops, so only its cut matters.
    let is_inner = |part: usize| 0 < part && part < spots.len();
    let tally = |part: usize| {
        let motions = curves(part).filter(|_| is_inner(part));
        let motions =
            motions.map(|(curve, is_backwards)| Motion { length: curve.length * sign(is_backwards), turn: curve.turn });
        let (price, winding) = (tariff.motions(motions.clone(), true), motions.map(|motion| motion.turn).sum());
        Tally { price, winding, cut: tufts.cut_by(curves(part).map(|curve| curve.0)) }
    };
    let tallies: Vec<_> = (0..=spots.len()).map(tally).collect();
    let stop = |(next, &spot): (usize, &Spot)| {
        let pose = strokes[spot.0].body_at(spot.1);
        let [before, after] =
            [&tallies[..next], &tallies[next..]].map(|some| some.iter().copied().fold(Tally::default(), Add::add));
        let gap_share = if is_inner(next) { probe.gap_share(curves(next)).unwrap_or(0.0) } else { 1.0 };
        Stop { spot, pose, swings: probe.swings(pose, tariff.robot.turning_radius), before, after, gap_share }
    };
    (1..).zip(spots).map(stop).collect()
}

/// Each stroke between two spots, with the fractions of it that are.
pub fn between(from: Spot, to: Spot) -> impl Iterator<Item = (usize, f64, f64)> + Clone {
    let part =
        move |stroke| (stroke, if stroke == from.0 { from.1 } else { 0.0 }, if stroke == to.0 { to.1 } else { 1.0 });
    (from.0..=to.0).map(part).filter(|part| part.1 < part.2)
}
