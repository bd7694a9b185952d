//! Angles and directions. Every processor gives the same bits for them, and so the same routes.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};
use std::hint::select_unpredictable;

use glam::DVec2;

const STEPS: usize = 16;

/// The arctangents of the multiples of 1 / `STEPS`, by Euler's series.
const KNOWN: [f64; STEPS + 1] = {
    let (mut angles, mut step) = ([FRAC_PI_4; STEPS + 1], 0);
    while step < STEPS {
        let slope = step as f64 / STEPS as f64;
        let (mut sum, mut term) = (1.0, 60.0);
        while term > 0.0 {
            sum = 1.0 + sum * (2.0 * term * slope * slope) / ((2.0 * term + 1.0) * (1.0 + slope * slope));
            term -= 1.0;
        }
        angles[step] = sum * slope / (1.0 + slope * slope);
        step += 1;
    }
    angles
};

/// The unit vector at an angle.
pub fn direction(angle: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(angle);
    DVec2::new(cosine, sine)
}

/// The angle of a finite vector, from -π to π.
///
/// A search for turns asks this of very many vectors that point any way. `libm` branches on that way, and this does not.
#[inline]
pub fn angle_of(vector: DVec2) -> f64 {
    let (DVec2 { x, y }, is_steep) = (vector.abs(), vector.y.abs() > vector.x.abs());
    let slope = select_unpredictable(is_steep, x, y) / select_unpredictable(is_steep, y, x).max(f64::MIN_POSITIVE);
    let step = ((slope * STEPS as f64 + 0.5) as u8).min(STEPS as u8);
    // The slope of what is left beyond a known angle is so small that five terms of its series are exact.
    let known = f64::from(step) / STEPS as f64;
    let rest = (slope - known) / (1.0 + slope * known);
    let square = rest * rest;
    let series =
        rest - rest * square * (1.0 / 3.0 - square * (1.0 / 5.0 - square * (1.0 / 7.0 - square * (1.0 / 9.0))));
    let angle = KNOWN[usize::from(step)] + series;
    let angle = select_unpredictable(is_steep, FRAC_PI_2 - angle, angle);
    select_unpredictable(vector.x.is_sign_negative(), PI - angle, angle).copysign(vector.y)
}

/// The shorter turn from one direction to another. Left is positive.
#[inline]
pub fn turn_between(from: DVec2, to: DVec2) -> f64 {
    angle_of(DVec2::new(from.dot(to), from.perp_dot(to)))
}

#[test]
fn an_angle_is_the_arctangent_to_its_last_bits_and_exact_along_the_grid() {
    let mut generator = oorandom::Rand64::new(1);
    for _ in 0..100_000 {
        let [x, y] = [(); 2].map(|()| (generator.rand_float() - 0.5) * libm::exp(8.0 * generator.rand_float()));
        let (ours, exact) = (angle_of(DVec2::new(x, y)), libm::atan2(y, x));
        assert!((ours - exact).abs() <= 4.0 * f64::EPSILON * exact.abs(), "{x} {y}: {ours} {exact}");
    }
    for (x, y) in [-1.0, -0.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, -0.0, 0.0, 1.0].map(|y| (x, y))) {
        assert_eq!(angle_of(DVec2::new(x, y)).to_bits(), libm::atan2(y, x).to_bits(), "{x} {y}");
    }
}
