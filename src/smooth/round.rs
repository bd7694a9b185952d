//! Rounds a chain's corners. Each stage costs more than the last, and works only on what is still wrong.

use super::bend::Bend;
use super::candidates::{Corner, fitted, merged};
use super::chain::Chain;
use super::course::Course;
use super::detour::{Effort, detour};
use super::trouble::{self, Flaw};

/// Stations in a trouble that is too long to be worth a search, unless it has a fault.
const LONGEST_BLEMISH: usize = 150;

pub fn round(course: &Course, mut chain: Chain) -> Chain {
    let corners = Corner::of(&chain, |_| true);
    let mut candidates = merged(course, &corners);
    if course.radius > 0.0 {
        candidates.extend(corners.iter().flat_map(|corner| corner.likely(course, course.radius)));
        if course.max_deviation() > 0.0 {
            candidates.extend(fitted(course, &chain.bends));
        }
    }
    chain.improve(course, candidates, true);
    chain.improve(course, shifted(course, &chain, &corners), false);

    let margin = 2.0 * course.radius + 2.0 * course.reach() + 6.0;
    let quick = Effort { steps: if course.reach() > 0.0 { 60 } else { 15 }, grain: 1.0, is_sharp: false };
    let searches = [
        (Flaw::Blemish, 1.0, quick),
        (Flaw::Fault, 1.5, Effort { steps: 150, grain: 0.5, ..quick }),
        (Flaw::Fault, 1.0, Effort { steps: 150, grain: 1.0, is_sharp: true }),
        (Flaw::Fault, 2.0, Effort { steps: 300, grain: 0.4, is_sharp: true }),
    ];
    for (least, scale, effort) in searches {
        if least == Flaw::Fault && !chain.moves.iter().any(|step| course.has_fault(step)) {
            break;
        }
        let troubles = trouble::find(course, &chain, margin * scale);
        let worth = troubles
            .iter()
            .filter(|one| one.flaw == Flaw::Fault || (least < Flaw::Fault && one.stations.len() < LONGEST_BLEMISH));
        chain.improve(course, worth.flat_map(|trouble| detour(course, trouble, effort)).collect(), false);
    }

    for shares in [&[0.8, 0.6, 0.4, 0.2, 0.1][..], &[0.05, 0.1, 0.15]] {
        let sharp = Corner::of(&chain, |curve| course.is_sharp(curve.length, curve.turn));
        chain.improve(course, sharp.iter().flat_map(|corner| corner.narrower(course, shares)).collect(), false);
    }
    chain
}

/// More circles for each corner that is still sharp, and for the first corners round each move that is still wrong.
fn shifted(course: &Course, chain: &Chain, corners: &[Corner]) -> Vec<Bend> {
    let mut is_wanted = vec![false; corners.len()];
    for step in &chain.moves {
        let is_sharp =
            step.marked().find(|(curve, ..)| course.is_sharp(curve.length, curve.turn)).map(|(_, from, to)| (from, to));
        if let Some((from, to)) = course.may_touch(step).then_some((step.from.mark, step.to.mark)).or(is_sharp) {
            let first = corners.partition_point(|corner| corner.at.mark < from).saturating_sub(1);
            let end = corners.len().min(corners.partition_point(|corner| corner.at.mark <= to) + 1);
            is_wanted[first..end].fill(true);
        }
    }
    let pins = Corner::of(chain, |curve| course.is_sharp(curve.length, curve.turn))
        .into_iter()
        .filter(|corner| corner.at.is_pin);
    let wanted =
        corners.iter().zip(is_wanted).filter(|(corner, is_wanted)| *is_wanted && !corner.at.is_pin).map(|pair| *pair.0);
    wanted.chain(pins).flat_map(|corner| corner.shifted(course)).collect()
}
