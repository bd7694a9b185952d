//! A section of the plan as the searches see it: which moves the promises allow, and how good each is.
//!
//! A price is in cells of length. It only ranks the moves that are allowed.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};

use glam::IVec2;

use super::bend::{Arrival, Bend, Coil, Link};
use crate::geometry::{Curve, Pose, Stroke};
use crate::request::{Budget, Section};
use crate::rule::moved::{Average, Berth, Mark, NEIGHBOURHOOD, Promises};

/// The price of breaking the body's promise or `min_turning_radius`. Such a route is only a start for mending.
const FAULT: f64 = 1e7;
/// The price of each piece, and of each corner where there is no `turning_radius`.
const PIECE: f64 = 1.5;
const CORNER: f64 = 8.0;
/// Cells by which a route may be tighter than its guide, in a passage too narrow for `clearance`. The middle of a
/// slanting passage is a zigzag, which a line cannot follow exactly.
const NARROW_LEEWAY: f64 = 0.5;
/// The gap that the body should have, if there is room. It is a cell at most.
const BODY_MARGIN_METRES: f64 = 0.1;

/// A link that the promises allow, or that has a fault.
#[derive(Clone, Copy)]
pub struct Move {
    pub from: Arrival,
    pub to: Arrival,
    pub curves: [Option<Curve>; 3],
    /// Where its line begins.
    pub departure: Mark,
    /// The price of its nearness to things.
    pub penalty: f64,
}

impl Move {
    /// Each curve with the marks of its ends.
    pub fn marked(&self) -> impl Iterator<Item = (&Curve, Mark, Mark)> + Clone {
        let marks = [self.from.mark, self.departure, self.to.mark, self.to.mark];
        (0..3).filter_map(move |n| Some((self.curves[n].as_ref()?, marks[n], marks[n + 1])))
    }
}

pub struct Course<'a> {
    pub promises: &'a Promises<'a>,
    pub budget: &'a Budget<'a>,
    pub section: Section,
    /// The marks of its ends.
    pub ends: (Mark, Mark),
    /// `turning_radius` and `min_turning_radius`. They are a hair larger, so that no rounding makes an arc sharp.
    pub radius: f64,
    pub min_radius: f64,
    /// The body's poses at those ends of the route whose headings are kept.
    pub docks: &'a [Pose],
    /// How near the guide comes to blocked cells. A route should come no nearer.
    aim: Berth,
    /// What some blocked cells demand, and what the aim asks of them. Most moves pass the same few.
    demands: Vec<Cell<(IVec2, f64, f64)>>,
}

impl<'a> Course<'a> {
    pub fn new(promises: &'a Promises, budget: &'a Budget, section: Section, aim: Berth, docks: &'a [Pose]) -> Self {
        let (plan, mark) = (promises.plan, |pose| promises.samples.sample_at(pose) as f64);
        // An arc under a thousandth of a cell cannot be told from a point.
        let in_cells = |metres| if metres > 0.0 { plan.in_cells(metres).max(1e-3) * (1.0 + 1e-12) } else { 0.0 };
        Self {
            ends: (mark(section.first), mark(section.last)),
            radius: in_cells(plan.options.turning_radius),
            min_radius: in_cells(plan.options.min_turning_radius),
            demands: vec![
                Cell::new((IVec2::MIN, 0.0, 0.0));
                (section.last - section.first).clamp(256, 1024).next_power_of_two()
            ],
            promises,
            budget,
            section,
            docks,
            aim,
        }
    }

    /// How far the body reaches from the turning centre.
    pub fn reach(&self) -> f64 {
        self.promises.body.as_ref().map_or(0.0, |body| body.outline.reach())
    }

    pub fn max_deviation(&self) -> f64 {
        self.promises.plan.in_cells(self.promises.plan.options.max_deviation)
    }

    pub fn is_sharp(&self, length: f64, turn: f64) -> bool {
        length < self.radius * turn.abs() * (1.0 - 1e-13)
    }

    pub fn is_too_sharp(&self, length: f64, turn: f64) -> bool {
        length < self.min_radius * turn.abs() * (1.0 - 1e-13)
    }

    pub fn sharp_price(&self) -> f64 {
        12.0 * self.radius + 60.0
    }

    /// The price of a piece for its form alone.
    pub fn price(&self, length: f64, turn: f64) -> f64 {
        let extra = match (length, turn) {
            (0.0, 0.0) => return 0.0,
            _ if self.is_too_sharp(length, turn) => FAULT,
            _ if self.is_sharp(length, turn) => self.sharp_price() * (2.0 - length / turn.abs() / self.radius),
            (0.0, _) => CORNER,
            _ => PIECE,
        };
        length + turn.abs() * (2.0 + self.radius / 4.0) + extra
    }

    /// `None` if the route would make a loop. Within a small `max_deviation`, any loop is the plan's own.
    pub fn wind(&self, coil: Coil, length: f64, turn: f64) -> Option<Coil> {
        let is_tied = self.max_deviation() > 0.0 && self.max_deviation() < self.radius;
        if is_tied || self.radius == 0.0 { Some(coil) } else { coil.after(length, turn, self.radius) }
    }

    /// The pose that a piece which starts at a mark stands for.
    pub fn pose_at(&self, mark: Mark) -> usize {
        self.promises.samples.pose_at(mark).min(if mark < self.ends.1 { self.section.last - 1 } else { usize::MAX })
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
            let near = || self.promises.samples.mark_near(point, bend.mark, (earliest, latest), looks_forwards);
            if bend.radius == 0.0 { bend.mark.max(earliest) } else { near() }
        };
        let departure = curves[0].map_or(arrival.mark, |arc| mark(from, arc.end.point, arrival.mark, true));
        let end = link.end(to);
        let end_mark = if link.has_line() || to.radius == 0.0 { mark(to, end, departure, false) } else { departure };
        // With no line, the arc goes all the way.
        let departure = if link.has_line() { departure } else { end_mark };
        let to_arrival = Arrival { point: end, heading: link.heading_at(to), mark: end_mark };
        let step = Move { from: *arrival, to: to_arrival, curves, departure, penalty: 0.0 };
        if to.is_pin && end_mark > to.mark {
            return None;
        }
        let penalty = self.nearness(&step, memo)? + self.body_penalty(&step);
        Some(Move { penalty, ..step })
    }

    /// The penalty for coming nearer to things than the guide does, if the first three promises hold.
    pub fn nearness(&self, step: &Move, line: &mut LineMemo) -> Option<f64> {
        let (promises, from, to) = (self.promises, self.pose_at(step.from.mark), self.pose_at(step.to.mark));
        let moved = step.marked().filter(|(curve, ..)| curve.length > 0.0 && !promises.is_own_step(curve, from));
        let mut moving = step.marked().filter(|(curve, ..)| curve.length > 0.0).peekable();
        // A move that goes nowhere adds its poses to the stretch of the piece before, whose costs were judged without.
        let is_harmless = to <= from + 1 || from == 0 || !promises.plan.index.has_costs;
        let stands_still = || {
            is_harmless
                && promises.keeps_shape(&Curve::line(step.from.point, step.to.point), step.from.mark, step.to.mark)
        };
        if !(moving.peek().is_some() || stands_still())
            || !moving.all(|(curve, first, last)| promises.keeps_shape(curve, first, last))
        {
            return None;
        }
        let mut penalty = 0.0;
        if let Some(curve) = step.curves[1].as_ref().filter(|curve| !promises.is_own_step(curve, from)) {
            if *line == LineMemo::Unknown {
                *line = self.tightness(curve).map_or(LineMemo::Forbidden, LineMemo::Allowed);
            }
            let LineMemo::Allowed(tightness) = *line else { return None };
            penalty += tightness;
        }
        if let Some(arc) = step.curves[0].filter(|arc| arc.length > 0.0) {
            penalty += self.tightness(&arc)?;
        }
        promises.cost_fairly(moved.map(|(curve, ..)| curve), from, to, Average::Judged).then_some(penalty)
    }

    /// `None` if the curve breaks the promise of clearance.
    pub fn tightness(&self, curve: &Curve) -> Option<f64> {
        let (mut worst, mut total) = (0.0_f64, 0.0);
        let outcome = self.promises.plan.index.sweep_curve(curve, self.promises.clearance(), |cell, distance| {
            let (demand, aim) = self.demands(cell);
            (worst, total) = (worst.max(aim - distance), total + (aim - distance).max(0.0));
            if distance < demand || self.budget.is_spent() { Break(()) } else { Continue(()) }
        });
        outcome.is_continue().then_some(if worst > 0.0 { 10.0 + 15.0 * worst + total } else { 0.0 })
    }

    fn demands(&self, cell: IVec2) -> (f64, f64) {
        let slot = &self.demands[(cell.x.wrapping_add(cell.y.wrapping_mul(37)) as usize) & (self.demands.len() - 1)];
        if slot.get().0 != cell {
            let guide = self.aim.tightest_near(cell, self.aim.wanted + NEIGHBOURHOOD);
            let aim = if guide < self.aim.wanted { guide - NARROW_LEEWAY } else { guide - crate::geometry::SLACK };
            slot.set((cell, self.promises.demand(cell), aim));
        }
        (slot.get().1, slot.get().2)
    }

    pub fn stroke(&self, curve: Curve, mark: Mark) -> Stroke {
        Stroke { curve, is_backwards: self.section.is_backwards, plan_index: self.pose_at(mark) }
    }

    /// The penalty for the body's nearness along a curve, or `None` if it touches.
    pub fn body_room(&self, curve: &Curve, docks: &[Pose]) -> Option<f64> {
        let Some(body) = &self.promises.body else { return Some(0.0) };
        let margin = self.promises.plan.in_cells(BODY_MARGIN_METRES).clamp(0.01, 1.0);
        match body.approach(curve, self.section.is_backwards, margin, docks) {
            None => Some(0.0),
            Some(approach) => {
                (approach.gap > 2.0 * crate::geometry::SLACK).then_some(40.0 * (1.0 - approach.gap / margin))
            }
        }
    }

    fn body_penalty(&self, step: &Move) -> f64 {
        let penalty = |(curve, ..): (&Curve, Mark, Mark)| {
            // At an end with no heading of its own, what the body touches is excused. But another heading is better.
            let excused = || {
                let stroke = self.stroke(*curve, step.from.mark);
                let is_goal =
                    step.to.mark as usize + 1 == self.promises.samples.points.len() && step.to.heading.is_some();
                let goal =
                    step.marked().last().filter(|_| is_goal).map(|last| self.stroke(*last.0, last.1).body_at(1.0));
                let start = step.from.heading.is_none().then(|| stroke.body_at(0.0));
                let docks: Vec<_> = self.docks.iter().copied().chain(start).chain(goal).collect();
                (docks.len() > self.docks.len())
                    .then(|| self.body_room(curve, &docks))?
                    .map(|room| room + 4.0 * self.sharp_price())
            };
            self.body_room(curve, self.docks).or_else(excused).unwrap_or(FAULT * (1.0 + curve.length / 100.0))
        };
        step.marked().map(penalty).sum()
    }

    /// Whether it may hold a contact, excused or not.
    pub fn may_touch(&self, step: &Move) -> bool {
        self.promises.body.is_some() && step.penalty >= 4.0 * self.sharp_price()
    }

    pub fn has_fault(&self, step: &Move) -> bool {
        step.penalty >= FAULT || step.marked().any(|(curve, ..)| self.is_too_sharp(curve.length, curve.turn))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineMemo {
    Unknown,
    Allowed(f64),
    Forbidden,
}
