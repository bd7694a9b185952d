//! The true shape of the lawn, and the map that is made of it.

use glam::{DVec2, IVec2};
use oorandom::Rand32;

use super::{BODY_RADIUS, Chassis, planner, room};
use crate::error::{Error, Status};
use crate::geometry::{Block, Polygon, Segment, corners_of};
use crate::map::{Blocking, FREE, Grid, OCCUPIED, to_row_col};
use crate::planning::near_blocked;

const SIZE: IVec2 = IVec2::new(300, 200);
const RESOLUTION: f32 = 0.1;
const START: DVec2 = DVec2::new(20.5, 20.5);
/// Cells between one bed and the next: enough for the mower to pass.
const GAP: f64 = 14.0;
/// The charging station, just ahead of a mower that starts facing the hedge.
const DOCK: Bed = Bed { centre: DVec2::new(START.x - 7.5, START.y), half_size: DVec2::new(0.5, 2.5), rounding: 0.5 };
/// Nav2's value for a cell that the body cannot be centred on.
const INSCRIBED: i8 = 99;

/// A rectangle with its edge pushed out by `rounding`, which makes a tree of an empty one. In cells.
#[derive(Clone, Copy)]
struct Bed {
    centre: DVec2,
    half_size: DVec2,
    rounding: f64,
}

impl Bed {
    /// The distance to a rectangle, which is negative if they overlap.
    fn distance_to(self, centre: DVec2, half_size: DVec2) -> f64 {
        ((centre - self.centre).abs() - self.half_size - half_size).max(DVec2::ZERO).length() - self.rounding
    }

    fn overlaps(self, outline: &Polygon) -> bool {
        let core = Polygon(corners_of((self.centre - self.half_size, self.centre + self.half_size)).into());
        let is_near = |side: Segment| core.sides().any(|own| own.distance_to_segment(side) < self.rounding);
        outline.contains(self.centre) || core.contains(outline.0[0]) || outline.sides().any(is_near)
    }
}

#[derive(Clone)]
pub struct Garden {
    /// What was there before any bed: the hedge, or a saved map. Its occupied cells are solid squares.
    ground: Grid,
    beds: Vec<Bed>,
    /// The ground, with every cell that a bed overlaps occupied.
    map: Grid,
    pub start: DVec2,
}

impl Garden {
    pub fn seeded(seed: u64, chassis: Chassis) -> Result<Self, Error> {
        let is_hedge = |cell: IVec2| cell.min_element() == 0 || (SIZE - cell).min_element() == 1;
        let cells = Block::spanning(IVec2::ZERO, SIZE - 1).cells();
        let values = cells.map(|cell| if is_hedge(cell) { OCCUPIED } else { FREE }).collect();
        let ground = Grid::new(SIZE.y as usize, SIZE.x as usize, values)?.placed(RESOLUTION, (0.0, 0.0), 0.0)?;
        let start = ground.placement().to_world(START).into();
        let mut garden = Self { map: ground.clone(), ground, beds: Vec::new(), start };

        let mut generator = Rand32::new(seed);
        let mut between = |low: f64, high: f64| low + (high - low) * f64::from(generator.rand_float());
        for _ in 0..400 {
            let (half_size, rounding) = match garden.beds.len() {
                0..8 => (DVec2::new(between(2.0, 28.0), between(2.0, 20.0)), between(2.0, 6.0)),
                8..17 => (DVec2::ZERO, between(3.0, 9.0)),
                _ => break,
            };
            let (low, high) = (half_size + rounding + GAP, SIZE.as_dvec2() - half_size - rounding - GAP);
            let bed = Bed { centre: DVec2::new(between(low.x, high.x), between(low.y, high.y)), half_size, rounding };
            let is_apart = |other: &Bed| other.distance_to(bed.centre, half_size) - rounding > GAP;
            if garden.beds.iter().all(is_apart) && bed.distance_to(START, DVec2::ZERO) > GAP {
                garden.plant(bed)?;
            }
        }
        if chassis == Chassis::Rectangle {
            garden.plant(DOCK)?;
        }
        Ok(garden)
    }

    /// A saved map, with the mower starting in its largest open area.
    pub fn on(ground: Grid, chassis: Chassis) -> Result<Self, Error> {
        let planner = planner(&ground, chassis.room_to_turn(&ground))?;
        let mut areas = std::collections::BTreeMap::new();
        for cell in (0..ground.rows()).flat_map(|row| (0..ground.cols()).map(move |col| (row, col))) {
            if let Some(region) = planner.region(cell) {
                areas.entry(region).or_insert((0, cell)).0 += 1;
            }
        }
        let no_room = || Error::new(Status::InvalidMap, "the map has no free place wide enough for the mower");
        let start = ground.centre(areas.into_values().max().ok_or_else(no_room)?.1).into();
        Ok(Self { map: ground.clone(), ground, beds: Vec::new(), start })
    }

    pub fn plant_round_bed(&mut self, centre: DVec2, radius: f64) -> Result<(), Error> {
        let centre = self.map.placement().to_cells(centre.into());
        self.plant(Bed { centre, half_size: DVec2::ZERO, rounding: radius / self.map.resolution() })
    }

    fn plant(&mut self, bed: Bed) -> Result<(), Error> {
        for cell in self.cells_around(bed.centre, bed.half_size + bed.rounding) {
            if bed.distance_to(cell.as_dvec2() + 0.5, DVec2::splat(0.5)) < 0.0 {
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
    pub fn inflated_values(&self) -> Vec<i8> {
        let occupied = Blocking { threshold: OCCUPIED, allow_unknown: true };
        let near = near_blocked(&self.map, occupied, room(&self.map) / self.map.resolution());
        let inflate = |(&value, near): (&i8, bool)| if near && value >= FREE { value.max(INSCRIBED) } else { value };
        self.map.values().iter().zip(near).map(inflate).collect()
    }

    /// Whether the round mower's body, centred here, overlaps anything. This uses the true shapes, not the map.
    pub fn touches(&self, position: DVec2) -> bool {
        let (point, radius) = (self.map.placement().to_cells(position.into()), BODY_RADIUS / self.map.resolution());
        let is_hit = |cell| self.ground.at(cell) >= OCCUPIED && Block::cell(cell).distance_to(point) < radius;
        self.beds.iter().any(|bed| bed.distance_to(point, DVec2::ZERO) < radius)
            || self.cells_around(point, DVec2::splat(radius)).any(is_hit)
    }

    /// The same for any outline.
    pub fn touches_outline(&self, outline: &Polygon) -> bool {
        let outline = outline.map(|corner| self.map.placement().to_cells(corner.into()));
        let (low, high) = outline.bounds();
        let (centre, half_size) = (low.midpoint(high), (high - low) / 2.0);
        let overlaps = |bed: &Bed| bed.distance_to(centre, half_size) < 0.0 && bed.overlaps(&outline);
        let is_hit = |cell: IVec2| {
            self.ground.at(cell) >= OCCUPIED
                && (outline.contains(cell.as_dvec2() + 0.5)
                    || outline.sides().any(|side| side.distance_to_block(Block::cell(cell)) == 0.0))
        };
        self.beds.iter().any(overlaps) || self.cells_around(centre, half_size).any(is_hit)
    }

    fn cells_around(&self, centre: DVec2, reach: DVec2) -> impl Iterator<Item = IVec2> + use<> {
        let low = (centre - reach).as_ivec2().max(IVec2::ZERO);
        let high = (centre + reach).as_ivec2().min(self.map.size() - 1);
        Block { min: low, max: high }.cells()
    }
}
