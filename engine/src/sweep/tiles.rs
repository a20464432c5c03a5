//! The best plan at every cell: tiles are split and narrowed until one plan is left, or few cells.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::leaf::{Leaf, NO_PLAN};
use super::narrow::{Narrower, Program};
use super::{Cells, NO_REGION};
use crate::algebra::{Block, Sheet, Tile, with_simd};
use crate::error::{Error, Result};
use crate::optimizer::choices::Choices;
use crate::optimizer::search::Search;
use crate::optimizer::space::Space;

/// The cells along each side of a tile that is evaluated cell by cell.
const SIDE: usize = 16;
/// The most decisions of all winning plans together. Pricing them takes a few seconds.
const MAX_DECISIONS: usize = 4_000_000;

/// The plans that win somewhere, and which of them wins at each cell.
pub(super) struct Winners {
    pub plans: Vec<Choices>,
    pub cells: Cells<u16>,
}

#[derive(Default)]
struct Found {
    plans: IndexSet<Choices, FxBuildHasher>,
    by_mark: FxHashMap<u64, u16>,
}

impl Found {
    fn number(&mut self, plan: Option<Choices>) -> Result<u16> {
        let Some(plan) = plan else { return Ok(NO_REGION) };
        let most = (MAX_DECISIONS / plan.0.len().max(1)).min(NO_REGION.into());
        match self.plans.insert_full(plan).0 {
            number if number < most => Ok(number as u16),
            _ => Err(Error::too_large(format!(
                "more than {most} plans win somewhere; lower the resolution, narrow the ranges, or pin operators"
            ))),
        }
    }
}

fn lock(found: &Mutex<Found>) -> MutexGuard<'_, Found> {
    found.lock().unwrap_or_else(PoisonError::into_inner)
}

fn winners(found: Mutex<Found>, width: usize, values: Vec<u16>) -> Winners {
    let plans = found.into_inner().unwrap_or_else(PoisonError::into_inner).plans;
    Winners { plans: plans.into_iter().collect(), cells: Cells { width, values } }
}

/// Searches each cell on its own, for the questions whose best plan is not made of best parts.
pub(super) fn cell_by_cell(search: &Search, xs: &[f64], ys: &[f64]) -> Result<Winners> {
    let found = Mutex::default();
    let cell = |cell: usize| {
        let plan = search.best(&[xs[cell % xs.len()], ys[cell / xs.len()]])?;
        lock(&found).number(plan)
    };
    let values = (0..xs.len() * ys.len()).into_par_iter().map(cell).collect::<Result<_>>()?;
    Ok(winners(found, xs.len(), values))
}

pub(super) fn tile_by_tile(space: &Space, sheet: &Sheet) -> Result<Winners> {
    let (width, height) = (sheet.xs.len(), sheet.ys.len());
    let job = (width * height / (8 * rayon::current_num_threads())).max(64 * 64);
    let sweep = Sweep { space, sheet, found: Mutex::default(), job };
    let mut values = vec![0; width * height];
    let whole = Area { columns: 0..width, rows: 0..height };
    let canvas = Canvas { rows: values.chunks_mut(width).collect(), origin: [0, 0] };
    sweep.share_out(&space.program(), whole, canvas)?;
    Ok(winners(sweep.found, width, values))
}

#[derive(Clone)]
struct Area {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Area {
    fn is_leaf(&self) -> bool {
        self.columns.len() <= SIDE && self.rows.len() <= SIDE
    }

    /// Its halves along both axes, of which some may be empty. Those of a large area are made of whole leaves.
    fn quarters(&self) -> [Area; 4] {
        let unit = if self.is_leaf() { 1 } else { SIDE };
        let halves = |range: &Range<usize>| {
            let middle = range.end.min(range.start + range.len().div_ceil(2).next_multiple_of(unit));
            [range.start..middle, middle..range.end]
        };
        let (columns, rows) = (halves(&self.columns), halves(&self.rows));
        [0, 1, 2, 3].map(|quarter| Area { columns: columns[quarter % 2].clone(), rows: rows[quarter / 2].clone() })
    }

    fn cells(&self) -> usize {
        self.columns.len() * self.rows.len()
    }
}

/// The cells that one job may write.
struct Canvas<'c> {
    rows: Vec<&'c mut [u16]>,
    origin: [usize; 2],
}

impl Canvas<'_> {
    /// Splits it like the area whose first quarter is given.
    fn quarters(mut self, first: &Area) -> [Self; 4] {
        let upper = self.rows.split_off(first.rows.len());
        let [(a, b), (c, d)] =
            [self.rows, upper].map(|rows| rows.into_iter().map(|row| row.split_at_mut(first.columns.len())).unzip());
        let ([left, bottom], [right, top]) = (self.origin, [first.columns.end, first.rows.end]);
        [(a, [left, bottom]), (b, [right, bottom]), (c, [left, top]), (d, [right, top])]
            .map(|(rows, origin)| Self { rows, origin })
    }

    fn part(&mut self, area: &Area) -> impl Iterator<Item = &mut [u16]> {
        let (left, width) = (area.columns.start - self.origin[0], area.columns.len());
        self.rows[area.rows.start - self.origin[1]..][..area.rows.len()]
            .iter_mut()
            .map(move |row| &mut row[left..left + width])
    }
}

struct Sweep<'s> {
    space: &'s Space<'s>,
    sheet: &'s Sheet<'s>,
    found: Mutex<Found>,
    /// The most cells that one thread takes on alone.
    job: usize,
}

struct Worker<'s> {
    sweep: &'s Sweep<'s>,
    narrower: Narrower<'s>,
    block: Block,
    leaf: Leaf,
    /// The marks that it has looked up already, to spare the lock.
    by_mark: FxHashMap<u64, u16>,
}

impl Sweep<'_> {
    fn tile(&self, area: &Area) -> Tile {
        let (xs, ys) = (&self.sheet.xs[area.columns.clone()], &self.sheet.ys[area.rows.clone()]);
        [[xs[0], xs[xs.len() - 1]], [ys[0], ys[ys.len() - 1]]]
    }

    /// Narrows the large tiles, and hands their quarters to other threads.
    fn share_out(&self, program: &Program, area: Area, mut canvas: Canvas) -> Result<()> {
        if area.cells() == 0 {
            return Ok(());
        }
        self.space.problem.cancel.check()?;
        let mut narrower = Narrower::new(self.sheet.algebra, self.space.lanes);
        if area.cells() <= self.job {
            let (block, by_mark) = (Block::new(self.sheet.algebra), FxHashMap::default());
            let mut worker = Worker { sweep: self, narrower, block, leaf: Leaf::default(), by_mark };
            return worker.descend(program, &area, &mut canvas);
        }
        // Over the whole grid, next to nothing can be proven, and the other threads would wait for it.
        let is_whole = area.cells() == self.sheet.xs.len() * self.sheet.ys.len();
        let narrowed =
            (!is_whole).then(|| self.space.narrow(&mut narrower, program, self.tile(&area), true)).transpose()?;
        drop(narrower);
        let quarters = area.quarters();
        let canvases = canvas.quarters(&quarters[0]);
        let program = narrowed.as_ref().unwrap_or(program);
        quarters.into_par_iter().zip(canvases).try_for_each(|(area, canvas)| self.share_out(program, area, canvas))
    }
}

impl Worker<'_> {
    fn descend(&mut self, program: &Program, area: &Area, canvas: &mut Canvas) -> Result<()> {
        self.sweep.space.problem.cancel.check()?;
        let program = self.sweep.space.narrow(&mut self.narrower, program, self.sweep.tile(area), area.cells() > 1)?;
        if program.is_settled {
            let mark = match program.graph.branches[..] {
                [] => Some(NO_PLAN),
                [only] => Some(only.mark),
                _ => None,
            };
            let plan = self.plan(
                &program,
                mark,
                area.columns.start + area.columns.len() / 2,
                area.rows.start + area.rows.len() / 2,
            )?;
            canvas.part(area).for_each(|row| row.fill(plan));
            return Ok(());
        }
        if area.is_leaf() && !program.is_open {
            return self.evaluate(&program, area, canvas);
        }
        area.quarters()
            .iter()
            .filter(|quarter| quarter.cells() > 0)
            .try_for_each(|quarter| self.descend(&program, quarter, canvas))
    }

    fn evaluate(&mut self, program: &Program, area: &Area, canvas: &mut Canvas) -> Result<()> {
        let (sheet, width) = (self.sweep.sheet, area.columns.len());
        let mut marks = [0; SIDE * SIDE];
        with_simd(
            #[inline(always)]
            || {
                let functions = sheet.to_fill(&program.graph.terms, &program.functions, &mut self.narrower.marks);
                sheet.fill(&functions, area.columns.clone(), area.rows.clone(), &mut self.block);
                self.leaf.mark(&program.graph, &self.block, area.cells(), self.sweep.space.lanes, &mut marks);
            },
        );
        // One pass for each of the few plans here is quicker than a look-up for each cell.
        const OPEN: u32 = u32::MAX;
        let mut plans = [OPEN; SIDE * SIDE];
        let mut next = Some(0);
        while let Some(cell) = next {
            let mark = marks[cell];
            let plan =
                self.plan(program, Some(mark), area.columns.start + cell % width, area.rows.start + cell / width)?;
            next = with_simd(
                #[inline(always)]
                || {
                    let mut first_open = OPEN;
                    for (at, (number, &own)) in plans.iter_mut().zip(&marks[..area.cells()]).enumerate() {
                        *number = if own == mark { plan.into() } else { *number };
                        first_open = first_open.min(if *number == OPEN { at as u32 } else { OPEN });
                    }
                    (first_open != OPEN).then_some(first_open as usize)
                },
            );
        }
        for (row, plans) in canvas.part(area).zip(plans.chunks(width)) {
            row.iter_mut().zip(plans).for_each(|(cell, &plan)| *cell = plan as u16);
        }
        Ok(())
    }

    /// The number of the plan that wins at one cell, which is remembered under its mark.
    fn plan(&mut self, program: &Program, mark: Option<u64>, column: usize, row: usize) -> Result<u16> {
        if let Some(&known) = mark.and_then(|mark| self.by_mark.get(&mark)) {
            return Ok(known);
        }
        let Sweep { space, sheet, found, .. } = self.sweep;
        let known = mark.and_then(|mark| lock(found).by_mark.get(&mark).copied());
        let number = match known {
            Some(known) => known,
            None if mark == Some(NO_PLAN) => NO_REGION,
            None => {
                let plan = program.winner(space, &[sheet.xs[column], sheet.ys[row]]);
                let mut found = lock(found);
                let number = found.number(plan)?;
                found.by_mark.extend(mark.map(|mark| (mark, number)));
                number
            }
        };
        self.by_mark.extend(mark.map(|mark| (mark, number)));
        Ok(number)
    }
}

impl Program {
    /// The plan that wins at one point of its tile, if any can run.
    pub fn winner(&self, space: &Space, free: &[f64]) -> Option<Choices> {
        let mut values = vec![1.0; self.functions.last().map_or(0, |&last| last as usize + 1)];
        for &id in &self.functions {
            values[id as usize] = space.algebra.function(id).value(free, &values);
        }
        space.problem.plan_from(self.graph.cheapest(&self.graph.own_costs(&values), space.lanes)?)
    }
}
