//! What a plan's headings say: where it is driven backwards, and how the robot faces at its ends.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::path::{Path, invalid};
use super::{LONGEST_STEP, Robot};
use crate::error::Error;
use crate::geometry::direction;

/// The cosine of the most by which a heading lies along a step: 45 degrees, as on a grid planner's staircase.
const ALONG: f64 = FRAC_1_SQRT_2 - 1e-4;
/// The share of a plan's length along which its headings need not lie, as where a recorded robot stood and shook.
const STRAY_SHARE: f64 = 0.005;
/// Shorter steps, in metres, are rounding.
const SHORTEST_STEP: f64 = 1e-6;

/// The poses from one cusp to the next, which are all driven the same way.
#[derive(Clone, Copy)]
pub struct Section {
    pub first: usize,
    pub last: usize,
    pub is_backwards: bool,
}

/// Headings are the way that the body faces, as unit vectors along the grid's axes.
#[derive(Default)]
pub struct Headings {
    /// Whether steps against their headings are driven backwards.
    pub is_reversing: bool,
    /// The poses at which the robot changes direction.
    pub cusps: Vec<usize>,
    starts_backwards: bool,
    /// The headings that the route must start and end at.
    pub start: Option<DVec2>,
    pub goal: Option<DVec2>,
    /// Whether the route is shaped to leave at `start`. If not, it turns there on the spot where it can.
    pub leaves_along_start: bool,
}

impl Headings {
    pub fn new(path: &Path, robot: &Robot) -> Result<Self, Error> {
        let (request, options) = (path.request, path.request.options);
        check_wanted(path)?;
        if request.headings.is_empty() && request.start_heading.is_none() {
            return Ok(Self::default());
        }
        let are_meant = request.settled.map_or_else(|| mean_something(path), |settled| settled.is_reversing);
        let mut headings = Self { is_reversing: options.reversing.unwrap_or(are_meant), ..Self::default() };
        if headings.is_reversing {
            headings.find_cusps(path);
        }
        let are_needed = are_meant && (headings.reverses() || !robot.turns_on_the_spot());
        let known_start = request.start_heading.map(|yaw| path.direction_of(yaw)).or_else(|| {
            // A planner without headings may still give the robot's own at the start.
            let is_given = || !path.is_blank(0) && request.headings.get(1) != request.headings.first();
            path.heading(0).filter(|_| are_meant || options.keep_start_heading == Some(true) || is_given())
        });
        let cannot_pivot = known_start.is_some() && !robot.turns_on_the_spot();
        headings.leaves_along_start = options.keep_start_heading.unwrap_or(are_needed || cannot_pivot);
        headings.start = known_start.filter(|_| headings.leaves_along_start || robot.body.is_some());
        let keeps_goal = request.settled.map_or(are_needed, |settled| settled.keeps_goal_heading);
        headings.goal = path.heading(path.goal()).filter(|_| options.keep_goal_heading.unwrap_or(keeps_goal));
        Ok(headings)
    }

    pub fn reverses(&self) -> bool {
        self.starts_backwards || !self.cusps.is_empty()
    }

    /// Whether the step that leaves a pose is driven backwards.
    pub fn is_backwards(&self, pose: usize) -> bool {
        self.starts_backwards != (self.cusps.partition_point(|&cusp| cusp <= pose) % 2 == 1)
    }

    /// The poses from `first` to `last`, cut at their cusps.
    pub fn sections(&self, first: usize, last: usize) -> impl Iterator<Item = Section> {
        let later = &self.cusps[self.cusps.partition_point(|&cusp| cusp <= first)..];
        let ends = later.iter().copied().take_while(move |&cusp| cusp < last).chain([last]);
        let section = |first: &mut usize, last: usize| {
            Some(Section { is_backwards: self.is_backwards(*first), first: std::mem::replace(first, last), last })
        };
        ends.scan(first, section).filter(|section| section.first < section.last)
    }

    fn find_cusps(&mut self, path: &Path) {
        // Unless it was asked for, only a clear sign sends the robot backwards. The first heading is often just the way
        // that the robot faces. It is no sign if the next one is the opposite, or swings away within a cell.
        let is_asked = path.request.options.reversing.is_some();
        let least = || if path.segment(0, 1).length() <= LONGEST_STEP { ALONG } else { -ALONG };
        let is_about_turn = path.heading(0).zip(path.heading(1)).is_some_and(|(first, next)| first.dot(next) < least());
        let is_clear = |pose: usize, alignment: f64| alignment.abs() >= ALONG && !(pose == 0 && is_about_turn);
        let mut before = None;
        for pose in 0..path.goal() {
            let Some(alignment) = path.alignment(pose, pose).filter(|&cosine| is_asked || is_clear(pose, cosine))
            else {
                continue;
            };
            match before.replace(alignment < 0.0) {
                None => self.starts_backwards = alignment < 0.0,
                Some(was_backwards) if was_backwards != (alignment < 0.0) => self.cusps.push(pose),
                Some(_) => {}
            }
        }
    }
}

/// Whether the headings are not all zero, and lie along the steps. The two ends are not asked: a planner without
/// headings still gives the robot's at the start, and the goal's at the end.
fn mean_something(path: &Path) -> bool {
    let poses = if path.goal() > 1 { 1..path.goal() } else { 0..path.goal() };
    if path.request.headings.is_empty() || poses.clone().all(|pose| path.is_blank(pose)) {
        return false;
    }
    let is_stray = |&pose: &usize| {
        let is_along = |step: usize| path.alignment(pose, step).is_some_and(|cosine| cosine.abs() >= ALONG);
        !(is_along(pose) || is_along(pose.saturating_sub(1)))
    };
    poses.filter(is_stray).map(|pose| path.segment(pose, pose + 1).length()).sum::<f64>() <= STRAY_SHARE * path.length
}

/// An option that is on needs the headings that it reads.
fn check_wanted(path: &Path) -> Result<(), Error> {
    let (request, options, poses) = (path.request, path.request.options, path.points.len());
    let readers = [
        ("reversing", options.reversing, 0..poses),
        ("keep_start_heading", options.keep_start_heading.filter(|_| request.start_heading.is_none()), 0..1),
        ("keep_goal_heading", options.keep_goal_heading, poses - 1..poses),
    ];
    for (name, _, mut read) in readers.into_iter().filter(|reader| reader.1 == Some(true)) {
        if request.headings.is_empty() {
            return Err(invalid(format!("{name} needs the plan's headings, and it has none. Give each pose a yaw")));
        }
        if let Some(pose) = read.find(|&pose| path.heading(pose).is_none()) {
            return Err(invalid(format!("{name} needs the heading of pose {pose}, which has none")).at_index(pose));
        }
    }
    match request.start_heading.filter(|yaw| !yaw.is_finite()) {
        Some(yaw) => Err(invalid(format!("the start's heading must be finite, not {yaw}")).at_index(0)),
        None => Ok(()),
    }
}

impl Path<'_> {
    /// The way that the plan says that the body faces at a pose.
    pub fn heading(&self, pose: usize) -> Option<DVec2> {
        self.request.headings.get(pose).filter(|yaw| yaw.is_finite()).map(|&yaw| self.direction_of(yaw))
    }

    pub fn direction_of(&self, yaw: f64) -> DVec2 {
        self.grid.placement().turn_to_cells(direction(yaw))
    }

    /// Whether a pose has no heading, or the zero that planners leave.
    pub fn is_blank(&self, pose: usize) -> bool {
        self.request
            .headings
            .get(pose)
            .is_none_or(|yaw| !yaw.is_finite() || (yaw - self.request.blank_heading).abs() < 1e-9)
    }

    /// The cosine of the angle between a pose's heading and the step that leaves a pose, if that has a length.
    pub fn alignment(&self, pose: usize, step: usize) -> Option<f64> {
        let step = Some(self.points[step + 1] - self.points[step]);
        Some(step.filter(|step| step.length() > self.in_cells(SHORTEST_STEP))?.normalize().dot(self.heading(pose)?))
    }
}
