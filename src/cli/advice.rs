//! What to try when there is no way through a garden.

use super::site::Site;
use crate::geometry::Position;
use crate::planning::{Connectivity, Planner};
use crate::request::Options;

/// A sentence to follow a refusal, on whether a larger margin could open the way. Other maps than gardens get none.
pub fn on_margin(site: &Site, start: Position, goals: &[Position]) -> &'static str {
    let (grid, keep_outs) = (&site.map.grid, site.keep_outs());
    let bare = Planner::new(grid, &Options::default(), Connectivity::Eight);
    let Some(bare) = bare.ok().filter(|_| !site.map.areas.is_empty()) else { return "" };
    let ends = [&[start], goals].concat();
    let regions: Vec<_> = site.cells(&ends).into_iter().map(|cell| bare.region(cell)).collect();
    let is_kept_out = |end: Position| {
        keep_outs.iter().any(|rings| rings.iter().filter(|ring| ring.contains(end.into())).count() % 2 == 1)
    };
    // With less than a cell of margin, a thin path may be missing from the cells.
    let is_apart = site.garden.margin() >= site.garden.resolution
        && regions.iter().flatten().any(|&region| regions[0].is_some_and(|start| start != region));
    if ends.iter().zip(&regions).any(|(&end, region)| region.is_none() && is_kept_out(end)) {
        ". That is in a keep-out"
    } else if ends.iter().any(|&end| grid.cell_at(end).is_none()) {
        ""
    } else if is_apart {
        ". The areas do not touch, or a keep-out parts them, and no --margin changes that. Add a navigation area that \
         joins them"
    } else {
        ". If the outlines were recorded by driving them, a larger --margin may help"
    }
}
