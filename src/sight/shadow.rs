//! What one obstacle hides, so that a single blocked line rules out a whole part of the route.
//!
//! Take a straight run of blocked cells as a wall through their centres that reaches half a cell past each
//! end. Whatever its direction, the cell line to a target holds one of those cells if the segment between
//! the two centres crosses that wall. So walls joined end to end hide every cell that is within the angle
//! they span and beyond them all.

use glam::IVec2;

use crate::geometry::Block;

/// Walls followed to each side. More of them give a wider shadow, but seldom repay the time.
const WALLS_A_SIDE: usize = 4;

#[derive(Clone, Copy)]
pub struct Shadow {
    edges: [HalfPlane; 2],
    beyond: Block,
}

impl Shadow {
    /// The shadow of the obstacle at `hit`, where the cell line from `eye` to `target` met it.
    ///
    /// `run(cell, axis, sign)` counts the obstacle's cells that follow `cell`, or declines to vouch for them.
    pub fn cast(
        eye: IVec2,
        target: IVec2,
        hit: IVec2,
        mut run: impl FnMut(IVec2, usize, i32) -> Option<i32>,
    ) -> Option<Self> {
        let ray = target - eye;
        let across_ray = usize::from(ray.x.abs() >= ray.y.abs());
        let mut beyond = Block::EVERYWHERE;
        let mut follow = |turn: i32| {
            let (mut at, mut edge) = (hit - eye, None::<HalfPlane>);
            for wall in 0..WALLS_A_SIDE {
                let axis = (across_ray + wall) % 2;
                let (depth, side) = (at[1 - axis], at[1 - axis].signum());
                if side == 0 || ray[1 - axis] * side < depth * side {
                    break;
                }
                let sign = if axis == 1 { turn * side } else { -turn * side };
                let Some(length) = run(eye + at, axis, sign) else { break };
                if length == 0 && wall > 0 {
                    break;
                }
                at[axis] += length * sign;
                let mut doubled_tip = 2 * at;
                doubled_tip[axis] += sign;
                // Halves round up, so a line through a wall's lower tip is blocked and through its upper is not.
                edge = Some(HalfPlane::beside(eye, doubled_tip, turn, sign < 0));
                let (plane, limits) = (eye[1 - axis] + depth, &mut beyond);
                if side > 0 {
                    limits.min[1 - axis] = limits.min[1 - axis].max(plane);
                } else {
                    limits.max[1 - axis] = limits.max[1 - axis].min(plane);
                }
            }
            edge
        };
        let edges = [follow(1)?, follow(-1)?];
        Some(Self { edges, beyond })
    }

    pub fn hides(&self, block: Block) -> bool {
        (block.min.cmpge(self.beyond.min) & block.max.cmple(self.beyond.max)).all()
            & self.edges[0].holds(block)
            & self.edges[1].holds(block)
    }
}

/// The cells with `normal · cell >= least`.
#[derive(Clone, Copy)]
struct HalfPlane {
    normal: IVec2,
    least: i64,
}

impl HalfPlane {
    /// The side of the ray from `eye` along `direction` that a turn the other way than `turn` leads to.
    fn beside(eye: IVec2, direction: IVec2, turn: i32, with_the_ray: bool) -> Self {
        let normal = -turn * direction.perp();
        Self { normal, least: normal.as_i64vec2().dot(eye.as_i64vec2()) + i64::from(!with_the_ray) }
    }

    fn holds(&self, block: Block) -> bool {
        let worst_corner = IVec2::select(self.normal.cmpge(IVec2::ZERO), block.min, block.max);
        self.normal.as_i64vec2().dot(worst_corner.as_i64vec2()) >= self.least
    }
}
