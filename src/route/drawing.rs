//! A route sorted into the things that pictures and rviz draw differently.

use super::{Piece, PlanarPose, Route};
use crate::geometry::{PieceKind, Position, Segment};
use crate::map::Grid;
use crate::request::Options;

/// The most that an arc turns between two corners of its line, in radians.
const TURN_A_CHORD: f64 = 0.15;

#[derive(Clone, Default)]
pub struct Drawing {
    /// The whole route in order, as straight lines. A transit's arcs count as turns.
    legs: Vec<(PieceKind, [Position; 2])>,
    /// Those of them that are driven backwards.
    pub backwards: Vec<[Position; 2]>,
    /// The parts that are nearer to something than the clearance.
    pub tight_legs: Vec<[Position; 2]>,
    /// The ends of the pieces. Empty for a mowing route, which they would hide.
    pub waypoints: Vec<Position>,
    /// Empty with no turning radius, since every corner is then one.
    pub sharp_turns: Vec<Position>,
    pub via_points: Vec<Position>,
    /// The corners of the footprint, where it has the least room.
    pub body: Vec<Position>,
    /// Close lines that shade the grass which is left uncut.
    pub uncut: Vec<[Position; 2]>,
    /// The lines of the plan that are left out.
    pub skipped: Vec<[Position; 2]>,
}

impl Drawing {
    /// Each kind of piece, with its name and its colour.
    pub const KINDS: [(PieceKind, &str, [u8; 3]); 5] = [
        (PieceKind::Stripe, "stripe", [0x1d, 0x7a, 0x35]),
        (PieceKind::Turn, "turn", [0x00, 0xa5, 0xc8]),
        (PieceKind::Transit, "transit", [0x12, 0x59, 0xb8]),
        (PieceKind::Detour, "detour", [0xe0, 0x6a, 0x00]),
        (PieceKind::Dock, "dock", [0x20, 0x20, 0x20]),
    ];

    /// For a route that is known only by its pieces.
    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let mut drawing = Self::default();
        let moves = pieces.iter().filter(|piece| piece.length != 0.0);
        for piece in moves.clone() {
            let kind = if piece.kind == PieceKind::Transit && piece.turn != 0.0 { PieceKind::Turn } else { piece.kind };
            let parts = (piece.turn.abs() / TURN_A_CHORD).ceil().clamp(1.0, 64.0);
            let at = |part| piece.at(f64::from(part) / parts).position();
            let chords = (0..parts as u32).map(|part| [at(part), at(part + 1)]);
            drawing.backwards.extend(chords.clone().filter(|_| piece.length < 0.0));
            drawing.legs.extend(chords.map(|chord| (kind, chord)));
        }
        if pieces.iter().all(|piece| piece.kind != PieceKind::Stripe) {
            let goal = pieces.last().map(|last| last.at(1.0));
            drawing.waypoints = moves.map(|piece| piece.start).chain(goal).map(PlanarPose::position).collect();
        }
        drawing
    }

    pub fn new(route: &Route, grid: &Grid, options: &Options) -> Self {
        let radius = options.turning_radius.max(options.min_turning_radius);
        let sharp_turns = route.pieces.iter().filter(|piece| radius > 0.0 && piece.is_sharp(radius));
        let in_metres = |line: &Segment| [line.start, line.end].map(|point| route.placement.to_world(point));
        let mut drawing = Self {
            tight_legs: route.tight_legs.iter().map(|&leg| [route.waypoint(leg), route.waypoint(leg + 1)]).collect(),
            sharp_turns: sharp_turns.map(|piece| piece.at(0.5).position()).collect(),
            via_points: route.pinned.iter().map(|pin| pin.1).collect(),
            body: super::figures::tightest_body(route, grid, options).unwrap_or_default(),
            uncut: route.uncut_strips.iter().map(in_metres).collect(),
            skipped: route.skipped_lines.iter().map(in_metres).collect(),
            ..Self::of_pieces(&route.pieces)
        };
        drawing.waypoints.extend(route.pieces.is_empty().then(|| route.goal.position()));
        drawing
    }

    /// The lines of one kind, each in its direction of travel.
    pub fn lines(&self, kind: PieceKind) -> Vec<[Position; 2]> {
        self.legs.iter().filter(|leg| leg.0 == kind).map(|leg| leg.1).collect()
    }

    /// Arrowheads that show the direction of travel, each as a wing, the tip and the other wing. They are `size` metres
    /// long, and lie before the middles of the lines that have room for one, so that there and back do not meet.
    pub fn arrows(&self, kind: PieceKind, size: f64) -> impl Iterator<Item = [Position; 3]> {
        /// A line has room if it is as long as this many arrowheads.
        const ROOM: f64 = 6.0;

        self.lines(kind).into_iter().filter_map(move |line| {
            let [start, end] = line.map(glam::DVec2::from);
            let (middle, along) = (start.lerp(end, 0.4), (end - start).normalize_or_zero() * size / 2.0);
            let corners = [middle - along + along.perp(), middle + along, middle - along - along.perp()];
            (start.distance(end) >= ROOM * size).then(|| corners.map(Into::into))
        })
    }
}
