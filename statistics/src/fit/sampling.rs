//! Thins a long series. Past a thousand runs, more of the same size teach nothing, but every rare size does.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::log::{Name, Row};

const MOST_SAMPLES: usize = 1500;
const LEAST_PER_STRATUM: usize = 2;

/// The same number for the rows of one instance.
pub(super) fn instance_number(row: &Row) -> u64 {
    let alone = if row.instance == Name::NONE { row.source } else { 0 };
    fastrand::Rng::with_seed(FxBuildHasher.hash_one((row.file, row.process, row.instance, alone))).u64(..)
}

/// Takes rows given as (position, group, size), and keeps about equally many of each group and doubling of size.
pub(super) fn stratified(rows: &[(u32, u32, f64)]) -> Vec<u32> {
    if rows.len() <= MOST_SAMPLES {
        return rows.iter().map(|row| row.0).collect();
    }
    let mut strata: FxHashMap<(u32, u64), Vec<u32>> = FxHashMap::default();
    for &(position, group, size) in rows {
        let exponent = size.to_bits() >> (f64::MANTISSA_DIGITS - 1);
        strata.entry((group, exponent)).or_default().push(position);
    }
    let total = |each: usize| strata.values().map(|members| members.len().min(each)).sum::<usize>();
    let each = (LEAST_PER_STRATUM..MOST_SAMPLES).take_while(|&each| total(each) <= MOST_SAMPLES).last();
    let choose = |members: Vec<u32>| {
        let mut dice = fastrand::Rng::with_seed(members[0].into());
        dice.choose_multiple(members, each.unwrap_or(LEAST_PER_STRATUM))
    };
    let mut kept: Vec<u32> = strata.into_values().flat_map(choose).collect();
    kept.sort_unstable();
    kept
}
