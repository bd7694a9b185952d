//! Resamples a route for controllers that follow nearby poses instead of lines.

use glam::DVec2;

use super::{PlanarPose, Route};
use crate::error::{Error, Status};
use crate::limits;

/// Some controllers take a path with fewer poses than this for "goal reached".
const FEWEST_POSES: usize = 3;

impl Route {
    /// The route resampled at `dense_spacing` or less: three poses or more, waypoints included.
    ///
    /// No pose is in an occupied cell unless it is the plan's own. Where a leg clips one, the spacing can be wider.
    #[must_use]
    pub fn dense_poses(&self) -> Vec<PlanarPose> {
        self.dense_places().into_iter().map(|(leg, fraction)| self.pose_at(leg, fraction)).collect()
    }

    /// The positions of [`dense_poses`](Self::dense_poses).
    #[must_use]
    pub fn dense(&self) -> Vec<(f64, f64)> {
        self.dense_poses().into_iter().map(PlanarPose::position).collect()
    }

    /// Each dense pose as the waypoint before it, and the fraction of the way to the next.
    pub(crate) fn dense_places(&self) -> Vec<(usize, f64)> {
        let (mut places, mut gaps) = (Vec::new(), self.gaps().into_iter().peekable());
        for leg in 0..self.legs.len() {
            places.push((leg, 0.0));
            let mut done = 0.0;
            for fraction in self.fractions_within(leg, 0.0, 1.0) {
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

    pub(crate) fn pose_at(&self, waypoint: usize, fraction: f64) -> PlanarPose {
        match self.legs.get(waypoint) {
            None => self.goal,
            Some(leg) if fraction == 0.0 => leg.start,
            Some(leg) if leg.turn != 0.0 => leg.at(fraction),
            Some(leg) => {
                let start = DVec2::from(leg.position());
                let position = start + (DVec2::from(self.waypoint(waypoint + 1)) - start) * fraction;
                PlanarPose::new(position.into(), leg.start.yaw)
            }
        }
    }

    /// How many equal parts a leg is cut into.
    fn parts(&self, leg: usize) -> usize {
        // A 32-bit resolution must not turn ten cells into eleven parts.
        let exact = self.legs[leg].length.abs() / self.dense_spacing * (1.0 - 1e-6);
        let parts = (exact as usize).saturating_add(usize::from((exact as usize as f64) < exact));
        parts.max(if self.legs.len() == 1 { FEWEST_POSES - 1 } else { 1 })
    }

    /// Where along a leg its dense poses are, between two fractions of it and a little beyond.
    pub(super) fn fractions_within(&self, leg: usize, from: f64, to: f64) -> impl Iterator<Item = f64> + use<> {
        let parts = self.parts(leg);
        (((from * parts as f64) as usize).max(1)..parts.min((to * parts as f64) as usize + 1))
            .map(move |part| part as f64 / parts as f64)
    }

    pub(super) fn check_dense_count(&self) -> Result<(), Error> {
        let is_surely_few = self.length / self.dense_spacing + (self.legs.len() as f64) < (limits::POSES / 2) as f64;
        let count = || (0..self.legs.len()).fold(1_usize, |poses, leg| poses.saturating_add(self.parts(leg)));
        if is_surely_few || count() <= limits::POSES {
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
