//! A garden's shapes, sorted by what they do to the cells.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::nesting::{Outline, any};
use super::work::Work;
use super::{Area, AreaKind, Garden};
use crate::geometry::{Polygon, angle_of, direction};

/// Metres of ground on each side of a dock's path. That is room for a mower 0.6 m wide, and its tracking error.
const DOCK_PATH_REACH: f64 = 0.4;
/// Sides of each half circle that ends a stretch of the path.
const END_SIDES: u8 = 6;

/// Where a shape has several rings, the first is its outline and the rest are its holes.
pub struct Ground {
    pub areas: Vec<Polygon>,
    pub keep_outs: Vec<Vec<Polygon>>,
    /// The areas' holes, if there are `patches`. Otherwise they are among the keep-outs.
    pub holes: Vec<Polygon>,
    /// The areas that are ground even in another area's hole.
    pub patches: Vec<Vec<Polygon>>,
}

impl Ground {
    /// `margin` is the one that the user gave. It will widen the dock's path too.
    pub fn of(garden: &Garden, margin: f64) -> Result<Self, String> {
        let mut areas: Vec<_> = garden.areas.iter().map(|area| area.outline().clone()).collect();
        let path = garden.dock.as_ref().map_or(&[][..], |dock| &dock.path);
        areas.push(corridor(path, (DOCK_PATH_REACH - margin).max(0.0)));
        areas.retain(|area| !area.0.is_empty());
        let (mut keep_outs, patches) = (garden.keep_outs.clone(), patches(garden)?);
        let mut holes: Vec<_> = garden.areas.iter().flat_map(Area::holes).cloned().collect();
        if patches.is_empty() {
            keep_outs.extend(holes.drain(..).map(|hole| vec![hole]));
        }
        Ok(Self { areas, keep_outs, holes, patches })
    }

    pub fn rings(&self) -> impl Iterator<Item = &Polygon> {
        self.areas.iter().chain(&self.holes).chain(self.keep_outs.iter().chain(&self.patches).flatten())
    }

    pub fn map(mut self, change: impl Fn(DVec2) -> DVec2) -> Self {
        let shapes = self.keep_outs.iter_mut().chain(&mut self.patches).chain([&mut self.areas, &mut self.holes]);
        shapes.flatten().flat_map(|ring| &mut ring.0).for_each(|corner| *corner = change(*corner));
        self
    }
}

/// A lawn that lies in a hole, and any navigation area, is ground there. But one that surrounds another's hole is
/// not: a navigation area that is drawn round a whole lawn does not make its pond safe.
fn patches(garden: &Garden) -> Result<Vec<Vec<Polygon>>, String> {
    let owned = garden.areas.iter().enumerate();
    let holes: Vec<_> =
        owned.flat_map(|(owner, area)| area.holes().iter().map(move |hole| (owner, Outline::new(hole)))).collect();
    let (mut patches, mut work) = (Vec::new(), Work::default());
    for (number, area) in garden.areas.iter().enumerate().filter(|_| !holes.is_empty()) {
        let outline = Outline::new(area.outline());
        let others = || holes.iter().filter(|hole| hole.0 != number).map(|hole| &hole.1);
        let is_candidate = area.kind == AreaKind::Navigation || any(others(), |hole| outline.fits_in(hole, &mut work))?;
        if is_candidate && !any(others(), |hole| hole.is_inside(&outline, &mut work))? {
            patches.push(area.rings.clone());
        }
    }
    Ok(patches)
}

/// What is within `reach` of a path, as one ring: it loops round each stretch in turn, and comes back along the path.
fn corridor(path: &[(f64, f64)], reach: f64) -> Polygon {
    let mut ring = Vec::new();
    for ends in path.windows(2) {
        let [start, end] = [ends[0], ends[1]].map(DVec2::from);
        let half_circle = |centre: DVec2, first: f64| {
            let angle = move |side| angle_of(end - start) + first + PI * f64::from(side) / f64::from(END_SIDES);
            (0..=END_SIDES).map(move |side| centre + direction(angle(side)) * reach)
        };
        let round: Vec<_> = half_circle(start, FRAC_PI_2).chain(half_circle(end, -FRAC_PI_2)).collect();
        ring.extend([&[start], &round[..], &[round[0], start]].concat());
    }
    ring.extend(path.iter().rev().skip(1).copied().map(DVec2::from));
    Polygon(ring)
}
