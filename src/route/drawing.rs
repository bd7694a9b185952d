//! A route sorted into the things that pictures and rviz draw differently.

use super::{Piece, PlanarPose, Route};
use crate::geometry::Segment;
use crate::map::Grid;
use crate::request::Options;

type Position = (f64, f64);

#[derive(Clone, Default)]
pub struct Drawing {
    /// Each leg is in one of these three.
    pub lines: Vec<[Position; 2]>,
    pub arcs: Vec<[Position; 2]>,
    pub tight_legs: Vec<[Position; 2]>,
    /// The ends of the pieces.
    pub waypoints: Vec<Position>,
    /// Empty with no `turning_radius`, since every corner is then one.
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
    /// For a route that is known only from its message.
    #[cfg(feature = "ros")]
    pub fn of_pieces(pieces: &[Piece]) -> Self {
        let mut drawing = Self::default();
        for piece in pieces.iter().filter(|piece| piece.length != 0.0) {
            let (kind, parts) = if piece.turn == 0.0 { (&mut drawing.lines, 1) } else { (&mut drawing.arcs, 16) };
            let at = |part| piece.at(f64::from(part) / f64::from(parts));
            kind.extend((0..parts).map(|part| [at(part), at(part + 1)].map(PlanarPose::position)));
            drawing.waypoints.push(piece.position());
        }
        drawing
    }

    pub fn new(route: &Route, grid: &Grid, options: &Options) -> Self {
        let mut drawing = Self::default();
        for (number, leg) in route.legs.iter().enumerate() {
            let kind = match leg.turn {
                _ if route.tight_legs.binary_search(&number).is_ok() => &mut drawing.tight_legs,
                0.0 => &mut drawing.lines,
                _ => &mut drawing.arcs,
            };
            kind.push([route.waypoint(number), route.waypoint(number + 1)]);
        }
        let moves = route.pieces.iter().filter(|piece| piece.length != 0.0);
        drawing.waypoints = moves.map(Piece::position).chain([route.waypoint(route.legs.len())]).collect();
        let is_sharp = |piece: &&Piece| options.turning_radius > 0.0 && piece.is_sharp(options.turning_radius);
        drawing.sharp_turns =
            route.pieces.iter().filter(is_sharp).map(|piece| piece.at(0.5)).map(PlanarPose::position).collect();
        let in_metres = |line: &Segment| [line.start, line.end].map(|point| route.placement.to_world(point));
        drawing.uncut = route.uncut_strips.iter().map(in_metres).collect();
        drawing.skipped = route.skipped_lines.iter().map(in_metres).collect();
        drawing.via_points = route.pinned.iter().map(|pin| pin.1).collect();
        drawing.body = super::figures::tightest_body(route, grid, options).unwrap_or_default();
        drawing
    }
}
