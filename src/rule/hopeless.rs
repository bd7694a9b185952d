//! Refuses at once a transit that the body cannot get through. A search would take long to give up.

use glam::{DVec2, IVec2};

use super::{Checker, Violation};
use crate::error::Error;
use crate::geometry::{Block, Curve, HALF_DIAGONAL, PieceKind, SLACK, Stroke};
use crate::map::Index;
use crate::request::Footprint;

/// A way round that leaves the plan by more than this many times the body's reach and its turning radius together is
/// another plan, which is the planner's to make.
const FARTHEST_WAY_ROUND: f64 = 2.5;
/// Cells. A way round is not looked for over more than this, so then the searches decide.
const WIDEST_LOOK: f64 = 200.0;
/// Cells between the places at which a disc is tried.
const GRAIN: f64 = 0.5;

impl Checker<'_> {
    pub fn refuse_if_hopeless(&self) -> Result<(), Error> {
        let Some((footprint, solid)) = self.plan.robot.body.as_ref().zip(self.body.solid()) else { return Ok(()) };
        let Some((sample, cell)) = self.blocked_goal(footprint, solid).or_else(|| self.closed_gate(footprint, solid))
        else {
            return Ok(());
        };
        let (samples, places) = (self.plan.samples(), [sample - 1, sample]);
        let stretch = places.map(|sample| samples.place_at(sample as f64));
        let step = Curve::line(samples.points[sample - 1], samples.points[sample]);
        let is_backwards = self.plan.headings.is_backwards(stretch[0] as usize);
        let stroke = Stroke { is_backwards, ..Stroke::new(step, PieceKind::Transit, stretch) };
        Err(self.refusal(Some(&stroke), Violation::Contact.at_cell(cell)))
    }

    /// The goal's sample and a cell that the body touches there, whichever way it faces.
    fn blocked_goal(&self, footprint: &Footprint, solid: &Index) -> Option<(usize, IVec2)> {
        let (plan, goal) = (self.plan, self.plan.goal());
        let is_excused = self.body.excuses([goal as f64; 2]) != [false; 2] || plan.may_skip_ends()[1];
        let core = Some(footprint.depth_of(DVec2::ZERO) + self.body.contact - SLACK)
            .filter(|&core| core > 0.0 && !is_excused)?;
        Some((plan.samples().sample_at(goal), solid.nearest_to(plan.points[goal], core)?.0))
    }

    /// A sample in a gate that even a disc within the body cannot pass or get round, and a cell of its posts.
    fn closed_gate(&self, footprint: &Footprint, solid: &Index) -> Option<(usize, IVec2)> {
        let (plan, (low, high)) = (self.plan, footprint.bounds());
        // The disc is tried only at some places, so it is made smaller by the most that it can be from one.
        let radius = footprint.depth_of(low.midpoint(high)) + self.body.contact - HALF_DIAGONAL * GRAIN - SLACK;
        let reach = FARTHEST_WAY_ROUND * (footprint.reach() + plan.robot.turning_radius);
        if plan.is_mowing() || plan.rules.max_detour.is_some() || radius <= 0.0 || reach > WIDEST_LOOK {
            return None;
        }
        let (points, mut passed) = (&plan.samples().points, 0);
        solid.steps_near(points, radius).find_map(|sample| {
            let (cell, _) = (sample > passed).then(|| solid.nearest_to(points[sample], radius))??;
            // Near an end the body may touch what it leaves, so a gate counts only if the plan leads well past it.
            let is_away = |point: &DVec2| point.distance(points[sample]) > 2.0 * footprint.reach();
            let has_room =
                |point: &DVec2| is_away(point) && solid.nearest_to(centre_of(place_of(*point)), radius).is_none();
            let before = points[..sample].iter().rposition(has_room)?;
            passed = sample + points[sample..].iter().position(has_room).unwrap_or(points.len());
            let ends = [points[before], *points.get(passed)?];
            let is_short = ends[0].distance(ends[1]) < 2.0 * reach;
            let is_by_an_end = || {
                [0, plan.goal()].iter().any(|&end| plan.points[end].distance(points[sample]) < 2.0 * footprint.reach())
            };
            (is_short && !is_by_an_end() && !is_joined(solid, radius, ends, reach)).then_some((sample, cell))
        })
    }
}

fn place_of(point: DVec2) -> IVec2 {
    (point / GRAIN).as_ivec2()
}

fn centre_of(place: IVec2) -> DVec2 {
    (place.as_dvec2() + 0.5) * GRAIN
}

/// Whether a disc can get from one place to another, and stay within `reach` of the box round them.
fn is_joined(solid: &Index, radius: f64, ends: [DVec2; 2], reach: f64) -> bool {
    let (window, [start, goal]) = (Block::around(&ends.map(|end| end / GRAIN), reach / GRAIN), ends.map(place_of));
    let size = window.max - window.min + 1;
    let (mut is_seen, mut open) = (vec![false; size.element_product() as usize], vec![start]);
    while let Some(cell) = open.pop() {
        if cell == goal {
            return true;
        }
        let first = open.len();
        for next in Block::cell(cell).grown(1).cells().filter(|&next| window.contains(next)) {
            let number = (next - window.min).dot(IVec2::new(1, size.x)) as usize;
            let is_new = !std::mem::replace(&mut is_seen[number], true);
            open.extend((is_new && solid.nearest_to(centre_of(next), radius).is_none()).then_some(next));
        }
        open[first..].sort_by_key(|next| -next.distance_squared(goal));
    }
    false
}
