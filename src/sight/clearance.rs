//! The clearance test: a shortcut keeps its distance from every blocked cell, unless the plan came as close.

use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, IVec2};

use super::sweep::sweep;
use super::trail::Trail;
use crate::geometry::{Block, SLACK, Segment};
use crate::map::Index;
use crate::thin::{Budget, Route};

/// A shortcut that touches a blocked cell stays within this many cells of its stretch. Otherwise it could
/// cross a thin wall that the plan went round, hugging both sides.
const GRAZING_DEVIATION: f64 = 5.0;

pub struct Clearance<'a> {
    route: &'a Route<'a>,
    index: &'a Index,
    trail: &'a Trail<'a>,
    /// `clearance`, in cells.
    wanted: f64,
    /// The farthest that a leg can be from a wall which its cell line crosses, as poses are off their centres.
    off_centre: f64,
    /// The most that a step moves along an axis, in cells.
    longest_step: i32,
    /// The cell that forbade the last leg, and the distance that it demands. It often forbids the next too.
    offender: Option<(IVec2, f64)>,
}

impl<'a> Clearance<'a> {
    pub fn new(route: &'a Route, index: &'a Index, trail: &'a Trail<'a>, wanted: f64) -> Self {
        let offsets = route.points.iter().zip(&route.cells).map(|(&point, cell)| point - cell.as_dvec2() - 0.5);
        let off_centre = offsets.fold(DVec2::ZERO, |most, offset| most.max(offset.abs())).max_element() + SLACK;
        let longest_step =
            route.cells.windows(2).map(|step| (step[1] - step[0]).abs().max_element()).max().unwrap_or(0);
        Self { route, index, trail, wanted, off_centre, longest_step, offender: None }
    }

    /// Drops what is known about the last waypoint's legs. That knowledge holds only as the stretch shrinks.
    pub fn forget(&mut self) {
        self.offender = None;
    }

    pub fn known_to_forbid(&self, from: usize, to: usize) -> bool {
        self.offender
            .is_some_and(|(cell, demand)| self.route.leg(from, to).distance_to_block(Block::cell(cell)) < demand)
    }

    /// Whether this wall of blocked cells forbids every leg within `from..=to` whose cell line crosses it.
    pub fn is_solid(&self, from: usize, to: usize, wall: Block) -> bool {
        let excuse = self.off_centre + 2.0 * SLACK;
        self.wanted > excuse && self.stretch_distance(from, to, wall, 2.0 * excuse, excuse) > excuse
    }

    /// Answers no if the budget runs out, since a large clearance can make one leg a long job.
    pub fn allows(&mut self, from: usize, to: usize, budget: &Budget) -> bool {
        let leg = self.route.leg(from, to);
        let mut grazes = false;
        let outcome = sweep(self.index, leg, (self.wanted - SLACK).max(SLACK), |cell, distance| {
            let touches = distance < SLACK;
            grazes |= touches;
            if touches && self.route.grid.is_occupied(cell) {
                return Break(Some((cell, SLACK)));
            }
            let demand = self.stretch_distance(from, to, Block::cell(cell), self.wanted, distance + SLACK) - SLACK;
            if distance < demand - 1e-12 {
                Break(Some((cell, demand - 1e-12)))
            } else if budget.is_spent() {
                Break(None)
            } else {
                Continue(())
            }
        });
        if let Break(offender) = outcome {
            self.offender = offender;
            return false;
        }
        !grazes || stays_near(leg, &self.route.points[from..=to])
    }

    /// The distance from a stretch to a block, or `at_most` if that is less. The search stops at the first
    /// step within `near_enough`.
    fn stretch_distance(&self, from: usize, to: usize, block: Block, at_most: f64, near_enough: f64) -> f64 {
        let mut nearest = at_most;
        let mut end = to + 1;
        while nearest > near_enough {
            // A step that comes nearer must end in these surroundings.
            let surroundings = block.grown((nearest + SLACK) as i32 + 1 + self.longest_step);
            let Some(pose) = self.trail.last_inside(from + 1, end, surroundings) else { break };
            nearest = nearest.min(self.route.leg(pose - 1, pose).distance_to_block(block));
            end = pose;
        }
        nearest
    }
}

fn stays_near(leg: Segment, stretch: &[DVec2]) -> bool {
    stretch.iter().all(|&point| leg.distance_squared_to(point) <= (GRAZING_DEVIATION + SLACK).powi(2))
}
