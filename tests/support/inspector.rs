//! The promises of a route, checked at close samples. It shares no code with the library.

use std::cell::{Cell, OnceCell};

use lawnpath::{Grid, Options, Piece, PieceKind, Route};

use super::body::Body;
use super::cells::{Cells, to_square};
use super::checker::{NEAR, NEAR_UNKNOWN, Point, SLACK, Square, length, to_cells, to_segment};
use super::pieces::{along, assert_joined};

/// Cells between the samples of a route, and the longest part of a plan.
const FINE: f64 = 0.1;
const COARSE: f64 = 0.5;
/// Metres: the widest margin that a planner is taken to leave, and how far from the plan's ends it is measured.
const WIDEST_MARGIN: f64 = 0.5;
const APPROACH: f64 = 1.0;

/// It takes an unset `occupied_threshold` for 100, so give that for a map of probabilities.
pub struct Inspector<'a> {
    grid: &'a Grid,
    options: &'a Options,
    positions: &'a [Point],
    /// In cells.
    plan: Vec<Point>,
    blocked: Cells<'a>,
    occupied: Cells<'a>,
}

impl<'a> Inspector<'a> {
    pub fn new(grid: &'a Grid, positions: &'a [Point], options: &'a Options) -> Self {
        let wall = options.occupied_threshold.unwrap_or(100) as i8;
        let blocks =
            move |value: i8| value >= wall.min(options.blocked_threshold as i8) || value < 0 && !options.allow_unknown;
        Self {
            grid,
            options,
            positions,
            plan: positions.iter().map(|&at| to_cells(grid, at)).collect(),
            blocked: Cells::new(grid, move |value| value.is_none_or(blocks)),
            occupied: Cells::new(grid, move |value| value >= Some(wall)),
        }
    }

    pub fn assert_sound(&self, route: &Route, seed: u64) {
        let ([start, goal], waypoints) = (self.leaves_out_ends(route), route.waypoints());
        let start = if start { waypoints[0].position() } else { self.positions[0] };
        let goal = if goal { waypoints[waypoints.len() - 1].position() } else { self.positions[self.plan.len() - 1] };
        assert_joined(&route.pieces, start, goal, seed);
        let (least, radius) = (self.options.min_turning_radius, |piece: &Piece| (piece.length / piece.turn).abs());
        assert!(route.pieces.iter().all(|piece| radius(piece) >= least), "seed {seed}: a turn is too tight");
        let is_sharp = |piece: &&Piece| piece.length == 0.0 || radius(piece) < self.options.turning_radius.max(least);
        assert_eq!(route.sharp_turns, route.pieces.iter().filter(is_sharp).count(), "seed {seed}");
        if let Some(fault) = self.fault(route) {
            panic!("seed {seed}: {fault}. {:?} {route:?}", self.options);
        }
    }

    /// The first promise about the map or the plan that the route breaks.
    pub fn fault(&self, route: &Route) -> Option<String> {
        // A route that keeps the plan's poses has its own rules for these. `Checker` has them.
        let moved = || self.cost(route).or_else(|| self.shape(&route.pieces));
        let is_cell_line = !route.is_moved() && self.options.clearance.map_or(!self.grid.is_placed(), |c| c == 0.0);
        let body = || Body::new(self.grid, self.options)?.fault(route, self.excused_ends(route));
        (if is_cell_line { None } else { self.clearance(route).or_else(|| self.unknown(&route.pieces)) })
            .or_else(|| if route.is_moved() { moved() } else { None })
            .or_else(|| self.stripes(&route.pieces))
            .or_else(body)
    }

    /// Whether `skipped` has the plan's start, and its goal.
    fn leaves_out_ends(&self, route: &Route) -> [bool; 2] {
        let (first, last) = (route.skipped.first(), route.skipped.last());
        [first.is_some_and(|part| part.from == 0), last.is_some_and(|part| part.to + 1 == self.plan.len())]
            .map(|is_skipped| is_skipped && route.is_mowing())
    }

    /// Whether the robot may touch what is at the route's start, and at its goal.
    fn excused_ends(&self, route: &Route) -> [bool; 2] {
        let is_at_dock = route.pieces.last().is_some_and(|last| last.kind == PieceKind::Dock);
        [
            length(route.waypoints()[0].position(), self.positions[0]) < 1e-6,
            self.options.dock_at_goal.unwrap_or(is_at_dock),
        ]
    }

    /// The share of the route's length that is nearer than `clearance` to a blocked cell, where `counts`.
    pub fn tight_share(&self, route: &Route, counts: impl Fn(Point) -> bool) -> f64 {
        let wanted = self.wanted() - SLACK;
        let points: Vec<_> = route.pieces.iter().flat_map(|piece| self.points(piece)).collect();
        points.iter().filter(|&&point| self.room(point, wanted) < wanted && counts(point)).count() as f64
            / points.len() as f64
    }

    /// The distance from a point to the nearest blocked cell, or `at_most`.
    pub fn room(&self, point: Point, at_most: f64) -> f64 {
        self.blocked.room(point, point, at_most)
    }

    /// `clearance` in cells, or else the plan's least room away from its ends.
    pub fn wanted(&self) -> f64 {
        if let Some(metres) = self.options.clearance.or((!self.grid.is_placed()).then_some(0.0)) {
            return self.cells(metres);
        }
        let (parts, approach) = (self.plans_parts(), self.cells(APPROACH));
        let (whole, mut gone) = (parts.iter().map(|&(a, b)| length(a, b)).sum::<f64>(), 0.0);
        let away = parts.into_iter().filter(|&(a, b)| {
            gone += length(a, b);
            gone > approach - COARSE && gone < whole - approach + 2.0 * COARSE
        });
        let margin = away.fold(self.cells(WIDEST_MARGIN), |least, (a, b)| self.blocked.room(a, b, least));
        margin.max(self.cells(self.options.min_clearance))
    }

    fn plans_parts(&self) -> Vec<(Point, Point)> {
        let parts = self.plan.windows(2).flat_map(|step| {
            let count = (length(step[0], step[1]) / COARSE) as usize + 1;
            let at = move |part: usize| lerp(step[0], step[1], part as f64 / count as f64);
            (0..count).map(move |part| (at(part), at(part + 1)))
        });
        parts.collect()
    }

    fn clearance(&self, route: &Route) -> Option<String> {
        let (wanted, least) = (self.wanted(), self.cells(self.options.min_clearance) - SLACK);
        let (ends, may_dock) = ([self.plan[0], self.plan[self.plan.len() - 1]], self.excused_ends(route)[1]);
        let is_dock = |square| ends[..=usize::from(may_dock)].iter().any(|&end| to_square(end, square) < least);
        let (tight, hint) = (OnceCell::new(), Cell::new(0));
        let is_plan_as_tight = |point: Point, reach: f64, room: f64| {
            let tight: &Vec<_> = tight.get_or_init(|| {
                let rooms = self.plans_parts().into_iter().map(|(a, b)| (a, b, self.blocked.room(a, b, wanted + FINE)));
                rooms.filter(|part| part.2 < wanted + FINE).collect()
            });
            any_from(tight, &hint, |&(a, b, plans)| plans <= room + 2.0 * SLACK && to_segment(point, a, b) <= reach)
        };
        route.pieces.iter().filter(|piece| piece.length != 0.0).find_map(|piece| {
            let is_own = self.is_own_step(piece);
            // With a `clearance`, the plan's own steps are the planner's decision.
            let is_judged = !is_own || self.options.clearance.is_none() && self.grid.is_placed();
            let wanted = if is_own || piece.kind == PieceKind::Dock { 0.0 } else { wanted };
            self.points(piece).into_iter().filter(|_| is_judged).find_map(|point| {
                let room = self.room(point, wanted.max(SLACK));
                let is_too_near = |square| {
                    let demand = if is_own || is_dock(square) { 0.0 } else { least };
                    to_square(point, square) < demand.max(SLACK / 10.0)
                        && !(is_own && ends.iter().any(|&end| to_square(end, square) < SLACK))
                };
                let fault = if room < wanted - 2.0 * SLACK && !is_plan_as_tight(point, 2.0 * wanted + 5.0, room) {
                    "is tighter than the plan"
                } else if room < SLACK / 10.0 && !is_plan_as_tight(point, 5.0 + SLACK, 0.0) {
                    "touches where the plan does not"
                } else if self.occupied.near(point, least.max(SLACK)).any(is_too_near) {
                    "is too near an occupied cell"
                } else {
                    return None;
                };
                Some(format!("{point:?} on {piece:?} {fault}: {room} cells, of {wanted}"))
            })
        })
    }

    fn unknown(&self, pieces: &[Piece]) -> Option<String> {
        if !self.options.allow_unknown {
            return None;
        }
        let (unknown, hint) = (Cells::new(self.grid, |value| value.is_some_and(|value| value < 0)), Cell::new(0));
        let mut entered = self.plans_parts();
        entered.retain(|&(a, b)| unknown.room(a, b, 1.0) < 3.0 * SLACK);
        let reach = NEAR_UNKNOWN as f64 + 1.0 + COARSE + FINE;
        let is_near = |(x, y): Point| any_from(&entered, &hint, |(a, _)| (a.0 - x).abs().max((a.1 - y).abs()) < reach);
        let mut points = pieces.iter().filter(|piece| piece.length != 0.0).flat_map(|piece| self.points(piece));
        let point = points.find(|&point| {
            unknown.has(square_of(point)) && unknown.room(point, point, 1.0) == 0.0 && !is_near(point)
        })?;
        Some(format!("{point:?} is on unknown ground, far from where the plan is"))
    }

    fn stripes(&self, pieces: &[Piece]) -> Option<String> {
        let (limit, goal) = (self.cells(self.options.stripe_tolerance) + 2.0 * SLACK, self.plan.len() - 1);
        pieces.iter().enumerate().filter(|(_, piece)| piece.kind == PieceKind::Stripe).find_map(|(number, piece)| {
            let next = pieces[number..].iter().map(|later| later.plan_index).find(|&pose| pose > piece.plan_index);
            let poses = piece.plan_index..next.map_or(goal, |next| goal.min(next + 1));
            let (steps, hint): (Vec<_>, _) =
                (poses.map(|pose| (self.plan[pose], self.plan[pose + 1])).collect(), Cell::new(0));
            let mut points = self.points(piece).into_iter();
            let point = points.find(|&point| !any_from(&steps, &hint, |&(a, b)| to_segment(point, a, b) <= limit))?;
            Some(format!("{point:?} on {piece:?} is off its stripe"))
        })
    }

    fn cost(&self, route: &Route) -> Option<String> {
        let (pieces, passes) = (&route.pieces, self.plans_parts());
        let (cost, tolerance) =
            (|square| i64::from(self.value(square).unwrap().max(0)), i64::from(self.options.cost_tolerance));
        let mut gone_round = self.plans_parts();
        let avoided = if self.options.max_detour > 0.0 { &self.blocked } else { &self.occupied };
        let goes_round = self.options.max_detour > 0.0 || self.options.clearance.is_none();
        gone_round.retain(|&(a, b)| goes_round && avoided.room(a, b, 1.0) < 2.0 * SLACK);
        let is_free = |square| gone_round.iter().any(|part| to_square(part.0, square) < 5.0);
        pieces.chunk_by(|a, b| a.plan_index == b.plan_index).filter(|_| tolerance < 100).find_map(|run| {
            let from = run[0].plan_index;
            let to =
                pieces.iter().map(|piece| piece.plan_index).find(|&index| index > from).unwrap_or(self.plan.len() - 1);
            let poses: Vec<_> = self.plan[from..=to].iter().copied().map(square_of).collect();
            let moved = run.iter().filter(|piece| piece.length != 0.0 && !self.is_own_step(piece));
            let mows = |piece: &&Piece| route.is_mowing() && piece.kind != PieceKind::Transit;
            let mut worked = moved.clone().filter(mows).flat_map(|piece| self.entered(piece));
            let mut cells: Vec<_> = moved.filter(|piece| !mows(piece)).flat_map(|piece| self.entered(piece)).collect();
            cells.dedup();
            let is_near = |a: Square, b: Square| (a.0 - b.0).abs().max((a.1 - b.1).abs()) <= NEAR;
            let is_excused = |&cell: &Square| {
                cost(cell) <= tolerance
                    || is_free(cell)
                    || poses.iter().any(|&pose| is_near(pose, cell) && cost(cell) <= cost(pose) + tolerance)
            };
            let is_passed = |cell: Square| {
                let mut beside = passes.iter().map(|part| square_of(part.0)).filter(|&pass| is_near(pass, cell));
                beside.any(|(x, y)| {
                    (0..9).any(|n| {
                        self.value((x + n % 3 - 1, y + n / 3 - 1))
                            .is_some_and(|value| cost(cell) <= i64::from(value) + tolerance)
                    })
                })
            };
            if let Some(cell) = worked.find(|&cell| !is_excused(&cell) && !is_passed(cell)) {
                return Some(format!("no pass of the mowing excuses the cost of {cell:?}"));
            }
            let mean = |squares: &[Square], counts: &dyn Fn(Square) -> bool| {
                let counted = squares.iter().copied().filter(|&square| counts(square));
                counted.map(cost).sum::<i64>() as f64 / squares.len().max(1) as f64
            };
            let (plans, ours) = (mean(&poses, &|_| true), mean(&cells, &|square| !is_free(square)));
            (!cells.iter().all(is_excused) || ours > plans + tolerance as f64 + 1e-9)
                .then(|| format!("poses {from} to {to} cost {plans}, and the route {ours}"))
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
        to_cells(self.grid, along(piece, fraction).position())
    }

    fn points(&self, piece: &Piece) -> Vec<Point> {
        let parts = self.parts(piece);
        (0..=parts).map(|part| self.point(piece, part as f64 / parts as f64)).collect()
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

/// Whether any item passes a test. It starts where the last search ended, since the next sample is near the last.
fn any_from<T>(items: &[T], hint: &Cell<usize>, test: impl Fn(&T) -> bool) -> bool {
    let found = (hint.get()..items.len()).chain((0..hint.get()).rev()).find(|&item| test(&items[item]));
    found.inspect(|&item| hint.set(item)).is_some()
}
