//! The corners of a path, by the Douglas-Peucker algorithm.

use glam::DVec2;

use super::Segment;

/// A long path is first searched for a corner this many points to each side of its middle. Otherwise each pass over a
/// mowing plan would split off only one stripe.
const FIRST_WINDOW: usize = 128;

/// The first and last points, and enough between that the path stays within `tolerance` of the lines that join them,
/// in order.
pub fn douglas_peucker(points: &[DVec2], tolerance: f64) -> Vec<usize> {
    let (mut corners, mut ahead) = (vec![0_usize], vec![points.len() - 1]);
    while let Some(&last) = ahead.last() {
        let first = corners[corners.len() - 1];
        let middle = first.midpoint(last);
        let windows = std::iter::successors(Some(FIRST_WINDOW), |half| Some(4 * half));
        let mut windows =
            windows.take_while(|&half| 4 * half < last - first).map(|half| (middle - half, middle + half));
        let corner = windows.find_map(|window| worst(points, window, 2.0 * tolerance));
        match corner.or_else(|| worst(points, (first, last), tolerance)) {
            Some(corner) => ahead.push(corner),
            None => corners.extend(ahead.pop().filter(|&last| last > first)),
        }
    }
    without_needless(points, &corners, tolerance)
}

/// The point between two others that is farthest from their line, or else the one after which the path falls back
/// along it, if either is by more than the tolerance.
fn worst(points: &[DVec2], (first, last): (usize, usize), tolerance: f64) -> Option<usize> {
    let chord = Segment { start: points[first], end: points[last] };
    let (along, length) = (chord.end - chord.start).normalize_and_length();
    let (mut farthest, mut most) = (None, tolerance * tolerance);
    let (mut leader, mut lead, mut turns_back) = (first, 0.0, None);
    for (number, &point) in (first + 1..).zip(&points[(first + 1).min(last)..last]) {
        let (progress, aside) = (along.dot(point - chord.start), along.perp_dot(point - chord.start));
        let mut distance = aside * aside;
        // Nearly every point leads on along the chord, and that takes only these two tests.
        if progress > lead && progress <= length {
            (leader, lead) = (number, progress);
        } else {
            distance += (-progress).max(progress - length).max(0.0).powi(2);
            if progress > lead {
                (leader, lead) = (number, progress);
            } else if lead - progress > tolerance {
                turns_back.get_or_insert(if leader > first { leader } else { number });
            }
        }
        (farthest, most) = if distance > most { (Some(number), distance) } else { (farthest, most) };
    }
    farthest.or(turns_back)
}

/// Where a straight part is parallel to the line that was tried, rounding picks a corner in its middle.
fn without_needless(points: &[DVec2], corners: &[usize], tolerance: f64) -> Vec<usize> {
    let mut kept = vec![0];
    for pair in corners[1..].windows(2) {
        let before = kept[kept.len() - 1];
        let chord = Segment { start: points[before], end: points[pair[1]] };
        let is_needed = chord.distance_squared_to(points[pair[0]]) > tolerance * tolerance
            || worst(points, (before, pair[1]), tolerance).is_some();
        kept.extend(is_needed.then_some(pair[0]));
    }
    kept.extend(corners[1..].last());
    kept
}
