//! Seeded lawns with beds, a coverage planner's plan for each, and a measure of the grass that a route leaves.
//! It shares no geometry with the library.

use std::collections::HashSet;
use std::f64::consts::{PI, TAU};

use glam::DVec2;
use lawnpath::{Connectivity, Grid, Options, Piece, PlanKind, Planner, Search, thin};

/// A mower of 0.55 x 0.40 m, whose axle is 0.1 m from its rear.
pub const SMALL_BODY: &str = "[[0.45, 0.2], [0.45, -0.2], [-0.1, -0.2], [-0.1, 0.2]]";
const CELL: f64 = 0.05;
/// Metres between an arc and the lines that stand for it.
const CHORD_ERROR: f64 = 3e-4;

type Ring = Vec<DVec2>;

/// What kind of lawn to make. All is in metres.
#[derive(Clone, Copy)]
pub struct Kind {
    pub size: (f64, f64),
    pub beds: usize,
    pub laps: usize,
    pub swath: f64,
    /// From the edge to the outer lap.
    pub headland: f64,
    /// Whether the plan has a pose every cell, and not only at its corners.
    pub is_dense: bool,
}

pub struct Job {
    pub grid: Grid,
    pub plan: Vec<(f64, f64)>,
    pub swath: f64,
    /// The plan's turns of over 30 degrees.
    pub corners: usize,
    /// The two ends of each stripe.
    pub stripes: Vec<[DVec2; 2]>,
}

pub fn small_mower(allow_reverse: bool) -> Options {
    let mut options = Options::default();
    (options.footprint, options.turning_radius, options.allow_reverse) = (SMALL_BODY.into(), 0.3, allow_reverse);
    options
}

fn between(generator: &mut oorandom::Rand32, low: f64, high: f64) -> f64 {
    low + (high - low) * f64::from(generator.rand_float())
}

impl Kind {
    /// 8 to 14 m long, with 2 or 3 laps and a swath of 0.2 to 0.5 m.
    pub fn seeded(seed: u64) -> Self {
        let mut generator = oorandom::Rand32::new(seed + 1_000_000);
        let mut between = |low, high| between(&mut generator, low, high);
        Self {
            size: (between(8.0, 14.0), between(6.0, 10.0)),
            beds: between(1.0, 4.0) as usize,
            laps: between(2.0, 4.0) as usize,
            swath: between(0.2, 0.5),
            headland: 0.32,
            is_dense: seed % 2 == 1,
        }
    }

    /// A four-sided or L-shaped lawn, at any angle to its grid, with round and four-sided beds.
    pub fn job(self, seed: u64) -> Job {
        let mut generator = oorandom::Rand32::new(seed);
        let mut between = |low, high| between(&mut generator, low, high);
        let shape: &[(f64, f64)] = if seed % 3 == 2 {
            &[(0.0, 0.0), (1.0, 0.0), (1.0, 0.6), (0.6, 0.6), (0.6, 1.0), (0.0, 1.0)]
        } else {
            &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
        };
        let (turn, size) = (DVec2::from_angle(between(0.0, TAU)), DVec2::from(self.size));
        let corner = |&at: &(f64, f64)| {
            turn.rotate((DVec2::from(at) + DVec2::new(between(-0.06, 0.06), between(-0.06, 0.06))) * size)
        };
        let edge: Ring = shape.iter().map(corner).collect();
        let depth = self.headland + (self.laps - 1) as f64 * self.swath;
        let mut beds: Vec<(DVec2, f64, Ring)> = Vec::new();
        for _ in 0..60 * self.beds {
            let (centre, radius) = (
                turn.rotate(DVec2::new(between(0.0, 1.0), between(0.0, 1.0)) * size),
                between(1.0, 2.5) * self.headland,
            );
            let (sides, first) = (if between(0.0, 1.0) < 0.5 { 4 } else { 24 }, between(0.0, TAU));
            // The laps round a corner reach further than those along a side.
            let reach = radius + depth * if sides == 4 { 1.42 } else { 1.01 };
            let is_apart = beds.iter().all(|other| other.0.distance(centre) > other.1 + reach);
            if beds.len() < self.beds && is_apart && depth_in(&edge, centre) > reach + depth + 0.05 {
                let clockwise = (0..sides)
                    .map(|side| centre + DVec2::from_angle(first - TAU * f64::from(side) / f64::from(sides)) * radius);
                beds.push((centre, reach, clockwise.collect()));
            }
        }
        let rings: Vec<_> = [edge].into_iter().chain(beds.into_iter().map(|bed| bed.2)).collect();
        let grid = draw(&rings);
        // Some planners end their stripes on the inner lap, and some half a swath inside it.
        let inner: Vec<_> =
            rings.iter().map(|ring| offset(ring, depth + (seed / 2 % 2) as f64 * self.swath / 2.0)).collect();
        let along =
            if seed % 5 < 3 { (rings[0][1] - rings[0][0]).normalize() } else { DVec2::from_angle(between(0.0, PI)) };
        let stripes = in_order(stripes(&inner, along, self.swath), inner[0][0]);
        let laps = rings
            .iter()
            .flat_map(|ring| (0..self.laps).map(move |lap| offset(ring, self.headland + lap as f64 * self.swath)));
        let passes = laps.map(|lap| [&lap[..], &lap[..1]].concat()).chain(stripes.iter().map(|stripe| stripe.to_vec()));
        let path = linked(&grid, passes, self.headland);
        let corners = path.windows(3).filter(|at| (at[1] - at[0]).angle_to(at[2] - at[1]).abs() > PI / 6.0).count();
        let step = |ends: &[DVec2]| {
            let ([start, end], parts) =
                ([ends[0], ends[1]], if self.is_dense { (ends[0].distance(ends[1]) / CELL).ceil() } else { 1.0 });
            (0..parts as u32).map(move |part| start.lerp(end, f64::from(part) / parts))
        };
        let plan = path.windows(2).flat_map(step).chain(path.last().copied()).map(Into::into).collect();
        Job { grid, plan, swath: self.swath, corners, stripes }
    }
}

fn sides(ring: &Ring) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

fn to_side(point: DVec2, (start, end): (DVec2, DVec2)) -> f64 {
    let share = if start == end { 0.0 } else { (point - start).dot(end - start) / start.distance_squared(end) };
    point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
}

/// Negative outside.
fn depth_in(ring: &Ring, point: DVec2) -> f64 {
    let is_inside =
        crossings(std::slice::from_ref(ring), DVec2::X, point.y).iter().filter(|&&x| x > point.x).count() % 2 == 1;
    sides(ring).map(|side| to_side(point, side)).fold(f64::MAX, f64::min) * if is_inside { 1.0 } else { -1.0 }
}

/// Where a line that lies some way to the left of the origin crosses the rings, in order along it.
fn crossings(rings: &[Ring], along: DVec2, aside: f64) -> Vec<f64> {
    let local = |point: DVec2| DVec2::new(along.dot(point), along.perp_dot(point) - aside);
    let crossed = rings
        .iter()
        .flat_map(sides)
        .map(|(start, end)| (local(start), local(end)))
        .filter(|(a, b)| (a.y > 0.0) != (b.y > 0.0));
    let mut places: Vec<_> = crossed.map(|(a, b)| a.x + (b.x - a.x) * a.y / (a.y - b.y)).collect();
    places.sort_by(f64::total_cmp);
    places
}

/// Each side moved to its left.
pub fn offset(ring: &Ring, by: f64) -> Ring {
    let normals: Vec<_> = sides(ring).map(|(start, end)| (end - start).normalize().perp()).collect();
    let before = normals.iter().cycle().skip(ring.len() - 1);
    ring.iter().zip(before.zip(&normals)).map(|(&corner, (&a, &b))| corner + (a + b) * by / (1.0 + a.dot(b))).collect()
}

/// A cell is free if its centre is on the lawn.
fn draw(rings: &[Ring]) -> Grid {
    let (low, high) = rings[0].iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
    let (corner, size) = (low - 0.5, ((high - low + 1.0) / CELL).as_uvec2());
    let mut values = vec![100; size.element_product() as usize];
    for (row, values) in values.chunks_mut(size.x as usize).enumerate() {
        for ends in crossings(rings, DVec2::X, corner.y + (row as f64 + 0.5) * CELL).chunks(2) {
            let [first, end] = [ends[0], ends[1]].map(|x| ((x - corner.x) / CELL).round() as usize);
            values[first..end].fill(0);
        }
    }
    Grid::new(size.y as usize, size.x as usize, values).unwrap().placed(CELL as f32, corner.into(), 0.0).unwrap()
}

/// The stripes of each row, with the lawn inside the first ring and outside the others.
pub fn stripes(rings: &[Ring], along: DVec2, swath: f64) -> Vec<Vec<[DVec2; 2]>> {
    let asides = rings[0].iter().map(|&corner| along.perp_dot(corner));
    let (first, last) = (asides.clone().fold(f64::MAX, f64::min) + swath / 2.0, asides.fold(f64::MIN, f64::max));
    let row = |aside: f64| {
        let stripe = |ends: &[f64]| [ends[0], ends[1]].map(|x| along.rotate(DVec2::new(x, aside)));
        crossings(rings, along, aside).chunks(2).filter(|ends| ends[1] - ends[0] > 0.1).map(stripe).collect()
    };
    (0..((last - first) / swath).ceil() as u32).map(|number| row(first + f64::from(number) * swath)).collect()
}

/// To and fro for as long as the next row has a stripe alongside, and then on to the nearest of the earliest row left.
pub fn in_order(mut rows: Vec<Vec<[DVec2; 2]>>, mut here: DVec2) -> Vec<[DVec2; 2]> {
    let (mut ordered, mut row) = (Vec::<[DVec2; 2]>::new(), 0);
    loop {
        let is_alongside = |stripe: &[DVec2; 2]| {
            ordered.last().is_some_and(|&[start, end]| {
                let [a, b] = stripe.map(|point| (point - start).dot(end - start) / start.distance_squared(end));
                a.max(b) > 0.0 && a.min(b) < 1.0
            })
        };
        let goes_on = rows.get(row + 1).is_some_and(|next| next.iter().any(is_alongside));
        let Some(next) = goes_on.then_some(row + 1).or_else(|| rows.iter().position(|row| !row.is_empty())) else {
            return ordered;
        };
        let ends = (0..rows[next].len())
            .filter(|&stripe| !goes_on || is_alongside(&rows[next][stripe]))
            .flat_map(|stripe| [(stripe, 0), (stripe, 1)]);
        let distance = |&(stripe, end): &(usize, usize)| rows[next][stripe][end].distance(here);
        let (stripe, end) = ends.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap();
        let stripe = rows[next].remove(stripe);
        ordered.push([stripe[end], stripe[1 - end]]);
        (here, row) = (stripe[1 - end], next);
    }
}

/// The passes, joined by straight lines, or by a planner's way where a line would come nearer than `room` to an edge.
pub fn linked(grid: &Grid, passes: impl Iterator<Item = Vec<DVec2>>, room: f64) -> Vec<DVec2> {
    let (mut options, mut path) = (Options::default(), Vec::<DVec2>::new());
    (options.clearance, options.plan_kind) = (Some(room - 1.5 * grid.resolution()), Some(PlanKind::Transit));
    let planner = Planner::new(grid, &options, Connectivity::Eight).unwrap().with_tight_ends();
    for pass in passes {
        if let Some(&end) = path.last() {
            let cell = |at: DVec2| grid.cell_at(at.into()).unwrap();
            let parts = (end.distance(pass[0]) / grid.resolution()).ceil();
            let mut on_line = (0..parts as u32).map(|part| cell(end.lerp(pass[0], f64::from(part) / parts)));
            if !on_line.all(|cell| planner.connects(cell, cell)) {
                let way = planner.route(cell(end), &[cell(pass[0])], Search::AStar).unwrap().cells;
                let way = thin(grid, &way.into_iter().map(|cell| grid.centre(cell)).collect::<Vec<_>>(), &options)
                    .unwrap()
                    .waypoints();
                path.extend(way[1..way.len() - 1].iter().map(|pose| DVec2::new(pose.x, pose.y)));
            }
        }
        path.extend(pass);
    }
    path.dedup();
    path
}

/// The places that a blade passes over, on a lattice that is slanted to any likely stripe.
pub struct Cut {
    places: HashSet<(i32, i32)>,
    side: f64,
}

const SLANT: DVec2 = DVec2::new(0.933_580_426_497_201_7, 0.358_367_949_545_300_27);

impl Cut {
    pub fn along(path: &[(f64, f64)], width: f64, side: f64) -> Self {
        let (mut places, radius) = (HashSet::new(), width / 2.0 / side);
        let on_lattice = |&at: &(f64, f64)| SLANT.rotate(at.into()) / side;
        for (start, end) in path.iter().map(on_lattice).zip(path.iter().skip(1).map(on_lattice)) {
            let parts = (start.distance(end) / (4.0 * radius)).ceil().max(1.0);
            for part in (0..parts as u32).map(|part| [0, 1].map(|next| start.lerp(end, f64::from(part + next) / parts)))
            {
                let (low, high) = (
                    (part[0].min(part[1]) - radius).ceil().as_ivec2(),
                    (part[0].max(part[1]) + radius).floor().as_ivec2(),
                );
                let near = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y)));
                places.extend(near.filter(|&(x, y)| to_side(DVec2::new(x.into(), y.into()), (start, end)) <= radius));
            }
        }
        Self { places, side }
    }

    pub fn by(pieces: &[Piece], width: f64, side: f64) -> Self {
        let points = pieces.iter().flat_map(|piece| {
            let parts = ((piece.turn * piece.length).abs() / (8.0 * CHORD_ERROR)).sqrt().ceil().max(1.0);
            (0..=parts as u32).map(move |part| piece.at(f64::from(part) / parts).position())
        });
        Self::along(&points.collect::<Vec<_>>(), width, side)
    }

    pub fn positions(&self) -> impl Iterator<Item = (f64, f64)> {
        self.places.iter().map(|&place| self.position(place))
    }

    /// The square metres of this cut that the other misses, and of the whole of it, among the places that `count`.
    pub fn missed_by(&self, other: &Self, counts: impl Fn((f64, f64)) -> bool) -> (f64, f64) {
        let counted: Vec<_> = self.places.iter().filter(|&&place| counts(self.position(place))).collect();
        let missed = counted.iter().filter(|place| !other.places.contains(place)).count();
        (missed as f64 * self.side.powi(2), counted.len() as f64 * self.side.powi(2))
    }

    fn position(&self, (x, y): (i32, i32)) -> (f64, f64) {
        (SLANT.with_y(-SLANT.y).rotate(DVec2::new(x.into(), y.into())) * self.side).into()
    }
}
