//! Says why no route was found: where, with what part of the body, and what would help.

use glam::DVec2;

use super::steps::blocked_step;
use super::{Checker, Fault, Violation};
use crate::error::{Error, Status};
use crate::geometry::{PieceKind, Stroke, least_by};
use crate::map::OCCUPIED;
use crate::request::Footprint;

/// Poses on each side of a fault among which a blocked step is taken for its cause.
const NEARBY_POSES: usize = 40;

impl Checker<'_> {
    /// The refusal for a fault of a stroke, in the best route that was found.
    pub fn refusal(&self, stroke: Option<&Stroke>, fault: Fault) -> Error {
        let (plan, options) = (self.plan, self.plan.request.options);
        let poses =
            stroke.into_iter().flat_map(|stroke| stroke.stretch[0] as usize..=stroke.stretch[1].ceil() as usize);
        let pose = least_by(poses, |pose| plan.points[pose].distance_squared(fault.place)).unwrap_or(0);
        if let Some(blocked) = blocked_step(plan, pose.saturating_sub(NEARBY_POSES)..=pose + NEARBY_POSES) {
            return blocked;
        }
        let (cause, place) = self.describe(stroke, fault);
        let advice = match fault.violation {
            Violation::TooSharp | Violation::Gap | Violation::MissesHeading if !plan.robot.turns_on_the_spot() => {
                "Plan with wider turns, or lower min_turning_radius".to_owned()
            }
            _ => self.advice(pose, place),
        };
        let bound = plan.rules.max_deviation.filter(|_| plan.mows_at(pose)).map_or(String::new(), |_| {
            format!(". Stripes are held by themselves, so their turns need no bound of {} m", options.max_deviation)
        });
        let pose = plan.request.first_index + pose;
        let message =
            format!("the plan is blocked: {cause} at {}, near pose {pose}. {advice}{bound}", plan.show(place));
        Error::new(Status::Blocked, message).at_index(pose).at_place(plan.grid.placement().to_world(place))
    }

    /// A fault as the start of a sentence, and the place to name.
    pub fn describe(&self, stroke: Option<&Stroke>, fault: Fault) -> (String, DVec2) {
        let (robot, least) = (&self.plan.robot, self.plan.request.options.min_turning_radius);
        let cause = match (fault.violation, &robot.body) {
            (Violation::Contact, Some(footprint)) => match stroke.and_then(|stroke| self.contact(stroke, footprint)) {
                Some((contact, place)) => return (format!("the body does not fit: {contact}"), place),
                None => "the body does not fit".to_owned(),
            },
            (violation, _) if !self.plan.request.is_trusted => format!("the route {violation}"),
            (Violation::TooSharp | Violation::Gap | Violation::MissesHeading, _) if !robot.turns_on_the_spot() => {
                format!("there is no room to turn at min_turning_radius ({least} m)")
            }
            (Violation::Gap | Violation::MissesHeading, Some(_)) => {
                "the body does not fit: it has no room to turn".to_owned()
            }
            (Violation::Gap | Violation::MissesHeading, None) => "there is no room to turn".to_owned(),
            (Violation::Blocked, _) if stroke.is_some_and(|stroke| stroke.kind == PieceKind::Dock) => {
                "the way at the dock meets a blocked cell".to_owned()
            }
            (violation, _) => format!("the best route that was found {violation}"),
        };
        (cause, fault.place)
    }

    /// What touches first along a stroke, as the end of a sentence, and where.
    fn contact(&self, stroke: &Stroke, footprint: &Footprint) -> Option<(String, DVec2)> {
        let touched =
            |until: f64| self.body.room(&Stroke { curve: stroke.curve.part(0.0, until), ..*stroke }, 0.0).err();
        let (mut clear, mut touching, mut cell) = (0.0, 1.0, touched(1.0)?);
        for _ in 0..20 {
            let middle = f64::midpoint(clear, touching);
            match touched(middle) {
                Some(earlier) => (touching, cell) = (middle, earlier),
                None => clear = middle,
            }
        }
        let obstacle = match self.plan.grid.contains(cell) {
            false => "the edge of the map",
            true if self.plan.is_unknown(cell) => "an unknown cell",
            true => "an occupied cell",
        };
        let action = match self.plan.request.options.tracking_error.filter(|&metres| metres > 0.0) {
            Some(metres) => format!("come within tracking_error ({metres} m) of"),
            None => "touch".to_owned(),
        };
        let place = cell.as_dvec2() + 0.5;
        Some((
            format!("its {} would {action} {obstacle}", part_of(footprint, stroke.body_at(touching).locate(place))),
            place,
        ))
    }

    fn advice(&self, pose: usize, place: DVec2) -> String {
        let plan = self.plan;
        let is_at_goal = place.distance(plan.points[plan.goal()]) < plan.robot.reach() + self.body.contact + 1.0;
        let is_guessed = plan.request.options.occupied_threshold.is_none()
            && plan
                .grid
                .cell_holding(place)
                .is_some_and(|cell| (0..OCCUPIED).contains(&plan.grid.at(cell)) && plan.is_occupied(cell));
        let limits = [
            (
                is_at_goal && plan.robot.body.is_some() && !plan.rules.docks_at_goal,
                ", or set dock_at_goal if the goal is a dock",
            ),
            (is_guessed, ", or set occupied_threshold to 100 if that cell's value is a cost"),
            (plan.rules.max_deviation.is_some() && !plan.is_mowing(), ", or raise max_deviation"),
            (!plan.robot.turns_on_the_spot(), ", or lower min_turning_radius"),
            (self.costs.matter && plan.index.has_costs() && !plan.mows_at(pose), ", or raise cost_tolerance"),
        ];
        limits
            .into_iter()
            .filter(|limit| limit.0)
            .fold("Plan with more clearance".to_owned(), |advice, limit| advice + limit.1)
    }
}

/// Names the part of the outline that faces a place, which is given in the body's frame.
fn part_of(footprint: &Footprint, place: DVec2) -> String {
    let (low, high) = footprint.bounds();
    let within = (place - low) / (high - low);
    let third = |share: f64, names: [&'static str; 3]| names[usize::from(share > 0.15) + usize::from(share > 0.85)];
    match (third(within.x, ["rear", "", "front"]), third(within.y, ["right", "", "left"])) {
        ("", "") => "middle".to_owned(),
        (end, "") => end.to_owned(),
        ("", side) => format!("{side} side"),
        (end, side) => format!("{end} {side} corner"),
    }
}
