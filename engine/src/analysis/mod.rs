//! Questions beyond the best plan.

mod answering;
mod balance;
mod break_even;
mod check;
mod curves;
mod growth;
mod mixture;
mod pareto;
mod results;
mod robust;
mod sensitivity;

pub use answering::{MAX_ALTERNATIVES, ask};
pub use balance::{Workload, balance};
pub use results::{
    Balance, Check, DEFAULT_TOLERATED_REGRET, PlanShare, Robust, RobustPlan, RobustRequest, Split, Verdict,
};

/// How much more `cost` is than `least`: 0.1 is 10%. Nothing, if only `least` is 0.
pub(crate) fn excess(cost: f64, least: f64) -> Option<f64> {
    Some(if cost == least { 0.0 } else { cost / least - 1.0 }).filter(|excess| excess.is_finite())
}
