//! What a turn leaves uncut. It is an estimate, for choosing among turns.

use std::ops::Range;

use glam::DVec2;
use wide::f32x4;

use super::lanes::{LANES, Trace};
use super::track::{Distance, Track};
use super::words::Word;
use crate::geometry::{Buckets, PieceKind, SLACK};
use crate::request::Plan;

/// A tuft that another pass cuts still counts this much, since that pass may be given up too.
const SHARED: f64 = 0.1;
/// On a transit nothing is cut. A tuft there counts this much, which only keeps a turn near the draft.
const IN_TRANSIT: f64 = 0.01;
/// A tuft that the blade misses counts this much more for each width that it passes further away. So a route that cannot
/// reach it still moves aside as little as it must.
const FURTHER: f32 = 0.3;
/// Near an obstacle, a tuft counts this much at most.
const BY_OBSTACLE: f64 = 0.05;

/// A tuft is a short part of the strip that the blade cuts along the track. Each of these has an entry for each tuft, and
/// a few to spare, so that several are weighed at once.
pub struct Grass {
    distances: Vec<Distance>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// Its length, times the share of it that no other pass cuts.
    worths: Vec<f32>,
    /// The worth of all before it.
    totals: Vec<f64>,
    width: f32,
    /// Passing further away than this is no worse.
    farthest: f32,
}

impl Grass {
    /// Passes within `turn` of each other along the track do not count as cutting each other's grass. One turn may
    /// replace both.
    pub fn new(plan: &Plan, track: &Track, turn: f64) -> Self {
        let width = plan.in_cells(plan.spans.cut_width);
        let spacing = (width / 1.5).max(turn / 32.0).max(track.length() / 1e6);
        let (mut chords, mut chord_starts) = (Vec::new(), Vec::new());
        for (stroke, &start) in track.strokes.iter().zip(&track.starts).filter(|pair| pair.0.kind == PieceKind::Stripe)
        {
            let parts = stroke.curve.parts_within(spacing / 8.0);
            chords.extend(stroke.curve.split(parts).map(|part| part.chord()));
            chord_starts.extend((0..parts).map(|part| start + stroke.curve.length * part as f64 / parts as f64));
        }
        let buckets = Buckets::new(&chords, 2.0 * width.max(spacing));
        let to_other_pass = |at: Distance, point: DVec2| {
            let is_other =
                |&chord: &usize| (chord_starts[chord] + chords[chord].start.distance(point) - at).abs() > turn;
            let others = buckets.near(point, width).take(64).filter(is_other);
            others.map(|chord| chords[chord].distance_squared_to(point)).fold(width * width, f64::min).sqrt()
        };
        let (farthest, width) = ((plan.robot.reach() + width) as f32, width as f32);
        let mut grass =
            Self { distances: vec![], xs: vec![], ys: vec![], worths: vec![], totals: vec![0.0], width, farthest };
        for (stroke, &start) in track.strokes.iter().zip(&track.starts).filter(|pair| pair.0.curve.length > 0.0) {
            let is_mown = stroke.kind != PieceKind::Transit && plan.mows_at(stroke.stretch[0] as usize);
            for (along, length) in cut_from_both_ends(stroke.curve.length, spacing) {
                let (at, point) = (start + along, stroke.curve.at(along / stroke.curve.length).point);
                let share =
                    if is_mown { (to_other_pass(at, point) / f64::from(width)).max(SHARED) } else { IN_TRANSIT };
                let share = if track.caution.is_by_obstacle(point) { share.min(BY_OBSTACLE) } else { share };
                grass.distances.push(at);
                grass.push(point, length * share);
            }
        }
        (1..LANES).for_each(|_| grass.push(DVec2::ZERO, 0.0));
        grass
    }

    fn push(&mut self, point: DVec2, worth: f64) {
        self.xs.push(point.x as f32);
        self.ys.push(point.y as f32);
        self.worths.push(worth as f32);
        self.totals.push(self.totals[self.totals.len() - 1] + worth);
    }

    /// How many tufts lie before a distance.
    pub fn before(&self, at: Distance) -> usize {
        // A station can be just at a tuft, and rounding must not choose its side.
        self.distances.partition_point(|&other| other < at - SLACK)
    }

    /// The length of stripe that is lost if none of some tufts is cut.
    pub fn worth(&self, tufts: Range<usize>) -> f64 {
        self.totals[tufts.end.max(tufts.start)] - self.totals[tufts.start]
    }

    /// The length of stripe that is lost if a word is driven in place of some tufts, unless that is over `most`.
    pub fn lost(&self, word: &Word, tufts: Range<usize>, most: f64) -> Option<f64> {
        let mut ways = [None; 3];
        for (way, (curve, _)) in ways.iter_mut().zip(word.curves()) {
            *way = Some(Trace::of(&curve));
        }
        let (mut lost, [width, farthest]) = (0.0, [self.width, self.farthest].map(f32x4::splat));
        for first in tufts.clone().step_by(LANES) {
            let lanes = |all: &[f32]| f32x4::new(*all[first..].first_chunk().expect("there are some to spare"));
            let point = [lanes(&self.xs), lanes(&self.ys)];
            let aside = ways
                .iter()
                .flatten()
                .fold(farthest * farthest, |least, way| least.fast_min(way.distance_squared(point)))
                .sqrt();
            // A pass that is a part of the blade's width aside leaves that part standing.
            let missed = (aside.fast_min(width) + (aside - width).fast_max(f32x4::ZERO) * f32x4::splat(FURTHER))
                * lanes(&self.worths);
            lost += missed.to_array().into_iter().take(tufts.end - first).sum::<f32>() / self.width;
            if f64::from(lost) > most {
                return None;
            }
        }
        Some(lost.into())
    }
}

/// The middle and the length of each part. They are counted from the nearer end, so that a corner has the same tufts
/// however long its stripes are.
fn cut_from_both_ends(length: f64, spacing: f64) -> impl Iterator<Item = (f64, f64)> {
    let count = (length / 2.0 / spacing) as usize;
    let middle = length - 2.0 * count as f64 * spacing;
    let from_end = move |part: usize| (part as f64 + 0.5) * spacing;
    let (first, last) = ((0..count).map(from_end), (0..count).rev().map(move |part| length - from_end(part)));
    first.map(move |at| (at, spacing)).chain([(length / 2.0, middle)]).chain(last.map(move |at| (at, spacing)))
}
