//! Keeps a margin from opening a way between areas that do not touch. Shapes are in cells.
//!
//! A fence stands on the line that is equally far from two such areas. It has a gap only where a third area, which
//! touches both, reaches with its own margin.

use std::collections::{BTreeMap, HashSet};
use std::f64::consts::SQRT_2;

use glam::{DVec2, IVec2};

use super::scan::{Scan, Stretch};
use super::spans;
use super::work::Work;
use crate::geometry::{Polygon, SLACK};

/// Lines in a row, along which areas are tested for touching.
const LINES: i32 = 8;

/// The cells of the fences, as indexes into the grid's values. Not even a diagonal step passes between them.
pub fn cells(areas: &[Polygon], margin: f64, size: IVec2) -> Result<Vec<usize>, String> {
    let mut fences = Vec::new();
    if areas.len() < 2 {
        return Ok(fences);
    }
    let mut work = Work::default();
    let touching = Touching::find(areas, size, &mut work)?;
    // The line runs through a cell only if the two distances from its centre differ by a diagonal at most.
    let mut scan = Scan::new(areas.iter().map(std::slice::from_ref), margin + SQRT_2);
    for row in 0..size.y as usize {
        let y = row as f64 + 0.5;
        scan.advance(y, y);
        let (inside, reached) = (scan.inside(y), scan.reached(y));
        let mut contested = Vec::new();
        for (left, right) in overlaps(&reached) {
            work.add(1)?;
            if !touching.has(left.area, right.area) {
                contested.push(Stretch { area: 0, to: left.to.min(right.to), ..right });
            }
        }
        for col in super::scan::merged(contested).iter().flat_map(|part| spans::between(part.from, part.to, size.x)) {
            let distances = distances(&scan, &inside, DVec2::new(col as f64 + 0.5, y));
            work.add(scan.sides().len() + distances.len().pow(2))?;
            if touching.needs_fence(&distances, margin) {
                fences.push(row * size.x as usize + col);
            }
        }
    }
    Ok(fences)
}

/// From a point to each area that is near it.
fn distances(scan: &Scan, inside: &[Stretch], point: DVec2) -> BTreeMap<usize, f64> {
    let holding = inside.iter().filter(|stretch| (stretch.from..=stretch.to).contains(&point.x));
    let mut distances: BTreeMap<_, _> = holding.map(|stretch| (stretch.area, 0.0)).collect();
    for side in scan.sides() {
        let distance = side.segment.distance_squared_to(point).sqrt();
        if distance <= scan.reach() {
            distances.entry(side.area).and_modify(|least| *least = distance.min(*least)).or_insert(distance);
        }
    }
    distances
}

/// Takes stretches from left to right.
fn overlaps(stretches: &[Stretch]) -> impl Iterator<Item = (Stretch, Stretch)> {
    stretches.iter().enumerate().flat_map(|(place, &left)| {
        stretches[place + 1..].iter().take_while(move |right| right.from <= left.to).map(move |&right| (left, right))
    })
}

/// The pairs of areas that are within a cell of each other.
struct Touching(HashSet<(usize, usize)>);

impl Touching {
    fn find(areas: &[Polygon], size: IVec2, work: &mut Work) -> Result<Self, String> {
        // The middle of a gap is half a cell from each area, and may lie between two lines.
        let mut scan = Scan::new(areas.iter().map(std::slice::from_ref), 0.5 + 0.5 / f64::from(LINES) + SLACK);
        let mut pairs = HashSet::new();
        for y in (0..size.y * LINES).map(|line| f64::from(line) / f64::from(LINES)) {
            scan.advance(y, y);
            for (left, right) in overlaps(&scan.reached(y)) {
                // A new pair takes memory too.
                let is_new = pairs.insert((left.area.min(right.area), left.area.max(right.area)));
                work.add(if is_new { 100 } else { 1 })?;
            }
        }
        Ok(Self(pairs))
    }

    fn has(&self, a: usize, b: usize) -> bool {
        a == b || self.0.contains(&(a.min(b), a.max(b)))
    }

    fn needs_fence(&self, distances: &BTreeMap<usize, f64>, margin: f64) -> bool {
        let Some((&nearest, &least)) = distances.iter().min_by(|a, b| a.1.total_cmp(b.1)) else { return false };
        let is_bridged = |other: usize| {
            distances
                .iter()
                .any(|(&area, &far)| far <= margin + SLACK && self.has(area, nearest) && self.has(area, other))
        };
        distances.iter().any(|(&other, &far)| far - least <= SQRT_2 && !self.has(nearest, other) && !is_bridged(other))
    }
}
