//! A string of bits that can be read and searched a word at a time, from any position.

use std::hint::select_unpredictable;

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

    /// One bit for each value.
    pub fn from_values(values: &[i8], is_set: impl Fn(i8) -> bool) -> Self {
        // The product gathers the lowest bit of each of eight bytes in the top byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        const BATCH: usize = 512;

        let mut bits = Self::zeros(values.len());
        for (values, packed) in values.chunks(BATCH).zip(bits.0[MARGIN..].chunks_mut(BATCH / 8)) {
            // Comparing and packing are separate loops so that the compiler vectorises the first.
            let mut flags = [0; BATCH];
            for (flag, &value) in flags.iter_mut().zip(values) {
                *flag = u8::from(is_set(value));
            }
            for (byte, eight) in packed.iter_mut().zip(flags.as_chunks().0) {
                *byte = (u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56) as u8;
            }
        }
        bits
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
