//! The simple ways from one pose to another: Dubins's words, and with reversing Reeds and Shepp's of three motions.
//!
//! Each is an arc, a line and an arc, two or three arcs, or an arc between two lines. An arc with no radius is a turn on the
//! spot. Here a heading is the way that the body faces, so a motion's length is negative backwards.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::geometry::{Curve, NO_TURN, Pose, Tangent, angle_of, turn_between};

/// A shorter line than this, in cells, is rounding.
const NO_LENGTH: f64 = 1e-7;
/// Where a radius does not fit, this share of it is tried. It does less harm than a turn on the spot.
const TIGHTER: f64 = 0.6;

#[derive(Clone, Copy, Default)]
pub struct Motion {
    pub length: f64,
    pub turn: f64,
}

/// Motion `n` leads from pose `n` to the next. Some may go nowhere.
#[derive(Clone, Copy)]
pub struct Word {
    poses: [Pose; 4],
    motions: [Motion; 3],
}

impl Word {
    pub fn motions(&self) -> impl Iterator<Item = Motion> + Clone {
        self.motions.into_iter().filter(|motion| motion.length != 0.0 || motion.turn != 0.0)
    }

    /// Its motions, but for a turn on the spot at each end where the robot `stands` anyway.
    pub fn on_the_way(&self, [at_start, at_end]: [bool; 2]) -> impl Iterator<Item = Motion> {
        let motions = self.motions.into_iter().zip([at_start, false, at_end]);
        motions.filter(|(motion, stands)| !stands || motion.length != 0.0).map(|pair| pair.0)
    }

    /// How far it turns left in all.
    pub fn winding(&self) -> f64 {
        self.motions.iter().map(|motion| motion.turn).sum()
    }

    /// Each curve, and whether it is driven backwards.
    pub fn curves(&self) -> impl Iterator<Item = (Curve, bool)> + Clone {
        (0..3).filter_map(|number| {
            let (Motion { length, turn }, is_backwards) = (self.motions[number], self.motions[number].length < 0.0);
            let [start, end] = [number, number + 1].map(|pose| self.poses[pose].reversed_if(is_backwards));
            (length != 0.0 || turn != 0.0).then_some((Curve { start, end, length: length.abs(), turn }, is_backwards))
        })
    }
}

/// The radians that the body has room to turn from a pose or into it, on the robot's usual radius. They are by the side
/// that it steers to, left first, and by gear, forwards first.
#[derive(Clone, Copy)]
pub struct Swing(pub [[f64; 2]; 2]);

impl Swing {
    pub const FREE: Self = Self([[f64::INFINITY; 2]; 2]);

    fn allows(&self, arc: Motion) -> bool {
        arc.length == 0.0
            || arc.turn.abs() <= self.0[usize::from(arc.length * arc.turn < 0.0)][usize::from(arc.length < 0.0)]
    }
}

/// The words between two poses.
#[derive(Clone, Copy)]
pub struct Words {
    from: Pose,
    to: Pose,
    /// The shorter turn from the one to the other. A word's last arc makes up what its others leave of that, which
    /// saves an arctangent.
    turn: f64,
    may_reverse: bool,
    /// How far a word can turn as it leaves the one, and as it arrives at the other.
    swings: [Swing; 2],
}

impl Words {
    pub fn new(from: Pose, to: Pose, may_reverse: bool, swings: [Swing; 2]) -> Self {
        Self { from, to, turn: turn_between(from.heading, to.heading), may_reverse, swings }
    }

    /// Those whose arcs have this radius, or for a plain corner as much as fits.
    pub fn round(self, radius: f64, offer: &mut impl FnMut(Word)) {
        // A corner and its mirror image then get their words in the same order.
        let side = if self.from.locate(self.to.point).y < 0.0 { -radius } else { radius };
        self.corner([radius, f64::INFINITY], offer);
        self.biarc(radius, offer);
        for first in [side, -side] {
            self.by_line([first, first], offer);
            self.by_line([first, -first], offer);
            self.by_arc(first, offer);
        }
    }

    /// Those that turn tighter than a radius, but no tighter than `least`.
    pub fn sharp(self, [least, radius]: [f64; 2], offer: &mut impl FnMut(Word)) {
        if least == 0.0 {
            self.on_the_spot(radius, offer);
            self.corner([0.0, radius], offer);
        }
        for tighter in
            [TIGHTER * radius, least].into_iter().filter(|&tighter| tighter > 0.0 && (least..radius).contains(&tighter))
        {
            self.round(tighter, offer);
        }
    }

    /// Those that turn on the spot at one end or both, and at the other end on this radius.
    fn on_the_spot(self, radius: f64, offer: &mut impl FnMut(Word)) {
        self.by_line([0.0, 0.0], &mut |word| {
            offer(word);
            // Something may be in the way of the shorter turn.
            for end in [0, 2].into_iter().filter(|&end| word.motions[end].turn.abs() > 0.1) {
                let mut other_way = word;
                other_way.motions[end].turn -= TAU.copysign(word.motions[end].turn);
                offer(other_way);
            }
        });
        for radii in [[0.0, radius], [0.0, -radius], [radius, 0.0], [-radius, 0.0]].into_iter().filter(|_| radius > 0.0)
        {
            self.by_line(radii, offer);
        }
    }

    /// A line, one arc and a line: at the least radius, and at the widest that fits unless that is over the most.
    fn corner(self, [least, most]: [f64; 2], offer: &mut impl FnMut(Word)) {
        let (Self { from, to, turn, .. }, sine) = (self, self.from.heading.perp_dot(self.to.heading));
        let offset = to.point - from.point;
        let (before, after) = (offset.perp_dot(to.heading) / sine, from.heading.perp_dot(offset) / sine);
        // The tangent of half the turn.
        let spread = sine.abs() / (1.0 + from.heading.dot(to.heading));
        let widest = before.min(after);
        if sine.abs() < 1e-3 || widest < least * spread {
            return;
        }
        for (radius, reach) in
            [(least, least * spread), (widest / spread, widest)].into_iter().filter(|arc| arc.0 <= most)
        {
            let [lead, tail] = [before - reach, after - reach].map(line);
            let enters = Pose { point: from.point + from.heading * lead.length, ..from };
            let leaves = Pose { point: to.point - to.heading * tail.length, ..to };
            offer(Word {
                poses: [from, enters, leaves, to],
                motions: [lead, Motion { length: radius * turn.abs(), turn }, tail],
            });
        }
    }

    /// Two arcs whose tangents are equally long. It follows a curved wall more closely than tight arcs and a line can.
    fn biarc(self, least: f64, offer: &mut impl FnMut(Word)) {
        let (Self { from, to, .. }, offset) = (self, self.to.point - self.from.point);
        let (along, spread) = (offset.dot(from.heading + to.heading), 2.0 * (1.0 - from.heading.dot(to.heading)));
        let reach = offset.length_squared() / (along + (along * along + spread * offset.length_squared()).sqrt());
        let corners = [from.point + from.heading * reach, to.point - to.heading * reach];
        let joint = Pose { point: corners[0].midpoint(corners[1]), heading: (corners[1] - corners[0]) / (2.0 * reach) };
        let radius = |other: DVec2| reach * (1.0 + other.dot(joint.heading)) / other.perp_dot(joint.heading).abs();
        let radii = [from.heading, to.heading].map(radius);
        if along > 0.0 && radii.iter().all(|radius| (least..1e4 * least).contains(radius)) {
            let turns = [turn_between(from.heading, joint.heading), turn_between(joint.heading, to.heading)];
            let [lead, tail] = [0, 1].map(|arc| Motion { length: radii[arc] * turns[arc].abs(), turn: turns[arc] });
            offer(Word { poses: [from, joint, joint, to], motions: [lead, Motion::default(), tail] });
        }
    }

    /// An arc, the tangent, and an arc. A radius is positive to the left.
    fn by_line(self, [first, last]: [f64; 2], offer: &mut impl FnMut(Word)) {
        let (start, end) = (centre(self.from, first), centre(self.to, last));
        let forwards = Tangent::between((start, first), (end, last));
        // Driving backwards along a line is driving forwards from its other end.
        let backwards = self.may_reverse.then(|| Tangent::between((end, last), (start, first))).flatten();
        let backwards = backwards.filter(|line| line.length > 0.0).map(|line| Tangent { length: -line.length, ..line });
        for Tangent { heading, length } in [forwards, backwards].into_iter().flatten() {
            let heading = heading.unwrap_or(self.to.heading);
            let poses = [self.from, on_circle(start, first, heading), on_circle(end, last, heading), self.to];
            let lead = turn_between(self.from.heading, heading);
            let motions = [arc(lead, first), line(length), arc(shorter(self.turn - lead), last)];
            self.in_each_gear(Word { poses, motions }, offer);
        }
    }

    /// Three arcs, of which the middle one turns the other way.
    fn by_arc(self, radius: f64, offer: &mut impl FnMut(Word)) {
        let (start, end) = (centre(self.from, radius), centre(self.to, radius));
        let height = (4.0 * radius * radius / start.distance_squared(end) - 0.25).sqrt();
        if !(..1e3).contains(&height) {
            return;
        }
        // The three centres are a triangle, and its two base angles are equal.
        let (to_base, base_angle) =
            (turn_between(self.from.heading, (end - start).perp() * radius), angle_of(DVec2::new(0.5, height)));
        for side in [radius.signum(), -radius.signum()] {
            let middle = start.midpoint(end) + (end - start).perp() * height * side;
            let junction = |centre: DVec2| on_circle(centre, radius, ((middle - centre) / (2.0 * radius)).perp());
            let poses = [self.from, junction(start), junction(end), self.to];
            let (lead, inner) = (shorter(to_base + side * base_angle), shorter(PI - 2.0 * side * base_angle));
            let motions =
                [arc(lead, radius), arc(inner, -radius), arc(shorter(shorter(self.turn - lead) - inner), radius)];
            self.in_each_gear(Word { poses, motions }, offer);
        }
    }

    /// Takes a word whose arcs each go the shorter way. Those that go backwards can go forwards, the longer way.
    fn in_each_gear(self, mut word: Word, offer: &mut impl FnMut(Word)) {
        let fits = |word: &Word| self.swings[0].allows(word.motions[0]) && self.swings[1].allows(word.motions[2]);
        if self.may_reverse && word.motions.iter().any(|motion| motion.length < 0.0) && fits(&word) {
            offer(word);
        }
        for motion in word.motions.iter_mut().filter(|motion| motion.length < 0.0) {
            if motion.turn == 0.0 {
                return;
            }
            let turn = motion.turn - TAU.copysign(motion.turn);
            *motion = Motion { length: motion.length / motion.turn * turn, turn };
        }
        if fits(&word) {
            offer(word);
        }
    }
}

fn centre(pose: Pose, radius: f64) -> DVec2 {
    pose.point + pose.heading.perp() * radius
}

fn on_circle(centre: DVec2, radius: f64, heading: DVec2) -> Pose {
    Pose { point: centre - heading.perp() * radius, heading }
}

fn line(length: f64) -> Motion {
    Motion { length: if length.abs() < NO_LENGTH { 0.0 } else { length }, turn: 0.0 }
}

/// Takes at most a whole turn either way, and gives the shorter one to the same heading.
fn shorter(turn: f64) -> f64 {
    turn - TAU.copysign(turn) * f64::from(turn.abs() > PI)
}

fn arc(turn: f64, radius: f64) -> Motion {
    let is_none = turn.abs() <= NO_TURN && (turn * radius).abs() < 10.0 * NO_TURN;
    if is_none { Motion::default() } else { Motion { length: turn * radius + 0.0, turn } }
}

#[test]
fn every_word_leads_from_the_one_pose_to_the_other() {
    let (mut generator, mut count) = (oorandom::Rand32::new(1), 0);
    for case in 0..2000 {
        // Whole numbers and right angles give circles that touch, or are the same.
        let mut number = |most: f64| {
            Some(f64::from(generator.rand_float()) * most).map(|n| if case % 3 == 0 { n.floor() } else { n }).unwrap()
        };
        let mut pose = || Pose {
            point: DVec2::new(number(5.0), number(5.0)),
            heading: crate::geometry::direction(number(4.0) * TAU / 4.0),
        };
        let words = Words::new(pose(), pose(), case % 2 == 0, [Swing::FREE; 2]);
        let mut follow = |word: Word, least: f64| {
            let end = word.curves().fold(words.from, |pose, (curve, is_backwards)| {
                assert!((words.may_reverse || !is_backwards) && curve.radius() > least - 1e-9, "case {case}");
                Curve::new(pose.reversed_if(is_backwards), curve.length, curve.turn).end.reversed_if(is_backwards)
            });
            assert!(end.is_at(words.to.point) && end.faces(words.to.heading), "case {case}: {end:?}");
            count += 1;
        };
        words.round(1.0, &mut |word| follow(word, 1.0));
        words.sharp([0.0, 1.0], &mut |word| follow(word, 0.0));
    }
    assert!(count > 25_000, "{count}");
}
