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
use crate::map::Index;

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

/// The shadow of the obstacle at `hit`, where the cell line from `eye` to `target` met it.
#[inline(always)]
pub fn shadow(eye: IVec2, target: IVec2, hit: IVec2, walls: &impl Obstacles) -> Option<Wedge> {
    let ray = target - eye;
    let edges = if ray.x.abs() >= ray.y.abs() {
        [edge::<1>(eye, ray, hit, 1, walls)?, edge::<1>(eye, ray, hit, -1, walls)?]
    } else {
        [edge::<0>(eye, ray, hit, 1, walls)?, edge::<0>(eye, ray, hit, -1, walls)?]
    };
    Some(Wedge { eye, edges })
}

/// Follows the wall that lies across the ray, along `AXIS`, in the direction of `sign`. From its end it follows
/// a second wall, if that leads further round the eye. A third would seldom repay the time.
#[inline(always)]
fn edge<const AXIS: usize>(eye: IVec2, ray: IVec2, hit: IVec2, sign: i32, walls: &impl Obstacles) -> Option<Edge> {
    // From here on, x is along the first wall and y is along the second.
    let [eye, ray, hit] = [eye, ray, hit].map(|pair| swapped_if(AXIS == 1, pair));
    let depth = hit.y - eye.y;
    if depth == 0 {
        return None;
    }
    let corner = hit.x + sign * walls.run(Bearing { axis: AXIS, along: hit.x, across: hit.y, sign })?;
    let side = corner - eye.x;
    let turn = if depth > 0 { sign } else { -sign };
    let second_sign = if side > 0 { -turn } else { turn };
    let second = walls.run(Bearing { axis: 1 - AXIS, along: hit.y, across: corner, sign: second_sign }).unwrap_or(0);

    // Tips are half a cell past the centres, so they are doubled.
    let (tip, tip_sign) = select_unpredictable(
        second > 0 && side != 0,
        (IVec2::new(2 * side, 2 * (depth + second * second_sign) + second_sign), second_sign),
        (IVec2::new(2 * side + sign, 2 * depth), sign),
    );
    // Halves round up, so a line through a wall's lower tip is blocked, and one through its upper is not.
    let is_within_a_right_angle = tip.as_i64vec2().dot(ray.as_i64vec2()) > 0;
    let (inwards, is_included) = if is_within_a_right_angle { (turn * tip.perp(), tip_sign < 0) } else { (ray, false) };
    Some(Edge { inwards: swapped_if(AXIS == 1, inwards), is_included })
}
