//! A YAML file and its image, read as Nav2 Jazzy's `map_server` reads them.

use std::path::{Path, PathBuf};

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Rgba};

use super::MapFile;
use super::map_metadata::{Metadata, Mode};
use super::text::shortened;
use crate::map::{FREE, Grid, OCCUPIED, UNKNOWN, cell_count};

/// The grey that map savers write for unknown space.
const UNKNOWN_GREY: u8 = 205;

pub fn parse(text: &str, folder: &Path) -> Result<MapFile, String> {
    let mut warnings = Vec::new();
    let metadata = Metadata::parse(text, &mut warnings)?;
    let value_of_grey = metadata.values();
    let path = metadata.image_path(folder, &mut warnings);
    let image =
        decode(&path).map_err(|error| format!("its image {}: {error}", shortened(&path.to_string_lossy(), 300)))?;

    let (width, height) = image.dimensions();
    let mut values = Vec::with_capacity(width as usize * height as usize);
    let mut has_unknown_grey = false;
    for y in (0..height).rev() {
        values.extend((0..width).map(|x| {
            let Rgba([red, green, blue, alpha]) = image.get_pixel(x, y);
            // Rec. 601 luma, as in GraphicsMagick, which map_server uses.
            let grey = ((299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000) as u8;
            has_unknown_grey |= grey == UNKNOWN_GREY;
            if alpha < u8::MAX && metadata.mode != Mode::Raw { UNKNOWN } else { value_of_grey[usize::from(grey)] }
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
        .and_then(|grid| grid.placed(metadata.resolution, metadata.origin, metadata.yaw))
        .map_err(|error| error.to_string())?;
    Ok(MapFile { image: Some(path), ..MapFile::new(grid, true, &warnings) })
}

fn decode(path: &Path) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    // The content decides the format: colour images are often named .pgm.
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    cell_count(height as usize, width as usize)?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

impl Metadata {
    /// The cell value for each grey. The arithmetic is 32-bit so that greys at a threshold fall as Nav2's do.
    fn values(&self) -> [i8; 256] {
        let Self { negate, mode, free_thresh: free, occupied_thresh: occupied, .. } = *self;
        std::array::from_fn(|grey| {
            let lightness = grey as f32 / 255.0;
            let occupancy = if negate { lightness } else { 1.0 - lightness };
            match mode {
                Mode::Raw => i8::try_from(grey).ok().filter(|&value| value <= OCCUPIED).unwrap_or(UNKNOWN),
                _ if occupancy <= free => FREE,
                _ if occupancy >= occupied => OCCUPIED,
                Mode::Trinary => UNKNOWN,
                Mode::Scale => ((occupancy - free) / (occupied - free) * 100.0).round() as i8,
            }
        })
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
