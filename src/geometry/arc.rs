//! Part of a circle, and its exact distance to points, segments and cells.

use glam::DVec2;

use super::{Block, Segment, direction};

#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub centre: DVec2,
    pub radius: f64,
    ends: [DVec2; 2],
    /// From the centre to the arc's middle.
    middle: DVec2,
    /// The cosine of half the turn.
    spread: f64,
}

impl Arc {
    /// The way that `start` goes as it turns about `centre`, by at most a whole turn.
    pub fn about(centre: DVec2, start: DVec2, turn: f64) -> Self {
        Self::by_halves(centre, start, direction(turn / 2.0))
    }

    /// The same, given the direction at half the turn, which saves its sine where many points turn together.
    pub fn by_halves(centre: DVec2, start: DVec2, half_turn: DVec2) -> Self {
        let middle = half_turn.rotate(start - centre);
        let ends = [start, centre + half_turn.rotate(middle)];
        Self { centre, radius: middle.length(), ends, middle, spread: half_turn.x }
    }

    /// Whether the ray from the centre along `offset`, which is `length` long, meets the arc.
    fn spans(&self, offset: DVec2, length: f64) -> bool {
        offset.dot(self.middle) >= self.spread * self.radius * length
    }

    pub fn distance_to(&self, point: DVec2) -> f64 {
        let offset = point - self.centre;
        let length = offset.length();
        if self.spans(offset, length) {
            (length - self.radius).abs()
        } else {
            point.distance_squared(self.ends[0]).min(point.distance_squared(self.ends[1])).sqrt()
        }
    }

    /// The two come closest at an end of one, where they cross, or on the radius that is square to the segment.
    pub fn distance_to_segment(&self, segment: Segment) -> f64 {
        let from_our_ends = segment.distance_squared_to(self.ends[0]).min(segment.distance_squared_to(self.ends[1]));
        let least = from_our_ends.sqrt().min(self.distance_to(segment.start)).min(self.distance_to(segment.end));
        let length = segment.length();
        if length == 0.0 {
            return least;
        }
        let along = (segment.end - segment.start) / length;
        let to_foot = along.dot(self.centre - segment.start);
        let foot = segment.start + along * to_foot - self.centre;
        let (height, is_on_segment) = (foot.length(), |past_foot: f64| (0.0..=length).contains(&(to_foot + past_foot)));
        if height > self.radius {
            return if is_on_segment(0.0) && self.spans(foot, height) {
                least.min(height - self.radius)
            } else {
                least
            };
        }
        let half_chord = ((self.radius - height) * (self.radius + height)).sqrt();
        let crosses = |past_foot: f64| is_on_segment(past_foot) && self.spans(foot + along * past_foot, self.radius);
        if crosses(half_chord) || crosses(-half_chord) { 0.0 } else { least }
    }

    pub fn distance_to_block(&self, block: Block) -> f64 {
        // A block that is wholly outside the circle, or wholly inside, has one point that is nearest to it.
        let (low, high) = block.corners();
        let nearest = self.centre.max(low).min(high) - self.centre;
        let middle = (low + high) / 2.0 - self.centre;
        let farthest = middle + ((high - low) / 2.0).copysign(middle);
        let (outside, inside) = (nearest.length(), farthest.length());
        if outside > self.radius && self.spans(nearest, outside) {
            return outside - self.radius;
        } else if inside < self.radius && self.spans(farthest, inside) {
            return self.radius - inside;
        }
        let sides = block.sides().into_iter().map(|side| self.distance_to_segment(side));
        sides.fold(block.distance_to(self.ends[0]), f64::min)
    }
}
