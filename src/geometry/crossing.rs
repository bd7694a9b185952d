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
            let is_left = |corner: DVec2| self.start.heading.perp_dot(corner - self.start.point) > 0.0;
            return walk(&mut cell, goal, is_left, &mut visit);
        };
        // Between the points where it runs along an axis, an arc moves one way in x and one way in y.
        let (side, radius) = (self.turn.signum(), self.radius());
        let is_left = |corner: DVec2| (corner.distance_squared(centre) < radius * radius) == (side > 0.0);
        let first = side * angle_of(self.start.point - centre) / FRAC_PI_2;
        for quarter in floor(first) + 1..=floor(first + self.turn.abs() / FRAC_PI_2) {
            let extreme = centre + direction(side * f64::from(quarter) * FRAC_PI_2) * radius;
            walk(&mut cell, cell_of(extreme), is_left, &mut visit)?;
        }
        walk(&mut cell, goal, is_left, &mut visit)
    }

    pub fn first_cell(&self) -> IVec2 {
        cell_of(self.start.point)
    }
}

fn cell_of(point: DVec2) -> IVec2 {
    IVec2::new(floor(point.x + SLACK), floor(point.y + SLACK))
}

/// Steps from `cell` to `goal`. The side on which the curve passes each far corner says which border comes first.
fn walk<T>(
    cell: &mut IVec2,
    goal: IVec2,
    is_left: impl Fn(DVec2) -> bool,
    visit: &mut impl FnMut(IVec2) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let step = (goal - *cell).signum();
    let to_far_corner = step.max(IVec2::ZERO).as_dvec2() - SLACK;
    while *cell != goal {
        let is_sideways = is_left(cell.as_dvec2() + to_far_corner) == (step.x == step.y);
        *cell += if cell.y == goal.y || (cell.x != goal.x && is_sideways) { step.with_y(0) } else { step.with_x(0) };
        visit(*cell)?;
    }
    ControlFlow::Continue(())
}
