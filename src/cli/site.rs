//! The map that a command works on: what pairs mean on it, and pictures of it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use resvg::{tiny_skia, usvg};
use serde_json::Number;

use super::arguments::Format;
use super::garden_flags::GardenFlags;
use super::places::Place;
use super::print::{self, Printout};
use crate::formats::geodesy::Frame;
use crate::formats::picture::{Garden, Picture};
use crate::formats::route::{Axes, RouteFile};
use crate::formats::{GardenOptions, MapFile, Parameters, output, read_map_with};
use crate::geometry::{Polygon, Position};
use crate::map::Grid;
use crate::request::{Options, Request};

pub struct Site {
    pub map: MapFile,
    /// What unnamed pairs mean on this map, and how results are printed.
    pub axes: Axes,
    pub garden: GardenOptions,
    path: PathBuf,
    pub options: Options,
    /// What was suspect in the files so far.
    warnings: RefCell<Vec<String>>,
}

impl Site {
    pub fn load(path: &Path, flags: &GardenFlags, parameters: Parameters) -> Result<Self> {
        let (garden, options) = (flags.over(&parameters.garden), parameters.options);
        garden.validate().map_err(anyhow::Error::msg)?;
        let mut map = read_map_with(path, &garden)?;
        if let Some(dock) = parameters.dock {
            (map.dock, map.station) = (Some(dock.position), Some(dock));
        }
        let axes = if map.is_metric { Axes::Xy } else { Axes::RowCol };
        let site = Self { map, axes, garden, path: path.to_owned(), options, warnings: RefCell::default() };
        for warning in &site.map.warnings {
            site.warn(format!("{}: {warning}", path.display()));
        }
        if site.map.areas.is_empty() && flags.margin.or(flags.resolution).is_some() {
            site.warn("--margin and --resolution are ignored, since the map is not a polygon garden".to_owned());
        }
        Ok(site)
    }

    pub fn of_bag(path: &Path, grid: Grid, options: &Options) -> Self {
        let (map, garden) = (MapFile::new(grid, true, &[]), GardenOptions::default());
        Self {
            map,
            axes: Axes::Xy,
            garden,
            path: path.to_owned(),
            options: options.clone(),
            warnings: RefCell::default(),
        }
    }

    /// Prints a warning, once, and keeps it for the JSON.
    pub fn warn(&self, warning: String) {
        if !self.warnings.borrow().contains(&warning) {
            print::message(format_args!("warning: {warning}"));
            self.warnings.borrow_mut().push(warning);
        }
    }

    /// What the numbers of `GeoJSON` are on this map.
    pub fn frame(&self) -> Frame {
        Frame::new(self.map.datum.or(self.garden.datum), self.garden.projection.unwrap_or(self.map.projection))
    }

    /// `GeoJSON` is in degrees by its standard, so anything else must be asked for or pointed out.
    pub fn check_frame(&self) {
        if self.frame() == Frame::Metres && !self.garden.metres {
            let advice = "Give --datum LAT,LON for degrees, or --metres";
            self.warn(format!("the map has no datum, so the GeoJSON is in the map's metres. {advice}"));
        }
    }

    pub fn print(&self, mut printout: Printout, format: Format) -> Result<()> {
        if format == Format::Geojson {
            self.check_frame();
        }
        self.add_warnings(&mut printout.json);
        printout.print(format, self.frame())
    }

    pub fn add_warnings(&self, json: &mut serde_json::Value) {
        print::add_warnings(json, &self.warnings.borrow());
    }

    /// A file's plan, with all that the file and the map say about it.
    pub fn request<'a>(&'a self, file: &'a RouteFile) -> Request<'a> {
        let RouteFile { pairs, headings, blade, speeds, .. } = file;
        Request { headings, blade, speeds, dock: self.map.station.as_ref(), ..Request::new(pairs, &self.options) }
    }

    /// How a route's waypoints are printed. One that has moved is not a cell's centre.
    pub fn route_axes(&self, is_moved: bool) -> Axes {
        if is_moved { Axes::Xy } else { self.axes }
    }

    /// The axes of what is printed: degrees if they are asked for, and otherwise the `usual` ones.
    pub fn printed_axes(&self, in_degrees: bool, usual: Axes) -> Result<Axes> {
        ensure!(!in_degrees || self.frame() != Frame::Metres, "--degrees needs a map with a datum, or --datum LAT,LON");
        Ok(if in_degrees { Axes::LonLat } else { usual })
    }

    /// Passes on a file that is to be written, unless it is part of the map or one of the other `inputs`.
    pub fn output<'a>(&self, path: Option<&'a Path>, inputs: &[Option<&Path>]) -> Result<Option<&'a Path>> {
        let inputs =
            inputs.iter().flatten().map(|&input| if input == Path::new("-") { Path::new("/dev/stdin") } else { input });
        check_output(path, self.map.image.as_deref().into_iter().chain([&*self.path]).chain(inputs)).map(|()| path)
    }

    /// The positions of places from the command line.
    pub fn places(&self, places: &[Place]) -> Result<Vec<Position>> {
        let position = |place: &Place| match *place {
            Place::Name(ref name) => self.map.place(name).map_err(anyhow::Error::msg),
            Place::Pair(pair) if self.axes == Axes::Xy => Ok(pair),
            Place::Pair((row, col)) => {
                ensure!(row.fract() == 0.0 && col.fract() == 0.0, "{place} is not a whole row,col");
                Ok(self.centre(row, col))
            }
        };
        places.iter().map(position).collect()
    }

    /// The cells that hold positions. One that is off the map gets a cell that is off it too.
    pub fn cells(&self, places: &[Position]) -> Vec<(usize, usize)> {
        places.iter().map(|&place| self.map.grid.cell_at(place).unwrap_or((usize::MAX, usize::MAX))).collect()
    }

    /// The centres of cells, as they are printed.
    pub fn centres(&self, cells: &[(usize, usize)]) -> Vec<Position> {
        cells.iter().map(|&cell| self.tidy(self.map.grid.centre(cell))).collect()
    }

    /// Rids a cell's centre of the stray digits that a 32-bit resolution leaves. Any other position stays as it is.
    pub fn tidy(&self, (x, y): Position) -> Position {
        let grid = &self.map.grid;
        // A garden's cells are laid on round numbers, which have fewer digits.
        let digits = if self.map.areas.is_empty() { 5 } else { 3 };
        let scale = 10_f64.powi(digits - grid.resolution().log10().floor() as i32);
        let tidy = |value: f64| Some((value * scale).round() / scale).filter(|tidy| tidy.is_finite()).unwrap_or(value);
        if grid.cell_at((x, y)).is_some_and(|cell| grid.centre(cell) == (x, y)) { (tidy(x), tidy(y)) } else { (x, y) }
    }

    pub fn centre(&self, row: f64, col: f64) -> Position {
        self.map.grid.placement().to_world(glam::DVec2::new(col, row) + 0.5)
    }

    /// Positions on the map, as the pairs to print. A latitude comes first.
    pub fn pairs(&self, positions: &[Position], axes: Axes) -> Vec<Vec<Number>> {
        let pair = |&(x, y): &Position| match axes {
            Axes::Xy => print::xy(&(x, y)),
            Axes::LonLat => print::xy(&self.frame().to_file((x, y))).into_iter().rev().collect(),
            Axes::RowCol => self.map.grid.cell_at((x, y)).map_or(vec![], |(row, col)| vec![row.into(), col.into()]),
        };
        positions.iter().map(pair).collect()
    }

    /// A garden's keep-outs and its areas' holes. Each is an outline, and then its own holes.
    pub fn keep_outs(&self) -> Vec<Vec<Polygon>> {
        let holes = self.map.areas.iter().flat_map(|area| &area.rings[1..]).map(|hole| vec![hole.clone()]);
        self.map.keep_outs.iter().cloned().chain(holes).collect()
    }

    /// Writes the picture, if one was asked for.
    pub fn draw(&self, path: Option<&Path>, summary: &str, picture: Picture) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let caption = vec![name, summary.lines().next().unwrap_or_default().to_owned()];
        let garden =
            (!self.map.areas.is_empty()).then(|| Garden { keep_outs: self.keep_outs(), names: self.map.signposts() });
        let svg = Picture { caption, garden, y_up: self.axes == Axes::Xy, options: self.options.clone(), ..picture }
            .to_svg(&self.map.grid);
        let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
        let bytes = if is_png { to_png(&svg)? } else { svg.into_bytes() };
        output::write(path, &bytes).with_context(|| path.display().to_string())
    }
}

pub fn check_output<'a>(picture: Option<&Path>, mut inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    match picture.and_then(|picture| inputs.find(|input| output::is_same_file(picture, input))) {
        Some(input) => {
            bail!("the picture would overwrite {}, which is an input. Give it another name", input.display())
        }
        None => Ok(()),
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
