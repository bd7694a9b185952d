//! A small hybrid A* through one trouble. The arcs that it drives become candidates for the chain.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use rustc_hash::FxHashSet;

use super::bend::{Arrival, Bend, Coil};
use super::candidates::BESIDE;
use super::course::{Course, LineMemo};
use super::price::Price;
use super::trouble::{SPACING, Trouble};
use crate::geometry::{Curve, Pose, angle_of, direction};
use crate::request::Mark;
use crate::rule::Average;
use crate::turns::Probe;

/// How much the distance still to go outweighs the price so far. Any way through will do, so it is greedy.
const GREED: f64 = 2.0;

/// Its own prices, in cells. They only steer it, so they are lower than the chain's: a radian of turning, a change of
/// curvature, the start of a sharp turn and each further step of one, and the share of the chain's penalties that counts.
const RADIAN: f64 = 2.0;
const NEW_PIECE: f64 = 1.0;
const SHARP: (f64, f64) = (12.0, 1.0);
const PENALTY_SHARE: f64 = 0.1;

/// How hard to search.
#[derive(Clone, Copy)]
pub struct Effort {
    /// Steps that may be tried without getting any further.
    pub patience: usize,
    /// How finely places are told apart, as a share of the usual.
    pub grain: f64,
    /// Whether it may turn tighter than `turning_radius`.
    pub is_sharp: bool,
}

#[derive(Clone, Copy)]
struct Node {
    /// The step that led here.
    curve: Curve,
    parent: Option<usize>,
    station: usize,
    mark: Mark,
    driven: f64,
    price: f64,
    coil: Coil,
}

struct Search<'a> {
    course: &'a Course<'a>,
    trouble: &'a Trouble,
    effort: Effort,
    probe: Probe<'a>,
    /// The length and turn of each step that can be taken.
    steps: Vec<(f64, f64)>,
    nodes: Vec<Node>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

/// The bends of a way through, or none.
pub fn way_through(course: &Course, trouble: &Trouble, effort: Effort) -> Vec<Bend> {
    let stride = (course.radius / 6.0).max(1.5) * effort.grain.sqrt();
    let mut turns = vec![0.0];
    if course.radius > 0.0 {
        let turn = (stride / course.radius).min(0.3);
        turns.extend([turn, -turn]);
    }
    let mut steps: Vec<_> =
        turns.iter().map(|&turn| (if turn == 0.0 { stride } else { turn.abs() * course.radius }, turn)).collect();
    if effort.is_sharp || course.radius == 0.0 {
        steps.extend([0.2, -0.2].map(|turn: f64| (0.2 * course.min_radius, turn)));
    }
    Search {
        course,
        trouble,
        effort,
        probe: Probe::new(course.checker),
        steps,
        nodes: Vec::new(),
        queue: BinaryHeap::new(),
    }
    .run(stride)
    .unwrap_or_default()
}

impl Search<'_> {
    fn run(mut self, stride: f64) -> Option<Vec<Bend>> {
        let start = self.trouble.stations[0];
        for heading in 0..if self.trouble.is_free[0] { 24 } else { 1 } {
            let pose =
                Pose { heading: direction(f64::from(heading) * TAU / 24.0).rotate(start.pose.heading), ..start.pose };
            self.offer(Node {
                curve: Curve::new(pose, 0.0, 0.0),
                parent: None,
                station: 0,
                mark: start.mark,
                driven: 0.0,
                price: 0.0,
                coil: Coil::default(),
            });
        }
        let finest_turn = self.steps[1..].iter().map(|step| step.1.abs()).fold(1.0, f64::min);
        let (mut seen, mut farthest, mut in_vain) = (FxHashSet::default(), 0, 0);
        while in_vain < self.effort.patience {
            in_vain += 1;
            let (number, key) = std::iter::from_fn(|| self.queue.pop())
                .map(|Reverse((_, number))| {
                    let Pose { point, heading } = self.nodes[number].curve.end;
                    let place = (point / (0.65 * stride * self.effort.grain.sqrt())).as_ivec2();
                    (number, (place, (angle_of(heading) / finest_turn + 0.3).floor() as i32))
                })
                .find(|(_, key)| !seen.contains(key))?;
            if self.course.budget.is_spent() {
                return None;
            }
            // Most nodes are never taken from the queue, so a step is judged only now.
            let Some(penalty) = self.judge(number) else { continue };
            seen.insert(key);
            if self.nodes[number].station > farthest {
                (farthest, in_vain) = (self.nodes[number].station, 0);
            }
            self.nodes[number].price += penalty;
            if let Some(ending) = self.ending(number) {
                return Some(self.bends(number, ending));
            }
            self.expand(number);
        }
        None
    }

    fn offer(&mut self, node: Node) {
        let station = self.trouble.stations[node.station].pose;
        let local = station.locate(node.curve.end.point);
        let to_go =
            (self.trouble.stations.len() - node.station) as f64 * SPACING - local.x.min(SPACING) + local.y.abs() / 2.0;
        self.queue.push(Reverse(((node.price + GREED * to_go).to_bits(), self.nodes.len())));
        self.nodes.push(node);
    }

    fn expand(&mut self, number: usize) {
        let (course, stations, node) = (self.course, &self.trouble.stations, self.nodes[number]);
        let widest = 2.0 * course.radius + course.reach() + 4.0;
        for step in 0..self.steps.len() {
            let (length, turn) = self.steps[step];
            let (curve, Some(coil)) = (Curve::new(node.curve.end, length, turn), course.wind(node.coil, length, turn))
            else {
                continue;
            };
            let distance = |station: &usize| stations[*station].pose.point.distance_squared(curve.end.point);
            let ahead = node.station..stations.len().min(node.station + 4 + (2.0 * length / SPACING) as usize);
            let station = ahead.rev().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(node.station);
            let is_new_piece = (length, turn) != (node.curve.length, node.curve.turn);
            let sharpness = if course.is_sharp(length, turn) || length == 0.0 {
                if is_new_piece { SHARP.0 } else { SHARP.1 }
            } else {
                0.0
            };
            let price = node.price + length + turn.abs() * RADIAN + sharpness + NEW_PIECE * f64::from(is_new_piece);
            if distance(&station) < widest * widest && self.is_direct(node.driven + length, station) {
                self.offer(Node {
                    curve,
                    parent: Some(number),
                    station,
                    mark: node.mark,
                    driven: node.driven + length,
                    price,
                    coil,
                });
            }
        }
    }

    /// Whether a way to a station is no more than a U-turn longer than the chain's. A longer one would be a loop.
    fn is_direct(&self, driven: f64, station: usize) -> bool {
        driven < 1.2 * SPACING * (station + 1) as f64 + 4.5 * self.course.radius + 2.0 * self.course.reach()
    }

    /// The penalty of the step to a node, if it is allowed. The chain will judge it again, as part of a longer piece.
    fn judge(&mut self, number: usize) -> Option<f64> {
        let (course, node) = (self.course, self.nodes[number]);
        let (curve, bounds) = (&node.curve, (node.mark, self.trouble.stations[self.trouble.stations.len() - 1].mark));
        if node.parent.is_none() {
            return Some(0.0);
        } else if self.surely_touches([*curve].into_iter(), node.mark) {
            return None;
        }
        let mark = course.samples.mark_near(curve.end.point, self.trouble.stations[node.station].mark, bounds, true);
        self.nodes[number].mark = mark;
        let [from, to] =
            [(node.mark - course.radius / 2.0).max(course.ends.0), (mark + course.radius / 2.0).min(course.ends.1)];
        let costs_fairly = |marks| course.costs_fairly([curve].into_iter(), marks, Average::Ignored);
        let is_fair = course.checker.shape.follows(curve, [node.mark, mark]) && costs_fairly((from, to));
        let nearness = is_fair.then(|| course.tightness(curve))?? + course.body_room(curve, (node.mark, mark))?;
        // A step that only poses further along excuse may fail in the chain, so it counts double.
        let is_doubtful = !costs_fairly((node.mark, course.ends.1.min(mark + 1.0)));
        Some(nearness * PENALTY_SHARE + if is_doubtful { curve.length } else { 0.0 })
    }

    /// A quick look along some curves that start at a mark. Beside an end of the plan, a touch may be excused.
    fn surely_touches(&self, curves: impl Iterator<Item = Curve>, mark: Mark) -> bool {
        let (course, last) = (self.course, self.trouble.stations[self.trouble.stations.len() - 1].mark);
        course.checker.body.excuses([mark, last].map(|mark| course.samples.place_at(mark))) == [false; 2]
            && self.probe.gap_share(curves.map(|curve| (curve, course.section.is_backwards))).is_none()
    }

    /// The two bends that lead from a node to the trouble's end, if it is near and they are sound.
    fn ending(&self, number: usize) -> Option<[Bend; 2]> {
        let (course, node, end) =
            (self.course, self.nodes[number], self.trouble.stations[self.trouble.stations.len() - 1]);
        let (pose, is_free) = (node.curve.end, self.trouble.is_free[1]);
        let to_go = (self.trouble.stations.len() - 1 - node.station) as f64 * SPACING;
        if to_go > 2.0 * course.radius + course.reach() + 6.0 {
            return None;
        }
        let radius = if self.effort.is_sharp { course.min_radius } else { course.radius };
        let radii = [course.radius, -course.radius, radius, -radius];
        let radii = &radii[..if self.effort.is_sharp { 4 } else { 2 }];
        let goal = Bend {
            is_pin: true,
            heading: (!is_free).then_some(end.pose.heading),
            ..Bend::at(end.pose.point, end.mark)
        };
        let here = Arrival { point: pose.point, heading: Some(pose.heading), mark: node.mark };
        let pairs = radii
            .iter()
            .flat_map(|&first| radii.iter().map(move |&second| (first, if is_free { 0.0 } else { second })));
        let endings = pairs.filter_map(|(first, second)| {
            let bends = [Bend::through(pose, first, node.mark), Bend::through(end.pose, second, end.mark)];
            let link = bends[0].link(&here, &bends[1])?;
            let there = Arrival { point: link.end(&bends[1]), heading: link.heading_at(&bends[1]), mark: end.mark };
            let parts = [link.parts(&bends[0]), bends[1].link(&there, &goal)?.parts(&bends[1])];
            let driven = parts.as_flattened().iter().fold(node.driven, |driven, part| driven + part.0);
            self.is_direct(driven, self.trouble.stations.len() - 1).then_some(())?;
            parts.as_flattened().iter().try_fold(node.coil, |coil, &(length, turn)| course.wind(coil, length, turn))?;
            let price =
                parts.as_flattened().iter().fold(Price::FREE, |sum, part| sum + course.piece(part.0, part.1, false));
            Some((price, link, bends))
        });
        let (_, link, bends) = endings.min_by(|a, b| a.0.order(b.0))?;
        if self.surely_touches(link.curves(&bends[0], &here, &bends[1]).into_iter().flatten(), node.mark) {
            return None;
        }
        let is_sound = |step: &super::course::Move| !course.has_fault(step);
        let first = course.judge(&link, (&bends[0], &here), &bends[1], &mut LineMemo::Unknown).filter(is_sound)?;
        let link = bends[1].link(&first.to, &goal)?;
        course.judge(&link, (&bends[1], &first.to), &goal, &mut LineMemo::Unknown).filter(is_sound).map(|_| bends)
    }

    fn bends(&self, last: usize, ending: [Bend; 2]) -> Vec<Bend> {
        let mut nodes: Vec<_> =
            std::iter::successors(Some(self.nodes[last]), |node| Some(self.nodes[node.parent?])).collect();
        nodes.reverse();
        let pieces = nodes[1..].chunk_by(|a, b| (a.curve.length, a.curve.turn) == (b.curve.length, b.curve.turn));
        let arcs = pieces.filter(|piece| piece[0].curve.turn != 0.0).map(|piece| {
            Bend::through(
                piece[0].curve.start,
                piece[0].curve.length / piece[0].curve.turn,
                piece[piece.len() / 2].mark,
            )
        });
        // Their marks must rise, and lie between the trouble's ends, either of which may be a pin.
        let mut bends: Vec<_> = arcs.chain(ending).collect();
        let (mut floor, count) = (self.trouble.stations[0].mark + BESIDE, bends.len());
        for (number, bend) in bends.iter_mut().enumerate() {
            bend.mark = bend.mark.min(ending[1].mark - BESIDE * (count - number) as f64).max(floor);
            floor = bend.mark + BESIDE / 16.0;
        }
        bends
    }
}
