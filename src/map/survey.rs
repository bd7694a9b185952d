//! Reads a map's values into its index, two tiles at a time.

use wide::bytemuck::cast;
use wide::{i8x16, u8x16, u64x2};

use super::index::Index;
use super::strips::STRIP;
use crate::geometry::Block;

const HEIGHT: usize = STRIP as usize;
const WIDTH: usize = 2 * HEIGHT;

/// What the values so far have been, in each of sixteen columns. Every processor compares unsigned bytes in bulk.
struct Extremes {
    /// Less 1, so that free and unknown cells are above any cost.
    least: u8x16,
    /// With the sign bit flipped, so that all values are in order.
    greatest: u8x16,
    signs: i8x16,
}

impl Index {
    /// Reads the tiles under a block. If they `were_free`, those that still are need no writing.
    pub(super) fn survey(&mut self, values: &[i8], block: Block, were_free: bool) {
        let width = self.size.x as usize;
        let (first, end) = (block.min.x as usize / WIDTH, block.max.x as usize / WIDTH + 1);
        let mut extremes = Extremes { least: u8x16::MAX, greatest: u8x16::splat(0x80), signs: i8x16::ZERO };
        for band in block.min.y as usize / HEIGHT..=block.max.y as usize / HEIGHT {
            let rows = values[band * HEIGHT * width..].chunks(width).take(HEIGHT);
            let whole_end = if rows.len() == HEIGHT { end.min(width / WIDTH) } else { first };
            if whole_end > first {
                let rows: [&[[i8; WIDTH]]; HEIGHT] =
                    std::array::from_fn(|row| &values[(band * HEIGHT + row) * width..].as_chunks().0[..whole_end]);
                for pair in first..whole_end {
                    self.take(rows.map(|row| i8x16::new(row[pair])), (band, pair), were_free, &mut extremes);
                }
            }
            for pair in whole_end.max(first)..end {
                let mut padded = [[0; WIDTH]; HEIGHT];
                for (padded, row) in padded.iter_mut().zip(rows.clone()) {
                    padded.iter_mut().zip(&row[pair * WIDTH..]).for_each(|(padded, &value)| *padded = value);
                }
                self.take(cast(padded), (band, pair), were_free, &mut extremes);
            }
        }
        let Extremes { least, greatest, signs } = extremes;
        self.highest = greatest.to_array().into_iter().fold(self.highest, |most, byte| most.max((byte ^ 0x80) as i8));
        self.lowest = least.to_array().into_iter().fold(self.lowest, |lowest, less| lowest.min(less.saturating_add(1)));
        self.has_unknown |= signs.to_bitmask() != 0;
    }

    #[inline(always)]
    fn take(&mut self, rows: [i8x16; HEIGHT], (band, pair): (usize, usize), were_free: bool, extremes: &mut Extremes) {
        let any = rows.into_iter().fold(i8x16::ZERO, |any, row| any | row);
        if were_free && any == i8x16::ZERO {
            return;
        }
        let (mut columns, mut greatest) = (i8x16::ZERO, u8x16::ZERO);
        for row in rows.into_iter().rev() {
            // A blocked cell is -1.
            columns = columns + columns - self.blocking.blocked_among(row);
            extremes.least = extremes.least.min(cast::<_, u8x16>(row) - u8x16::splat(1));
            greatest = greatest.max(cast::<_, u8x16>(row) ^ u8x16::splat(0x80));
        }
        (extremes.greatest, extremes.signs) = (extremes.greatest.max(greatest), extremes.signs | any);

        self.strips[1].store(band, pair * WIDTH, cast::<_, [u8; WIDTH]>(columns));
        let costs: [u64; 2] = cast(greatest.saturating_sub(u8x16::splat(0x80)));
        let tiles = (2 * pair..).zip(transposed(cast(columns)).to_array().into_iter().zip(costs));
        for (strip, (cells, costs)) in tiles.take(1 + usize::from(pair * WIDTH + HEIGHT < self.size.x as usize)) {
            self.strips[0].store(strip, band * HEIGHT, cells.to_le_bytes());
            self.tiles.set(strip, band, costs != 0);
        }
    }
}

/// Mirrors two 8 x 8 bit matrices in their diagonals, by swapping ever larger off-diagonal squares.
#[inline(always)]
fn transposed(matrices: u64x2) -> u64x2 {
    let squares = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0x0000_0000_f0f0_f0f0_u64)];
    squares.into_iter().fold(matrices, |bits, (distance, mask): (u32, _)| {
        let difference = (bits ^ bits >> distance) & u64x2::splat(mask);
        bits ^ difference ^ difference << distance
    })
}

#[test]
fn the_index_agrees_with_every_value_before_and_after_a_patch() {
    use super::{Blocking, Grid};

    for seed in 0..600 {
        let mut generator = oorandom::Rand32::new(seed);
        let mut below = |end: usize| generator.rand_range(0..end as u32) as usize;
        let (rows, cols, rarity) = (1 + below(40), 1 + below(40), 1 + below(300));
        let blocking = Blocking { threshold: 1 + below(100) as i8, allow_unknown: seed % 2 == 0 };
        let (top, left) = (below(rows), below(cols));
        let (height, width) = (1 + below(rows - top), 1 + below(cols - left));
        let mut values =
            |count| (0..count).map(|_| if below(rarity) == 0 { below(256) as i8 } else { 0 }).collect::<Vec<_>>();
        let mut grid = Grid::new(rows, cols, values(rows * cols)).unwrap();

        let (index, any) =
            (grid.index(blocking), |kind: &dyn Fn(i8) -> bool| grid.values().iter().any(|&value| kind(value)));
        assert_eq!(index.highest, grid.values().iter().copied().fold(0, i8::max), "seed {seed}");
        assert_eq!(index.has_costs(), any(&|value| value > 0 && !blocking.blocks(value)), "seed {seed}");
        assert_eq!(index.has_blocked_unknown(), any(&|value| value < 0 && blocking.blocks(value)), "seed {seed}");
        for _ in 0..2 {
            let index = grid.index(blocking);
            for cell in (Block { min: glam::IVec2::ZERO, max: grid.size() - 1 }).cells() {
                let is_blocked = blocking.blocks(grid.at(cell));
                assert_eq!(
                    [index.is_blocked(cell), index.strips(1).get(cell.y, cell.x)],
                    [is_blocked; 2],
                    "seed {seed}"
                );
                let mut tile = Block::spanning(cell & !7, cell | 7).cells().filter(|&other| grid.contains(other));
                assert_eq!(index.tiles.seen_along(0)(cell), tile.any(|other| grid.at(other) > 0), "seed {seed}");
            }
            grid.patch((top, left), height, width, &values(height * width)).unwrap();
        }
    }
}
