//! Gives a diagram's cells to fewer regions, within a guaranteed loss.

use rayon::prelude::*;

use super::NO_REGION;
use super::paint::{Formula, paint};
use super::tiles::Winners;
use crate::algebra::{Block, Sheet, with_simd};
use crate::error::{Error, Result};
use crate::optimizer::Problem;
use crate::question::Objective;

/// The most plans × cells to weigh, which is a few seconds' work and 250 MB.
const MAX_WORK: usize = 2_000_000_000;

impl Problem<'_> {
    /// Covers the cells with few choices at the question's level, greedily (Harish, Darera and Haritsa, 2007), and
    /// gives each cell to the cheapest plan that is kept.
    pub(super) fn reduce(
        &self,
        winners: &mut Winners,
        free: [usize; 2],
        [xs, ys]: [&[f64]; 2],
        loss: f64,
    ) -> Result<()> {
        if winners.plans.len() * winners.cells.values.len() > MAX_WORK {
            let cause = format!(
                "{} plans on {} cells are too many to reduce; lower the resolution",
                winners.plans.len(),
                xs.len() * ys.len()
            );
            return Err(Error::too_large(cause).at("reduce"));
        }
        let (bills, mut algebra) = self.bills(&winners.plans, &free)?;
        let mut costs: Vec<_> = bills.iter().map(|bill| bill.cost(self.objective)).collect();
        let unlimited = costs.clone();
        for (cost, bill) in costs.iter_mut().zip(&bills) {
            if let Some(deadline) = self.deadline_ms {
                let time = bill.cost(Objective::Time).closed(&mut algebra);
                cost.add(algebra.wall(time, crate::algebra::Quantity::constant(deadline * (1.0 + 1e-10))));
            }
        }
        let sheet = Sheet::new(&algebra, xs, ys);
        let best = paint(&sheet, &winners.cells, &unlimited);
        let formulas: Vec<Formula> = costs.iter().map(|cost| Formula::new(cost, &sheet)).collect();
        let mut groups = indexmap::IndexMap::<u64, Vec<usize>>::new();
        winners.plans.iter().enumerate().for_each(|(at, plan)| groups.entry(self.identity(plan)).or_default().push(at));
        groups.sort_by_cached_key(|_, plans| plans.iter().map(|&plan| winners.plans[plan].clone()).min());
        let words = xs.len().div_ceil(64);
        let cover = |plans: &Vec<usize>| -> Result<Vec<u64>> {
            let (mut block, mut costs, mut covered) =
                (Block::new(&algebra), vec![0.0; xs.len()], vec![0; words * ys.len()]);
            for &plan in plans {
                self.cancel.check()?;
                with_simd(
                    #[inline(always)]
                    || {
                        for (row, (best, covered)) in best.rows().zip(covered.chunks_mut(words)).enumerate() {
                            formulas[plan].along(row, 0, &mut block, &mut costs);
                            for (word, (costs, best)) in covered.iter_mut().zip(costs.chunks(64).zip(best.chunks(64))) {
                                let is_near = costs.iter().zip(best).map(|(cost, best)| *cost <= best * (1.0 + loss));
                                *word |= is_near
                                    .enumerate()
                                    .fold(0, |word, (bit, is_near)| word | u64::from(is_near) << bit);
                            }
                        }
                    },
                );
            }
            Ok(covered)
        };
        let groups: Vec<Vec<usize>> = groups.into_values().collect();
        let covers: Vec<Vec<u64>> = groups.par_iter().map(cover).collect::<Result<_>>()?;
        let kept: Vec<usize> =
            few_covers(&covers).into_iter().flat_map(|group| groups[group].iter().copied()).collect();
        let scratch = || (Block::new(&algebra), vec![0.0; xs.len()]);
        winners.cells.values.par_chunks_mut(xs.len()).enumerate().for_each_init(
            scratch,
            |(block, costs), (row, cells)| {
                let mut limits: Vec<f64> = best.values[row * xs.len()..][..xs.len()]
                    .iter()
                    .map(|best| (best * (1.0 + loss)).next_up())
                    .collect();
                with_simd(
                    #[inline(always)]
                    || {
                        for &plan in &kept {
                            formulas[plan].along(row, 0, block, costs);
                            for ((cell, limit), &cost) in cells.iter_mut().zip(&mut limits).zip(&*costs) {
                                (*cell, *limit) = if cost < *limit && *cell != NO_REGION {
                                    (plan as u16, cost)
                                } else {
                                    (*cell, *limit)
                                };
                            }
                        }
                    },
                );
            },
        );
        Ok(())
    }
}

/// The positions of a few sets that cover all that any set covers.
fn few_covers(sets: &[Vec<u64>]) -> Vec<usize> {
    let gain = |set: &[u64], covered: &[u64]| {
        with_simd(
            #[inline(always)]
            || set.iter().zip(covered).map(|(set, covered)| (set & !covered).count_ones()).sum::<u32>(),
        )
    };
    let union = |chosen: &mut dyn Iterator<Item = usize>| {
        let mut covered = vec![0; sets.first().map_or(0, Vec::len)];
        chosen.for_each(|set| covered.iter_mut().zip(&sets[set]).for_each(|(covered, more)| *covered |= more));
        covered
    };
    // A set's gain only falls, so an old gain that still leads is the greatest.
    let mut waiting: std::collections::BinaryHeap<(u32, usize)> = (0..sets.len()).map(|set| (u32::MAX, set)).collect();
    let (mut chosen, mut covered) = (Vec::new(), union(&mut std::iter::empty()));
    while let Some((_, set)) = waiting.pop() {
        match gain(&sets[set], &covered) {
            0 => {}
            fresh if waiting.peek().is_some_and(|next| next.0 > fresh) => waiting.push((fresh, set)),
            _ => {
                covered.iter_mut().zip(&sets[set]).for_each(|(covered, more)| *covered |= more);
                chosen.push(set);
            }
        }
    }
    for set in chosen.clone().into_iter().take(256) {
        if gain(&sets[set], &union(&mut chosen.iter().copied().filter(|&other| other != set))) == 0 {
            chosen.retain(|&other| other != set);
        }
    }
    chosen
}
