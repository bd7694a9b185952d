//! Finds the edges of an outline that are the work of mowing: those with another pass alongside, and closed laps.

use std::f64::consts::PI;

use glam::DVec2;

use super::outline::{NOISE, Outline};
use super::path::Path;
use crate::geometry::{Buckets, Curve, turn_between};
use crate::map::CellLine;

/// Passes are this many metres apart at least and at most. Nearer ones are the same way, driven twice.
const SPACINGS: (f64, f64) = (0.05, 4.0);
/// The sines of the angles within which two edges run alongside, and within which they were laid out as parallel.
const ALONGSIDE: f64 = 0.34;
const PARALLEL: f64 = 0.026;
/// The way from one pass to the next is at least this many times their spacing.
const LEAST_FOLD: f64 = 2.5;
/// The fractions of an edge at which it looks to its sides. Most of them must find another pass.
const LOOKS: [f64; 3] = [0.2, 0.5, 0.8];
/// A lap is at least this many metres long, which a car's turning circle is not. It ends within so many of its start.
const SHORTEST_LAP: f64 = 4.0;
const LAP_GAP: f64 = 0.5;

/// Another pass, seen from an edge.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub edge: usize,
    pub spacing: f64,
}

pub struct Stripes<'a> {
    path: &'a Path<'a>,
    outline: &'a Outline,
    edges: Vec<Curve>,
    buckets: Buckets,
}

impl<'a> Stripes<'a> {
    pub fn new(path: &'a Path, outline: &'a Outline) -> Self {
        let edges: Vec<_> = outline.corners.windows(2).map(|ends| Curve::line(ends[0], ends[1])).collect();
        let chords: Vec<_> = edges.iter().map(Curve::chord).collect();
        Self { path, outline, edges, buckets: Buckets::new(&chords, path.in_cells(LAP_GAP).max(1.0)) }
    }

    /// For each edge, the pass that runs alongside it. With no two passes parallel, there are none: a way out and
    /// another way back are not stripes.
    pub fn neighbours(&self) -> Vec<Option<Neighbour>> {
        let widest = self.path.in_cells(SPACINGS.1).max(4.0);
        let found: Vec<_> = (0..self.edges.len()).map(|edge| self.beside(edge, self.least_spacing(), widest)).collect();
        let is_parallel =
            |(edge, found): (usize, &Option<Neighbour>)| found.is_some_and(|other| self.is_parallel(edge, other));
        if found.iter().enumerate().any(is_parallel) { found } else { vec![None; found.len()] }
    }

    /// Whether another pass was laid out parallel to an edge, between two distances from it.
    pub fn has_parallel(&self, edge: usize, least: f64, most: f64) -> bool {
        self.beside(edge, least, most).is_some_and(|other| self.is_parallel(edge, other))
    }

    fn is_parallel(&self, edge: usize, other: Neighbour) -> bool {
        self.heading(edge).perp_dot(self.heading(other.edge)).abs() < PARALLEL
    }

    /// Whether the plan goes along an edge a second time.
    pub fn is_retraced(&self, edge: usize) -> bool {
        self.edges[edge].length > self.path.in_cells(NOISE)
            && self.beside(edge, 0.0, self.least_spacing().max(1.0)).is_some()
    }

    /// The first and last corners of each loop that goes once round and comes back to its start. Of those
    /// from one corner, the longest comes first. The shortest follows, since the whole job may end there too.
    pub fn laps(&self) -> Vec<(usize, usize)> {
        let turns = (1..self.edges.len()).map(|edge| turn_between(self.heading(edge - 1), self.heading(edge)));
        let mut wound = vec![0.0];
        turns.for_each(|turn| wound.push(wound[wound.len() - 1] + turn));
        let (corners, gap) = (&self.outline.corners, self.path.in_cells(LAP_GAP).max(1.5));
        let closes = |first: usize, edge: usize| {
            edge > first
                && (1.1 * PI..2.5 * PI).contains(&(wound[edge] - wound[first]).abs())
                && corners[first].distance(corners[edge + 1]) <= gap
                && self.outline.length(first, edge + 1) >= self.path.in_cells(SHORTEST_LAP)
        };
        let laps = |first: usize| {
            let near = self.buckets.near(corners[first], gap).take(MOST_LOOKED_AT);
            let ends: Vec<_> = near.filter(|&edge| closes(first, edge)).map(|edge| (first, edge + 1)).collect();
            [ends.iter().max().copied(), ends.iter().min().copied()]
        };
        (0..self.edges.len()).flat_map(laps).flatten().collect()
    }

    fn least_spacing(&self) -> f64 {
        self.path.in_cells(SPACINGS.0) * 0.99
    }

    fn heading(&self, edge: usize) -> DVec2 {
        self.edges[edge].start.heading
    }

    fn beside(&self, edge: usize, least: f64, widest: f64) -> Option<Neighbour> {
        let nearest = |fraction: f64| {
            let radii =
                std::iter::successors(Some(widest.min(2.0)), |&last| (last < widest).then(|| widest.min(3.0 * last)));
            radii.into_iter().find_map(|radius| self.nearest_pass(edge, fraction, least, radius))
        };
        let mut found: Vec<_> = LOOKS.into_iter().filter_map(nearest).collect();
        found.sort_by(|a, b| a.spacing.total_cmp(&b.spacing));
        found.get(LOOKS.len() / 2).copied()
    }

    fn nearest_pass(&self, edge: usize, fraction: f64, least: f64, most: f64) -> Option<Neighbour> {
        let point = self.edges[edge].at(fraction).point;
        let along =
            |edge: usize, fraction: f64| self.outline.distances[edge] + self.outline.length(edge, edge + 1) * fraction;
        let (here, heading) = (along(edge, fraction), self.heading(edge));
        let nearer = |nearest: Option<Neighbour>, other: usize| {
            let (line, most) = (&self.edges[other], nearest.map_or(most, |nearest| nearest.spacing));
            if heading.perp_dot(line.start.heading).abs() >= ALONGSIDE
                || line.chord().distance_squared_to(point) > most * most
            {
                return nearest;
            }
            let foot = line.nearest_to(point);
            let across = line.at(foot).point - point;
            let (spacing, cell) = (across.length(), |point| self.path.grid.cell_holding(point));
            let is_in_sight = |(from, to)| CellLine::new(from, to).first_blocked(&self.path.index).is_none();
            let is_beside = spacing >= least
                && heading.dot(across).abs() <= 1.5 * ALONGSIDE * spacing + 1e-6
                && (along(other, foot) - here).abs() > LEAST_FOLD * spacing + 1e-6
                && cell(point).zip(cell(point + across)).is_some_and(is_in_sight);
            is_beside.then_some(Neighbour { edge: other, spacing }).or(nearest)
        };
        self.buckets.near(point, most).filter(|&other| other != edge).take(MOST_LOOKED_AT).fold(None, nearer)
    }
}

/// It bounds the work where a plan goes over the same ground again and again.
const MOST_LOOKED_AT: usize = 512;
