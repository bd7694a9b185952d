//! Whether a body that touches a cell only draws away from it.

use glam::{DVec2, IVec2};

use super::sweep::{gap_along, gap_at_rest};
use crate::geometry::{Block, Pose, Stroke, corners_of};
use crate::request::Shape;

/// Cells by which it may come to lie deeper. Without some, a body that slides along the cell could not be proved.
const TOLERANCE: f64 = 0.01;
/// The farthest that the cell moves between two looks.
const LONGEST_STRIDE: f64 = 0.1;
/// Cells by which the turning centre may come nearer to it, as the body steers away from a wall.
const APPROACH: f64 = 1.0;

/// Whether the body touches the cell as the stroke starts, the cell never lies deeper in it than then, and once it is
/// clear it stays clear. A gap under `contact` is a touch.
///
/// Nor may the robot come nearer to the cell than it was at its `berth`. A gatepost that slides along inside the body
/// gets no deeper, but the robot is not leaving it.
pub fn leaves(shape: &Shape, stroke: &Stroke, cell: IVec2, contact: f64, berth: DVec2) -> bool {
    let touches = |pose: Pose| gap_at_rest(shape, pose, cell) < contact;
    let points = corners_of(Block::cell(cell).corners()).into_iter().chain([cell.as_dvec2() + 0.5]);
    let depth = |pose: Pose| points.clone().map(|point| shape.depth_of(pose.locate(point))).fold(f64::MIN, f64::max);
    let centre = cell.as_dvec2() + 0.5;
    if !touches(stroke.body_at(0.0)) || stroke.curve.distance_to(centre) < berth.distance(centre) - APPROACH {
        return false;
    }
    // The depth changes no faster than the cell moves, as the body sees it. So it is bounded between looks too.
    let way = stroke.curve.length + stroke.curve.turn.abs() * (shape.reach() + contact + 2.0);
    let (deepest, mut done) = (depth(stroke.body_at(0.0)) + TOLERANCE, 0.0_f64);
    loop {
        let pose = stroke.body_at(done);
        let spare = deepest - depth(pose);
        if !touches(pose) {
            return gap_along(shape, &Stroke { curve: stroke.curve.part(done, 1.0), ..*stroke }, cell, contact)
                .is_none();
        } else if spare < TOLERANCE / 2.0 || done >= 1.0 {
            return spare >= TOLERANCE / 2.0;
        }
        done = (done + spare.min(LONGEST_STRIDE) / way).min(1.0);
    }
}
