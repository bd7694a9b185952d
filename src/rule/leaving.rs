//! Whether a body that touches a cell only draws away from it.

use glam::{DVec2, IVec2};

use super::sweep::{gap_along, gap_at_rest};
use crate::geometry::{Block, Stroke, corners_of};
use crate::request::Footprint;

/// Cells by which it may come to lie deeper. Without some, a body that slides along the cell could not be proved.
const TOLERANCE: f64 = 0.01;
/// The farthest that the cell moves between two looks.
const LONGEST_STRIDE: f64 = 0.1;
/// Cells by which the turning centre may come nearer to it, as the body steers away from a wall.
const APPROACH: f64 = 1.0;

/// The body touches the cell as the stroke starts, the cell never lies deeper in it than then, and once it is clear it
/// stays clear.
///
/// Nor may the robot come nearer to the cell than it was at its `berth`. A gatepost that slides along inside the body
/// gets no deeper, but the robot is not leaving it.
#[derive(Clone, Copy)]
pub struct Leaving<'a> {
    pub footprint: &'a Footprint,
    pub stroke: Stroke,
    pub cell: IVec2,
    /// A gap under this is a touch.
    pub contact: f64,
    pub berth: DVec2,
}

impl Leaving<'_> {
    /// A few quick looks, which only rule out.
    pub fn is_likely(&self) -> bool {
        let (centre, deepest) = (self.cell.as_dvec2() + 0.5, || self.depth_at(0.0).max(self.contact) + TOLERANCE);
        self.touches_at(0.0)
            && self.stroke.curve.distance_to(centre) >= self.berth.distance(centre) - APPROACH
            && [0.1, 0.5, 1.0].map(|fraction| self.depth_at(fraction)).into_iter().fold(f64::MIN, f64::max) <= deepest()
    }

    pub fn is_proved(&self) -> bool {
        let (Self { footprint, stroke, cell, contact, .. }, mut done) = (*self, 0.0_f64);
        if !self.is_likely() {
            return false;
        }
        // The depth changes no faster than the cell moves, as the body sees it. So it is bounded between looks too.
        let lever = if matches!(footprint, Footprint::Disc(_)) { 0.0 } else { footprint.reach() + contact + 2.0 };
        let way = stroke.curve.length + stroke.curve.turn.abs() * lever;
        let deepest = self.depth_at(0.0) + TOLERANCE;
        loop {
            let spare = deepest - self.depth_at(done);
            if !self.touches_at(done) {
                return gap_along(footprint, &Stroke { curve: stroke.curve.part(done, 1.0), ..stroke }, cell, contact)
                    .is_none();
            } else if spare < TOLERANCE / 2.0 || done >= 1.0 {
                return spare >= TOLERANCE / 2.0;
            }
            done = (done + spare.min(LONGEST_STRIDE) / way).min(1.0);
        }
    }

    fn touches_at(&self, fraction: f64) -> bool {
        gap_at_rest(self.footprint, self.stroke.body_at(fraction), self.cell) < self.contact
    }

    fn depth_at(&self, fraction: f64) -> f64 {
        let (pose, corners) = (self.stroke.body_at(fraction), corners_of(Block::cell(self.cell).corners()));
        let points = corners.into_iter().chain([self.cell.as_dvec2() + 0.5]);
        points.map(|point| self.footprint.depth_of(pose.locate(point))).fold(f64::MIN, f64::max)
    }
}
