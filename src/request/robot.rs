//! The robot that the options describe, in cells.

use glam::DVec2;

use super::Options;
use crate::error::{Error, Status};
use crate::geometry::{Polygon, Pose, SLACK, direction};
use crate::limits;
use crate::map::{Grid, OCCUPIED, Thresholds};

/// Metres that a body keeps from obstacles where there is room, if `tracking_error` is unset.
const USUAL_TRACKING_ERROR: f64 = 0.1;

/// The outline of a body about its turning centre, with x forward.
#[derive(Clone, Debug)]
pub enum Footprint {
    Disc(f64),
    Polygon(Polygon),
}

impl Footprint {
    /// How far it reaches from the turning centre.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Disc(radius) => *radius,
            Self::Polygon(outline) => outline.reach(),
        }
    }

    /// The least and the greatest x and y.
    pub fn bounds(&self) -> (DVec2, DVec2) {
        match self {
            Self::Disc(radius) => (DVec2::splat(-radius), DVec2::splat(*radius)),
            Self::Polygon(outline) => outline.bounds(),
        }
    }

    pub fn half_width(&self) -> f64 {
        let (low, high) = self.bounds();
        high.y.max(-low.y)
    }

    /// How far inside it a point of its own frame is. Outside is negative.
    pub fn depth_of(&self, point: DVec2) -> f64 {
        match self {
            Self::Disc(radius) => radius - point.length(),
            Self::Polygon(outline) => outline.depth_of(point),
        }
    }

    /// Corners that lie on its outline at a pose.
    pub fn corners_at(&self, pose: Pose) -> Vec<DVec2> {
        const DISC_CORNERS: u32 = 16;

        match self {
            Self::Polygon(outline) => outline.0.iter().map(|&corner| pose.place(corner)).collect(),
            Self::Disc(radius) => (0..DISC_CORNERS)
                .map(|corner| direction(std::f64::consts::TAU * f64::from(corner) / f64::from(DISC_CORNERS)))
                .map(|outwards| pose.place(outwards * *radius))
                .collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Robot {
    /// With none, the robot is a point.
    pub body: Option<Footprint>,
    /// The tightest turn that it should make, and the tightest that it can. At 0 it turns on the spot.
    pub turning_radius: f64,
    pub min_turning_radius: f64,
    pub may_reverse: bool,
    /// The gap that the body should keep from obstacles, and the gap that it must.
    pub wanted_gap: f64,
    pub least_gap: f64,
}

impl Robot {
    /// It validates the options, and checks the limits that depend on the size of a cell.
    pub fn new(options: &Options, grid: &Grid) -> Result<Self, Error> {
        let in_cells = |metres: f64| metres / grid.resolution();
        let outline = options.checked_outline()?.map(|outline| outline.map(|corner| corner / grid.resolution()));
        let disc =
            || options.robot_radius.filter(|&radius| radius > 0.0).map(|radius| Footprint::Disc(in_cells(radius)));
        let robot = Self {
            body: outline.map(Footprint::Polygon).or_else(disc),
            turning_radius: in_cells(options.turning_radius.max(options.min_turning_radius)),
            min_turning_radius: in_cells(options.min_turning_radius),
            may_reverse: options.allow_reverse,
            wanted_gap: in_cells(options.tracking_error.unwrap_or(USUAL_TRACKING_ERROR)).min(limits::CLEARANCE_CELLS),
            least_gap: in_cells(options.tracking_error.unwrap_or(0.0)),
        };
        let span = |(low, high): (DVec2, DVec2)| (high.max(DVec2::ZERO) - low.min(DVec2::ZERO)).max_element();
        let sizes = [
            ("clearance", in_cells(options.clearance.unwrap_or(options.min_clearance)), limits::CLEARANCE_CELLS),
            ("tracking_error", robot.least_gap, limits::CLEARANCE_CELLS),
            ("turning_radius", robot.turning_radius, limits::TURNING_RADIUS_CELLS),
            ("a body of", robot.body.as_ref().map_or(0.0, |body| span(body.bounds())), limits::FOOTPRINT_CELLS),
        ];
        let in_metres = |cells: f64| (cells * grid.resolution()) as f32;
        let width = robot.body.as_ref().map_or(0.0, |body| 2.0 * (body.depth_of(DVec2::ZERO) + robot.least_gap));
        let widest = f64::from(grid.size().max_element());
        let message = match sizes.into_iter().find(|size| size.1 > size.2 + SLACK) {
            Some((name, cells, limit)) => {
                format!("{name} {:?} m is over the limit of {limit} cells on this map", in_metres(cells))
            }
            None if width > widest => {
                let [body, map] = [width, widest].map(in_metres);
                format!("the body needs {body:?} m, and the whole map is {map:?} m across. Check their units")
            }
            None => return Ok(robot),
        };
        Err(Error::new(Status::InvalidPlan, message))
    }

    /// How far the body reaches from the turning centre.
    pub fn reach(&self) -> f64 {
        self.body.as_ref().map_or(0.0, Footprint::reach)
    }

    pub fn half_width(&self) -> f64 {
        self.body.as_ref().map_or(0.0, Footprint::half_width)
    }

    pub fn turns_on_the_spot(&self) -> bool {
        self.min_turning_radius == 0.0
    }

    /// The radius to give an arc: a hair more than is asked, so that no rounding makes it sharp.
    pub fn arc_radius(least: f64) -> f64 {
        // An arc under a thousandth of a cell cannot be told from a point.
        if least > 0.0 { least.max(SLACK) * (1.0 + 1e-12) } else { 0.0 }
    }
}

impl Options {
    /// What the values of a map mean. It takes options that have been validated.
    pub(crate) fn thresholds(&self, grid: &Grid) -> Thresholds {
        let plain =
            Thresholds { occupied: OCCUPIED, blocked: self.blocked_threshold as i8, allow_unknown: self.allow_unknown };
        let occupied =
            self.occupied_threshold.map_or_else(|| grid.usual_threshold(plain.blocking()), |value| value as i8);
        Thresholds { occupied, ..plain }
    }
}
