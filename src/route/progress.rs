//! How far a robot has got along a route.

use glam::DVec2;

use super::Route;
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

/// Metres from the start of a route. They mean the same on any map, and never go back.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Progress(pub f64);

impl Progress {
    pub fn advance(&mut self, route: &Route, robot: DVec2) {
        let distance = |place: Self| place.position(route).distance(robot);
        let reach = distance(*self) + DETOUR;
        // Strides are longer where the robot is far away, since nothing there can be mistaken for its place.
        let next = |&place: &Self| {
            let stride = STRIDE.max((distance(place) - OFF_ROUTE) / 2.0);
            route.leg_ends().get(place.on_leg(route).0).map(|&end| Self(end.min(place.0 + stride)))
        };
        let (mut best, mut least, mut has_passed) = (*self, distance(*self), false);
        for place in std::iter::successors(next(self), next) {
            match distance(place) {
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

    /// The leg, and the fraction of it. At the end of the route it is the leg after the last.
    pub fn on_leg(self, route: &Route) -> (usize, f64) {
        let leg = route.leg_ends().partition_point(|&end| end <= self.0);
        let left = |leg: usize| (route.leg_ends()[leg] - self.0) / route.legs[leg].length.abs();
        (leg, if leg < route.legs.len() { (1.0 - left(leg)).max(0.0) } else { 0.0 })
    }

    pub fn position(self, route: &Route) -> DVec2 {
        let (leg, fraction) = self.on_leg(route);
        route.pose_at(leg, fraction).position().into()
    }

    pub fn distance_left(self, route: &Route) -> f64 {
        (route.length - self.0).max(0.0)
    }

    /// What is left of a route's strokes, on a map of this resolution.
    pub fn rest_of(self, strokes: &[Stroke], resolution: f64) -> Vec<Stroke> {
        let mut driven = self.0;
        let rest = strokes.iter().filter_map(|&stroke| {
            let (done, length) = (driven, stroke.curve.length * resolution);
            driven -= length;
            match (done, length) {
                (..=0.0, _) => Some(stroke),
                // A turn on the spot may not have been made yet, while the robot is still near it.
                (_, 0.0) => (done < CLEARLY_NEARER).then_some(stroke),
                _ => (done < length).then(|| Stroke { curve: stroke.curve.part(done / length, 1.0), ..stroke }),
            }
        });
        rest.collect()
    }
}

impl Route {
    /// Metres from the start to the end of each leg.
    pub(crate) fn leg_ends(&self) -> &[f64] {
        let add = |total: &mut f64, length: f64| {
            *total += length;
            Some(*total)
        };
        self.leg_ends.get_or_init(|| self.legs.iter().map(|leg| leg.length.abs()).scan(0.0, add).collect())
    }
}
