//! What is known of a cost over a tile.

use crate::algebra::corners::Corners;
use crate::algebra::is_possible;
use crate::optimizer::TIE;

/// A node's or a branch's cost lies between `reference + gain` and `reference`, give or take its error.
/// All parts add up, four lanes at a time.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Estimate {
    pub reference: Corners,
    /// Never above 0.
    pub gain: Corners,
    pub doubts: Doubts,
}

/// The sum of the error terms' sizes, that of the errors which have no term, and the count of costs with no bound.
pub(super) type Doubts = [f64; 4];

impl Estimate {
    #[inline(always)]
    pub fn error(&self) -> f64 {
        self.doubts[0]
    }

    /// It may be impossible somewhere, so the reference is no upper bound.
    #[inline(always)]
    pub fn is_unsure(&self) -> bool {
        self.doubts[2] > 0.0
    }

    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        !is_possible(self.reference[0])
    }
}

/// What one unit of a function adds to an estimate.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Unit {
    pub corners: Corners,
    pub doubts: Doubts,
}

#[inline(always)]
pub(super) fn tolerance(reference: Corners) -> Corners {
    reference.map(|corner| corner.abs() * TIE)
}
