//! Functions evaluated over blocks of a grid's cells, in loops that vectorise.

use std::ops::Range;

use smallvec::SmallVec;

use super::corners::greater;
use super::curve::log2_1p;
use super::{Algebra, Curve, Function, FunctionId, Quantity, WALL};

/// The most cells of a block.
pub(crate) const BLOCK: usize = 256;
/// The most values that are worked out beforehand, 128 MB. The later functions are computed for each block.
const MAX_TABULATED: usize = 1 << 24;

/// Runs `work` compiled for the widest SIMD that this processor has. What it calls must be inlined into it.
#[inline(always)]
pub(crate) fn with_simd<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> pulp::WithSimd for Work<F> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: pulp::Simd>(self, _: S) -> T {
            self.0()
        }
    }

    pulp::Arch::new().dispatch(Work(work))
}

enum Tabulated {
    AlongX(Vec<f64>),
    AlongY(Vec<f64>),
    /// It is computed for each block, mostly because it depends on both axes.
    No,
}

/// An algebra on a grid, with the functions of one axis worked out beforehand.
pub(crate) struct Sheet<'s> {
    pub algebra: &'s Algebra,
    pub xs: &'s [f64],
    pub ys: &'s [f64],
    tables: Vec<Tabulated>,
}

/// A function of x times some functions of y.
pub(crate) struct Separable<'s> {
    /// Nothing stands for 1.
    pub along_x: Option<&'s [f64]>,
    pub along_y: SmallVec<&'s [f64], 3>,
}

/// The values of some functions over one block, row after row.
pub(crate) struct Block {
    /// By function, where its values start.
    starts: Vec<u32>,
    values: Vec<f64>,
    cells: usize,
}

impl Block {
    pub fn new(algebra: &Algebra) -> Self {
        Self { starts: vec![0; algebra.len()], values: Vec::new(), cells: 0 }
    }

    #[inline(always)]
    pub fn of(&self, function: FunctionId) -> &[f64] {
        &self.values[self.starts[function as usize] as usize..][..self.cells]
    }

    /// The `strip`-th `N` values of a function. Those past the block's last cell mean nothing.
    #[inline(always)]
    pub fn strip<const N: usize>(&self, function: FunctionId, strip: usize) -> &[f64; N] {
        &self.values.as_chunks::<N>().0[self.starts[function as usize] as usize / N + strip]
    }
}

impl<'s> Sheet<'s> {
    pub fn new(algebra: &'s Algebra, xs: &'s [f64], ys: &'s [f64]) -> Self {
        let mut sheet = Self { algebra, xs, ys, tables: Vec::with_capacity(algebra.len()) };
        let (ones, mut tabulated) = (vec![1.0; xs.len().max(ys.len())], 0);
        for id in 0..algebra.len() as FunctionId {
            let function = algebra.function(id);
            let tabulate = |length: usize, along_x: bool| {
                let argument = |id: FunctionId| match &sheet.tables[id as usize] {
                    _ if id == super::ONE => Some(&ones[..length]),
                    Tabulated::AlongX(values) if along_x => Some(&values[..]),
                    Tabulated::AlongY(values) if !along_x => Some(&values[..]),
                    _ => None,
                };
                let [a, b] = function.arguments().map(argument);
                let (a, b, mut out) = (a?, b?, vec![0.0; length]);
                with_simd(
                    #[inline(always)]
                    || compute(function, a, b, &mut out),
                );
                Some(out)
            };
            let table = match function {
                Function::One => Tabulated::AlongY(vec![1.0; ys.len()]),
                Function::Free(0) => Tabulated::AlongX(xs.to_vec()),
                Function::Free(_) => Tabulated::AlongY(ys.to_vec()),
                _ if tabulated > MAX_TABULATED => Tabulated::No,
                _ => tabulate(xs.len(), true)
                    .map(Tabulated::AlongX)
                    .or_else(|| tabulate(ys.len(), false).map(Tabulated::AlongY))
                    .unwrap_or(Tabulated::No),
            };
            if let Tabulated::AlongX(values) | Tabulated::AlongY(values) = &table {
                tabulated += values.len();
            }
            sheet.tables.push(table);
        }
        sheet
    }

    /// A function as a product of tables, if it is one.
    pub fn separate(&self, function: FunctionId) -> Option<Separable<'_>> {
        match (&self.tables[function as usize], self.algebra.function(function)) {
            (Tabulated::AlongX(values), _) => Some(Separable { along_x: Some(values), along_y: SmallVec::new() }),
            (Tabulated::AlongY(values), _) => Some(Separable { along_x: None, along_y: [&values[..]][..].into() }),
            (Tabulated::No, Function::Product(a, b)) => {
                let (mut a, b) = (self.separate(a)?, self.separate(b)?);
                a.along_y.extend(b.along_y);
                a.along_x.zip(b.along_x).is_none().then(|| Separable { along_x: a.along_x.or(b.along_x), ..a })
            }
            _ => None,
        }
    }

    /// Of the sorted `functions` that `terms` are made of, those that a block must hold.
    #[inline(always)]
    pub fn to_fill(&self, terms: &[Quantity], functions: &[FunctionId], marks: &mut [bool]) -> Vec<FunctionId> {
        terms.iter().for_each(|term| marks[term.function as usize] = true);
        let mut filled = Vec::with_capacity(functions.len());
        for &id in functions.iter().rev() {
            if std::mem::take(&mut marks[id as usize]) {
                filled.push(id);
                if let Tabulated::No = self.tables[id as usize] {
                    self.algebra
                        .function(id)
                        .arguments()
                        .into_iter()
                        .for_each(|argument| marks[argument as usize] = argument != super::ONE);
                }
            }
        }
        filled.reverse();
        filled
    }

    /// Works out `functions`, as [`Self::to_fill`] gives them, for the cells in `columns` and `rows`.
    #[inline(always)]
    pub fn fill(&self, functions: &[FunctionId], columns: Range<usize>, rows: Range<usize>, block: &mut Block) {
        let (width, cells) = (columns.len(), columns.len() * rows.len());
        block.cells = cells;
        // The constant 1 keeps the first place.
        if block.values.len() < (functions.len() + 1) * BLOCK {
            block.values.resize((functions.len() + 1) * BLOCK, 1.0);
        }
        for (at, &id) in functions.iter().enumerate().filter(|(_, id)| **id != super::ONE) {
            let (earlier, later) = block.values.split_at_mut((at + 1) * BLOCK);
            let out = &mut later[..cells];
            block.starts[id as usize] = earlier.len() as u32;
            match &self.tables[id as usize] {
                Tabulated::AlongX(values) => {
                    for row in out.chunks_exact_mut(width) {
                        // A copy of a known length needs no call.
                        match (
                            row.first_chunk_mut::<16>().filter(|_| width == 16),
                            values[columns.start..].first_chunk(),
                        ) {
                            (Some(row), Some(values)) => *row = *values,
                            _ => row.copy_from_slice(&values[columns.clone()]),
                        }
                    }
                }
                Tabulated::AlongY(values) => {
                    for (row, &value) in out.chunks_exact_mut(width).zip(&values[rows.clone()]) {
                        match row.first_chunk_mut::<16>().filter(|_| width == 16) {
                            Some(row) => *row = [value; 16],
                            None => row.fill(value),
                        }
                    }
                }
                Tabulated::No => {
                    let function = self.algebra.function(id);
                    let [a, b] = function
                        .arguments()
                        .map(|argument| &earlier[block.starts[argument as usize] as usize..][..cells]);
                    compute(function, a, b, out);
                }
            }
        }
    }
}

/// Sets `out` to a function's values, given those of its two arguments.
#[inline(always)]
fn compute(function: Function, a: &[f64], b: &[f64], out: &mut [f64]) {
    macro_rules! each {
        (|$a:ident, $b:pat_param| $value:expr) => {
            for (out, (&$a, &$b)) in out.iter_mut().zip(a.iter().zip(b)) {
                *out = $value;
            }
        };
    }
    match function {
        Function::One | Function::Free(_) => out.fill(1.0),
        Function::Product(..) => each!(|a, b| a * b),
        Function::Sum(p, q) => each!(|a, b| p.factor * a + q.factor * b),
        Function::Min(p, q) => each!(|a, b| (p.factor * a).min(q.factor * b)),
        Function::Max(p, q) => each!(|a, b| (p.factor * a).max(q.factor * b)),
        Function::Apply(curve, Quantity { factor, .. }) => match curve {
            Curve::Sqrt => each!(|a, _| greater(0.0, factor * a).sqrt()),
            Curve::Log => each!(|a, _| log2_1p(greater(0.0, factor * a))),
            Curve::NLogN => each!(|a, _| greater(0.0, factor * a) * log2_1p(greater(0.0, factor * a))),
            Curve::Positive => each!(|a, _| greater(0.0, factor * a)),
            Curve::Wall => each!(|a, _| if factor * a <= 0.0 { 0.0 } else { WALL }),
            Curve::Reciprocal | Curve::Exp => each!(|a, _| curve.value(factor * a)),
        },
    }
}
