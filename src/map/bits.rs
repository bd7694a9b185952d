//! A string of bits that can be read and searched a word at a time, from any position.

use std::hint::select_unpredictable;

use wide::bytemuck::cast;
use wide::i8x16;

/// How many bits of a word read from an arbitrary position are sure to be there.
pub const WORD: usize = 56;
/// Spare bytes at each end, so that a read near an end needs no special case.
const MARGIN: usize = 8;

#[derive(Clone)]
pub struct Bits(Vec<u8>);

impl Bits {
    pub fn zeros(length: usize) -> Self {
        Self(vec![0; length.div_ceil(64) * 8 + 2 * MARGIN])
    }

    /// One bit for each value, and none for a 0. Runs of 0 are passed over, and `flags` gives the bits of the rest.
    #[inline(always)]
    pub fn from_values(values: &[i8], mut flags: impl FnMut(i8x16) -> u32) -> Self {
        let ((whole, rest), mut padded) = (values.as_chunks(), [0; 64]);
        padded[..rest.len()].copy_from_slice(rest);
        let mut word = |values: &[i8; 64]| {
            let parts @ [a, b, c, d]: [i8x16; 4] = cast(*values);
            if a | b | c | d == i8x16::ZERO {
                return [0; 8];
            }
            parts.into_iter().rfold(0, |word, part| word << 16 | u64::from(flags(part))).to_le_bytes()
        };
        let mut words = Vec::with_capacity(whole.len() + 3);
        words.push([0; MARGIN]);
        words.extend(whole.iter().map(&mut word));
        words.extend([word(&padded), [0; MARGIN]]);
        Self(words.into_flattened())
    }

    pub fn get(&self, position: usize) -> bool {
        self.0[MARGIN + position / 8] >> (position % 8) & 1 == 1
    }

    pub fn set(&mut self, position: usize, value: bool) {
        let byte = &mut self.0[MARGIN + position / 8];
        *byte = *byte & !(1 << (position % 8)) | u8::from(value) << (position % 8);
    }

    /// The `count` bits from `position` on, lowest first; at most [`WORD`].
    pub fn read(&self, position: usize, count: usize) -> u64 {
        self.load(MARGIN + position / 8) >> (position % 8) & ((1 << count) - 1)
    }

    /// Sets the bits that are set in `word`, which holds at most [`WORD`].
    pub fn merge(&mut self, position: usize, word: u64) {
        let byte = MARGIN + position / 8;
        let merged = self.load(byte) | word << (position % 8);
        self.0[byte..byte + 8].copy_from_slice(&merged.to_le_bytes());
    }

    /// How many bits in a row are clear, from `position` upwards; at most `limit`.
    #[inline]
    pub fn zeros_from(&self, position: usize, limit: usize) -> usize {
        let mut done = 0;
        loop {
            let more = (self.read(position + done, WORD) | 1 << WORD).trailing_zeros() as usize;
            done += more;
            if more < WORD || done >= limit {
                return done.min(limit);
            }
        }
    }

    /// How many bits in a row are set, next above `position` or next below it. It counts a word at most.
    #[inline(always)]
    pub fn ones_beside(&self, position: usize, is_above: bool) -> i32 {
        // Which way it goes cannot be predicted, so both are worked out.
        let zeros = !self.load(MARGIN + position / 8 - select_unpredictable(is_above, 0, 7));
        let above = (zeros >> 1 >> (position % 8) | 1 << WORD).trailing_zeros();
        let below = (zeros << (8 - position % 8) | 1 << (63 - WORD)).leading_zeros();
        select_unpredictable(is_above, above, below) as i32
    }

    #[inline]
    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.0[byte..byte + 8].try_into().expect("the slice is eight bytes long"))
    }
}

/// Mirrors a 64 x 64 bit matrix in its diagonal, by swapping ever smaller off-diagonal squares.
pub fn transpose(rows: &mut [u64; 64]) {
    fn swap_squares<const SIDE: usize>(rows: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for band in rows.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = band.split_at_mut(SIDE);
            for (a, b) in upper.iter_mut().zip(lower) {
                let difference = (*a >> SIDE ^ *b) & low_halves;
                *a ^= difference << SIDE;
                *b ^= difference;
            }
        }
    }
    swap_squares::<32>(rows);
    swap_squares::<16>(rows);
    swap_squares::<8>(rows);
    swap_squares::<4>(rows);
    swap_squares::<2>(rows);
    swap_squares::<1>(rows);
}
