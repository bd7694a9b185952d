//! The guide: the plan, pushed off the walls as far as is wanted or as there is room.

use glam::{DVec2, IVec2};

use crate::geometry::{Block, Curve};
use crate::map::Index;
use crate::request::Budget;
use crate::rule::moved::{Mark, Promises};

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

/// The guide between two samples, which stay where they are.
pub fn guide(promises: &Promises, walls: &[Wall], (first, last): (usize, usize), budget: &Budget) -> Vec<Spot> {
    let (points, options) = (&promises.samples.points[first..=last], promises.plan.options);
    let farthest =
        if options.max_deviation > 0.0 { promises.plan.in_cells(options.max_deviation) / 2.0 } else { f64::MAX };
    let mut is_near = vec![false; points.len()];
    for step in walls.iter().flat_map(|wall| wall.index.steps_near(points, wall.wanted + SPARE)) {
        is_near[step] = true;
    }
    let pushed = |spot: Spot| {
        let steps_from_pin = (spot.mark - first as f64).min(last as f64 - spot.mark);
        let leash = (promises.samples.point_at(spot.mark), farthest.min(SLOPE * steps_from_pin));
        Spot { point: push(walls, spot.point, leash), ..spot }
    };

    let mut spots = Vec::with_capacity(points.len());
    for (number, (&point, is_near)) in points.iter().zip(is_near).enumerate() {
        let spot = Spot { point, mark: (first + number) as f64 };
        let spot = if is_near && !budget.is_spent() { pushed(spot) } else { spot };
        if let Some(&before) = spots.last() {
            fill_gap(&mut spots, (before, spot), 3, &pushed);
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

fn pressure(walls: &[Wall], point: DVec2) -> Option<Pressure> {
    let pressures = walls.iter().filter_map(|wall| {
        let (cell, distance) = wall.index.nearest(&Curve::line(point, point), wall.wanted + SPARE)?;
        let (low, high) = Block::cell(cell).corners();
        let away = (point - point.clamp(low, high)).normalize_or_zero();
        Some(Pressure { shortfall: wall.wanted + SPARE - distance, distance, away })
    });
    pressures.max_by(|a, b| a.shortfall.total_cmp(&b.shortfall))
}

/// Climbs away from the walls, on a leash: a point, and the farthest that it may go from there.
fn push(walls: &[Wall], start: DVec2, (anchor, leash): (DVec2, f64)) -> DVec2 {
    /// Cells too few to be worth a move.
    const CLOSE_ENOUGH: f64 = 0.1;

    let (mut point, mut felt) = (start, pressure(walls, start));
    if felt.is_some_and(|felt| felt.distance == 0.0) {
        let Some(free) = way_out(walls[0].index, start).filter(|free| free.distance(anchor) <= leash) else {
            return start;
        };
        (point, felt) = (free, pressure(walls, free));
    }
    let mut stride = f64::MAX;
    for _ in 0..7 {
        let Some(here) = felt.filter(|felt| felt.shortfall.min(stride) > CLOSE_ENOUGH) else { break };
        stride = stride.min(here.shortfall);
        let next = anchor + (point + here.away * stride - anchor).clamp_length_max(leash);
        let there = pressure(walls, next);
        // If the free discs round the two points did not overlap, there could be a wall between them.
        if there.is_none_or(|there| there.shortfall < here.shortfall && here.distance + there.distance > stride) {
            (point, felt) = (next, there);
        } else {
            stride /= 2.0;
        }
    }
    point
}

/// The nearest place in a free cell, from a point that touches a blocked one.
fn way_out(index: &Index, point: DVec2) -> Option<DVec2> {
    let around = (-2..=2).flat_map(|y| (-2..=2).map(move |x| point.as_ivec2() + IVec2::new(x, y)));
    let free = around.filter(|&cell| index.contains(cell) && !index.is_blocked(cell));
    let places = free.map(|cell| point.clamp(cell.as_dvec2() + 0.1, cell.as_dvec2() + 0.9));
    places.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
}
