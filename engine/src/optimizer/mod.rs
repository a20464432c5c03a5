//! The plan space, and the search at one point.
//!
//! Whole plans are never listed. Each operator is a variable, each cost a table over the few variables that it
//! depends on, and eliminating the variables one by one leaves a [`graph::Graph`] that shares every partial plan.

pub(crate) mod bill;
mod chain;
pub(crate) mod choices;
mod costing;
mod delivery;
pub(crate) mod diagnosis;
mod elimination;
pub(crate) mod frontier;
mod given;
pub(crate) mod graph;
mod links;
mod offers;
mod priced;
mod problem;

pub(crate) mod search;
mod shapes;
pub(crate) mod space;
pub(crate) mod startups;
mod ties;
mod variables;

pub(crate) use offers::NO_SHEDDING;
pub use problem::Problem;
pub(crate) use shapes::{Guard, LARGEST, ROUNDING, Sizer};

/// A set of systems: bit `i` stands for the model's `i`-th system by name.
pub(crate) type Systems = u64;

/// Costs this close, relative to their size, are a tie.
pub(crate) const TIE: f64 = 1e-12;

pub(crate) fn members(systems: Systems) -> impl Iterator<Item = usize> + Clone {
    let rest = |&rest: &Systems| Some(rest & rest.wrapping_sub(1));
    std::iter::successors(Some(systems), rest).take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Fewer systems come first, then names.
pub(crate) fn tie_order(systems: Systems) -> (u32, Systems) {
    (systems.count_ones(), !systems.reverse_bits())
}

/// Every subset with at most `most` members, or nothing if those are more than `limit`.
pub(crate) fn subsets(of: Systems, most: usize, limit: usize) -> Option<Vec<Systems>> {
    let mut subsets: Vec<Systems> = vec![0];
    for member in members(of) {
        for at in 0..subsets.len() {
            if (subsets[at].count_ones() as usize) < most {
                subsets.push(subsets[at] | 1 << member);
            }
        }
        if subsets.len() > limit {
            return None;
        }
    }
    Some(subsets)
}

pub(crate) fn over_budget(cause: &str, repair: &str) -> crate::Error {
    crate::Error::too_large(format!("the search is too large to do exactly: {cause}; {repair}"))
}
