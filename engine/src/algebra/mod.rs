//! Sizes and costs as functions of the parameters that are left free.
//!
//! With every parameter bound, each quantity is a plain number, so the same code prices a point and a sweep.

pub(crate) mod corners;
mod cost;
mod curve;
mod enclosure;
mod sheet;

use std::hash::{Hash, Hasher};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub(crate) use cost::Cost;
pub(crate) use curve::{Curve, WALL, is_possible};
pub(crate) use enclosure::{Enclosure, Tile};
pub(crate) use sheet::{BLOCK, Block, Separable, Sheet, with_simd};

use crate::process::{Expression, Syntax};

/// A position in an [`Algebra`]. A function's arguments come before it.
pub(crate) type FunctionId = u32;

/// The constant function 1.
pub(crate) const ONE: FunctionId = 0;

/// A constant multiple of a function. Keeping the constant apart lets proportional costs share a function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quantity {
    pub factor: f64,
    pub function: FunctionId,
}

impl Quantity {
    pub const ZERO: Self = Self::constant(0.0);
    pub const UNIT: Self = Self::constant(1.0);

    pub const fn constant(factor: f64) -> Self {
        Self { factor, function: ONE }
    }

    pub fn scaled(self, by: f64) -> Self {
        let factor = self.factor * by;
        if factor == 0.0 { Self::ZERO } else { Self { factor, ..self } }
    }

    pub fn is_constant(self) -> bool {
        self.function == ONE
    }

    pub fn is_zero(self) -> bool {
        self.factor == 0.0
    }

    /// Its value, given those of all functions.
    pub fn value(self, functions: &[f64]) -> f64 {
        self.factor * functions[self.function as usize]
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        (self.factor.to_bits(), self.function) == (other.factor.to_bits(), other.function)
    }
}

impl Eq for Quantity {}

impl Hash for Quantity {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.factor.to_bits(), self.function).hash(hasher);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Function {
    One,
    /// A free parameter, by its position among the free ones.
    Free(usize),
    /// The second is never a product, and factors are sorted, so that equal products are one function.
    Product(FunctionId, FunctionId),
    Sum(Quantity, Quantity),
    Min(Quantity, Quantity),
    Max(Quantity, Quantity),
    Apply(Curve, Quantity),
}

impl Function {
    pub fn arguments(self) -> [FunctionId; 2] {
        match self {
            Function::One | Function::Free(_) => [ONE; 2],
            Function::Product(a, b) => [a, b],
            Function::Sum(a, b) | Function::Min(a, b) | Function::Max(a, b) => [a.function, b.function],
            Function::Apply(_, a) => [a.function, ONE],
        }
    }

    pub fn value(self, free: &[f64], earlier: &[f64]) -> f64 {
        match self {
            Function::One => 1.0,
            Function::Free(position) => free[position],
            Function::Product(a, b) => earlier[a as usize] * earlier[b as usize],
            Function::Sum(a, b) => a.value(earlier) + b.value(earlier),
            Function::Min(a, b) => a.value(earlier).min(b.value(earlier)),
            Function::Max(a, b) => a.value(earlier).max(b.value(earlier)),
            Function::Apply(curve, a) => curve.value(a.value(earlier)),
        }
    }
}

/// The functions of one search, each kept once.
#[derive(Clone, Debug)]
pub(crate) struct Algebra {
    functions: IndexSet<Function, FxBuildHasher>,
    parameters: Vec<Quantity>,
}

impl Algebra {
    /// With every parameter bound.
    pub fn at(point: &[f64]) -> Self {
        Self::around(point, &[])
    }

    /// With the parameters at the positions `free` left free, and the others bound.
    pub fn around(point: &[f64], free: &[usize]) -> Self {
        let parameters = point.iter().map(|&value| Quantity::constant(value)).collect();
        let mut algebra = Self { functions: IndexSet::from_iter([Function::One]), parameters };
        for (position, &parameter) in free.iter().enumerate() {
            algebra.parameters[parameter] = algebra.free(position);
        }
        algebra
    }

    pub fn free(&mut self, position: usize) -> Quantity {
        self.intern(Function::Free(position))
    }

    pub fn bind(&mut self, parameter: usize, value: Quantity) {
        self.parameters[parameter] = value;
    }

    pub fn len(&self) -> usize {
        self.functions.len()
    }

    pub fn function(&self, id: FunctionId) -> Function {
        self.functions[id as usize]
    }

    /// The value of every function, given those of the free parameters.
    pub fn values(&self, free: &[f64]) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.len());
        for function in &self.functions {
            values.push(function.value(free, &values));
        }
        values
    }

    pub fn parameter(&self, position: usize) -> Quantity {
        self.parameters[position]
    }

    fn intern(&mut self, function: Function) -> Quantity {
        Quantity { factor: 1.0, function: self.functions.insert_full(function).0 as FunctionId }
    }

    pub fn add(&mut self, a: Quantity, b: Quantity) -> Quantity {
        if a.function == b.function {
            Quantity { factor: 1.0, ..a }.scaled(a.factor + b.factor)
        } else if a.is_zero() || b.is_zero() {
            if a.is_zero() { b } else { a }
        } else if a.function < b.function {
            self.intern(Function::Sum(a, b))
        } else {
            self.intern(Function::Sum(b, a))
        }
    }

    pub fn subtract(&mut self, a: Quantity, b: Quantity) -> Quantity {
        self.add(a, b.scaled(-1.0))
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Quantity>) -> Quantity {
        terms.into_iter().fold(Quantity::ZERO, |sum, term| self.add(sum, term))
    }

    #[inline]
    pub fn multiply(&mut self, a: Quantity, b: Quantity) -> Quantity {
        match (a.function, b.function) {
            (ONE, _) => b.scaled(a.factor),
            (_, ONE) => a.scaled(b.factor),
            (left, right) => self.product(left, right).scaled(a.factor * b.factor),
        }
    }

    fn product(&mut self, a: FunctionId, b: FunctionId) -> Quantity {
        let mut factors: SmallVec<FunctionId, 8> = SmallVec::new();
        for mut rest in [a, b] {
            while let Function::Product(front, last) = self.function(rest) {
                factors.push(last);
                rest = front;
            }
            factors.push(rest);
        }
        factors.sort_unstable();
        // Repeated self-joins would double the factors each time.
        if factors.len() > 64 {
            let [a, b] =
                [a, b].map(|function| self.intern(Function::Sum(Quantity::ZERO, Quantity { factor: 1.0, function })));
            return self.intern(Function::Product(a.function, b.function));
        }
        let first = Quantity { factor: 1.0, function: factors[0] };
        factors[1..].iter().fold(first, |front, &last| self.intern(Function::Product(front.function, last)))
    }

    pub fn min(&mut self, a: Quantity, b: Quantity) -> Quantity {
        self.extreme(a, b, a.factor <= b.factor, Function::Min)
    }

    pub fn max(&mut self, a: Quantity, b: Quantity) -> Quantity {
        self.extreme(a, b, a.factor >= b.factor, Function::Max)
    }

    fn extreme(
        &mut self,
        a: Quantity,
        b: Quantity,
        first_wins: bool,
        pick: fn(Quantity, Quantity) -> Function,
    ) -> Quantity {
        if a == b || (a.is_constant() && b.is_constant()) {
            if first_wins || a.factor.is_nan() { a } else { b }
        } else {
            self.intern(pick(a, b))
        }
    }

    pub fn apply(&mut self, curve: Curve, argument: Quantity) -> Quantity {
        let unit = Quantity { factor: 1.0, ..argument };
        match curve {
            _ if argument.is_constant() => Quantity::constant(curve.value(argument.factor)),
            Curve::Sqrt | Curve::Reciprocal if argument.factor > 0.0 => {
                self.intern(Function::Apply(curve, unit)).scaled(curve.value(argument.factor))
            }
            _ => self.intern(Function::Apply(curve, argument)),
        }
    }

    /// The cost that forbids `value` to exceed `limit`.
    pub fn wall(&mut self, value: Quantity, limit: Quantity) -> Quantity {
        // A size that just meets its limit must fit, whichever way its sum was rounded.
        let excess = self.subtract(value, limit.scaled(1.0 + 1e-13));
        self.apply(Curve::Wall, excess)
    }

    pub fn expression(&mut self, expression: &Expression) -> Quantity {
        self.syntax(&expression.0)
    }

    fn syntax(&mut self, syntax: &Syntax) -> Quantity {
        let (parts, combine): (_, fn(&mut Self, Quantity, Quantity) -> Quantity) = match syntax {
            Syntax::Number(value) => return Quantity::constant(*value),
            Syntax::Parameter(position) => return self.parameters[*position],
            Syntax::Apply(curve, argument) => {
                let argument = self.syntax(argument);
                return self.apply(*curve, argument);
            }
            Syntax::Sum(parts) => (parts, Self::add),
            Syntax::Product(parts) => (parts, Self::multiply),
            Syntax::Min(parts) => (parts, Self::min),
            Syntax::Max(parts) => (parts, Self::max),
        };
        let first = self.syntax(&parts[0]);
        parts[1..].iter().fold(first, |so_far, part| {
            let part = self.syntax(part);
            combine(self, so_far, part)
        })
    }
}
