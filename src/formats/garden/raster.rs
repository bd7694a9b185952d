//! Polygons to cells.

use glam::{DVec2, IVec2};

use super::walls::{BORDER, Walls};
use super::{Garden, GardenOptions, spans};
use crate::geometry::{Polygon, SLACK, Segment};
use crate::limits;
use crate::map::{FREE, Grid, OCCUPIED, cell_count};

/// Metres from the origin. Beyond this, a number is too coarse to place a cell.
const FARTHEST: f64 = 1e8;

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

    // Cells are laid from x 0, y 0, so that the margin does not move them.
    let margin = options.margin() / options.resolution;
    let first = (low / options.resolution - margin).floor() - BORDER as f64;
    let cells = (high / options.resolution + margin).ceil() + BORDER as f64 - first;
    let hint = if garden.datum.is_some() { ". If the file holds metres, give --metres" } else { "" };
    let count = cell_count(cells.y as usize, cells.x as usize).map_err(|error| format!("{error}{hint}"))?;
    let (origin, resolution, size) = (first * options.resolution, options.resolution as f32, cells.as_ivec2());
    let in_cells = |ring: &Polygon| ring.map(|corner| (corner - origin) / f64::from(resolution));
    check_work(rings().map(in_cells), margin, size).map_err(|cause| format!("{cause}{hint}"))?;
    if options.metres && (high - low).max_element() < options.resolution {
        return Err("the garden is smaller than one cell. If the file holds degrees, leave out --metres".to_owned());
    }

    let mut values = vec![OCCUPIED; count];
    for lawn in lawns().map(in_cells) {
        let rim = lawn.sides().flat_map(|side| spans::near(side, margin + SLACK, size));
        rim.chain(spans::inside(std::slice::from_ref(&lawn), size)).for_each(|span| values[span].fill(FREE));
    }
    let mut walls = Walls::new(size, margin.min(1.0));
    for keep_out in &garden.keep_outs {
        walls.add(&keep_out.iter().map(in_cells).collect::<Vec<_>>());
    }
    values.iter_mut().zip(walls.finish()).filter(|cell| cell.1).for_each(|cell| *cell.0 = OCCUPIED);

    let grid = Grid::new(size.y as usize, size.x as usize, values);
    grid.and_then(|grid| grid.placed(resolution, origin.into(), 0.0)).map_err(|error| error.to_string())
}

/// A small file can ask for any amount of drawing, so that is counted first.
fn check_work(rings: impl Iterator<Item = Polygon>, margin: f64, size: IVec2) -> Result<(), String> {
    let clip = |point: DVec2| point.clamp(DVec2::ZERO, size.as_dvec2());
    let (mut length, mut area) = (0.0, 0.0);
    for ring in rings.filter(|ring| !ring.0.is_empty()) {
        let (low, high) = ring.bounds();
        area += (clip(high) - clip(low)).element_product();
        for Segment { start, end } in ring.sides() {
            let run = clip(start).distance(clip(end));
            length += run;
            area += (run + 2.0 * margin) * 2.0 * margin;
        }
    }
    let (what, limit) = match (length, area) {
        (..=limits::OUTLINE_CELLS, ..=limits::DRAWN_CELLS) => return Ok(()),
        (..=limits::OUTLINE_CELLS, _) => ("areas and their margins cover", limits::DRAWN_CELLS),
        _ => ("outlines run through", limits::OUTLINE_CELLS),
    };
    Err(format!("the garden's {what} more than the limit of {limit} cells. Use a larger resolution"))
}
