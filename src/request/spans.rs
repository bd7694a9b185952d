//! Splits a plan into spans, each of which has one purpose.

use std::ops::Range;

use super::detours::Detours;
use super::outline::Outline;
use super::path::Path;
use super::stripes::{Neighbour, Stripes};
use super::{PlanKind, Robot};
use crate::geometry::{SLACK, least_by};

/// The blade's width in metres, for a plan with no stripes and a robot with no body.
const USUAL_CUT_WIDTH: f64 = 0.2;
/// An edge of at most this many spacings is a link from one stripe to the next, or a very short stripe.
const LONGEST_LINK: f64 = 3.0;
/// A planner's way between two parts of the mowing is a transit if it is this many metres long.
const SHORTEST_TRANSIT: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpanKind {
    /// Only its ends and its pins matter.
    Transit,
    /// Its stripes are held.
    Mowing,
}

/// The poses from `first` to `last`. The next span starts at `last`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: usize,
    pub last: usize,
    pub kind: SpanKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spans {
    pub list: Vec<Span>,
    /// The poses at the tips of the transits' detours, rising.
    pub detours: Vec<usize>,
    /// The steps that only lead from one stripe to the next, rising.
    pub links: Vec<Range<usize>>,
    /// In metres.
    pub cut_width: f64,
}

impl Spans {
    /// `pins` are the poses that the route will pass anyway, so they explain a detour. `margin` gives the planner's.
    pub fn new(path: &Path, robot: &Robot, pins: &[usize], margin: &dyn Fn() -> f64) -> Self {
        let options = path.request.options;
        let body_width = robot.body.as_ref().map(|body| 2.0 * body.half_width() * path.grid.resolution());
        let cut_width = options.cut_width.or(body_width).unwrap_or(USUAL_CUT_WIDTH);
        let plain = Self { list: spans_of(path, []), detours: Vec::new(), links: Vec::new(), cut_width };
        let told = told_mowing(path);
        if told.is_none() && options.plan_kind.map_or(!path.grid.is_placed(), |kind| kind == PlanKind::Transit) {
            return plain;
        }
        let outline = Outline::new(path, pins);
        let corner_at = |pose: usize| outline.poses.partition_point(|&corner| corner < pose).min(outline.edge_count());
        let between_pins = |first: usize, last: usize| {
            let inner = pins.iter().copied().filter(move |&pin| first < pin && pin < last);
            let corners: Vec<_> = [first].into_iter().chain(inner).chain([last]).map(corner_at).collect();
            (1..corners.len()).map(move |end| (corners[end - 1], corners[end]))
        };
        let detours = Detours::new(path, &outline, margin);
        if told.is_none() && between_pins(0, path.goal()).all(|(first, last)| detours.tip(first, last).is_none()) {
            return plain;
        }

        let stripes = Stripes::new(path, &outline);
        let work = Work::new(path, &outline, &stripes);
        let list = spans_of(path, told.map_or_else(|| work.mown(), |told| vec![told]));
        let transits = list.iter().filter(|span| span.kind == SpanKind::Transit && told.is_none());
        let detours = detours.of_any_planner();
        let mut tips: Vec<_> = (transits.flat_map(|span| between_pins(span.first, span.last)))
            .flat_map(|(first, last)| detours.tips(first, last))
            .collect();
        // The way out and back to a tip keeps its corners too.
        if list.iter().all(|span| span.kind == SpanKind::Transit) {
            tips.extend(
                (1..outline.edge_count()).filter(|&edge| stripes.is_retraced(edge - 1) && stripes.is_retraced(edge)),
            );
        }
        tips.sort_unstable();
        tips.dedup();
        let spacing = work.spacing.map(|cells| cells * path.grid.resolution());
        Self {
            list,
            detours: tips.into_iter().map(|corner| outline.poses[corner]).collect(),
            links: work.links(),
            cut_width: options.cut_width.or(spacing).unwrap_or(cut_width),
        }
    }

    pub fn is_mowing(&self) -> bool {
        self.list.iter().any(|span| span.kind == SpanKind::Mowing)
    }

    /// The span of the step that leaves a pose.
    pub fn at(&self, pose: usize) -> Span {
        self.list[self.list[..self.list.len() - 1].partition_point(|span| span.last <= pose)]
    }

    /// Whether the poses from one to another are on a link.
    pub fn is_link(&self, [from, to]: [usize; 2]) -> bool {
        self.links
            .get(self.links.partition_point(|link| link.end <= from))
            .is_some_and(|link| link.start <= from && to <= link.end)
    }
}

/// The first and last poses of the mowing, if the request says which they are.
fn told_mowing(path: &Path) -> Option<(usize, usize)> {
    let (request, goal) = (path.request, path.goal());
    let blade = &request.blade[..goal.min(request.blade.len())];
    let by_blade = || Some((blade.iter().position(|&is_on| is_on)?, blade.iter().rposition(|&is_on| is_on)? + 1));
    match request.options.plan_kind {
        _ if request.mown.is_some() => request.mown,
        Some(PlanKind::Mowing) => Some((0, goal)),
        Some(PlanKind::Transit) => None,
        None => by_blade(),
    }
}

/// The spans of some parts that are mown, and of the transits round them.
fn spans_of(path: &Path, mown: impl IntoIterator<Item = (usize, usize)>) -> Vec<Span> {
    let (mut spans, mut done) = (Vec::new(), 0);
    for (first, last) in mown.into_iter().filter(|(first, last)| first < last) {
        spans.extend((done < first).then_some(Span { first: done, last: first, kind: SpanKind::Transit }));
        spans.push(Span { first, last, kind: SpanKind::Mowing });
        done = last;
    }
    let is_open = done < path.goal() || spans.is_empty();
    spans.extend(is_open.then_some(Span { first: done, last: path.goal(), kind: SpanKind::Transit }));
    spans
}

/// Which edges of an outline cut grass.
struct Work<'a> {
    path: &'a Path<'a>,
    outline: &'a Outline,
    neighbours: Vec<Option<Neighbour>>,
    cuts: Vec<bool>,
    /// Of the stripes, if there are any.
    spacing: Option<f64>,
}

impl<'a> Work<'a> {
    fn new(path: &'a Path, outline: &'a Outline, stripes: &Stripes) -> Self {
        let length = |edge: usize| outline.length(edge, edge + 1);
        let neighbours = stripes.neighbours();
        let spacings =
            neighbours.iter().enumerate().filter_map(|(edge, found)| Some((found.as_ref()?.spacing, length(edge))));
        let spacing = weighted_median(spacings.collect());
        // A transit that crosses the lawn has stripes alongside too, but at another spacing.
        let is_usual =
            |found: &Neighbour| spacing.is_some_and(|usual| (0.6 * usual..2.5 * usual).contains(&found.spacing));
        // A slanting lap can lie nearer to a stripe than the next stripe does.
        let has_twin = |edge: usize| spacing.is_some_and(|usual| stripes.has_parallel(edge, 0.9 * usual, 1.1 * usual));
        let is_stripe =
            |(edge, found): (usize, &Option<Neighbour>)| found.as_ref().is_some_and(is_usual) || has_twin(edge);
        let is_stripe: Vec<_> = neighbours.iter().enumerate().map(is_stripe).collect();
        let (mut cuts, mut done) = (is_stripe.clone(), 0);
        for (first, last) in stripes.laps() {
            // A whole job that ends where it began is no lap. Its stripes lie beside each other, and a lap's sides do not.
            let is_beside_own = |found: Neighbour| (first..last).contains(&found.edge);
            let is_own_stripe = |&edge: &usize| is_stripe[edge] && neighbours[edge].is_none_or(is_beside_own);
            let length_of_stripes = || (first..last).filter(is_own_stripe).map(length).sum::<f64>();
            if last > done && (is_stripe[first] || 2.0 * length_of_stripes() < outline.length(first, last)) {
                cuts[first..last].fill(true);
                done = last;
            }
        }
        Self { path, outline, neighbours, cuts, spacing }
    }

    /// The first and last poses of each part that is mown.
    fn mown(&self) -> Vec<(usize, usize)> {
        let work: Vec<_> = (0..self.cuts.len()).filter(|&edge| self.cuts[edge]).collect();
        let mut mown: Vec<(usize, usize)> = Vec::new();
        for part in work.chunk_by(|&before, &after| !self.is_transit(before + 1, after)) {
            let (first, last) = (self.end_of(part[0], false), self.end_of(part[part.len() - 1], true));
            match mown.last_mut().filter(|before| before.1 >= first) {
                Some(before) => before.1 = last.max(before.1),
                None => mown.push((first, last)),
            }
        }
        mown
    }

    /// Where the mowing ends beyond an edge, going onwards or back. It takes in very short stripes, and the part of a
    /// transit that runs straight on into a stripe.
    fn end_of(&self, stripe: usize, is_onwards: bool) -> usize {
        let next = |edge: usize| Some(edge.wrapping_add_signed(if is_onwards { 1 } else { -1 }));
        let beyond = |edge: usize| next(edge).filter(|&edge| edge < self.cuts.len());
        let short = std::iter::successors(Some(stripe), |&edge| beyond(edge).filter(|&edge| self.is_short(edge)));
        let edge = short.last().unwrap_or(stripe);
        let Some(partner) =
            beyond(edge).filter(|&other| self.neighbours[stripe].is_some_and(|found| found.edge == other))
        else {
            return self.outline.poses[edge + usize::from(is_onwards)];
        };
        let far_end = self.outline.corners[stripe + usize::from(!is_onwards)];
        let poses = self.outline.poses[partner]..=self.outline.poses[partner + 1];
        let nearest =
            least_by(poses.clone(), |pose| self.path.points[pose].distance_squared(far_end)).unwrap_or(*poses.start());
        nearest.clamp(poses.start() + usize::from(is_onwards), poses.end() - usize::from(!is_onwards))
    }

    fn is_short(&self, edge: usize) -> bool {
        self.spacing.is_some_and(|spacing| self.outline.length(edge, edge + 1) <= LONGEST_LINK * spacing)
    }

    /// Whether the plan between two corners is a grid planner's way. Anything else there may be a lap, so it is held.
    fn is_transit(&self, first: usize, last: usize) -> bool {
        let (length, poses) = (self.outline.length(first, last), self.outline.poses[first]..self.outline.poses[last]);
        let is_grid_step = |pose: usize| {
            let step = (self.path.points[pose + 1] - self.path.points[pose]).abs();
            step.distance(step.round()) < 10.0 * SLACK && step.max_element() < 1.5
        };
        length >= self.path.in_cells(SHORTEST_TRANSIT).max(2.0 * LONGEST_LINK * self.spacing.unwrap_or(0.0))
            && 2.0 * self.outline.corners[first].distance(self.outline.corners[last]) > length
            && 10 * poses.clone().filter(|&pose| is_grid_step(pose)).count() >= 9 * poses.len()
    }

    fn links(&self) -> Vec<Range<usize>> {
        let links: Vec<_> = (0..self.cuts.len()).filter(|&edge| !self.cuts[edge] && self.is_short(edge)).collect();
        let poses = |run: &[usize]| self.outline.poses[run[0]]..self.outline.poses[run[run.len() - 1] + 1];
        links.chunk_by(|before, after| before + 1 == *after).map(poses).collect()
    }
}

/// Takes each value with its weight.
fn weighted_median(mut values: Vec<(f64, f64)>) -> Option<f64> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = values.iter().map(|value| value.1).sum::<f64>() / 2.0;
    let median = values.into_iter().find(|value| {
        left -= value.1;
        left <= 0.0
    });
    median.map(|value| value.0)
}
