//! A path's cells under nested bounding boxes, for passing over many poses with one test.

use std::borrow::Cow;
use std::cell::OnceCell;

use glam::IVec2;
use wide::bytemuck::{Zeroable, cast, cast_mut};
use wide::{i8x16, i16x8, i32x4};

use super::Block;

/// Each box holds 2^`SPLIT` of the level below, and they are tested together. The lowest level is the cells.
const SPLIT: usize = 4;
const FAN: usize = 1 << SPLIT;
/// Enough for the longest plan, with a pose in every cell.
const LEVELS: usize = 6;
/// Coordinates have this many bits, so that eight are multiplied at once and no sum overflows. On a grid that is
/// longer than that, they lose their lowest bits.
const BITS: u32 = 14;

/// The x and y of each of `FAN` cells, or of the same corner of as many boxes.
type Points = [i16x8; FAN / 4];

/// An angle of at most a half turn.
#[derive(Clone, Copy)]
pub struct Wedge {
    pub eye: IVec2,
    pub edges: [Edge; 2],
}

#[derive(Clone, Copy)]
pub struct Edge {
    /// At right angles to the edge, into the wedge.
    pub inwards: IVec2,
    pub is_included: bool,
}

/// The boxes are made when first needed, which on open ground is never.
pub struct Trail<'a> {
    cells: Cow<'a, [IVec2]>,
    tree: OnceCell<Tree>,
    lost_bits: u32,
}

struct Tree {
    /// The cells, and then each level's boxes. A node of boxes is four entries, one for each corner: the first bit of
    /// its number is set for the greatest x, and the second for the greatest y.
    points: Vec<Points>,
    /// Where each level begins.
    starts: [usize; LEVELS],
}

impl Tree {
    #[inline(never)]
    fn new(cells: &[IVec2], lost_bits: u32) -> Self {
        let leaf = |cells: &[IVec2; FAN]| {
            cast::<_, [[i32x4; 2]; 4]>(*cells)
                .map(|[a, b]| i16x8::from_i32x8_saturate(cast([a >> lost_bits, b >> lost_bits])))
        };
        let ((whole, rest), mut padded) = (cells.as_chunks(), [IVec2::ZERO; FAN]);
        padded[..rest.len()].copy_from_slice(rest);
        let mut points = Vec::with_capacity(whole.len() * 4 / 3 + 2 * LEVELS);
        points.extend(whole.iter().map(leaf));
        points.push(leaf(&padded));

        // A search starts in a leaf and only goes back from there, so no level's last node needs a box.
        let (mut starts, mut children, mut corners) = ([0; LEVELS], whole.len(), 1);
        for level in 1..LEVELS {
            starts[level] = points.len();
            for first in (0..children).step_by(FAN) {
                let below = &points[starts[level - 1] + first * corners..][..FAN.min(children - first) * corners];
                points.extend(node(below.chunks_exact(corners).map(|child| (&child[0], &child[corners - 1]))));
            }
            (children, corners) = (children.saturating_sub(1) / FAN, 4);
        }
        Self { points, starts }
    }
}

/// The corners of the boxes round some nodes, each given by its least points and its greatest.
#[inline]
fn node<'a>(children: impl Iterator<Item = (&'a Points, &'a Points)>) -> [Points; 4] {
    let (mut least, mut most) = (Points::zeroed(), Points::zeroed());
    let pairs = cast_mut::<_, [i32; FAN]>(&mut least).iter_mut().zip(cast_mut::<_, [i32; FAN]>(&mut most));
    for ((least, most), (low, high)) in pairs.zip(children) {
        (*least, *most) = (extreme(low, i16x8::min), extreme(high, i16x8::max));
    }
    let is_x = splat(IVec2::new(-1, 0));
    let mixed = |x: Points, y: Points| std::array::from_fn(|n| x[n] & is_x | y[n] & !is_x);
    [least, mixed(most, least), mixed(least, most), most]
}

/// The x and the y that `pick` prefers, as one word.
#[inline(always)]
fn extreme(&[a, b, c, d]: &Points, pick: impl Fn(i16x8, i16x8) -> i16x8) -> i32 {
    let four = pick(pick(a, b), pick(c, d));
    let [a, b, c, d]: [i32; 4] = cast(four);
    let two = pick(four, cast([c, d, a, b]));
    let [a, b, c, d]: [i32; 4] = cast(two);
    cast::<_, [i32; 4]>(pick(two, cast([b, a, d, c])))[0]
}

#[inline(always)]
fn splat(pair: IVec2) -> i16x8 {
    cast(i32x4::splat(cast([pair.x as i16, pair.y as i16])))
}

/// A bit for each of `FAN` numbers that is negative.
#[inline(always)]
fn negatives(numbers: impl Fn(usize) -> i32x4) -> u32 {
    let half = |n| i16x8::from_i32x8_saturate(cast([numbers(n), numbers(n + 1)]));
    i8x16::from_i16x16_saturate(cast([half(0), half(2)])).to_bitmask()
}

impl<'a> Trail<'a> {
    /// `size` is that of the grid.
    pub fn new(cells: impl Into<Cow<'a, [IVec2]>>, size: IVec2) -> Self {
        let bits = i32::BITS - (size.max_element() - 1).leading_zeros();
        Self { cells: cells.into(), tree: OnceCell::new(), lost_bits: bits.saturating_sub(BITS) }
    }

    /// The poses in `first..end` whose cells are in the block, last first.
    pub fn inside(&self, first: usize, mut end: usize, block: Block) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            while end > first {
                end -= 1;
                if block.contains(self.cells[end]) {
                    return Some(end);
                }
                end = self.last_inside(first, end, block)? + 1;
            }
            None
        })
    }

    /// The last pose in `first..end` whose cell may be in the block.
    pub fn last_inside(&self, first: usize, end: usize, block: Block) -> Option<usize> {
        let bound = |corner: IVec2| {
            let pairs = cast::<_, i32x4>([corner; 2]) >> self.lost_bits;
            i16x8::from_i32x8_saturate(cast([pairs; 2]))
        };
        let (low, high) = (bound(block.min), bound(block.max));
        self.last(first, end, [0, 3], |least, most| {
            !negatives(|n| {
                let gaps: i32x4 = cast(high.saturating_sub(least[n]) | most[n].saturating_sub(low));
                gaps | gaps << 16
            })
        })
    }

    /// The last pose in `first..end` whose cell is not surely within the wedge.
    #[inline(always)]
    pub fn last_outside(&self, first: usize, end: usize, wedge: &Wedge) -> Option<usize> {
        let [left, right] = &wedge.edges;
        let least = |edge: &Edge| {
            let (inwards, eye) = (edge.inwards.as_i64vec2(), wedge.eye.as_i64vec2());
            let least = inwards.dot(eye) + i64::from(!edge.is_included);
            i32x4::splat(if self.lost_bits == 0 { least as i32 } else { self.coarse_least(edge.inwards, least) })
        };
        let farthest_out = |edge: &Edge| usize::from(edge.inwards.x < 0) + 2 * usize::from(edge.inwards.y < 0);
        let (normals, least) = ([splat(left.inwards), splat(right.inwards)], [least(left), least(right)]);
        self.last(first, end, [farthest_out(left), farthest_out(right)], |left, right| {
            negatives(|n| (left[n].dot(normals[0]) - least[0]) | (right[n].dot(normals[1]) - least[1]))
        })
    }

    /// What a cell's product with a normal must reach without its lost bits, to be sure to reach `least` with them.
    #[cold]
    fn coarse_least(&self, inwards: IVec2, least: i64) -> i32 {
        const NEVER: i64 = 1 << (2 * BITS + 2);

        let lost = (1 << self.lost_bits) - 1;
        let least = (least - lost * inwards.min(IVec2::ZERO).as_i64vec2().element_sum() + lost) >> self.lost_bits;
        (if inwards.abs().max_element() <= i16::MAX.into() { least.clamp(-NEVER, NEVER) } else { NEVER }) as i32
    }

    /// The test reads two corners of some boxes, and gives a bit for each box that may hold a cell that is looked for.
    #[inline(always)]
    fn last(
        &self,
        first: usize,
        mut end: usize,
        corners: [usize; 2],
        test: impl Fn(&Points, &Points) -> u32,
    ) -> Option<usize> {
        let Tree { points, starts } = self.tree.get_or_init(|| Tree::new(&self.cells, self.lost_bits));
        let mut level = 0;
        while end << (SPLIT * level) > first {
            let (node, place) = ((end - 1) / FAN, (end - 1) % FAN);
            let found = if level == 0 {
                test(&points[node], &points[node])
            } else {
                let boxes = &points[starts[level] + 4 * node..][..4];
                test(&boxes[corners[0]], &boxes[corners[1]])
            };
            match (found & ((2 << place) - 1)).checked_ilog2().map(|place| node * FAN + place as usize) {
                None => (end, level) = (node, level + 1),
                Some(inner) if level > 0 => (end, level) = ((inner + 1) * FAN, level - 1),
                Some(pose) => return (pose >= first).then_some(pose),
            }
        }
        None
    }
}
