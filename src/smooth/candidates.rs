//! Circles to try at a corner. A corner hugs the obstacle that causes it, so the plain fillet is often too near, and
//! circles further out are tried too.

use glam::DVec2;

use super::bend::Bend;
use super::chain::Chain;
use super::course::Course;
use crate::geometry::{Curve, Pose, direction};

/// Marks this near to a pin are just before or after it.
pub const BESIDE: f64 = 1e-3;

/// A change of heading at one place.
#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Bend,
    incoming: DVec2,
    turn: f64,
    /// The radius of the arc that rounds it now.
    pub radius: f64,
}

impl Corner {
    /// The corners of a chain whose curves are of some kind.
    pub fn of(chain: &Chain, is_meant: impl Fn(&Curve) -> bool) -> Vec<Self> {
        let turns = chain
            .moves
            .iter()
            .zip(chain.bends.windows(2))
            .flat_map(|(step, ends)| [(step.curves[0], ends[0]), (step.curves[2], ends[1])]);
        let corner = |(curve, bend): (Option<Curve>, Bend)| {
            let curve = curve.filter(&is_meant)?;
            // An arc's corner is where its tangents meet, but those of a hairpin meet far away.
            let reach = curve.radius() * libm::tan(curve.turn.abs().min(2.4) / 2.0);
            let centre = if curve.turn.abs() > 2.4 {
                curve.at(0.5).point
            } else {
                curve.start.point + curve.start.heading * reach
            };
            let at = Bend { centre, radius: 0.0, ..bend };
            Some(Self { at, incoming: curve.start.heading, turn: curve.turn, radius: curve.radius() })
        };
        turns.filter_map(corner).collect()
    }

    fn heading(&self, share: f64) -> DVec2 {
        direction(self.turn * share).rotate(self.incoming)
    }

    /// How far inside the corner the fillet's middle is.
    fn cut(&self, radius: f64) -> f64 {
        radius / direction(self.turn / 2.0).x.max(0.2) - radius
    }

    /// The circle whose middle is `out` beyond the corner, and `along` the way from it.
    fn circle(&self, radius: f64, out: f64, along: f64) -> Bend {
        let (heading, side) = (self.heading(0.5), self.turn.signum());
        let point = self.at.centre + heading * along - heading.perp() * side * out;
        Bend::through(Pose { point, heading }, radius * side, self.at.mark)
    }

    /// The circles that pass a pin at one heading: before it and after it, as far as the route goes on that side.
    fn round_pin(&self, radius: f64, shares: &[f64]) -> Vec<Bend> {
        let Bend { centre: point, mark, heading: kept, .. } = self.at;
        let headings =
            kept.map_or_else(|| shares.iter().map(|&share| self.heading(share)).collect(), |kept| vec![kept]);
        let sides = if kept.is_some() { &[1.0, -1.0][..] } else { &[self.turn.signum()] };
        let poses = headings.into_iter().map(|heading| Pose { point, heading });
        let circles = poses.flat_map(|pose| sides.iter().map(move |side| Bend::through(pose, side * radius, mark)));
        circles.flat_map(|circle| [-BESIDE, BESIDE].map(|offset| Bend { mark: mark + offset, ..circle })).collect()
    }

    /// The few that serve most corners.
    pub fn likely(&self, radius: f64) -> Vec<Bend> {
        if self.at.is_pin {
            return self.round_pin(radius, &[0.5, 0.0, 1.0]);
        }
        let cut = self.cut(radius);
        let outs = [Some(-cut), (cut > 2.0).then_some(-cut / 2.0), (cut > 0.1).then_some(0.0)];
        outs.into_iter().flatten().map(|out| self.circle(radius, out, 0.0)).collect()
    }

    /// More, further from the corner.
    pub fn shifted(&self, course: &Course, radius: f64) -> Vec<Bend> {
        let scale = radius.max(course.reach());
        if self.at.is_pin {
            return if radius > 0.0 { self.round_pin(radius, &[0.5, 0.0, 1.0, 0.25, 0.75]) } else { vec![] };
        }
        let limit = course.checker.plan.rules.max_deviation.unwrap_or(f64::MAX);
        let outs = [0.5, 0.15 * scale, 0.35 * scale].map(|out| out.min(0.8 * limit));
        let places = [(0.0, -0.25), (0.0, 0.25), (outs[0], 0.0), (outs[1], -0.2), (outs[1], 0.2), (outs[2], 0.0)];
        let mut circles = self.likely(radius);
        // An arc that is being widened already fits nearly, so small shifts matter.
        let nudges = [
            (0.0, 0.0),
            (0.0, -0.06),
            (0.0, 0.06),
            (0.03, -0.1),
            (0.03, 0.1),
            (-0.04, 0.0),
            (-0.04, -0.07),
            (-0.04, 0.07),
        ];
        let nudges = nudges.into_iter().filter(|_| self.radius > 0.0);
        circles
            .extend(nudges.map(|(out, along)| self.circle(radius, out * scale - self.cut(self.radius), along * scale)));
        circles.extend(places.map(|(out, along)| self.circle(radius, out - self.cut(self.radius), along * scale)));
        circles
    }

    /// Radii above its present one by these shares of `turning_radius`, and `min_turning_radius`, where they would help.
    pub fn wider(&self, course: &Course, shares: &[f64]) -> Vec<f64> {
        let radii = shares.iter().map(|share| self.radius + share * course.radius).chain([course.min_radius]);
        radii
            .filter(|radius| *radius > self.radius.max(0.05) && (course.min_radius..course.radius).contains(radius))
            .collect()
    }
}

/// For two corners that turn the same way: the one where the lines before and after them meet.
pub fn merged(course: &Course, corners: &[Corner]) -> Vec<Bend> {
    let merge = |pair: &[Corner]| {
        let (first, second) = (pair[0], pair[1]);
        let (turn, outgoing) = (first.turn + second.turn, second.heading(1.0));
        let ahead = (second.at.centre - first.at.centre).perp_dot(outgoing) / first.incoming.perp_dot(outgoing);
        let at = Bend::at(first.at.centre + first.incoming * ahead, first.at.mark.midpoint(second.at.mark));
        let is_sound = first.turn * second.turn > 0.0 && turn.abs() < 2.2 && !first.at.is_pin && !second.at.is_pin;
        let corner = Corner { at, turn, ..first };
        (is_sound && at.centre.is_finite()).then(|| corner.circle(course.radius, -corner.cut(course.radius), 0.0))
    };
    corners.windows(2).filter_map(merge).collect()
}
