//! The two sets of values of a garden's cells: a lenient one for plans, and a strict one for a body. Shapes and
//! lengths are in cells.

use std::f64::consts::FRAC_1_SQRT_2;
use std::slice::from_ref;

use glam::{DVec2, IVec2};

use super::ground::Ground;
use super::walls::Walls;
use super::{cover, fences, spans};
use crate::geometry::{Polygon, SLACK, corners_of};
use crate::map::{FREE, OCCUPIED};

pub struct Layers {
    pub ground: Ground,
    pub size: IVec2,
    /// How far the lawns are grown for a plan.
    pub margin: f64,
    /// How far they are grown for a body.
    pub body_margin: f64,
    /// How far a body may reach over an outline.
    pub overhang: f64,
}

impl Layers {
    /// How many strips a row is cut into, so that none is higher than the overhang.
    pub fn strips(&self) -> f64 {
        self.overhang.recip().ceil()
    }

    /// A cell is free if its centre is within the margin of an area, and not deep in a keep-out.
    pub fn for_plans(&self) -> Result<Vec<i8>, String> {
        let Self { ground, size, margin, .. } = self;
        let mut values = vec![OCCUPIED; size.element_product() as usize];
        for area in &ground.areas {
            let rim = area.sides().flat_map(|side| spans::near(side, margin + SLACK, *size));
            rim.chain(spans::inside(from_ref(area), *size)).for_each(|span| values[span].fill(FREE));
        }
        if !ground.holes.is_empty() {
            self.add_walls(&mut values, ground.holes.iter().map(from_ref));
            let patches = ground.patches.iter().flat_map(|rings| spans::inside(rings, *size));
            patches.for_each(|span| values[span].fill(FREE));
        }
        for cell in fences::cells(&ground.areas, margin.max(self.body_margin), *size)? {
            values[cell] = OCCUPIED;
        }
        self.add_walls(&mut values, ground.keep_outs.iter().map(Vec::as_slice));
        Ok(values)
    }

    /// A cell is free if it is free for plans, and the whole of it is on the ground.
    pub fn for_a_body(&self, for_plans: &[i8]) -> Vec<i8> {
        let Self { ground, size, .. } = self;
        let mut values = self.covered(ground.areas.iter().map(from_ref), self.body_margin, for_plans);
        if !ground.holes.is_empty() {
            let whole = Polygon(corners_of((DVec2::ZERO, size.as_dvec2())).to_vec());
            let outside_holes = [from_ref(&whole), &ground.holes].concat();
            let shapes = ground.patches.iter().chain([&outside_holes]).map(Vec::as_slice);
            values = self.covered(shapes, self.overhang, &values);
        }
        // No point of a cell is farther than the overhang from this square in its middle.
        let half = (0.5 - self.overhang * FRAC_1_SQRT_2).max(0.0);
        for rings in &ground.keep_outs {
            let rim = rings.iter().flat_map(Polygon::sides).flat_map(|side| spans::crossed(side, half, *size));
            rim.chain(spans::inside(rings, *size)).for_each(|span| values[span].fill(OCCUPIED));
        }
        values
    }

    fn add_walls<'a>(&self, values: &mut [i8], keep_outs: impl Iterator<Item = &'a [Polygon]>) {
        let mut walls = Walls::new(self.size, self.margin.min(1.0));
        keep_outs.for_each(|rings| walls.add(rings));
        values.iter_mut().zip(walls.finish()).filter(|cell| cell.1).for_each(|cell| *cell.0 = OCCUPIED);
    }

    /// The values of the cells that lie wholly within `reach` of the shapes. The rest are occupied.
    fn covered<'a>(&self, shapes: impl Iterator<Item = &'a [Polygon]>, reach: f64, values: &[i8]) -> Vec<i8> {
        let mut kept = vec![OCCUPIED; values.len()];
        for span in cover::cells(shapes, reach, self.strips(), self.size) {
            kept[span.clone()].copy_from_slice(&values[span]);
        }
        kept
    }
}
