//! Which open cells are connected. Diagonal steps may not cut corners, so they connect nothing that side
//! steps do not, and one labelling serves both kinds of connectivity.

pub const CLOSED: u32 = 0;

/// A label for every cell, with a closed border so that a search needs no bounds tests.
pub struct Regions {
    pub labels: Vec<u32>,
    /// The distance between rows in `labels`.
    pub stride: usize,
}

impl Regions {
    pub fn new(closed: &[bool], width: usize) -> Self {
        const UNLABELLED: u32 = u32::MAX;
        let stride = width + 2;
        let mut labels = vec![CLOSED; stride * (closed.len() / width + 2)];
        for (labels, closed) in labels.chunks_mut(stride).skip(1).zip(closed.chunks(width)) {
            for (label, &closed) in labels[1..].iter_mut().zip(closed) {
                *label = if closed { CLOSED } else { UNLABELLED };
            }
        }

        let mut frontier = std::collections::VecDeque::new();
        for seed in 0..labels.len() {
            if labels[seed] == UNLABELLED {
                labels[seed] = seed as u32;
                frontier.push_back(seed);
            }
            while let Some(node) = frontier.pop_front() {
                for next in [node - 1, node + 1, node - stride, node + stride] {
                    if labels[next] == UNLABELLED {
                        labels[next] = seed as u32;
                        frontier.push_back(next);
                    }
                }
            }
        }
        Self { labels, stride }
    }

    pub fn node(&self, (row, col): (usize, usize)) -> usize {
        (row + 1) * self.stride + col + 1
    }

    pub fn cell(&self, node: usize) -> (usize, usize) {
        (node / self.stride - 1, node % self.stride - 1)
    }

    pub fn is_open(&self, node: usize) -> bool {
        self.labels[node] != CLOSED
    }
}
