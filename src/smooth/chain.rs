//! Finds the best chain of bends, among those of a route and some candidates.

use super::bend::{Arrival, Bend, Coil, Link};
use super::course::{Course, LineMemo, Move};
use super::price::Price;
use crate::request::Mark;

/// Ways of arriving that are kept for each bend: in the first search, and in the one that mends what it left.
const WAYS_KEPT: (usize, usize) = (1, 2);
/// A link may span this many moves of the old chain.
const FARTHEST_LINK: usize = 3;
/// Links that are judged for each bend: once one is known to be sound, and before that.
const TRIES: (usize, usize) = (6, 30);

/// A U-turn round the end of a thin wall adds about two radii to a route, and a loop adds four or more.
const LOOP_RADII: f64 = 3.0;

/// A route through a section. Move `n` leads from bend `n` to the next.
pub struct Chain {
    pub bends: Vec<Bend>,
    pub moves: Vec<Move>,
}

/// A way of arriving at a bend.
struct Way {
    bend: usize,
    arrival: Arrival,
    price: Price,
    coil: Coil,
    /// The way before it, and the move from there.
    last: Option<(usize, Move)>,
}

/// A link that has not been judged yet.
struct Offer {
    way: usize,
    link: Link,
    price: Price,
    /// With the distance still to go, since links join a circle at different places.
    rank: Price,
    coil: Coil,
}

struct Search<'a> {
    course: &'a Course<'a>,
    old: &'a Chain,
    /// In order, each with its number in the old chain.
    bends: Vec<(Bend, Option<usize>)>,
    ways: Vec<Way>,
    /// Whether bends of the old chain may be joined in new ways. That need be tried only once.
    rejoins: bool,
}

impl Chain {
    /// Turns on the spot at each corner. The lines between them are known to be allowed.
    pub fn through(course: &Course, bends: Vec<Bend>) -> Option<Self> {
        let mut arrival = start_of(&bends[0]);
        let moves = bends.windows(2).map(|pair| {
            // These lines were judged in time, so the budget must not reject them now.
            let step = course.judge(
                &pair[0].link(&arrival, &pair[1])?,
                (&pair[0], &arrival),
                &pair[1],
                &mut LineMemo::Allowed(0.0),
            )?;
            arrival = step.to;
            Some(step)
        });
        Some(Self { moves: moves.collect::<Option<_>>()?, bends })
    }

    pub fn improve(&mut self, course: &Course, candidates: Vec<Bend>, rejoins: bool) {
        if candidates.is_empty() && !rejoins {
            return;
        }
        let old = self.bends.iter().enumerate().map(|(number, &bend)| (bend, Some(number)));
        let inside = candidates.into_iter().filter(|bend| course.ends.0 < bend.mark && bend.mark < course.ends.1);
        let mut bends: Vec<_> = old.chain(inside.map(|bend| (bend, None))).collect();
        bends.sort_by(|a, b| a.0.mark.total_cmp(&b.0.mark));
        if let Some(better) = (Search { course, old: self, bends, ways: Vec::new(), rejoins }).run()
            && !better.loops_needlessly(course, self)
        {
            *self = better;
        }
    }

    /// Whether it goes round a loop, where the robot could have followed the old chain and turned on the spot.
    fn loops_needlessly(&self, course: &Course, old: &Self) -> bool {
        let is_free = |bend: &Bend| bend.heading.is_none();
        course.checker.plan.robot.turns_on_the_spot()
            && course.radius > 0.0
            && old.bends.iter().all(is_free)
            && self.longest_excursion(course) > old.longest_excursion(course) + LOOP_RADII * course.radius
            && !old.moves.iter().any(Move::touches)
    }

    /// The most by which any part of it is longer than the plan is there.
    fn longest_excursion(&self, course: &Course) -> f64 {
        let planned = |from: Mark, to: Mark| {
            let marks = [from].into_iter().chain((from as usize + 1..=to as usize).map(|mark| mark as f64)).chain([to]);
            let points = marks.map(|mark| course.samples.point_at(mark));
            points.clone().zip(points.skip(1)).map(|(point, next)| point.distance(next)).sum::<f64>()
        };
        let excesses =
            self.moves.iter().flat_map(Move::marked).map(|(curve, from, to)| curve.length - planned(from, to));
        let add = |(sum, most): (f64, f64), excess: f64| ((sum + excess).max(0.0), most.max(sum + excess));
        excesses.fold((0.0, 0.0), add).1
    }
}

fn start_of(bend: &Bend) -> Arrival {
    Arrival { point: bend.centre, heading: bend.heading, mark: bend.mark }
}

impl Search<'_> {
    fn run(mut self) -> Option<Chain> {
        self.ways.push(Way {
            bend: 0,
            arrival: start_of(&self.bends[0].0),
            price: Price::FREE,
            coil: Coil::default(),
            last: None,
        });
        let (mut passed, mut last_pin) = (0_usize, 0);
        for number in 1..self.bends.len() {
            let earliest = self.old.bends[(passed + 1).saturating_sub(FARTHEST_LINK)].mark;
            let first = self.bends[..number].partition_point(|bend| bend.0.mark < earliest).max(last_pin);
            let offers = self.offers(first, number);
            self.accept(offers, first, number);
            passed = self.bends[number].1.unwrap_or(passed);
            last_pin = if self.bends[number].0.is_pin { number } else { last_pin };
        }

        let arrivals = (0..self.ways.len()).rev().take_while(|&way| self.ways[way].bend == self.bends.len() - 1);
        let best = arrivals.min_by(|&a, &b| self.ways[a].price.order(self.ways[b].price))?;
        let mut ways: Vec<_> =
            std::iter::successors(Some(&self.ways[best]), |way| Some(&self.ways[way.last?.0])).collect();
        ways.reverse();
        let bends = ways.iter().map(|way| self.bends[way.bend].0).collect();
        Some(Chain { bends, moves: ways.iter().filter_map(|way| Some(way.last?.1)).collect() })
    }

    /// The old chain's number for the move between two bends, if it has one.
    fn old_move(&self, from: usize, to: usize) -> Option<usize> {
        self.bends[from].1.filter(|&number| Some(number + 1) == self.bends[to].1)
    }

    /// The links to a bend from the bends `first..`, best first.
    fn offers(&self, first: usize, number: usize) -> Vec<Offer> {
        let (to, is_old) = (&self.bends[number].0, self.bends[number].1.is_some());
        let onwards = self.course.samples.point_at((to.mark + 3.0 * to.radius.abs()).min(self.course.ends.1));
        let offer = |way: usize| {
            let Way { bend, arrival, price, coil, .. } = self.ways[way];
            let (from, was_old) = (&self.bends[bend].0, self.bends[bend].1.is_some());
            let is_new =
                from.mark < to.mark && (self.rejoins || !(is_old && was_old)) && !self.course.budget.cut_short();
            let link = (is_new || self.old_move(bend, number).is_some()).then(|| from.link(&arrival, to))??;
            let coil =
                link.parts(from).into_iter().try_fold(coil, |coil, part| coil.after(part, self.course.radius))?;
            let price = price + self.course.price(&link, from);
            Some(Offer { way, link, price, rank: price + Price::cells(link.end(to).distance(onwards)), coil })
        };
        let mut offers: Vec<_> =
            (self.ways.partition_point(|way| way.bend < first)..self.ways.len()).filter_map(offer).collect();
        offers.sort_by(|a, b| a.rank.order(b.rank));
        offers
    }

    /// Judges offers until no other can be among the best, and keeps the best from each of a few bends.
    fn accept(&mut self, offers: Vec<Offer>, first: usize, number: usize) {
        let (to, mut lines) = (self.bends[number].0, vec![LineMemo::Unknown; number - first]);
        let (mut best, mut tries) = (Vec::<(Price, usize, bool, Way)>::new(), 0);
        let wanted = if self.rejoins { WAYS_KEPT.0 } else { WAYS_KEPT.1 };
        for Offer { way, link, price, rank, coil } in offers {
            let Way { bend, arrival, .. } = self.ways[way];
            let old = self.old_move(bend, number);
            // The old chain must stay possible, and a pin must keep each heading that a circle brings to it.
            let is_vital = old.is_some() || (to.is_pin && !link.has_line());
            let has_sound = best.iter().any(|(.., way)| way.last.is_some_and(|last| !self.course.has_fault(&last.1)));
            let is_outranked = best.get(wanted - 1).is_some_and(|worst| worst.0 <= rank)
                || best.first().is_some_and(|top| top.0 + Price::cells(self.course.sharp_turn() / 2.0) < rank)
                || tries >= if has_sound { TRIES.0 } else { TRIES.1 };
            if (is_outranked && !is_vital) || best.iter().any(|kept| kept.1 == bend && kept.0 <= rank) {
                continue;
            }
            let (known, line) =
                (old.map(|old| self.old.moves[old]).filter(|step| step.from == arrival), &mut lines[bend - first]);
            tries += usize::from(*line != LineMemo::Forbidden && known.is_none());
            let Some(step) = known.or_else(|| self.course.judge(&link, (&self.bends[bend].0, &arrival), &to, line))
            else {
                continue;
            };
            let found =
                Way { bend: number, arrival: step.to, price: price + step.penalty, coil, last: Some((way, step)) };
            best.retain(|kept| kept.1 != bend || kept.0 <= rank + step.penalty);
            if best.iter().all(|kept| kept.1 != bend) {
                let place = best.partition_point(|kept| kept.0 <= rank + step.penalty);
                best.insert(place, (rank + step.penalty, bend, is_vital, found));
            }
        }
        self.ways.extend(
            best.into_iter().enumerate().filter(|(place, kept)| *place < wanted || kept.2).map(|(_, kept)| kept.3),
        );
    }
}
