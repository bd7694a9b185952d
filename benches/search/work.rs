//! The maps and routes that are timed.

use lawnpath::{Connectivity, Grid, Options, Planner, Search, warehouse};

use crate::support::{data, oracle::Cell, random::Random};

pub const ROUTES_A_MAP: usize = 20;

pub struct Work {
    pub name: String,
    pub grid: Grid,
    pub routes: Vec<Vec<Cell>>,
}

impl Work {
    fn new(name: String, grid: Grid, ends: impl Iterator<Item = (Cell, Cell)>) -> Self {
        let planner = Planner::new(&grid, &Options::default(), Connectivity::Eight).unwrap();
        let routes = ends.filter_map(|(start, goal)| planner.route(start, &[goal], Search::AStar).ok());
        let routes = routes.map(|route| route.cells).take(ROUTES_A_MAP).collect();
        Self { name, grid, routes }
    }

    pub fn positions(&self) -> Vec<Vec<(f64, f64)>> {
        self.routes.iter().map(|route| route.iter().map(|&cell| self.grid.centre(cell)).collect()).collect()
    }
}

pub fn moving_ai() -> Vec<Work> {
    let load = |map: &std::path::PathBuf| {
        let ends = data::scenarios(map, ROUTES_A_MAP).into_iter().map(|(start, goal, _)| (start, goal));
        Work::new(data::name(map), data::load(map), ends)
    };
    data::moving_ai_maps().unwrap_or_default().iter().map(load).collect()
}

pub fn lawns() -> Vec<Work> {
    let generate = |(rows, cols, beds)| {
        let (grid, mut random) = (warehouse(rows, cols, 1, beds).unwrap(), Random::new(2));
        let ends: Vec<_> = (0..100).map(|_| (random.cell(&grid, |v| v == 0), random.cell(&grid, |v| v == 0))).collect();
        Work::new(format!("lawn {cols} x {rows}, {beds} beds"), grid, ends.into_iter())
    };
    [(200, 300, 20), (1000, 1000, 100), (1000, 1000, 2000)].map(generate).into()
}
