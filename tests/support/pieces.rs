//! Follows a route's pieces, as a robot would.

use std::f64::consts::{PI, TAU};

use lawnpath::{Options, Piece, PlanarPose};

use super::checker::{Point, length};

/// The pose at a fraction of a piece.
pub fn along(piece: &Piece, fraction: f64) -> PlanarPose {
    let (PlanarPose { x, y, yaw }, distance, turn) = (piece.start, piece.length * fraction, piece.turn * fraction);
    let chord = if turn == 0.0 { distance } else { 2.0 * distance / turn * (turn / 2.0).sin() };
    let (sin, cos) = (yaw + turn / 2.0).sin_cos();
    PlanarPose { x: x + chord * cos, y: y + chord * sin, yaw: yaw + turn }
}

/// The shorter way round.
pub fn turn_between(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// Each piece starts where the last one ended, yaw included, and together they lead from `start` to `goal`.
pub fn assert_joined(pieces: &[Piece], start: Point, goal: Point, seed: u64) {
    let (mut position, mut facing, mut index) = (start, None::<f64>, 0);
    for piece in pieces {
        assert!(length(position, piece.start.position()) < 1e-6, "seed {seed}: {piece:?} after {position:?}");
        assert!(facing.is_none_or(|yaw| turn_between(yaw, piece.start.yaw).abs() < 2e-6), "seed {seed}: {piece:?}");
        assert!(piece.plan_index >= index && (piece.length != 0.0 || piece.turn != 0.0), "seed {seed}: {piece:?}");
        let end = along(piece, 1.0);
        (position, facing, index) = (end.position(), Some(end.yaw), piece.plan_index);
    }
    assert!(length(position, goal) < 1e-6, "seed {seed}: it ends at {position:?}");
}

/// The plan's own steps, with turns on the spot between them, and from the first heading and to the last if there are any.
pub fn as_planned(plan: &[Point], headings: &[f64], options: &Options) -> Vec<Piece> {
    let (mut pieces, mut facing) = (Vec::new(), headings.first().copied());
    let pose = |(x, y): Point, yaw| PlanarPose { x, y, yaw };
    for (index, step) in plan.windows(2).enumerate().filter(|(_, step)| step[0] != step[1]) {
        let way = (step[1].1 - step[0].1).atan2(step[1].0 - step[0].0);
        let is_backwards = options.reversing == Some(true) && (way - headings[index]).cos() < 0.0;
        let (yaw, sign) = if is_backwards { (way + PI, -1.0) } else { (way, 1.0) };
        let turn = facing.replace(yaw).map(|from| Piece::new(pose(step[0], from), 0.0, turn_between(from, yaw), index));
        pieces.extend(turn.filter(|piece| piece.turn.abs() > 1e-9));
        pieces.push(Piece::new(pose(step[0], yaw), sign * length(step[0], step[1]), 0.0, index));
    }
    if let (Some(from), Some(&to)) = (facing, headings.last().filter(|_| options.keep_goal_heading == Some(true))) {
        pieces.push(Piece::new(pose(plan[plan.len() - 1], from), 0.0, turn_between(from, to), plan.len() - 1));
    }
    pieces
}
