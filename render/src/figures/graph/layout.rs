//! Places a plan's steps in rows, after Sugiyama, Tagawa and Toda: an edge that skips rows gets a narrow slot in
//! each, so that it never runs through a box.

use breakeven_engine::{Error, Plan, Result};
use indexmap::IndexMap;

const GAP: f64 = 14.0;
const MOST_SLOTS: usize = 50_000;
const ROUNDS: usize = 12;

/// A step, or a place where an edge passes through a row.
#[derive(Clone, Default)]
pub struct Slot {
    pub row: usize,
    /// Its middle.
    pub x: f64,
    width: f64,
    above: Vec<usize>,
    below: Vec<usize>,
}

pub struct Layout {
    /// The plan's steps come first, in order.
    pub slots: Vec<Slot>,
    /// The slots of each edge, from the step that is read to its reader.
    pub edges: Vec<Vec<usize>>,
    pub width: f64,
    /// The slots of each row, from left to right.
    pub rows: Vec<Vec<usize>>,
}

impl Layout {
    pub fn new(plan: &Plan, box_width: f64) -> Result<Self> {
        let positions: IndexMap<&str, usize> = plan.steps.iter().map(|step| step.operator.as_str()).zip(0..).collect();
        let mut links = Vec::new();
        for (reader, step) in plan.steps.iter().enumerate() {
            let inputs = step.inputs.iter().filter_map(|input| positions.get(input.as_str()));
            links.extend(inputs.filter(|&&input| input < reader).map(|&input| (input, reader)));
        }
        let rows = rows(plan.steps.len(), &links);
        if links.iter().map(|&(input, reader)| rows[reader] - rows[input]).sum::<usize>() > MOST_SLOTS {
            return Err(Error::too_large("this plan has too many long edges to be drawn as a graph"));
        }
        let slots = rows.iter().map(|&row| Slot { row, width: box_width, ..Slot::default() }).collect();
        let row_count = rows.iter().max().map_or(0, |last| last + 1);
        let mut layout = Self { slots, edges: Vec::new(), width: 0.0, rows: vec![Vec::new(); row_count] };
        links.into_iter().for_each(|(input, reader)| layout.link(input, reader));
        layout.order();
        layout.place();
        Ok(layout)
    }

    fn link(&mut self, input: usize, reader: usize) {
        let mut edge = vec![input];
        for row in self.slots[input].row + 1..self.slots[reader].row {
            edge.push(self.slots.len());
            self.slots.push(Slot { row, ..Slot::default() });
        }
        edge.push(reader);
        for pair in edge.windows(2) {
            self.slots[pair[0]].below.push(pair[1]);
            self.slots[pair[1]].above.push(pair[0]);
        }
        self.edges.push(edge);
    }

    /// Depth first from the sinks, which draws a tree without crossings and a join's left side on the left.
    fn order(&mut self) {
        let mut waiting: Vec<usize> =
            (0..self.slots.len()).rev().filter(|&slot| self.slots[slot].below.is_empty()).collect();
        let mut is_placed = vec![false; self.slots.len()];
        while let Some(slot) = waiting.pop() {
            if !std::mem::replace(&mut is_placed[slot], true) {
                self.rows[self.slots[slot].row].push(slot);
                waiting.extend(self.slots[slot].above.iter().rev());
            }
        }
    }

    /// Moves slots towards their neighbours, up the rows and down again.
    fn place(&mut self) {
        for _ in 0..ROUNDS {
            (0..self.rows.len()).rev().for_each(|row| self.settle(row, |slot| &slot.below));
            (0..self.rows.len()).for_each(|row| self.settle(row, |slot| &slot.above));
        }
        let left = self.slots.iter().map(|slot| slot.x - slot.width / 2.0).fold(f64::INFINITY, f64::min);
        self.slots.iter_mut().for_each(|slot| slot.x = (slot.x - left).round());
        self.width = self.slots.iter().map(|slot| slot.x + slot.width / 2.0).fold(0.0, f64::max);
    }

    /// Puts a row's slots as near to their neighbours' mean as their order allows, by pooling those that collide.
    fn settle(&mut self, row: usize, neighbours: fn(&Slot) -> &Vec<usize>) {
        let (mut offsets, mut end) = (Vec::new(), 0.0);
        // Each pool has the sum of where its slots want the row to start, and their count.
        let mut pools: Vec<(f64, usize)> = Vec::new();
        for slot in self.rows[row].iter().map(|&slot| &self.slots[slot]) {
            let (near, offset) = (neighbours(slot), end + slot.width / 2.0);
            let wanted = match near.len() {
                0 => slot.x,
                count => near.iter().map(|&other| self.slots[other].x).sum::<f64>() / count as f64,
            };
            let mut pool = (wanted - offset, 1);
            while let Some(last) = pools.pop_if(|last| last.0 / last.1 as f64 > pool.0 / pool.1 as f64) {
                pool = (pool.0 + last.0, pool.1 + last.1);
            }
            pools.push(pool);
            offsets.push(offset);
            end += slot.width + GAP;
        }
        let starts = pools.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f64, count));
        for ((&slot, offset), start) in self.rows[row].iter().zip(offsets).zip(starts) {
            self.slots[slot].x = start + offset;
        }
    }
}

/// Each step's row: below its inputs, and as close above its readers as it can be. `links` are sorted by reader.
fn rows(count: usize, links: &[(usize, usize)]) -> Vec<usize> {
    let mut rows = vec![0; count];
    links.iter().for_each(|&(input, reader)| rows[reader] = rows[reader].max(rows[input] + 1));
    let mut lowest: Vec<Option<usize>> = vec![None; count];
    for &(input, reader) in links.iter().rev() {
        let above_reader = lowest[reader].unwrap_or(rows[reader]) - 1;
        lowest[input] = Some(lowest[input].map_or(above_reader, |lowest| lowest.min(above_reader)));
    }
    lowest.into_iter().zip(rows).map(|(lowest, row)| lowest.unwrap_or(row)).collect()
}
