//! The poses at which a turn may begin or end: on the track before and after each flaw, and beside the track where the
//! robot does not fit on it.

use std::f64::consts::TAU;
use std::ops::Range;

use glam::DVec2;

use super::probe::Probe;
use super::track::{Distance, Flaw, HAIR, Track};
use crate::geometry::{PieceKind, Pose, SLACK, direction};
use crate::rule::{Checker, End, Violation};

/// How far from a flaw the stations on the track are, in scales.
const LADDER: [f64; 9] = [0.0, 0.25, 0.5, 0.8, 1.15, 1.6, 2.2, 3.0, 4.0];
/// Of two that are nearer than this many scales, one will do.
const CROWDED: f64 = 0.2;
/// Scales between the places that have stations beside the track.
const ASIDE_SPACING: f64 = 0.8;
/// A flaw of a transit at which the search stalls gets stations this many scales before it and after it too.
const BEYOND: f64 = 0.5;
/// Beyond the least move aside that fits, stations lie these shares of the wanted gap further out.
const FURTHER_ASIDE: [f64; 3] = [0.1, 0.45, 1.2];
/// The scales between the stations of a slip road, and the most that it has.
const SLIP_ROAD: (f64, u32) = (1.5, 12);
/// The headings that are tried where any will do.
const HEADINGS: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Start,
    Goal,
    /// It is on this sound part of the track.
    On(usize),
    /// It is at a pin, with another heading than the track has there.
    Pin,
    Aside,
}

#[derive(Clone, Copy)]
pub struct Station {
    /// The body's.
    pub pose: Pose,
    pub at: Distance,
    /// The place on the plan that it stands for.
    pub place: f64,
    pub role: Role,
}

#[derive(Clone, Copy)]
pub struct Stations<'a> {
    pub checker: &'a Checker<'a>,
    pub track: &'a Track<'a>,
    pub probe: &'a Probe<'a>,
    /// The size of the robot's turns, in cells.
    pub scale: f64,
}

impl Stations<'_> {
    /// All of them, in order along the track. No turn may pass over one of the `barriers`.
    pub fn all(&self, ends: [End; 2], barriers: &[Distance]) -> Vec<Station> {
        let mut stations = self.at_end(ends[0], Role::Start);
        (0..self.track.sound.len()).for_each(|sound| self.add_on_track(sound, ends, barriers, &mut stations));
        stations.extend(self.track.flaws.iter().flat_map(|flaw| self.beside(flaw)));
        stations.extend(barriers.iter().flat_map(|&pin| self.at_pin(pin)));
        stations.extend(self.at_end(ends[1], Role::Goal));
        stations.sort_by(|a, b| a.at.total_cmp(&b.at));
        stations
    }

    /// The distances of the pins that lie ahead of a place, and of those that hold the route to a dock's way.
    pub fn barriers(&self, from: f64) -> Vec<Distance> {
        let (plan, track) = (self.checker.plan, self.track);
        let (mut pins, mut barriers) = (plan.pins.iter().filter(|&&pin| pin as f64 > from).peekable(), Vec::new());
        let is_dock = |number: usize| track.strokes.get(number).is_some_and(|stroke| stroke.kind == PieceKind::Dock);
        for (number, (stroke, &start)) in track.strokes.iter().zip(&track.starts).enumerate() {
            let end = start + stroke.curve.length.max(HAIR);
            if is_dock(number) {
                barriers.extend((!is_dock(number.wrapping_sub(1))).then_some(start));
                barriers.extend((stroke.curve.turn == 0.0).then_some(start.midpoint(end)));
                barriers.extend((!is_dock(number + 1)).then_some(end));
            }
            // Poses that are in one place have no stroke between them, so a pin may also be at a start.
            while let Some(&pin) = pins.next_if(|&&pin| pin as f64 <= stroke.stretch[0]) {
                barriers.extend(stroke.curve.start.is_at(plan.points[pin]).then_some(start));
            }
            let is_at_end =
                |&&pin: &&usize| pin as f64 <= stroke.stretch[1] + 1e-6 && stroke.curve.end.is_at(plan.points[pin]);
            barriers.extend(std::iter::from_fn(|| pins.next_if(is_at_end)).map(|_| end));
        }
        barriers
    }

    fn at_end(&self, end: End, role: Role) -> Vec<Station> {
        let (track, is_start) = (self.track, role == Role::Start);
        let own = (!track.strokes.is_empty()).then(|| track.pose_at(if is_start { 0.0 } else { track.length() }));
        let gap = own.map_or(0.0, |own| own.point.distance(end.point)) + HAIR;
        let (at, bearing) = match own.filter(|own| !own.is_at(end.point)) {
            Some(own) if is_start => (-gap, (own.point - end.point).normalize()),
            Some(own) => (track.length() + gap, (end.point - own.point).normalize()),
            None => (if is_start { -gap } else { track.length() + gap }, own.map_or(DVec2::X, |own| own.heading)),
        };
        let count = if end.heading.is_none() && (gap > 2.0 * HAIR || self.has_flaw_near(at)) { HEADINGS } else { 1 };
        let headings = headings(end.heading.unwrap_or(bearing), count);
        headings
            .map(|heading| Station { pose: Pose { point: end.point, heading }, at, place: end.place, role })
            .collect()
    }

    fn at_pin(&self, at: Distance) -> impl Iterator<Item = Station> {
        let (own, place) = (self.track.pose_at(at), self.track.place_at(at));
        let is_dock = self.track.strokes[self.track.locate(at).0].kind == PieceKind::Dock;
        let count = if self.has_flaw_near(at) && !is_dock { 2 * HEADINGS } else { 0 };
        let station =
            move |heading| Station { pose: Pose { heading, ..own }, at: at + HAIR / 2.0, place, role: Role::Pin };
        headings(own.heading, count).map(station)
    }

    fn has_flaw_near(&self, at: Distance) -> bool {
        let (flaws, reach) = (&self.track.flaws, 2.0 * self.scale);
        flaws.get(flaws.partition_point(|flaw| flaw.to < at - reach)).is_some_and(|flaw| flaw.from <= at + reach)
    }

    fn add_on_track(&self, number: usize, ends: [End; 2], barriers: &[Distance], stations: &mut Vec<Station>) {
        let (track, sound) = (self.track, self.track.sound[number]);
        let is_met = |end: End, at: Distance| end.is_met_by(track.pose_at(at));
        let is_open =
            [sound.from > 0.0 || !is_met(ends[0], 0.0), sound.to < track.length() || !is_met(ends[1], sound.to)];
        let first = barriers.partition_point(|&at| at < sound.from);
        let pins = barriers[first..].iter().copied().take_while(|&at| at <= sound.to);
        let mut places: Vec<_> = [sound.from, sound.to].into_iter().chain(pins).collect();
        let fixed = places.len();
        for rung in LADDER[1..].iter().map(|rung| rung * self.scale).take_while(|&rung| rung < sound.to - sound.from) {
            for (at, _) in
                [sound.to - rung, sound.from + rung].into_iter().zip([is_open[1], is_open[0]]).filter(|end| end.1)
            {
                let mut others = places[..2].iter().chain(&places[fixed..]);
                if others.all(|other| (other - at).abs() > CROWDED * self.scale + SLACK) {
                    places.push(at);
                }
            }
        }
        // Where a barrier has no station, nothing can replace the track. That keeps the way at a dock itself straight.
        let is_inside_dock = |at: Distance| {
            let (number, fraction) = track.locate(at);
            let is_dock =
                |number: usize| track.strokes.get(number).is_some_and(|stroke| stroke.kind == PieceKind::Dock);
            let is_alone = !is_dock(number.wrapping_sub(1)) && !is_dock(number + 1);
            is_dock(number) && is_alone && 0.0 < fraction && fraction < 1.0
        };
        let station = |at| Station { pose: track.pose_at(at), at, place: track.place_at(at), role: Role::On(number) };
        stations.extend(places.into_iter().filter(|&at| !is_inside_dock(at)).map(station));
    }

    /// Along a part of the track that breaks a rule: the nearest poses to each side that do not.
    fn beside(&self, flaw: &Flaw) -> Vec<Station> {
        let length = flaw.to - flaw.from;
        if flaw.fault.violation == Violation::Gap || flaw.stroke.kind == PieceKind::Dock || length < 2.0 * HAIR {
            return Vec::new();
        }
        let count = (length / (ASIDE_SPACING * self.scale)).ceil();
        let places = (0..count as usize).map(|part| flaw.from + length * (part as f64 + 0.5) / count);
        places.flat_map(|at| self.on_both_sides(flaw, at)).collect()
    }

    /// Stations beside each flaw of a transit that reaches into a range: at its middle, before it and after it.
    pub fn round_transit_flaws(&self, range: Range<Distance>) -> impl Iterator<Item = Station> {
        let (track, beyond) = (self.track, BEYOND * self.scale);
        let near = track.flaws.iter().filter(move |flaw| flaw.to > range.start - beyond && flaw.from < range.end);
        near.filter(|flaw| flaw.stroke.kind == PieceKind::Transit).flat_map(move |flaw| {
            let places = [flaw.from - beyond, flaw.from.midpoint(flaw.to), flaw.to + beyond].into_iter();
            places.filter(|&at| 0.0 < at && at < track.length()).flat_map(|at| self.on_both_sides(flaw, at))
        })
    }

    fn on_both_sides(&self, flaw: &Flaw, at: Distance) -> impl Iterator<Item = Station> {
        let (plan, own, place) = (self.checker.plan, self.smoothed_pose(at), self.track.place_at(at));
        let marks = [flaw.from, flaw.to].map(|at| plan.samples().mark_at(self.track.place_at(at)));
        let to_make_room = plan.robot.reach() + self.checker.body.contact + 2.0;
        let farthest = plan.rules.max_detour.filter(|_| plan.is_obstructed(marks)).unwrap_or(to_make_room);
        let poses = [1.0, -1.0].into_iter().flat_map(move |side| self.aside(own, side, farthest));
        poses.map(move |pose| Station { pose, at, place, role: Role::Aside })
    }

    /// Stations on and beside each sound part of the mowing that starts in a range, where it hugs a wall. To turn
    /// into such a lap would swing the nose into that wall, so the robot must run beside it first.
    pub fn slip_roads(&self, starts: Range<Distance>) -> impl Iterator<Item = Station> {
        let (Checker { plan, body, .. }, track) = (self.checker, self.track);
        let first = track.sound.partition_point(|sound| sound.from <= starts.start);
        let parts = (first..).zip(&track.sound[first..]).take_while(move |(_, sound)| sound.from < starts.end);
        let on_track = parts.flat_map(move |(number, sound)| {
            let places = (1..=SLIP_ROAD.1).map(|count| sound.from + f64::from(count) * SLIP_ROAD.0 * self.scale);
            let station =
                move |at| Station { pose: track.pose_at(at), at, place: track.place_at(at), role: Role::On(number) };
            places.take_while(|&at| at < sound.to).map(station)
        });
        let hugs = |station: &Station| {
            track.strokes[track.locate(station.at).0].kind == PieceKind::Stripe
                && body.gap_at(station.pose, plan.robot.wanted_gap) < plan.robot.wanted_gap
        };
        on_track.filter(hugs).flat_map(move |station| {
            let beside =
                [1.0, -1.0].into_iter().flat_map(move |side| self.aside(station.pose, side, plan.robot.reach()));
            beside.map(move |pose| Station { pose, role: Role::Aside, ..station }).chain([station])
        })
    }

    /// The track's pose, headed as the track goes over the length of a turn. A recorded outline is never smooth.
    fn smoothed_pose(&self, at: Distance) -> Pose {
        let own = self.track.pose_at(at);
        let [before, after] = [-0.7, 0.7].map(|scales| self.track.pose_at(at + scales * self.scale).point);
        let heading = (after - before).normalize_or(own.heading);
        Pose { heading: if heading.dot(own.heading) > 0.9 { heading } else { own.heading }, ..own }
    }

    fn aside(&self, own: Pose, side: f64, farthest: f64) -> impl Iterator<Item = Pose> {
        let at = move |offset: f64| Pose { point: own.place(DVec2::Y * side * offset), ..own };
        let offsets = std::iter::successors(Some(0.0_f64), |offset| Some(offset + (offset / 24.0).max(0.2)));
        let least = offsets.take_while(|&offset| offset < farthest).find(|&offset| self.probe.fits(at(offset)));
        let gap = self.checker.plan.robot.wanted_gap.max(1.0);
        let offsets = least.into_iter().flat_map(move |least| FURTHER_ASIDE.map(|share| least + share * gap));
        offsets.filter(move |&offset| offset < farthest).map(at).filter(|&pose| self.probe.fits(pose))
    }
}

/// Evenly spread, from one on.
fn headings(first: DVec2, count: u32) -> impl Iterator<Item = DVec2> {
    (0..count).map(move |part| direction(TAU * f64::from(part) / f64::from(count)).rotate(first))
}
