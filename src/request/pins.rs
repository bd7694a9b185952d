//! The poses that a route must keep: via points, and the cusps at which the robot changes direction.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::{Request, show};
use crate::error::{Error, Status};
use crate::geometry::{bounds, direction};
use crate::limits;

/// Metres within which the plan passes a via point.
const VIA_REACH: f64 = 1.0;
/// Poses under one bounding box, so that 10,000 via points need not each look at every pose.
const BATCH: usize = 512;

#[derive(Default)]
pub struct Pins {
    /// The via points' poses and the cusps, rising.
    pub poses: Vec<usize>,
    /// The via points' poses alone.
    pub via: Vec<usize>,
    cusps: Vec<usize>,
    starts_backwards: bool,
    /// The via points that were left out.
    pub missed: Vec<usize>,
}

/// The poses from one cusp to the next, which are all driven the same way.
#[derive(Clone, Copy)]
pub struct Section {
    pub first: usize,
    pub last: usize,
    pub is_backwards: bool,
}

impl Pins {
    pub fn new(request: &Request) -> Result<Self, Error> {
        let mut pins = Self::default();
        if !request.via_points.is_empty() {
            pins.pin_via_points(request)?;
        }
        if request.options.reversing {
            pins.find_cusps(request);
        }
        Ok(pins)
    }

    /// `goal` is the plan's last pose.
    pub fn sections(&self, goal: usize) -> impl Iterator<Item = Section> {
        (0..=self.cusps.len()).map(move |number| Section {
            first: number.checked_sub(1).map_or(0, |before| self.cusps[before]),
            last: self.cusps.get(number).copied().unwrap_or(goal),
            is_backwards: self.starts_backwards != (number % 2 == 1),
        })
    }

    /// Whether the step that leaves a pose is driven backwards.
    pub fn is_backwards(&self, pose: usize) -> bool {
        self.starts_backwards != (self.cusps.partition_point(|&cusp| cusp <= pose) % 2 == 1)
    }

    fn find_cusps(&mut self, request: &Request) {
        let mut before = None;
        for (pose, alignment) in alignments(request) {
            let is_backwards = alignment < 0.0;
            match before.replace(is_backwards) {
                None => self.starts_backwards = is_backwards,
                Some(was_backwards) if was_backwards != is_backwards => self.cusps.push(pose),
                Some(_) => {}
            }
        }
        self.poses.extend(&self.cusps);
        self.poses.sort_unstable();
        self.poses.dedup();
    }

    fn pin_via_points(&mut self, request: &Request) -> Result<(), Error> {
        let (plan, count) = (request.plan, request.via_points.len());
        if count > limits::VIA_POINTS {
            let message = format!("{count} via points are over the limit of {}", limits::VIA_POINTS);
            return Err(Error::new(Status::InvalidPlan, message));
        }

        let boxes: Vec<_> = plan.chunks(BATCH).map(|batch| bounds(batch.iter().map(|&at| at.into()))).collect();
        for (number, &via) in request.via_points.iter().enumerate() {
            let first = self.poses.last().map_or(0, |pin| pin + 1);
            match nearest_on_first_pass(plan, &boxes, first, via.into()) {
                Some(pose) => self.poses.push(pose),
                None if request.skip_missed_via_points => self.missed.push(number),
                None => {
                    let (at, when) = (show(via), if first > 0 { " after the one before it" } else { "" });
                    let message = format!(
                        "no pose of the plan is within {VIA_REACH} m of via point {number} at {at}{when}. \
                         Plan through the via points, in their order"
                    );
                    return Err(Error::new(Status::InvalidPlan, message).at_place(via));
                }
            }
        }
        self.via.clone_from(&self.poses);
        Ok(())
    }
}

fn nearest_on_first_pass(plan: &[(f64, f64)], boxes: &[(DVec2, DVec2)], first: usize, via: DVec2) -> Option<usize> {
    let distance = |pose: usize| via.distance(plan[pose].into());
    let is_near = |&batch: &usize| via.distance(via.max(boxes[batch].0).min(boxes[batch].1)) <= VIA_REACH;
    let batches = (first / BATCH..boxes.len()).filter(is_near);
    let mut poses = batches.flat_map(|batch| first.max(batch * BATCH)..plan.len().min((batch + 1) * BATCH));
    let entry = poses.find(|&pose| distance(pose) <= VIA_REACH)?;
    let pass = (entry..plan.len()).take_while(|&pose| distance(pose) <= VIA_REACH);
    // Of two that are equally near, as on the way out and the way back, rounding must not choose the later.
    pass.reduce(|best, pose| if distance(pose) < distance(best) - 1e-9 { pose } else { best })
}

/// For each pose that is left by a step of some length: the cosine of the angle between its heading and that step.
fn alignments<'a>(request: &Request<'a>) -> impl Iterator<Item = (usize, f64)> + Clone + 'a {
    // Shorter steps are the noise of a robot that stands still, or of rounding.
    const SHORTEST: f64 = 1e-6;

    request.plan.windows(2).zip(request.headings).enumerate().filter_map(|(pose, (ends, &heading))| {
        let step = DVec2::from(ends[1]) - DVec2::from(ends[0]);
        (step.length() > SHORTEST).then(|| (pose, step.normalize().dot(direction(heading))))
    })
}

impl Request<'_> {
    /// Whether the headings are those of a car that reverses somewhere, though `reversing` is off.
    pub(crate) fn seems_to_reverse(&self) -> bool {
        // A planner without headings still gives the robot's at the start, and the goal's at the end.
        let between_ends = self.headings.get(1..self.headings.len().saturating_sub(1)).unwrap_or_default();
        let mut steps = alignments(self).map(|step| step.1);
        !self.options.reversing
            && between_ends.windows(2).any(|pair| (pair[0] - pair[1]).abs() > 1e-6)
            && steps.clone().all(|alignment| alignment.abs() >= FRAC_1_SQRT_2 - 1e-9)
            && steps.any(|alignment| alignment < 0.0)
    }
}
