//! Thins the guide to a few corners, joined by lines that keep the rules.

use super::bend::Arrival;
use super::course::{Course, LineMemo, Move};
use super::guide::Spot;
use super::price::Price;
use crate::geometry::{Curve, least_by};

/// The corners of a guide, with its two ends. It fails only where the plan dips into an obstacle with no way round.
pub fn corners(course: &Course, guide: &mut [Spot]) -> Option<Vec<Spot>> {
    let (mut kept, last) = (vec![0], guide.len() - 1);
    while let Some(&from) = kept.last().filter(|&&from| from < last) {
        if let Some(to) = farthest(course, guide, from) {
            kept.push(to);
        } else if put_back(course, &mut guide[from + 1]) {
            // The plan's own steps are always allowed, so where the guide fails it gives way to them.
        } else if put_back(course, &mut guide[from]) {
            kept.pop();
        } else {
            return None;
        }
    }
    for corner in 1..kept.len() - 1 {
        kept[corner] = tautest(course, guide, [kept[corner - 1], kept[corner], kept[corner + 1]]);
    }
    Some(kept.into_iter().map(|spot| guide[spot]).collect())
}

/// Returns whether it had been pushed.
fn put_back(course: &Course, spot: &mut Spot) -> bool {
    let point = course.samples.point_at(spot.mark);
    std::mem::replace(&mut spot.point, point) != point
}

/// The penalty of the line between two spots, if it is allowed.
fn line(course: &Course, from: Spot, to: Spot) -> Option<f64> {
    let curve = Some(Curve::line(from.point, to.point)).filter(|curve| curve.length > 0.0);
    let [from, to] = [from, to].map(|spot| Arrival { point: spot.point, heading: None, mark: spot.mark });
    let step = Move { from, to, curves: [None, curve, None], departure: from.mark, penalty: Price::FREE };
    course.nearness(&step, &mut LineMemo::Unknown)
}

fn is_roomy(course: &Course, from: Spot, to: Spot) -> bool {
    !course.budget.is_spent() && line(course, from, to) == Some(0.0)
}

/// The last of some numbers that passes a test, given one that does and a later one that is taken not to.
fn last_passing(mut passes: usize, mut fails: usize, test: impl Fn(usize) -> bool) -> usize {
    while fails - passes > 1 {
        let middle = passes.midpoint(fails);
        *(if test(middle) { &mut passes } else { &mut fails }) = middle;
    }
    passes
}

/// A far spot that a line reaches. Trying every one would be slow, so the distance is doubled and then halved.
fn farthest(course: &Course, guide: &[Spot], from: usize) -> Option<usize> {
    /// A far spot can be in sight when a nearer one is not, so this many fail before the doubling stops.
    const PATIENCE: usize = 3;
    /// Spots. Few lines are shorter.
    const FIRST_TRY: usize = 32;

    let (last, reaches) = (guide.len() - 1, |to: usize| is_roomy(course, guide[from], guide[to]));
    let (mut passes, mut fails) = (from, Vec::new());
    for to in std::iter::successors(Some(FIRST_TRY), |spots| Some(2 * spots)).map(|spots| last.min(from + spots)) {
        if reaches(to) {
            (passes, fails) = (to, Vec::new());
        } else {
            fails.push(to);
        }
        if to == last || fails.len() == PATIENCE {
            break;
        }
    }
    let to = fails.first().map_or(passes, |&fails| last_passing(passes, fails, reaches));
    // Where no line is roomy, one that only keeps the rules will do.
    let mut near = (from + 1..=last.min(from + if course.budget.cut_short() { 1 } else { 6 })).rev();
    if to > from { Some(to) } else { near.find(|&to| line(course, guide[from], guide[to]).is_some()) }
}

/// The farthest spot is past what causes the corner. An earlier spot may make a shorter way.
fn tautest(course: &Course, guide: &[Spot], [before, corner, after]: [usize; 3]) -> usize {
    let length =
        |spot: usize| guide[before].point.distance(guide[spot].point) + guide[spot].point.distance(guide[after].point);
    let earliest =
        corner - last_passing(0, corner - before, |back| is_roomy(course, guide[corner - back], guide[after]));
    let best = least_by(earliest..=corner, length).unwrap_or(corner);
    let serves =
        |spot: usize| is_roomy(course, guide[before], guide[spot]) && is_roomy(course, guide[spot], guide[after]);
    if best != corner && serves(best) { best } else { corner }
}
