//! The cells that a curve enters.

use std::f64::consts::FRAC_PI_2;
use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

use super::{Curve, Pose, SLACK, angle_of, direction, floor};

impl Curve {
    /// Visits, in order, each cell that it enters after the one that it starts in.
    pub fn enter_cells<T>(&self, mut visit: impl FnMut(IVec2) -> ControlFlow<T>) -> ControlFlow<T> {
        let (mut cell, goal) = (cell_of(self.start.point), cell_of(self.end.point));
        let Some(centre) = self.centre().filter(|_| self.length > 0.0) else {
            return self.walk_straight(cell, goal, visit);
        };
        // Between the points where it runs along an axis, an arc moves one way in x and one way in y.
        let (side, radius) = (self.turn.signum(), self.radius());
        let leftwards = |corner: DVec2| side * (radius - corner.distance(centre));
        let first = side * angle_of(self.start.point - centre) / FRAC_PI_2;
        for quarter in floor(first) + 1..=floor(first + self.turn.abs() / FRAC_PI_2) {
            let extreme = centre + direction(side * f64::from(quarter) * FRAC_PI_2) * radius;
            walk(&mut cell, cell_of(extreme), leftwards, &mut visit)?;
        }
        walk(&mut cell, goal, leftwards, &mut visit)
    }

    /// [`walk`] for a line, whose lead changes by the same amount at each step along an axis.
    #[inline(always)]
    fn walk_straight<T>(
        &self,
        mut cell: IVec2,
        goal: IVec2,
        mut visit: impl FnMut(IVec2) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let (step, Pose { point, heading }) = ((goal - cell).signum(), self.start);
        let across = heading.perp() * f64::from(step.x * step.y);
        let (mut lead, change) = (across.dot(far_corner(cell, step) - point), across * step.as_dvec2());
        while cell != goal {
            let crosses = crossings(cell, goal, lead);
            cell += step * crosses;
            lead += select_unpredictable(crosses.x == 1, change.x, 0.0)
                + select_unpredictable(crosses.y == 1, change.y, 0.0);
            visit(cell)?;
        }
        ControlFlow::Continue(())
    }

    pub fn first_cell(&self) -> IVec2 {
        cell_of(self.start.point)
    }
}

fn cell_of(point: DVec2) -> IVec2 {
    IVec2::new(floor(point.x + SLACK), floor(point.y + SLACK))
}

/// Steps from `cell` to `goal`. The side on which the curve passes each far corner says which border comes first.
/// A diagonal that goes right through a corner enters neither cell beside it.
fn walk<T>(
    cell: &mut IVec2,
    goal: IVec2,
    leftwards: impl Fn(DVec2) -> f64,
    visit: &mut impl FnMut(IVec2) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let step = (goal - *cell).signum();
    while *cell != goal {
        *cell += step * crossings(*cell, goal, leftwards(far_corner(*cell, step)) * f64::from(step.x * step.y));
        visit(*cell)?;
    }
    ControlFlow::Continue(())
}

fn far_corner(cell: IVec2, step: IVec2) -> DVec2 {
    (cell + step.max(IVec2::ZERO)).as_dvec2() - SLACK
}

/// 1 for each axis along which the next cell differs. With a `lead` above 0, the border across x comes first.
#[inline(always)]
#[expect(clippy::needless_bitwise_bool, reason = "which way a line steps cannot be predicted, so this must not branch")]
fn crossings(cell: IVec2, goal: IVec2, lead: f64) -> IVec2 {
    let crosses_x = (cell.y == goal.y) | (cell.x != goal.x) & (lead > -1e-9);
    let crosses_y = (cell.x == goal.x) | (cell.y != goal.y) & (lead < 1e-9);
    IVec2::new(crosses_x.into(), crosses_y.into())
}
