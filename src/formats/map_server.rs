//! A YAML file and its image, read as Nav2 Jazzy's `map_server` reads them, except that unknown space stays unknown.

use std::path::{Path, PathBuf};

use image::{DynamicImage, GenericImageView, ImageDecoder, ImageReader, Rgba};

use super::MapFile;
use super::map_metadata::{Metadata, Mode};
use super::text::shortened;
use crate::map::{FREE, Grid, OCCUPIED, UNKNOWN, cell_count};

/// The grey that map savers write for unknown space.
const UNKNOWN_GREY: usize = 205;
/// How many greys on each side of it show whether it stands out.
const NEIGHBOURS: usize = 3;

pub fn parse(text: &str, folder: &Path) -> Result<MapFile, String> {
    let mut warnings = Vec::new();
    let metadata = Metadata::parse(text, &mut warnings)?;
    let path = metadata.image_path(folder, &mut warnings);
    let image =
        decode(&path).map_err(|error| format!("its image {}: {error}", shortened(&path.to_string_lossy(), 300)))?;

    let (width, height) = image.dimensions();
    let mut value_of_grey = metadata.values();
    if metadata.mode == Mode::Trinary
        && !metadata.negate
        && value_of_grey[UNKNOWN_GREY] == FREE
        && has_unknown_grey(&image)
    {
        warnings.push(format!(
            "free_thresh {} would free the grey that savers write for unknown space ({UNKNOWN_GREY}), so that stays \
             unknown. Set it to 0.196, or give allow_unknown to drive there",
            metadata.free_thresh
        ));
        value_of_grey[..=UNKNOWN_GREY].iter_mut().filter(|value| **value == FREE).for_each(|value| *value = UNKNOWN);
    }
    let mut values = Vec::with_capacity(width as usize * height as usize);
    for y in (0..height).rev() {
        values.extend((0..width).map(|x| {
            let pixel = image.get_pixel(x, y);
            if pixel[3] < u8::MAX && metadata.mode != Mode::Raw { UNKNOWN } else { value_of_grey[grey(pixel)] }
        }));
    }

    let grid = Grid::new(height as usize, width as usize, values)
        .and_then(|grid| grid.placed(metadata.resolution, metadata.origin, metadata.yaw))
        .map_err(|error| error.to_string())?;
    Ok(MapFile { image: Some(path), ..MapFile::new(grid, true, &warnings) })
}

/// Rec. 601 luma, as in `GraphicsMagick`, which `map_server` uses.
fn grey(Rgba([red, green, blue, _]): Rgba<u8>) -> usize {
    (299 * usize::from(red) + 587 * usize::from(green) + 114 * usize::from(blue) + 500) / 1000
}

/// On a map of probabilities that grey is one shade among many, and means nothing special.
fn has_unknown_grey(image: &DynamicImage) -> bool {
    let mut counts = [0_usize; 256];
    image.pixels().for_each(|(_, _, pixel)| counts[grey(pixel)] += 1);
    2 * counts[UNKNOWN_GREY] > counts[UNKNOWN_GREY - NEIGHBOURS..=UNKNOWN_GREY + NEIGHBOURS].iter().sum()
}

fn decode(path: &Path) -> Result<DynamicImage, Box<dyn std::error::Error>> {
    // The content decides the format: colour images are often named .pgm.
    let decoder = ImageReader::open(path)?.with_guessed_format()?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let cells = cell_count(height as usize, width as usize)?;
    // The decoder takes the header at its word, and would abort if that much memory is not to be had.
    let (bytes, mut room) = (usize::try_from(decoder.total_bytes())?.saturating_add(cells), Vec::<u8>::new());
    room.try_reserve_exact(bytes).map_err(|_| {
        format!("its header says {width} x {height} pixels, and the {} MiB for them are not free", bytes >> 20)
    })?;
    drop(std::hint::black_box(room));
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
