//! From cells to the outline of each class of cells, in whole numbers and one pass.
//!
//! Each row is cut into runs. The end of a run is an upright edge, which goes on for as long as the next rows have
//! it too, so only corners are stored. Along a grid line, a class's corners pair up into level edges from left to
//! right. The rings that result are to be filled by the even-odd rule.

/// In half cells from the grid's first corner.
pub type Vertex = (i32, i32);

/// Cells compared at once, which the compiler does with vector instructions.
const BLOCK: usize = 16;
const VISITED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Corner {
    x: u16,
    y: u16,
    /// The corner at the other end of its upright edge. That of its level edge is at its own position ^ 1.
    partner: u32,
}

/// An upright edge in the row being read.
#[derive(Clone, Copy)]
struct Edge {
    /// `x << 16 | class`, so that edges sort from left to right.
    key: u32,
    start: u32,
}

pub struct Outlines {
    corners: Vec<Vec<Corner>>,
    size: Vertex,
    ring: Vec<Vertex>,
    smoothed: Vec<Vertex>,
}

impl Outlines {
    /// Traces rows of `width` cells. Values from `classes` up all count as class `classes`.
    pub fn trace(cells: &[u16], width: usize, classes: usize) -> Self {
        let mut corners = vec![Vec::new(); classes + 1];
        let (mut open, mut edges) = (Vec::new(), Vec::new());
        let height = cells.len() / width;
        for (y, row) in cells.chunks_exact(width).enumerate() {
            find_edges(row, classes as u16, &mut edges);
            turn_corners(&open, &mut edges, y as u16, &mut corners);
            std::mem::swap(&mut open, &mut edges);
        }
        turn_corners(&open, &mut [], height as u16, &mut corners);
        Self { corners, size: (2 * width as i32, 2 * height as i32), ring: Vec::new(), smoothed: Vec::new() }
    }

    pub fn is_empty(&self, class: usize) -> bool {
        self.corners[class].is_empty()
    }

    /// Hands over each ring of a class, once. With `smooth`, stairs become slopes that stay within half a cell.
    pub fn rings(&mut self, class: usize, smooth: bool, mut visit: impl FnMut(&[Vertex])) {
        let mut corners = std::mem::take(&mut self.corners[class]);
        for first in (0..corners.len()).step_by(2) {
            self.ring.clear();
            let mut at = first;
            while corners[at].partner != VISITED {
                let (from, to) = (corners[at], corners[at ^ 1]);
                self.ring.extend([from, to].map(|corner| (2 * i32::from(corner.x), 2 * i32::from(corner.y))));
                (corners[at].partner, corners[at ^ 1].partner) = (VISITED, VISITED);
                at = to.partner as usize;
            }
            match (self.ring.is_empty(), smooth) {
                (true, _) => {}
                (false, false) => visit(&self.ring),
                (false, true) => visit(self.smooth()),
            }
        }
    }

    /// Replaces each step of one cell by its middle. The regions on both sides find the same steps.
    fn smooth(&mut self) -> &[Vertex] {
        let (count, size) = (self.ring.len(), self.size);
        self.ring.extend_from_within(..4);
        let is_inside = |(x, y): Vertex| x > 0 && y > 0 && x < size.0 && y < size.1;
        let is_step = |four: &[Vertex]| {
            let travel = |edge: usize| four[edge + 1].0 - four[edge].0 + four[edge + 1].1 - four[edge].1;
            travel(1).abs() == 2 && (travel(0) > 0) == (travel(2) > 0) && is_inside(four[1]) && is_inside(four[2])
        };
        self.smoothed.clear();
        let mut after_step = is_step(&self.ring[count - 1..count + 3]);
        for four in self.ring.windows(4).take(count) {
            let at_step = is_step(four);
            if at_step {
                self.smoothed.push(((four[1].0 + four[2].0) / 2, (four[1].1 + four[2].1) / 2));
            } else if !after_step {
                self.smoothed.push(four[1]);
            }
            after_step = at_step;
        }
        &self.smoothed
    }
}

fn find_edges(row: &[u16], last_class: u16, edges: &mut Vec<Edge>) {
    edges.clear();
    let edge = |x: usize, value: u16| Edge { key: (x as u32) << 16 | u32::from(value.min(last_class)), start: 0 };
    edges.push(edge(0, row[0]));
    let mut compare = |x: usize| {
        let (left, right) = (row[x - 1].min(last_class), row[x].min(last_class));
        if left != right {
            edges.extend([edge(x, left.min(right)), edge(x, left.max(right))]);
        }
    };
    let ((lefts, _), (rights, _)) = (row.as_chunks::<BLOCK>(), row[1..].as_chunks::<BLOCK>());
    for (block, (left, right)) in lefts.iter().zip(rights).enumerate() {
        if left != right {
            // A bit for each change, because a branch for each cell is mispredicted.
            let mut changes = (0..BLOCK).fold(0_u16, |changes, at| changes | u16::from(left[at] != right[at]) << at);
            while changes != 0 {
                compare(block * BLOCK + 1 + changes.trailing_zeros() as usize);
                changes &= changes - 1;
            }
        }
    }
    (rights.len() * BLOCK + 1..row.len()).for_each(compare);
    edges.push(edge(row.len(), row[row.len() - 1]));
}

/// Makes a corner wherever an edge of the row before ends, or one of this row starts.
fn turn_corners(before: &[Edge], edges: &mut [Edge], y: u16, corners: &mut [Vec<Corner>]) {
    let (mut old, mut new) = (0, 0);
    while old < before.len() || new < edges.len() {
        let key = |edge: Option<&Edge>| edge.map_or(u32::MAX, |edge| edge.key);
        let (old_key, new_key) = (key(before.get(old)), key(edges.get(new)));
        if old_key == new_key {
            edges[new].start = before[old].start;
            (old, new) = (old + 1, new + 1);
            continue;
        }
        let key = old_key.min(new_key);
        let own = &mut corners[(key & 0xffff) as usize];
        let (position, mut partner) = (own.len() as u32, 0);
        if old_key < new_key {
            partner = before[old].start;
            own[partner as usize].partner = position;
            old += 1;
        } else {
            edges[new].start = position;
            new += 1;
        }
        own.push(Corner { x: (key >> 16) as u16, y, partner });
    }
}
