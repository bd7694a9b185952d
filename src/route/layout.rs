//! Lays a route out in the map's frame: as its pieces, and as the legs between its waypoints.

use glam::DVec2;

use super::{CHORD_ERROR, Piece};
use crate::geometry::{Curve, Stroke, angle_of, sign};
use crate::request::Plan;

pub struct Layout<'a> {
    pub plan: &'a Plan<'a>,
    pub pieces: Vec<Piece>,
    pub legs: Vec<Piece>,
    /// In cells.
    pub length: f64,
    /// The last heading, with its yaw. A turn starts as the line before it ended, which saves an arctangent.
    known: (DVec2, f64),
}

impl<'a> Layout<'a> {
    pub fn of(plan: &'a Plan, strokes: &[Stroke]) -> Self {
        let mut layout = Self::with_room(plan, strokes.len(), strokes.len());
        for stroke in strokes {
            layout.add(stroke);
        }
        if layout.legs.is_empty() && plan.goal() > 0 {
            layout.add(&Stroke {
                curve: Curve::line(plan.points[0], plan.points[0]),
                is_backwards: false,
                plan_index: 0,
            });
        }
        layout
    }

    /// The route through some of the plan's poses.
    pub fn through(plan: &'a Plan, kept: &[usize]) -> Self {
        let mut layout = Self::with_room(plan, 2 * kept.len() - 1, kept.len() - 1);
        visit_strokes(
            plan,
            kept,
            #[inline(always)]
            |stroke| layout.add(&stroke),
        );
        layout
    }

    fn with_room(plan: &'a Plan, pieces: usize, legs: usize) -> Self {
        Self {
            plan,
            pieces: Vec::with_capacity(pieces),
            legs: Vec::with_capacity(legs),
            length: 0.0,
            known: (DVec2::ZERO, 0.0),
        }
    }

    #[inline(always)]
    fn add(&mut self, stroke: &Stroke) {
        let (piece, curve) = (self.piece(stroke), &stroke.curve);
        self.length += curve.length;
        if curve.length > 0.0 || curve.turn != 0.0 {
            self.pieces.push(piece);
        }
        if curve.turn == 0.0 {
            self.legs.push(piece);
        } else if curve.length > 0.0 {
            self.add_chords(*stroke);
        }
    }

    fn add_chords(&mut self, stroke: Stroke) {
        for curve in stroke.curve.split(stroke.curve.parts_within(CHORD_ERROR)) {
            let leg = self.piece(&Stroke { curve, ..stroke });
            self.legs.push(leg);
        }
    }

    #[inline(always)]
    fn piece(&mut self, &Stroke { ref curve, is_backwards, plan_index }: &Stroke) -> Piece {
        let (plan, point, heading) = (self.plan, curve.start.point, curve.start.heading * sign(is_backwards));
        let placement = plan.grid.placement();
        // A pose of the plan is given back to the last digit.
        let is_on_pose = point.distance_squared(plan.points[plan_index]) < 1e-12;
        let (x, y) = if is_on_pose { plan.request.plan[plan_index] } else { placement.to_world(point) };
        if self.known.0 != heading {
            self.known = (heading, angle_of(placement.heading.rotate(heading) + 0.0));
        }
        let length = curve.length * placement.resolution * sign(is_backwards) + 0.0;
        Piece { start: (x, y, self.known.1), length, turn: curve.turn, plan_index }
    }
}

/// Lines between the poses kept, and a turn on the spot at each corner. A repeated pose gives an empty stroke.
#[inline(always)]
pub fn visit_strokes(plan: &Plan, kept: &[usize], mut visit: impl FnMut(Stroke)) {
    let mut facing = plan.options.keep_start_heading.then(|| plan.heading(0)).flatten();
    for (number, &pose) in kept.iter().enumerate() {
        let (point, is_backwards) = (plan.points[pose], plan.pins.is_backwards(pose));
        let line = kept.get(number + 1).map(|&next| Curve::line(point, plan.points[next]));
        let wanted = match &line {
            Some(line) => (line.length > 0.0).then(|| line.start.heading * sign(is_backwards)),
            None => plan.options.keep_goal_heading.then(|| plan.heading(pose)).flatten(),
        };
        if let Some(turn) = facing.zip(wanted).and_then(|(from, to)| Stroke::turn(point, from, to, pose)) {
            visit(turn);
        }
        if let Some(curve) = line {
            visit(Stroke { curve, is_backwards, plan_index: pose });
        }
        facing = wanted.or(facing);
    }
}
