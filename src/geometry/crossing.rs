//! The cells that a curve enters.

use std::f64::consts::FRAC_PI_2;
use std::ops::ControlFlow::{self, Continue};

use glam::{DVec2, IVec2};

use super::{Block, Curve, SLACK, Segment, angle_of, direction, floor};

impl Curve {
    /// Visits, in order, each cell that it enters after the one that it starts in. A line passes over small blocks
    /// that are blank, and gives the number of cells that it has entered there.
    #[inline(always)]
    pub fn enter_cells<T>(
        &self,
        is_blank: impl Fn(Block) -> bool,
        mut visit: impl FnMut(IVec2) -> ControlFlow<T>,
    ) -> ControlFlow<T, i32> {
        let Some(centre) = self.centre().filter(|_| self.length > 0.0) else {
            return follow_line(self.chord(), is_blank, visit);
        };
        // Between the points where it runs along an axis, an arc moves one way in x and one way in y.
        let (side, radius, mut cell) = (self.turn.signum(), self.radius(), self.first_cell());
        let first = side * angle_of(self.start.point - centre) / FRAC_PI_2;
        let quarters = floor(first) + 1..=floor(first + self.turn.abs() / FRAC_PI_2);
        let extremes = quarters.map(|quarter| centre + direction(side * f64::from(quarter) * FRAC_PI_2) * radius);
        for goal in extremes.chain([self.end.point]).map(cell_of) {
            // The side on which it passes each far corner says which border comes first.
            let step = (goal - cell).signum();
            let mut corner = (cell + step.max(IVec2::ZERO)).as_dvec2() - SLACK - centre;
            while cell != goal {
                let is_inside = corner.length_squared() < radius * radius;
                if cell.y == goal.y || (cell.x != goal.x && is_inside == (side * f64::from(step.x * step.y) > 0.0)) {
                    (cell.x, corner.x) = (cell.x + step.x, corner.x + f64::from(step.x));
                } else {
                    (cell.y, corner.y) = (cell.y + step.y, corner.y + f64::from(step.y));
                }
                visit(cell)?;
            }
        }
        Continue(0)
    }

    pub fn first_cell(&self) -> IVec2 {
        cell_of(self.start.point)
    }
}

fn cell_of(point: DVec2) -> IVec2 {
    IVec2::new(floor(point.x + SLACK), floor(point.y + SLACK))
}

/// Goes column by column along a line's longer side. The line holds one cell of each column, or two. If it goes right
/// through a corner, it enters neither cell beside that.
#[inline(always)]
fn follow_line<T>(
    line: Segment,
    is_blank: impl Fn(Block) -> bool,
    mut visit: impl FnMut(IVec2) -> ControlFlow<T>,
) -> ControlFlow<T, i32> {
    /// A row is this many units high, and a line that passes within so many of a corner goes through it.
    const ROW: i64 = 1 << 38;
    const THROUGH: i64 = ROW >> 30;
    const BATCH: i32 = 8;

    let (start, delta) = (cell_of(line.start), line.end - line.start);
    let (major, sign) = (usize::from(delta.y.abs() > delta.x.abs()), delta.signum());
    let [along, aside] = [major, 1 - major].map(|axis| IVec2::AXES[axis] * sign[axis] as i32);
    let [columns, rows] = [along, aside].map(|step| step.dot(cell_of(line.end) - start));
    let (within, slope) =
        (0.5 + (line.start + SLACK - start.as_dvec2() - 0.5) * sign, (delta[1 - major] / delta[major]).abs());
    let [base, rise] =
        [within[1 - major] + (1.0 - within[major]) * slope, slope].map(|rows| (rows * ROW as f64 + 0.5) as i64);
    // The rows in which it leaves a column, and enters the next.
    let rows_after = |column: i32| {
        [-THROUGH, THROUGH].map(|nudge| (((base + i64::from(column) * rise + nudge) >> ROW.ilog2()) as i32).min(rows))
    };
    let (cell_at, mut row, mut passed) = (|column: i32, row: i32| start + along * column + aside * row, 0, 0);
    for first in (0..columns).step_by(BATCH as usize) {
        let end = columns.min(first + BATCH);
        let [leaves, enters] = rows_after(end - 1);
        if is_blank(Block::spanning(cell_at(first, row), cell_at(end, enters))) {
            passed += end - first + if rise == ROW && leaves < enters { 0 } else { enters - row };
            row = enters;
            continue;
        }
        for column in first..end {
            let [leaves, enters] = rows_after(column);
            if leaves > row {
                visit(cell_at(column, leaves))?;
            }
            row = enters;
            visit(cell_at(column + 1, row))?;
        }
    }
    (row + 1..=rows).try_for_each(|row| visit(cell_at(columns, row)))?;
    Continue(passed)
}

#[test]
fn a_curve_enters_the_cells_that_its_points_are_in_and_counts_those_that_it_passes_over() {
    fn entered(curve: &Curve, is_blank: impl Fn(Block) -> bool) -> i32 {
        let mut visited = 0;
        let visit = |_| {
            visited += 1;
            Continue::<(), _>(())
        };
        curve.enter_cells(is_blank, visit).continue_value().unwrap() + visited
    }

    let mut generator = oorandom::Rand32::new(1);
    for case in 0..600 {
        let mut between = |low: f64, high: f64| low + (high - low) * f64::from(generator.rand_float());
        let point = DVec2::new(between(-9.0, 9.0), between(-9.0, 9.0));
        let start = super::Pose { point, heading: direction(between(-4.0, 4.0)) };
        let curve = Curve::new(start, between(0.0, 40.0), if case % 2 == 0 { 0.0 } else { between(-6.0, 6.0) });
        let mut cells = vec![curve.first_cell()];
        let visit = |cell| {
            cells.push(cell);
            Continue::<(), _>(())
        };
        assert_eq!(curve.enter_cells(|_| false, visit), Continue(0));

        let mut passed: Vec<_> = (0..=2000).map(|part| cell_of(curve.at(f64::from(part) / 2000.0).point)).collect();
        passed.dedup();
        let (mut rest, is_met) = (cells.iter(), |cell: &IVec2| curve.distance_to(cell.as_dvec2() + 0.5) < 0.71);
        assert!(passed.iter().all(|cell| rest.any(|other| other == cell)) && cells.iter().all(is_met), "case {case}");
        assert!(cells.windows(2).all(|step| (step[1] - step[0]).length_squared() == 1), "case {case}");
        assert_eq!(entered(&curve, |block| block.max.x < 0), cells.len() as i32 - 1, "case {case}");
    }
    // The first goes right through corners, and the second just beside them.
    for (aside, cells) in [(0.0, 20), (0.1, 40)] {
        let diagonal = Curve::line(DVec2::new(0.5 + aside, 0.5), DVec2::new(20.5 + aside, 20.5));
        assert_eq!([false, true].map(|is_blank| entered(&diagonal, |_| is_blank)), [cells; 2]);
    }
}
