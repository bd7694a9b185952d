//! What a turn leaves uncut. It is an estimate, for choosing among turns.

use std::ops::Range;

use glam::DVec2;

use super::track::{Distance, Track};
use super::words::Word;
use crate::geometry::{Arc, Buckets, Curve, PieceKind, Segment};
use crate::request::Plan;

/// A tuft that another pass cuts still counts this much, since that pass may be given up too.
const SHARED: f64 = 0.25;
/// On a transit nothing is cut. A tuft there counts this much, which only keeps a turn near the draft.
const IN_TRANSIT: f64 = 0.03;

/// A short part of the strip that the blade cuts along the track.
struct Tuft {
    at: Distance,
    point: DVec2,
    /// Its length, times the share of it that no other pass cuts.
    worth: f64,
}

pub struct Grass {
    tufts: Vec<Tuft>,
    /// The worth of all before each one.
    totals: Vec<f64>,
    width: f64,
}

impl Grass {
    /// Passes within `turn` of each other along the track do not count as cutting each other's grass. One turn may
    /// replace both.
    pub fn new(plan: &Plan, track: &Track, turn: f64) -> Self {
        let width = plan.in_cells(plan.spans.cut_width);
        let spacing = (width / 2.0).max(turn / 32.0).max(track.length() / 1e6);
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
        let mut tufts = Vec::new();
        for (stroke, &start) in track.strokes.iter().zip(&track.starts).filter(|pair| pair.0.curve.length > 0.0) {
            let is_mown = stroke.kind != PieceKind::Transit && plan.mows_at(stroke.stretch[0] as usize);
            tufts.extend(cut_from_both_ends(stroke.curve.length, spacing).map(|(along, length)| {
                let (at, point) = (start + along, stroke.curve.at(along / stroke.curve.length).point);
                let share = if is_mown { (to_other_pass(at, point) / width).max(SHARED) } else { IN_TRANSIT };
                Tuft { at, point, worth: length * share }
            }));
        }
        let mut totals = vec![0.0];
        tufts.iter().for_each(|tuft| totals.push(totals[totals.len() - 1] + tuft.worth));
        Self { tufts, totals, width }
    }

    /// How many tufts lie before a distance.
    pub fn before(&self, at: Distance) -> usize {
        self.tufts.partition_point(|tuft| tuft.at < at)
    }

    /// The length of stripe that is lost if none of some tufts is cut.
    pub fn worth(&self, tufts: Range<usize>) -> f64 {
        self.totals[tufts.end.max(tufts.start)] - self.totals[tufts.start]
    }

    /// The length of stripe that is lost if a word is driven in place of some tufts, unless that is over `most`.
    pub fn lost(&self, word: &Word, tufts: Range<usize>, most: f64) -> Option<f64> {
        let mut ways = [None; 3];
        for (way, (curve, _)) in ways.iter_mut().zip(word.curves()) {
            *way = Some(Way::of(&curve));
        }
        // A pass that is a part of the blade's width aside leaves that part standing.
        self.tufts.get(tufts).unwrap_or_default().iter().try_fold(0.0, |lost, tuft| {
            let aside = ways.iter().flatten().fold(self.width, |least, way| way.nearer(tuft.point, least));
            Some(lost + tuft.worth * aside / self.width).filter(|&lost| lost <= most)
        })
    }
}

#[derive(Clone, Copy)]
enum Way {
    Line(Segment),
    Arc(Arc),
}

impl Way {
    fn of(curve: &Curve) -> Self {
        curve.centre().filter(|_| curve.length > 0.0).map_or(Self::Line(curve.chord()), |centre| {
            Self::Arc(Arc::between(centre, [curve.start.point, curve.end.point], curve.turn))
        })
    }

    /// The distance to a point, or `least` if that is less.
    #[inline]
    fn nearer(&self, point: DVec2, least: f64) -> f64 {
        match self {
            Self::Line(segment) => least.min(segment.distance_squared_to(point).sqrt()),
            Self::Arc(arc) if point.distance_squared(arc.centre) > (arc.radius + least).powi(2) => least,
            Self::Arc(arc) => least.min(arc.distance_to(point)),
        }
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
