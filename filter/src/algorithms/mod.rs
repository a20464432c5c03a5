//! The algorithms, each built over a run of slots, and the choice among them.

mod index;
mod tree;

use std::ops::Range;
use std::sync::Arc;

use breakeven_engine::Error;

use crate::order::Ranking;
use crate::table::{Slot, Table};
use crate::values::key::Key;
use crate::{Algorithm, Options};
use index::Index;
pub(crate) use index::Scratch;
use tree::Tree;

/// Up to here, testing every profile is as fast as any look-up.
const MOST_SCANNED: usize = 4;
/// `auto` takes a tree of up to this size for each range, which is about the size of an index.
const SMALL_TREE_BYTES_PER_RANGE: usize = 200;
/// Trees over more dimensions are rarely small, so `auto` does not spend time on trying.
const MOST_SMALL_TREE_DIMENSIONS: usize = 3;

/// An algorithm's structure for a run of slots. It never changes; added profiles get a segment of their own.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub slots: Range<Slot>,
    structure: Structure,
}

#[derive(Clone, Debug)]
enum Structure {
    Scan,
    Tree(Arc<Tree>),
    Index(Index),
}

impl Segment {
    pub(crate) fn build(
        table: &Table,
        slots: Range<Slot>,
        ranking: &Ranking,
        options: &Options,
    ) -> Result<Self, Error> {
        let members = table.matchable(slots.clone());
        let tree = |budget| Tree::build(table, &members, ranking, budget).map(|tree| Structure::Tree(tree.into()));
        let index = || Structure::Index(Index::build(table, &members, ranking, options.intersection));
        // The index finds single values by hashing, which beats the tree's search.
        let has_ranges = || members.iter().flat_map(|&slot| table.ranges(slot)).any(|range| range.low != range.high);
        let structure = match options.algorithm {
            Algorithm::Scan => Structure::Scan,
            Algorithm::Tree => tree(options.memory_budget).ok_or_else(|| tree_too_large(options.memory_budget))?,
            Algorithm::Index => index(),
            Algorithm::Auto if members.len() <= MOST_SCANNED => Structure::Scan,
            Algorithm::Auto if table.attributes.dimensions.len() <= MOST_SMALL_TREE_DIMENSIONS && has_ranges() => {
                let ranges: usize = members.iter().map(|&slot| table.ranges(slot).len()).sum();
                tree((ranges * SMALL_TREE_BYTES_PER_RANGE).min(options.memory_budget)).unwrap_or_else(index)
            }
            Algorithm::Auto => index(),
        };
        Ok(Self { slots, structure })
    }

    /// The same profiles, tested in another order. A tree that would outgrow the budget stays as it is.
    pub(crate) fn reordered(&self, table: &Table, ranking: &Ranking, options: &Options) -> Self {
        match &self.structure {
            Structure::Scan => self.clone(),
            Structure::Tree(_) => {
                Self::build(table, self.slots.clone(), ranking, options).unwrap_or_else(|_| self.clone())
            }
            Structure::Index(index) => {
                Self { slots: self.slots.clone(), structure: Structure::Index(index.reordered(ranking)) }
            }
        }
    }

    /// Roughly the steps that [`Segment::reordered`] takes.
    pub(crate) fn reordering_work(&self) -> usize {
        if let Structure::Tree(tree) = &self.structure { tree.work } else { 0 }
    }

    /// Appends, in rising order, the slots whose ranges the keys pass. Removed ones may be among them.
    #[inline]
    pub(crate) fn find(&self, table: &Table, keys: &[Key], scratch: &mut Scratch, found: &mut Vec<Slot>) {
        match &self.structure {
            Structure::Scan => scan(table, self.slots.clone(), keys, found),
            Structure::Tree(tree) => found.extend_from_slice(tree.find(keys)),
            Structure::Index(index) => index.find(table, keys, scratch, found),
        }
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        match self.structure {
            Structure::Scan => Algorithm::Scan,
            Structure::Tree(_) => Algorithm::Tree,
            Structure::Index(_) => Algorithm::Index,
        }
    }

    pub(crate) fn memory_bytes(&self) -> usize {
        match &self.structure {
            Structure::Scan => 0,
            Structure::Tree(tree) => tree.memory_bytes(),
            Structure::Index(index) => index.memory_bytes(),
        }
    }
}

/// The `scan` algorithm.
#[inline]
pub(crate) fn scan(table: &Table, slots: Range<Slot>, keys: &[Key], found: &mut Vec<Slot>) {
    found.extend(slots.filter(|&slot| table.passes(slot, keys)));
}

pub(crate) fn tree_too_large(budget: usize) -> Error {
    Error::too_large(format!(
        "the tree for these profiles exceeds its memory budget of {} MB; use the algorithm `index`, or raise the budget",
        budget as f64 / 1e6
    ))
}
