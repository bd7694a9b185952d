//! Polygons to cells: one set of values for plans, and a stricter one for a body.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec2, IVec2};

use super::walls::{BORDER, Walls};
use super::{Garden, GardenOptions, cover, fences, spans};
use crate::geometry::{Polygon, SLACK, Segment};
use crate::limits;
use crate::map::{FREE, Grid, OCCUPIED, cell_count};

/// Metres from the origin. Beyond this, a number is too coarse to place a cell.
const FARTHEST: f64 = 1e8;
/// Metres that a body may reach over an outline. With none, an outline along the edges of cells could cost a row.
const OVERHANG: f64 = 0.01;
/// Metres of occupied cells round the garden. A plan that runs off the lawn is then blocked, and not off the map.
const SURROUND: f64 = 1.0;
/// Where cells are tiny, a full surround would be larger than the garden.
const MOST_SURROUND_CELLS: f64 = 100.0;

pub fn draw(garden: &Garden, options: &GardenOptions) -> Result<Grid, String> {
    let lawns = || garden.lawns.iter().map(|lawn| &lawn.1).filter(|lawn| !lawn.0.is_empty());
    let rings = || lawns().chain(garden.keep_outs.iter().flatten());
    let corners = || rings().flat_map(|ring| ring.0.iter().copied());
    if corners().count() > limits::GARDEN_CORNERS {
        return Err(format!("the garden is over the limit of {} corners. Simplify it", limits::GARDEN_CORNERS));
    }
    let is_near = |corner: &DVec2| corner.abs().cmplt(DVec2::splat(FARTHEST)).all();
    if let Some(corner) = corners().chain(garden.dock.map(DVec2::from)).find(|corner| !is_near(corner)) {
        return Err(format!("{:?} is not a position within {FARTHEST:e} m of the origin", corner.to_array()));
    }
    let bounds = lawns().map(Polygon::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = bounds.ok_or("the garden has no lawn")?;

    let margin = options.margin() / options.resolution;
    let lay = |border: f64| {
        // Cells are laid from x 0, y 0, so that the margin does not move them.
        let first = (low / options.resolution - margin).floor() - border;
        let cells = (high / options.resolution + margin).ceil() + border - first;
        cell_count(cells.y as usize, cells.x as usize).map(|count| (first, cells, count))
    };
    let surround = (SURROUND / options.resolution).round().clamp(BORDER as f64, MOST_SURROUND_CELLS);
    let hint = if garden.datum.is_some() { ". If the file holds metres, give --metres" } else { "" };
    let (first, cells, count) =
        lay(surround).or_else(|_| lay(BORDER as f64)).map_err(|error| format!("{error}{hint}"))?;
    let (origin, resolution, size) = (first * options.resolution, options.resolution as f32, cells.as_ivec2());
    let in_cells = |ring: &Polygon| ring.map(|corner| (corner - origin) / f64::from(resolution));
    let overhang = OVERHANG / options.resolution;
    let strips = overhang.recip().ceil();
    let body_margin = options.margin.map_or(overhang, |_| overhang.max(margin + SLACK));
    check_work(rings().map(in_cells), margin.max(body_margin), strips, size)
        .map_err(|cause| format!("{cause}{hint}"))?;
    if options.metres && (high - low).max_element() < options.resolution {
        return Err("the garden is smaller than one cell. If the file holds degrees, leave out --metres".to_owned());
    }

    let ground: Vec<_> = lawns().map(in_cells).collect();
    let keep_outs: Vec<Vec<_>> = garden.keep_outs.iter().map(|rings| rings.iter().map(in_cells).collect()).collect();
    let mut values = vec![OCCUPIED; count];
    for area in &ground {
        let rim = area.sides().flat_map(|side| spans::near(side, margin + SLACK, size));
        rim.chain(spans::inside(std::slice::from_ref(area), size)).for_each(|span| values[span].fill(FREE));
    }
    fences::cells(&ground, margin.max(body_margin), size)?.into_iter().for_each(|cell| values[cell] = OCCUPIED);
    let mut walls = Walls::new(size, margin.min(1.0));
    for rings in &keep_outs {
        walls.add(rings);
    }
    values.iter_mut().zip(walls.finish()).filter(|cell| cell.1).for_each(|cell| *cell.0 = OCCUPIED);

    let mut body_values = vec![OCCUPIED; count];
    for span in cover::cells(ground.iter().map(std::slice::from_ref), body_margin, strips, size) {
        body_values[span.clone()].copy_from_slice(&values[span]);
    }
    // No point of a cell is farther than the overhang from this square in its middle.
    let half = (0.5 - overhang * FRAC_1_SQRT_2).max(0.0);
    for rings in &keep_outs {
        let rim = rings.iter().flat_map(Polygon::sides).flat_map(|side| spans::crossed(side, half, size));
        rim.chain(spans::inside(rings, size)).for_each(|span| body_values[span].fill(OCCUPIED));
    }

    let grid = Grid::new(size.y as usize, size.x as usize, values).and_then(|grid| grid.with_body_values(body_values));
    grid.and_then(|grid| grid.placed(resolution, origin.into(), 0.0)).map_err(|error| error.to_string())
}

/// A small file can ask for any amount of drawing, so that is counted first.
fn check_work(rings: impl Iterator<Item = Polygon>, margin: f64, strips: f64, size: IVec2) -> Result<(), String> {
    let clip = |point: DVec2| point.clamp(DVec2::ZERO, size.as_dvec2());
    let (mut length, mut area, mut rows) = (0.0, 0.0, 0.0);
    for ring in rings.filter(|ring| !ring.0.is_empty()) {
        let (low, high) = ring.bounds();
        area += (clip(high) - clip(low)).element_product();
        for Segment { start, end } in ring.sides() {
            let run = clip(start).distance(clip(end));
            length += run;
            rows += run + 2.0 * margin + 1.0;
            area += (run + 2.0 * margin) * 2.0 * margin;
        }
    }
    let (what, limit) = match (length, area) {
        (..=limits::OUTLINE_CELLS, ..=limits::DRAWN_CELLS) if rows * strips > limits::OUTLINE_STRIPS => {
            return Err("the garden's outlines are too long, with their margins. Simplify it, or split it".to_owned());
        }
        (..=limits::OUTLINE_CELLS, ..=limits::DRAWN_CELLS) => return Ok(()),
        (..=limits::OUTLINE_CELLS, _) => ("areas and their margins cover", limits::DRAWN_CELLS),
        _ => ("outlines run through", limits::OUTLINE_CELLS),
    };
    Err(format!("the garden's {what} more than the limit of {limit} cells. Use a larger resolution"))
}
