//! Blocked cells cut into strips eight cells wide, so that one word holds any 8 x 8 window along a strip.

use wide::bytemuck::cast;
use wide::{i8x16, u16x8};

/// The width of a strip, in cells.
pub const STRIP: i32 = 8;
/// How many cells of one lane are read at once.
pub const WORD: i32 = 32;
/// Times the bits of some columns, this gives those columns of a window.
pub const EVERY_ROW: u64 = u64::MAX / 0xff;
/// Spare bytes at each end, for reads that hang over the edge of the map.
const MARGIN: usize = WORD as usize;

/// "Along" is the axis that is cut into strips, and "across" the other. A byte holds one cell of a strip's length.
#[derive(Clone)]
pub struct Strips {
    bytes: Vec<u8>,
    length: usize,
}

impl Strips {
    pub fn zeros(along: usize, across: usize) -> Self {
        Self { bytes: vec![0; along.div_ceil(STRIP as usize) * across + 2 * MARGIN], length: across }
    }

    /// Overwrites a strip from `across` on. What would go past its end is left out.
    #[inline(always)]
    pub fn store<const N: usize>(&mut self, strip: usize, across: usize, bytes: [u8; N]) {
        let rest = &mut self.bytes[MARGIN + strip * self.length..][across..self.length];
        match rest.first_chunk_mut() {
            Some(whole) => *whole = bytes,
            None => rest.copy_from_slice(&bytes[..rest.len()]),
        }
    }

    /// Takes a cell that is on the map.
    #[inline(always)]
    pub fn get(&self, along: i32, across: i32) -> bool {
        self.read::<1>((along >> STRIP.ilog2()).into(), across.into())[0] >> (along & (STRIP - 1)) & 1 == 1
    }

    /// Bit `8 * row + column` is the cell at `across + row`. Rows beyond the map's edge hold anything.
    #[inline(always)]
    pub fn window(&self, strip: i64, across: i64) -> u64 {
        u64::from_le_bytes(self.read(strip, across))
    }

    /// Bit `row` is the cell at `across + row`, in one column. Rows beyond the map's edge hold anything.
    #[inline(always)]
    pub fn column(&self, along: i32, across: i32) -> u32 {
        let halves: [u16x8; 2] = cast(self.read::<{ WORD as usize }>((along >> STRIP.ilog2()).into(), across.into()));
        // The column's bit becomes each byte's sign.
        let [low, high] = halves.map(|half| cast::<_, i8x16>(half << (!along & (STRIP - 1))).to_bitmask());
        low | high << 16
    }

    /// The windows over some rows of a strip, laid on each other. All the rows are on the map.
    #[inline(always)]
    pub fn blocked(&self, strip: i32, mut across: i32, mut rows: i32) -> u64 {
        let mut blocked = 0;
        while rows > 8 {
            blocked |= self.window(strip.into(), across.into());
            (across, rows) = (across + 8, rows - 8);
        }
        blocked | self.window(strip.into(), across.into()) << (8 * (8 - rows))
    }

    #[inline(always)]
    fn read<const N: usize>(&self, strip: i64, across: i64) -> [u8; N] {
        // A start of 32 bits cannot overflow, which saves a test.
        let start = (MARGIN as i64 + strip * self.length as i64 + across) as u32 as usize;
        self.bytes[start..start + N].try_into().expect("the slice is that long")
    }
}
