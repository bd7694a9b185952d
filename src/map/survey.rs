//! One pass over a map's values, sixteen at a time.

use wide::bytemuck::cast;
use wide::{i8x16, u8x16};

use super::bits::Bits;
use super::thresholds::Blocking;

#[derive(Clone, Copy)]
pub struct Extremes {
    /// The least value above 0.
    pub least_cost: Option<i8>,
    /// At least 0.
    pub highest: i8,
    pub has_unknown: bool,
}

/// A bit for each value that is blocked.
pub fn survey(values: &[i8], blocking: Blocking) -> (Bits, Extremes) {
    // Every processor finds the least and the greatest of unsigned bytes in bulk. Less 1, free and unknown cells are
    // above any cost. With the sign bit flipped, all values are in order.
    let (mut least, mut greatest, mut signs) = (u8x16::splat(u8::MAX), u8x16::splat(0x80), i8x16::ZERO);
    let bits = Bits::from_values(values, #[inline(always)] |values| {
        let bytes: u8x16 = cast(values);
        (least, greatest) = (least.min(bytes - u8x16::splat(1)), greatest.max(bytes ^ u8x16::splat(0x80)));
        signs |= values;
        blocking.blocked_among(values)
    });
    let least_cost = least.to_array().into_iter().min().map(|less| less.wrapping_add(1) as i8).filter(|&cost| cost > 0);
    let highest = (greatest.to_array().into_iter().fold(0, u8::max) ^ 0x80) as i8;
    (bits, Extremes { least_cost, highest, has_unknown: signs.to_bitmask() != 0 })
}

#[test]
fn every_value_is_surveyed_as_it_is_judged_singly() {
    for (value, threshold, allow_unknown) in (-128..=127).flat_map(|v| [(v, 1, true), (v, 50, false), (v, 100, true)]) {
        let (blocking, place) = (Blocking { threshold, allow_unknown }, value as u8 as usize % 100);
        let mut values = [0; 100];
        values[place] = value;
        let (bits, Extremes { least_cost, highest, has_unknown }) = survey(&values, blocking);
        assert!((0..100).all(|other| bits.get(other) == (other == place && blocking.blocks(value))), "{value}");
        assert_eq!((least_cost, highest, has_unknown), ((value > 0).then_some(value), value.max(0), value < 0));
    }
}
