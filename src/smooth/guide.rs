//! The guide: the plan, pushed off the walls as far as is wanted or as there is room.

use glam::{DVec2, IVec2};

use crate::geometry::{Block, least_by};
use crate::map::{Grid, Index, cost_of};
use crate::request::{Budget, Mark};
use crate::rule::Checker;

/// Cells pushed beyond what is wanted, so that a line between two places on the guide has room to pass a corner.
const SPARE: f64 = 1.0;
/// How far a spot may be pushed for each cell that it is from a pin. A route leaves a wall at this slope at most.
const SLOPE: f64 = 0.5;
/// Pushing spreads spots apart round a corner. A gap of more cells than this gets another.
const WIDEST_GAP: f64 = 2.5;

#[derive(Clone, Copy)]
pub struct Spot {
    pub point: DVec2,
    /// The place on the plan that it was pushed from.
    pub mark: Mark,
}

/// Cells to keep away from, and by how much.
pub struct Wall<'a> {
    pub index: &'a Index,
    pub wanted: f64,
}

/// What one spot is pushed away from.
struct Surroundings<'a> {
    walls: &'a [Wall<'a>],
    grid: &'a Grid,
    /// A cell that costs more than this is a wall too. Planners hug the edge of a costmap's inflation.
    ceiling: Option<i32>,
}

/// The guide between two samples, which stay where they are.
pub fn guide(checker: &Checker, walls: &[Wall], (first, last): (usize, usize), budget: &Budget) -> Vec<Spot> {
    let (plan, samples) = (checker.plan, checker.plan.samples());
    // Half of `max_deviation` is left for rounding the corners.
    let (points, farthest) =
        (&samples.points[first..=last], plan.rules.max_deviation.map_or(f64::MAX, |most| most / 2.0));
    let mut is_near = vec![false; points.len()];
    for step in walls.iter().flat_map(|wall| wall.index.steps_near(points, wall.wanted + SPARE)) {
        is_near[step] = true;
    }
    let pushed = |spot: Spot, is_near: bool| {
        let costs = Some(&checker.costs).filter(|costs| costs.matter && plan.index.has_costs());
        let ceiling = costs.map(|costs| costs.at(samples.pose_at(spot.mark)) + costs.tolerance);
        let around = Surroundings { walls, grid: plan.grid, ceiling };
        if !is_near && around.cost_pressure(spot.point).is_none() {
            return spot;
        }
        let steps_from_pin = (spot.mark - first as f64).min(last as f64 - spot.mark);
        let leash = (samples.point_at(spot.mark), farthest.min(SLOPE * steps_from_pin));
        Spot { point: around.push(spot.point, leash), ..spot }
    };

    let mut spots = Vec::with_capacity(points.len());
    for (number, (&point, is_near)) in points.iter().zip(is_near).enumerate() {
        let spot = Spot { point, mark: (first + number) as f64 };
        let spot = if budget.is_spent() { spot } else { pushed(spot, is_near) };
        if let Some(&before) = spots.last() {
            fill_gap(&mut spots, (before, spot), 3, &|spot| pushed(spot, true));
        }
        spots.push(spot);
    }
    spots
}

fn fill_gap(spots: &mut Vec<Spot>, (from, to): (Spot, Spot), depth: u32, pushed: &impl Fn(Spot) -> Spot) {
    if depth > 0 && from.point.distance_squared(to.point) > WIDEST_GAP * WIDEST_GAP {
        let middle = pushed(Spot { point: from.point.midpoint(to.point), mark: from.mark.midpoint(to.mark) });
        fill_gap(spots, (from, middle), depth - 1, pushed);
        spots.push(middle);
        fill_gap(spots, (middle, to), depth - 1, pushed);
    }
}

/// How a point stands with the wall that it is most short of room from.
#[derive(Clone, Copy)]
struct Pressure {
    shortfall: f64,
    distance: f64,
    away: DVec2,
}

impl Pressure {
    fn new(point: DVec2, cell: IVec2, wanted: f64) -> Self {
        let (low, high) = Block::cell(cell).corners();
        let offset = point - point.clamp(low, high);
        let distance = offset.length();
        Self { shortfall: wanted + SPARE - distance, distance, away: offset / distance.max(f64::MIN_POSITIVE) }
    }
}

impl Surroundings<'_> {
    fn pressure(&self, point: DVec2) -> Option<Pressure> {
        let from_walls = self.walls.iter().filter_map(|wall| {
            let (cell, _) = wall.index.nearest_to(point, wall.wanted + SPARE)?;
            Some(Pressure::new(point, cell, wall.wanted))
        });
        from_walls.chain(self.cost_pressure(point)).max_by(|a, b| a.shortfall.total_cmp(&b.shortfall))
    }

    fn cost_pressure(&self, point: DVec2) -> Option<Pressure> {
        let around = Block::cell(point.as_ivec2()).grown(self.ceiling.map(|_| 1)?);
        if self.walls[0].index.costs_nothing(around) {
            return None;
        }
        let costly = around.cells().filter(|&cell| self.is_costly(cell));
        least_by(costly, |cell| Block::cell(cell).distance_squared_to(point))
            .map(|cell| Pressure::new(point, cell, 0.0))
    }

    fn is_costly(&self, cell: IVec2) -> bool {
        self.grid.contains(cell) && self.ceiling.is_some_and(|ceiling| cost_of(self.grid.at(cell)) > ceiling)
    }

    /// Climbs away from the walls, on a leash: a point, and the farthest that it may go from there.
    fn push(&self, start: DVec2, (anchor, leash): (DVec2, f64)) -> DVec2 {
        /// Cells too few to be worth a move.
        const CLOSE_ENOUGH: f64 = 0.1;

        let (mut point, mut felt) = (start, self.pressure(start));
        if felt.is_some_and(|felt| felt.distance == 0.0) {
            let Some(free) = self.way_out(start).filter(|free| free.distance(anchor) <= leash) else { return start };
            (point, felt) = (free, self.pressure(free));
        }
        let mut stride = f64::MAX;
        for _ in 0..7 {
            let Some(here) = felt.filter(|felt| felt.shortfall.min(stride) > CLOSE_ENOUGH) else { break };
            stride = stride.min(here.shortfall);
            let next = anchor + (point + here.away * stride - anchor).clamp_length_max(leash);
            let there = self.pressure(next);
            // If the free discs round the two points did not overlap, there could be a wall between them.
            if there.is_none_or(|there| there.shortfall < here.shortfall && here.distance + there.distance > stride) {
                (point, felt) = (next, there);
            } else {
                stride /= 2.0;
            }
        }
        point
    }

    /// The nearest place in an open cell, from a point that touches a wall.
    fn way_out(&self, point: DVec2) -> Option<DVec2> {
        let is_open =
            |&cell: &IVec2| self.grid.contains(cell) && !self.walls[0].index.is_blocked(cell) && !self.is_costly(cell);
        let open = Block::cell(point.as_ivec2()).grown(2).cells().filter(is_open).map(|cell| cell.as_dvec2());
        least_by(open.map(|cell| point.clamp(cell + 0.1, cell + 0.9)), |place| place.distance_squared(point))
    }
}
