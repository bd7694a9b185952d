//! The maps, plans and settings whose routes are compared.

use std::f64::consts::TAU;

use lawnpath::{Grid, Options, Strategy};
use serde::{Deserialize, Serialize};

use crate::support::checker::{Point, to_cells};
use crate::support::lawn::{plain, with};
use crate::support::random::{Random, moved_case};
use crate::support::{data, garden};

/// Each plan is asked for with each of the settings.
#[derive(Serialize, Deserialize)]
pub struct Case {
    pub name: String,
    size: (usize, usize),
    values: Vec<i8>,
    resolution: f32,
    origin: Point,
    yaw: f64,
    pub plans: Vec<Plan>,
    pub settings: Vec<Options>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub positions: Vec<Point>,
    pub headings: Vec<f64>,
    pub via_points: Vec<Point>,
}

impl Case {
    fn new(name: String, grid: &Grid, plans: Vec<Vec<Point>>, settings: Vec<Options>) -> Self {
        let ((x, y, yaw), resolution) = (grid.origin(), grid.resolution() as f32);
        let (size, values) = ((grid.rows(), grid.cols()), grid.values().to_vec());
        let plans = plans.into_iter().map(|positions| Plan { positions, ..Plan::default() }).collect();
        Self { name, size, values, resolution, origin: (x, y), yaw, plans, settings }
    }

    pub fn grid(&self) -> Grid {
        let grid = Grid::new(self.size.0, self.size.1, self.values.clone()).unwrap();
        grid.placed(self.resolution, self.origin, self.yaw).unwrap()
    }

    /// For an odd seed, turns the map and its plans to any angle. Two platforms' sines differ at few angles.
    fn turned(mut self, seed: u64) -> Self {
        if seed.is_multiple_of(2) {
            return self;
        }
        let (grid, yaw) = (self.grid(), (Random::new(!seed).fraction() - 0.5) * TAU);
        let (sin, cos) = (yaw.sin() * grid.resolution(), yaw.cos() * grid.resolution());
        for plan in &mut self.plans {
            for position in plan.positions.iter_mut().chain(&mut plan.via_points) {
                let (x, y) = to_cells(&grid, *position);
                *position = (self.origin.0 + x * cos - y * sin, self.origin.1 + x * sin + y * cos);
            }
            plan.headings.iter_mut().for_each(|heading| *heading += yaw - self.yaw);
        }
        Self { yaw, ..self }
    }
}

pub fn all() -> impl Iterator<Item = Case> {
    let kinds = [(4000, thinned as fn(u64) -> Case), (800, moved), (60, transit), (30, stripes)];
    let seeded = kinds.into_iter().flat_map(|(count, make)| (0..count).map(move |seed| make(seed).turned(seed)));
    seeded.chain(data::entries("nav2").unwrap_or_default().into_iter().map(|folder| {
        let (grid, plans) = data::nav2_plans(&folder);
        Case::new(data::name(&folder), &grid, plans, every_kind(0.1))
    }))
}

fn thinned(seed: u64) -> Case {
    let (grid, plan, farthest) = Random::new(seed).case(if seed.is_multiple_of(5) { 150 } else { 40 }, 300);
    let mut fewest = farthest.clone();
    fewest.strategy = Strategy::Fewest;
    Case::new(format!("thinned {seed}"), &grid, vec![plan], vec![farthest, fewest])
}

fn moved(seed: u64) -> Case {
    let (grid, positions, headings, mut options) = moved_case(seed);
    options.reversing = options.reversing.max(Some(seed.is_multiple_of(5)));
    let via_points = seed.is_multiple_of(3).then(|| positions[positions.len() / 2]).into_iter().collect();
    let plans = vec![Plan { positions, headings, via_points }];
    Case { plans, ..Case::new(format!("moved {seed}"), &grid, Vec::new(), vec![options]) }
}

fn transit(seed: u64) -> Case {
    let (grid, plan) = garden::transit(seed, 3, (0.75, 1.4), 0.21);
    let mut settings = every_kind(0.3);
    settings.push(garden::mower(0.21, 0.4));
    Case::new(format!("garden {seed}"), &grid, vec![plan], settings)
}

fn stripes(seed: u64) -> Case {
    let (grid, plan) = garden::stripes(4, 0.1 + 0.02 * seed as f64);
    let settings =
        [0.0, 0.4].map(|radius| plain(|options| (options.turning_radius, options.max_deviation) = (radius, 0.03)));
    let mowers = [false, true].map(|may_reverse| {
        with(|options| {
            (options.footprint, options.turning_radius) = (garden::BODY.into(), 0.4);
            (options.allow_reverse, options.max_speed) = (may_reverse, Some(0.5));
        })
    });
    Case::new(format!("stripes {seed}"), &grid, vec![plan], [settings, mowers].concat())
}

fn every_kind(clearance: f64) -> Vec<Options> {
    vec![
        Options::default(),
        plain(|_| ()),
        plain(|options| options.clearance = Some(clearance)),
        plain(|options| (options.clearance, options.strategy) = (Some(clearance), Strategy::Fewest)),
        plain(|options| (options.clearance, options.move_waypoints) = (Some(clearance), true)),
        plain(|options| (options.clearance, options.turning_radius) = (Some(clearance), 0.5)),
    ]
}
