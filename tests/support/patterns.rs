//! Plans whose shape is their purpose. They lie at any angle in the middle of the open field.

use std::f64::consts::TAU;

use super::checker::Point;
use super::field::plan_through;
use super::random::Random;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Stripes,
    Laps,
    SquareSpiral,
    RoundSpiral,
    Ring,
    OutAndBack,
}

impl Pattern {
    pub const ALL: [Self; 6] =
        [Self::Stripes, Self::Laps, Self::SquareSpiral, Self::RoundSpiral, Self::Ring, Self::OutAndBack];

    /// Its corners alone, or with poses between them.
    pub fn plan(self, random: &mut Random) -> Vec<Point> {
        let (corners, (sin, cos)) =
            (self.corners(random), (random.below(2) as f64 * random.between(0.0, TAU)).sin_cos());
        let corners: Vec<_> = corners.iter().map(|(x, y)| (5.0 + x * cos - y * sin, 5.0 + x * sin + y * cos)).collect();
        if random.below(3) == 0 { corners } else { plan_through(&corners) }
    }

    fn corners(self, random: &mut Random) -> Vec<Point> {
        let (spacing, count) = (random.pick(&[0.13, 0.2, 0.35, 0.5]), 2 + random.below(3));
        let (x, y) = (random.between(1.8, 2.8), random.between(1.8, 2.8));
        let inset = |lap: usize| spacing * lap as f64;
        let round = |laps: usize, pitch: f64| {
            let angles = (0..=72 * laps).map(move |step| step as f64 / 72.0);
            angles.map(move |laps| ((x - pitch * laps) * (TAU * laps).cos(), (x - pitch * laps) * (TAU * laps).sin()))
        };
        match self {
            Self::Stripes => {
                let ends = |stripe: usize| {
                    if stripe.is_multiple_of(2) { [-x, x] } else { [x, -x] }
                };
                (0..count + random.below(5)).flat_map(|stripe| ends(stripe).map(|x| (x, inset(stripe) - 2.0))).collect()
            }
            Self::Laps => (0..count - 1)
                .map(|lap| (x - inset(lap), y - inset(lap)))
                .flat_map(|(x, y)| [(-x, -y), (x, -y), (x, y), (-x, y), (-x, -y)])
                .collect(),
            Self::SquareSpiral => (0..count - 1)
                .map(|lap| (x - inset(lap), y - inset(lap)))
                .flat_map(|(x, y)| [(-x - spacing, -y), (x, -y), (x, y), (-x, y)])
                .collect(),
            Self::RoundSpiral => round(count.min(3), spacing).collect(),
            Self::Ring => round(1, 0.0).collect(),
            Self::OutAndBack => {
                let bend = (0.0, random.pick(&[0.0, 0.4, y]));
                vec![(-x, 0.0), bend, (x, 0.0), bend, (-x, 0.0)]
            }
        }
    }
}
