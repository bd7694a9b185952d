//! A string of bits that can be read and searched a word at a time, from any position.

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

    /// How many bits in a row equal `value`, from `position` upwards; at most `limit`.
    pub fn run_up(&self, position: usize, value: bool, limit: usize) -> usize {
        let flip = if value { u64::MAX } else { 0 };
        run(limit, |done| (self.read(position + done, WORD) ^ flip).trailing_zeros())
    }

    /// How many bits in a row are set, from just below `position` downwards; at most `limit`.
    pub fn run_down(&self, position: usize, limit: usize) -> usize {
        run(limit, |done| {
            let end = position - done;
            (self.load(MARGIN + end / 8 - 7) << (8 - end % 8)).leading_ones()
        })
    }

    fn load(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.0[byte..byte + 8].try_into().expect("the slice is eight bytes long"))
    }
}

fn run(limit: usize, in_next_word: impl Fn(usize) -> u32) -> usize {
    let mut done = 0;
    loop {
        let more = (in_next_word(done) as usize).min(WORD);
        done += more;
        if more < WORD || done >= limit {
            return done.min(limit);
        }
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
