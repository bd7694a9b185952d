//! The scale bar and the keys under a picture, in as many rows as they need.

use glam::DVec2;
use svg::Node;
use svg::node::element::Group;

use super::shapes::{Pen, text, width_of};
use super::view::View;

/// In pixels.
const ROW: f64 = 26.0;
const LONGEST_BAR: f64 = 100.0;

pub struct Legend {
    keys: Group,
    /// Where the next key goes.
    at: DVec2,
    width: f64,
}

impl Legend {
    /// It starts with the scale bar.
    pub fn new(view: &View, width: f64) -> Self {
        let magnitude = 10_f64.powf((LONGEST_BAR / view.pixels_a_metre()).log10().floor());
        let fits = |metres: &f64| metres * view.pixels_a_metre() <= LONGEST_BAR;
        let metres = [5.0, 2.0].map(|digit| digit * magnitude).into_iter().find(fits).unwrap_or(magnitude);
        let mut legend = Self { keys: Group::new(), at: DVec2::new(0.0, view.size().y + ROW), width };
        legend.add_stroke(&format!("{} m", metres as f32), Pen::new("", [0; 3], 3.0), metres * view.pixels_a_metre());
        legend
    }

    /// `sample` draws what is `length` wide, from its left end.
    pub fn add<T: Node>(&mut self, name: &str, length: f64, sample: impl FnOnce(DVec2) -> T) {
        let room = length + 8.0 + width_of(name);
        if self.at.x + room > self.width {
            self.at = DVec2::new(0.0, self.at.y + ROW);
        }
        self.keys.append(sample(self.at));
        self.keys.append(text(self.at + DVec2::new(length + 8.0, 4.0), name));
        self.at.x += room + 16.0;
    }

    pub fn add_line(&mut self, pen: Pen) {
        self.add_stroke(pen.name, pen, 18.0);
    }

    fn add_stroke(&mut self, name: &str, pen: Pen, length: f64) {
        self.add(name, length, |at| pen.draw([[at, at + DVec2::X * length].into_iter()].into_iter()));
    }

    pub fn bottom(&self) -> f64 {
        self.at.y
    }

    pub fn finish(self) -> Group {
        self.keys
    }
}
