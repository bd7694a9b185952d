//! The map that a command works on: what pairs mean on it, and pictures of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use resvg::{tiny_skia, usvg};
use serde_json::Number;

use super::print;
use crate::formats::output;
use crate::formats::picture::Picture;
use crate::formats::read_map;
use crate::formats::route::{Axes, RouteFile};
use crate::map::Grid;
use crate::request::Options;

type Position = (f64, f64);

pub struct Site {
    pub grid: Grid,
    /// What unnamed pairs mean on this map, and how results are printed.
    pub axes: Axes,
    name: String,
    options: Options,
    /// The files that the map was read from.
    files: Vec<PathBuf>,
}

impl Site {
    pub fn load(path: &Path, options: &Options) -> Result<Self> {
        let map = read_map(path)?;
        for warning in &map.warnings {
            print::message(format_args!("warning: {}: {warning}", path.display()));
        }
        let axes = if map.is_metric { Axes::Xy } else { Axes::RowCol };
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let files = map.image.into_iter().chain([path.to_owned()]).collect();
        Ok(Self { grid: map.grid, axes, name, options: options.clone(), files })
    }

    /// How a route's waypoints are printed. One that has moved is not a cell's centre.
    pub fn route_axes(&self) -> Axes {
        if self.options.is_moved() { Axes::Xy } else { self.axes }
    }

    /// Passes on a file that is to be written, unless it is part of the map or one of the other `inputs`.
    pub fn output<'a>(&self, path: Option<&'a Path>, inputs: &[&Path]) -> Result<Option<&'a Path>> {
        let inputs = inputs.iter().map(|&input| if input == Path::new("-") { Path::new("/dev/stdin") } else { input });
        for input in self.files.iter().map(PathBuf::as_path).chain(inputs) {
            let clash = path.filter(|path| output::is_same_file(path, input));
            ensure!(
                clash.is_none(),
                "the picture would overwrite {}, which is an input. Give it another name",
                input.display()
            );
        }
        Ok(path)
    }

    pub fn positions(&self, route: &RouteFile) -> Vec<Position> {
        // On a map of cells, whole x and y number them, as Moving AI's scenarios do.
        let is_whole = |pair: &Position| pair.0.fract() == 0.0 && pair.1.fract() == 0.0;
        let numbers_cells = self.axes == Axes::RowCol && route.frame.is_none() && route.pairs.iter().all(is_whole);
        let position = |&(first, second): &Position| match route.axes {
            Axes::RowCol => self.centre(first, second),
            Axes::Xy if numbers_cells => self.centre(second, first),
            Axes::Xy => (first, second),
        };
        route.pairs.iter().map(position).collect()
    }

    /// The positions of pairs from the command line.
    pub fn places(&self, pairs: &[Position]) -> Result<Vec<Position>> {
        let place = |&(first, second): &Position| {
            if self.axes == Axes::Xy {
                return Ok((first, second));
            }
            ensure!(first.fract() == 0.0 && second.fract() == 0.0, "{first},{second} is not a whole row,col");
            Ok(self.centre(first, second))
        };
        pairs.iter().map(place).collect()
    }

    /// The cells that hold positions. One that is off the map gets a cell that is off it too.
    pub fn cells(&self, places: &[Position]) -> Vec<(usize, usize)> {
        places.iter().map(|&place| self.grid.cell_at(place).unwrap_or((usize::MAX, usize::MAX))).collect()
    }

    /// The centres of cells, rid of the stray digits that a 32-bit resolution leaves.
    pub fn centres(&self, cells: &[(usize, usize)]) -> Vec<Position> {
        let scale = 10_f64.powi(5 - self.grid.resolution().log10().floor() as i32);
        let tidy = |value: f64| Some((value * scale).round() / scale).filter(|tidy| tidy.is_finite()).unwrap_or(value);
        cells.iter().map(|&cell| self.grid.centre(cell)).map(|(x, y)| (tidy(x), tidy(y))).collect()
    }

    fn centre(&self, row: f64, col: f64) -> Position {
        self.grid.placement().to_world(glam::DVec2::new(col, row) + 0.5)
    }

    /// Positions on the map, as the pairs to print.
    pub fn pairs(&self, positions: &[Position], axes: Axes) -> Vec<Vec<Number>> {
        let pair = |&(x, y): &Position| match axes {
            Axes::Xy => [x, y].into_iter().filter_map(Number::from_f64).collect(),
            Axes::RowCol => self.grid.cell_at((x, y)).map_or(vec![], |(row, col)| vec![row.into(), col.into()]),
        };
        positions.iter().map(pair).collect()
    }

    /// Writes the picture, if one was asked for.
    pub fn draw(&self, path: Option<&Path>, summary: &str, picture: Picture) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        let caption = vec![self.name.clone(), summary.lines().next().unwrap_or_default().to_owned()];
        let svg = Picture { caption, y_up: self.axes == Axes::Xy, options: self.options.clone(), ..picture }
            .to_svg(&self.grid);
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let bytes = if is_png { to_png(&svg)? } else { svg.into_bytes() };
        output::write(path, &bytes).with_context(|| path.display().to_string())
    }
}

fn to_png(svg: &str) -> Result<Vec<u8>> {
    // The font is built in, because a robot may have none installed.
    let fonts = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(dejavu::sans::regular().to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)?;
    let size = tree.size().to_int_size();
    let mut pixels = tiny_skia::Pixmap::new(size.width(), size.height()).context("the picture has no area")?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
