//! The first program of a tile.

use std::sync::atomic::Ordering;

use super::narrow::Program;
use crate::algebra::{Tile, WALL};
use crate::error::Result;
use crate::optimizer::graph::MAX_BRANCHES;
use crate::optimizer::scenarios::Corner;
use crate::optimizer::space::Space;

/// Up to this many branches or scenarios, narrowing them all is quicker than choosing among them.
const SMALL: usize = 600_000;
const SMALL_COUNT: usize = 64;
/// The most branches that choosing may look at over all tiles, a few seconds' worth.
const MAX_WORK: usize = 300_000_000;
/// With more scenarios than this left, two halves of the tile are likely to be less work.
const FEW: usize = 2_000_000;

impl Space<'_> {
    /// A program for any tile, unless the scenarios are too many.
    pub(crate) fn program(&self) -> Option<Program> {
        let limit = (SMALL_COUNT * self.steps.branches.len()).clamp(SMALL, MAX_BRANCHES);
        Some(Program::new(self.graph(&self.all_scenarios(limit)?), &self.algebra))
    }

    /// A program with the scenarios that may win in `tile`. Nothing, if it `may_split` and that would be better.
    pub(crate) fn program_in(&self, tile: Tile, may_split: bool) -> Result<Option<Program>> {
        if self.bounding_work.load(Ordering::Relaxed) > MAX_WORK {
            return Err(self.too_many_scenarios());
        }
        let enclosures = self.algebra.enclose_all(tile);
        let corner = |corner: usize| {
            let bounds = self.steps.branches.iter().map(|branch| {
                self.steps.terms_of(branch).iter().fold((branch.fixed, branch.fixed), |(low, high), term| {
                    let term = enclosures[term.function as usize].scaled(term.factor);
                    if term.is_known() {
                        (low + term.corners[corner] - term.radius, high + term.corners[corner] + term.radius)
                    } else {
                        (low, WALL)
                    }
                })
            });
            let (low, high) = bounds.unzip();
            Corner { low, high }
        };
        let corners: Vec<Corner> = (0..if tile[1][0] == tile[1][1] { 2 } else { 4 }).map(corner).collect();
        match self.promising_scenarios(&corners, 0.0, may_split)? {
            Some(scenarios) if !may_split || scenarios.len() * self.steps.branches.len() <= FEW => {
                Ok(Some(Program::new(self.graph(&scenarios), &self.algebra)))
            }
            _ if may_split => Ok(None),
            _ => Err(self.too_many_scenarios()),
        }
    }
}
