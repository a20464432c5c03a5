//! Works out, for every cell, a cost that belongs to the cell's plan.

use std::ops::Range;

use rayon::prelude::*;

use super::Cells;
use crate::algebra::{BLOCK, Block, Cost, FunctionId, Sheet, is_possible, with_simd};

/// The stretches of equal values in a row.
pub(super) fn runs(row: &[u16]) -> impl Iterator<Item = (u16, Range<usize>)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let value = *row.get(start)?;
        let whole = row[start..].as_chunks::<16>().0.iter().take_while(|&chunk| *chunk == [value; 16]).count();
        let near = start + 16 * whole;
        let end = near + row[near..].iter().take_while(|&&cell| cell == value).count();
        Some((value, std::mem::replace(&mut start, end)..end))
    })
}

/// A cost with the functions that a block must hold for it.
pub(super) struct Formula {
    cost: Cost,
    functions: Vec<FunctionId>,
}

impl Formula {
    pub fn new(cost: Cost, sheet: &Sheet) -> Self {
        let mut marks = vec![false; sheet.algebra.len()];
        Self { functions: sheet.to_fill(&cost.terms, &sheet.algebra.all_needed(&cost.terms), &mut marks), cost }
    }

    /// Sets `out` to its values in `row`, from the column `start` on.
    #[inline(always)]
    pub fn along(&self, sheet: &Sheet, row: usize, start: usize, block: &mut Block, out: &mut [f64]) {
        for (at, out) in out.chunks_mut(BLOCK).enumerate() {
            let start = start + at * BLOCK;
            sheet.fill(&self.functions, start..start + out.len(), row..row + 1, block);
            block.sum(self.cost.fixed, &self.cost.terms, out);
        }
    }
}

/// Each cell's value of the cost at its number; NaN where there is none or it is infinite.
pub(super) fn paint(sheet: &Sheet, numbers: &Cells<u16>, costs: Vec<Cost>) -> Cells<f64> {
    let formulas: Vec<Formula> = costs.into_iter().map(|cost| Formula::new(cost, sheet)).collect();
    let mut values = vec![0.0; numbers.values.len()];
    let rows =
        values.par_chunks_mut(numbers.width).zip(numbers.values.par_chunks(numbers.width)).enumerate().with_min_len(16);
    rows.for_each_init(
        || Block::new(sheet.algebra),
        |block, (row, (out, numbers))| {
            with_simd(
                #[inline(always)]
                || {
                    for (number, run) in runs(numbers) {
                        match formulas.get(usize::from(number)) {
                            Some(formula) => formula.along(sheet, row, run.start, block, &mut out[run]),
                            None => out[run].fill(f64::NAN),
                        }
                    }
                    out.iter_mut().for_each(|value| *value = if is_possible(*value) { *value } else { f64::NAN });
                },
            );
        },
    );
    Cells { width: numbers.width, values }
}
