//! Rules out the legs that cannot pass the shape test, in one pass along the plan.

use glam::DVec2;

/// Poses in a row that go no farther than an earlier one, before the plan is taken to linger.
const PATIENCE: usize = 100;

#[derive(Default)]
pub struct Cones {
    from: usize,
    /// For each pose from that waypoint on, whether the quick test left a leg to it possible.
    possible: Vec<bool>,
}

impl Cones {
    /// Looks ahead from a waypoint, and returns the last pose that a leg from it might reach.
    ///
    /// Each pose passed confines the leg to a cone of directions, and to a least length. Once the cones have
    /// no direction in common, or the plan has turned back, no later pose can do. A plan that lingers
    /// makes no cones, so `limit` is then asked how far to look.
    pub fn look_ahead(
        &mut self,
        points: &[DVec2],
        from: usize,
        tolerance: f64,
        mut limit: impl FnMut() -> usize,
    ) -> usize {
        let mut cone = None::<(DVec2, DVec2)>;
        let (mut farthest, mut lingering, mut last) = (0.0_f64, 0, points.len());
        self.from = from;
        self.possible.clear();
        for (pose, &point) in (from..).zip(&points[from..]) {
            let offset = point - points[from];
            let distance = offset.length();
            lingering = if distance < farthest { lingering + 1 } else { 0 };
            if lingering == PATIENCE && last == points.len() {
                last = limit();
            }
            if pose > last || distance < farthest - 2.0 * tolerance {
                break;
            }
            farthest = farthest.max(distance);
            let in_cone =
                cone.is_none_or(|(right, left)| right.perp_dot(offset) >= 0.0 && offset.perp_dot(left) >= 0.0);
            self.possible.push(in_cone && distance >= farthest - tolerance);

            // Using only cones under a right angle wide keeps the comparisons of their sides unambiguous.
            if distance > 1.5 * tolerance {
                let turn = DVec2::new((distance * distance - tolerance * tolerance).sqrt(), tolerance);
                let (new_right, new_left) = (offset.rotate(turn.with_y(-tolerance)), offset.rotate(turn));
                let (right, left) = cone.unwrap_or((new_right, new_left));
                if right.perp_dot(new_left) < 0.0 || new_right.perp_dot(left) < 0.0 {
                    break;
                }
                cone = Some((
                    if right.perp_dot(new_right) > 0.0 { new_right } else { right },
                    if new_left.perp_dot(left) > 0.0 { new_left } else { left },
                ));
            }
        }
        from + self.possible.len() - 1
    }

    /// Whether the last look ahead ruled this leg out.
    pub fn exclude(&self, from: usize, to: usize) -> bool {
        from == self.from && self.possible.get(to - from) == Some(&false)
    }
}
