//! A draft of a route laid end to end, with the parts of it that can be driven as they are.

use std::cell::Cell;

use super::caution::Caution;
use crate::geometry::{PieceKind, Pose, Stroke};
use crate::request::Plan;
use crate::rule::{Checker, Fault, Run, Violation};

/// A stroke or a break takes up at least this much of the track, so that what is before it and after it stay in order.
pub const HAIR: f64 = 1e-6;
/// Cells within which the end of a sound part is found.
const PRECISION: f64 = 0.1;

/// A place on the track, as the distance along it.
pub type Distance = f64;

/// A part of the track that keeps every rule.
#[derive(Clone, Copy)]
pub struct Sound {
    pub from: Distance,
    pub to: Distance,
}

/// A part of the track that breaks a rule, or a break between two strokes.
#[derive(Clone, Copy)]
pub struct Flaw {
    pub from: Distance,
    pub to: Distance,
    pub stroke: Stroke,
    pub fault: Fault,
}

pub struct Track<'a> {
    checker: &'a Checker<'a>,
    pub caution: Caution<'a>,
    /// Whether a needlessly small gap is a flaw too, and whether there was one.
    is_cautious: bool,
    pub has_shied: Cell<bool>,
    pub strokes: &'a [Stroke],
    /// Where each stroke starts.
    pub starts: Vec<Distance>,
    pub sound: Vec<Sound>,
    pub flaws: Vec<Flaw>,
}

impl<'a> Track<'a> {
    /// Where a stroke breaks a rule, it is tried in parts of `stride` cells.
    pub fn new(checker: &'a Checker<'a>, strokes: &'a [Stroke], stride: f64, is_cautious: bool) -> Self {
        let mut track = Self {
            checker,
            caution: Caution::new(checker),
            is_cautious,
            has_shied: Cell::new(false),
            strokes,
            starts: Vec::new(),
            sound: Vec::new(),
            flaws: Vec::new(),
        };
        let mut end = 0.0;
        for (run, verdict) in checker.parts(strokes, checker.plan.request.settled.is_some()) {
            for number in run {
                let (stroke, start) = (strokes[number], strokes[number].body_at(0.0));
                let before = number.checked_sub(1).map(|before| strokes[before].body_at(1.0));
                if let Some(before) =
                    before.filter(|before| !(before.is_at(start.point) && before.faces(start.heading)))
                {
                    let from = end;
                    end += before.point.distance(start.point) + HAIR;
                    track.flaws.push(Flaw { from, to: end, stroke, fault: Violation::Gap.at(before.point) });
                }
                track.starts.push(end);
                end += stroke.curve.length.max(HAIR);
                match verdict.and_then(|()| track.heed(&stroke)) {
                    Ok(()) => track.add_sound(number, 0.0, 1.0),
                    Err(_) => track.examine(number, stride),
                }
            }
        }
        track
    }

    pub fn length(&self) -> Distance {
        self.strokes.len().checked_sub(1).map_or(0.0, |last| self.distance(last, 1.0))
    }

    /// The stroke at a distance, and the fraction of it.
    pub fn locate(&self, at: Distance) -> (usize, f64) {
        let number = self.starts.partition_point(|&start| start <= at).max(1) - 1;
        let fraction = (at - self.starts[number]) / self.strokes[number].curve.length.max(HAIR);
        (number, if at >= self.distance(number, 1.0) { 1.0 } else { fraction.clamp(0.0, 1.0) })
    }

    /// The body's pose.
    pub fn pose_at(&self, at: Distance) -> Pose {
        let (number, fraction) = self.locate(at);
        self.strokes[number].body_at(fraction)
    }

    /// The place on the plan that a distance stands for. Rounding never leaves that just short of a pose.
    pub fn place_at(&self, at: Distance) -> f64 {
        let (number, fraction) = self.locate(at);
        let place = place_on(self.checker.plan, &self.strokes[number], fraction);
        place.max((place + 1e-9).floor())
    }

    /// The strokes between two distances.
    pub fn between(&self, from: Distance, to: Distance) -> impl Iterator<Item = Stroke> {
        let (first, last, pose) = (self.locate(from), self.locate(to), self.place_at(from) as usize);
        (first.0..=last.0)
            .filter_map(move |number| {
                let ends = [if number == first.0 { first.1 } else { 0.0 }, if number == last.0 { last.1 } else { 1.0 }];
                let curve = &self.strokes[number].curve;
                let is_whole = ends[0] <= 0.0 && ends[1] >= 1.0;
                (is_whole || (ends[1] - ends[0]) * curve.length > HAIR / 10.0)
                    .then(|| self.part(number, ends[0], ends[1]))
            })
            .map(move |part| Stroke { plan_index: part.plan_index.max(pose), ..part })
    }

    /// Where the strokes begin and end that are judged together with the one at a distance.
    pub fn run_at(&self, at: Distance) -> [Distance; 2] {
        let (number, run) = (self.locate(at).0, |a: &Stroke, b: &Stroke| a.plan_index == b.plan_index);
        let [before, after] =
            [self.strokes[..=number].chunk_by(run).next_back(), self.strokes[number..].chunk_by(run).next()]
                .map(|run| run.map_or(0, |run| run.len() - 1));
        [self.starts[number - before], self.distance(number + after, 1.0)]
    }

    fn distance(&self, stroke: usize, fraction: f64) -> Distance {
        self.starts[stroke] + self.strokes[stroke].curve.length.max(HAIR) * fraction
    }

    fn part(&self, number: usize, from: f64, to: f64) -> Stroke {
        part_of(self.checker.plan, &self.strokes[number], from, to)
    }

    fn add_sound(&mut self, stroke: usize, from: f64, to: f64) {
        let (from, to) = (self.distance(stroke, from), self.distance(stroke, to));
        match self.sound.last_mut().filter(|last| last.to >= from) {
            Some(last) => last.to = to,
            None => self.sound.push(Sound { from, to }),
        }
    }

    /// Finds how far a stroke is sound by halving, and strides on from there until it is sound again.
    fn examine(&mut self, number: usize, stride: f64) {
        let (length, mut done) = (self.strokes[number].curve.length, 0.0);
        while done < 1.0 {
            let Err(mut fault) = self.judge(number, done, 1.0) else { return self.add_sound(number, done, 1.0) };
            let (mut clear, mut faulty) = (done, 1.0);
            // A part that starts with a fault is not worth halving.
            let mut tried = (done + stride / length).min(1.0);
            while (faulty - clear) * length > PRECISION && self.strokes[number].kind != PieceKind::Dock {
                match self.judge(number, clear, tried) {
                    Ok(()) => clear = tried,
                    Err(first) if clear <= done => {
                        (fault, faulty) = (first, tried);
                        break;
                    }
                    Err(earlier) => (fault, faulty) = (earlier, tried),
                }
                tried = clear.midpoint(faulty);
            }
            if clear > done {
                self.add_sound(number, done, clear);
            }
            let (from, to, stroke) =
                (self.distance(number, clear), self.distance(number, faulty), self.part(number, clear, faulty));
            match self.flaws.last_mut().filter(|last| last.to >= from && last.fault.violation != Violation::Gap) {
                Some(last) => last.to = to,
                None => self.flaws.push(Flaw { from, to, stroke, fault }),
            }
            done = faulty;
            while done < 1.0 && self.judge(number, done, (done + stride / length).min(1.0)).is_err() {
                done = (done + stride / length).min(1.0);
            }
            let to = self.distance(number, done);
            self.flaws.last_mut().into_iter().for_each(|last| last.to = to);
        }
    }

    fn judge(&self, number: usize, from: f64, to: f64) -> Result<(), Fault> {
        let part = self.part(number, from, to);
        self.checker.moved(&Run::of(&[part], true)).and_then(|()| self.heed(&part))
    }

    fn heed(&self, stroke: &Stroke) -> Result<(), Fault> {
        if self.is_cautious { self.caution.judge(stroke).inspect_err(|_| self.has_shied.set(true)) } else { Ok(()) }
    }
}

/// The place on the plan that a fraction of a stroke stands for.
pub fn place_on(plan: &Plan, stroke: &Stroke, fraction: f64) -> f64 {
    if !(stroke.follows_plan() && 0.0 < fraction && fraction < 1.0) {
        return stroke.place_at(fraction);
    }
    let (samples, point) = (plan.samples(), stroke.curve.at(fraction).point);
    let [from, to] = stroke.stretch.map(|place| samples.mark_at(place));
    samples.place_at(samples.mark_near(point, from + (to - from) * fraction, (from, to), true))
}

/// A stroke between two fractions of its way, with the part of its stretch that they stand for.
pub fn part_of(plan: &Plan, stroke: &Stroke, from: f64, to: f64) -> Stroke {
    if (from, to) == (0.0, 1.0) {
        return *stroke;
    }
    let (mut curve, first) = (stroke.curve.part(from, to), place_on(plan, stroke, from));
    curve.end = if to >= 1.0 { stroke.curve.end } else { curve.end };
    let plan_index = if from == 0.0 { stroke.plan_index } else { first as usize };
    Stroke { curve, plan_index, stretch: [first, place_on(plan, stroke, to).max(first)], ..*stroke }
}
