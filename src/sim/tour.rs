//! Where the mower goes when nobody tells it: far corners of the lawn, and now and then a striped patch.

use glam::DVec2;
use oorandom::Rand32;

use crate::map::{Cell, Grid};
use crate::planning::Planner;

/// Trips before the pattern repeats, and which of them leads to the patch.
const ROUND: usize = 6;
const TO_THE_PATCH: usize = 2;
const STRIPES: usize = 5;
/// In metres.
const STRIPE_LENGTH: f64 = 3.5;
const STRIPE_SPACING: f64 = 0.5;
const SHORTEST_TRIP: f64 = 0.2;
/// Random cells tried for each choice.
const TRIES: usize = 2000;

#[derive(Clone)]
pub struct Errand {
    /// The places to pass, in order.
    pub stops: Vec<DVec2>,
    pub is_striped: bool,
}

pub struct Tour {
    generator: Rand32,
    trips: usize,
    recent_goals: Vec<DVec2>,
    patch: Option<Errand>,
}

impl Tour {
    pub fn new(seed: u64) -> Self {
        Self { generator: Rand32::new(seed), trips: 0, recent_goals: Vec::new(), patch: None }
    }

    /// Goals can be reached by the first planner, and have room by the second.
    pub fn next(&mut self, grid: &Grid, [planner, open]: [&Planner; 2], from: Cell) -> Option<Errand> {
        let trip = self.trips % ROUND;
        self.trips += 1;
        if let Some(patch) = self.patch.take() {
            return Some(patch);
        }
        if trip == 0 {
            self.recent_goals.clear();
        }
        self.recent_goals.push(grid.centre(from).into());

        let mut below = |end: usize| self.generator.rand_range(0..end as u32) as usize;
        let cells: Vec<_> = (0..TRIES).map(|_| (below(grid.rows()), below(grid.cols()))).collect();
        let reachable =
            || cells.iter().copied().filter(|&cell| planner.connects(from, cell) && open.connects(cell, cell));
        let novelty =
            |place: &DVec2| self.recent_goals.iter().map(|goal| goal.distance(*place)).fold(f64::MAX, f64::min);
        if trip == TO_THE_PATCH {
            let mut patches = reachable().filter_map(|corner| stripes(grid, open, corner));
            self.patch = patches.find(|patch| novelty(&patch.stops[0]) > STRIPE_LENGTH);
        }
        let goal = self.patch.as_ref().map(|patch| patch.stops[0]).or_else(|| {
            let places = reachable().take(12).map(|cell| DVec2::from(grid.centre(cell)));
            places.max_by(|a, b| novelty(a).total_cmp(&novelty(b))).filter(|place| novelty(place) > SHORTEST_TRIP)
        })?;
        Some(Errand { stops: vec![goal], is_striped: false })
    }
}

/// The ends of the stripes of a patch with this corner, if all of it is open.
fn stripes(grid: &Grid, planner: &Planner, corner: Cell) -> Option<Errand> {
    let [length, spacing] =
        [STRIPE_LENGTH, STRIPE_SPACING].map(|metres| (metres / grid.resolution()).round().max(1.0) as usize);
    let mut patch = (0..=spacing * (STRIPES - 1)).flat_map(|row| (0..=length).map(move |col| (row, col)));
    patch.all(|(row, col)| planner.connects(corner, (corner.0 + row, corner.1 + col))).then(|| {
        let ends = |stripe: usize| if stripe.is_multiple_of(2) { [0, length] } else { [length, 0] };
        let cells =
            (0..STRIPES).flat_map(|stripe| ends(stripe).map(|col| (corner.0 + stripe * spacing, corner.1 + col)));
        Errand { stops: cells.map(|cell| grid.centre(cell).into()).collect(), is_striped: true }
    })
}
