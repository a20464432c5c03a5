//! Works out, for every cell, a cost that belongs to the cell's plan.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::Cells;
use crate::algebra::{BLOCK, Block, Cost, FunctionId, Quantity, Separable, Sheet, is_possible, with_simd};

/// The cells that stay in registers while a cost is added up.
const STRIP: usize = 16;
/// The cells that a thread paints at a time.
const PIECE: usize = 2048;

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

/// A cost, laid out to be evaluated along rows.
pub(super) struct Formula<'s> {
    sheet: &'s Sheet<'s>,
    fixed: f64,
    /// Within a row, these terms are multiples of a few tables. Those of one table stand together.
    separable: Vec<(f64, Separable<'s>)>,
    mixed: Vec<Quantity>,
    /// What a block must hold for the mixed terms.
    functions: Vec<FunctionId>,
}

impl<'s> Formula<'s> {
    pub fn new(cost: &Cost, sheet: &'s Sheet) -> Self {
        let (mut separable, mut mixed) = (Vec::<(f64, Separable)>::new(), Vec::new());
        for &term in &cost.terms {
            match sheet.separate(term.function) {
                Some(own) => {
                    let like = separable.iter().position(|known| is_same_table(known.1.along_x, own.along_x));
                    separable.insert(like.unwrap_or(separable.len()), (term.factor, own));
                }
                None => mixed.push(term),
            }
        }
        let mut marks = vec![false; sheet.algebra.len()];
        let functions = sheet.to_fill(&mixed, &sheet.algebra.all_needed(&mixed), &mut marks);
        Self { sheet, fixed: cost.fixed, separable, mixed, functions }
    }

    /// Sets `out` to its values in `row`, from the column `start` on; NaN where they are infinite.
    #[inline(always)]
    pub fn along(&self, row: usize, start: usize, block: &mut Block, out: &mut [f64]) {
        let (mut fixed, mut tables) = (self.fixed, SmallVec::<(f64, &[f64]), 16>::new());
        for (factor, Separable { along_x, along_y }) in &self.separable {
            let factor = along_y.iter().fold(*factor, |product, table| product * table[row]);
            match (*along_x, tables.last_mut()) {
                (None, _) => fixed += factor,
                (own, Some(last)) if is_same_table(own, Some(last.1)) => last.0 += factor,
                (Some(own), _) => tables.push((factor, own)),
            }
        }
        for (at, out) in out.chunks_mut(BLOCK).enumerate() {
            let columns = start + at * BLOCK..start + at * BLOCK + out.len();
            self.sheet.fill(&self.functions, columns.clone(), row..row + 1, block);
            let mut terms = SmallVec::<(f64, &[f64]), 32>::new();
            tables.iter().for_each(|&(factor, table)| terms.push((factor, &table[columns.clone()])));
            self.mixed.iter().for_each(|term| terms.push((term.factor, block.of(term.function))));
            match out.len() {
                STRIP.. => add_up::<STRIP>(fixed, &terms, out),
                4.. => add_up::<4>(fixed, &terms, out),
                _ => add_up::<1>(fixed, &terms, out),
            }
        }
    }
}

#[inline(always)]
fn is_same_table(a: Option<&[f64]>, b: Option<&[f64]>) -> bool {
    a.map(<[f64]>::as_ptr) == b.map(<[f64]>::as_ptr)
}

/// Works on `N` cells at a time. The last ones overlap those before, so that none is left over.
#[inline(always)]
fn add_up<const N: usize>(fixed: f64, terms: &[(f64, &[f64])], out: &mut [f64]) {
    let length = out.len();
    for start in (0..length.div_ceil(N)).map(|strip| (strip * N).min(length - N)) {
        let mut sums = [fixed; N];
        for &(factor, values) in terms {
            let values = &values[start..start + N];
            for cell in 0..N {
                sums[cell] += factor * values[cell];
            }
        }
        for (out, sum) in out[start..start + N].iter_mut().zip(sums) {
            *out = if is_possible(sum) { sum } else { f64::NAN };
        }
    }
}

/// Each cell's value of the cost at its number; NaN where there is none or it is infinite.
pub(super) fn paint(sheet: &Sheet, numbers: &Cells<u16>, costs: &[Cost]) -> Cells<f64> {
    let formulas: Vec<Formula> = costs.iter().map(|cost| Formula::new(cost, sheet)).collect();
    let width = numbers.width;
    let piece = |block: &mut Block, (at, numbers): (usize, &[u16])| {
        let (mut values, mut done) = ([f64::NAN; PIECE], 0);
        with_simd(
            #[inline(always)]
            || {
                while done < numbers.len() {
                    let (row, column) = ((at * PIECE + done) / width, (at * PIECE + done) % width);
                    let end = numbers.len().min(done + width - column);
                    for (number, run) in runs(&numbers[done..end]) {
                        if let Some(formula) = formulas.get(usize::from(number)) {
                            formula.along(row, column + run.start, block, &mut values[done..][run]);
                        }
                    }
                    done = end;
                }
            },
        );
        values
    };
    // Collecting pieces spares clearing all that memory on one thread first.
    let pieces = numbers.values.par_chunks(PIECE).enumerate().with_min_len(4);
    let mut values = pieces.map_init(|| Block::new(sheet.algebra), piece).collect::<Vec<_>>().into_flattened();
    values.truncate(numbers.values.len());
    Cells { width, values }
}
