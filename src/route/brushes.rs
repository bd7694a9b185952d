//! Where a route's lines brush past blocked cells. Only there can a dense pose land in one, or a leg squeeze between two.

use glam::{DVec2, IVec2};

use super::Thinned;
use super::dense::Gap;
use crate::geometry::{SLACK, Segment};
use crate::map::CellLine;
use crate::request::Plan;

/// Cells between the tries for the ends of a gap.
const STRIDE: f64 = 0.02;

#[derive(Default)]
pub struct Brushes {
    pub gaps: Vec<Gap>,
    /// The first corner at which a shortcut's cell line slips between two blocked cells, at `clearance` 0.
    pub squeeze: Option<IVec2>,
}

impl Brushes {
    pub fn new(route: &Thinned, plan: &Plan) -> Self {
        let (mut found, placement) = (Self::default(), plan.grid.placement());
        let keeps_clear = plan.in_cells(plan.options.clearance) > 4.0 * SLACK;
        let may_squeeze = plan.options.clearance == 0.0 && !plan.options.is_moved();
        let may_clip = |leg: &usize| !keeps_clear || route.tight_legs.binary_search(leg).is_ok();
        for leg in (0..route.legs.len()).filter(may_clip).filter(|&leg| route.legs[leg].turn == 0.0) {
            let ends = [leg, leg + 1].map(|waypoint| placement.to_cells(route.waypoint(waypoint)));
            let cells = ends.map(|end| (end + SLACK).as_ivec2().clamp(IVec2::ZERO, plan.grid.size() - 1));
            let off_centre = |end: usize| (ends[end] - cells[end].as_dvec2() - 0.5).abs().element_sum();
            let margin = off_centre(0).max(off_centre(1)).min(1.1) + 3.0 * SLACK;
            let (line, segment) = (CellLine::new(cells[0], cells[1]), Segment { start: ends[0], end: ends[1] });
            let looks_for_squeeze = may_squeeze && route.kept[leg + 1] > route.kept[leg] + 1;
            line.brushes(&plan.index, margin, |steps| {
                let (first, last) = steps.into_inner();
                if looks_for_squeeze && found.squeeze.is_none() {
                    found.squeeze = ((first - 1).max(0)..=last.min(line.steps - 1))
                        .find_map(|step| squeeze(plan, line.cell(step), line.cell(step + 1)));
                }
                // Each end of the segment is up to half a cell from that of its cell line.
                let share = |step: i32| f64::from(step) / f64::from(line.steps.max(1));
                found.find_gaps(plan, (leg, segment), route.fractions_within(leg, share(first - 1), share(last + 1)));
            });
        }
        found
    }

    fn find_gaps(&mut self, plan: &Plan, (leg, line): (usize, Segment), fractions: impl Iterator<Item = f64>) {
        let is_inside = |fraction: f64| {
            let point: DVec2 = line.start + (line.end - line.start) * fraction;
            plan.grid.cell_holding(point).is_some_and(|cell| plan.is_occupied(cell)) && (0.0..=1.0).contains(&fraction)
        };
        for fraction in fractions.filter(|&fraction| is_inside(fraction) && line.start != line.end) {
            if self.gaps.last().is_none_or(|gap| gap.leg < leg || gap.to < fraction) {
                let edge =
                    |stride: f64| (1..u32::MAX).map(|n| fraction + f64::from(n) * stride).find(|&at| !is_inside(at));
                let [from, to] = [-STRIDE, STRIDE].map(|stride| edge(stride / line.length()).unwrap_or(fraction));
                self.gaps.push(Gap { leg, from, to });
            }
        }
    }
}

fn squeeze(plan: &Plan, from: IVec2, to: IVec2) -> Option<IVec2> {
    (plan.index.is_blocked(from.with_x(to.x)) && plan.index.is_blocked(from.with_y(to.y))).then(|| from.max(to))
}
