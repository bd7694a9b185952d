//! A YAML file and its image, read as Nav2 Jazzy's `map_server` reads them.

use std::path::{Path, PathBuf};

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Rgba};
use serde::Deserialize;

use super::{MapFile, yaml_options};
use crate::map::{FREE, Grid, OCCUPIED, UNKNOWN, cell_count};

/// The grey that map savers write for unknown space.
const UNKNOWN_GREY: u8 = 205;

#[derive(Deserialize)]
struct Metadata {
    image: String,
    resolution: f32,
    /// As text, because savers write a yaw of `-nan`, which is no YAML number.
    origin: [String; 3],
    /// As text, because it may be a number or a boolean.
    negate: String,
    occupied_thresh: f32,
    free_thresh: f32,
    mode: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

pub fn parse(text: &str, folder: &Path) -> Result<MapFile, String> {
    let metadata: Metadata = serde_saphyr::from_str_with_options(text, yaml_options()).map_err(|e| e.to_string())?;
    let mut warnings = Vec::new();
    let (origin, yaw) = metadata.origin(&mut warnings)?;
    let mode = metadata.mode()?;
    let value_of_grey = metadata.values(mode)?;
    let path = metadata.image_path(folder, &mut warnings);
    let image = decode(&path).map_err(|error| format!("its image {}: {error}", path.display()))?;

    let (width, height) = image.dimensions();
    let mut values = Vec::with_capacity(width as usize * height as usize);
    let mut has_unknown_grey = false;
    for y in (0..height).rev() {
        values.extend((0..width).map(|x| {
            let Rgba([red, green, blue, alpha]) = image.get_pixel(x, y);
            // Rec. 601 luma, as in GraphicsMagick, which map_server uses.
            let grey = ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8;
            has_unknown_grey |= grey == UNKNOWN_GREY;
            if alpha < u8::MAX && mode != Mode::Raw { UNKNOWN } else { value_of_grey[usize::from(grey)] }
        }));
    }
    if has_unknown_grey && value_of_grey[usize::from(UNKNOWN_GREY)] == FREE {
        warnings.push(format!(
            "free_thresh {} turns the grey that savers write for unknown space ({UNKNOWN_GREY}) into free space; \
             0.196 keeps it unknown",
            metadata.free_thresh
        ));
    }

    let grid = Grid::new(height as usize, width as usize, values)
        .and_then(|grid| grid.placed(metadata.resolution, origin, yaw))
        .map_err(|error| error.to_string())?;
    Ok(MapFile { grid, is_metric: true, warnings, image: Some(path) })
}

fn decode(path: &Path) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    // The content decides the format: colour images are often named .pgm.
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    cell_count(height as usize, width as usize)?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

impl Metadata {
    fn origin(&self, warnings: &mut Vec<String>) -> Result<((f64, f64), f64), String> {
        let [x, y, yaw] = self.origin.each_ref().map(|text| {
            let number = text.trim().to_lowercase().replace(".nan", "nan").parse::<f64>();
            number.map_err(|_| format!("origin holds {text:?}, which is not a number"))
        });
        let mut yaw = yaw?;
        if yaw.is_nan() {
            warnings.push(format!("the origin's yaw is {}; taking it as 0", self.origin[2]));
            yaw = 0.0;
        }
        Ok(((x?, y?), yaw))
    }

    fn mode(&self) -> Result<Mode, String> {
        match self.mode.as_deref().map(str::to_lowercase).as_deref() {
            None | Some("trinary") => Ok(Mode::Trinary),
            Some("scale") => Ok(Mode::Scale),
            Some("raw") => Ok(Mode::Raw),
            Some(other) => Err(format!("mode {other:?} is not trinary, scale or raw")),
        }
    }

    /// The cell value for each grey. The arithmetic is 32-bit so that greys at a threshold fall as Nav2's do.
    fn values(&self, mode: Mode) -> Result<[i8; 256], String> {
        let negate = match &*self.negate.to_lowercase() {
            "true" | "yes" | "on" => true,
            "false" | "no" | "off" => false,
            other => other.parse::<i32>().map_err(|_| format!("negate {other:?} is not 0 or 1"))? != 0,
        };
        let (free, occupied) = (self.free_thresh, self.occupied_thresh);
        // Thresholds typed as percentages would make every wall free.
        if mode != Mode::Raw && !((..1.0).contains(&free) && (..=1.0).contains(&occupied)) {
            return Err(format!("free_thresh ({free}) must be under 1, and occupied_thresh ({occupied}) at most 1"));
        }
        Ok(std::array::from_fn(|grey| {
            let lightness = grey as f32 / 255.0;
            let occupancy = if negate { lightness } else { 1.0 - lightness };
            match mode {
                Mode::Raw => i8::try_from(grey).ok().filter(|&value| value <= OCCUPIED).unwrap_or(UNKNOWN),
                _ if occupancy <= free => FREE,
                _ if occupancy >= occupied => OCCUPIED,
                Mode::Trinary => UNKNOWN,
                Mode::Scale => ((occupancy - free) / (occupied - free) * 100.0).round() as i8,
            }
        }))
    }

    /// Savers often write an absolute path, which means nothing once the map is on another computer.
    fn image_path(&self, folder: &Path, warnings: &mut Vec<String>) -> PathBuf {
        let named = folder.join(&self.image);
        let beside = folder.join(self.image.rsplit(['/', '\\']).next().unwrap_or_default());
        if named.exists() || !beside.is_file() {
            return named;
        }
        warnings.push(format!("{} does not exist; using {}", self.image, beside.display()));
        beside
    }
}
