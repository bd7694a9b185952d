//! The cells whose centres lie in a shape, as runs along rows. Shapes are in cells, and are clipped to the grid.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::geometry::{Polygon, Segment};

/// A run of indexes into the grid's values.
pub type Span = Range<usize>;

/// The cells, along one axis, whose centres are from `low` to `high`.
fn between(low: f64, high: f64, side: i32) -> Range<usize> {
    let clip = |cell: f64| cell.clamp(0.0, side.into()) as usize;
    let start = clip((low - 0.5).ceil());
    start..clip((high + 0.5).floor()).max(start)
}

fn span(row: usize, (low, high): (f64, f64), size: IVec2) -> Span {
    let (cols, start) = (between(low, high, size.x), row * size.x as usize);
    start + cols.start..start + cols.end
}

/// What the first ring winds round and the others do not, in order.
pub fn inside(rings: &[Polygon], size: IVec2) -> Vec<Span> {
    let mut crossings = Vec::new();
    for (ring, polygon) in rings.iter().enumerate() {
        for Segment { start, end } in polygon.sides() {
            for row in between(start.y.min(end.y), start.y.max(end.y), size.y) {
                let y = row as f64 + 0.5;
                if (start.y > y) != (end.y > y) {
                    let x = start.x + (end.x - start.x) * ((y - start.y) / (end.y - start.y));
                    crossings.push((row, x, ring, if end.y > y { 1 } else { -1 }));
                }
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));

    let (mut spans, mut windings, mut holes_entered) = (Vec::new(), vec![0; rings.len()], 0);
    for pair in crossings.windows(2) {
        let (row, x, ring, turn) = pair[0];
        holes_entered -= i32::from(ring > 0 && windings[ring] != 0);
        windings[ring] += turn;
        holes_entered += i32::from(ring > 0 && windings[ring] != 0);
        // Rings are closed, so every winding is back at 0 where a row ends.
        if windings[0] != 0 && holes_entered == 0 {
            spans.push(span(row, (x, pair[1].1), size));
        }
    }
    spans.retain(|span| !span.is_empty());
    spans
}

/// What is within `radius` of a side.
pub fn near(segment: Segment, radius: f64, size: IVec2) -> impl Iterator<Item = Span> {
    let Segment { start, end } = segment;
    let offset = (end - start).normalize_or_zero().perp() * radius;
    between(start.y.min(end.y) - radius, start.y.max(end.y) + radius, size.y).filter_map(move |row| {
        // The shape is convex, so a row enters and leaves it on one of two circles and two lines.
        let y = row as f64 + 0.5;
        let on_circles = [start, end].into_iter().flat_map(|centre| {
            let half = (radius * radius - (y - centre.y).powi(2)).sqrt();
            [centre.x - half, centre.x + half]
        });
        let on_line = |shift: DVec2| {
            let fraction = (y - start.y - shift.y) / (end.y - start.y);
            (0.0..=1.0).contains(&fraction).then_some(start.x + shift.x + (end.x - start.x) * fraction)
        };
        let edges = on_circles.filter(|x| !x.is_nan()).chain([offset, -offset].into_iter().filter_map(on_line));
        let ends = edges.map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some(span(row, ends, size))
    })
}
