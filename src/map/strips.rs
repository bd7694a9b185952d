//! Blocked cells cut into strips eight cells wide, so that one word holds any 8 x 8 window along a strip.

/// The width of a strip, in cells.
pub const STRIP: i32 = 8;
/// Spare bytes at each end, for windows that hang over the edge of the map.
const MARGIN: usize = 24;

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

    /// Stores rows of bits that begin at `along`, the edge of a strip, and are `width` bits wide.
    pub fn fill(&mut self, along: usize, across: usize, width: usize, rows: &[u64]) {
        for strip in 0..width.div_ceil(STRIP as usize) {
            let start = MARGIN + (along / STRIP as usize + strip) * self.length + across;
            for (byte, row) in self.bytes[start..].iter_mut().zip(rows) {
                *byte = (row >> (8 * strip)) as u8;
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, along: i32, across: i32) -> bool {
        let (along, across) = (along as u32 as usize, across as u32 as usize);
        self.bytes[MARGIN + along / STRIP as usize * self.length + across] >> (along % STRIP as usize) & 1 == 1
    }

    pub fn set(&mut self, along: i32, across: i32, value: bool) {
        let byte = &mut self.bytes[MARGIN + (along / STRIP) as usize * self.length + across as usize];
        *byte = *byte & !(1 << (along % STRIP)) | u8::from(value) << (along % STRIP);
    }

    /// Whether no cell is blocked in some rows of a strip, all of which are on the map.
    #[inline(always)]
    pub fn is_clear(&self, strip: i32, mut across: i32, mut rows: i32) -> bool {
        let mut blocked = 0;
        while rows > 8 {
            blocked |= self.window(strip.into(), across.into());
            (across, rows) = (across + 8, rows - 8);
        }
        blocked | self.window(strip.into(), across.into()) << (8 * (8 - rows)) == 0
    }

    /// Bit `8 * row + column` is the cell at `across + row`. Rows beyond the map's edge hold anything.
    #[inline]
    pub fn window(&self, strip: i64, across: i64) -> u64 {
        let start = (MARGIN as i64 + strip * self.length as i64 + across) as u32 as usize;
        u64::from_le_bytes(self.bytes[start..start + 8].try_into().expect("the slice is eight bytes long"))
    }
}
