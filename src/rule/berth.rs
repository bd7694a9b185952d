//! How near a path comes to blocked cells, place by place.

use glam::{DVec2, IVec2};

use crate::geometry::{Block, Curve, Segment, Trail};
use crate::map::Index;
use crate::request::LONGEST_STEP;

/// The steps of a path that come nearer than `wanted` to a blocked cell, each with how near.
pub struct Berth {
    pub wanted: f64,
    tight: Vec<(Segment, f64)>,
    trail: Trail<'static>,
}

impl Berth {
    /// The path may be in several parts.
    pub fn new<'p>(index: &Index, parts: impl Iterator<Item = &'p [DVec2]>, wanted: f64) -> Self {
        let steps = parts.flat_map(|points| {
            index.steps_near(points, wanted).map(|step| Curve::line(points[step - 1], points[step]))
        });
        let tight: Vec<_> = steps.filter_map(|step| Some((step.chord(), index.nearest(&step, wanted)?.1))).collect();
        let cells: Vec<_> = tight.iter().map(|(step, _)| step.start.as_ivec2()).collect();
        Self { wanted, tight, trail: Trail::new(cells, index.size) }
    }

    /// The least clearance of the steps that come within `reach` of a cell, or `wanted` if that is less.
    pub fn tightest_near(&self, cell: IVec2, reach: f64) -> f64 {
        let surroundings = Block::cell(cell).grown((reach + LONGEST_STEP) as i32 + 1);
        let steps = self.trail.inside(0, self.tight.len(), surroundings).map(|step| &self.tight[step]);
        steps.fold(self.wanted, |least, &(step, clearance)| {
            if clearance < least && step.distance_to_block(Block::cell(cell)) <= reach { clearance } else { least }
        })
    }
}
