//! Whether two ways stay near each other in order: their Fréchet distance.

use glam::DVec2;

use super::Curve;

/// Both ways are cut into parts of this share of the limit. A finer cut would accept a little more.
const GRAIN: f64 = 0.125;
/// Ways that would need more parts than this are taken to be too far apart.
const MOST_PARTS: f64 = 20_000.0;

/// Whether one walker can go along some curves and another along a path, with neither going back, and never be more than
/// `limit` apart. It may say no when they would only just manage.
pub fn is_within(curves: impl Iterator<Item = Curve> + Clone, path: &[DVec2], limit: f64) -> bool {
    let steps = path.windows(2).map(|ends| Curve::line(ends[0], ends[1]));
    if curves.clone().chain(steps.clone()).map(|curve| curve.length).sum::<f64>() > MOST_PARTS * GRAIN * limit {
        return false;
    }
    // Most ways that are too far apart show it in the middle of a curve.
    if curves
        .clone()
        .map(|curve| curve.at(0.5).point)
        .any(|middle| steps.clone().all(|step| step.distance_to(middle) > limit))
    {
        return false;
    }
    let bulge = limit * GRAIN * GRAIN;
    let points = |curve: Curve| {
        let parts = curve.parts_within(bulge).max((curve.length / (GRAIN * limit)) as usize + 1);
        (0..=parts).map(move |part| curve.at(part as f64 / parts as f64).point)
    };
    let (theirs, mut reached): (Vec<_>, _) = (steps.flat_map(points).collect(), vec![0]);
    // The discrete distance of the two sets of points bounds that of the lines through them.
    for (number, point) in curves.flat_map(points).enumerate() {
        let is_near = |&place: &usize| theirs[place].distance(point) <= limit - bulge;
        let mut next: Vec<usize> = Vec::new();
        for place in reached.iter().flat_map(|&place| place..=place + usize::from(number > 0)) {
            if next.last().is_none_or(|&last| last < place) {
                next.extend((place..theirs.len()).take_while(is_near));
            }
        }
        if next.is_empty() {
            return false;
        }
        reached = next;
    }
    reached.last() == Some(&(theirs.len() - 1))
}
