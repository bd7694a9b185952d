//! The cheapest way along the stations: on the track where that is sound, and by words where it is not.
//!
//! Ways only lead onwards, so each station in turn gets its best way from those before it. A price counts only what a
//! way costs beyond following the track, so stations at different places can be compared.

mod stall;

use super::grass::Grass;
use super::offers::{Offer, Offers, Stage};
use super::price::{Tariff, UNCUT};
use super::probe::SURE_GAP;
use super::stations::{Role, Station, Stations};
use super::track::Distance;
use super::words::{Swing, Word, Words};
use crate::geometry::{PieceKind, Stroke};
use crate::request::{Budget, Robot};
use crate::rule::{End, Run};

/// A word stands for at most this many scales of the track.
const WINDOW: f64 = 7.5;
/// The search has stalled if it has reached no station for this many scales. Words may then start as many again times
/// further back.
const PATIENCE: f64 = 6.0;
/// Between two stations beside the track it is fewer, since there are many of those.
const ASIDE_WINDOW: f64 = 3.3;
/// Until the words between two stations are made, they are taken to lose this share of the grass between those: going
/// forwards, with reversing, and turning sharply. So far stations are tried only if near ones are dear. A forward loop often
/// cuts what it gives up, and the other turns seldom do.
const LIKELY_LOST: [f64; 3] = [0.0, 0.18, 0.5];
/// A pin is not passed over by a word that starts or ends within this many cells of it.
const AT_PIN: f64 = 1e-4;

#[derive(Clone, Copy)]
enum Via {
    /// The route starts here.
    Nowhere,
    Track(usize),
    Word(usize, Word),
}

#[derive(Clone, Copy)]
struct Way {
    price: f64,
    via: Via,
}

struct Node {
    station: Station,
    /// How many tufts of grass lie before it.
    tufts: usize,
    /// How far the body can turn as it leaves, and as it arrives.
    swings: [Swing; 2],
    /// Whether it only makes room for the body, beside a part of the mowing that has none.
    makes_room: bool,
    /// Whether the robot stops about here anyway: at an end, at the dock, or to change direction.
    stands: bool,
    way: Option<Way>,
}

impl Node {
    fn new(site: &Stations, station: Station, tufts: usize) -> Self {
        let is_beside_end = site.checker.body.excuses([station.place; 2]) != [false; 2];
        let swings = || site.probe.swings(station.pose, site.checker.plan.robot.turning_radius);
        let makes_room = station.role == Role::Aside
            && site.checker.plan.mows_at(station.place as usize)
            && site.track.caution.is_by_edge(site.track.pose_at(station.at).point)
            && !site.track.caution.is_by_obstacle(station.pose.point);
        let stands = matches!(station.role, Role::Start | Role::Goal) || {
            let stroke = site.track.strokes[site.track.locate(station.at).0];
            stroke.is_backwards || stroke.kind == PieceKind::Dock
        };
        let swings = if is_beside_end { [Swing::FREE; 2] } else { swings() };
        Self { station, tufts, swings, makes_room, stands, way: None }
    }
}

pub struct Search<'a> {
    site: &'a Stations<'a>,
    budget: &'a Budget<'a>,
    tariff: Tariff<'a>,
    grass: Grass,
    barriers: Vec<Distance>,
    nodes: Vec<Node>,
    /// The last node that has a way.
    frontier: usize,
    may_skip_ends: [bool; 2],
}

impl<'a> Search<'a> {
    pub fn new(site: &'a Stations<'a>, budget: &'a Budget<'a>, ends: [End; 2], may_skip_ends: [bool; 2]) -> Self {
        let (plan, barriers) = (site.checker.plan, site.barriers(ends[0].place));
        let (grass, tariff) = (Grass::new(plan, site.track, WINDOW * site.scale), Tariff::new(plan));
        let nodes =
            site.all(ends, &barriers).into_iter().map(|station| Node::new(site, station, grass.before(station.at)));
        Self { site, budget, tariff, nodes: nodes.collect(), grass, barriers, frontier: 0, may_skip_ends }
    }

    /// The route, or else how far along the track any way got.
    pub fn run(mut self) -> Result<Vec<Stroke>, Distance> {
        let (mut next, mut gone_round_from, mut offers) = (0, None, Offers::default());
        while next < self.nodes.len() && !self.budget.is_spent() {
            self.budget.pose.set(self.nodes[next].station.place as usize);
            let is_stalled = self.has_stalled(next);
            if is_stalled && gone_round_from.is_none_or(|at| at < self.nodes[self.frontier].station.at) {
                self.add_stations();
                gone_round_from = Some(self.add_way_round());
                next = self.frontier + 1;
            }
            let is_lost = is_stalled || gone_round_from.is_some_and(|at| self.nodes[next].station.at <= at);
            self.nodes[next].way = self.best_way(next, is_lost, &mut offers);
            self.frontier = if self.nodes[next].way.is_some() { next } else { self.frontier };
            next += 1;
        }
        let last = self.best_end().filter(|_| next == self.nodes.len());
        last.map(|last| self.strokes_to(last)).ok_or(self.nodes[self.frontier].station.at)
    }

    /// If the search `is_lost`, a word may start wherever the robot has been nearby, and not only just before.
    fn best_way(&self, target: usize, is_lost: bool, offers: &mut Offers) -> Option<Way> {
        let (scale, to) = (self.tariff.scale, &self.nodes[target].station);
        let followed = self.way_without_word(target);
        let latest = to.at.min(self.nodes[self.frontier].station.at + PATIENCE * scale / 2.0);
        let barrier = self.barriers[..self.barriers.partition_point(|&at| at < to.at - AT_PIN)].last();
        let earliest = (latest - WINDOW * scale * if is_lost { PATIENCE } else { 1.0 })
            .max(barrier.map_or(f64::MIN, |at| at - AT_PIN));
        let is_source = |&source: &usize| {
            let from = &self.nodes[source].station;
            self.nodes[source].way.is_some()
                && (from.role != to.role || from.role == Role::Aside && (is_lost || from.at < to.at))
                && from.role != Role::Goal
                && (is_lost
                    || from.role != Role::Aside
                    || to.role != Role::Aside
                    || to.at - from.at < ASIDE_WINDOW * scale)
                && (!is_lost || from.pose.point.distance(to.pose.point) <= WINDOW * scale)
        };
        let sources =
            (0..target.min(self.frontier + 1)).rev().take_while(|&source| self.nodes[source].station.at >= earliest);
        offers.restart(followed.map_or(f64::MAX, |way| way.price - Offers::SAME_PRICE));
        for source in sources.filter(|_| to.role != Role::Start).filter(is_source) {
            let from = &self.nodes[source].station;
            let least = self.price_before([source, target]) + from.pose.point.distance(to.pose.point);
            let given_up = UNCUT * self.grass.worth(self.nodes[source].tufts..self.nodes[target].tufts);
            let round = given_up * LIKELY_LOST[usize::from(self.tariff.robot.may_reverse)];
            let sharp = given_up * LIKELY_LOST[2] + self.tariff.sharp_turn(0.0, self.is_mowing(from, to));
            for (is_sharp, extra) in [(false, round), (true, sharp)] {
                offers.add(Offer { price: least + extra, source, stage: Stage::Unworded { is_sharp } });
            }
        }
        while let Some(Offer { price, source, stage }) = offers.take_cheapest() {
            let ends = [source, target];
            let further = match stage {
                Stage::Unworded { is_sharp } => {
                    self.add_words(ends, is_sharp, offers);
                    None
                }
                Stage::Weighed(word) => {
                    self.probe(ends, &word).map(|(extra, share)| (extra, Stage::Probed(word, share)))
                }
                Stage::Probed(word, share) => self.judge(ends, &word, share).map(|extra| (extra, Stage::Judged(word))),
                Stage::Judged(word) => return Some(Way { price, via: Via::Word(source, word) }),
            };
            if let Some((extra, stage)) = further {
                offers.add(Offer { price: price + extra, source, stage });
            }
        }
        followed
    }

    /// The price of the way to one node, less the track from there to another.
    fn price_before(&self, ends: [usize; 2]) -> f64 {
        let [from, to] = ends.map(|node| &self.nodes[node]);
        from.way.map_or(f64::MAX, |way| way.price) - (to.station.at - from.station.at)
    }

    fn way_without_word(&self, target: usize) -> Option<Way> {
        let Node { station, tufts, .. } = &self.nodes[target];
        let before = match station.role {
            Role::Start => return Some(Way { price: 0.0, via: Via::Nowhere }),
            Role::On(sound) => {
                let from = self.site.track.sound[sound].from;
                (0..target)
                    .rev()
                    .take_while(|&node| self.nodes[node].station.at >= from)
                    .find(|&node| self.nodes[node].station.role == station.role)
            }
            _ => return None,
        };
        let followed =
            before.and_then(|before| Some(Way { price: self.nodes[before].way?.price, via: Via::Track(before) }));
        let may_start = self.may_skip_ends[0]
            && self.is_minor(0..*tufts)
            && self.barriers.first().is_none_or(|&at| station.at <= at);
        let is_stuck = self.nodes[self.frontier].station.at < WINDOW * self.tariff.scale;
        followed.or_else(|| {
            (may_start && is_stuck && self.site.probe.fits(station.pose))
                .then(|| Way { price: self.price_of_skipping(0..*tufts), via: Via::Nowhere })
        })
    }

    /// Offers the words between two nodes.
    fn add_words(&self, [source, target]: [usize; 2], is_sharp: bool, offers: &mut Offers) {
        let (plan, from, to) = (self.site.checker.plan, &self.nodes[source], &self.nodes[target]);
        let (start, is_mowing) = (self.price_before([source, target]), self.is_mowing(&from.station, &to.station));
        let mut offer = |word: Word| {
            let price = start + self.tariff.word(&word, is_mowing, [from.stands, to.stands]);
            let lost = || self.grass.lost(&word, from.tufts..to.tufts, (offers.bound - price) / UNCUT);
            if let Some(lost) = (price < offers.bound).then(lost).flatten() {
                offers.add(Offer { price: price + UNCUT * lost, source, stage: Stage::Weighed(word) });
            }
        };
        let swings = if is_sharp { [Swing::FREE; 2] } else { [from.swings[0], to.swings[1]] };
        let words =
            Words::new(from.station.pose, to.station.pose, plan.may_reverse_in(self.stretch([source, target])), swings);
        let [least, radius] = [plan.robot.min_turning_radius, plan.robot.turning_radius].map(Robot::arc_radius);
        match (is_sharp, radius > 0.0) {
            (false, true) => words.round(radius, &mut offer),
            // With no radius, a plain line is one of these too.
            (true, true) | (false, false) => words.sharp([least, radius], &mut offer),
            (true, false) => {}
        }
    }

    /// The price of a word's nearness to things, and the share of its gap that the body has, unless it surely touches.
    fn probe(&self, ends: [usize; 2], word: &Word) -> Option<(f64, f64)> {
        let is_beside_end = || self.site.checker.body.excuses(self.stretch(ends)) != [false; 2];
        match self.site.probe.gap_share(word.curves()) {
            Some(share) => Some((self.tariff.nearness(share, self.is_aside(ends)), share)),
            None => is_beside_end().then(|| (self.tariff.excuse(), 0.0)),
        }
    }

    /// What a word costs beyond what the probe found, if the checker allows it. The probe can miss a corner that pokes at
    /// the body's side.
    fn judge(&self, ends: [usize; 2], word: &Word, gap_share: f64) -> Option<f64> {
        let checker = self.site.checker;
        let (strokes, wanted) = (self.strokes_of(ends, word), checker.plan.robot.wanted_gap);
        let (mut gap, mut extra) = (SURE_GAP * gap_share * wanted, 0.0);
        for stroke in strokes.iter().filter(|_| gap_share * wanted > 0.0 && !self.is_aside(ends)) {
            let room = checker.body.room(stroke, gap).ok()?.gap;
            if room < gap {
                (gap, extra) =
                    (room, self.tariff.nearness(room / wanted, false) - self.tariff.nearness(gap_share, false));
            }
        }
        let [from, to] = ends.map(|node| &self.nodes[node].station);
        let is_allowed = match strokes[..] {
            [] => checker.shape.may_cut_out(from.pose.point, [from.place, to.place]),
            _ => checker.moved(&Run::of(&strokes, false)).is_ok(),
        };
        (is_allowed && self.leaves_sound(ends)).then_some(extra)
    }

    /// What a word leaves of a transit's strokes stands for fewer poses than they did, and those may excuse less.
    fn leaves_sound(&self, [source, target]: [usize; 2]) -> bool {
        let (track, at, joined) = (self.site.track, |node: usize| self.nodes[node].station.at, self.joined(source));
        let before = (joined < source).then(|| [at(joined).max(track.run_at(at(source))[0]), at(source)]);
        let after = match self.nodes[target].station.role {
            Role::On(sound) => Some([at(target), track.run_at(at(target))[1].min(track.sound[sound].to)]),
            _ => None,
        };
        before.into_iter().chain(after).all(|[from, to]| {
            let left: Vec<_> = track.between(from, to).filter(|stroke| stroke.kind == PieceKind::Transit).collect();
            left.chunk_by(|a, b| a.plan_index == b.plan_index)
                .all(|run| self.site.checker.moved(&Run::of(run, false)).is_ok())
        })
    }

    /// The node since which the way to another has followed the track.
    fn joined(&self, mut node: usize) -> usize {
        while let Some(Way { via: Via::Track(before), .. }) = self.nodes[node].way {
            node = before;
        }
        node
    }

    fn stretch(&self, ends: [usize; 2]) -> [f64; 2] {
        let [from, to] = ends.map(|node| self.nodes[node].station.place);
        [from, to.max(from)]
    }

    fn is_aside(&self, ends: [usize; 2]) -> bool {
        ends.iter().any(|&end| self.nodes[end].makes_room)
    }

    fn is_mowing(&self, from: &Station, to: &Station) -> bool {
        let plan = self.site.checker.plan;
        plan.mows_at(from.place as usize) || plan.mows_at((to.place.ceil() as usize).max(1) - 1)
    }

    fn strokes_of(&self, ends: [usize; 2], word: &Word) -> Vec<Stroke> {
        let (plan, [from, to]) = (self.site.checker.plan, ends.map(|node| &self.nodes[node].station));
        let stretch = self.stretch(ends);
        let is_obstructed = plan.is_obstructed(stretch.map(|place| plan.samples().mark_at(place)));
        let (is_mowing, is_along) = (self.is_mowing(from, to), from.pose.heading.dot(to.pose.heading) > 0.0);
        let is_aside = is_mowing && is_along && [from.role, to.role].contains(&Role::Aside);
        // `max_deviation` judges a turn as a whole, and only a turn may go another way than the plan does.
        let is_onwards = !plan.headings.reverses() && word.motions().all(|motion| motion.length >= 0.0);
        let kind = match () {
            () if is_aside || is_obstructed && plan.rules.max_detour.is_some() => PieceKind::Detour,
            () if !is_mowing && is_onwards && plan.rules.max_deviation.is_none() => PieceKind::Transit,
            () => PieceKind::Turn,
        };
        word.curves()
            .map(|(curve, is_backwards)| Stroke { is_backwards, ..Stroke::new(curve, kind, stretch) })
            .collect()
    }

    /// Whether some tufts are under half of all. A route that leaves out more is not that plan's route.
    fn is_minor(&self, tufts: std::ops::Range<usize>) -> bool {
        2.0 * self.grass.worth(tufts) < self.grass.worth(0..self.grass.before(f64::MAX))
    }

    fn price_of_skipping(&self, tufts: std::ops::Range<usize>) -> f64 {
        self.tariff.skipped_end() + UNCUT * self.grass.worth(tufts)
    }

    fn best_end(&self) -> Option<usize> {
        let all = self.grass.before(f64::MAX);
        let price = |(number, node): (usize, &Node)| {
            let is_past_pins = self.barriers.last().is_none_or(|&at| node.station.at >= at - AT_PIN);
            let extra = match node.station.role {
                Role::Goal => 0.0,
                Role::On(_) if self.may_skip_ends[1] && is_past_pins && self.is_minor(node.tufts..all) => {
                    self.price_of_skipping(node.tufts..all)
                }
                _ => return None,
            };
            Some((node.way?.price + extra, number))
        };
        let ends = self.nodes.iter().enumerate().filter_map(price);
        ends.reduce(|best, end| if end.0 < best.0 - Offers::SAME_PRICE { end } else { best }).map(|best| best.1)
    }

    fn strokes_to(&self, mut last: usize) -> Vec<Stroke> {
        let mut parts = Vec::new();
        loop {
            let end = last;
            last = self.joined(end);
            if last < end {
                parts.push(self.site.track.between(self.nodes[last].station.at, self.nodes[end].station.at).collect());
            }
            let Some(Way { via: Via::Word(source, word), .. }) = self.nodes[last].way else { break };
            parts.push(self.strokes_of([source, last], &word));
            last = source;
        }
        parts.into_iter().rev().flatten().collect()
    }
}
