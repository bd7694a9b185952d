//! The true shape of the garden, and the map that is made of it.

use glam::{DVec2, IVec2};
use oorandom::Rand32;

use super::{Chassis, Dice, planner};
use crate::error::{Error, Status};
use crate::geometry::{Block, Polygon, Pose, corners_of};
use crate::map::{Blocking, FREE, Grid, OCCUPIED, to_row_col, to_xy};
use crate::planning::{Planner, near_blocked};

/// A seeded garden is a yard, a fence with a gate, and a lawn. All of these are in metres.
const SIZE: DVec2 = DVec2::new(13.0, 7.5);
const RESOLUTION: f32 = 0.05;
const HEDGE: f64 = 0.2;
const FENCE: f64 = 6.0;
const GATE_WIDTH: f64 = 1.4;
/// The docked mower. `launch/simulation.yaml` has this pose too.
const DOCK: Pose = Pose { point: DVec2::new(1.0, 1.2), heading: DVec2::NEG_X };
/// The charging station, which is just ahead of its nose.
const STATION: (DVec2, DVec2) = (DVec2::new(0.0, 0.9), DVec2::new(0.35, 1.5));
/// Between one bed and anything else: enough for the mower to pass.
const GAP: f64 = 1.2;
/// The least and the greatest side of the square that is mown on a saved map.
const SQUARE: (f64, f64) = (3.0, 6.0);
/// Nav2's value for a cell that the body cannot be centred on.
const INSCRIBED: i8 = 99;

/// A round bed, a tree or a toy.
#[derive(Clone, Copy)]
pub struct Bed {
    pub centre: DVec2,
    pub radius: f64,
}

#[derive(Clone)]
pub struct Garden {
    /// What was there before any bed. Its occupied cells are solid squares.
    pub(super) ground: Grid,
    pub(super) beds: Vec<Bed>,
    /// The ground, with every cell that a bed overlaps occupied.
    map: Grid,
    /// The grass to be mown: convex and anticlockwise, or empty.
    pub lawn: Polygon,
    pub start: Pose,
}

impl Garden {
    pub fn seeded(seed: u64) -> Result<Self, Error> {
        let (mut dice, far) = (Dice(Rand32::new(seed)), SIZE - HEDGE);
        let lawn = Polygon(vec![
            DVec2::new(FENCE, HEDGE + dice.between(0.0, 0.6)),
            DVec2::new(dice.between(10.5, 11.6), HEDGE),
            DVec2::new(far.x, dice.between(2.2, 4.0)),
            DVec2::new(dice.between(11.0, 12.6), far.y),
            DVec2::new(FENCE, far.y - dice.between(0.0, 0.6)),
        ]);
        let gate = DVec2::new(FENCE, dice.between(5.0, 5.8));
        let is_in = |(low, high): (DVec2, DVec2), at: DVec2| at.cmpge(low).all() && at.cmplt(high).all();
        let (yard, gateway) =
            ((DVec2::splat(HEDGE), far.with_x(FENCE - HEDGE)), DVec2::new(2.0 * HEDGE, GATE_WIDTH / 2.0));
        let is_free = |at| {
            (is_in(yard, at) && !is_in(STATION, at)) || is_in((gate - gateway, gate + gateway), at) || lawn.contains(at)
        };

        let size = (SIZE / f64::from(RESOLUTION)).round().as_ivec2();
        let centres = Block::spanning(IVec2::ZERO, size - 1).cells().map(|cell| cell.as_dvec2() + 0.5);
        let values = centres.map(|at| if is_free(at * f64::from(RESOLUTION)) { FREE } else { OCCUPIED }).collect();
        let ground = Grid::new(size.y as usize, size.x as usize, values)?.placed(RESOLUTION, (0.0, 0.0), 0.0)?;
        let mut garden = Self { map: ground.clone(), ground, beds: Vec::new(), lawn, start: DOCK };

        for _ in 0..100 {
            let radius = dice.between(0.3, 0.7);
            let (low, high) = (yard.0 + radius + GAP, yard.1 - radius - GAP);
            let centre = DVec2::new(dice.between(low.x, high.x), dice.between(low.y, high.y));
            let is_apart = |other: &Bed| other.centre.distance(centre) > other.radius + radius + GAP;
            if garden.beds.iter().all(is_apart) && is_apart(&Bed { centre: DOCK.point, radius: 1.0 }) {
                garden.plant(Bed { centre, radius })?;
            }
        }
        Ok(garden)
    }

    /// A saved map. The mower starts in its largest open area, and mows a square of that.
    pub fn on(ground: Grid, chassis: Chassis) -> Result<Self, Error> {
        let planner = planner(&ground, chassis.reach() + 2.0 * ground.resolution())?;
        let mut areas = std::collections::BTreeMap::new();
        for cell in (0..ground.rows()).flat_map(|row| (0..ground.cols()).map(move |col| (row, col))) {
            if let Some(region) = planner.region(cell) {
                areas.entry(region).or_insert((0, cell)).0 += 1;
            }
        }
        let no_room = || Error::new(Status::InvalidMap, "the map has no free place wide enough for the mower");
        let start = areas.into_values().max().ok_or_else(no_room)?.1;
        let lawn = largest_square(&ground, &planner, start);
        let start = Pose { point: ground.centre(start).into(), heading: ground.placement().heading };
        Ok(Self { map: ground.clone(), ground, beds: Vec::new(), lawn, start })
    }

    pub fn plant(&mut self, bed: Bed) -> Result<(), Error> {
        let (centre, radius) = (self.map.placement().to_cells(bed.centre.into()), bed.radius / self.map.resolution());
        for cell in self.cells_in((centre - radius, centre + radius)) {
            if Block::cell(cell).distance_to(centre) < radius {
                self.map.patch(to_row_col(cell), 1, 1, &[OCCUPIED])?;
            }
        }
        self.beds.push(bed);
        Ok(())
    }

    pub fn map(&self) -> &Grid {
        &self.map
    }

    /// The map's values as a Nav2 costmap would have them, with the cells near a bed inscribed.
    pub fn inflated_values(&self, chassis: Chassis) -> Vec<i8> {
        let occupied = Blocking { threshold: OCCUPIED, allow_unknown: true };
        let near = near_blocked(&self.map, occupied, chassis.half_width() / self.map.resolution());
        let inflate = |(&value, near): (&i8, bool)| if near && value >= FREE { value.max(INSCRIBED) } else { value };
        self.map.values().iter().zip(near).map(inflate).collect()
    }

    /// Whether an outline overlaps anything. This uses the true shapes, not the map.
    pub fn touches(&self, outline: &Polygon) -> bool {
        let in_cells = outline.map(|corner| self.map.placement().to_cells(corner.into()));
        let is_hit = |cell: IVec2| {
            self.ground.at(cell) >= OCCUPIED
                && (in_cells.contains(cell.as_dvec2() + 0.5)
                    || in_cells.sides().any(|side| side.distance_to_block(Block::cell(cell)) == 0.0))
        };
        self.beds.iter().any(|bed| outline.depth_of(bed.centre) > -bed.radius)
            || self.cells_in(in_cells.bounds()).any(is_hit)
    }

    fn cells_in(&self, (low, high): (DVec2, DVec2)) -> impl Iterator<Item = IVec2> + use<> {
        Block { min: low.as_ivec2().max(IVec2::ZERO), max: high.as_ivec2().min(self.map.size() - 1) }.cells()
    }
}

/// The middle of the largest free square that can be reached from a cell. It is empty if that is too small to mow.
fn largest_square(ground: &Grid, planner: &Planner, start: (usize, usize)) -> Polygon {
    // The side of the largest square that ends at each cell of a row.
    let (mut sides, mut best) = (vec![0; ground.cols() + 1], (0, start));
    for row in 0..ground.rows() {
        let above = sides.clone();
        for col in 0..ground.cols() {
            let is_free = ground.value((row, col)) == Some(FREE);
            let side = if is_free { 1 + sides[col].min(above[col]).min(above[col + 1]) } else { 0 };
            sides[col + 1] = side;
            if side > best.0 && planner.connects(start, (row - side / 2, col - side / 2)) {
                best = (side, (row, col));
            }
        }
    }
    let (side, resolution) = (best.0 as f64, ground.resolution());
    let (centre, half) = (to_xy(best.1).as_dvec2() + 1.0 - side / 2.0, side.min(SQUARE.1 / resolution) / 2.0);
    let corners = corners_of((centre - half, centre + half)).map(|corner| ground.placement().to_world(corner).into());
    Polygon(if side * resolution >= SQUARE.0 { corners.into() } else { Vec::new() })
}
