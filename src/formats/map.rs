//! Tells the kinds of map file apart, and reads the two that are plain text.

use std::path::{Path, PathBuf};

use super::{FileError, map_server, parse_file};
use crate::map::{FREE, Grid, OCCUPIED, cell_count};

/// A map as read from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapFile {
    /// The map.
    pub grid: Grid,
    /// Whether the file places the map in metres. If not, its cells are 1 m and its first row is row 0.
    pub is_metric: bool,
    /// What was suspect in the file, for its user.
    pub warnings: Vec<String>,
    /// The image that the file names, if it has one.
    pub image: Option<PathBuf>,
}

/// Reads a text grid, a Moving AI `.map`, or a `map_server` YAML file with its PGM, PNG or BMP image.
///
/// # Errors
/// If a file cannot be read or is malformed, or the map has more than 2^28 cells.
pub fn read_map(path: impl AsRef<Path>) -> Result<MapFile, FileError> {
    let path = path.as_ref();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if matches!(&*extension, "pgm" | "png" | "bmp") {
        return Err(FileError::new(path, "an image alone has no scale; give the map's YAML file"));
    }
    parse_file(path, |text| {
        if matches!(&*extension, "yaml" | "yml") || text.contains("image:") {
            return map_server::parse(text, path.parent().unwrap_or(path));
        }
        let is_moving_ai = text.trim_start().starts_with("type");
        let grid = if is_moving_ai { moving_ai(text)? } else { text.parse::<Grid>().map_err(|e| e.to_string())? };
        Ok(MapFile { grid, is_metric: false, warnings: Vec::new(), image: None })
    })
}

fn moving_ai(text: &str) -> Result<Grid, String> {
    let mut lines = (1..).zip(text.lines());
    let header: Vec<_> = lines.by_ref().take_while(|(_, line)| line.trim() != "map").take(16).collect();
    let side = |name: &str| {
        let field = header.iter().find_map(|(number, line)| Some((number, line.trim().strip_prefix(name)?.trim())));
        let (number, value) = field.ok_or(format!("the header has no {name}"))?;
        value.parse::<usize>().map_err(|_| format!("line {number}: the {name} {value:?} is not a whole number"))
    };
    let (height, width) = (side("height")?, side("width")?);
    cell_count(height, width).map_err(|error| error.to_string())?;

    let value_of = |symbol| match symbol {
        '.' | 'G' | 'S' => Some(FREE),
        '@' | 'O' | 'T' | 'W' => Some(OCCUPIED),
        _ => None,
    };
    let grid = Grid::from_lines(lines, "one of . G S @ O T W", value_of).map_err(|error| error.to_string())?;
    if (grid.rows(), grid.cols()) != (height, width) {
        return Err(format!(
            "the header says {width} x {height} cells, but there are {} x {}",
            grid.cols(),
            grid.rows()
        ));
    }
    Ok(grid)
}
