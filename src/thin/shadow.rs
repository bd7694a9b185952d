//! What one obstacle hides, so that a single blocked line rules out a whole part of the plan.
//!
//! Take a straight run of blocked cells as a wall through their centres that reaches half a cell past each
//! end. Whatever its direction, a cell line holds one of those cells if the segment between its ends' centres
//! crosses that wall. Walls joined end to end span an angle, and cut it into a near part and a hidden one. A
//! plan that does not cross them can leave the hidden part only by leaving the angle. So, going back from a
//! hidden pose, every pose is hidden too until one lies outside the angle.

use std::hint::select_unpredictable;

use glam::IVec2;

use crate::geometry::{Bearing, Edge, Wedge, swapped_if};
use crate::map::{CellLine, Index};

/// Whatever a shadow is cast by.
pub trait Obstacles {
    /// How many of the obstacle's cells lie ahead of one, or `None` to decline to vouch for them.
    fn run(&self, bearing: Bearing) -> Option<i32>;
}

impl Obstacles for Index {
    #[inline(always)]
    fn run(&self, bearing: Bearing) -> Option<i32> {
        Some(self.blocked_run(bearing))
    }
}

impl<F: Fn(Bearing) -> Option<i32>> Obstacles for F {
    #[inline(always)]
    fn run(&self, bearing: Bearing) -> Option<i32> {
        self(bearing)
    }
}

/// The shadow of the obstacle at a step of a cell line.
#[inline(always)]
pub fn shadow(line: &CellLine, step: i32, obstacles: &impl Obstacles) -> Option<Wedge> {
    if step == 0 {
        return None;
    }
    let hit = line.swapped_cell(step);
    let edges = [edge::<1>(line, step, hit, obstacles)?, edge::<-1>(line, step, hit, obstacles)?];
    Some(Wedge { eye: swapped_if(line.is_steep, line.start), edges })
}

/// Follows the wall that lies across the line, towards the `SIDE` of a greater or a lesser y. From its end it follows
/// a second wall, if that leads further round the eye. A third would seldom repay the time.
#[inline(always)]
fn edge<const SIDE: i32>(line: &CellLine, step: i32, hit: IVec2, obstacles: &impl Obstacles) -> Option<Edge> {
    let axis = usize::from(line.is_steep);
    let corner = hit.y + SIDE * obstacles.run(Bearing { axis: 1 - axis, along: hit.y, across: hit.x, sign: SIDE })?;
    // From here on, x is ahead of the eye and y is to this side of it.
    let (ray, aside) = (IVec2::new(line.steps, SIDE * line.rise), SIDE * (corner - line.start.y));
    let onwards = if aside > 0 { -1 } else { 1 };
    let second = obstacles.run(Bearing { axis, along: hit.x, across: corner, sign: onwards * line.sign }).unwrap_or(0);

    // Tips are half a cell past the centres, so they are doubled.
    let (tip, tip_sign) = select_unpredictable(
        second > 0 && aside != 0,
        (IVec2::new(2 * step + (2 * second + 1) * onwards, 2 * aside), onwards * line.sign),
        (IVec2::new(2 * step, 2 * aside + 1), SIDE),
    );
    // Halves round up, so a line through a wall's lower tip is blocked, and one through its upper is not.
    let is_within_a_right_angle = tip.as_i64vec2().dot(ray.as_i64vec2()) > 0;
    let (inwards, is_included) = if is_within_a_right_angle { (-tip.perp(), tip_sign < 0) } else { (ray, false) };
    Some(Edge { inwards: swapped_if(line.is_steep, inwards * IVec2::new(line.sign, SIDE)), is_included })
}
