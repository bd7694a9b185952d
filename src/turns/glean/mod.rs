//! Gleaning: a second look at each turn that has grass standing near it.
//!
//! The first search prices a turn by its own stripes alone. Once the whole route is known, so is the grass that it really
//! leaves. Each turn is then made anew if that is better, with the rest of the route as it is.

mod fixed;
mod patches;
mod stops;
mod sward;
mod tufts;
mod window;

use std::ops::Range;

use super::caution::Caution;
use super::price::Tariff;
use super::probe::Probe;
use super::track::part_of;
use crate::geometry::{PieceKind, Stroke};
use crate::request::{Budget, Plan};
use crate::rule::Checker;
use sward::Sward;
use window::{Change, Window};

/// A turn or a detour is looked at in parts of about this many scales.
const LONGEST_CORE: f64 = 12.0;
/// Scales before such a part, and after it, that may change with it.
const LEAD: f64 = 2.0;

struct Gleaner<'a> {
    checker: &'a Checker<'a>,
    caution: Caution<'a>,
    probe: Probe<'a>,
    tariff: Tariff<'a>,
    sward: Sward,
}

/// This route with its turns made anew where that is better, or `None` if it has no turns that may change. It is still to be proved.
pub fn glean(checker: &Checker, budget: &Budget, route: &[Stroke]) -> Option<Vec<Stroke>> {
    let (plan, tariff) = (checker.plan, Tariff::new(checker.plan));
    let is_free = plan.is_mowing() && plan.robot.turning_radius > 0.0 && plan.rules.max_deviation.is_none();
    let (mut sward, mut route) = (is_free.then(|| Sward::new(plan))??, route.to_vec());
    sward.mow(&route, 1);
    let (mut gleaner, is_fixed) = (
        Gleaner { checker, caution: Caution::new(checker), probe: Probe::new(checker), tariff, sward },
        fixed::strokes(plan, &route, tariff.scale),
    );
    // The strokes before `done` have been moved to the new route, and those before `next` have been looked at.
    let (mut new_route, mut done, mut next) = (Vec::with_capacity(route.len()), 0, 0);
    let is_open = |&number: &usize| !is_fixed[number];
    while let Some(first) = (next..route.len()).filter(is_open).find(|&number| route[number].is_join()) {
        if budget.is_spent() {
            break;
        }
        let joins = (first..route.len()).take_while(|number| is_open(number) && route[*number].is_join());
        next = first + within(&route, joins, LONGEST_CORE * tariff.scale);
        let start = first - within(&route, (done..first).rev().take_while(is_open), LEAD * tariff.scale);
        let end = next + within(&route, (next..route.len()).take_while(is_open), LEAD * tariff.scale);
        let core = first - start..next - start;
        if let Some(mut change) = Window::improve(&mut gleaner, &route[start..end], core) {
            change.strokes = start + change.strokes.start..start + change.strokes.end;
            new_route.extend(&route[done..change.strokes.start]);
            done = apply(plan, &mut gleaner.sward, &change, &mut route, &mut new_route);
            next = next.max(done);
        }
    }
    new_route.extend(&route[done..]);
    Some(new_route)
}

/// How many of some strokes start within a length.
fn within(route: &[Stroke], numbers: impl Iterator<Item = usize>, length: f64) -> usize {
    let starts = numbers.scan(0.0, |gone, number| Some(std::mem::replace(gone, *gone + route[number].curve.length)));
    starts.take_while(|&start| start < length).count()
}

/// Adds a change to the new route, and returns the first stroke of the old one that is still to come.
///
/// What is left of a turn that it cuts into becomes one turn with it, since the strokes of a turn share one stretch.
fn apply(plan: &Plan, sward: &mut Sward, change: &Change, route: &mut [Stroke], new_route: &mut Vec<Stroke>) -> usize {
    let (Range { start, end }, [leaves, joins]) = (change.strokes.clone(), change.fractions);
    let (first, last, known) = (route[start], route[end - 1], new_route.len());
    let [head, tail] = [(first, 0.0, leaves), (last, joins, 1.0)]
        .map(|(stroke, from, to)| (from < to).then(|| part_of(plan, &stroke, from, to)));
    new_route.extend(head.iter().chain(&change.new).chain(&tail));
    sward.mow(&route[start..end], -1);
    sward.mow(&new_route[known..], 1);

    let is_part_of =
        |turn: Stroke| move |other: &&Stroke| turn.is_join() && other.is_join() && other.shares_stretch(&turn);
    let earlier = new_route[..known].iter().rev().take_while(is_part_of(first)).count();
    let from = known - earlier + usize::from(head.is_some_and(|head| !head.is_join()));
    let later = route[end..].iter().take_while(is_part_of(last)).count();
    new_route.extend(&route[end..end + later]);
    // The rest of a stripe may lead into the next change.
    let rest = new_route.pop_if(|_| tail.is_some_and(|tail| !tail.is_join()));
    let Stroke { kind, stretch, plan_index, .. } = change.new[0];
    new_route[from..].iter_mut().for_each(|stroke| *stroke = Stroke { kind, plan_index, stretch, ..*stroke });
    route[end - 1] = rest.unwrap_or(last);
    end + later - usize::from(rest.is_some())
}

impl Stroke {
    fn is_join(&self) -> bool {
        matches!(self.kind, PieceKind::Turn | PieceKind::Detour)
    }
}
