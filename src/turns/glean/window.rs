//! The best way through one window of a route: as it is, by another word, or by two words over some standing grass.

use std::ops::Range;

use glam::DVec2;

use super::stops::{Stop, Tally, between, spots, stops};
use super::tufts::Tufts;
use super::{Gleaner, patches};
use crate::geometry::{PieceKind, Pose, Stroke};
use crate::request::Robot;
use crate::rule::Run;
use crate::turns::price::UNCUT;
use crate::turns::probe::SURE_GAP;
use crate::turns::track::place_on;
use crate::turns::words::{Swing, Word, Words};

// These are in scales.
/// Grass counts within this distance of a stop.
const REACH: f64 = 1.5;
/// A window is searched only if its standing grass is worth this much driving.
const WORTH_A_LOOK: f64 = 15.0;
/// A change must save this much. The grass is only sampled, so a smaller gain may be none.
const LEAST_GAIN: f64 = 3.0;
/// No word is dearer than this for its form.
const DEAREST_WORD: f64 = 13.0;
/// Only offers within this much of the best are kept, in case the checker refuses that one.
const SLACK: f64 = 6.0;

/// The radius of a patch, in widths of the blade.
const PATCH: f64 = 1.4;
/// The checker is asked about this many offers at most.
const TRIES: usize = 12;

/// New strokes in place of some, from a fraction of the first of those to a fraction of the last.
pub struct Change {
    pub strokes: Range<usize>,
    pub fractions: [f64; 2],
    pub new: Vec<Stroke>,
}

/// A word to a patch or from it, with the route on the far side of its stop.
struct Half {
    stop: usize,
    word: Word,
    tally: Tally,
    gap_share: f64,
}

struct Offer {
    price: f64,
    stops: [usize; 2],
    words: [Option<Word>; 2],
    gap_share: f64,
}

pub struct Window<'a> {
    gleaner: &'a Gleaner<'a>,
    strokes: &'a [Stroke],
    stops: &'a [Stop],
    /// All that no stroke outside the window cuts, and the price of leaving one of them.
    tufts: &'a Tufts,
    worth: f64,
    /// An offer must cost less than this.
    bound: f64,
    offers: Vec<Offer>,
}

impl Window<'_> {
    /// The best change to some strokes, of which the `core` are a turn.
    pub fn improve(gleaner: &mut Gleaner, strokes: &[Stroke], core: Range<usize>) -> Option<Change> {
        let (plan, scale) = (gleaner.checker.plan, gleaner.tariff.scale);
        let (width, spots) = (plan.in_cells(plan.spans.cut_width), spots(strokes, core, scale));
        let places: Vec<_> = spots.iter().map(|&(stroke, fraction)| strokes[stroke].body_at(fraction).point).collect();
        let (left, worth) = (gleaner.standing_near(&places), UNCUT * gleaner.sward.spacing.powi(2) / width);
        if left.len() as f64 * worth < WORTH_A_LOOK * scale {
            return None;
        }
        gleaner.sward.mow(strokes, -1);
        let tufts = &Tufts::new(&gleaner.standing_near(&places), gleaner.sward.radius);
        gleaner.sward.mow(strokes, 1);

        let (stops, worth) = (&stops(gleaner, strokes, &spots, tufts), worth * tufts.weight);
        let mut window = Window { gleaner, strokes, stops, tufts, worth, bound: 0.0, offers: Vec::new() };
        window.bound = window.price(stops[0].before + stops[0].after) - LEAST_GAIN * scale;
        window.offer_single_words();
        for pose in patches::poses_over(&left, PATCH * width).into_iter().filter(|&pose| gleaner.probe.fits(pose)) {
            window.offer_ways_over(pose);
        }
        window.offers.sort_by(|a, b| a.price.total_cmp(&b.price));
        window.offers.iter().take(TRIES).find_map(|offer| window.change(offer))
    }

    fn price(&self, tally: Tally) -> f64 {
        let left = f64::from(self.tufts.count - tally.cut.count());
        tally.price + self.gleaner.tariff.loops(tally.winding, true) + self.worth * left
    }

    /// Visits each word between two poses whose form costs less than `most`, with that price.
    fn words(&self, [from, to]: [(Pose, [Swing; 2]); 2], most: f64, mut visit: impl FnMut(Word, f64)) {
        let (tariff, robot) = (self.gleaner.tariff, self.gleaner.tariff.robot);
        let words = Words::new(from.0, to.0, robot.may_reverse, [from.1[0], to.1[1]]);
        words.round(Robot::arc_radius(robot.turning_radius), &mut |word| {
            let price = tariff.motions(word.motions(), true);
            if price < most.min(DEAREST_WORD * tariff.scale) {
                visit(word, price);
            }
        });
    }

    fn tally(&self, word: &Word, price: f64) -> Tally {
        Tally { price, winding: word.winding(), cut: self.tufts.cut_by(word.curves().map(|curve| curve.0)) }
    }

    fn offer_single_words(&mut self) {
        let mut found = Vec::new();
        for (first, from) in self.stops.iter().enumerate() {
            for (last, to) in self.stops.iter().enumerate().skip(first + 1) {
                let rest = from.before + to.after;
                self.words([from, to].map(|stop| (stop.pose, stop.swings)), self.bound - rest.price, |word, price| {
                    let price = self.price(rest + self.tally(&word, price));
                    let share = (price < self.bound).then(|| self.gleaner.probe.gap_share(word.curves())).flatten();
                    found.extend(share.map(|gap_share| Offer {
                        price,
                        stops: [first, last],
                        words: [Some(word), None],
                        gap_share,
                    }));
                });
                found.drain(..).for_each(|offer| self.add(offer));
            }
        }
    }

    fn offer_ways_over(&mut self, pose: Pose) {
        let Gleaner { probe, tariff, .. } = self.gleaner;
        let patch = (pose, probe.swings(pose, tariff.robot.turning_radius));
        let halves = |first: usize, is_onwards: bool, most: f64| {
            let mut halves = Vec::new();
            for (stop, at) in self.stops.iter().enumerate().skip(first) {
                let (ends, rest) = if is_onwards {
                    ([patch, (at.pose, at.swings)], at.after)
                } else {
                    ([(at.pose, at.swings), patch], at.before)
                };
                self.words(ends, most - rest.price, |word, price| {
                    let half = |gap_share| Half { stop, word, tally: rest + self.tally(&word, price), gap_share };
                    halves.extend(probe.gap_share(word.curves()).map(half));
                });
            }
            halves
        };
        let ways_in = halves(0, false, self.bound);
        let Some(least) = ways_in.iter().map(|half| half.tally.price).reduce(f64::min) else { return };
        let ways_out = halves(ways_in[0].stop, true, self.bound - least);
        for first in &ways_in {
            for last in ways_out.iter().rev().take_while(|last| last.stop >= first.stop) {
                let price = self.price(first.tally + last.tally);
                if price < self.bound {
                    let (words, gap_share) =
                        ([first, last].map(|half| Some(half.word)), first.gap_share.min(last.gap_share));
                    self.add(Offer { price, stops: [first.stop, last.stop], words, gap_share });
                }
            }
        }
    }

    /// An offer pays for coming nearer to things than the part that it replaces.
    fn add(&mut self, mut offer: Offer) {
        let (tariff, [first, last]) = (self.gleaner.tariff, offer.stops);
        let had = self.stops[first..last].iter().map(|stop| stop.gap_share).fold(1.0, f64::min);
        offer.price += (tariff.nearness(offer.gap_share, false) - tariff.nearness(had, false)).max(0.0);
        if offer.price < self.bound {
            self.bound = self.bound.min(offer.price + SLACK * tariff.scale);
            self.offers.push(offer);
        }
    }

    /// An offer as strokes, if the checker allows them.
    fn change(&self, offer: &Offer) -> Option<Change> {
        let (checker, [leaves, joins]) = (self.gleaner.checker, offer.stops.map(|stop| self.stops[stop].spot));
        let (mut replaced, alone) = (between(leaves, joins), (leaves.0, leaves.1, leaves.1));
        let is_detour = replaced.clone().any(|part| self.strokes[part.0].kind == PieceKind::Detour)
            && replaced.clone().all(|part| self.strokes[part.0].kind != PieceKind::Turn);
        let first = replaced.next().unwrap_or(alone);
        let last = replaced.last().unwrap_or(first);
        let place = |stroke: Stroke, fraction: f64, end: usize| {
            if stroke.is_join() { stroke.stretch[end] } else { place_on(checker.plan, &stroke, fraction) }
        };
        let from = place(self.strokes[first.0], first.1, 0);
        let stretch = [from, place(self.strokes[last.0], last.2, 1).max(from)];
        let kind = if is_detour { PieceKind::Detour } else { PieceKind::Turn };
        let curves = offer.words.iter().flatten().flat_map(Word::curves);
        let new: Vec<_> =
            curves.map(|(curve, is_backwards)| Stroke { is_backwards, ..Stroke::new(curve, kind, stretch) }).collect();

        let gap = SURE_GAP * offer.gap_share * checker.plan.robot.wanted_gap;
        let has_room = |stroke| {
            checker.body.room(stroke, gap).is_ok_and(|room| room.gap >= gap && !room.needs_excuse)
                && self.gleaner.caution.judge(stroke).is_ok()
        };
        let is_allowed = !new.is_empty() && new.iter().all(has_room) && checker.moved(&Run::of(&new, false)).is_ok();
        is_allowed.then(|| Change { strokes: first.0..last.0 + 1, fractions: [first.1, last.2], new })
    }
}

impl Gleaner<'_> {
    /// The standing grass near some places, as far as the body has room to pass over it.
    fn standing_near(&self, places: &[DVec2]) -> Vec<DVec2> {
        // On a wide blade's track, all that it cuts must count.
        let reach = (REACH * self.tariff.scale).max(self.tariff.scale + self.sward.radius);
        let (room, solid) = ((self.tariff.robot.half_width() - self.sward.radius).max(0.0), self.checker.body.solid());
        let mut points = self.sward.standing(places.iter().copied(), reach);
        points.retain(|&point| {
            places.iter().any(|place| place.distance_squared(point) < reach * reach)
                && solid.is_none_or(|solid| solid.nearest_to(point, room).is_none())
        });
        points
    }
}
