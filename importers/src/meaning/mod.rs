//! The Meaning step: from an engine's own operators to the neutral ones (Böhm, Habich, Lehner and Wloka, BTW 2009).

mod cost;
mod group;
mod interpolate;
mod log;
mod rules;

pub use cost::abstract_cost;
pub(crate) use interpolate::Operator;
pub use log::Translated;
pub(crate) use rules::Attributes;
pub use rules::Rules;

use crate::Engine;
use crate::native::NativeRun;

/// The neutral operators of a run, each after its inputs.
pub(crate) fn translate(run: &NativeRun, rules: &Rules, engine: Option<Engine>) -> Vec<Operator> {
    interpolate::expand(run, &group::form(run, rules, engine))
}
