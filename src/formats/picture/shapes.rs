//! The few SVG elements that pictures are made of. Positions are in pixels.

use glam::DVec2;
use svg::node::element::path::Data;
use svg::node::element::{Circle, Path, Text};

#[derive(Clone, Copy)]
pub struct Pen {
    /// For the legend.
    pub name: &'static str,
    pub colour: [u8; 3],
    pub width: f64,
    pub opacity: f64,
    pub dashes: &'static str,
}

impl Pen {
    pub const fn new(name: &'static str, colour: [u8; 3], width: f64) -> Self {
        Self { name, colour, width, opacity: 1.0, dashes: "none" }
    }

    pub fn draw(self, lines: impl Iterator<Item = impl Iterator<Item = DVec2>>) -> Path {
        let mut data = Data::new();
        for line in lines {
            let mut pixels: Vec<_> = line.collect();
            pixels.dedup_by(|a, b| a.distance(*b) < 0.7);
            let Some((&first, rest)) = pixels.split_first() else { continue };
            data = rest.iter().fold(data.move_to(tenths(first)), |data, &at| data.line_to(tenths(at)));
        }
        let path = Path::new().set("d", data).set("fill", "none").set("stroke", hex(self.colour));
        path.set("stroke-width", self.width).set("stroke-opacity", self.opacity).set("stroke-dasharray", self.dashes)
    }
}

pub fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// About how wide some words are.
pub fn width_of(words: &str) -> f64 {
    7.2 * words.chars().count() as f64
}

pub fn circle(at: DVec2, radius: f64, fill: &str, stroke: &str, width: f64) -> Circle {
    let (x, y) = tenths(at);
    Circle::new()
        .set("cx", x)
        .set("cy", y)
        .set("r", radius)
        .set("fill", fill)
        .set("stroke", stroke)
        .set("stroke-width", width)
}

pub fn text(at: DVec2, words: &str) -> Text {
    // XML has no way to write these at all.
    let words = words.replace(|symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}'), " ");
    let (x, y) = tenths(at);
    Text::new(words).set("x", x).set("y", y)
}

fn tenths(at: DVec2) -> (f64, f64) {
    ((at * 10.0).round() / 10.0).into()
}
