//! Routes between cells.

use std::sync::OnceLock;

use super::inflate::near_blocked;
use super::regions::Regions;
use super::room::Room;
use super::search::{Explorer, STEPS};
use crate::error::{Error, Status};
use crate::map::{Blocking, Cell, Grid};
use crate::request::{Dock, Options, Robot};

/// Which cells are a step apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Connectivity {
    /// Those that share a side.
    Four,
    /// Those that share a side or a corner. A diagonal step needs both cells beside it to be open.
    #[default]
    Eight,
}

impl Connectivity {
    pub(super) fn steps(self) -> &'static [(isize, isize)] {
        if self == Self::Eight { &STEPS } else { &STEPS[..4] }
    }
}

/// Which route is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// The shortest.
    #[default]
    AStar,
    /// The one with the fewest steps.
    BreadthFirst,
    /// Any.
    DepthFirst,
}

/// A route that a [`Planner`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellRoute {
    /// Every `(row, col)` from the start to the goal.
    pub cells: Vec<Cell>,
    /// In metres.
    pub length: f64,
}

/// Finds routes on one grid. It labels the connected regions once, so an unreachable goal costs no search.
///
/// ```
/// use lawnpath::{Connectivity, Grid, Options, Planner, Search};
///
/// let grid: Grid = "..#.\n..#.\n..#.".parse()?;
/// let planner = Planner::new(&grid, &Options::default(), Connectivity::Four)?;
/// let route = planner.route((0, 0), &[(0, 3), (2, 1)], Search::AStar)?;
/// assert_eq!((route.cells.last(), route.length), (Some(&(2, 1)), 3.0));
/// # Ok::<(), lawnpath::Error>(())
/// ```
pub struct Planner<'a> {
    pub(super) grid: &'a Grid,
    pub(super) regions: Regions,
    pub(super) connectivity: Connectivity,
    pub(super) blocking: Blocking,
    pub(crate) clearance: f64,
    pub(crate) has_tight_ends: bool,
    /// With the length of its approach.
    pub(super) dock: Option<(&'a Dock, f64)>,
    /// Where the ends may be, if `grid` is the stricter one for a body.
    pub(super) grid_for_plans: Option<&'a Grid>,
    pub(super) room: OnceLock<Room>,
}

impl<'a> Planner<'a> {
    /// Routes will keep `options.clearance`, if that is set, from blocked cells and from the edge of the map. Of the other
    /// options, only the two thresholds and `allow_unknown` are used.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn new(grid: &'a Grid, options: &Options, connectivity: Connectivity) -> Result<Self, Error> {
        Robot::new(options, grid)?;
        let (blocking, clearance) = (options.thresholds(grid).blocking(), options.clearance.unwrap_or(0.0));
        let closed = near_blocked(grid, blocking, clearance / grid.resolution());
        let regions = Regions::new(&closed, grid.cols());
        Ok(Self {
            grid,
            regions,
            connectivity,
            blocking,
            clearance,
            has_tight_ends: false,
            dock: None,
            grid_for_plans: None,
            room: OnceLock::new(),
        })
    }

    /// Lets [`route`](Self::route) start or end nearer to an edge than the clearance, as at a dock. The route then
    /// takes a short way between that end and the nearest cell that keeps the clearance.
    #[must_use]
    pub fn with_tight_ends(self) -> Self {
        Self { has_tight_ends: true, ..self }
    }

    pub(super) fn room(&self) -> &Room {
        self.room.get_or_init(|| Room::new(self.grid, self.blocking, self.clearance / self.grid.resolution()))
    }

    /// A route from `start` to the nearest of `goals` that can be reached; depth first, to any of them.
    ///
    /// # Errors
    /// [`Status::Unreachable`], saying what is wrong with the start or with each goal.
    pub fn route(&self, start: Cell, goals: &[Cell], search: Search) -> Result<CellRoute, Error> {
        let way_out = self.way_out(start);
        let ways_in: Vec<_> = goals.iter().map(|&goal| self.way_out(goal)).collect();
        let open_end = |way: &Vec<Cell>| way[way.len() - 1];
        let open = self.open_route(open_end(&way_out), &ways_in.iter().map(open_end).collect::<Vec<_>>(), search)?;
        let taken = ways_in.iter().filter(|way| way.last() == open.last()).min_by_key(|way| way.len());
        let arrival = taken.into_iter().flat_map(|way| way.iter().rev().skip(1));
        let cells: Vec<_> = way_out.iter().chain(&open[1..]).chain(arrival).copied().collect();

        let diagonals = cells.windows(2).filter(|step| step[0].0 != step[1].0 && step[0].1 != step[1].1).count();
        let length = (cells.len() - 1 - diagonals) as f64 + diagonals as f64 * std::f64::consts::SQRT_2;
        Ok(CellRoute { cells, length: length * self.grid.resolution() })
    }

    fn open_route(&self, start: Cell, goals: &[Cell], search: Search) -> Result<Vec<Cell>, Error> {
        if let Some(why) = self.why_closed(start) {
            return Err(Error::new(Status::Unreachable, format!("the start {why}")).at_place(self.grid.centre(start)));
        }
        let reachable = goals.iter().filter(|&&goal| self.connects(start, goal));
        let mut nodes: Vec<_> = reachable.map(|&goal| self.regions.node(goal)).collect();
        nodes.sort_unstable();
        if nodes.is_empty() {
            return Err(self.unreachable(goals));
        }

        let mut explorer = Explorer::new(&self.regions, self.connectivity, self.regions.node(start));
        let found = match search {
            Search::AStar => explorer.shortest(&nodes),
            Search::BreadthFirst => explorer.unweighted(&nodes, true),
            Search::DepthFirst => explorer.unweighted(&nodes, false),
        };
        Ok(explorer.route_to(found.ok_or_else(|| self.unreachable(goals))?))
    }

    /// Whether a route joins two cells. This is a look-up, not a search.
    #[must_use]
    pub fn connects(&self, a: Cell, b: Cell) -> bool {
        self.region(a).is_some_and(|region| self.region(b) == Some(region))
    }

    pub(crate) fn region(&self, cell: Cell) -> Option<u32> {
        let node = self.grid.value(cell).map(|_| self.regions.node(cell))?;
        self.regions.is_open(node).then(|| self.regions.labels[node])
    }

    /// Why no route may use a cell, as the end of a sentence.
    pub(crate) fn why_closed(&self, cell: Cell) -> Option<String> {
        match self.grid.value(cell) {
            None => Some("is off the map".to_owned()),
            Some(_) if self.region(cell).is_some() => None,
            Some(value) if !self.blocking.blocks(value) => Some(format!(
                "is within the clearance ({} m) of a blocked cell or the map's edge",
                self.clearance as f32
            )),
            Some(..0) => Some("is on an unknown cell".to_owned()),
            Some(_) => Some("is on a blocked cell".to_owned()),
        }
    }

    fn unreachable(&self, goals: &[Cell]) -> Error {
        let why = |goal| self.why_closed(goal).unwrap_or_else(|| "is cut off from the start".to_owned());
        let message = match goals {
            [] => return Error::new(Status::Unreachable, "no goal was given"),
            [goal] => format!("the goal {}", why(*goal)),
            _ => (0..).zip(goals).map(|(n, &goal)| format!("goal {n} {}", why(goal))).collect::<Vec<_>>().join("; "),
        };
        Error::new(Status::Unreachable, message).at_place(self.grid.centre(goals[0]))
    }
}

/// The shortest 8-connected route between two `(row, col)` cells that cuts no corner.
///
/// For several routes on one grid, a [`Planner`] is quicker.
///
/// # Errors
/// [`Status::Unreachable`], saying why.
pub fn grid_route(grid: &Grid, start: Cell, goal: Cell) -> Result<Vec<Cell>, Error> {
    let planner = Planner::new(grid, &Options::default(), Connectivity::Eight)?;
    Ok(planner.route(start, &[goal], Search::AStar)?.cells)
}
