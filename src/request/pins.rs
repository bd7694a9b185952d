//! Which pose of the plan each via point pins.

use glam::DVec2;

use super::path::{Path, invalid};
use super::show;
use crate::error::Error;
use crate::geometry::{Segment, bounds};
use crate::limits;

/// Metres within which the plan passes a via point.
const VIA_REACH: f64 = 1.0;
/// Poses under one bounding box, so that 10,000 via points need not each look at every pose.
const BATCH: usize = 512;

#[derive(Default)]
pub struct ViaPoses {
    /// Rising.
    pub poses: Vec<usize>,
    /// The via points that were left out.
    pub missed: Vec<usize>,
}

impl ViaPoses {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let (mut pins, request, count) = (Self::default(), path.request, path.request.via_points.len());
        if count > limits::VIA_POINTS {
            return Err(invalid(format!("{count} via points are over the limit of {}", limits::VIA_POINTS)));
        }
        let batches = request.plan.chunks(BATCH).filter(|_| count > 0);
        let passes = Passes {
            plan: request.plan,
            boxes: batches.map(|batch| bounds(batch.iter().map(|&at| at.into()))).collect(),
            cell: path.grid.resolution(),
        };
        let mut vias: Vec<_> = request.via_points.iter().copied().enumerate().collect();
        vias.dedup_by_key(|via| via.1);
        for (order, &(number, via)) in vias.iter().enumerate() {
            let first = pins.poses.last().map_or(0, |pin| pin + 1);
            match passes.pose_for(via.into(), first, vias.get(order + 1).map(|next| next.1.into())) {
                Some(pose) => pins.poses.push(pose),
                None if request.skip_missed_via_points => pins.missed.push(number),
                None => {
                    let (at, when) = (show(via), if first > 0 { " after the one before it" } else { "" });
                    let message = format!(
                        "no pose of the plan is within {VIA_REACH} m of via point {number} at {at}{when}. \
                         Plan through the via points, in their order"
                    );
                    return Err(invalid(message).at_place(via));
                }
            }
        }
        Ok(pins)
    }
}

/// Finds where a plan passes a place. All is in metres.
struct Passes<'a> {
    plan: &'a [(f64, f64)],
    boxes: Vec<(DVec2, DVec2)>,
    cell: f64,
}

impl Passes<'_> {
    /// The first pass from a pose on wins, unless a later one goes through the point itself and still leaves a pass
    /// for the next via point.
    fn pose_for(&self, via: DVec2, first: usize, next: Option<DVec2>) -> Option<usize> {
        let near = self.nearest_on_first_pass(via, first, VIA_REACH)?;
        let beside = [near.saturating_sub(1), (near + 1).min(self.plan.len() - 1)];
        let is_through = beside.into_iter().any(|other| {
            let step = Segment { start: self.plan[near].into(), end: self.plan[other].into() };
            step.distance_squared_to(via) <= self.cell * self.cell
        });
        let leaves_a_pass =
            |pose: &usize| next.is_none_or(|next| self.nearest_on_first_pass(next, pose + 1, VIA_REACH).is_some());
        let exact = || self.nearest_on_first_pass(via, near, self.cell.min(VIA_REACH)).filter(leaves_a_pass);
        Some(if is_through { near } else { exact().unwrap_or(near) })
    }

    fn nearest_on_first_pass(&self, via: DVec2, first: usize, reach: f64) -> Option<usize> {
        let (plan, boxes) = (self.plan, &self.boxes);
        let distance = |pose: usize| via.distance(plan[pose].into());
        let is_near = |&batch: &usize| via.distance(via.max(boxes[batch].0).min(boxes[batch].1)) <= reach;
        let batches = (first / BATCH..boxes.len()).filter(is_near);
        let mut poses = batches.flat_map(|batch| first.max(batch * BATCH)..plan.len().min((batch + 1) * BATCH));
        let entry = poses.find(|&pose| distance(pose) <= reach)?;
        let pass = (entry..plan.len()).take_while(|&pose| distance(pose) <= reach);
        // Of two that are equally near, as on the way out and the way back, rounding must not choose the later.
        pass.reduce(|best, pose| if distance(pose) < distance(best) - 1e-9 { pose } else { best })
    }
}
