//! Where a route's lines brush past blocked cells. Only there can a dense pose land in one, or a leg squeeze between two.

use glam::IVec2;

use super::Route;
use crate::geometry::{SLACK, swapped_if};
use crate::map::{CellLine, Index};
use crate::request::{Clearance, Plan};

pub struct Brushes {
    /// Every occupied cell that a leg may clip, after the number of that leg.
    pub occupied: Vec<(usize, IVec2)>,
    /// The first corner at which a shortcut's cell line slips between two blocked cells, at `clearance` 0.
    pub squeeze: Option<IVec2>,
}

impl Brushes {
    pub fn new(route: &Route, plan: &Plan) -> Self {
        let (mut found, is_moved) =
            (Self { occupied: Vec::with_capacity(2 * route.legs.len()), squeeze: None }, !plan.rules.keeps_poses);
        let keeps_clear = plan.rules.clearance.distance() > 4.0 * SLACK;
        let may_clip = |leg: &usize| !keeps_clear || route.tight_legs.binary_search(leg).is_ok();
        let place = |waypoint: usize| {
            if !is_moved {
                return (plan.points[route.kept[waypoint]], plan.cells[route.kept[waypoint]]);
            }
            let point = route.placement.to_cells(route.waypoint(waypoint));
            (point, (point + SLACK).as_ivec2().clamp(IVec2::ZERO, plan.grid.size() - 1))
        };
        for leg in (0..route.legs.len()).filter(may_clip).filter(|&leg| route.legs[leg].turn == 0.0) {
            let ends = [leg, leg + 1].map(place);
            let [first, second] = ends.map(|(point, cell)| (point - cell.as_dvec2() - 0.5).abs().element_sum());
            let (line, margin) = (CellLine::new(ends[0].1, ends[1].1), first.max(second).min(1.1) + 3.0 * SLACK);
            let looks_for_squeeze = found.squeeze.is_none()
                && plan.rules.clearance == Clearance::CellLine
                && !is_moved
                && route.kept[leg + 1] > route.kept[leg] + 1;
            line.brushes(&plan.index, margin, |step, cell| {
                if plan.is_occupied(cell) {
                    found.occupied.push((leg, cell));
                }
                if let Some(corner) = looks_for_squeeze.then(|| squeeze(&line, step, cell, &plan.index)).flatten() {
                    // Cells are visited only roughly in order.
                    let from_start = |corner: &IVec2| (2 * (*corner - ends[0].1) - 1).abs().element_sum();
                    found.squeeze = found.squeeze.into_iter().chain([corner]).min_by_key(from_start);
                }
            });
        }
        found
    }
}

/// The corner at which a line slips between a blocked cell that is beside one of its steps, and another blocked cell.
#[inline]
fn squeeze(line: &CellLine, step: i32, blocked: IVec2, index: &Index) -> Option<IVec2> {
    let here = line.cell(step);
    let aside = blocked - here;
    let other = step + if (aside.element_sum() > 0) == (line.rise > 0) { 1 } else { -1 };
    let there = line.cell(other);
    let is_diagonal = swapped_if(line.is_steep, there - here).y == aside.element_sum();
    (is_diagonal && (0..=line.steps).contains(&other) && index.is_blocked(there - aside)).then(|| here.max(there))
}
