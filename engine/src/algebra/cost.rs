//! A cost as a sum that is kept open, so that the parts that two plans share cancel.

use smallvec::SmallVec;

use super::{Algebra, Quantity};

/// A constant, and multiples of different functions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cost {
    pub fixed: f64,
    pub terms: SmallVec<Quantity, 3>,
}

impl Cost {
    pub fn of(quantity: Quantity) -> Self {
        let mut cost = Self::default();
        cost.add(quantity);
        cost
    }

    #[inline]
    pub fn add(&mut self, term: Quantity) {
        if term.is_constant() {
            self.fixed += term.factor;
        } else if let Some(like) = self.terms.iter_mut().find(|known| known.function == term.function) {
            like.factor += term.factor;
        } else {
            self.terms.push(term);
        }
    }

    pub fn add_scaled(&mut self, other: &Cost, by: f64) {
        self.fixed += other.fixed * by;
        other.terms.iter().for_each(|term| self.add(term.scaled(by)));
    }

    /// The sum as one quantity.
    pub fn closed(&self, algebra: &mut Algebra) -> Quantity {
        algebra.sum(self.terms.iter().copied().chain([Quantity::constant(self.fixed)]))
    }

    /// Its value, given those of all functions.
    pub fn value(&self, functions: &[f64]) -> f64 {
        self.terms.iter().fold(self.fixed, |sum, term| sum + term.value(functions))
    }
}
