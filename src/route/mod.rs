//! What is answered: a route as pieces, and everything that is read from them.

mod brushes;
mod dense;
mod drawing;
mod figures;
mod gaps;
mod layout;
mod piece;
mod progress;
mod report;
mod warnings;

pub(crate) use drawing::Drawing;
pub(crate) use layout::visit_strokes;
pub use piece::Piece;
pub(crate) use progress::Progress;
pub(crate) use report::{Report, count};

use glam::IVec2;

use crate::error::{Error, Status};
use crate::geometry::{Curve, Stroke};
use crate::map::{Grid, Placement, Thresholds};
use crate::request::Plan;
use brushes::Brushes;
use layout::Layout;
use warnings::Warning;

/// The most that an arc strays from the chords between its waypoints, in cells.
const CHORD_ERROR: f64 = 0.1;

/// A route: the answer of [`thin`](crate::thin()) and [`make_route`](crate::make_route).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Thinned {
    /// [`Status::Ok`], or [`Status::TimedOut`].
    pub status: Status,
    /// For each of the [`waypoints`](Self::waypoints), the pose of the plan that it stands for: from the first pose
    /// to the last. Unless the route is moved, the waypoints are these poses and none is repeated.
    pub kept: Vec<usize>,
    /// The legs that pass nearer than `clearance` to a blocked cell, or at `clearance` 0 have one on their
    /// cell line. Leg `n` joins waypoint `n` to the next.
    pub tight_legs: Vec<usize>,
    /// The length of the plan, in metres.
    pub input_length: f64,
    /// The length of the route, in metres.
    pub length: f64,
    /// The greatest distance from the route to a pose that it replaces, in metres.
    pub max_deviation: f64,
    /// Whether the plan shrank to under half its length with `max_deviation` off, as a coverage plan would.
    pub probably_coverage: bool,
    /// The route itself.
    pub pieces: Vec<Piece>,
    /// How many pieces are turns on the spot, or arcs tighter than `turning_radius`.
    pub sharp_turns: usize,
    /// The sum of the pieces' turns, left and right alike, in radians.
    pub turning: f64,
    /// From each waypoint to the next: a line, a part of an arc, or nothing between repeated poses.
    legs: Vec<Piece>,
    goal: (f64, f64, f64),
    /// The greatest spacing of the dense output, in metres.
    dense_spacing: f64,
    placement: Placement,
    /// Every occupied cell that a leg may clip, after the number of that leg.
    brushed: Vec<(usize, IVec2)>,
    pinned: Vec<(usize, (f64, f64))>,
    thresholds: Thresholds,
    warnings: Vec<Warning>,
}

/// Routes are equal if all that can be read from them is, whatever cells they pass and wherever their maps lie.
impl PartialEq for Thinned {
    fn eq(&self, other: &Self) -> bool {
        fn contents(route: &Thinned) -> impl PartialEq {
            let Thinned {
                status, input_length, length, max_deviation, probably_coverage, sharp_turns, turning, ..
            } = *route;
            let figures = (status, input_length, length, max_deviation, probably_coverage, sharp_turns, turning);
            let lists = (&route.kept, &route.tight_legs, &route.pieces, &route.legs, &route.pinned, &route.warnings);
            (figures, lists, route.goal, route.dense_spacing, route.thresholds)
        }
        contents(self) == contents(other) && self.gaps() == other.gaps()
    }
}

impl Thinned {
    /// The route through some of the plan's poses.
    pub(crate) fn through(plan: &Plan, kept: Vec<usize>, status: Status) -> Result<Self, Error> {
        Self::new(Layout::through(plan, &kept), kept, status)
    }

    pub(crate) fn of(plan: &Plan, strokes: &[Stroke], status: Status) -> Result<Self, Error> {
        let layout = Layout::of(plan, strokes);
        let kept = layout.legs.iter().map(|leg| leg.plan_index).chain([plan.goal()]).collect();
        Self::new(layout, kept, status)
    }

    #[inline(always)]
    fn new(Layout { plan, pieces, legs, length, .. }: Layout, kept: Vec<usize>, status: Status) -> Result<Self, Error> {
        let (options, resolution) = (plan.options, plan.grid.resolution());
        let (x, y) = plan.request.plan[plan.goal()];
        let goal_yaw = plan.request.headings.last().copied().filter(|yaw| yaw.is_finite());
        let mut route = Self {
            status,
            kept,
            tight_legs: Vec::new(),
            input_length: plan.length * resolution,
            length: length * resolution,
            max_deviation: 0.0,
            probably_coverage: options.max_deviation == 0.0 && length < plan.length / 2.0,
            sharp_turns: pieces.iter().filter(|piece| piece.is_sharp(options.turning_radius)).count(),
            turning: pieces.iter().fold(0.0, |sum, piece| sum + piece.turn.abs()),
            goal: (x, y, goal_yaw.or_else(|| Some(pieces.last()?.end_yaw())).unwrap_or(0.0)),
            pieces,
            legs,
            dense_spacing: if options.dense_spacing > 0.0 { options.dense_spacing } else { resolution },
            placement: *plan.grid.placement(),
            brushed: Vec::new(),
            pinned: plan.pins.via.iter().map(|&pose| (pose, plan.request.plan[pose])).collect(),
            thresholds: plan.thresholds,
            warnings: Vec::new(),
        };
        route.face_ahead();
        route.check_dense_count()?;
        route.max_deviation = figures::max_deviation(&route, plan) * resolution;
        route.tight_legs = figures::tight_legs(&route, plan);
        let Brushes { occupied, squeeze } = Brushes::new(&route, plan);
        (route.brushed, route.warnings) = (occupied, warnings::find(&route, plan, squeeze));
        Ok(route)
    }

    /// A leg that goes nowhere faces as the next does.
    fn face_ahead(&mut self) {
        let mut yaw = self.goal.2;
        for leg in self.legs.iter_mut().rev() {
            yaw = if leg.length == 0.0 { yaw } else { leg.start.2 };
            leg.start.2 = yaw;
        }
    }

    /// The `(x, y, yaw)` at the ends of the pieces, with each arc split so that no chord strays 0.1 cell from it.
    ///
    /// Each has the body's yaw as it leaves. The last has the goal's heading, if the plan has headings.
    #[must_use]
    pub fn waypoints(&self) -> Vec<(f64, f64, f64)> {
        self.legs.iter().map(|leg| leg.start).chain([self.goal]).collect()
    }

    /// The least distance in metres from the route to a blocked cell of this map, or to its edge.
    #[must_use]
    pub fn least_clearance(&self, grid: &Grid) -> f64 {
        figures::least_clearance(self, grid) * grid.resolution()
    }

    /// What a person should know about this route beyond its figures. It is empty when all is well.
    #[must_use]
    pub fn warning(&self) -> String {
        self.warnings.iter().map(Warning::to_string).collect::<Vec<_>>().join("; ")
    }

    pub(crate) fn legs(&self) -> &[Piece] {
        &self.legs
    }

    /// The poses of the plan that via points have pinned, and their positions.
    pub(crate) fn pinned(&self) -> &[(usize, (f64, f64))] {
        &self.pinned
    }

    fn waypoint(&self, number: usize) -> (f64, f64) {
        self.legs.get(number).map_or((self.goal.0, self.goal.1), Piece::position)
    }

    /// A leg in cells.
    fn leg_curve(&self, number: usize, placement: &Placement) -> Curve {
        if self.legs[number].turn == 0.0 {
            Curve::line(placement.to_cells(self.waypoint(number)), placement.to_cells(self.waypoint(number + 1)))
        } else {
            self.legs[number].stroke(placement).curve
        }
    }
}
