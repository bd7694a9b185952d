//! The promises of a moved route, checked at close samples. It shares no code with the library.

use std::collections::HashSet;

use lawnpath::{Grid, Options, Piece, Route};

use super::checker::{NEAR, Point, SLACK, Square, between_segments, length, to_cells, to_segment};
use super::pieces::{along, assert_joined};

/// Cells between samples.
const FINE: f64 = 0.1;

pub struct Inspector<'a> {
    grid: &'a Grid,
    options: &'a Options,
    positions: &'a [Point],
    /// In cells.
    plan: Vec<Point>,
}

impl<'a> Inspector<'a> {
    pub fn new(grid: &'a Grid, positions: &'a [Point], options: &'a Options) -> Self {
        Self { grid, options, positions, plan: positions.iter().map(|&at| to_cells(grid, at)).collect() }
    }

    pub fn assert_sound(&self, route: &Route, seed: u64) {
        assert_joined(&route.pieces, self.positions[0], self.positions[self.plan.len() - 1], seed);
        let radius = |piece: &Piece| (piece.length / piece.turn).abs();
        assert!(route.pieces.iter().all(|piece| radius(piece) >= self.options.min_turning_radius), "seed {seed}");
        let sharp =
            route.pieces.iter().filter(|piece| piece.length == 0.0 || radius(piece) < self.options.turning_radius);
        assert_eq!(route.sharp_turns, sharp.count(), "seed {seed}");
        let checks = [Self::clearance, Self::cost, Self::shape, Self::body];
        if let Some(fault) = checks.iter().find_map(|check| check(self, &route.pieces)) {
            panic!("seed {seed}: {fault}");
        }
    }

    /// The share of the route's length that is nearer than `clearance` to a blocked cell, where `counts`.
    pub fn tight_share(&self, route: &Route, counts: impl Fn(Point) -> bool) -> f64 {
        let wanted = self.cells(self.options.clearance) - SLACK;
        let points: Vec<_> = route.pieces.iter().flat_map(|piece| self.points(piece)).collect();
        points.iter().filter(|&&point| self.room(point, wanted) < wanted && counts(point)).count() as f64
            / points.len() as f64
    }

    /// The distance from a point to the nearest blocked cell, or `at_most`.
    pub fn room(&self, point: Point, at_most: f64) -> f64 {
        self.blocked_near(point, at_most).map(|square| to_square(point, square)).fold(at_most, f64::min)
    }

    fn clearance(&self, pieces: &[Piece]) -> Option<String> {
        let (wanted, least) = (self.cells(self.options.clearance), self.cells(self.options.min_clearance) - SLACK);
        let is_dock = |square| [0, self.plan.len() - 1].iter().any(|&end| to_square(self.plan[end], square) < least);
        // How near the plan comes to a blocked cell, within some distance of a point.
        let plans_room = |point: Point, reach: f64, enough: f64| {
            let mut steps = self.plan.windows(2).filter(|step| to_segment(point, step[0], step[1]) <= reach);
            steps.any(|step| {
                let parts = (length(step[0], step[1]) / FINE) as usize + 1;
                let at = |part: usize| lerp(step[0], step[1], part as f64 / parts as f64);
                (0..parts).filter(|&part| length(at(part), point) <= reach + FINE).any(|part| {
                    self.blocked_near(at(part), enough + FINE)
                        .any(|square| line_to_square(at(part), at(part + 1), square) <= enough)
                })
            })
        };
        let points = pieces
            .iter()
            .filter(|piece| piece.length != 0.0 && !self.is_own_step(piece))
            .flat_map(|piece| self.points(piece));
        points.into_iter().find_map(|point| {
            let room = self.room(point, wanted.max(SLACK));
            let is_too_near = |square| {
                self.is_occupied(square)
                    && to_square(point, square) < if is_dock(square) { SLACK } else { least.max(SLACK) }
            };
            let fault = if room < wanted - SLACK && !plans_room(point, 2.0 * wanted + 5.0, room + SLACK) {
                "is tighter than the plan"
            } else if room < SLACK && !plans_room(point, 5.0, SLACK) {
                "touches where the plan does not"
            } else if self.blocked_near(point, least.max(SLACK)).any(is_too_near) {
                "is too near an occupied cell"
            } else {
                return None;
            };
            Some(format!("{point:?} {fault}: {room}"))
        })
    }

    fn cost(&self, pieces: &[Piece]) -> Option<String> {
        let (cost, tolerance) =
            (|square| i64::from(self.value(square).unwrap().max(0)), i64::from(self.options.cost_tolerance));
        pieces.chunk_by(|a, b| a.plan_index == b.plan_index).filter(|_| tolerance < 100).find_map(|run| {
            let from = run[0].plan_index;
            let to =
                pieces.iter().map(|piece| piece.plan_index).find(|&index| index > from).unwrap_or(self.plan.len() - 1);
            let poses: Vec<_> = self.plan[from..=to].iter().copied().map(square_of).collect();
            let moved = run.iter().filter(|piece| piece.length != 0.0 && !self.is_own_step(piece));
            let mut cells: Vec<_> = moved.flat_map(|piece| self.entered(piece)).collect();
            cells.dedup();
            let is_near = |a: Square, b: Square| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= NEAR;
            let is_excused = |&cell: &Square| {
                cost(cell) <= tolerance
                    || poses.iter().any(|&pose| is_near(pose, cell) && cost(cell) <= cost(pose) + tolerance)
            };
            let mean = |squares: &[Square]| {
                squares.iter().copied().map(cost).sum::<i64>() as f64 / squares.len().max(1) as f64
            };
            (!cells.iter().all(is_excused) || mean(&cells) > mean(&poses) + tolerance as f64 + 1e-9)
                .then(|| format!("poses {from} to {to} cost {}, and the route {}", mean(&poses), mean(&cells)))
        })
    }

    /// The cells of the samples, and of as many more between them as it takes to miss none.
    fn entered(&self, piece: &Piece) -> Vec<Square> {
        let square = |fraction| square_of(self.point(piece, fraction));
        let parts = self.parts(piece);
        let (mut squares, mut done) = (vec![square(0.0)], 0.0);
        let mut ahead: Vec<_> = (1..=parts).rev().map(|part| part as f64 / parts as f64).collect();
        while let Some(&next) = ahead.last() {
            let (last, here) = (squares[squares.len() - 1], square(next));
            if last.0 != here.0 && last.1 != here.1 && (next - done) * self.cells(piece.length.abs()) > 1e-9 {
                ahead.push(f64::midpoint(done, next));
            } else {
                squares.push(here);
                done = ahead.pop().unwrap();
            }
        }
        squares
    }

    /// Walks the route and the plan together, keeping every place on the plan that the walk can have reached.
    fn shape(&self, pieces: &[Piece]) -> Option<String> {
        if self.options.max_deviation == 0.0 {
            return None;
        }
        let limit = self.cells(self.options.max_deviation) + SLACK + FINE;
        let fine = self.plan.windows(2).flat_map(|step| {
            let parts = (length(step[0], step[1]) / FINE) as usize + 1;
            (0..parts).map(move |part| lerp(step[0], step[1], part as f64 / parts as f64))
        });
        let (plan, mut reached): (Vec<_>, _) = (fine.chain(self.plan.last().copied()).collect(), vec![0]);
        for point in std::iter::once(self.plan[0]).chain(pieces.iter().flat_map(|piece| self.points(piece))) {
            let mut next: Vec<usize> = Vec::new();
            for place in reached.iter().flat_map(|&place| [place, place + 1]) {
                if next.last().is_none_or(|&last| last < place) {
                    next.extend((place..plan.len()).take_while(|&at| length(plan[at], point) <= limit));
                }
            }
            reached = next;
        }
        (reached.last() != Some(&(plan.len() - 1))).then(|| "the route strays from the plan".to_owned())
    }

    fn body(&self, pieces: &[Piece]) -> Option<String> {
        let corners: Vec<Point> = serde_json::from_str(&self.options.footprint).ok()?;
        let reach = self.cells(corners.iter().map(|&corner| length(corner, (0.0, 0.0))).fold(0.0, f64::max));
        let touched = |(x, y, yaw): (f64, f64, f64), within: f64| -> HashSet<Square> {
            let place = |&(ahead, left): &Point| {
                (x + ahead * yaw.cos() - left * yaw.sin(), y + ahead * yaw.sin() + left * yaw.cos())
            };
            let outline: Vec<_> =
                corners.iter().chain(corners.first()).map(|corner| to_cells(self.grid, place(corner))).collect();
            let is_solid = |&square: &Square| {
                self.is_occupied(square)
                    || self.value(square).is_none_or(|value| value < 0 && !self.options.allow_unknown)
            };
            let touches = |&square: &Square| {
                let centre = (square.0 as f64 + 0.5, square.1 as f64 + 0.5);
                let angle = |at: Point| (at.1 - centre.1).atan2(at.0 - centre.0);
                let turn = |side: &[Point]| {
                    (angle(side[1]) - angle(side[0])).sin().atan2((angle(side[1]) - angle(side[0])).cos())
                };
                let is_near = |side: &[Point]| {
                    to_segment(centre, side[0], side[1]) < 0.72 && line_to_square(side[0], side[1], square) < within
                };
                let is_within_bounds = outline.iter().any(|at| at.0 < centre.0)
                    && outline.iter().any(|at| at.0 > centre.0)
                    && outline.iter().any(|at| at.1 < centre.1)
                    && outline.iter().any(|at| at.1 > centre.1);
                outline.windows(2).any(is_near)
                    || is_within_bounds && outline.windows(2).map(turn).sum::<f64>().abs() > 3.0
            };
            squares_near(to_cells(self.grid, (x, y)), reach).filter(is_solid).filter(touches).collect()
        };
        let docked = &touched(pieces.first()?.start, 1.01 * SLACK) | &touched(along(pieces.last()?, 1.0), 1.01 * SLACK);
        pieces.iter().find_map(|piece| {
            let parts = self.parts(piece) / 2 + (piece.turn.abs() * reach / FINE / 2.0) as usize + 1;
            let hit = (0..=parts).find_map(|part| {
                touched(along(piece, part as f64 / parts as f64), 0.99 * SLACK).difference(&docked).next().copied()
            });
            Some(format!("the body touches {:?} on {piece:?}", hit?))
        })
    }

    fn is_own_step(&self, piece: &Piece) -> bool {
        let step = self.plan.get(piece.plan_index..piece.plan_index + 2);
        piece.turn == 0.0
            && step.is_some_and(|step| {
                [0.0, 1.0].iter().all(|&end| to_segment(self.point(piece, end), step[0], step[1]) < 1e-5)
            })
    }

    fn parts(&self, piece: &Piece) -> usize {
        (self.cells(piece.length.abs()) / FINE) as usize + 1
    }

    fn point(&self, piece: &Piece, fraction: f64) -> Point {
        let (x, y, _) = along(piece, fraction);
        to_cells(self.grid, (x, y))
    }

    fn points(&self, piece: &Piece) -> Vec<Point> {
        let parts = self.parts(piece);
        (0..=parts).map(|part| self.point(piece, part as f64 / parts as f64)).collect()
    }

    fn blocked_near(&self, point: Point, reach: f64) -> impl Iterator<Item = Square> {
        let threshold = self.options.blocked_threshold.min(self.options.occupied_threshold) as i8;
        let blocks = move |value: i8| value >= threshold || value < 0 && !self.options.allow_unknown;
        squares_near(point, reach).filter(move |&square| self.value(square).is_none_or(blocks))
    }

    fn is_occupied(&self, square: Square) -> bool {
        self.value(square).is_some_and(|value| value >= self.options.occupied_threshold as i8)
    }

    fn value(&self, (x, y): Square) -> Option<i8> {
        self.grid.value((y.try_into().ok()?, x.try_into().ok()?))
    }

    fn cells(&self, metres: f64) -> f64 {
        metres / self.grid.resolution()
    }
}

fn lerp(a: Point, b: Point, fraction: f64) -> Point {
    (a.0 + (b.0 - a.0) * fraction, a.1 + (b.1 - a.1) * fraction)
}

fn square_of((x, y): Point) -> Square {
    ((x + SLACK).floor() as i64, (y + SLACK).floor() as i64)
}

fn squares_near((x, y): Point, reach: f64) -> impl Iterator<Item = Square> {
    let span = move |at: f64| (at - reach - 0.01).floor() as i64..=(at + reach + 0.01).floor() as i64;
    span(y).flat_map(move |row| span(x).map(move |col| (col, row)))
}

fn to_square(point: Point, (x, y): Square) -> f64 {
    length(point, (point.0.clamp(x as f64, x as f64 + 1.0), point.1.clamp(y as f64, y as f64 + 1.0)))
}

fn line_to_square(start: Point, end: Point, square: Square) -> f64 {
    let (x, y) = (square.0 as f64, square.1 as f64);
    let corners = [(x, y), (x + 1.0, y), (x + 1.0, y + 1.0), (x, y + 1.0), (x, y)];
    corners
        .windows(2)
        .map(|side| between_segments(start, end, side[0], side[1]))
        .fold(to_square(start, square), f64::min)
}
