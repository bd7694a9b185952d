//! The searches. Nodes are positions in [`Regions::labels`], and every goal given is known to be reachable.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::Connectivity;
use super::regions::Regions;

/// Step lengths as integers, so that equal routes tie exactly. Their ratio is the root of 2 to 12 digits.
pub const SIDE: u64 = 470_832;
const DIAGONAL: u64 = 665_857;

/// Rows and columns moved. Side steps come first, so that 4-connectivity is a prefix.
pub const STEPS: [(isize, isize); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)];

/// With more goals than this, estimating the distance to each costs more than the estimate saves.
const MOST_GOALS_TO_AIM_AT: usize = 64;

/// A search in progress from one start.
pub struct Explorer<'a> {
    regions: &'a Regions,
    connectivity: Connectivity,
    start: usize,
    /// One more than the index of the step by which each node was reached, or 0.
    arrivals: Vec<u8>,
}

impl<'a> Explorer<'a> {
    pub fn new(regions: &'a Regions, connectivity: Connectivity, start: usize) -> Self {
        let mut arrivals = vec![0; regions.labels.len()];
        arrivals[start] = u8::MAX;
        Self { regions, connectivity, start, arrivals }
    }

    /// A*. `goals` is sorted.
    pub fn shortest(&mut self, goals: &[usize]) -> Option<usize> {
        let (regions, connectivity) = (self.regions, self.connectivity);
        let aims = if goals.len() > MOST_GOALS_TO_AIM_AT { &[] } else { goals };
        let aims: Vec<_> = aims.iter().map(|&goal| regions.cell(goal)).collect();
        let estimate = |node| {
            let (row, col) = regions.cell(node);
            let on_open_ground = aims.iter().map(|aim| {
                let (rows, cols) = (row.abs_diff(aim.0) as u64, col.abs_diff(aim.1) as u64);
                let diagonals = if connectivity == Connectivity::Eight { rows.min(cols) } else { 0 };
                (rows + cols - 2 * diagonals) * SIDE + diagonals * DIAGONAL
            });
            on_open_ground.min().unwrap_or(0)
        };
        // Stored plus one, so that untouched memory means "not reached" and is never paged in.
        let mut costs = vec![0; regions.labels.len()];
        costs[self.start] = 1;
        // Among equals the node nearer the goal goes first, which avoids filling open ground.
        let mut queue = BinaryHeap::from([(Reverse(0), 1, self.start)]);
        while let Some((_, cost, node)) = queue.pop() {
            if cost > costs[node] {
                continue;
            }
            if goals.binary_search(&node).is_ok() {
                return Some(node);
            }
            for (step, next) in self.neighbours(node) {
                let cost = cost + length(step);
                if costs[next] == 0 || cost < costs[next] {
                    (costs[next], self.arrivals[next]) = (cost, step + 1);
                    queue.push((Reverse(cost + estimate(next)), cost, next));
                }
            }
        }
        None
    }

    /// Breadth first if `oldest_first`, else depth first, on a stack of its own. `goals` is sorted.
    pub fn unweighted(&mut self, goals: &[usize], oldest_first: bool) -> Option<usize> {
        let mut frontier = VecDeque::from([self.start]);
        while let Some(node) = if oldest_first { frontier.pop_front() } else { frontier.pop_back() } {
            if goals.binary_search(&node).is_ok() {
                return Some(node);
            }
            for (step, next) in self.neighbours(node) {
                if self.arrivals[next] == 0 {
                    self.arrivals[next] = step + 1;
                    frontier.push_back(next);
                }
            }
        }
        None
    }

    /// The shortest distance to each goal, in units of [`SIDE`], or `None` for one in another region.
    ///
    /// This is Dijkstra's search. With only two step lengths, a queue for each stays sorted with no heap.
    pub fn distances(&self, goals: &[usize]) -> Vec<Option<u64>> {
        let labels = &self.regions.labels;
        let mut pending: Vec<_> = goals.iter().copied().filter(|&goal| labels[goal] == labels[self.start]).collect();
        let mut costs = vec![0; labels.len()];
        costs[self.start] = 1;
        let mut queues = [VecDeque::from([(1, self.start)]), VecDeque::new()];
        while let Some(&goal) = pending.last() {
            let [side, diagonal] = queues.each_ref().map(|queue| queue.front().map_or(u64::MAX, |entry| entry.0));
            let Some((cost, node)) = queues[usize::from(diagonal < side)].pop_front() else { break };
            if cost > costs[node] {
                continue;
            }
            for (step, next) in self.neighbours(node) {
                let cost = cost + length(step);
                if costs[next] == 0 || cost < costs[next] {
                    costs[next] = cost;
                    queues[usize::from(step >= 4)].push_back((cost, next));
                }
            }
            if (1..=cost).contains(&costs[goal]) {
                pending.pop();
            }
        }
        goals.iter().map(|&goal| costs[goal].checked_sub(1)).collect()
    }

    /// The cells from the start to a node that a search has returned.
    pub fn route_to(&self, goal: usize) -> Vec<(usize, usize)> {
        let previous = |&node: &usize| {
            let (rows, cols) = STEPS.get(usize::from(self.arrivals[node]) - 1)?;
            Some(node.wrapping_add_signed(-(rows * self.regions.stride as isize + cols)))
        };
        let mut route: Vec<_> =
            std::iter::successors(Some(goal), previous).map(|node| self.regions.cell(node)).collect();
        route.reverse();
        route
    }

    fn neighbours(&self, node: usize) -> impl Iterator<Item = (u8, usize)> + use<'a> {
        let regions = self.regions;
        (0..).zip(self.connectivity.steps()).filter_map(move |(step, &(rows, cols))| {
            let (vertical, sideways) = (rows * regions.stride as isize, cols);
            let is_open = |offset| regions.is_open(node.wrapping_add_signed(offset));
            (is_open(vertical + sideways) && is_open(vertical) && is_open(sideways))
                .then(|| (step, node.wrapping_add_signed(vertical + sideways)))
        })
    }
}

fn length(step: u8) -> u64 {
    if step < 4 { SIDE } else { DIAGONAL }
}
