//! Resamples a route for controllers that follow nearby poses instead of lines.

use glam::DVec2;

use super::{Progress, Thinned};
use crate::error::{Error, Status};
use crate::geometry::SLACK;
use crate::limits;
use crate::request::Plan;

/// Some controllers take a path with fewer poses than this for "goal reached".
const FEWEST_POSES: usize = 3;

/// Where a leg clips an occupied cell, between two fractions of its way. A pose goes at each end, and none between.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    leg: usize,
    from: f64,
    to: f64,
}

impl Thinned {
    /// The route resampled at `dense_spacing` or less, as `(x, y, yaw)`: three poses or more, waypoints included.
    ///
    /// No pose is in an occupied cell unless it is the plan's own. Where a leg clips one, the spacing can be wider.
    #[must_use]
    pub fn dense_poses(&self) -> Vec<(f64, f64, f64)> {
        self.dense_places().into_iter().map(|(leg, fraction)| self.pose_at(leg, fraction)).collect()
    }

    /// The positions of [`dense_poses`](Self::dense_poses). The route holds all that it needs, so `plan` is not read.
    #[must_use]
    pub fn dense(&self, plan: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let _ = plan;
        self.dense_poses().into_iter().map(|(x, y, _)| (x, y)).collect()
    }

    /// Each dense pose as the waypoint before it, and the fraction of the way to the next.
    pub(crate) fn dense_places(&self) -> Vec<(usize, f64)> {
        let (mut places, mut gaps) = (Vec::new(), self.gaps.iter().peekable());
        for leg in 0..self.legs.len() {
            places.push((leg, 0.0));
            let mut done = 0.0;
            for fraction in self.fractions(leg) {
                if let Some(gap) = gaps.next_if(|gap| gap.leg == leg && gap.from <= fraction) {
                    places.extend(
                        [gap.from, gap.to].into_iter().filter(|&end| done < end && end < 1.0).map(|end| (leg, end)),
                    );
                    done = gap.to;
                }
                if fraction > done {
                    places.push((leg, fraction));
                    done = fraction;
                }
            }
        }
        places.resize(FEWEST_POSES.max(places.len() + 1), (self.legs.len(), 0.0));
        places
    }

    pub(crate) fn pose_at(&self, waypoint: usize, fraction: f64) -> (f64, f64, f64) {
        match self.legs.get(waypoint) {
            None => self.goal,
            Some(leg) if fraction == 0.0 => leg.start,
            Some(leg) if leg.turn != 0.0 => leg.at(fraction),
            Some(leg) => {
                let start = DVec2::from(leg.position());
                let position = start + (DVec2::from(self.waypoint(waypoint + 1)) - start) * fraction;
                (position.x, position.y, leg.start.2)
            }
        }
    }

    /// Whether a dense pose ahead of the robot, as the route was on an earlier map, may now be in an occupied cell.
    pub(crate) fn has_gaps_beyond(&self, earlier: &Self, progress: Progress) -> bool {
        let is_known =
            |gap: &Gap| earlier.gaps.iter().any(|old| old.leg == gap.leg && old.from < gap.to && gap.from < old.to);
        !self.gaps.iter().filter(|gap| (gap.leg, gap.to) > (progress.leg, progress.fraction)).all(is_known)
    }

    /// How many equal parts a leg is cut into.
    fn parts(&self, leg: usize) -> usize {
        // A 32-bit resolution must not turn ten cells into eleven parts.
        let parts = (self.legs[leg].length.abs() / self.dense_spacing * (1.0 - 1e-6)).ceil() as usize;
        parts.max(if self.legs.len() == 1 { FEWEST_POSES - 1 } else { 1 })
    }

    fn fractions(&self, leg: usize) -> impl Iterator<Item = f64> + use<> {
        let parts = self.parts(leg);
        (1..parts).map(move |part| part as f64 / parts as f64)
    }

    pub(super) fn check_dense_count(&self) -> Result<(), Error> {
        if (0..self.legs.len()).fold(1_usize, |poses, leg| poses.saturating_add(self.parts(leg))) <= limits::POSES {
            return Ok(());
        }
        let message = format!(
            "at a spacing of {} m the dense output would be over the limit of {} poses. Raise dense_spacing",
            self.dense_spacing,
            limits::POSES
        );
        Err(Error::new(Status::InvalidPlan, message))
    }
}

pub fn find_gaps(route: &Thinned, plan: &Plan) -> Vec<Gap> {
    /// Cells between the tries for the ends of a gap.
    const STRIDE: f64 = 0.02;

    let keeps_clear = plan.in_cells(plan.options.clearance) > 4.0 * SLACK;
    let may_clip = |leg: &usize| !keeps_clear || route.tight_legs.binary_search(leg).is_ok();
    let mut gaps = Vec::<Gap>::new();
    for leg in (0..route.legs.len()).filter(may_clip).filter(|&leg| route.legs[leg].turn == 0.0) {
        let line = route.leg_curve(leg, plan.grid.placement());
        let is_inside = |fraction: f64| {
            let cell = plan.grid.cell_holding(line.start.point.lerp(line.end.point, fraction));
            (0.0..=1.0).contains(&fraction) && cell.is_some_and(|cell| plan.is_occupied(cell))
        };
        for fraction in route.fractions(leg).filter(|&fraction| line.length > 0.0 && is_inside(fraction)) {
            if gaps.last().is_none_or(|gap| gap.leg < leg || gap.to < fraction) {
                let edge = |stride: f64| (1..).map(|n| fraction + f64::from(n) * stride).find(|&at| !is_inside(at));
                let [from, to] = [-STRIDE, STRIDE].map(|stride| edge(stride / line.length).unwrap_or(fraction));
                gaps.push(Gap { leg, from, to });
            }
        }
    }
    gaps
}
