//! What a moving body touches, found at close samples. It shares no code with the library.

use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};

use lawnpath::{Grid, Options, Piece, PlanarPose, Route};

use super::cells::{Cells, corners_of, line_to_square};
use super::checker::{Point, SLACK, Square, length, to_cells, to_segment};
use super::pieces::{along, turn_between};

/// The most cells that any part of the body moves between samples.
const STRIDE: f64 = 0.2;
/// Cells by which an excused cell may come to lie deeper in the body.
const SINKING: f64 = 0.05;
const HALF_DIAGONAL: f64 = 0.71;

pub struct Body<'a> {
    grid: &'a Grid,
    solid: Cells<'a>,
    /// In cells, and closed. For a round body it is only the centre.
    outline: Vec<Point>,
    radius: f64,
    /// The gap that must be kept, in cells.
    gap: f64,
}

#[derive(Clone, Copy)]
struct Touch {
    sample: usize,
    depth: f64,
    /// Whether it is a touch even with rounding in the route's favour.
    is_sure: bool,
}

impl<'a> Body<'a> {
    /// `None` if the options give no body. A footprint must not cross itself.
    pub fn new(grid: &'a Grid, options: &'a Options) -> Option<Self> {
        let size = grid.resolution();
        let (outline, radius) = if options.footprint.is_empty() {
            (vec![(0.0, 0.0); 2], options.robot_radius.filter(|&radius| radius > 0.0)? / size)
        } else {
            let corners: Vec<Point> = serde_json::from_str(&options.footprint).unwrap();
            (corners.iter().chain(corners.first()).map(|(x, y)| (x / size, y / size)).collect(), 0.0)
        };
        let wall = options.occupied_threshold.unwrap_or(100) as i8;
        let is_solid = move |value: i8| value >= wall || value < 0 && !options.allow_unknown;
        let solid = Cells::new(grid.under_body(), move |value| value.is_none_or(is_solid));
        Some(Self { grid, solid, outline, radius, gap: options.tracking_error.unwrap_or(0.0) / size })
    }

    /// Whether it surely touches nothing on these pieces. Nothing is excused.
    pub fn fits(&self, pieces: &[Piece]) -> bool {
        self.samples(pieces).all(|pose| self.touched(pose, self.gap + STRIDE).is_empty())
    }

    /// The least gap on these pieces in metres, or `at_most`.
    pub fn least_gap(&self, pieces: &[Piece], at_most: f64) -> f64 {
        let size = self.grid.resolution();
        let touched = self.samples(pieces).flat_map(|pose| self.touched(pose, at_most / size));
        touched.map(|(_, gap, _)| gap * size).fold(at_most, f64::min)
    }

    /// A touch is a fault, unless the body has been leaving that cell since the start, or docks against it.
    pub fn fault(&self, route: &Route, [may_leave, may_dock]: [bool; 2]) -> Option<String> {
        let (last, arrival) = (*route.waypoints().last()?, along(route.pieces.last()?, 1.0));
        let final_turn = Piece::new(arrival, 0.0, turn_between(arrival.yaw, last.yaw), 0);
        let poses: Vec<_> = self.samples(&route.pieces).chain(self.samples(&[final_turn])).collect();
        let mut touches = BTreeMap::<Square, Vec<Touch>>::new();
        for (sample, &pose) in poses.iter().enumerate() {
            for (square, gap, depth) in self.touched(pose, self.gap + 2.0 * SLACK) {
                touches.entry(square).or_default().push(Touch { sample, depth, is_sure: self.is_sure(gap) });
            }
        }
        let moving = touches.iter().find_map(|(square, touches)| {
            let left = if may_leave { excused(touches.iter(), 0..poses.len()) } else { 0 };
            let docked = if may_dock { excused(touches.iter().rev(), (0..poses.len()).rev()) } else { 0 };
            let touch = touches[..touches.len() - docked].iter().skip(left).find(|touch| touch.is_sure)?;
            Some(format!("the body touches {square:?} at {:?}, {:.2} cells deep", poses[touch.sample], touch.depth))
        });
        let is_new = |&(square, gap, _): &(Square, f64, f64)| self.is_sure(gap) && !touches.contains_key(&square);
        let mut output = route.dense_poses().into_iter().chain(route.trajectory.iter().map(|timed| timed.pose));
        moving.or_else(|| {
            let pose = output.find(|&pose| self.touched(pose, self.gap + SLACK).iter().any(is_new))?;
            Some(format!("the body is not clear at the output pose {pose:?}"))
        })
    }

    fn is_sure(&self, gap: f64) -> bool {
        gap < (self.gap - SLACK).max(SLACK / 10.0)
    }

    fn samples(&self, pieces: &[Piece]) -> impl Iterator<Item = PlanarPose> {
        pieces.iter().flat_map(|piece| {
            // A robot that follows poses may go either way round an about-turn.
            let is_about_turn = piece.length == 0.0 && (piece.turn.abs() - PI).abs() < 1e-3;
            let piece = if is_about_turn {
                Piece::new(piece.start, 0.0, piece.turn + TAU.copysign(piece.turn), 0)
            } else {
                *piece
            };
            let way = piece.length.abs() / self.grid.resolution() + piece.turn.abs() * self.reach();
            let parts = (way / STRIDE) as u32 + 1;
            (0..=parts).map(move |part| along(&piece, f64::from(part) / f64::from(parts)))
        })
    }

    fn reach(&self) -> f64 {
        self.outline.iter().map(|&corner| length(corner, (0.0, 0.0))).fold(0.0, f64::max) + self.radius
    }

    /// Each solid cell whose gap is under `within`, with that gap and how deep the cell lies in the body.
    fn touched(&self, pose: PlanarPose, within: f64) -> Vec<(Square, f64, f64)> {
        let (x, y) = to_cells(self.grid, (pose.x, pose.y));
        let mut near = self.solid.near((x, y), self.reach() + within).peekable();
        if near.peek().is_none() {
            return Vec::new();
        }
        let (sin, cos) = (pose.yaw - self.grid.origin().2).sin_cos();
        let place = |&(ahead, left): &Point| (x + ahead * cos - left * sin, y + ahead * sin + left * cos);
        let outline: Vec<_> = self.outline.iter().map(place).collect();
        let depth = |point: Point| {
            let sides = outline.windows(2).map(|side| (side[0], side[1]));
            let distance = sides.clone().map(|(a, b)| to_segment(point, a, b)).fold(f64::MAX, f64::min);
            let is_crossed = |&(a, b): &(Point, Point)| {
                (a.1 > point.1) != (b.1 > point.1) && point.0 < a.0 + (b.0 - a.0) * (point.1 - a.1) / (b.1 - a.1)
            };
            self.radius + if sides.filter(is_crossed).count() % 2 == 1 { distance } else { -distance }
        };
        let touch = |square: Square| {
            let middle = depth((square.0 as f64 + 0.5, square.1 as f64 + 0.5));
            if -middle > within + HALF_DIAGONAL {
                return None;
            }
            let sides = outline.windows(2).map(|side| line_to_square(side[0], side[1], square) - self.radius);
            let gap = if middle > 0.0 { 0.0 } else { sides.fold(f64::MAX, f64::min).max(0.0) };
            (gap < within).then(|| (square, gap, corners_of(square).map(depth).into_iter().fold(middle, f64::max)))
        };
        near.filter_map(touch).collect()
    }
}

/// How many touches go on without a break from the first of `samples`, and no deeper than there.
fn excused<'t>(touches: impl Iterator<Item = &'t Touch>, samples: impl Iterator<Item = usize>) -> usize {
    let mut first = None;
    let goes_on = |(touch, sample): &(&Touch, usize)| {
        touch.sample == *sample && touch.depth <= *first.get_or_insert(touch.depth) + SINKING
    };
    touches.zip(samples).take_while(goes_on).count()
}
