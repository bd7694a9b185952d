//! Circles to try at a corner. A corner hugs the obstacle that causes it, so the plain fillet is often too near, and
//! circles further out are tried too.

use glam::DVec2;

use super::bend::Bend;
use super::chain::Chain;
use super::course::Course;
use crate::geometry::{Curve, Pose, direction};
use crate::request::Robot;

/// Marks this near to a pin are just before or after it.
const BESIDE: f64 = 1e-3;

/// A change of heading at one place.
#[derive(Clone, Copy)]
pub struct Corner {
    at: Bend,
    incoming: DVec2,
    turn: f64,
    /// Of the arc that rounds it now, whose middle it is.
    radius: f64,
}

impl Corner {
    /// Where a chain turns on the spot, or tighter than a radius.
    pub fn all_of(chain: &Chain, radius: f64) -> Vec<Self> {
        let moves = chain.moves.iter().zip(chain.bends.windows(2));
        let turns = moves.flat_map(|(step, ends)| [(step.curves[0], ends[0]), (step.curves[2], ends[1])]);
        let corner = |(curve, bend): (Option<Curve>, Bend)| {
            let curve = curve.filter(|curve| curve.length == 0.0 || bend.radius.abs() < radius)?;
            let at = Bend { centre: curve.at(0.5).point, ..bend };
            Some(Self { at, incoming: curve.start.heading, turn: curve.turn, radius: bend.radius.abs() })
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
    fn likely(&self, radius: f64) -> Vec<Bend> {
        if self.at.is_pin {
            return self.round_pin(radius, &[0.5, 0.0, 1.0]);
        }
        let cut = self.cut(radius - self.radius);
        let outs = [Some(-cut), (cut > 2.0).then_some(-cut / 2.0), (cut > 0.1).then_some(0.0)];
        outs.into_iter().flatten().map(|out| self.circle(radius, out, 0.0)).collect()
    }

    /// More, further from the corner.
    fn shifted(&self, course: &Course, radius: f64) -> Vec<Bend> {
        let plan = course.checker.plan;
        if self.at.is_pin {
            return self.round_pin(radius, &[0.5, 0.0, 1.0, 0.25, 0.75]);
        }
        let (scale, limit) =
            ((radius - self.radius).max(plan.robot.reach()), plan.rules.max_deviation.unwrap_or(f64::MAX));
        let outs = [0.5, 0.15 * scale, 0.35 * scale].map(|out| out.min(0.8 * limit));
        let places = [(0.0, -0.25), (0.0, 0.25), (outs[0], 0.0), (outs[1], -0.2), (outs[1], 0.2), (outs[2], 0.0)];
        self.likely(radius)
            .into_iter()
            .chain(places.map(|(out, along)| self.circle(radius, out, along * scale)))
            .collect()
    }
}

/// The circles to try first.
pub fn likely(course: &Course, corners: &[Corner]) -> Vec<Bend> {
    let each = corners.iter().filter(|_| course.radius > 0.0).flat_map(|corner| corner.likely(course.radius));
    merged(course, corners).chain(each).collect()
}

/// More for each pin that a chain has left sharp, and for the first `corners` round each move that is still wrong.
pub fn shifted(course: &Course, chain: &Chain, corners: &[Corner]) -> Vec<Bend> {
    let mut is_wanted = vec![false; corners.len()];
    for step in &chain.moves {
        let sharp = step.marked().find(|(curve, ..)| course.radius > 0.0 && curve.length == 0.0);
        if let Some((from, to)) =
            step.touches().then_some((step.from.mark, step.to.mark)).or(sharp.map(|turn| (turn.1, turn.2)))
        {
            let first = corners.partition_point(|corner| corner.at.mark < from).saturating_sub(1);
            let end = corners.len().min(corners.partition_point(|corner| corner.at.mark <= to) + 1);
            is_wanted[first..end].fill(true);
        }
    }
    let pins = Corner::all_of(chain, 0.0).into_iter().filter(|corner| corner.at.is_pin && course.radius > 0.0);
    let wanted = corners.iter().zip(is_wanted).filter(|(corner, is_wanted)| *is_wanted && !corner.at.is_pin);
    wanted.map(|pair| *pair.0).chain(pins).flat_map(|corner| corner.shifted(course, course.radius)).collect()
}

/// For each turn that is still sharp, circles that are wider by a share of `turning_radius`.
pub fn wider(course: &Course, chain: &Chain, share: f64) -> Vec<Bend> {
    let least = Robot::arc_radius(course.checker.plan.robot.min_turning_radius);
    let radius = |corner: &Corner| (corner.radius + share * course.radius).clamp(least, course.radius);
    let tight = Corner::all_of(chain, course.radius).into_iter().filter(|_| course.radius > 0.0);
    tight.flat_map(|corner| corner.shifted(course, radius(&corner))).collect()
}

/// For two corners that turn the same way: the one where the lines before and after them meet.
fn merged<'a>(course: &'a Course, corners: &'a [Corner]) -> impl Iterator<Item = Bend> + 'a {
    let merge = |pair: &[Corner]| {
        let (first, second) = (pair[0], pair[1]);
        let (turn, outgoing) = (first.turn + second.turn, second.heading(1.0));
        let ahead = (second.at.centre - first.at.centre).perp_dot(outgoing) / first.incoming.perp_dot(outgoing);
        let at = Bend::at(first.at.centre + first.incoming * ahead, first.at.mark.midpoint(second.at.mark));
        let is_sound = first.turn * second.turn > 0.0 && turn.abs() < 2.2 && !first.at.is_pin && !second.at.is_pin;
        let corner = Corner { at, turn, ..first };
        (is_sound && at.centre.is_finite()).then(|| corner.circle(course.radius, -corner.cut(course.radius), 0.0))
    };
    corners.windows(2).filter_map(merge)
}
