//! Lays a grid over a garden, within the limits on its size and on the work of drawing it.

use glam::DVec2;

use super::ground::Ground;
use super::layers::Layers;
use super::walls::BORDER;
use super::{Garden, GardenOptions};
use crate::geometry::{Polygon, SLACK, Segment};
use crate::limits;
use crate::map::{Grid, cell_count};

/// Metres from the origin. Beyond this, a number is too coarse to place a cell.
const FARTHEST: f64 = 1e8;
/// Metres that a body may reach over an outline. With none, an outline along the edges of cells could cost a row.
const OVERHANG: f64 = 0.01;
/// Metres of occupied cells round the garden. A plan that runs off the lawn is then blocked, and not off the map.
const SURROUND: f64 = 1.0;
/// Where cells are tiny, a full surround would be larger than the garden.
const MOST_SURROUND_CELLS: f64 = 100.0;

pub fn draw(garden: &Garden, options: &GardenOptions) -> Result<Grid, String> {
    let ground = Ground::of(garden, options.margin.unwrap_or_default())?;
    let bounds = ground.areas.iter().map(Polygon::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (low, high) = bounds.unwrap_or_default();
    let hint = if garden.datum.is_some() { ". If the file holds metres, give --metres" } else { "" };
    let (first, cells) = lay((low, high), options).map_err(|cause| format!("{cause}{hint}"))?;
    if options.metres && (high - low).max_element() < options.resolution {
        return Err("the garden is smaller than one cell. If the file holds degrees, leave out --metres".to_owned());
    }

    let (origin, resolution) = (first * options.resolution, options.resolution as f32);
    let (margin, overhang) = (options.margin() / options.resolution, OVERHANG / options.resolution);
    let layers = Layers {
        ground: ground.map(|corner| (corner - origin) / f64::from(resolution)),
        size: cells.as_ivec2(),
        margin,
        body_margin: options.margin.map_or(overhang, |_| overhang.max(margin + SLACK)),
        overhang,
    };
    check_work(&layers).map_err(|cause| format!("{cause}{hint}"))?;
    let values = layers.for_plans()?;
    let body_values = layers.for_a_body(&values);
    let grid =
        Grid::new(cells.y as usize, cells.x as usize, values).and_then(|grid| grid.with_body_values(body_values));
    grid.and_then(|grid| grid.placed(resolution, origin.into(), 0.0)).map_err(|error| error.to_string())
}

pub fn check_corners(garden: &Garden) -> Result<(), String> {
    let rings = || garden.areas.iter().flat_map(|area| &area.rings).chain(garden.keep_outs.iter().flatten());
    let dock = || garden.dock.iter().flat_map(|dock| dock.path.iter().chain([&dock.position]));
    let corners = || rings().flat_map(|ring| ring.0.iter().copied());
    if corners().count() > limits::GARDEN_CORNERS {
        return Err(format!("the garden is over the limit of {} corners. Simplify it", limits::GARDEN_CORNERS));
    }
    let is_near = |corner: &DVec2| corner.abs().cmplt(DVec2::splat(FARTHEST)).all();
    match corners().chain(dock().copied().map(DVec2::from)).find(|corner| !is_near(corner)) {
        Some(corner) => Err(format!("{:?} is not a position within {FARTHEST:e} m of the origin", corner.to_array())),
        None => Ok(()),
    }
}

/// The grid's first cell and its size. Cells are laid from x 0, y 0, so that the margin does not move them.
fn lay((low, high): (DVec2, DVec2), options: &GardenOptions) -> Result<(DVec2, DVec2), String> {
    let margin = options.margin() / options.resolution;
    let surround = (SURROUND / options.resolution).round().clamp(BORDER as f64, MOST_SURROUND_CELLS);
    let mut laid = [surround, BORDER as f64].into_iter().map(|border| {
        let first = (low / options.resolution - margin).floor() - border;
        (first, (high / options.resolution + margin).ceil() + border - first)
    });
    laid.find(|(_, cells)| cell_count(cells.y as usize, cells.x as usize).is_ok()).ok_or_else(|| {
        let DVec2 { x, y } = high - low;
        format!(
            "the garden is too large for cells of {} m: it is {x:.0} x {y:.0} m, and the limit is {} cells. Give a \
             larger --resolution",
            options.resolution,
            limits::MAP_CELLS
        )
    })
}

/// A small file can ask for any amount of drawing, so that is counted first.
fn check_work(layers: &Layers) -> Result<(), String> {
    let clip = |point: DVec2| point.clamp(DVec2::ZERO, layers.size.as_dvec2());
    let margin = layers.margin.max(layers.body_margin);
    let (mut length, mut area, mut rows) = (0.0, 0.0, 0.0);
    for ring in layers.ground.rings().filter(|ring| !ring.0.is_empty()) {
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
        (..=limits::OUTLINE_CELLS, ..=limits::DRAWN_CELLS) if rows * layers.strips() > limits::OUTLINE_STRIPS => {
            return Err("the garden's outlines are too long, with their margins. Simplify it, or split it".to_owned());
        }
        (..=limits::OUTLINE_CELLS, ..=limits::DRAWN_CELLS) => return Ok(()),
        (..=limits::OUTLINE_CELLS, _) => ("areas and their margins cover", limits::DRAWN_CELLS),
        _ => ("outlines run through", limits::OUTLINE_CELLS),
    };
    Err(format!("the garden's {what} more than the limit of {limit} cells. Give a larger --resolution"))
}
