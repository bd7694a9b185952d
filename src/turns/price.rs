//! How turns are ranked: by the time that they take, and the grass that they leave. Prices are in cells of driving.

use std::f64::consts::{FRAC_PI_2, PI};

use super::words::{Motion, Word};
use crate::request::{Plan, Robot};

/// Losing a length of stripe is as bad as driving this many times as far.
pub const UNCUT: f64 = 35.0;
/// A robot reverses this many times as slowly.
const BACKWARDS: f64 = 1.4;
/// The first motion counts this much more. A turn and the same turn from its other end would otherwise tie, and rounding
/// would give equal corners different turns.
const LEAD: f64 = 0.02;

// The rest are in scales.
/// A radian of turning, for which the robot slows.
const RADIAN: f64 = 0.4;
/// Each radian by which a turn goes more than half round in all, up to a loop at a square corner. A bulb does not. Nobody
/// wants loops in a lawn for a handful of grass.
const LOOP: f64 = 8.0;
/// Each radian beyond that. It is less, since on narrow stripes only a double loop cuts their ends.
const SECOND_LOOP: f64 = 2.0;
/// Each radian by which one arc goes more than three quarters round, as in a figure of eight. On a transit it is half
/// round, since a bulb there is a long way to go to spare one sharp turn.
const CURL: f64 = 16.0;
/// A stop to change direction.
const CUSP: f64 = 1.8;
/// Each motion, so that of two equal turns the plainer wins.
const MOTION: f64 = 0.05;
/// A sharp turn while mowing. It digs the turf, so it is the last resort: forwards only, and for a robot that may reverse.
const SHARP_WHILE_MOWING: [f64; 2] = [200.0, 1000.0];
/// On a transit, to begin and for each radian. A robot that can turn on the spot is not sent round a loop.
const SHARP_IN_TRANSIT: (f64, f64) = (1.5, 1.5);
/// What is added where the robot does not stand anyway: at all, and for all of the radius that it gives up.
const SHARP_ON_THE_WAY: (f64, f64) = (4.0, 8.0);
/// A stop to turn, for a robot with no `turning_radius`.
const STOP: f64 = 1.0;
/// A body with no gap to spare. The price falls to nothing at the gap that it wants, and steeply at first.
const NO_GAP: f64 = 100.0;
/// The same where the route moves aside. The plan itself has no gap there, and each cell aside leaves a long strip.
const NO_GAP_ASIDE: f64 = 1.5;
/// Touching what may be touched at an end. Another heading there is better.
const EXCUSE: f64 = 20.0;
/// Leaving out an end of the plan, so that the route does not start or end where it was asked to.
const SKIPPED_END: f64 = 60.0;

#[derive(Clone, Copy)]
pub struct Tariff<'a> {
    pub robot: &'a Robot,
    /// The size of the robot's turns, in cells.
    pub scale: f64,
}

impl<'a> Tariff<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        let robot = &plan.robot;
        Self { robot, scale: robot.turning_radius.max(0.6 * robot.reach()).max(plan.in_cells(0.15)).max(1.0) }
    }

    /// The price of a word for its form alone. The robot may stand anyway at its start, and at its end.
    pub fn word(self, word: &Word, is_mowing: bool, stands: [bool; 2]) -> f64 {
        let lead = word.motions().next().map_or(0.0, |first| first.length.abs());
        let shares =
            word.on_the_way(stands).map(|motion| (motion.length / motion.turn).abs() / self.robot.turning_radius);
        let sharpness =
            shares.filter(|&share| share < 1.0).map(|share| SHARP_ON_THE_WAY.0 + SHARP_ON_THE_WAY.1 * (1.0 - share));
        self.motions(word.motions(), is_mowing)
            + self.loops(word.winding(), is_mowing)
            + LEAD * lead
            + self.scale * sharpness.sum::<f64>()
    }

    /// The price of some motions, for a robot that goes forwards before them and after.
    pub fn motions(self, motions: impl Iterator<Item = Motion>, is_mowing: bool) -> f64 {
        let (mut price, mut gear) = (0.0, 1.0);
        let curl = if self.minds_loops(is_mowing) { CURL } else { 0.0 };
        let uncurled = if is_mowing { PI + FRAC_PI_2 } else { PI };
        for motion in motions {
            let is_sharp = motion.length.abs() < self.robot.turning_radius * motion.turn.abs() || motion.length == 0.0;
            let is_cusp = motion.length * gear < 0.0;
            gear = if is_cusp { -gear } else { gear };
            price += motion.length.abs() * if gear < 0.0 { BACKWARDS } else { 1.0 };
            price += self.scale * (MOTION + RADIAN * motion.turn.abs() + CUSP * f64::from(is_cusp));
            price += self.scale * curl * (motion.turn.abs() - uncurled).max(0.0);
            price += if is_sharp { self.sharp_turn(motion.turn, is_mowing) } else { 0.0 };
        }
        price + if gear < 0.0 { self.scale * CUSP } else { 0.0 }
    }

    /// Takes the radians by which a whole turn goes round.
    pub fn loops(self, winding: f64, is_mowing: bool) -> f64 {
        let wound = if self.minds_loops(is_mowing) { winding.abs() - PI } else { 0.0 };
        self.scale * (LOOP * wound.clamp(0.0, FRAC_PI_2) + SECOND_LOOP * (wound - FRAC_PI_2).max(0.0))
    }

    /// A car on a transit has no other way to turn, so its shortest loop is the best.
    fn minds_loops(self, is_mowing: bool) -> bool {
        is_mowing || self.robot.turns_on_the_spot()
    }

    pub fn sharp_turn(self, turn: f64, is_mowing: bool) -> f64 {
        self.scale
            * match (self.robot.turning_radius, is_mowing) {
                (0.0, _) => STOP,
                (_, true) => SHARP_WHILE_MOWING[usize::from(self.robot.may_reverse)],
                (_, false) => SHARP_IN_TRANSIT.0 + SHARP_IN_TRANSIT.1 * turn.abs(),
            }
    }

    /// Takes the share of its wanted gap that the body has.
    pub fn nearness(self, share: f64, is_aside: bool) -> f64 {
        self.scale * if is_aside { NO_GAP_ASIDE } else { NO_GAP } * (1.0 - share).powi(4)
    }

    pub fn excuse(self) -> f64 {
        self.scale * EXCUSE
    }

    pub fn skipped_end(self) -> f64 {
        self.scale * SKIPPED_END
    }
}
