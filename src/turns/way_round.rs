//! Where no one turn gets past a flaw: a way round over the grid, for the turns to follow.

use glam::{DVec2, IVec2};
use pathfinding::directed::dijkstra::dijkstra_reach;
use rustc_hash::FxHashMap;

use crate::geometry::Pose;
use crate::rule::Checker;

/// It bounds the search where there is no way.
const MOST_PLACES: usize = 20_000;
/// A place with only room to pass costs this many times more than one with room to turn round.
const TIGHT: f64 = 12.0;
/// The search needs whole numbers. This many make a step.
const STEP: f64 = 100.0;

/// Poses along the cheapest way from a point to one of some goals, each of which has a price for ending there. They
/// are about `scale` apart, and come with the number of that goal.
pub fn way_round(checker: &Checker, from: DVec2, goals: &[(DVec2, f64)], scale: f64) -> Option<(Vec<Pose>, usize)> {
    const PLACES_A_SCALE: usize = 3;

    let (robot, side) = (&checker.plan.robot, scale / PLACES_A_SCALE as f64);
    let index = checker.body.solid().unwrap_or(&checker.plan.index);
    let least = robot.half_width() + checker.body.contact;
    let ample = (robot.reach() + robot.wanted_gap).max(checker.margin.wanted).max(least + side) + side;
    let point = |place: IVec2| from + place.as_dvec2() * side;
    let mut rooms = FxHashMap::default();
    let onwards = |&place: &IVec2| {
        let steps = [0, 1, 2, 3, 5, 6, 7, 8].map(|step| IVec2::new(step % 3 - 1, step / 3 - 1));
        let priced = steps.map(|step| {
            let next = place + step;
            let room = *rooms.entry(next).or_insert_with(|| index.room_at(point(next), ample));
            let shortfall = (ample - room) / (ample - least);
            let price = STEP * step.as_dvec2().length() * (1.0 + TIGHT * shortfall * shortfall);
            (room >= least.max(0.71 * side)).then_some((next, price as u64))
        });
        priced.into_iter().flatten()
    };
    let place_of = |goal: DVec2| ((goal - from) / side).round().as_ivec2();
    let is_open = |&(_, goal): &(usize, &(DVec2, f64))| index.nearest_to(point(place_of(goal.0)), least).is_none();
    let mut goals: FxHashMap<_, _> = goals
        .iter()
        .enumerate()
        .rev()
        .filter(is_open)
        .map(|(number, goal)| (place_of(goal.0), (number, goal.1)))
        .collect();
    let cheapest =
        |goals: &FxHashMap<IVec2, (usize, f64)>| goals.values().map(|goal| goal.1).fold(f64::INFINITY, f64::min);
    let (mut parents, mut best, mut least_extra) =
        (FxHashMap::default(), None::<(f64, IVec2, usize)>, cheapest(&goals));
    for reached in dijkstra_reach(&IVec2::ZERO, onwards).take(MOST_PLACES) {
        let (price, bound) = (reached.total_cost as f64 / STEP * side, best.map_or(f64::MAX, |best| best.0));
        if price + least_extra >= bound {
            break;
        }
        parents.insert(reached.node, reached.parent);
        if let Some((goal, extra)) = goals.remove(&reached.node) {
            best = Some((price + extra, reached.node, goal)).filter(|found| found.0 < bound).or(best);
            least_extra = cheapest(&goals);
        }
    }
    let (_, end, goal) = best?;
    let mut way: Vec<_> = std::iter::successors(Some(end), |place| parents[place]).map(point).collect();
    way.reverse();
    let pose = |around: &[DVec2]| {
        let heading = (around[around.len() - 1] - around[0]).try_normalize()?;
        Some(Pose { point: around[around.len() / 2], heading })
    };
    Some((way.windows(2 * PLACES_A_SCALE + 1).step_by(PLACES_A_SCALE - 1).filter_map(pose).collect(), goal))
}
