//! Measures a route from close samples of it, whoever made it. It shares no code with the library or with the peers.

use lawnpath::{Grid, Options, Piece};

use crate::support::checker::{Point, SLACK, length, to_cells};
use crate::support::inspector::Inspector;
use crate::support::pieces::along;

/// The most metres between samples.
const STEP: f64 = 0.005;
/// A turn is sharp if it is more within this many metres than an arc of the turning radius makes.
const WINDOW: f64 = 0.1;

/// The samples of a line or an arc, in cells, with both its ends.
pub type Leg = Vec<Point>;

fn sampled(metres: f64, at: impl Fn(f64) -> Point) -> Leg {
    let parts = (metres / STEP) as usize + 1;
    (0..=parts).map(|part| at(part as f64 / parts as f64)).collect()
}

/// Takes waypoints in cells.
pub fn legs_between(grid: &Grid, waypoints: &[Point]) -> Vec<Leg> {
    let line = |a: Point, b: Point| {
        sampled(length(a, b) * grid.resolution(), |share| (a.0 + (b.0 - a.0) * share, a.1 + (b.1 - a.1) * share))
    };
    waypoints.windows(2).map(|ends| line(ends[0], ends[1])).collect()
}

pub fn legs_of(grid: &Grid, pieces: &[Piece]) -> Vec<Leg> {
    let at = |piece, share| to_cells(grid, along(piece, share).position());
    let driven = pieces.iter().filter(|piece| piece.length != 0.0);
    driven.map(|piece| sampled(piece.length.abs(), |share| at(piece, share))).collect()
}

pub struct Quality {
    /// In metres.
    pub length: f64,
    /// The metres that are nearer than `clearance` to a blocked cell.
    pub tight_length: f64,
    pub mean_cost: f64,
    /// In radians, left and right alike.
    pub turning: f64,
    pub has_sharp_turn: bool,
    pub legs: usize,
    /// The legs that are tight somewhere, and tighter there than the plan is nearby.
    pub unclear_legs: usize,
}

/// Judges the routes of one plan.
pub struct Judge<'a> {
    grid: &'a Grid,
    inspector: Inspector<'a>,
    turning_radius: f64,
    /// In cells.
    clearance: f64,
    /// The plan's tight samples, and the room at each.
    excuses: Vec<(Point, f64)>,
}

impl<'a> Judge<'a> {
    pub fn new(grid: &'a Grid, plan: &[Leg], options: &'a Options) -> Self {
        let (inspector, clearance) =
            (Inspector::new(grid, &[], options), options.clearance.unwrap() / grid.resolution());
        let rooms = plan.iter().flatten().map(|&point| (point, inspector.room(point, clearance)));
        let excuses = rooms.filter(|&(_, room)| room < clearance).collect();
        Self { grid, inspector, turning_radius: options.turning_radius, clearance, excuses }
    }

    pub fn measure(&self, legs: &[Leg]) -> Quality {
        let (mut driven, mut tight_length, mut cost, mut unclear_legs) = (0.0, 0.0, 0.0, 0);
        for leg in legs {
            let mut is_unclear = false;
            for chord in leg.windows(2) {
                let (point, metres) = (chord[1], length(chord[0], chord[1]) * self.grid.resolution());
                let room = self.inspector.room(point, self.clearance);
                // Both sides allow themselves one slack, and rounding must not decide.
                if room < self.clearance - 2.0 * SLACK {
                    tight_length += metres;
                    is_unclear = is_unclear || !self.is_excused(point, room);
                }
                driven += metres;
                cost += metres * f64::from(self.grid.value((point.1 as usize, point.0 as usize)).unwrap_or(100).max(0));
            }
            unclear_legs += usize::from(is_unclear);
        }
        let turns = self.turns(legs);
        Quality {
            length: driven,
            tight_length,
            mean_cost: cost / driven,
            turning: turns.iter().map(|&(_, turn)| turn).sum(),
            has_sharp_turn: (0..turns.len()).any(|first| {
                let within = turns[first..].iter().take_while(|&&(at, _)| at - turns[first].0 <= WINDOW);
                within.map(|&(_, turn)| turn).sum::<f64>() > (WINDOW + 2.0 * STEP) / self.turning_radius
            }),
            legs: legs.len(),
            unclear_legs,
        }
    }

    /// The plan's tightest point may lie half a step from its nearest sample.
    fn is_excused(&self, point: Point, room: f64) -> bool {
        let half_step = STEP / 2.0 / self.grid.resolution();
        let reach = 2.0 * self.clearance + 5.0 + half_step;
        let is_as_tight = |plans_room: f64| plans_room <= room + half_step + 2.0 * SLACK;
        let is_nearly_tight = room + half_step + 2.0 * SLACK >= self.clearance;
        is_nearly_tight || self.excuses.iter().any(|&(at, there)| is_as_tight(there) && length(at, point) <= reach)
    }

    /// From each chord to the next: the metres driven so far, and the size of the turn.
    fn turns(&self, legs: &[Leg]) -> Vec<(f64, f64)> {
        // The direction of a shorter chord is mostly rounding.
        let chords = legs.iter().flat_map(|leg| leg.windows(2)).filter(|chord| length(chord[0], chord[1]) > 1e-6);
        let chords: Vec<_> = chords.map(|chord| (chord[1].0 - chord[0].0, chord[1].1 - chord[0].1)).collect();
        let mut driven = 0.0;
        let turn = |pair: &[Point]| {
            let (a, b) = (pair[0], pair[1]);
            driven += length((0.0, 0.0), a) * self.grid.resolution();
            (driven, (a.0 * b.1 - a.1 * b.0).atan2(a.0 * b.0 + a.1 * b.1).abs())
        };
        chords.windows(2).map(turn).collect()
    }
}
