//! A request with nothing left unset: the plan on its grid, the robot, the rules and the spans.

use std::cell::LazyCell;
use std::ops::{Deref, Range};

use glam::{DVec2, IVec2};

use super::dock::Approach;
use super::headings::Headings;
use super::path::Path;
use super::pins::ViaPoses;
use super::spans::Spans;
use super::{Clearance, Mark, Request, Robot, Rules, Span, SpanKind};
use crate::error::Error;
use crate::geometry::{Block, PieceKind, SLACK};
use crate::map::Grid;

pub struct Plan<'a> {
    path: Path<'a>,
    pub robot: Robot,
    pub rules: Rules,
    pub headings: Headings,
    pub spans: Spans,
    pub via: ViaPoses,
    /// The poses that the route must pass, rising: those of via points, cusps, and the tips of detours.
    pub pins: Vec<usize>,
    /// The ways out of the dock and into it, where the plan starts or ends there.
    pub docks: [Option<Approach>; 2],
    /// The runs of samples at which the plan touches something that the route must go round.
    pub obstructions: Vec<Range<usize>>,
    /// Whether the clearance is the least that the plan has on this map, away from its ends.
    has_own_margin: bool,
}

impl<'a> Deref for Plan<'a> {
    type Target = Path<'a>;

    fn deref(&self) -> &Path<'a> {
        &self.path
    }
}

impl<'a> Plan<'a> {
    pub fn new(grid: &'a Grid, request: &'a Request<'a>) -> Result<Self, Error> {
        let (options, settled) = (request.options, request.settled);
        let robot = Robot::new(options, grid)?;
        let path = Path::new(grid, request)?;
        let (via, mut headings) = (ViaPoses::new(&path)?, Headings::new(&path, &robot)?);
        let docks = docks(&path, &mut headings);

        let may_go_round = options.max_detour > 0.0;
        let obstructions = obstructions(&path);
        let margin = LazyCell::new(|| match settled {
            Some(settled) => path.in_cells(settled.margin),
            None => path.margin(if may_go_round { &obstructions } else { &[] }),
        });
        let clearance = Clearance::new(&path, || *margin);

        let has_own_margin = matches!(clearance, Clearance::Planners(cells) if request.is_trusted && cells <= *margin)
            && settled.is_none()
            && obstructions.is_empty();

        let mut pins = merged(&via.poses, &headings.cusps);
        let spans = match settled {
            Some(settled) => settled.spans_from(request.first_index),
            None => Spans::new(&path, &robot, &pins, &|| *margin),
        };
        // The cusps of a mowing plan are in its own turns, which may be made anew.
        pins.retain(|&pin| spans.at(pin).kind == SpanKind::Transit || via.poses.binary_search(&pin).is_ok());
        let is_off_dock = |&pin: &usize| {
            docks[0].as_ref().is_none_or(|dock| pin > dock.handover)
                && docks[1].as_ref().is_none_or(|dock| pin < dock.handover)
        };
        let pins = merged(&pins, &spans.detours).into_iter().filter(is_off_dock).collect();

        let must_move = settled.is_some_and(|settled| settled.is_moved)
            || !obstructions.is_empty()
            || docks.iter().flatten().any(|dock| dock.way.len() > 1);
        let rules = Rules::new(&path, &robot, clearance, docks[1].is_some(), must_move);
        Ok(Self { path, robot, rules, headings, spans, via, pins, docks, obstructions, has_own_margin })
    }

    /// The first and last poses that the ways out of the dock and into it leave to the spans.
    pub fn between_docks(&self) -> [usize; 2] {
        [(0, 0), (1, self.goal())].map(|(end, pose)| self.docks[end].as_ref().map_or(pose, |dock| dock.handover))
    }

    pub fn is_mowing(&self) -> bool {
        self.spans.is_mowing()
    }

    /// Whether the step that leaves a pose is in a mowing span.
    pub fn mows_at(&self, pose: usize) -> bool {
        self.spans.at(pose).kind == SpanKind::Mowing
    }

    /// The kind of a piece that follows the plan from a pose.
    pub fn kind_at(&self, pose: usize) -> PieceKind {
        if self.mows_at(pose) { PieceKind::Stripe } else { PieceKind::Transit }
    }

    /// How far a piece that follows the plan from a pose may stray from it.
    pub fn tolerance_at(&self, pose: usize) -> Option<f64> {
        if self.mows_at(pose) { Some(self.rules.stripe_tolerance) } else { self.rules.max_deviation }
    }

    /// Whether there is an obstruction between two marks.
    pub fn is_obstructed(&self, [from, to]: [Mark; 2]) -> bool {
        let next = self.obstructions.partition_point(|run| (run.end - 1) as f64 <= from);
        self.obstructions.get(next).is_some_and(|run| (run.start as f64) < to)
    }

    /// The first and last poses of each part of a span that is away from the obstructions, if it has any.
    pub fn unobstructed(&self, span: Span) -> Vec<[usize; 2]> {
        let poses = |run: Range<usize>| {
            let [first, last] = [run.start, run.end - 1].map(|sample| self.samples().place_at(sample as Mark));
            [(first.ceil() as usize).max(span.first), (last as usize).min(span.last)]
        };
        let parts = self.away_from(&self.obstructions, false).into_iter().map(poses);
        parts.filter(move |&[first, last]| first < last && [first, last] != [span.first, span.last]).collect()
    }

    /// Whether the plan is known to keep its whole clearance from a blocked cell, and so excuses nothing there.
    pub fn keeps_clear_of(&self, cell: IVec2) -> bool {
        self.has_own_margin && self.is_far_from_ends(cell, self.rules.clearance.distance())
    }

    /// The pins that lie between two poses.
    pub fn pins_between(&self, first: usize, last: usize) -> &[usize] {
        let later = &self.pins[self.pins.partition_point(|&pin| pin <= first)..];
        &later[..later.partition_point(|&pin| pin < last)]
    }

    /// Where the plan began, even if this is only the rest of it.
    pub fn first_point(&self) -> DVec2 {
        self.request.settled.map_or(self.points[0], |settled| self.grid.placement().to_cells(settled.start))
    }

    /// Whether a cell beside an end of the plan may be excused: it was there when the plan was first answered.
    pub fn may_excuse(&self, cell: IVec2) -> bool {
        self.request.settled.is_none_or(|settled| settled.knew(cell, self.grid.placement()))
    }
}

/// With `max_detour`, those are all the blocked cells on the plan. With no `clearance`, they are the occupied cells whose
/// corners it clips.
fn obstructions(path: &Path) -> Vec<Range<usize>> {
    let options = path.request.options;
    let (may_go_round, keeps_off) = (options.max_detour > 0.0, options.clearance.is_none() && path.grid.is_placed());
    let radius = if may_go_round { (path.in_cells(options.min_clearance) - SLACK).max(SLACK) } else { SLACK };
    let demand = |cell: IVec2| {
        // No route can keep away from what is beside its ends.
        let room = |end: usize| Block::cell(cell).distance_to(path.points[end]);
        let demand =
            if path.is_occupied(cell) { radius } else { SLACK * f64::from(may_go_round && path.grid.contains(cell)) };
        if room(0) < demand || (room(path.goal()) < demand && cell != path.cells[path.goal()]) { 0.0 } else { demand }
    };
    if may_go_round || keeps_off { path.obstructions(radius, demand) } else { Vec::new() }
}

/// The approaches at the two ends. Where there is one, the dock's heading wins over the plan's.
fn docks(path: &Path, headings: &mut Headings) -> [Option<Approach>; 2] {
    let out = Approach::new(path, 0..=path.goal()).filter(|_| path.request.first_index == 0);
    let first = out.as_ref().map_or(0, |out| out.handover);
    // A plan that never gets out of the dock is driven as it is.
    let is_stay = first == path.goal() && Approach::new(path, [first].into_iter()).is_some();
    let docks = if is_stay { [None, None] } else { [out, Approach::new(path, (first..=path.goal()).rev())] };
    let [start, goal] = docks.each_ref().map(|dock| dock.as_ref()?.heading);
    headings.leaves_along_start |= start.is_some();
    (headings.start, headings.goal) = (start.or(headings.start), goal.or(headings.goal));
    docks
}

fn merged(some: &[usize], others: &[usize]) -> Vec<usize> {
    let mut poses = [some, others].concat();
    poses.sort_unstable();
    poses.dedup();
    poses
}
