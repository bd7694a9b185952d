//! The map under a picture. Its occupied cells are see-through, and what lies below says why they are occupied.

use svg::node::element::{Group, Image, Rectangle, SVG};

use super::Position;
use super::legend::Legend;
use super::shapes::{Pen, hex};
use super::view::View;
use crate::geometry::Polygon;
use crate::map::Thresholds;

const KEEP_OUT: Pen = Pen::new("keep-out", [92, 70, 52], 10.0);
const OUTSIDE: Pen = Pen::new("outside", [190, 186, 176], 10.0);

/// What a polygon garden knows that its cells do not.
pub struct Garden {
    /// Each is an outline, and then its holes.
    pub keep_outs: Vec<Vec<Polygon>>,
    /// The areas and the dock.
    pub names: Vec<(Position, String)>,
}

pub fn draw(view: &View, thresholds: Thresholds, garden: Option<&Garden>, legend: &mut Legend) -> SVG {
    let size = view.size().round();
    let below = if garden.is_some() { OUTSIDE } else { KEEP_OUT };
    let mut shapes =
        Group::new().add(Rectangle::new().set("width", size.x).set("height", size.y).set("fill", hex(below.colour)));
    if let Some(Garden { keep_outs, .. }) = garden {
        // A keep-out that is thinner than a cell still takes whole cells.
        let pen = Pen { width: 2.0 * view.pixels_a_cell(), ..KEEP_OUT };
        for rings in keep_outs {
            let rings = rings.iter().map(|ring| ring.0.iter().chain(ring.0.first()).map(|&at| view.place(at.into())));
            shapes = shapes.add(pen.draw(rings).set("fill", hex(pen.colour)).set("fill-rule", "evenodd"));
        }
        legend.add_line(OUTSIDE);
        if !keep_outs.is_empty() {
            legend.add_line(KEEP_OUT);
        }
    }
    let cells = Image::new().set("width", size.x).set("height", size.y).set("preserveAspectRatio", "none");
    // An inner document cuts off what reaches over its edge.
    SVG::new().set("width", size.x).set("height", size.y).add(shapes).add(cells.set("href", view.backdrop(thresholds)))
}
