//! The least-cost matching, where many of those to be matched may be in one place.
//!
//! This is the Hungarian method by shortest augmenting paths, on places with a supply. Taking each robot of a crowd
//! by itself would make every path run through all of those matched before it.

use std::collections::HashMap;

use crate::map::Cell;

/// The distinct cells of a list, in order, and the indexes that are at each.
pub fn places(cells: &[Cell]) -> (Vec<Cell>, Vec<Vec<usize>>) {
    let (mut numbers, mut places, mut members) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, &cell) in cells.iter().enumerate() {
        let number = *numbers.entry(cell).or_insert(places.len());
        if number == places.len() {
            places.push(cell);
            members.push(Vec::new());
        }
        members[number].push(index);
    }
    (places, members)
}

/// Gives each member of `few` a different member of `many`. `cost` is between a place of each, and not negative.
pub fn matching(few: &[Vec<usize>], many: &[Vec<usize>], cost: impl Fn(usize, usize) -> i64) -> Vec<(usize, usize)> {
    let mut market = Market {
        cost,
        capacities: many.iter().map(Vec::len).collect(),
        holders: vec![Vec::new(); many.len()],
        source_prices: vec![0; few.len()],
        sink_prices: vec![0; many.len()],
    };
    for (source, members) in few.iter().enumerate() {
        let mut left = members.len();
        while left > 0 {
            left -= market.send(source, left);
        }
    }
    let mut waiting: Vec<_> = few.iter().map(|members| members.iter().copied()).collect();
    let mut pairs = Vec::new();
    for (holders, members) in market.holders.iter_mut().zip(many) {
        holders.sort_unstable();
        pairs.extend(holders.iter().filter_map(|&source| waiting[source].next()).zip(members.iter().copied()));
    }
    pairs
}

struct Market<F> {
    cost: F,
    capacities: Vec<usize>,
    /// For each sink, the source of each unit that it holds.
    holders: Vec<Vec<usize>>,
    /// The dual variables. With them taken off, no cost is negative, and those in use are zero.
    source_prices: Vec<i64>,
    sink_prices: Vec<i64>,
}

/// A distance, and the place of the other kind from which it was reached.
type Reached = (i64, usize);

impl<F: Fn(usize, usize) -> i64> Market<F> {
    /// Places at least one of `supply` units, and returns how many.
    fn send(&mut self, start: usize, supply: usize) -> usize {
        let mut sources: Vec<Reached> = vec![(i64::MAX, 0); self.source_prices.len()];
        let mut sinks: Vec<Reached> = vec![(i64::MAX, 0); self.sink_prices.len()];
        let (mut is_done, mut current, mut nearest) = (vec![false; sources.len()], start, (i64::MAX, 0));
        sources[start].0 = 0;
        let bound = loop {
            is_done[current] = true;
            let base = sources[current].0 - self.source_prices[current];
            for (sink, reached) in sinks.iter_mut().enumerate() {
                let distance = base + (self.cost)(current, sink) - self.sink_prices[sink];
                if distance < reached.0 {
                    *reached = (distance, current);
                    nearest = if self.spare(sink) > 0 { nearest.min((distance, sink)) } else { nearest };
                    for &holder in self.holders[sink].iter().filter(|&&holder| !is_done[holder]) {
                        sources[holder] = sources[holder].min((distance, sink));
                    }
                }
            }
            match (0..sources.len()).filter(|&source| !is_done[source]).map(|source| (sources[source].0, source)).min()
            {
                Some((distance, source)) if distance < nearest.0 => current = source,
                other => break other.map_or(i64::MAX, |next| next.0),
            }
        };

        // Paths that move no other unit do not affect each other, so one search serves them all.
        let mut ends = vec![nearest];
        if current == start && supply > 1 {
            let near = (0..sinks.len()).map(|sink| (sinks[sink].0, sink)).filter(|end| end.0 <= bound);
            ends = near.flat_map(|end| std::iter::repeat_n(end, self.spare(end.1))).collect();
            ends.sort_unstable();
            ends.truncate(supply);
        }
        let farthest = ends[ends.len() - 1].0;
        self.source_prices.iter_mut().zip(&sources).for_each(|(price, at)| *price += (farthest - at.0).max(0));
        self.sink_prices.iter_mut().zip(&sinks).for_each(|(price, at)| *price -= (farthest - at.0).max(0));
        for &(_, end) in &ends {
            let mut source = sinks[end].1;
            self.holders[end].push(source);
            while source != start {
                let sink = sources[source].1;
                let unit = self.holders[sink].iter_mut().find(|holder| **holder == source);
                source = sinks[sink].1;
                *unit.expect("a source is reached only through a sink that holds one of its units") = source;
            }
        }
        ends.len()
    }

    fn spare(&self, sink: usize) -> usize {
        self.capacities[sink] - self.holders[sink].len()
    }
}
