//! Rounds a chain's corners. Each stage costs more than the last, and works only on what is still wrong.

use std::collections::HashSet;

use super::bend::Bend;
use super::candidates::{Corner, merged};
use super::chain::Chain;
use super::course::Course;
use super::hybrid::{Effort, way_through};
use super::trouble::{self, Flaw};

/// Stations in a trouble that is too long to be worth a search, unless it has a fault.
const LONGEST_BLEMISH: usize = 150;

pub fn round(course: &Course, mut chain: Chain) -> Chain {
    let corners = Corner::of(&chain, |_| true);
    let mut candidates = merged(course, &corners);
    if course.radius > 0.0 {
        candidates.extend(corners.iter().flat_map(|corner| corner.likely(course.radius)));
    }
    chain.improve(course, candidates, true);
    chain.improve(course, shifted(course, &chain, &corners), false);

    let margin = 2.0 * course.radius + 2.0 * course.reach() + 6.0;
    let quick = Effort { patience: if course.reach() > 0.0 { 1500 } else { 500 }, grain: 1.0, is_sharp: false };
    let searches = [
        (Flaw::Blemish, 1.0, quick),
        (Flaw::Fault, 1.5, Effort { patience: 3000, grain: 0.5, ..quick }),
        (Flaw::Fault, 1.0, Effort { patience: 3000, grain: 1.0, is_sharp: true }),
        (Flaw::Fault, 2.0, Effort { patience: 6000, grain: 0.4, is_sharp: true }),
    ];
    for (least, scale, effort) in searches {
        if least == Flaw::Fault && !chain.moves.iter().any(|step| course.has_fault(step)) {
            break;
        }
        let troubles = trouble::find(course, &chain, margin * scale);
        let worth = troubles
            .iter()
            .filter(|one| one.flaw == Flaw::Fault || (least < Flaw::Fault && one.stations.len() < LONGEST_BLEMISH));
        // One fault that is left spoils the route, so the harder searches go no further than the first that fails.
        let ways = worth
            .map(|trouble| way_through(course, trouble, effort))
            .take_while(|way| least < Flaw::Fault || !way.is_empty());
        chain.improve(course, ways.flatten().collect(), false);
    }

    if course.radius > 0.0 {
        widen(course, &mut chain);
    }
    chain
}

/// Gives each turn that is still sharp the widest arc that fits: roughly at first, and then in small steps.
fn widen(course: &Course, chain: &mut Chain) {
    let sharp = |chain: &Chain| Corner::of(chain, |curve| course.is_sharp(curve.length, curve.turn));
    let rough = |corner: Corner| {
        corner.wider(course, &[0.8, 0.6, 0.4, 0.2, 0.1]).into_iter().flat_map(move |radius| corner.likely(radius))
    };
    chain.improve(course, sharp(chain).into_iter().flat_map(rough).collect(), false);

    let mut settled = HashSet::new();
    for _ in 0..5 {
        let fine = |corner: Corner| {
            corner.wider(course, &[0.05]).into_iter().flat_map(move |radius| corner.shifted(course, radius))
        };
        let changed =
            sharp(chain).into_iter().filter(|corner| settled.insert([corner.at.mark, corner.radius].map(f64::to_bits)));
        chain.improve(course, changed.flat_map(fine).collect(), false);
    }
}

/// More circles for each corner that is still sharp, and for the first corners round each move that is still wrong.
fn shifted(course: &Course, chain: &Chain, corners: &[Corner]) -> Vec<Bend> {
    let mut is_wanted = vec![false; corners.len()];
    for step in &chain.moves {
        let is_sharp =
            step.marked().find(|(curve, ..)| course.is_sharp(curve.length, curve.turn)).map(|(_, from, to)| (from, to));
        if let Some((from, to)) = step.touches().then_some((step.from.mark, step.to.mark)).or(is_sharp) {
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
    wanted.chain(pins).flat_map(|corner| corner.shifted(course, course.radius)).collect()
}
