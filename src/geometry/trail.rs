//! A path's cells under nested bounding boxes, for passing over many poses with one test.

use std::borrow::Cow;
use std::cell::OnceCell;

use glam::{BVec4A, IVec2, IVec4, Mat4, Vec4};

use super::Block;

/// Each box holds 2^`SPLIT` of the level below, and they are tested together. The lowest level is the cells.
const SPLIT: usize = 4;
const FAN: usize = 1 << SPLIT;
/// Enough for the longest plan, with a pose in every cell.
const LEVELS: usize = 6;

/// One coordinate of each of the boxes in a node. They are floats because every processor can multiply four
/// of those at once.
type Row = [Vec4; FAN / 4];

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
    /// The most that rounding can change a product with a vector of length 1.
    rounding: f32,
}

struct Tree {
    /// The cells' x and y.
    leaves: Vec<[Row; 2]>,
    /// The boxes' least x, least y, greatest x and greatest y.
    nodes: Vec<[Row; 4]>,
    /// Where each level begins in `nodes`.
    starts: [usize; LEVELS],
}

impl Tree {
    #[inline(never)]
    fn new(cells: &[IVec2]) -> Self {
        let (whole, rest) = cells.as_chunks();
        let mut leaves = Vec::with_capacity(whole.len() + 1);
        leaves.extend(whole.iter().map(leaf));
        let mut padded = [IVec2::ZERO; FAN];
        padded[..rest.len()].copy_from_slice(rest);
        leaves.push(leaf(&padded));

        // A search starts in a leaf and only goes back from there, so no level's last node needs a box.
        let mut nodes: Vec<_> =
            leaves[..whole.len()].chunks(FAN).map(|group| node(group.iter().map(|[x, y]| [x, y, x, y]))).collect();
        let mut starts = [0; LEVELS];
        for level in 2..LEVELS {
            starts[level] = nodes.len();
            let below = starts[level - 1]..nodes.len().saturating_sub(1);
            for first in below.clone().step_by(FAN) {
                nodes.push(node(nodes[first..below.end.min(first + FAN)].iter().map(<[Row; 4]>::each_ref)));
            }
        }
        Self { leaves, nodes, starts }
    }
}

impl<'a> Trail<'a> {
    /// `size` is that of the grid.
    pub fn new(cells: impl Into<Cow<'a, [IVec2]>>, size: IVec2) -> Self {
        Self { cells: cells.into(), tree: OnceCell::new(), rounding: size.max_element() as f32 * 8.0 * f32::EPSILON }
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
        let [low_x, low_y, high_x, high_y] =
            [block.min.x, block.min.y, block.max.x, block.max.y].map(|bound| Vec4::splat(bound as f32));
        let overlapping = |[least_x, least_y, most_x, most_y]: [&Row; 4]| {
            flags(|n| {
                most_x[n].cmpge(low_x) & least_x[n].cmple(high_x) & most_y[n].cmpge(low_y) & least_y[n].cmple(high_y)
            })
        };
        self.last(first, end, |[x, y]| overlapping([x, y, x, y]), |boxes| overlapping(boxes.each_ref()))
    }

    /// The last pose in `first..end` whose cell is not surely within the wedge.
    #[inline(always)]
    pub fn last_outside(&self, first: usize, end: usize, wedge: &Wedge) -> Option<usize> {
        let [left, right] = wedge.edges.map(|edge| {
            let normal = edge.inwards.as_vec2();
            // Exact products are whole numbers, so half a unit decides a tie. Rounding must only lose poses.
            let margin = normal.abs().element_sum() * self.rounding + 0.5 - f32::from(edge.is_included);
            HalfPlane {
                normal: [Vec4::splat(normal.x), Vec4::splat(normal.y)],
                least: Vec4::splat(normal.dot(wedge.eye.as_vec2()) + margin),
                worst_sides: [2 * usize::from(edge.inwards.x < 0), 1 + 2 * usize::from(edge.inwards.y < 0)],
            }
        });
        self.last(
            first,
            end,
            |[x, y]| flags(|n| left.excludes(x[n], y[n]) | right.excludes(x[n], y[n])),
            |boxes| flags(|n| left.cuts(boxes, n) | right.cuts(boxes, n)),
        )
    }

    /// The tests give a bit for each cell that is looked for, and for each box that may hold one.
    #[inline(always)]
    fn last(
        &self,
        first: usize,
        mut end: usize,
        test_leaf: impl Fn(&[Row; 2]) -> u32,
        test_node: impl Fn(&[Row; 4]) -> u32,
    ) -> Option<usize> {
        let Tree { leaves, nodes, starts } = self.tree.get_or_init(|| Tree::new(&self.cells));
        let mut level = 0;
        while end << (SPLIT * level) > first {
            let (node, place) = ((end - 1) / FAN, (end - 1) % FAN);
            let found = if level == 0 { test_leaf(&leaves[node]) } else { test_node(&nodes[starts[level] + node]) };
            match (found & ((2 << place) - 1)).checked_ilog2().map(|place| node * FAN + place as usize) {
                None => (end, level) = (node, level + 1),
                Some(inner) if level > 0 => (end, level) = ((inner + 1) * FAN, level - 1),
                Some(pose) => return (pose >= first).then_some(pose),
            }
        }
        None
    }
}

#[inline]
fn leaf(cells: &[IVec2; FAN]) -> [Row; 2] {
    let mut rows = [Row::default(); 2];
    for (n, [a, b, c, d]) in cells.as_chunks().0.iter().enumerate() {
        (rows[0][n], rows[1][n]) = (IVec4::new(a.x, b.x, c.x, d.x).as_vec4(), IVec4::new(a.y, b.y, c.y, d.y).as_vec4());
    }
    rows
}

/// The boxes round some nodes of the level below.
#[inline]
fn node<'a>(children: impl Iterator<Item = [&'a Row; 4]>) -> [Row; 4] {
    let least = |&[a, b, c, d]: &Row| a.min(b).min(c.min(d));
    let most = |&[a, b, c, d]: &Row| a.max(b).max(c.max(d));
    let mut sides = [[0.0; FAN]; 4];
    for (place, [low_x, low_y, high_x, high_y]) in (0..FAN).zip(children) {
        let partial = Mat4::from_cols(least(low_x), least(low_y), -most(high_x), -most(high_y)).transpose();
        let bounds = least(&[partial.x_axis, partial.y_axis, partial.z_axis, partial.w_axis]);
        [sides[0][place], sides[1][place], sides[2][place], sides[3][place]] =
            [bounds.x, bounds.y, -bounds.z, -bounds.w];
    }
    sides.map(|side| std::array::from_fn(|n| Vec4::from_slice(&side[4 * n..])))
}

struct HalfPlane {
    normal: [Vec4; 2],
    least: Vec4,
    /// The sides of a box that meet at its corner farthest out.
    worst_sides: [usize; 2],
}

impl HalfPlane {
    #[inline(always)]
    fn excludes(&self, x: Vec4, y: Vec4) -> BVec4A {
        (x * self.normal[0] + y * self.normal[1]).cmplt(self.least)
    }

    #[inline(always)]
    fn cuts(&self, boxes: &[Row; 4], n: usize) -> BVec4A {
        self.excludes(boxes[self.worst_sides[0]][n], boxes[self.worst_sides[1]][n])
    }
}

#[inline(always)]
fn flags(test: impl Fn(usize) -> BVec4A) -> u32 {
    (0..FAN / 4).fold(0, |flags, n| flags | test(n).bitmask() << (4 * n))
}
