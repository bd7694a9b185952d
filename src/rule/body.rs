//! The moving body touches no solid cell, except while it leaves those that it starts against, or docks.

use std::cell::OnceCell;
use std::f64::consts::{PI, TAU};
use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use glam::IVec2;

use super::leaving::Leaving;
use super::sweep::{gap_at_rest, sweep};
use super::{End, Rule, Run, Verdict, Violation};
use crate::geometry::{Curve, PieceKind, Pose, Stroke, TOUCHING};
use crate::map::Index;
use crate::request::{Footprint, Plan};

/// A robot that follows poses cannot tell which way round to go, if a turn on the spot is this near to an about-turn.
const AMBIGUOUS: f64 = 0.01;

pub struct Body<'a> {
    plan: &'a Plan<'a>,
    /// With the solid cells. `None` if the robot has no body.
    parts: Option<(&'a Footprint, Arc<Index>)>,
    /// A gap under this is a contact.
    pub contact: f64,
    /// The last pose at which the body can still be leaving the start, and the first at which it can be docking.
    ends: OnceCell<[usize; 2]>,
}

/// The room that the body has along a stroke.
#[derive(Clone, Copy)]
pub struct Room {
    /// To the nearest cell that is not excused, or as much as was asked about.
    pub gap: f64,
    pub needs_excuse: bool,
}

impl<'a> Rule<'a> for Body<'a> {
    fn new(plan: &'a Plan<'a>) -> Self {
        let parts = plan
            .robot
            .body
            .as_ref()
            .map(|footprint| (footprint, plan.grid.under_body().index(plan.thresholds.solid())));
        Self { plan, parts, contact: plan.robot.least_gap.max(TOUCHING), ends: OnceCell::new() }
    }

    fn moved(&self, run: &Run) -> Verdict {
        run.each(|stroke| self.room(stroke, self.contact).map(drop).map_err(|cell| Violation::Contact.at_cell(cell)))
    }

    fn whole(&self, strokes: &[Stroke], start: End) -> Verdict {
        // A route that leaves out the start of its plan has nothing to draw away from.
        let late_start = strokes.first().map(|first| first.body_at(0.0)).filter(|pose| !pose.is_at(start.point));
        if let Some(&cell) = late_start.map(|pose| self.touched_at(pose)).unwrap_or_default().first() {
            return Err(Violation::Contact.at_cell(cell));
        }
        // A stroke is excused for arriving at a cell, and the next for leaving it. Together that is a collision.
        let Some((footprint, _)) = self.parts.as_ref().filter(|_| self.plan.rules.docks_at_goal) else { return Ok(()) };
        for (number, stroke) in
            strokes.iter().enumerate().filter(|(_, stroke)| self.excuses(stroke.stretch) == [true; 2])
        {
            let touches = |cell: IVec2, pose: Pose| gap_at_rest(footprint, pose, cell) < self.contact;
            let is_bump = |&cell: &IVec2| {
                !strokes[..=number].iter().all(|before| touches(cell, before.body_at(0.0)))
                    && !strokes[number..].iter().all(|after| touches(cell, after.body_at(1.0)))
            };
            if let Some(cell) = self.touched_at(stroke.body_at(0.0)).into_iter().find(is_bump) {
                return Err(Violation::Contact.at_cell(cell).after(number));
            }
        }
        Ok(())
    }
}

impl Body<'_> {
    pub fn solid(&self) -> Option<&Index> {
        self.parts.as_ref().map(|parts| &*parts.1)
    }

    /// The room along a stroke, as far as `within` matters, or else a cell that the body touches.
    pub fn room(&self, stroke: &Stroke, within: f64) -> Result<Room, IVec2> {
        let mut room = Room { gap: within.max(self.contact), needs_excuse: false };
        let Some((footprint, index)) = &self.parts else { return Ok(room) };
        let is_about_turn = stroke.curve.length == 0.0 && (stroke.curve.turn.abs() - PI).abs() < AMBIGUOUS;
        let stroke =
            if is_about_turn { Stroke { curve: Curve::new(stroke.curve.start, 0.0, TAU), ..*stroke } } else { *stroke };
        let mut excused = Vec::new();
        let contact = sweep(footprint, index, &stroke, room.gap, |cell, gap| {
            if gap >= self.contact {
                room.gap = gap;
            } else if !excused.contains(&cell) {
                if !self.is_excused(footprint, &stroke, cell, Leaving::is_likely) {
                    return Break(cell);
                }
                excused.push(cell);
            }
            Continue(room.gap)
        });
        // Following a cell through the body is slow, so it waits until nothing else is wrong.
        let stuck =
            || excused.iter().copied().find(|&cell| !self.is_excused(footprint, &stroke, cell, Leaving::is_proved));
        contact.break_value().or_else(stuck).map_or(Ok(Room { needs_excuse: !excused.is_empty(), ..room }), Err)
    }

    /// The gap at a pose, or `within` if that is less. Nothing is excused.
    pub fn gap_at(&self, pose: Pose, within: f64) -> f64 {
        let mut least = within;
        self.visit_near(pose, within, |_, gap| {
            least = gap;
            if gap < TOUCHING { Break(()) } else { Continue(least) }
        });
        least
    }

    fn touched_at(&self, pose: Pose) -> Vec<IVec2> {
        let mut cells = Vec::new();
        self.visit_near(pose, self.contact, |cell, _| {
            cells.push(cell);
            Continue(self.contact)
        });
        cells
    }

    fn visit_near(&self, pose: Pose, within: f64, visit: impl FnMut(IVec2, f64) -> ControlFlow<(), f64>) {
        if let Some((footprint, index)) = &self.parts {
            let at_rest = Stroke::new(Curve::new(pose, 0.0, 0.0), PieceKind::Transit, [0.0; 2]);
            let _ = sweep(footprint, index, &at_rest, within, visit);
        }
    }

    /// Docking is leaving, with time run backwards.
    fn is_excused<'s>(
        &self,
        footprint: &'s Footprint,
        stroke: &Stroke,
        cell: IVec2,
        test: impl Fn(&Leaving<'s>) -> bool,
    ) -> bool {
        let ([at_start, at_goal], plan) = (self.excuses(stroke.stretch), self.plan);
        let passes = |stroke, berth| test(&Leaving { footprint, stroke, cell, contact: self.contact, berth });
        let rewound = || Stroke { curve: stroke.curve.reversed(), is_backwards: !stroke.is_backwards, ..*stroke };
        plan.may_excuse(cell)
            && (at_start && passes(*stroke, plan.first_point())
                || at_goal && passes(rewound(), plan.points[plan.goal()]))
    }

    /// Whether a stretch is near enough to the start to be leaving it, and to the goal to be docking.
    pub fn excuses(&self, stretch: [f64; 2]) -> [bool; 2] {
        let plan = self.plan;
        let [left, docking] = *self.ends.get_or_init(|| {
            let reach = 2.0 * (plan.robot.reach() + self.contact + 1.0);
            let is_far = |end: usize| move |point: &glam::DVec2| point.distance(plan.points[end]) > reach;
            let left = plan.points.iter().position(is_far(0)).unwrap_or(plan.goal());
            [left, plan.points.iter().rposition(is_far(plan.goal())).unwrap_or(0)]
        });
        [stretch[0] <= left as f64, plan.rules.docks_at_goal && stretch[1] >= docking as f64]
    }
}
