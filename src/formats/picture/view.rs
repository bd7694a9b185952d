//! The part of a map that a picture shows, and its pixels.

use base64::Engine;
use glam::{DVec2, IVec2};
use image::{ImageFormat, Rgba, RgbaImage};

use crate::map::{Grid, OCCUPIED, Thresholds};

const LARGEST: DVec2 = DVec2::new(1200.0, 900.0);

pub struct View<'a> {
    grid: &'a Grid,
    y_up: bool,
    /// The cells shown, from `low` up to but not including `high`.
    low: IVec2,
    high: IVec2,
    pixels_a_cell: f64,
}

impl<'a> View<'a> {
    /// Crops to the positions, with a margin. With none, it shows the whole map.
    pub fn around(grid: &'a Grid, y_up: bool, positions: impl Iterator<Item = (f64, f64)>) -> Self {
        let size = grid.size().as_dvec2();
        let points = positions.map(|position| grid.placement().to_cells(position)).filter(|point| point.is_finite());
        let corners = points.map(|point| point.clamp(DVec2::ZERO, size)).map(|point| (point, point));
        let (low, high) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((DVec2::ZERO, size));
        let margin = 0.1 * (high - low).max_element() + 8.0;
        let (low, high) = ((low - margin).max(DVec2::ZERO).floor(), (high + margin).min(size).ceil());
        let pixels_a_cell = (LARGEST / (high - low)).min_element().min(80.0);
        Self { grid, y_up, low: low.as_ivec2(), high: high.as_ivec2(), pixels_a_cell }
    }

    pub fn size(&self) -> DVec2 {
        ((self.high - self.low).as_dvec2() * self.pixels_a_cell).max(DVec2::ONE)
    }

    pub fn pixels_a_metre(&self) -> f64 {
        self.pixels_a_cell / self.grid.resolution()
    }

    pub fn pixels_a_cell(&self) -> f64 {
        self.pixels_a_cell
    }

    /// The pixel of a position, which may be far outside the view.
    pub fn place(&self, position: (f64, f64)) -> DVec2 {
        let point = self.grid.placement().to_cells(position);
        let pixel = (point - self.low.as_dvec2()) * self.pixels_a_cell;
        if self.y_up { pixel.with_y(self.size().y - pixel.y) } else { pixel }
    }

    pub fn shows(&self, position: (f64, f64)) -> bool {
        (self.place(position).cmpge(DVec2::ZERO) & self.place(position).cmple(self.size())).all()
    }

    /// A position outside the view is drawn just past its edge.
    pub fn pixel(&self, position: (f64, f64)) -> Option<DVec2> {
        let pixel = self.place(position);
        (!pixel.is_nan()).then(|| pixel.clamp(DVec2::splat(-8.0), self.size() + 8.0))
    }

    /// The map as a PNG in a data URL. Where cells share a pixel the worst shows, so thin walls survive.
    pub fn backdrop(&self, thresholds: Thresholds) -> String {
        let (cells, pixels) = ((self.high - self.low).as_i64vec2(), self.size().ceil().as_i64vec2());
        let span = |pixel: u32, axis: usize| {
            let edge = |pixel: i64| self.low[axis] + (pixel * cells[axis] / pixels[axis]) as i32;
            let first = edge(pixel.into());
            first..edge(i64::from(pixel) + 1).max(first + 1)
        };
        let image = RgbaImage::from_fn(pixels.x as u32, pixels.y as u32, |x, y| {
            let rows = span(if self.y_up { pixels.y as u32 - 1 - y } else { y }, 1);
            let values = rows.flat_map(|row| span(x, 0).map(move |col| self.grid.at(IVec2::new(col, row))));
            let values = values.map(|value| if thresholds.is_occupied(value) { OCCUPIED } else { value });
            colour(values.max_by_key(|&value| if value < 0 { OCCUPIED - 1 } else { value }).unwrap_or(0))
        });
        let mut png = std::io::Cursor::new(Vec::new());
        image.write_to(&mut png, ImageFormat::Png).expect("an image with pixels can be written to memory");
        format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(png.get_ref()))
    }
}

fn colour(value: i8) -> Rgba<u8> {
    match value {
        ..0 => Rgba([190, 194, 198, 255]),
        OCCUPIED.. => Rgba([0; 4]),
        cost => Rgba([236, 246 - cost as u8 / 3, 228 - cost as u8 / 4 * 3, 255]),
    }
}
