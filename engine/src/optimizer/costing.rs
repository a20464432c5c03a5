//! The time and the price of one piece of work. Searches and bills both use these.

use smallvec::SmallVec;

use super::offers::{Offer, WholeRun};
use super::shapes::{Shape, Size, Sizer};
use crate::algebra::{Cost, Curve, Quantity};
use crate::error::{Error, Result, Subject};
use crate::model::{Entry, Factor, Measure, Term};
use crate::process::Kind;
use crate::question::Objective;

const MS_PER_HOUR: f64 = 3_600_000.0;
/// Far above any real time, and far below a wall.
const LONGEST: f64 = 1e150;

/// The sizes of one execution, and the terms that have been worked out from them.
#[derive(Clone, Debug)]
pub(crate) struct Execution {
    pub(super) sizes: [Size; Measure::ALL.len()],
    /// Of the first input, the second and the output, where they have rows.
    pub(super) widths: [Option<Quantity>; 3],
    /// How often it happens.
    pub(super) weight: Quantity,
    operator: usize,
    known: SmallVec<(Factor, Quantity), 4>,
}

/// What a piece of work costs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Charge {
    pub time: Cost,
    /// The price of the bytes that it moves.
    pub fee: Option<Quantity>,
    /// Infinite where it cannot run.
    pub walls: Cost,
    pub memory: Option<Quantity>,
    pub error: Option<Quantity>,
}

impl Sizer<'_> {
    pub(super) fn execution(&mut self, operator: usize, inputs: &[Shape], output: Shape) -> Result<Execution> {
        let mut weight = self.executions(operator);
        let fields = &self.problem.process.operators[operator];
        if fields.kind == Kind::Switch {
            let tests = self.tests(operator);
            weight = self.algebra.multiply(weight, tests);
        }
        let mut execution = self.measure(operator, inputs, output, weight);
        for (measure, formula) in [(Measure::Profiles, &fields.profiles), (Measure::Attributes, &fields.attributes)] {
            let field = measure.as_str();
            execution.sizes[measure as usize] = self.field(operator, formula, field)?.ok_or((operator, field));
        }
        Ok(execution)
    }

    /// The moving of a delivery's rows, whichever systems they move between.
    pub(super) fn shipment(&mut self, delivery: usize, shape: Shape) -> Execution {
        let delivery = &self.problem.offers.deliveries[delivery];
        let trips = self.trips(delivery);
        self.measure(delivery.producer, &[shape], shape, trips)
    }

    fn measure(&mut self, operator: usize, inputs: &[Shape], output: Shape, weight: Quantity) -> Execution {
        let mut sizes = [Ok(Quantity::ZERO); Measure::ALL.len()];
        let (first, later) = inputs.split_at(inputs.len().min(1));
        let sides = [
            (first, Measure::In, Measure::InBytes),
            (later, Measure::In2, Measure::In2Bytes),
            (&[output][..], Measure::Out, Measure::OutBytes),
        ];
        for (shapes, rows, bytes) in sides {
            sizes[rows as usize] = Ok(self.algebra.sum(shapes.iter().map(|shape| shape.rows)));
            sizes[bytes as usize] = shapes.iter().try_fold(Quantity::ZERO, |sum, &shape| {
                let bytes = self.bytes(shape)?;
                Ok(self.algebra.add(sum, bytes))
            });
        }
        let widths = sides.map(|(shapes, ..)| shapes.first().filter(|shape| !shape.rows.is_zero())?.width.ok());
        Execution { sizes, widths, weight, operator, known: SmallVec::new() }
    }

    fn size(&self, execution: &Execution, measure: Measure) -> Result<Quantity> {
        execution.sizes[measure as usize].map_err(|(operator, field)| {
            let process = self.problem.process;
            let cause = format!(
                "`{}` needs `{field}`: the model uses {} for `{}` or its output",
                process.id(operator),
                measure.as_str(),
                process.id(execution.operator)
            );
            process.blame(Error::invalid(cause), operator, field)
        })
    }

    fn factor(&mut self, factor: Factor, execution: &mut Execution) -> Result<Quantity> {
        let (curve, measure, threshold) = match factor {
            Factor::Plain(measure) => return self.size(execution, measure),
            Factor::Curved(curve, measure) => (curve, measure, 0.0),
            Factor::Over(measure, threshold) => (Curve::Positive, measure, threshold),
        };
        if let Some(known) = execution.known.iter().find(|known| known.0 == factor) {
            return Ok(known.1);
        }
        let argument = self.algebra.subtract(self.size(execution, measure)?, Quantity::constant(threshold));
        let value = self.algebra.apply(curve, argument);
        execution.known.push((factor, value));
        Ok(value)
    }

    fn term(&mut self, term: &Term, times: Quantity, execution: &mut Execution) -> Result<Quantity> {
        term.0.iter().try_fold(times, |product, &factor| {
            let factor = self.factor(factor, execution)?;
            Ok(self.algebra.multiply(product, factor))
        })
    }

    fn time(&mut self, entry: &Entry, scale: f64, system: usize, execution: &mut Execution) -> Result<Cost> {
        let mut time = Cost::default();
        for (term, coefficient) in &entry.terms {
            let part = self.term(term, execution.weight.scaled(coefficient * scale), execution)?;
            time.add(self.finite(part, system, || format!("`{}`", self.problem.process.id(execution.operator)))?);
        }
        Ok(time)
    }

    fn finite(&self, time: Quantity, system: usize, what: impl FnOnce() -> String) -> Result<Quantity> {
        if time.factor.abs() <= LONGEST && (time.factor >= 0.0 || !time.is_constant()) {
            return Ok(time);
        }
        let name = self.problem.name(system);
        let cause = format!("the time of {} on {name} is negative or not finite; check its coefficients", what());
        Err(Error::invalid(cause).at(format!("systems.{name}")).about(Subject::Model))
    }

    pub(super) fn run(&mut self, offer: &Offer, execution: &mut Execution) -> Result<Charge> {
        let (at, entry) = (execution.operator, offer.entry);
        let operator = &self.problem.process.operators[at];
        let mut charge = Charge { time: self.time(entry, offer.scale, offer.system, execution)?, ..Charge::default() };
        for (term, coefficient) in &entry.memory {
            let part = self.term(term, Quantity::constant(*coefficient), execution)?;
            charge.memory = Some(self.algebra.add(charge.memory.unwrap_or(Quantity::ZERO), part));
        }
        for (term, limit) in &entry.limits {
            let value = self.term(term, Quantity::UNIT, execution)?;
            charge.walls.add(self.algebra.wall(value, Quantity::constant(*limit)));
        }
        if let (Some(memory), Some(limit)) = (charge.memory, self.field(at, &operator.max_memory, "max_memory")?) {
            charge.walls.add(self.algebra.wall(memory, limit));
        }
        if let Some(limit) = self.problem.model.systems[offer.system].max_bytes {
            let mut held = charge.memory.unwrap_or(Quantity::ZERO);
            for measure in [Measure::InBytes, Measure::In2Bytes, Measure::OutBytes] {
                held = self.algebra.add(held, self.size(execution, measure)?);
            }
            charge.walls.add(self.algebra.wall(held, Quantity::constant(limit)));
        }
        if let Some(capacity) = self.field(at, &operator.capacity, "capacity")? {
            self.limit_shedding(at, offer, capacity, &mut charge)?;
        }
        Ok(charge)
    }

    fn limit_shedding(
        &mut self,
        operator: usize,
        offer: &Offer,
        capacity: Quantity,
        charge: &mut Charge,
    ) -> Result<()> {
        let Some(share) = self.shed_share(operator, offer)? else {
            charge.walls.add(self.algebra.wall(Quantity::UNIT, capacity));
            charge.error = Some(Quantity::ZERO);
            return Ok(());
        };
        let limit = self.field(operator, &self.problem.process.operators[operator].max_error, "max_error")?;
        let Some(&[least, _]) = offer.entry.error.first() else {
            // An unknown error cannot be promised to stay within a limit.
            charge.walls.add(Quantity::constant(Curve::Wall.value(f64::from(limit.is_some()))));
            return Ok(());
        };
        let mut error = Quantity::constant(offer.entry.error[offer.entry.error.len() - 1][1]);
        for pair in offer.entry.error.windows(2) {
            let ([from, before], [to, after]) = (pair[0], pair[1]);
            let short = self.algebra.subtract(Quantity::constant(to), share);
            let short = self.algebra.apply(Curve::Positive, short);
            let short = self.algebra.min(short, Quantity::constant(to - from));
            error = self.algebra.add(error, short.scaled((before - after) / (to - from)));
        }
        charge.walls.add(self.algebra.wall(Quantity::constant(least), capacity));
        if let Some(limit) = limit {
            charge.walls.add(self.algebra.wall(error, limit));
        }
        charge.error = Some(error);
        Ok(())
    }

    /// Nothing, if the model has no such transfer.
    pub(super) fn transfer(&mut self, from: usize, to: usize, shipment: &mut Execution) -> Result<Option<Charge>> {
        let model = self.problem.model;
        let Some(entry) = model.transfer(from, to) else { return Ok(None) };
        let time = self.time(entry, self.problem.offers.scales[to].transfer, to, shipment)?;
        let price = entry.price_per_gb.unwrap_or(model.systems[from].price_per_gb);
        let bytes = (price > 0.0).then(|| self.size(shipment, Measure::InBytes)).transpose()?;
        let fee = bytes.map(|bytes| self.algebra.multiply(bytes, shipment.weight).scaled(price / 1e9));
        Ok(Some(Charge { time, fee, ..Charge::default() }))
    }

    pub(super) fn startup(&self, system: usize) -> Result<Charge> {
        let time = self.problem.model.systems[system].startup_ms * self.problem.offers.scales[system].startup;
        let time = self.finite(Quantity::constant(time), system, || "the start-up".to_owned())?;
        Ok(Charge { time: Cost::of(time), ..Charge::default() })
    }

    pub(super) fn whole_run(&mut self, run: &WholeRun) -> Result<Charge> {
        let mut charge = Charge::default();
        for (term, coefficient) in &run.terms {
            let part = self.algebra.expression(term).scaled(coefficient * self.problem.offers.scales[run.system].all);
            charge.time.add(self.finite(part, run.system, || "a whole run".to_owned())?);
        }
        Ok(charge)
    }

    /// Adds the price of work on `system` to `total`, with `surcharge` on every millisecond.
    pub(super) fn add_money(&self, total: &mut Cost, charge: &Charge, system: usize, surcharge: f64) {
        total.add_scaled(&charge.time, self.problem.model.systems[system].price_per_hour / MS_PER_HOUR + surcharge);
        total.add(charge.fee.unwrap_or(Quantity::ZERO));
    }

    /// What a search for `objective` counts for work on `system`.
    pub(super) fn cost(&self, charge: Charge, system: usize, objective: Objective) -> Cost {
        let mut cost = Cost::default();
        match (objective, &self.problem.shadow_prices) {
            (Objective::Time, _) => cost = charge.time,
            (Objective::Money, Some(prices)) => cost.add_scaled(&charge.time, prices[system]),
            (Objective::Money, None) => {
                // Too small to show in a price, this makes the faster of two free plans win.
                let prices = self.problem.model.systems.iter().map(|system| system.price_per_hour);
                let least = prices.filter(|&price| price > 0.0).fold(1e-3, f64::min);
                self.add_money(&mut cost, &charge, system, 1e-10 * least / MS_PER_HOUR);
            }
        }
        cost.add_scaled(&charge.walls, 1.0);
        cost
    }
}
