//! A thinned route, and its measurements.

use super::{Route, dense};
use crate::geometry::SLACK;
use crate::sight::{CellLine, find_near};
use crate::{Error, Options, Status, limits};

/// The answer of [`thin`](crate::thin).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Thinned {
    /// [`Status::Ok`], or [`Status::TimedOut`].
    pub status: Status,
    /// The waypoints, as rising indices into the route. The first and last poses are always among them.
    pub kept: Vec<usize>,
    /// The legs that pass nearer than `clearance` to a blocked cell, or at `clearance` 0 have one on their
    /// cell line. Leg `n` joins `kept[n]` to `kept[n + 1]`.
    pub tight_legs: Vec<usize>,
    /// The length of the route, in metres.
    pub input_length: f64,
    /// The length of the legs, in metres.
    pub length: f64,
    /// The greatest distance from a leg to a pose that it replaces, in metres.
    pub max_deviation: f64,
    /// Whether the route shrank to under half its length with `max_deviation` off, as a coverage route would.
    pub probably_coverage: bool,
    /// The greatest spacing of the dense output, in metres.
    dense_spacing: f64,
}

impl Thinned {
    pub(super) fn measure(route: &Route, kept: Vec<usize>, status: Status, options: &Options) -> Result<Self, Error> {
        let resolution = route.grid.resolution();
        let dense_spacing = if options.dense_spacing > 0.0 { options.dense_spacing } else { resolution };
        let (mut length, mut deviation_squared, mut dense_poses) = (0.0, 0.0_f64, 1_usize);
        let mut tight_legs = Vec::new();
        for (number, ends) in kept.windows(2).enumerate() {
            let (from, to) = (ends[0], ends[1]);
            let leg = route.leg(from, to);
            length += leg.length();
            dense_poses = dense_poses.saturating_add(dense::parts(leg.length() * resolution, dense_spacing));
            let deviations = route.points[from + 1..to].iter().map(|&point| leg.distance_squared_to(point));
            deviation_squared = deviations.fold(deviation_squared, |most, one| if one > most { one } else { most });
            if is_tight(route, from, to, options) {
                tight_legs.push(number);
            }
        }
        if dense_poses > limits::POSES {
            let message = format!(
                "at a spacing of {dense_spacing} m the dense output would be over the limit of {} poses. \
                 Raise dense_spacing",
                limits::POSES
            );
            return Err(Error::new(Status::InvalidPlan, message));
        }
        Ok(Self {
            status,
            kept,
            tight_legs,
            input_length: route.length * resolution,
            length: length * resolution,
            max_deviation: deviation_squared.sqrt() * resolution,
            probably_coverage: options.max_deviation == 0.0 && length < route.length / 2.0,
            dense_spacing,
        })
    }

    /// The legs resampled at `dense_spacing` or less, waypoints included: three positions or more.
    ///
    /// # Panics
    /// If `route` is shorter than the one that was thinned.
    #[must_use]
    pub fn dense(&self, route: &[(f64, f64)]) -> Vec<(f64, f64)> {
        let waypoints: Vec<_> = self.kept.iter().map(|&pose| glam::DVec2::from(route[pose]).extend(0.0)).collect();
        self.resample(&waypoints).iter().map(|point| (point.x, point.y)).collect()
    }

    pub(crate) fn resample(&self, waypoints: &[glam::DVec3]) -> Vec<glam::DVec3> {
        dense::resample(waypoints, self.dense_spacing)
    }

    /// What a person should know about this answer beyond its figures. It is empty when all is well.
    #[must_use]
    pub fn warning(&self) -> String {
        let timed_out = (self.status == Status::TimedOut)
            .then(|| "the time budget ran out, so the route is valid but less thinned. Raise time_budget".to_owned());
        let coverage = self.probably_coverage.then(|| {
            format!(
                "the route shrank from {:.1} m to {:.1} m. If it is a coverage route, set max_deviation to keep it",
                self.input_length, self.length
            )
        });
        [timed_out, coverage].into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

fn is_tight(route: &Route, from: usize, to: usize, options: &Options) -> bool {
    if options.clearance > 0.0 {
        let radius = options.clearance / route.grid.resolution() - SLACK;
        find_near(&route.index, route.leg(from, to), radius, |_| true).is_some()
    } else {
        // A shortcut's cell line is clear, or it would not have been allowed.
        to == from + 1 && CellLine::new(route.cells[from], route.cells[to]).first_blocked(&route.index).is_some()
    }
}
