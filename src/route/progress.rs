//! How far a robot has got along a route.

use glam::DVec2;

use super::Thinned;
use crate::geometry::Stroke;

/// Metres between the places on the route that are compared with the robot's position.
const STRIDE: f64 = 0.02;
/// A later part of the route is believed only if it is this many metres nearer to the robot than an earlier one.
/// That is more than a position's noise, so the next stripe never wins while the robot is on this one.
const CLEARLY_NEARER: f64 = 0.25;
/// Metres by which the route may lead away from the robot and still be followed. A robot that turns back a little
/// early is then found again, while a part that lies nearby but is reached only by a long way round is not.
const DETOUR: f64 = 0.3;
/// A robot that is farther than this many metres from the route is not on it.
const OFF_ROUTE: f64 = 1.0;

/// A place on a route. It never goes back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    pub leg: usize,
    pub fraction: f64,
    /// Metres from the start.
    driven: f64,
}

impl Progress {
    pub fn advance(&mut self, route: &Thinned, robot: DVec2) {
        let distance = |place: &Self| place.position(route).distance(robot);
        let reach = distance(self) + DETOUR;
        let (mut best, mut least, mut has_passed) = (*self, distance(self), false);
        for place in std::iter::successors(self.next(route, robot), |place| place.next(route, robot)) {
            match distance(&place) {
                far if far > reach || far.is_nan() => break,
                near if near < least - if has_passed { CLEARLY_NEARER } else { 0.0 } => {
                    (best, least, has_passed) = (place, near, false);
                }
                other => has_passed |= other > least + 1e-9,
            }
        }
        if least <= OFF_ROUTE {
            *self = best;
        }
    }

    pub fn position(&self, route: &Thinned) -> DVec2 {
        let (x, y, _) = route.pose_at(self.leg, self.fraction);
        DVec2::new(x, y)
    }

    pub fn distance_left(&self, route: &Thinned) -> f64 {
        (route.length - self.driven).max(0.0)
    }

    /// What is left of a route's strokes, which are its pieces on a map.
    pub fn rest_of(&self, route: &Thinned, strokes: &[Stroke]) -> Vec<Stroke> {
        let mut driven = self.driven;
        let rest = route.pieces.iter().zip(strokes).filter_map(|(piece, &stroke)| {
            let (done, length) = (driven, piece.length.abs());
            driven -= length;
            // A turn on the spot may not have been made yet, while the robot is still near it.
            let is_ahead = done <= 0.0 || done < if length == 0.0 { CLEARLY_NEARER } else { length };
            is_ahead.then(|| {
                if done > 0.0 && length > 0.0 {
                    Stroke { curve: stroke.curve.part(done / length, 1.0), ..stroke }
                } else {
                    stroke
                }
            })
        });
        rest.collect()
    }

    /// Strides are longer where the robot is far away, since nothing there can be mistaken for its place.
    fn next(&self, route: &Thinned, robot: DVec2) -> Option<Self> {
        let length = route.legs().get(self.leg)?.length.abs();
        let stride = STRIDE.max((self.position(route).distance(robot) - OFF_ROUTE) / 2.0);
        let left = length * (1.0 - self.fraction);
        Some(if left > stride {
            Self { fraction: self.fraction + stride / length, driven: self.driven + stride, ..*self }
        } else {
            Self { leg: self.leg + 1, fraction: 0.0, driven: self.driven + left }
        })
    }
}
