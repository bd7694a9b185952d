//! The clearance that a costmap's inflation asks for.

use lawnpath::Grid;

/// The value of the cells at which a round robot would touch something.
const INSCRIBED: i8 = 99;
/// Cells beyond the inflation. A planner's way keeps about this far from its edge, and a straight line would graze it.
const BEYOND: f64 = 1.5;
/// Metres. An inflation that is wider than this only guides the planner.
const WIDEST: f64 = 0.75;
/// A plan that only grazes the inflation enters no cell that costs this much more than those at its edge.
const GRAZE: i8 = 3;

/// The graded cells between an inscribed cell and a free one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Band {
    cells: u16,
    outer_cost: i8,
}

/// Metres from the inscribed cells to just beyond the costs round them, if the plan keeps out of those. Where it could
/// not, that much clearance would only make the route weave from the middle of one passage to the middle of the next.
pub fn clearance(grid: &Grid, plan: &[(f64, f64)]) -> Option<f64> {
    // A row crosses the band beside a slanting wall at a slant, so the shortest crossing is its width.
    let band = grid.values().chunks(grid.cols()).step_by(4).flat_map(bands).min()?;
    let metres = ((f64::from(band.cells) + BEYOND) * grid.resolution()).min(WIDEST);
    let is_at_an_end =
        |(x, y): (f64, f64)| [plan[0], plan[plan.len() - 1]].iter().any(|end| (end.0 - x).hypot(end.1 - y) < metres);
    let mut costs = plan.iter().filter(|&&at| !is_at_an_end(at)).filter_map(|&at| grid.value(grid.cell_at(at)?));
    costs.all(|cost| cost <= band.outer_cost + GRAZE).then_some(metres)
}

fn bands(row: &[i8]) -> impl Iterator<Item = Band> {
    (1..row.len()).filter(|&col| row[col - 1] == INSCRIBED).filter_map(|first| {
        let end = first + row[first..].iter().position(|value| !(1..INSCRIBED).contains(value))?;
        let band = Band { cells: (end - first).try_into().ok()?, outer_cost: row[end - 1] };
        (end > first && row[end] == 0).then_some(band)
    })
}
