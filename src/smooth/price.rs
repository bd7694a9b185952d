//! How the search ranks what the rules allow. Prices are in cells of length.

use std::ops::Add;

use super::bend::{Bend, Link};
use super::course::Course;

/// Each piece, so that of two equal routes the plainer wins.
const PIECE: f64 = 1.5;
/// A corner, where there is no `turning_radius`. The robot stops there.
const CORNER: f64 = 8.0;
/// A radian of turning: so many cells, and this share of the radius. It keeps a route from weaving.
const RADIAN: (f64, f64) = (2.0, 0.25);
/// A sharp turn on the way: so many cells, and so many radii. It digs the turf, so about two full circles are better.
const SHARP_TURN: (f64, f64) = (60.0, 12.0);
/// A turn on the spot where the robot stands anyway, in radii: to begin, and for each radian. A U-turn is cheaper, and a
/// loop is dearer.
const STANDING_TURN: (f64, f64) = (0.5, 2.0);
/// Coming nearer to things than the guide does: at all, and for each cell of the worst shortfall. The shortfalls of all
/// cells are added too, so that a short squeeze beats a long one.
const TIGHTNESS: (f64, f64) = (10.0, 15.0);
/// A body with no gap to spare. The price falls evenly to nothing at the gap that it wants.
const NO_GAP: f64 = 40.0;
/// Touching what may be touched at an end, in sharp turns. Another heading there is better.
const EXCUSE: f64 = 4.0;
/// A fault counts twice if it is this many cells long, so that mending a part of one is progress.
const LONG_FAULT: f64 = 100.0;

/// Any number of cells is better than a fault, which is only a start for mending.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Price {
    faults: f64,
    cells: f64,
}

impl Price {
    pub const FREE: Self = Self { faults: 0.0, cells: 0.0 };

    pub fn cells(cells: f64) -> Self {
        Self { faults: 0.0, cells }
    }

    /// Of a curve of this length that the robot cannot drive.
    pub fn fault(length: f64) -> Self {
        Self { faults: 1.0 + length / LONG_FAULT, cells: 0.0 }
    }

    pub fn has_fault(self) -> bool {
        self.faults > 0.0
    }

    pub fn order(self, other: Self) -> std::cmp::Ordering {
        self.faults.total_cmp(&other.faults).then(self.cells.total_cmp(&other.cells))
    }
}

impl Add for Price {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { faults: self.faults + other.faults, cells: self.cells + other.cells }
    }
}

impl Course<'_> {
    pub fn sharp_turn(&self) -> f64 {
        SHARP_TURN.0 + SHARP_TURN.1 * self.radius
    }

    /// The price of a link for its form alone. The robot stands anyway where it must have a heading.
    pub fn price(&self, link: &Link, from: &Bend) -> Price {
        let price = |((length, turn), is_standing): ((f64, f64), bool)| {
            let extra = match (length, turn) {
                (0.0, 0.0) => return Price::FREE,
                (0.0, _) if !self.checker.plan.robot.turns_on_the_spot() => return Price::fault(0.0),
                (0.0, _) if self.radius == 0.0 => CORNER,
                (0.0, _) if is_standing => CORNER + self.radius * (STANDING_TURN.0 + STANDING_TURN.1 * turn.abs()),
                // The tighter it is the dearer, up to twice as dear on the spot.
                _ if length < self.radius * turn.abs() * (1.0 - 1e-13) => {
                    self.sharp_turn() * (2.0 - length / turn.abs() / self.radius)
                }
                _ => PIECE,
            };
            Price::cells(length + turn.abs() * (RADIAN.0 + RADIAN.1 * self.radius) + extra)
        };
        link.parts(from).into_iter().zip([from.heading.is_some(), false, true]).map(price).fold(Price::FREE, Add::add)
    }

    /// Takes the share of its wanted gap that the body has.
    pub fn price_of_gap(&self, share: f64, needs_excuse: bool) -> f64 {
        NO_GAP * (1.0 - share.min(1.0)) + if needs_excuse { EXCUSE * self.sharp_turn() } else { 0.0 }
    }
}

/// Takes the worst shortfall, and the sum of them all.
pub fn tightness(worst: f64, total: f64) -> f64 {
    if worst > 0.0 { TIGHTNESS.0 + TIGHTNESS.1 * worst + total } else { 0.0 }
}
