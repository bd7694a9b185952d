//! The cells whose centres lie in a shape, as runs along rows. Shapes are in cells, and are clipped to the grid.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::geometry::{Polygon, Segment};

/// A run of indexes into the grid's values.
pub type Span = Range<usize>;

/// The cells, along one axis, whose centres are from `low` to `high`.
pub fn between(low: f64, high: f64, side: i32) -> Range<usize> {
    let clip = |cell: f64| cell.clamp(0.0, side.into()) as usize;
    let start = clip((low - 0.5).ceil());
    start..clip((high + 0.5).floor()).max(start)
}

fn span(row: usize, (low, high): (f64, f64), size: IVec2) -> Span {
    let (cols, start) = (between(low, high, size.x), row * size.x as usize);
    start + cols.start..start + cols.end
}

/// Where a ring's side crosses a level line.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// The crossings of one shape by one line share this number.
    pub line: usize,
    pub x: f64,
    pub ring: usize,
    pub is_hole: bool,
    pub turn: i32,
}

/// The x at which a side crosses the height `y`, and 1 if it rises or -1 if it falls.
pub fn crossing(Segment { start, end }: Segment, y: f64) -> Option<(f64, i32)> {
    let x = || start.x + (end.x - start.x) * ((y - start.y) / (end.y - start.y));
    ((start.y > y) != (end.y > y)).then(|| (x(), if end.y > y { 1 } else { -1 }))
}

/// The parts of each line that an outline winds round and no hole does, in order. `windings` has a 0 for each ring.
pub fn wound(mut crossings: Vec<Crossing>, windings: &mut [i32]) -> Vec<(usize, (f64, f64))> {
    crossings.sort_unstable_by(|a, b| a.line.cmp(&b.line).then(a.x.total_cmp(&b.x)));
    let (mut parts, mut entered) = (Vec::new(), [0; 2]);
    for (place, &Crossing { line, x, ring, is_hole, turn }) in crossings.iter().enumerate() {
        entered[usize::from(is_hole)] += i32::from(windings[ring] == 0) - i32::from(windings[ring] + turn == 0);
        windings[ring] += turn;
        // Rings are closed, so every winding is back at 0 where a line ends.
        if entered == [1, 0] {
            parts.push((line, (x, crossings[place + 1].x)));
        }
    }
    parts
}

/// What the first ring winds round and the others do not, in order.
pub fn inside(rings: &[Polygon], size: IVec2) -> Vec<Span> {
    let mut crossings = Vec::new();
    for (ring, polygon) in rings.iter().enumerate() {
        for side in polygon.sides() {
            crossings.extend(rows(side, 0.0, size).filter_map(|line| {
                let (x, turn) = crossing(side, line as f64 + 0.5)?;
                Some(Crossing { line, x, ring, is_hole: ring > 0, turn })
            }));
        }
    }
    let spans = wound(crossings, &mut vec![0; rings.len()]).into_iter().map(|(row, ends)| span(row, ends, size));
    spans.filter(|span| !span.is_empty()).collect()
}

/// What is within `radius` of a side.
pub fn near(segment: Segment, radius: f64, size: IVec2) -> impl Iterator<Item = Span> {
    rows(segment, radius, size).filter_map(move |row| Some(span(row, beside(segment, radius, row as f64 + 0.5)?, size)))
}

/// The cells in which a side passes within `half` of the centre, along both axes.
pub fn crossed(segment: Segment, half: f64, size: IVec2) -> impl Iterator<Item = Span> {
    let Segment { start, end } = segment;
    rows(segment, half, size).map(move |row| {
        let x_at = |y: f64| start.x + (end.x - start.x) * ((y - start.y) / (end.y - start.y)).clamp(0.0, 1.0);
        let is_level = (end.y - start.y).abs() < f64::EPSILON;
        let [a, b] = if is_level { [start.x, end.x] } else { [0.5 - half, 0.5 + half].map(|y| x_at(row as f64 + y)) };
        span(row, (a.min(b) - half, a.max(b) + half), size)
    })
}

fn rows(Segment { start, end }: Segment, radius: f64, size: IVec2) -> Range<usize> {
    between(start.y.min(end.y) - radius, start.y.max(end.y) + radius, size.y)
}

/// The least and the greatest x that are within `radius` of a side, at the height `y`.
pub fn beside(Segment { start, end }: Segment, radius: f64, y: f64) -> Option<(f64, f64)> {
    // The shape is convex, so a line enters and leaves it on one of two circles and two lines.
    let offset = (end - start).normalize_or_zero().perp() * radius;
    let on_circles = [start, end].into_iter().flat_map(|centre| {
        let half = (radius * radius - (y - centre.y).powi(2)).sqrt();
        [centre.x - half, centre.x + half]
    });
    let on_line = |shift: DVec2| {
        let fraction = (y - start.y - shift.y) / (end.y - start.y);
        (0.0..=1.0).contains(&fraction).then_some(start.x + shift.x + (end.x - start.x) * fraction)
    };
    let edges = on_circles.filter(|x| !x.is_nan()).chain([offset, -offset].into_iter().filter_map(on_line));
    edges.map(|x| (x, x)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}
