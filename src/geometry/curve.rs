//! One motion at a constant curvature: a line, an arc, or a turn on the spot.

use glam::DVec2;

use super::{Arc, Segment, direction, turn_between};

/// A place, and the unit vector along which it is passed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub point: DVec2,
    pub heading: DVec2,
}

impl Pose {
    /// Where a point is that is given with x ahead of this pose and y to its left.
    pub fn place(self, local: DVec2) -> DVec2 {
        self.point + self.heading.rotate(local)
    }

    /// The same pose for a robot that moves the other way, if `is_backwards`.
    pub fn reversed_if(self, is_backwards: bool) -> Self {
        Self { heading: if is_backwards { -self.heading } else { self.heading }, ..self }
    }

    /// The inverse of [`Self::place`].
    pub fn locate(self, point: DVec2) -> DVec2 {
        DVec2::new(self.heading.dot(point - self.point), self.heading.perp_dot(point - self.point))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    pub start: Pose,
    pub end: Pose,
    /// Never negative.
    pub length: f64,
    /// In radians, and at most a whole turn. Left is positive.
    pub turn: f64,
}

impl Curve {
    pub fn new(start: Pose, length: f64, turn: f64) -> Self {
        let end = if turn == 0.0 {
            Pose { point: start.point + start.heading * length, ..start }
        } else {
            let half_turn = direction(turn / 2.0);
            let along_chord = half_turn.rotate(start.heading);
            let chord = 2.0 * length * half_turn.y / turn;
            Pose { point: start.point + along_chord * chord, heading: half_turn.rotate(along_chord) }
        };
        Self { start, end, length, turn }
    }

    pub fn line(start: DVec2, end: DVec2) -> Self {
        let heading = (end - start).normalize_or(DVec2::X);
        let [start, end] = [start, end].map(|point| Pose { point, heading });
        Self { start, end, length: start.point.distance(end.point), turn: 0.0 }
    }

    /// The same way, from its end to its start.
    pub fn reversed(&self) -> Self {
        Self { start: self.end.reversed_if(true), end: self.start.reversed_if(true), turn: -self.turn, ..*self }
    }

    /// The part between two fractions of the way.
    pub fn part(&self, from: f64, to: f64) -> Self {
        Self::new(self.at(from), self.length * (to - from), self.turn * (to - from))
    }

    /// The curve in this many equal parts.
    pub fn split(self, parts: usize) -> impl Iterator<Item = Self> {
        let fraction = move |part: usize| part as f64 / parts as f64;
        (0..parts).map(move |part| if parts == 1 { self } else { self.part(fraction(part), fraction(part + 1)) })
    }

    pub fn at(&self, fraction: f64) -> Pose {
        if fraction == 0.0 {
            self.start
        } else {
            Self::new(self.start, self.length * fraction, self.turn * fraction).end
        }
    }

    /// Whether it goes anywhere, or turns.
    pub fn moves(&self) -> bool {
        self.length > 0.0 || self.turn != 0.0
    }

    /// Infinite for a line.
    pub fn radius(&self) -> f64 {
        if self.turn == 0.0 { f64::INFINITY } else { self.length / self.turn.abs() }
    }

    /// The point that it turns about. A line has none.
    pub fn centre(&self) -> Option<DVec2> {
        (self.turn != 0.0).then(|| self.start.point + self.start.heading.perp() * (self.length / self.turn))
    }

    /// `None` for a line and for a turn on the spot, which are both their own chord.
    pub fn arc(&self) -> Option<Arc> {
        self.centre().filter(|_| self.length > 0.0).map(|centre| Arc::about(centre, self.start.point, self.turn))
    }

    pub fn chord(&self) -> Segment {
        Segment { start: self.start.point, end: self.end.point }
    }

    /// At least the farthest that it strays from a point that moves evenly along its chord.
    pub fn bulge(&self) -> f64 {
        self.length * self.turn.abs() / 8.0
    }

    /// Into how many parts it must be split, so that none bulges by more than this.
    pub fn parts_within(&self, bulge: f64) -> usize {
        if self.bulge() <= bulge { 1 } else { (self.bulge() / bulge).sqrt().ceil() as usize }
    }

    /// The fraction of the way at which it is nearest to a point.
    pub fn nearest_to(&self, point: DVec2) -> f64 {
        let fraction = match self.centre() {
            _ if self.length == 0.0 => 0.0,
            None => self.start.heading.dot(point - self.start.point) / self.length,
            Some(centre) => {
                let middle = direction(self.turn / 2.0).rotate(self.start.point - centre);
                0.5 + turn_between(middle, point - centre) / self.turn
            }
        };
        fraction.clamp(0.0, 1.0)
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.arc().map_or_else(|| self.chord().distance_squared_to(point).sqrt(), |arc| arc.distance_to(point))
    }
}
