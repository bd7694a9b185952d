//! Which of the lawn the blade has passed over.

use glam::{DVec2, IVec2};

use crate::geometry::{Block, Polygon};

/// The blade is a disc about the turning centre, of this radius in metres.
const BLADE_RADIUS: f64 = 0.17;
/// The side of the squares in which grass is counted, in metres.
pub const TUFT: f64 = 0.02;

pub struct Grass {
    origin: DVec2,
    size: IVec2,
    /// Row by row.
    is_standing: Vec<bool>,
    last_cut: DVec2,
    /// In square metres.
    pub area: f64,
}

impl Grass {
    pub fn new(lawn: &Polygon) -> Self {
        let (origin, far) = if lawn.0.is_empty() { (DVec2::ZERO, DVec2::ZERO) } else { lawn.bounds() };
        let size = ((far - origin) / TUFT).as_ivec2() + 1;
        let tufts = Block::spanning(IVec2::ZERO, size - 1).cells();
        let is_standing = tufts.map(|tuft| lawn.contains(origin + (tuft.as_dvec2() + 0.5) * TUFT)).collect();
        let grass = Self { origin, size, is_standing, last_cut: DVec2::INFINITY, area: 0.0 };
        Self { area: grass.uncut_area(), ..grass }
    }

    pub fn cut(&mut self, position: DVec2) {
        if position.distance(self.last_cut) < TUFT {
            return;
        }
        self.last_cut = position;
        let (centre, radius) = ((position - self.origin) / TUFT, BLADE_RADIUS / TUFT);
        let (min, max) =
            ((centre - radius).as_ivec2().max(IVec2::ZERO), (centre + radius).as_ivec2().min(self.size - 1));
        for row in min.y..=max.y {
            for col in (min.x..=max.x).filter(|&col| (IVec2::new(col, row).as_dvec2() + 0.5).distance(centre) <= radius)
            {
                self.is_standing[(row * self.size.x + col) as usize] = false;
            }
        }
    }

    pub fn uncut_area(&self) -> f64 {
        self.is_standing.iter().filter(|&&is_standing| is_standing).count() as f64 * TUFT * TUFT
    }

    /// The ends of each run of standing tufts in a row.
    pub fn uncut_runs(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let rows = self.is_standing.chunks(self.size.x as usize).zip(0..);
        rows.flat_map(move |(tufts, row)| {
            let at = move |col: usize| self.origin + DVec2::new(col as f64, f64::from(row) + 0.5) * TUFT;
            super::runs(tufts).map(move |run| [at(run.start), at(run.end)])
        })
    }
}
