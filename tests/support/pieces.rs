//! Follows a route's pieces, as a robot would.

use lawnpath::Piece;

use super::checker::{Point, length};

/// `(x, y, yaw)` at a fraction of a piece.
pub fn along(piece: &Piece, fraction: f64) -> (f64, f64, f64) {
    let ((x, y, yaw), distance, turn) = (piece.start, piece.length * fraction, piece.turn * fraction);
    let chord = if turn == 0.0 { distance } else { 2.0 * distance / turn * (turn / 2.0).sin() };
    (x + chord * (yaw + turn / 2.0).cos(), y + chord * (yaw + turn / 2.0).sin(), yaw + turn)
}

/// Each piece starts where the last one ended, yaw included, and together they lead from `start` to `goal`.
pub fn assert_joined(pieces: &[Piece], start: Point, goal: Point, seed: u64) {
    let (mut position, mut facing, mut index) = (start, None::<f64>, 0);
    for piece in pieces {
        assert!(length(position, (piece.start.0, piece.start.1)) < 1e-6, "seed {seed}: {piece:?} after {position:?}");
        assert!(facing.is_none_or(|yaw| ((yaw - piece.start.2) / 2.0).sin().abs() < 1e-6), "seed {seed}: {piece:?}");
        assert!(piece.plan_index >= index && (piece.length != 0.0 || piece.turn != 0.0), "seed {seed}: {piece:?}");
        let (x, y, yaw) = along(piece, 1.0);
        (position, facing, index) = ((x, y), Some(yaw), piece.plan_index);
    }
    assert!(length(position, goal) < 1e-6, "seed {seed}: it ends at {position:?}");
}
