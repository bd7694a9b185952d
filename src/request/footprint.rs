//! The body's outline, as Nav2 writes it.

use glam::DVec2;

use crate::geometry::Polygon;
use crate::limits;

/// `None` for no footprint, which Nav2 writes as `[]`.
pub fn parse(text: &str) -> Result<Option<Polygon>, String> {
    let text = text.trim();
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim);
    if text.is_empty() || list == Some("") {
        return Ok(None);
    }
    let malformed =
        || "footprint must be a list of [x, y] corners in metres, such as [[0.5, 0.2], [0.5, -0.2], [-0.1, 0]]";
    let pairs = list.ok_or_else(malformed)?.trim_end_matches(',').split_inclusive(']');
    // One more than the limit for the repeated first corner, and one more to be over it.
    let corners: Option<Vec<_>> = pairs.take(limits::FOOTPRINT_CORNERS + 2).map(corner).collect();
    let mut corners = corners.ok_or_else(malformed)?;
    let is_cut_off = corners.len() > limits::FOOTPRINT_CORNERS + 1;
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if is_cut_off || corners.len() > limits::FOOTPRINT_CORNERS {
        return Err(format!("footprint is over the limit of {} corners", limits::FOOTPRINT_CORNERS));
    }
    // Nav2 takes corners in any order, so an outline that crosses itself stands for all that lies between them.
    let outline = Polygon(corners);
    let outline = if outline.is_simple() { outline } else { outline.hull() };
    if !outline.is_simple() {
        return Err("footprint must have an area: three corners or more, and not all on one line".to_owned());
    }
    Ok(Some(outline))
}

fn corner(text: &str) -> Option<DVec2> {
    let numbers = text.trim_start().trim_start_matches(',').trim_start().strip_prefix('[')?.strip_suffix(']')?;
    let (x, y) = numbers.split_once(',')?;
    Some(DVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)).filter(|corner| corner.is_finite())
}
