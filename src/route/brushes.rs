//! Where a route's lines brush past blocked cells. Only there can a dense pose land in one, or a leg squeeze between two.

use glam::IVec2;

use super::Thinned;
use crate::geometry::SLACK;
use crate::map::CellLine;
use crate::request::Plan;

#[derive(Default)]
pub struct Brushes {
    /// Every occupied cell that a leg may clip, after the number of that leg.
    pub occupied: Vec<(usize, IVec2)>,
    /// The first corner at which a shortcut's cell line slips between two blocked cells, at `clearance` 0.
    pub squeeze: Option<IVec2>,
}

impl Brushes {
    pub fn new(route: &Thinned, plan: &Plan) -> Self {
        let (mut found, is_moved) = (Self::default(), plan.is_moved());
        let keeps_clear = plan.in_cells(plan.options.clearance) > 4.0 * SLACK;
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
                && plan.options.clearance == 0.0
                && !is_moved
                && route.kept[leg + 1] > route.kept[leg] + 1;
            line.brushes(&plan.index, margin, |step, cell| {
                if plan.is_occupied(cell) {
                    found.occupied.reserve(if found.occupied.is_empty() { 4 * route.legs.len() } else { 0 });
                    found.occupied.push((leg, cell));
                }
                if let Some(corner) = looks_for_squeeze.then(|| line.squeeze_past(step, cell, &plan.index)).flatten() {
                    // Cells are visited only roughly in order.
                    let from_start = |corner: &IVec2| (2 * (*corner - ends[0].1) - 1).abs().element_sum();
                    found.squeeze = found.squeeze.into_iter().chain([corner]).min_by_key(from_start);
                }
            });
        }
        found
    }
}
