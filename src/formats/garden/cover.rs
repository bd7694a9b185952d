//! The cells that lie wholly on the ground, which is where a body may go. Shapes are in cells.
//!
//! A row is cut into strips that are no higher than the ground reaches beyond its outlines. An upright line across a
//! strip is then within reach if its middle is inside an area, or if both of its ends are within reach of one side.
//! So a seam between two areas leaves no gap, and a notch, however thin, is not missed.

use glam::IVec2;

use super::scan::{Scan, Stretch, merged};
use super::spans::{self, Span};
use crate::geometry::Polygon;

/// The cells that have no point farther than `reach` from the areas. Each area is an outline, and then its holes.
/// A row has so many `strips` that none is higher than `reach`.
pub fn cells<'a>(
    areas: impl Iterator<Item = &'a [Polygon]>,
    reach: f64,
    strips: f64,
    size: IVec2,
) -> impl Iterator<Item = Span> {
    let (mut scan, width) = (Scan::new(areas, reach), size.x as usize);
    (0..size.y as usize).flat_map(move |row| {
        let mut covered = vec![0..width; 1];
        for strip in 0..strips as u32 {
            let [low, high] = [strip, strip + 1].map(|edge| row as f64 + f64::from(edge) / strips);
            covered = common(&covered, &columns(&mut scan, (low, high), reach));
            if covered.is_empty() {
                break;
            }
        }
        covered.into_iter().map(move |cols| row * width + cols.start..row * width + cols.end)
    })
}

/// The columns that are covered all the way across a strip, in order.
fn columns(scan: &mut Scan, (low, high): (f64, f64), reach: f64) -> Vec<Span> {
    scan.advance(low, high);
    let mut stretches = scan.inside(low.midpoint(high));
    stretches.extend(scan.sides().iter().filter_map(|side| {
        let (below, above) = spans::beside(side.segment, reach, low).zip(spans::beside(side.segment, reach, high))?;
        Some(Stretch { area: 0, from: below.0.max(above.0), to: below.1.min(above.1) })
    }));
    let ground = merged(stretches.into_iter().map(|stretch| Stretch { area: 0, ..stretch }).collect());
    let whole = ground.into_iter().map(|stretch| stretch.from.ceil() as usize..stretch.to as usize);
    whole.filter(|cols| !cols.is_empty()).collect()
}

/// What two ordered lists of spans share.
fn common(first: &[Span], second: &[Span]) -> Vec<Span> {
    let shared = first.iter().flat_map(|one| {
        let others = &second[second.partition_point(|other| other.end <= one.start)..];
        let overlapping = others.iter().take_while(|other| other.start < one.end);
        overlapping.map(|other| one.start.max(other.start)..one.end.min(other.end))
    });
    shared.collect()
}
