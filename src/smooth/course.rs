//! A section of the plan as the search sees it: which moves the rules allow, and how good each is.

use glam::DVec2;

use super::aim::Aim;
use super::bend::{Arrival, Bend, Link};
use super::price::Price;
use crate::geometry::{Curve, PieceKind, SLACK, Stroke};
use crate::request::{Budget, Mark, Robot, Samples, Section};
use crate::rule::Checker;

/// A link that the rules allow, or that has a fault.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: Arrival,
    pub to: Arrival,
    pub curves: [Option<Curve>; 3],
    /// Where its line begins.
    pub departure: Mark,
    /// The price of its nearness to things.
    pub penalty: Price,
}

impl Move {
    pub fn touches(&self) -> bool {
        self.penalty.has_fault()
    }

    /// Each curve with the marks of its ends.
    pub fn marked(&self) -> impl Iterator<Item = (&Curve, Mark, Mark)> + Clone {
        let marks = [self.from.mark, self.departure, self.to.mark, self.to.mark];
        (0..3).filter_map(move |n| Some((self.curves[n].as_ref()?, marks[n], marks[n + 1])))
    }
}

pub struct Course<'a> {
    pub checker: &'a Checker<'a>,
    pub samples: &'a Samples,
    pub budget: &'a Budget<'a>,
    pub section: Section,
    /// The marks of its ends.
    pub ends: (Mark, Mark),
    /// Of every arc.
    pub radius: f64,
    /// For the centre among blocked cells, and for the body's sides among solid ones.
    aim: Aim<'a>,
    body_aim: Option<Aim<'a>>,
}

impl<'a> Course<'a> {
    pub fn new(checker: &'a Checker, budget: &'a Budget, section: Section, guide: &[DVec2]) -> Self {
        let (samples, robot) = (checker.plan.samples(), &checker.plan.robot);
        Self {
            ends: (samples.sample_at(section.first) as f64, samples.sample_at(section.last) as f64),
            radius: Robot::arc_radius(robot.turning_radius),
            aim: Aim::new(&checker.plan.index, guide, checker.margin.wanted),
            body_aim: checker.body.solid().map(|solid| Aim::new(solid, guide, robot.half_width() + robot.wanted_gap)),
            checker,
            samples,
            budget,
            section,
        }
    }

    pub fn costs_fairly<'c>(&self, curves: impl Iterator<Item = &'c Curve>, (from, to): (Mark, Mark)) -> bool {
        self.checker.costs.judge_curves(curves, self.pose_at(from), self.pose_at(to), true).is_ok()
    }

    /// The pose that a piece which starts at a mark stands for.
    pub fn pose_at(&self, mark: Mark) -> usize {
        self.samples.pose_at(mark).min(if mark < self.ends.1 { self.section.last - 1 } else { usize::MAX })
    }

    /// Judges a link. `memo` holds the penalty of its line, which is the same however the route arrives.
    pub fn judge(
        &self,
        link: &Link,
        (from, arrival): (&Bend, &Arrival),
        to: &Bend,
        memo: &mut LineMemo,
    ) -> Option<Move> {
        if *memo == LineMemo::Forbidden {
            return None;
        }
        let curves = link.curves(from, arrival, to);
        let mark = |bend: &Bend, point, earliest: Mark, looks_forwards| {
            let latest = if to.radius == 0.0 { to.mark } else { self.ends.1 }.max(earliest);
            let near = || self.samples.mark_near(point, bend.mark, (earliest, latest), looks_forwards);
            if bend.radius == 0.0 { bend.mark.max(earliest) } else { near() }
        };
        let departure = curves[0].map_or(arrival.mark, |arc| mark(from, arc.end.point, arrival.mark, true));
        let end = link.end(to);
        let end_mark = if link.has_line() || to.radius == 0.0 { mark(to, end, departure, false) } else { departure };
        // With no line, the arc goes all the way.
        let departure = if link.has_line() { departure } else { end_mark };
        let to_arrival = Arrival { point: end, heading: link.heading_at(to), mark: end_mark };
        let step = Move { from: *arrival, to: to_arrival, curves, departure, penalty: Price::FREE };
        if to.is_pin && end_mark > to.mark {
            return None;
        }
        let penalty = Price::cells(self.nearness(&step, memo)?) + self.body_penalty(&step);
        Some(Move { penalty, ..step })
    }

    /// The penalty for coming nearer to things than the guide does, if the rules for the robot's centre hold.
    pub fn nearness(&self, step: &Move, line: &mut LineMemo) -> Option<f64> {
        let (checker, from, to) = (self.checker, self.pose_at(step.from.mark), self.pose_at(step.to.mark));
        let marks = (step.from.mark, step.to.mark);
        let is_moved = |curve: &&Curve| curve.length > 0.0 && !checker.plan.is_own_step(&self.stroke(curve, marks));
        let mut moving = step.marked().filter(|(curve, ..)| curve.length > 0.0).peekable();
        // A move that goes nowhere leaves its poses to the piece before it. That piece's cost was judged without them,
        // so it must make no difference.
        let is_harmless = to <= from + 1 || from == 0 || !checker.plan.index.has_costs();
        let stands_still =
            || is_harmless && checker.shape.follows(&Curve::line(step.from.point, step.to.point), marks.into());
        if !(moving.peek().is_some() || stands_still())
            || !moving.all(|(curve, first, last)| checker.shape.follows(curve, [first, last]))
        {
            return None;
        }
        let [arc, straight] = [0, 1].map(|part| step.curves[part].as_ref().filter(is_moved));
        let mut penalty = step.curves[1].filter(|_| straight.is_none()).map_or(0.0, |own| self.body_tightness(&own));
        if let Some(curve) = straight {
            if *line == LineMemo::Unknown {
                *line = self.tightness(curve).map_or(LineMemo::Forbidden, LineMemo::Allowed);
            }
            let LineMemo::Allowed(tightness) = *line else { return None };
            penalty += tightness;
        }
        penalty += arc.map_or(Some(0.0), |arc| self.tightness(arc))?;
        self.costs_fairly(arc.into_iter().chain(straight), marks).then_some(penalty)
    }

    /// `None` if the curve comes too near a blocked cell, or enters unknown ground.
    fn tightness(&self, curve: &Curve) -> Option<f64> {
        let of_centre = self.aim.tightness(curve, self.budget, |cell| self.checker.margin.demand(cell))?;
        self.checker.unknown.judge(curve).is_ok().then(|| of_centre + self.body_tightness(curve))
    }

    fn body_tightness(&self, curve: &Curve) -> f64 {
        self.body_aim.as_ref().and_then(|aim| aim.tightness(curve, self.budget, |_| 0.0)).unwrap_or(0.0)
    }

    pub fn stroke(&self, curve: &Curve, (from, to): (Mark, Mark)) -> Stroke {
        let stroke = Stroke::new(*curve, PieceKind::Transit, [from, to].map(|mark| self.samples.place_at(mark)));
        Stroke { is_backwards: self.section.is_backwards, plan_index: self.pose_at(from), ..stroke }
    }

    /// The penalty for the body's nearness along a curve, or `None` if it touches.
    fn body_room(&self, curve: &Curve, marks: (Mark, Mark)) -> Option<f64> {
        // A gap that is wide for the body is slow to measure, and `body_aim` sees it too.
        let (body, robot) = (&self.checker.body, &self.checker.plan.robot);
        let wanted = robot.wanted_gap.min(robot.half_width().max(1.0));
        if body.solid().is_none() {
            return Some(0.0);
        }
        let room = body.room(&self.stroke(curve, marks), wanted.max(body.contact + SLACK)).ok()?;
        // The proof measures the gap in other parts, so it needs a little to spare.
        (room.gap >= body.contact + SLACK).then(|| self.price_of_gap(room.gap / wanted.max(SLACK), room.needs_excuse))
    }

    fn body_penalty(&self, step: &Move) -> Price {
        let price =
            |(curve, from, to)| self.body_room(curve, (from, to)).map_or(Price::fault(curve.length), Price::cells);
        step.marked().map(price).fold(Price::FREE, |sum, price| sum + price)
    }

    pub fn has_fault(&self, step: &Move) -> bool {
        step.touches()
            || step.marked().any(|(curve, ..)| curve.length == 0.0 && !self.checker.plan.robot.turns_on_the_spot())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineMemo {
    Unknown,
    Allowed(f64),
    Forbidden,
}
