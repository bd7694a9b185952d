//! The cells that a curve enters.

use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow;

use glam::{DVec2, IVec2};

use super::{Curve, SLACK, angle_of, direction, floor};

impl Curve {
    /// Visits, in order, each cell that it enters after the one that it starts in.
    pub fn enter_cells<T>(&self, mut visit: impl FnMut(IVec2) -> ControlFlow<T>) -> ControlFlow<T> {
        let (mut cell, goal) = (cell_of(self.start.point), cell_of(self.end.point));
        let Some(centre) = self.centre().filter(|_| self.length > 0.0) else {
            let leftwards = |corner: DVec2| self.start.heading.perp_dot(corner - self.start.point);
            return walk(&mut cell, goal, leftwards, &mut visit);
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
    let to_far_corner = step.max(IVec2::ZERO).as_dvec2() - SLACK;
    while *cell != goal {
        let lead = leftwards(cell.as_dvec2() + to_far_corner) * f64::from(step.x * step.y);
        let crosses_x = cell.y == goal.y || (cell.x != goal.x && lead > -1e-9);
        let crosses_y = cell.x == goal.x || (cell.y != goal.y && lead < 1e-9);
        *cell += step * IVec2::new(crosses_x.into(), crosses_y.into());
        visit(*cell)?;
    }
    ControlFlow::Continue(())
}
