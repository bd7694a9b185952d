//! The fastest way to drive a route within the robot's limits.
//!
//! Each part gets a top speed. One pass forwards and one backwards over the squared speed then give the optimum, since
//! the square changes evenly along the way at full acceleration.

use serde::Serialize;

use super::{Piece, PlanarPose, Route};
use crate::geometry::{PieceKind, Stroke};
use crate::request::Plan;
use crate::rule::Checker;

/// A body with no gap to spare goes at this share of its speed. The share rises evenly to all of it at the wanted gap.
const SLOWEST: f64 = 0.4;
/// Radians between the poses of a turn on the spot.
const TURN_A_POSE: f64 = 0.2;

/// A dense pose, with when and how the robot passes it. It serializes as a row of its fields, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "(f64, f64, f64, f64, f64, f64, u8)")]
#[non_exhaustive]
pub struct TimedPose {
    /// Seconds from the start.
    pub time: f64,
    /// The body's pose.
    pub pose: PlanarPose,
    /// Metres a second. Negative is backwards.
    pub speed: f64,
    /// Radians of yaw for each metre, as it leaves, so that the yaw rate is this times `speed`. It is 0 on the spot.
    pub curvature: f64,
    /// Whether the blade is on as it leaves.
    pub blade: bool,
}

impl From<TimedPose> for (f64, f64, f64, f64, f64, f64, u8) {
    fn from(TimedPose { time, pose, speed, curvature, blade }: TimedPose) -> Self {
        (time, pose.x, pose.y, pose.yaw, speed, curvature, blade.into())
    }
}

/// The motion from one timed pose to the next, in metres, radians and seconds.
struct Part {
    start: PlanarPose,
    length: f64,
    turn: f64,
    top_speed: f64,
    blade: bool,
}

struct Limits {
    /// Forwards and backwards.
    speeds: [f64; 2],
    acceleration: f64,
    yaw_rate: f64,
}

/// It is empty unless there is a `max_speed`, or the plan has speeds of its own.
pub fn trajectory(route: &Route, checker: &Checker) -> Vec<TimedPose> {
    let (request, options) = (checker.plan.request, checker.plan.request.options);
    let own = || request.speeds.iter().copied().filter_map(usable).reduce(f64::max);
    let Some(forwards) = options.max_speed.or_else(own) else { return Vec::new() };
    let speeds = [forwards, options.max_reverse_speed.unwrap_or(forwards / 2.0)];
    let limits = Limits { speeds, acceleration: options.max_acceleration, yaw_rate: options.max_yaw_rate };
    let parts = parts(route, checker, &limits);
    let (speeds, mut time) = (speeds_between(&parts, limits.acceleration), 0.0);
    let timed = |(part, ends): (&Part, &[f64])| {
        let curvature = if part.length == 0.0 { 0.0 } else { part.turn / part.length + 0.0 };
        let pose = TimedPose {
            time,
            pose: part.start,
            speed: ends[0].copysign(part.length) + 0.0,
            curvature,
            blade: part.blade,
        };
        time += duration(part, [ends[0], ends[1]], &limits);
        pose
    };
    let mut poses: Vec<_> = parts.iter().zip(speeds.windows(2)).map(timed).collect();
    // The zero that a planner leaves at the goal is no heading to turn to.
    let stays = route.pieces.last().filter(|_| route.final_turn == 0.0);
    let pose = PlanarPose { yaw: stays.map_or(route.goal.yaw, Piece::end_yaw), ..route.goal };
    poses.push(TimedPose { time, pose, speed: 0.0, curvature: 0.0, blade: false });
    poses
}

fn usable(speed: f64) -> Option<f64> {
    Some(speed.abs()).filter(|speed| (1e-3..1e3).contains(speed))
}

/// From each dense pose to the next, with the turns on the spot between them.
fn parts(route: &Route, checker: &Checker, limits: &Limits) -> Vec<Part> {
    let (plan, places, mut parts) = (checker.plan, route.dense_places(), Vec::new());
    let mut places =
        places.windows(2).filter(|ends| route.legs.get(ends[0].0).is_some_and(|leg| leg.length != 0.0)).peekable();
    // A route that is made again may begin in a turn, with the blade already on.
    let is_under_way =
        plan.request.settled.is_some() && route.pieces.first().is_some_and(|first| plan.mows_at(first.plan_index));
    let first_stripe = if is_under_way { Some(0) } else { route.pieces.iter().position(is_stripe) };
    let stripes = first_stripe.zip(route.pieces.iter().rposition(is_stripe));
    // The last pose may face another way than the last piece ends.
    let arrival = route.pieces.last().map(|last| Piece {
        start: PlanarPose { yaw: last.end_yaw(), ..route.goal },
        length: 0.0,
        turn: route.final_turn,
        ..*last
    });
    // The last leg, and whether the body has room all along it.
    let mut known = None::<(usize, Stroke, bool)>;
    for (number, piece) in route.pieces.iter().chain(&arrival).enumerate() {
        let is_mowing =
            stripes.is_some_and(|(first, last)| (first..=last).contains(&number)) && piece.kind != PieceKind::Transit;
        let blade = |pose: usize| {
            plan.request.blade.get(pose).map_or(is_mowing, |&is_on| is_on && piece.kind != PieceKind::Dock)
        };
        if piece.length == 0.0 {
            let count = (piece.turn.abs() / TURN_A_POSE).ceil();
            parts.extend((0..count as u32).map(|part| Part {
                start: PlanarPose { yaw: piece.at(f64::from(part) / count).yaw, ..piece.start },
                length: 0.0,
                turn: piece.turn / count,
                top_speed: 0.0,
                blade: blade(piece.plan_index),
            }));
        }
        let mut left = piece.length.abs() * (1.0 - 1e-9);
        while let Some(ends) = places.next_if(|_| left > 0.0) {
            let ((leg, from), to) = (ends[0], if ends[1].0 == ends[0].0 { ends[1].1 } else { 1.0 });
            let (_, stroke, has_room) = *known.insert(known.filter(|known| known.0 == leg).unwrap_or_else(|| {
                let stroke = route.legs[leg].stroke(&route.placement);
                (leg, stroke, care(checker, &stroke) >= 1.0)
            }));
            let stroke = Stroke { curve: stroke.curve.part(from, to), ..stroke };
            let (length, turn, pose) =
                (route.legs[leg].length * (to - from), stroke.curve.turn, pose_of(plan, &stroke, from.midpoint(to)));
            let own = plan.request.speeds.get(pose).copied().and_then(usable).unwrap_or(f64::MAX);
            let top_speed =
                limits.speeds[usize::from(length < 0.0)].min(own).min(limits.yaw_rate * (length / turn).abs());
            parts.push(Part {
                start: route.pose_at(leg, from),
                length,
                turn,
                top_speed: if has_room { top_speed } else { top_speed * care(checker, &stroke) },
                blade: blade(pose),
            });
            left -= length.abs();
        }
    }
    parts
}

fn is_stripe(piece: &Piece) -> bool {
    piece.kind == PieceKind::Stripe
}

/// The pose whose step a part of a leg stands for. That matters only if the plan has columns of its own.
fn pose_of(plan: &Plan, part: &Stroke, fraction: f64) -> usize {
    if plan.request.blade.is_empty() && plan.request.speeds.is_empty() {
        return part.plan_index;
    }
    let (samples, middle) = (plan.samples(), part.curve.at(0.5).point);
    let [from, to] = part.stretch.map(|place| samples.mark_at(place));
    samples
        .pose_at(samples.mark_near(middle, from + (to - from) * fraction, (from, to), true))
        .min(plan.goal().max(1) - 1)
}

/// The share of its speed at which the body may go, for the room that it has.
fn care(checker: &Checker, stroke: &Stroke) -> f64 {
    let wanted = checker.plan.robot.wanted_gap;
    match checker.body.room(stroke, wanted) {
        Ok(room) if !room.needs_excuse && room.gap >= wanted => 1.0,
        Ok(room) if !room.needs_excuse => SLOWEST + (1.0 - SLOWEST) * room.gap / wanted,
        _ => SLOWEST,
    }
}

/// The speed at the start of each part, and at the end of the last.
fn speeds_between(parts: &[Part], acceleration: f64) -> Vec<f64> {
    let joints = parts.windows(2).map(|pair| {
        let goes_on = pair[0].length * pair[1].length > 0.0;
        if goes_on { pair[0].top_speed.min(pair[1].top_speed).powi(2) } else { 0.0 }
    });
    let mut squares: Vec<_> = [0.0].into_iter().chain(joints).chain([0.0]).collect();
    let gain = |part: usize| 2.0 * acceleration * parts[part].length.abs();
    (0..parts.len()).for_each(|part| squares[part + 1] = squares[part + 1].min(squares[part] + gain(part)));
    (0..parts.len()).rev().for_each(|part| squares[part] = squares[part].min(squares[part + 1] + gain(part)));
    squares.into_iter().map(f64::sqrt).collect()
}

/// It speeds up, holds its top speed if it gets there, and slows down.
fn duration(part: &Part, [first, last]: [f64; 2], limits: &Limits) -> f64 {
    let (length, rate) = (part.length.abs(), limits.acceleration);
    if length == 0.0 {
        return part.turn.abs() / limits.yaw_rate;
    }
    let peak = (rate * length + f64::midpoint(first * first, last * last)).sqrt().min(part.top_speed);
    let changing = (2.0 * peak * peak - first * first - last * last) / (2.0 * rate);
    (2.0 * peak - first - last) / rate + (length - changing).max(0.0) / peak
}
