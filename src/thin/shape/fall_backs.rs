//! Where a robot stood still, its noise soon falls back too far in every direction. No leg goes on past that.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::SECTORS;
use crate::geometry::direction;

/// The second pose falls back too far from the first for any leg in one sector.
#[derive(Clone, Copy)]
struct FallBack {
    /// The waypoint from which it is the first.
    seen_from: usize,
    leader: usize,
    pose: usize,
}

pub struct FallBacks {
    /// The first in each sector. It stands until its leader is passed.
    known: Vec<Option<FallBack>>,
    /// Along the middle of a sector. The extra allows for a leg at its side, and for poses on either side of that leg.
    too_far: f64,
    /// The last pose at each position. A leg between equal positions has no direction to fall back along.
    last_visits: HashMap<[u64; 2], usize>,
}

impl FallBacks {
    pub fn new(points: &[DVec2], tolerance: f64) -> Self {
        Self {
            known: vec![None; SECTORS],
            too_far: tolerance * (1.0 + 2.0 * PI / SECTORS as f64),
            last_visits: points.iter().map(|&point| key(point)).zip(0..).collect(),
        }
    }

    /// The last pose, up to `last`, that a leg from a waypoint might reach.
    pub fn limit(&mut self, points: &[DVec2], from: usize, last: usize) -> usize {
        let mut limit = self.last_visits[&key(points[from])];
        for (sector, known) in self.known.iter_mut().enumerate() {
            if limit >= last {
                break;
            }
            let find = || first_along(points, from, direction(TAU * sector as f64 / SECTORS as f64), self.too_far);
            let fall_back = *known
                .insert(known.filter(|known| (known.seen_from..=known.leader).contains(&from)).unwrap_or_else(find));
            limit = limit.max(fall_back.pose - 1);
        }
        limit.min(last)
    }
}

fn first_along(points: &[DVec2], from: usize, heading: DVec2, too_far: f64) -> FallBack {
    let (mut progress, mut leader) = (f64::MIN, from);
    for (pose, point) in (from..).zip(&points[from..]) {
        let along = point.dot(heading);
        if along >= progress {
            (progress, leader) = (along, pose);
        } else if progress - along > too_far {
            return FallBack { seen_from: from, leader, pose };
        }
    }
    FallBack { seen_from: from, leader: points.len(), pose: points.len() }
}

/// Adding 1 makes equal the positions that are too close for a direction to be worked out.
fn key(point: DVec2) -> [u64; 2] {
    (point + 1.0).to_array().map(f64::to_bits)
}
