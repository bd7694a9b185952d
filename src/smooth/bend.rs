//! Circles to turn on, and Dubins's tangents, which join them.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::geometry::{Curve, NO_TURN, Pose, Tangent, turn_between};
use crate::request::Mark;

/// A circle that the route may follow for a while. With no radius it is a place to turn on the spot.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    pub centre: DVec2,
    /// Positive for a left turn.
    pub radius: f64,
    /// Where along the plan it is. A route takes its bends in this order.
    pub mark: Mark,
    /// Whether it is a pose that the route must pass.
    pub is_pin: bool,
    /// The heading that the route must have there.
    pub heading: Option<DVec2>,
}

/// Where a route joins a bend.
#[derive(Clone, Copy, PartialEq)]
pub struct Arrival {
    pub point: DVec2,
    /// `None` at the start, if the robot may face any way.
    pub heading: Option<DVec2>,
    pub mark: Mark,
}

/// From one bend to the next: round the first, along their tangent, and round to the heading that a pin asks for.
#[derive(Clone, Copy)]
pub struct Link {
    turn: f64,
    heading: Option<DVec2>,
    line: f64,
    last_turn: f64,
}

impl Bend {
    pub fn at(centre: DVec2, mark: Mark) -> Self {
        Self { centre, radius: 0.0, mark, is_pin: false, heading: None }
    }

    /// The circle that passes a pose.
    pub fn through(pose: Pose, radius: f64, mark: Mark) -> Self {
        Self { radius, ..Self::at(pose.point + pose.heading.perp() * radius, mark) }
    }

    fn point_at(&self, heading: DVec2) -> DVec2 {
        self.centre - heading.perp() * self.radius
    }

    /// The turn from one heading to another, this bend's way round. On the spot that is the shorter way.
    fn turn(&self, from: Option<DVec2>, to: Option<DVec2>) -> f64 {
        let turn = from.zip(to).map_or(0.0, |(from, to)| turn_between(from, to));
        if turn.abs() <= NO_TURN && (turn * self.radius).abs() < 1e-5 {
            0.0
        } else if turn * self.radius < 0.0 {
            turn + TAU.copysign(self.radius)
        } else {
            turn
        }
    }

    /// `None` if one circle overlaps the other too far for a tangent.
    pub fn link(&self, arrival: &Arrival, next: &Self) -> Option<Link> {
        let Tangent { heading, length: line } =
            Tangent::between((self.centre, self.radius), (next.centre, next.radius))?;
        let heading = heading.or(arrival.heading);
        Some(Link {
            turn: self.turn(arrival.heading, heading),
            heading,
            line,
            last_turn: next.turn(heading, next.heading),
        })
    }
}

impl Link {
    /// The length and the turn of each of its three parts.
    pub fn parts(&self, from: &Bend) -> [(f64, f64); 3] {
        [((self.turn * from.radius).abs(), self.turn), (self.line, 0.0), (0.0, self.last_turn)]
    }

    pub fn has_line(&self) -> bool {
        self.line > 0.0
    }

    /// Where it joins the next bend.
    pub fn end(&self, to: &Bend) -> DVec2 {
        self.heading.map_or(to.centre, |heading| to.point_at(heading))
    }

    pub fn heading_at(&self, to: &Bend) -> Option<DVec2> {
        to.heading.or(self.heading)
    }

    /// Its three parts. Those with no length and no turn are `None`.
    pub fn curves(&self, from: &Bend, arrival: &Arrival, to: &Bend) -> [Option<Curve>; 3] {
        let Some(heading) = self.heading else { return [None; 3] };
        let first = Pose { point: arrival.point, heading: arrival.heading.unwrap_or(heading) };
        let [leaving, joining] = [from, to].map(|bend| Pose { point: bend.point_at(heading), heading });
        let poses = [first, leaving, joining, Pose { heading: to.heading.unwrap_or(heading), ..joining }];
        let parts = self.parts(from);
        [0, 1, 2].map(|n| {
            (parts[n] != (0.0, 0.0)).then_some(Curve {
                start: poses[n],
                end: poses[n + 1],
                length: parts[n].0,
                turn: parts[n].1,
            })
        })
    }
}

/// How far a route has turned left lately, and how far right. Both unwind as it goes on, so only a loop winds one far.
#[derive(Clone, Copy, Default)]
pub struct Coil([f64; 2]);

impl Coil {
    /// `None` for about three quarters of a circle or more.
    pub fn after(self, (length, turn): (f64, f64), turning_radius: f64) -> Option<Self> {
        if length == 0.0 || turning_radius == 0.0 {
            return Some(if turn == 0.0 { self } else { Self::default() });
        }
        let unwound = length / (3.0 * (length / turn.abs()).min(turning_radius));
        let wound = [self.0[0] + turn, self.0[1] - turn].map(|wound| (wound - unwound).max(0.0));
        wound.iter().all(|&wound| wound < 0.95 * PI).then_some(Self(wound))
    }
}
