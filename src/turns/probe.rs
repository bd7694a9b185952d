//! Quick looks at whether the robot fits. Most turns fail, and these spare the checker from saying so.

use std::f64::consts::TAU;
use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, IVec2};

use super::words::Swing;
use crate::geometry::{Curve, Pose, SLACK, bounds, direction, quick_floor, sign};
use crate::map::Index;
use crate::rule::Checker;

/// Cells that a point of the outline moves between two looks along a word.
const STRIDE: f64 = 3.0;
/// Gaps are told apart in this many steps, up to the one that the robot wants.
const GAP_STEPS: usize = 4;
/// The probe is believed if the body has this share of the gap that it found.
pub const SURE_GAP: f64 = 0.7;
const MOST_CORNERS: usize = 8;

/// A point of the body's outline.
#[derive(Clone, Copy)]
struct Feeler {
    point: DVec2,
    /// Away from the body, and as long as one step of the gap.
    outwards: DVec2,
}

pub struct Probe<'a> {
    checker: &'a Checker<'a>,
    feelers: Vec<Feeler>,
    /// Those that meet new ground. They are by gear, forwards first, and by steering: left, straight and right.
    leading: [[Vec<Feeler>; 3]; 2],
    reach: f64,
}

impl<'a> Probe<'a> {
    pub fn new(checker: &'a Checker<'a>) -> Self {
        let (robot, at_rest) = (&checker.plan.robot, Pose { point: DVec2::ZERO, heading: DVec2::X });
        let mut points = robot.body.as_ref().map_or(vec![], |shape| shape.corners_at(at_rest));
        let (low, high) = bounds(points.iter().copied());
        points = points.iter().copied().step_by(points.len().div_ceil(MOST_CORNERS).max(1)).collect();
        // The inside of a turn is nearest to an obstacle beside the turning centre.
        let sides = [low.y, high.y].map(|y| DVec2::Y * y);
        points.extend(
            sides.into_iter().filter(|&side| robot.body.as_ref().is_some_and(|shape| shape.depth_of(side) > -SLACK)),
        );
        let feeler = |point: DVec2| {
            let place = (point - low) / (high - low);
            let outwards = DVec2::from(place.to_array().map(|share| f64::from(share > 0.95) - f64::from(share < 0.05)));
            Feeler { point, outwards: outwards.normalize_or_zero() * robot.wanted_gap / GAP_STEPS as f64 }
        };
        let feelers: Vec<_> = points.into_iter().map(feeler).collect();
        let leading = |gear: f64, side: f64| {
            // A tail swings out on the outside of a turn.
            let leads = |&&Feeler { point, .. }: &&Feeler| {
                point.x * gear > 0.0 || point.y * side * if point.x == 0.0 { 1.0 } else { -1.0 } > 0.0
            };
            feelers.iter().filter(leads).copied().collect()
        };
        let leading = [1.0, -1.0].map(|gear| [1.0, 0.0, -1.0].map(|side| leading(gear, side)));
        Self { checker, feelers, leading, reach: robot.reach() }
    }

    /// About what share of its wanted gap the body has along some curves, each with whether it is driven backwards.
    /// It is `None` if the body surely touches something.
    pub fn gap_share(&self, curves: impl Iterator<Item = (Curve, bool)>) -> Option<f64> {
        let Some(solid) = self.checker.body.solid() else { return Some(1.0) };
        let mut step = GAP_STEPS;
        for (curve, is_backwards) in curves {
            let parts = ((curve.length + curve.turn.abs() * self.reach) / STRIDE).min(64.0) as u32 + 1;
            let (turn, length) = (curve.turn / f64::from(parts), curve.length / f64::from(parts));
            let half_turn = if turn == 0.0 { DVec2::X } else { direction(turn / 2.0) };
            let (chord, mut pose) = (if turn == 0.0 { length } else { 2.0 * length * half_turn.y / turn }, curve.start);
            let side = turn * sign(is_backwards);
            let leading = &self.leading[usize::from(is_backwards)][usize::from(side <= 0.0) + usize::from(side < 0.0)];
            let feelers = if length == 0.0 { &self.feelers } else { leading };
            for _ in 0..parts {
                let along = half_turn.rotate(pose.heading);
                pose = Pose { point: pose.point + along * chord, heading: half_turn.rotate(along) };
                while is_in(solid, pose.reversed_if(is_backwards), feelers, step) {
                    step = step.checked_sub(1)?;
                }
            }
        }
        Some(step as f64 / GAP_STEPS as f64)
    }

    /// How far the body can turn as it leaves a pose, and as it arrives there.
    pub fn swings(&self, pose: Pose, radius: f64) -> [Swing; 2] {
        let Some(solid) = self.checker.body.solid().filter(|_| radius > 0.0) else { return [Swing::FREE; 2] };
        let step = (STRIDE / 2.0 / (radius + self.reach)).clamp(0.05, 0.5);
        let rotation = direction(step);
        let room = |side: f64, gear: f64| {
            let (centre, by) =
                (pose.point + pose.heading.perp() * side * radius, rotation.with_y(rotation.y * side * gear));
            let headings = std::iter::successors(Some(by.rotate(pose.heading)), |&heading| Some(by.rotate(heading)));
            let mut poses = headings
                .take((TAU / step) as usize)
                .map(|heading| Pose { point: centre - heading.perp() * side * radius, heading });
            let feelers = &self.leading[usize::from(gear < 0.0)][2 * usize::from(side < 0.0)];
            poses.position(|pose| is_in(solid, pose, feelers, 0)).map_or(f64::INFINITY, |free| (free + 1) as f64 * step)
        };
        // Arriving forwards sweeps the same ground as leaving backwards.
        let [left, right] = [1.0, -1.0].map(|side| [room(side, 1.0), room(side, -1.0)]);
        let swing = |gears: [usize; 2]| Swing([left, right].map(|side| gears.map(|gear| side[gear])));
        [swing([0, 1]), swing([1, 0])]
    }

    /// Whether the robot may stand at a pose.
    pub fn fits(&self, pose: Pose) -> bool {
        let Checker { plan, body, margin, .. } = self.checker;
        let judge = |cell, distance| if distance < margin.demand(cell) { Break(()) } else { Continue(()) };
        !body.solid().is_some_and(|solid| is_in(solid, pose, &self.feelers, 0))
            && body.gap_at(pose, body.contact) >= body.contact
            && plan.index.sweep_curve(&Curve::new(pose, 0.0, 0.0), margin.wanted, judge).is_continue()
    }
}

/// Whether any of some feelers is in a solid cell, when it is moved out by some steps of the gap.
#[inline(always)]
fn is_in(solid: &Index, pose: Pose, feelers: &[Feeler], steps: usize) -> bool {
    feelers.iter().map(|feeler| pose.place(feeler.point + feeler.outwards * steps as f64)).any(|point| {
        let cell = IVec2::new(quick_floor(point.x), quick_floor(point.y));
        !solid.contains(cell) || solid.is_blocked(cell)
    })
}
