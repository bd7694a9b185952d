//! Lays a route out in the map's frame: as its pieces, and as the legs between its waypoints.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::{CHORD_ERROR, Piece, PlanarPose};
use crate::geometry::{Curve, PieceKind, Stroke, angle_of, sign};
use crate::request::Plan;

pub struct Layout<'a> {
    plan: &'a Plan<'a>,
    pub pieces: Vec<Piece>,
    pub legs: Vec<Piece>,
    /// In cells.
    pub length: f64,
    /// The last heading, with its yaw. A turn starts as the line before it ended, which saves an arctangent.
    known: (DVec2, f64),
}

impl<'a> Layout<'a> {
    pub fn of(plan: &'a Plan, strokes: &[Stroke]) -> Self {
        let (pieces, legs) = (Vec::with_capacity(strokes.len()), Vec::with_capacity(strokes.len()));
        let mut layout = Self { plan, pieces, legs, length: 0.0, known: (DVec2::ZERO, 0.0) };
        for stroke in strokes {
            layout.add(stroke);
        }
        if layout.legs.is_empty() && plan.goal() > 0 {
            layout.add(&Stroke::new(Curve::line(plan.points[0], plan.points[0]), PieceKind::Transit, [0.0; 2]));
        }
        layout
    }

    #[inline(always)]
    fn add(&mut self, stroke: &Stroke) {
        let (piece, curve) = (self.piece(stroke), &stroke.curve);
        self.length += curve.length;
        if curve.moves() {
            self.pieces.push(piece);
        }
        if curve.turn == 0.0 {
            self.legs.push(piece);
        } else if curve.length > 0.0 {
            self.add_parts(stroke, curve.parts_within(CHORD_ERROR));
        } else if curve.turn.abs() > PI + 1e-6 {
            // A robot that follows poses would take the shorter way round.
            self.add_parts(stroke, (curve.turn.abs() / FRAC_PI_2).ceil() as usize);
        }
    }

    fn add_parts(&mut self, stroke: &Stroke, parts: usize) {
        for curve in stroke.curve.split(parts) {
            let leg = self.piece(&Stroke { curve, ..*stroke });
            self.legs.push(leg);
        }
    }

    #[inline(always)]
    fn piece(&mut self, &Stroke { ref curve, is_backwards, kind, plan_index, stretch }: &Stroke) -> Piece {
        let (plan, point, heading) = (self.plan, curve.start.point, curve.start.heading * sign(is_backwards));
        let placement = plan.grid.placement();
        // A pose of the plan is given back to the last digit.
        let is_on_pose = point.distance_squared(plan.points[plan_index]) < 1e-12;
        let position = if is_on_pose { plan.request.plan[plan_index] } else { placement.to_world(point) };
        if self.known.0 != heading {
            self.known = (heading, angle_of(placement.heading.rotate(heading) + 0.0));
        }
        let length = curve.length * placement.resolution * sign(is_backwards) + 0.0;
        let is_link = kind == PieceKind::Stripe && plan.spans.is_link(stretch.map(|place| place as usize));
        let kind = if is_link { PieceKind::Turn } else { kind };
        Piece { start: PlanarPose::new(position, self.known.1), length, turn: curve.turn, plan_index, kind, stretch }
    }
}
