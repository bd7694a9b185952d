//! The grass that a whole route leaves standing, on a lattice of points.

use glam::{DVec2, IVec2};

use crate::geometry::{Block, Curve, Pose, Stroke, bounds, direction, douglas_peucker};
use crate::request::{Plan, SpanKind};

/// Points for each width of the blade.
const POINTS_A_WIDTH: f64 = 2.5;
/// The lattice's angle to the grid, in radians. Few stripes run along it, so a thin strip of grass holds some points.
const SLANT: f64 = 0.37;
/// The most points that are held, and that the plan passes over.
const MOST_POINTS: f64 = 1.6e7;

pub struct Sward {
    /// Of the point in the first row and column.
    frame: Pose,
    /// Cells between two points.
    pub spacing: f64,
    size: IVec2,
    /// A point within this many cells of the route is cut.
    pub radius: f64,
    is_planned: Vec<bool>,
    /// How often the route passes over each point. The count wraps round, so that any pass can be taken back.
    passes: Vec<u8>,
}

impl Sward {
    /// The plan's grass, none of which is cut yet. It is `None` if the lawn is too large to be held.
    pub fn new(plan: &Plan) -> Option<Self> {
        let width = plan.in_cells(plan.spans.cut_width);
        let (spacing, slanted) = (width / POINTS_A_WIDTH, Pose { point: DVec2::ZERO, heading: direction(SLANT) });
        let mown = plan.spans.list.iter().filter(|span| span.kind == SpanKind::Mowing);
        let mown = mown.map(|span| &plan.points[span.first..=span.last]);
        let (low, high) = bounds(mown.clone().flatten().map(|&point| slanted.locate(point)));
        let size = (high - low + 2.0 * width) / spacing + 1.0;
        let size = (size.element_product().max(POINTS_A_WIDTH * plan.length / spacing) <= MOST_POINTS)
            .then(|| size.as_ivec2())?;
        let (frame, count) = (Pose { point: slanted.place(low - width), ..slanted }, size.element_product() as usize);
        let mut sward =
            Self { frame, spacing, size, radius: width / 2.0, is_planned: vec![false; count], passes: vec![0; count] };
        for points in mown {
            for ends in douglas_peucker(points, spacing / 16.0).windows(2) {
                sward.visit(&Curve::line(points[ends[0]], points[ends[1]]), |sward, at| sward.is_planned[at] = true);
            }
        }
        // A stripe that is held within its tolerance must not seem to leave a sliver.
        sward.radius += (plan.rules.stripe_tolerance / 2.0).min(width / 8.0);
        Some(sward)
    }

    /// Adds some strokes' passes, or takes them back if `times` is -1.
    pub fn mow(&mut self, strokes: &[Stroke], times: i8) {
        for stroke in strokes.iter().filter(|stroke| stroke.cuts_grass()) {
            self.visit(&stroke.curve, |sward, at| sward.passes[at] = sward.passes[at].wrapping_add_signed(times));
        }
    }

    /// The points of the plan's grass that are not cut, within `reach` of the box round some places.
    pub fn standing(&self, places: impl Iterator<Item = DVec2>, reach: f64) -> Vec<DVec2> {
        let is_standing = |&at: &IVec2| self.passes[self.number(at)] == 0 && self.is_planned[self.number(at)];
        let standing = self.around(places, reach).cells().filter(is_standing);
        standing.map(|at| self.frame.place(at.as_dvec2() * self.spacing)).collect()
    }

    /// Visits each point that the blade passes over along a curve. It may visit one twice.
    fn visit(&mut self, curve: &Curve, mut visit: impl FnMut(&mut Self, usize)) {
        let parts = curve.parts_within(self.radius / 16.0).max((curve.length / (4.0 * self.radius)) as usize + 1);
        for part in curve.split(parts) {
            let [start, end] = [part.start.point, part.end.point].map(|end| self.frame.locate(end) / self.spacing);
            let (block, radius) =
                (self.around([part.start.point, part.end.point], self.radius), self.radius / self.spacing);
            let inverse = (end - start) / start.distance_squared(end).max(1e-12);
            for y in block.min.y..=block.max.y {
                for at in (block.min.x..=block.max.x).map(|x| IVec2::new(x, y)) {
                    let offset = at.as_dvec2() - start;
                    if offset.distance_squared((end - start) * offset.dot(inverse).clamp(0.0, 1.0)) <= radius * radius {
                        visit(self, self.number(at));
                    }
                }
            }
        }
    }

    fn around(&self, places: impl IntoIterator<Item = DVec2>, reach: f64) -> Block {
        let (low, high) = bounds(places.into_iter().map(|place| self.frame.locate(place)));
        let [min, max] = [(low - reach) / self.spacing + 1.0, (high + reach) / self.spacing].map(|at| at.as_ivec2());
        Block { min: min.max(IVec2::ZERO), max: max.min(self.size - 1) }
    }

    fn number(&self, at: IVec2) -> usize {
        (at.y * self.size.x + at.x) as usize
    }
}
