//! Cardinalities and widths.

use super::Problem;
use super::delivery::Delivery;
use super::offers::{NO_SHEDDING, Offer};
use crate::algebra::{Algebra, Curve, Quantity};
use crate::error::{Error, Result, figure};
use crate::process::{Base, Expression, Kind, Process, ScopeKind};

/// How far below 0 rounding may take a size such as `1 - 0.9 - 0.1`.
pub(crate) const ROUNDING: f64 = 1e-12;
/// The largest size. Products of a few such stay finite.
pub(crate) const LARGEST: f64 = 1e50;

/// A size that is missing: the operator that should state it, and the field.
pub(super) type Missing = (usize, &'static str);
pub(super) type Size = std::result::Result<Quantity, Missing>;

/// An output's rows and their width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub rows: Quantity,
    pub(super) width: Size,
}

/// A size that depends on free parameters, and that must turn out finite and not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Guard {
    pub size: Quantity,
    operator: usize,
    field: &'static str,
}

impl Guard {
    pub fn check(&self, value: f64, process: &Process) -> Result<()> {
        let (id, field) = (process.id(self.operator), self.field);
        let cause = match value {
            _ if (-ROUNDING..=LARGEST).contains(&value) => return Ok(()),
            _ if value < 0.0 && field == "paths" => {
                format!("the probabilities of `{id}` must not be negative or add up to more than 1")
            }
            _ if value < 0.0 => format!("`{id}` has negative {field} here: {}", figure(value)),
            _ => format!("the {field} of `{id}` is not finite here, or above {LARGEST:e}"),
        };
        Err(process.blame(Error::invalid(cause), self.operator, field))
    }
}

/// Works out sizes, in terms of the algebra's free parameters.
pub(crate) struct Sizer<'p> {
    pub problem: &'p Problem<'p>,
    pub algebra: Algebra,
    pub guards: Vec<Guard>,
    /// By scope: a path's probability, a body's count, and 1 for a lane.
    weights: Vec<Quantity>,
}

impl<'p> Sizer<'p> {
    pub fn new(problem: &'p Problem<'p>, algebra: Algebra) -> Result<Self> {
        let mut sizer = Self { problem, algebra, guards: Vec::new(), weights: Vec::new() };
        for scope in &problem.process.scopes {
            let owner = &problem.process.operators[scope.owner];
            let weight = match scope.kind {
                ScopeKind::Lane => None,
                ScopeKind::Body => sizer.field(scope.owner, &owner.count, "count")?,
                ScopeKind::Path(path) => {
                    let rest = sizer.probability_left(scope.owner)?;
                    sizer.field(scope.owner, &owner.probabilities[path], "paths")?.or(Some(rest))
                }
            };
            sizer.weights.push(weight.unwrap_or(Quantity::UNIT));
        }
        Ok(sizer)
    }

    pub(super) fn field(
        &mut self,
        operator: usize,
        formula: &Option<Expression>,
        field: &'static str,
    ) -> Result<Option<Quantity>> {
        let Some(formula) = formula else { return Ok(None) };
        let size = self.algebra.expression(formula);
        self.guarded(size, operator, field).map(Some)
    }

    fn guarded(&mut self, size: Quantity, operator: usize, field: &'static str) -> Result<Quantity> {
        let guard = Guard { size, operator, field };
        if size.is_constant() {
            guard.check(size.factor, self.problem.process)?;
            return Ok(Quantity::constant(size.factor.max(0.0)));
        }
        // Multiples of one function turn negative together, so a few guards do for thousands of sizes.
        let covers = |known: &Guard| {
            known.size.function == size.function && (1e-6..).contains(&(known.size.factor / size.factor))
        };
        if !self.guards.iter().any(covers) {
            self.guards.push(guard);
        }
        Ok(size)
    }

    fn probability_left(&mut self, switch: usize) -> Result<Quantity> {
        let mut left = Quantity::UNIT;
        for stated in self.problem.process.operators[switch].probabilities.iter().flatten() {
            let stated = self.algebra.expression(stated);
            left = self.algebra.subtract(left, stated);
        }
        self.guarded(left, switch, "paths")
    }

    /// The probability of each path of a switch.
    pub(super) fn probabilities(&self, switch: usize) -> Vec<Quantity> {
        let scopes = self.problem.process.scopes.iter().zip(&self.weights);
        scopes.filter(|(scope, _)| scope.owner == switch).map(|(_, &weight)| weight).collect()
    }

    /// How many paths a switch is expected to test, the likeliest first: a test is saved whenever a likelier path
    /// has been taken.
    pub(super) fn tests(&mut self, switch: usize) -> Quantity {
        let probabilities = self.probabilities(switch);
        let mut tests = Quantity::constant(probabilities.len() as f64);
        for (at, &one) in probabilities.iter().enumerate() {
            for &other in &probabilities[..at] {
                let likelier = self.algebra.max(one, other);
                tests = self.algebra.subtract(tests, likelier);
            }
        }
        tests
    }

    fn weight(&mut self, scopes: impl Iterator<Item = usize>) -> Quantity {
        scopes.fold(Quantity::UNIT, |weight, scope| self.algebra.multiply(weight, self.weights[scope]))
    }

    /// How often an operator is expected to run.
    pub(super) fn executions(&mut self, operator: usize) -> Quantity {
        self.weight(self.problem.process.operators[operator].scopes.iter().copied())
    }

    /// How often a delivery is expected to be made.
    pub(super) fn trips(&mut self, delivery: &Delivery) -> Quantity {
        let trips = self.weight(delivery.paid_by.iter().copied());
        let Some(iteration) = delivery.feedback_of else { return trips };
        let rounds = self.probabilities(iteration)[0];
        let repeats = self.algebra.subtract(rounds, Quantity::UNIT);
        let repeats = self.algebra.apply(Curve::Positive, repeats);
        self.algebra.multiply(trips, repeats)
    }

    /// An output as the reader's input at `position`: rows that leave a path count by its probability.
    pub(super) fn as_input(&mut self, output: Shape, reader: usize, position: usize) -> Shape {
        let process = self.problem.process;
        let reader = &process.operators[reader];
        let left = process.operators[reader.inputs[position]].scopes.iter().copied();
        let share = self.weight(
            left.filter(|scope| !reader.scopes.contains(scope) && process.scopes[*scope].kind != ScopeKind::Body),
        );
        Shape { rows: self.algebra.multiply(output.rows, share), ..output }
    }

    /// An operator's output before any shedding.
    pub(super) fn output(&mut self, at: usize, inputs: &[Shape]) -> Result<Shape> {
        let operator = &self.problem.process.operators[at];
        let is_sink = matches!(operator.kind, Kind::Invoke | Kind::Reply) && !operator.is_read;
        let rows =
            match (self.field(at, &operator.rows, "rows")?, self.field(at, &operator.selectivity, "selectivity")?) {
                (Some(rows), _) => rows,
                (None, None) if is_sink || inputs.is_empty() => Quantity::ZERO,
                (None, selectivity) => {
                    let base = self.base(at, inputs);
                    let rows = self.algebra.multiply(base, selectivity.unwrap_or(Quantity::UNIT));
                    self.guarded(rows, at, "rows")?
                }
            };
        let inherited = inputs.first().map_or(Err((at, "width")), |first| first.width);
        let width = match (self.field(at, &operator.width, "width")?, &operator.adds_width, inherited) {
            (Some(width), ..) => Ok(width),
            (None, Some(added), Ok(inherited)) => {
                let added = self.algebra.expression(added);
                let width = self.algebra.add(inherited, added);
                Ok(self.guarded(width, at, "width")?)
            }
            (None, None, _) if operator.kind == Kind::Join => {
                inputs.iter().try_fold(Quantity::ZERO, |sum, input| Ok(self.algebra.add(sum, input.width?)))
            }
            _ => inherited,
        };
        Ok(Shape { rows, width })
    }

    fn base(&mut self, operator: usize, inputs: &[Shape]) -> Quantity {
        let file = &self.problem.process.file().operators[operator];
        let usual = match file.kind {
            Kind::Join => Base::Larger,
            Kind::SetOperation => Base::Sum,
            _ => Base::Left,
        };
        let combine = match file.of.unwrap_or(usual) {
            Base::Left => return inputs[0].rows,
            Base::Right => return inputs[1].rows,
            Base::Larger => Algebra::max,
            Base::Sum => Algebra::add,
            Base::Product => Algebra::multiply,
        };
        inputs[1..].iter().fold(inputs[0].rows, |base, input| combine(&mut self.algebra, base, input.rows))
    }

    /// The share of its input that a shed operator passes on by this offer; nothing for other operators.
    pub(super) fn shed_share(&mut self, operator: usize, offer: &Offer) -> Result<Option<Quantity>> {
        let capacity = self.field(operator, &self.problem.process.operators[operator].capacity, "capacity")?;
        Ok(capacity
            .filter(|_| offer.variant != Some(NO_SHEDDING))
            .map(|capacity| self.algebra.min(capacity, Quantity::UNIT)))
    }

    /// What is left of an output after the offer has shed it.
    pub(super) fn after_shedding(&mut self, output: Shape, operator: usize, offer: &Offer) -> Result<Shape> {
        Ok(match self.shed_share(operator, offer)? {
            None => output,
            Some(share) if offer.entry.drops_rows => {
                Shape { rows: self.algebra.multiply(output.rows, share), ..output }
            }
            Some(share) => Shape { width: output.width.map(|width| self.algebra.multiply(width, share)), ..output },
        })
    }

    pub(super) fn bytes(&mut self, shape: Shape) -> Size {
        if shape.rows.is_zero() { Ok(Quantity::ZERO) } else { Ok(self.algebra.multiply(shape.rows, shape.width?)) }
    }
}
