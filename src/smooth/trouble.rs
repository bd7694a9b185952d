//! The parts of a chain that need a search of their own: its sharp turns, and where its body touches.

use super::chain::Chain;
use super::course::{Course, Move};
use crate::geometry::Pose;
use crate::request::Mark;

/// Cells between stations.
pub const SPACING: f64 = 2.0;

/// A place on a chain.
#[derive(Clone, Copy)]
pub struct Station {
    pub pose: Pose,
    pub mark: Mark,
    /// What is wrong between it and the next.
    flaw: Flaw,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Flaw {
    None,
    /// It is allowed, but not wanted.
    Blemish,
    Fault,
}

/// A stretch of a chain with trouble in its middle, and sound ends.
pub struct Trouble {
    pub stations: Vec<Station>,
    pub flaw: Flaw,
    /// Whether the robot may face any way at its start, and at its end.
    pub is_free: [bool; 2],
}

/// `margin` is how many cells of the chain each stretch takes in, before and after its trouble.
pub fn find(course: &Course, chain: &Chain, margin: f64) -> Vec<Trouble> {
    let (mut troubles, mut first) = (Vec::new(), 0);
    for last in (1..chain.bends.len()).filter(|&bend| chain.bends[bend].is_pin) {
        let moves = &chain.moves[std::mem::replace(&mut first, last)..last];
        if moves
            .iter()
            .any(|step| step.touches() || step.marked().any(|(curve, ..)| course.is_sharp(curve.length, curve.turn)))
        {
            let is_free =
                [moves[0].from.heading.is_none(), last + 1 == chain.bends.len() && chain.bends[last].heading.is_none()];
            troubles.extend(between_pins(&stations(course, moves), (margin / SPACING).ceil() as usize, is_free));
        }
    }
    troubles
}

fn stations(course: &Course, moves: &[Move]) -> Vec<Station> {
    let mut stations = Vec::new();
    for (step, (curve, from, to)) in moves.iter().flat_map(|step| step.marked().map(move |marked| (step, marked))) {
        let (parts, flaw) =
            ((curve.length / SPACING) as usize + 1, if course.has_fault(step) { Flaw::Fault } else { Flaw::Blemish });
        stations.extend(curve.split(parts).enumerate().map(|(number, part)| {
            let touches = step.touches() && course.body_room(&part, (from, to)).is_none();
            let is_flawed = touches || course.is_sharp(curve.length, curve.turn);
            let mark = from + (to - from) * number as f64 / parts as f64;
            Station { pose: part.start, mark, flaw: if is_flawed { flaw } else { Flaw::None } }
        }));
    }
    let end = moves.iter().flat_map(Move::marked).last();
    stations.extend(end.map(|(curve, _, mark)| Station { pose: curve.end, mark, flaw: Flaw::None }));
    stations
}

fn between_pins(stations: &[Station], margin: usize, is_free: [bool; 2]) -> Vec<Trouble> {
    let flawed: Vec<_> = (0..stations.len()).filter(|&station| stations[station].flaw != Flaw::None).collect();
    let groups: Vec<_> = flawed.chunk_by(|a, b| b - a <= margin + margin / 4).collect();
    let trouble = |number: usize| {
        // Two stretches meet halfway, so that both can be mended at once.
        let halfway = |before: &[usize], after: &[usize]| before[before.len() - 1].midpoint(after[0]) + 1;
        let group = groups[number];
        let earliest = number.checked_sub(1).map_or(0, |before| halfway(groups[before], group));
        let latest = groups.get(number + 1).map_or(stations.len() - 1, |after| halfway(group, after) - 1);
        let (first, last) =
            (group[0].saturating_sub(margin).max(earliest), (group[group.len() - 1] + 1 + margin).min(latest));
        Trouble {
            stations: stations[first..=last].to_vec(),
            flaw: if group.iter().any(|&station| stations[station].flaw == Flaw::Fault) {
                Flaw::Fault
            } else {
                Flaw::Blemish
            },
            is_free: [is_free[0] && first == 0, is_free[1] && last + 1 == stations.len()],
        }
    };
    (0..groups.len()).map(trouble).collect()
}
