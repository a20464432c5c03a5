//! The mix of plans whose greatest load is least.
//!
//! The linear program has a variable for every plan, which are far too many to list. So it starts with a few, and the
//! optimizer adds the plan that is cheapest when each load is priced by how scarce it is (column generation).

use microlp::{ComparisonOp, OptimizationDirection};

use crate::error::{Error, Result};
use crate::optimizer::choices::Choices;

/// The weight of all loads beside the greatest, so that no spare capacity is wasted.
pub(super) const THRIFT: f64 = 1e-7;

/// A plan and its loads. The shares of a group's plans add up to 1.
pub(super) struct Column {
    pub group: usize,
    pub plan: Choices,
    pub loads: Vec<f64>,
}

pub(super) struct Mixture {
    /// By column.
    pub shares: Vec<f64>,
    /// By load: its dual value. They add up to 1.
    pub scarcity: Vec<f64>,
}

impl Mixture {
    /// The best mix of `columns`, which start with one for each group.
    pub fn of(columns: &[Column], groups: usize) -> Result<Self> {
        let failed =
            |cause: &dyn std::fmt::Display| Error::invalid(format!("the loads are too far apart to balance: {cause}"));
        // The solver's tolerances are absolute, so the first columns' load counts as 1.
        let unit = columns[..groups].iter().flat_map(|column| &column.loads).sum::<f64>().max(f64::MIN_POSITIVE);
        if !unit.is_finite() {
            return Err(failed(&"a load is not finite"));
        }
        let mut program = microlp::Problem::new(OptimizationDirection::Minimize);
        let greatest = program.add_var(1.0, (0.0, f64::INFINITY));
        let shares: Vec<_> = columns
            .iter()
            .map(|column| program.add_var(THRIFT * column.loads.iter().sum::<f64>() / unit, (0.0, f64::INFINITY)))
            .collect();
        let mut limits = Vec::new();
        for row in 0..columns[0].loads.len() {
            let loads = shares.iter().zip(columns).map(|(&share, column)| (share, column.loads[row] / unit));
            let excess = Vec::from_iter([(greatest, -1.0)].into_iter().chain(loads.filter(|load| load.1 > 1e-12)));
            limits.push(program.add_constraint(excess, ComparisonOp::Le, 0.0));
        }
        for group in 0..groups {
            let own = shares.iter().zip(columns).filter(|(_, column)| column.group == group);
            program.add_constraint(Vec::from_iter(own.map(|(&share, _)| (share, 1.0))), ComparisonOp::Eq, 1.0);
        }
        let solution = program
            .solve()
            .map_err(|cause| failed(&cause))?
            .into_solution()
            .map_err(|_| failed(&"the solver stopped early"))?;
        Ok(Self {
            shares: shares.into_iter().map(|share| solution.var_value(share)).collect(),
            scarcity: limits.into_iter().map(|limit| solution.dual(limit).map_or(0.0, f64::abs)).collect(),
        })
    }

    /// Whether `column` is cheaper than all `known` ones of its group, and so makes for a better mix.
    pub fn gains_by(&self, column: &Column, known: &[Column]) -> bool {
        let price = |column: &Column| {
            column.loads.iter().zip(&self.scarcity).map(|(load, scarcity)| load * (scarcity + THRIFT)).sum::<f64>()
        };
        known
            .iter()
            .filter(|other| other.group == column.group)
            .all(|other| price(column) < price(other) * (1.0 - 1e-9))
    }
}
