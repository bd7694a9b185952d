//! Ways to rule out legs that cannot pass the shape test.

mod bends;
mod cones;
mod fall_backs;

use std::cell::OnceCell;

use glam::DVec2;

use crate::geometry::SLACK;
use crate::request::Plan;
use bends::Bends;
use cones::Cones;
use fall_backs::FallBacks;

/// Legs in the same one of this many sectors often fail for the same poses.
const SECTORS: usize = 128;

pub struct ShapeSieve<'a> {
    plan: &'a Plan<'a>,
    /// In cells. A little extra keeps rounding from ruling out a leg that the rule would accept.
    tolerance: f64,
    cones: Cones,
    bends: OnceCell<Bends>,
    fall_backs: Option<FallBacks>,
    /// The poses that the last leg failed for, and those of the last leg in each sector.
    latest: [usize; 2],
    witnesses: Vec<[usize; 2]>,
}

impl<'a> ShapeSieve<'a> {
    pub fn new(plan: &'a Plan, tolerance: f64) -> Self {
        let (tolerance, cones) = (tolerance + SLACK + 1e-6, Cones::default());
        Self { plan, tolerance, cones, bends: OnceCell::new(), fall_backs: None, latest: [0; 2], witnesses: Vec::new() }
    }

    /// Looks ahead from a waypoint, and returns the last pose up to `last` that a leg from it might reach.
    pub fn look_ahead(&mut self, from: usize, last: usize) -> usize {
        let (points, tolerance) = (&self.plan.points, self.tolerance);
        let limit =
            || self.fall_backs.get_or_insert_with(|| FallBacks::new(points, tolerance)).limit(points, from, last);
        self.cones.look_ahead(&points[..=last], from, tolerance, limit)
    }

    /// The same, but less tight, and with no pass along the plan.
    pub fn glance_ahead(&self, from: usize, last: usize) -> usize {
        let last = last.min(self.bends.get_or_init(|| Bends::new(&self.plan.points, self.tolerance)).limit(from));
        let strays = |to: usize| {
            let (leg, half) = (self.plan.segment(from, to), (to - from) / 2);
            let mut backs = std::iter::successors(Some(half), |back| (*back > 1).then_some(back / 2));
            backs.any(|back| leg.distance_squared_to(self.plan.points[to - back]) > self.tolerance.powi(2))
        };
        // On a curve most legs stray, and trying them all would cost as much as looking ahead.
        let nearest = (last - (last - from) / 8).saturating_sub(32).max(from + 1);
        (nearest + 1..=last).rfind(|&to| !strays(to)).unwrap_or(nearest)
    }

    pub fn excludes(&self, from: usize, to: usize) -> bool {
        let (leg, points, squared) = (self.plan.segment(from, to), &self.plan.points, self.tolerance.powi(2));
        let fails_for = |[leader, pose]: [usize; 2]| {
            let along = leg.end - leg.start;
            let back = (points[leader] - points[pose]).dot(along);
            let falls_back = from <= leader && back > 0.0 && back.powi(2) > squared * along.length_squared();
            from < pose && pose <= to && (falls_back || leg.distance_squared_to(points[pose]) > squared)
        };
        self.cones.exclude(from, to)
            || (!self.witnesses.is_empty()
                && (fails_for(self.witnesses[self.sector(from, to)]) || fails_for(self.latest)))
    }

    pub fn remember(&mut self, from: usize, to: usize, poses: [usize; 2]) {
        let sector = self.sector(from, to);
        self.witnesses.resize(SECTORS, [0; 2]);
        (self.witnesses[sector], self.latest) = (poses, poses);
    }

    /// The sectors are not quite equal, which saves an arctangent.
    fn sector(&self, from: usize, to: usize) -> usize {
        let DVec2 { x, y } = self.plan.points[to] - self.plan.points[from];
        let quarters = 2.0 + (1.0 - x / (x.abs() + y.abs())).copysign(y);
        (quarters * (SECTORS / 4) as f64) as usize % SECTORS
    }
}
