//! What is answered: a route as pieces, and everything that is read from them.

mod brushes;
mod dense;
mod deviation;
mod drawing;
mod figures;
mod gaps;
mod layout;
mod piece;
mod progress;
mod report;
mod timing;
mod uncut;
mod warnings;

pub use deviation::Skipped;
pub(crate) use drawing::Drawing;
pub use piece::{Piece, PlanarPose};
pub(crate) use progress::Progress;
pub(crate) use report::{Report, count};
pub use timing::TimedPose;
pub use warnings::Warning;

use std::sync::OnceLock;

use glam::IVec2;

use crate::error::{Error, Status};
use crate::geometry::{Curve, PieceKind, Segment, Stroke};
use crate::map::{Grid, Placement, Thresholds};
use crate::request::{Plan, Settled};
use crate::rule::{Checker, Run};
use brushes::Brushes;
use deviation::Deviation;
use layout::Layout;
use uncut::Uncut;

/// The most that an arc strays from the chords between its waypoints, in cells.
const CHORD_ERROR: f64 = 0.1;

/// A route: the answer of [`thin`](crate::thin()) and [`make_route`](crate::make_route).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Route {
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
    /// The farthest that the route is from the plan, or the plan from the route, in metres.
    pub max_deviation: f64,
    /// The route itself.
    pub pieces: Vec<Piece>,
    /// How many pieces are turns on the spot, or arcs tighter than `turning_radius`.
    pub sharp_turns: usize,
    /// The sum of the pieces' turns, left and right alike, in radians.
    pub turning: f64,
    /// The square metres that the plan's blade cuts and the route's does not. It is 0 if nothing is mown.
    pub uncut_area: f64,
    /// The parts of a mowing plan that the route leaves out.
    pub skipped: Vec<Skipped>,
    /// The dense poses with their times and speeds, and more for each turn on the spot. Empty without `max_speed`.
    pub trajectory: Vec<TimedPose>,
    /// What a person should know about it. Empty when all is well.
    pub warnings: Vec<Warning>,
    /// From each waypoint to the next: a line, a part of a turn, or nothing between repeated poses.
    pub(crate) legs: Vec<Piece>,
    leg_ends: OnceLock<Vec<f64>>,
    goal: PlanarPose,
    /// Whether the last pose faces as the plan's does, and how far the robot turns on the spot to do so.
    pub(crate) has_goal_orientation: bool,
    final_turn: f64,
    /// The greatest spacing of the dense output, in metres.
    dense_spacing: f64,
    placement: Placement,
    thresholds: Thresholds,
    /// Every occupied cell that a leg may clip, after the number of that leg.
    brushed: Vec<(usize, IVec2)>,
    /// The poses of the plan that via points have pinned, and their positions.
    pub(crate) pinned: Vec<(usize, (f64, f64))>,
    /// For pictures, in cells.
    uncut_strips: Vec<Segment>,
    skipped_lines: Vec<Segment>,
    pub(crate) settled: Settled,
}

/// Routes are equal if all that can be read from them is, whatever cells they pass and wherever their maps lie.
impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        fn contents(route: &Route) -> impl PartialEq {
            let Route { status, input_length, length, max_deviation, sharp_turns, turning, uncut_area, .. } = *route;
            let figures = (status, input_length, length, max_deviation, sharp_turns, turning, uncut_area);
            let lists = (&route.kept, &route.tight_legs, &route.pieces, &route.legs, &route.pinned, &route.warnings);
            (figures, lists, &route.skipped, &route.trajectory, route.goal, route.dense_spacing, route.thresholds)
        }
        contents(self) == contents(other) && self.gaps() == other.gaps()
    }
}

impl Route {
    /// Takes strokes that have been proved.
    pub(crate) fn new(checker: &Checker, strokes: &[Stroke], status: Status) -> Result<Self, Error> {
        let (plan, resolution) = (checker.plan, checker.plan.grid.resolution());
        let (options, Layout { pieces, legs, length, .. }) = (plan.request.options, Layout::of(plan, strokes));
        let deviation = Deviation::new(plan, strokes);
        let uncut = if plan.is_mowing() { Uncut::new(plan, strokes) } else { Uncut::default() };
        let turning_radius = options.turning_radius.max(options.min_turning_radius);
        let mut route = Self {
            status,
            kept: legs.iter().map(|leg| leg.plan_index).chain([plan.goal()]).collect(),
            tight_legs: Vec::new(),
            input_length: plan.length * resolution,
            length: length * resolution,
            max_deviation: deviation.most * resolution,
            sharp_turns: pieces.iter().filter(|piece| piece.is_sharp(turning_radius)).count(),
            turning: pieces.iter().fold(0.0, |sum, piece| sum + piece.turn.abs()),
            uncut_area: uncut.area * resolution * resolution,
            skipped: deviation.skipped,
            trajectory: Vec::new(),
            warnings: Vec::new(),
            pieces,
            legs,
            leg_ends: OnceLock::new(),
            goal: PlanarPose::default(),
            has_goal_orientation: true,
            final_turn: 0.0,
            dense_spacing: if options.dense_spacing > 0.0 { options.dense_spacing } else { resolution },
            placement: *plan.grid.placement(),
            thresholds: plan.thresholds,
            brushed: Vec::new(),
            pinned: plan.via.poses.iter().map(|&pose| (pose, plan.request.plan[pose])).collect(),
            uncut_strips: uncut.strips,
            skipped_lines: deviation.skipped_lines,
            settled: Settled::new(plan, strokes.first()),
        };
        route.arrive(checker, strokes);
        route.check_dense_count()?;
        route.tight_legs = figures::tight_legs(&route, plan);
        let Brushes { occupied, squeeze } = Brushes::new(&route, plan);
        (route.brushed, route.warnings) = (occupied, warnings::find(&route, plan, squeeze));
        route.trajectory = timing::trajectory(&route, checker);
        Ok(route)
    }

    /// Sets the last pose. It has the goal's orientation only if the robot can turn to it there.
    fn arrive(&mut self, checker: &Checker, strokes: &[Stroke]) {
        let plan: &Plan = checker.plan;
        let arrival = strokes.iter().rfind(|stroke| stroke.curve.moves()).map(|last| last.body_at(1.0));
        let (goal, facing) = (plan.points[plan.goal()], arrival.map(|pose| pose.heading).or(plan.headings.start));
        let is_at_goal = arrival.is_none_or(|pose| pose.is_at(goal));
        let turn = facing
            .zip(plan.heading(plan.goal()))
            .and_then(|headings| Stroke::on_the_spot(goal, headings.into(), PieceKind::Turn, plan.goal() as f64));
        let is_docked = plan.docks[1].as_ref().is_some_and(|dock| dock.heading.is_some());
        let can_turn = |turn| plan.rules.keeps_poses || checker.moved(&Run::of(&[turn], true)).is_ok();
        self.has_goal_orientation = is_at_goal && turn.is_none_or(|turn| !is_docked && can_turn(turn));
        self.final_turn = turn
            .filter(|_| self.has_goal_orientation && !plan.is_blank(plan.goal()))
            .map_or(0.0, |turn| turn.curve.turn);

        let position = arrival
            .filter(|_| !is_at_goal)
            .map_or(plan.request.plan[plan.goal()], |pose| self.placement.to_world(pose.point));
        let goal_yaw = plan.request.headings.last().copied().filter(|yaw| yaw.is_finite() && self.has_goal_orientation);
        let start_yaw =
            || plan.request.start_heading.or(plan.request.headings.first().copied()).filter(|yaw| yaw.is_finite());
        let mut yaw = goal_yaw.or_else(|| Some(self.pieces.last()?.end_yaw())).or_else(start_yaw).unwrap_or(0.0);
        self.goal = PlanarPose::new(position, yaw);
        // A leg that goes nowhere faces as the next does.
        for leg in self.legs.iter_mut().rev() {
            yaw = if leg.length == 0.0 && leg.turn == 0.0 { yaw } else { leg.start.yaw };
            leg.start.yaw = yaw;
        }
    }

    /// The poses at the ends of the pieces, with each arc split so that no chord strays 0.1 cell from it.
    ///
    /// Each has the body's yaw as it leaves. The last has the goal's heading, if the plan has one and the robot can turn
    /// to it there.
    #[must_use]
    pub fn waypoints(&self) -> Vec<PlanarPose> {
        self.legs.iter().map(|leg| leg.start).chain([self.goal]).collect()
    }

    /// The seconds that it takes to drive, if it is timed.
    #[must_use]
    pub fn duration(&self) -> Option<f64> {
        self.trajectory.last().map(|last| last.time)
    }

    /// Whether any of it mows.
    #[must_use]
    pub fn is_mowing(&self) -> bool {
        self.settled.is_mowing()
    }

    /// Whether it leaves the plan's poses. If not, each waypoint is one of them.
    #[must_use]
    pub fn is_moved(&self) -> bool {
        self.settled.is_moved
    }

    /// The least distance in metres from the route to a blocked cell of this map, or to its edge.
    #[must_use]
    pub fn least_clearance(&self, grid: &Grid) -> f64 {
        figures::least_clearance(self, grid) * grid.resolution()
    }

    /// For a person: what a mowing route leaves uncut, and the warnings. It is empty for a transit with none.
    #[must_use]
    pub fn message(&self) -> String {
        let warnings = self.warnings.iter().map(Warning::to_string);
        self.grass_left().into_iter().chain(warnings).collect::<Vec<_>>().join("; ")
    }

    fn grass_left(&self) -> Option<String> {
        self.is_mowing()
            .then(|| format!("{:.2} m² uncut, {} skipped", self.uncut_area, count(self.skipped.len(), "part")))
    }

    fn waypoint(&self, number: usize) -> (f64, f64) {
        self.legs.get(number).map_or(self.goal.position(), Piece::position)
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
