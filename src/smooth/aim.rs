//! How near the guide comes to one kind of cell. A route should come no nearer.

use std::cell::Cell;
use std::ops::ControlFlow::{Break, Continue};

use glam::{DVec2, IVec2};

use super::price;
use crate::geometry::{Curve, SLACK};
use crate::map::Index;
use crate::request::Budget;
use crate::rule::{Berth, NEIGHBOURHOOD};

/// Cells by which a route may be tighter than its guide, in a passage that is too narrow. The middle of a slanting
/// passage is a zigzag, which a line cannot follow exactly.
const NARROW_LEEWAY: f64 = 0.5;

pub struct Aim<'a> {
    index: &'a Index,
    berth: Berth,
    /// What some cells demand, and what the guide suggests for them. Most moves pass the same few.
    known: Vec<Cell<(IVec2, f64, f64)>>,
}

impl<'a> Aim<'a> {
    pub fn new(index: &'a Index, guide: &[DVec2], wanted: f64) -> Self {
        let known = vec![Cell::new((IVec2::MIN, 0.0, 0.0)); guide.len().clamp(256, 1024).next_power_of_two()];
        Self { index, berth: Berth::new(index, [guide].into_iter(), wanted), known }
    }

    /// The price of a curve's tightness, or `None` if it is nearer to a cell than that `demands`.
    pub fn tightness(&self, curve: &Curve, budget: &Budget, demands: impl Fn(IVec2) -> f64) -> Option<f64> {
        let (wanted, mut worst, mut total) = (self.berth.wanted, 0.0_f64, 0.0);
        let outcome = self.index.sweep_curve(curve, wanted, |cell, distance| {
            let slot = &self.known[(cell.x.wrapping_add(cell.y.wrapping_mul(37)) as usize) & (self.known.len() - 1)];
            if slot.get().0 != cell {
                let guide = self.berth.tightest_near(cell, wanted + NEIGHBOURHOOD);
                slot.set((cell, demands(cell), guide - if guide < wanted { NARROW_LEEWAY } else { SLACK }));
            }
            let (_, demand, aim) = slot.get();
            (worst, total) = (worst.max(aim - distance), total + (aim - distance).max(0.0));
            if distance < demand || budget.is_spent() { Break(()) } else { Continue(()) }
        });
        outcome.is_continue().then(|| price::tightness(worst, total))
    }
}
