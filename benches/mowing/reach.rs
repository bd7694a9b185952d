//! The grass that a body can pass over if it only drives forwards. It shares no geometry with the library.
//!
//! Poses lie on a lattice. One counts if the body fits there, and can get there from the open lawn and back. Steps are
//! rounded to the lattice and are not swept, so this finds a little more than the body can truly reach.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};
use lawnpath::Grid;

/// Metres between two places of the lattice.
const SIDE: f64 = 0.02;
const HEADINGS: i32 = 72;
/// One step turns by at most this many headings.
const TIGHTEST: i32 = 6;

pub struct Reach {
    corner: DVec2,
    size: IVec2,
    is_passed: Vec<bool>,
}

impl Reach {
    /// `body` is the least and the greatest x and y of a rectangle. `open` is a place with room all round it.
    pub fn new(grid: &Grid, [low, high]: [DVec2; 2], body: [DVec2; 2], turning_radius: f64, open: DVec2) -> Self {
        let mut reach = Self { corner: low, size: ((high - low) / SIDE).as_ivec2(), is_passed: Vec::new() };
        let fits: Vec<_> = (0..HEADINGS).map(|heading| reach.fitting(grid, body, heading.into())).collect();
        let [there, back] = [1.0, -1.0].map(|gear| reach.flood(&fits, reach.place_of(open), gear * turning_radius));
        let is_passed = |place: usize| there.iter().zip(&back).any(|(there, back)| there[place] && back[place]);
        reach.is_passed = (0..fits[0].len()).map(is_passed).collect();
        reach
    }

    /// Whether a blade of this width can pass over a position.
    pub fn holds(&self, position: (f64, f64), width: f64) -> bool {
        let (middle, most) = (self.place_of(position.into()), (width / 2.0 / SIDE) as i32 + 1);
        let around = (-most..=most).flat_map(|y| (-most..=most).map(move |x| middle + IVec2::new(x, y)));
        let near = around.filter(|&place| self.position(place).distance(position.into()) <= width / 2.0);
        near.filter_map(|place| self.number(place)).any(|place| self.is_passed[place])
    }

    /// For each place, whether the body's outline is on free cells.
    fn fitting(&self, grid: &Grid, [rear, front]: [DVec2; 2], heading: f64) -> Vec<bool> {
        let shares = (0..=24).map(|part| f64::from(part) / 24.0);
        let outline = shares.flat_map(|share| [(share, 0.0), (share, 1.0), (0.0, share), (1.0, share)]);
        let outline: Vec<_> =
            outline.map(|at| facing(heading).rotate(rear + DVec2::from(at) * (front - rear))).collect();
        let is_free = |point: DVec2| grid.cell_at(point.into()).is_some_and(|cell| grid.value(cell) == Some(0));
        let places = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| IVec2::new(x, y)));
        places.map(|place| outline.iter().all(|&offset| is_free(self.position(place) + offset))).collect()
    }

    /// The poses that a robot gets to from a place. With a negative radius it goes backwards, which finds those from
    /// which it gets there.
    fn flood(&self, fits: &[Vec<bool>], start: IVec2, radius: f64) -> Vec<Vec<bool>> {
        let chord = 2.0 * radius * facing(f64::from(TIGHTEST) / 2.0).y / SIDE;
        let step = |half_headings: i32| (facing(f64::from(half_headings) / 2.0) * chord).round().as_ivec2();
        let steps: Vec<_> = (0..2 * HEADINGS).map(step).collect();
        let (mut is_found, mut waiting) = (vec![vec![false; fits[0].len()]; fits.len()], vec![(start, 0)]);
        while let Some((from, heading)) = waiting.pop() {
            for turn in -TIGHTEST..=TIGHTEST {
                let to = from + steps[(2 * heading + turn).rem_euclid(2 * HEADINGS) as usize];
                let (heading, Some(place)) = ((heading + turn).rem_euclid(HEADINGS), self.number(to)) else { continue };
                if fits[heading as usize][place] && !std::mem::replace(&mut is_found[heading as usize][place], true) {
                    waiting.push((to, heading));
                }
            }
        }
        is_found
    }

    fn place_of(&self, position: DVec2) -> IVec2 {
        ((position - self.corner) / SIDE).round().as_ivec2()
    }

    fn position(&self, place: IVec2) -> DVec2 {
        self.corner + place.as_dvec2() * SIDE
    }

    fn number(&self, place: IVec2) -> Option<usize> {
        place.as_uvec2().cmplt(self.size.as_uvec2()).all().then(|| (place.y * self.size.x + place.x) as usize)
    }
}

fn facing(heading: f64) -> DVec2 {
    DVec2::from_angle(heading * TAU / f64::from(HEADINGS))
}
