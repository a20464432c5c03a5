//! A plan as answers show it.

use super::bill::{Bill, Item, Task};
use super::choices::Choices;
use super::{Problem, members};
use crate::algebra::{Algebra, is_possible};
use crate::answer::{Expense, Extrapolation, Plan, Step, Transfer};
use crate::error::{Code, Error, Result, figure};
use crate::model::{Share, Uncertainty};
use crate::process::Kind;

/// The most steps over all plans of one result, about 400 MB.
const MAX_LISTED_STEPS: usize = 1_000_000;

impl<'p> Problem<'p> {
    /// Refuses to price so many plans that nobody could load the result.
    pub(crate) fn afford_listing(&self, plans: usize, repair: &str) -> Result<()> {
        let operators = self.process.operators.len();
        if plans * operators <= MAX_LISTED_STEPS {
            return Ok(());
        }
        let cause = format!(
            "{plans} plans of {operators} operators are more than the {MAX_LISTED_STEPS} steps that a result may list"
        );
        Err(Error::too_large(format!("{cause}; {repair}")))
    }

    /// A plan priced at `point`.
    pub(crate) fn price(&'p self, choices: &Choices, point: &[f64]) -> Result<Plan> {
        self.describe(choices, &self.bill_at(choices, point)?, point)
    }

    pub(crate) fn describe(&'p self, choices: &Choices, bill: &Bill, point: &[f64]) -> Result<Plan> {
        if let Some(item) = bill.items.iter().find(|item| !is_possible(item.charge.walls.fixed)) {
            let id = item.task.work().1.map_or("", |operator| self.process.id(operator));
            return Err(Error::new(
                Code::NoPlan,
                format!("the plan cannot run: `{id}` on {} {}", self.name(item.system), self.limit_of(item)),
            ));
        }
        let mut plan = Plan {
            time_ms: bill.time.fixed,
            money: self.model.has_prices().then_some(bill.money.fixed),
            systems: members(self.systems_of(choices)).map(|system| self.name(system).to_owned()).collect(),
            whole_run: choices.whole_run().is_some(),
            steps: Vec::with_capacity(bill.outputs.len()),
            ..Plan::default()
        };
        if !is_possible(plan.time_ms) || !is_possible(bill.money.fixed) {
            return Err(Error::invalid("the plan's time or price is not finite; check the model's numbers"));
        }
        for item in &bill.items {
            self.add_item(item, bill, point, &mut plan)?;
        }
        if let Some(fit) = &self.model.file().fit {
            plan.interval_ms =
                Some(Uncertainty::interval(plan.time_ms, fit.combined(&self.shares(fit, bill, |_| true))));
        }
        self.add_choices(choices, bill, &mut plan);
        plan.id = self.id(choices, &plan);
        Ok(plan)
    }

    /// Which limit keeps an item from running.
    pub(super) fn limit_of(&self, item: &Item) -> String {
        let is_shed = item.task.work().1.is_some_and(|operator| self.process.operators[operator].kind == Kind::Shed);
        match self.model.systems[item.system].max_bytes {
            _ if is_shed => "does not fit the capacity within the error allowed".to_owned(),
            Some(limit) if item.charge.memory.is_none() => format!("exceeds max_bytes ({})", figure(limit)),
            _ => "exceeds max_bytes, max_memory or a limit of its entry".to_owned(),
        }
    }

    fn step(&self, operator: usize, system: &str, inputs: &[usize], bill: &Bill) -> Step {
        let (rows, executions) =
            bill.outputs[operator].map_or((0.0, 1.0), |(rows, executions)| (rows.factor, executions.factor));
        Step {
            operator: self.process.id(operator).to_owned(),
            kind: self.process.operators[operator].kind,
            system: system.to_owned(),
            inputs: inputs.iter().map(|&input| self.process.id(input).to_owned()).collect(),
            rows_out: rows,
            executions: (executions != 1.0).then_some(executions),
            ..Step::default()
        }
    }

    fn add_item(&'p self, item: &Item, bill: &Bill, point: &[f64], plan: &mut Plan) -> Result<()> {
        let (time_ms, system) = (item.charge.time.fixed, self.name(item.system));
        let interval_ms = self.model.file().fit.as_ref().map(|fit| Uncertainty::interval(time_ms, spread(fit, item)));
        match &item.task {
            Task::Startup => plan.startup_ms += time_ms,
            Task::WholeRun(run) => {
                let places = &self.offers.whole_runs[*run].places;
                for &operator in self.process.order.iter().filter(|&&operator| bill.outputs[operator].is_some()) {
                    let mut inputs = self.process.operators[operator].inputs.clone();
                    inputs.retain(|&input| bill.outputs[input].is_some());
                    let variant = self.process.file().operators[operator].variant.clone();
                    plan.steps.push(Step { variant, ..self.step(operator, places[operator], &inputs, bill) });
                }
                plan.systems.extend(places.iter().map(|&place| place.to_owned()));
                plan.systems.sort_unstable();
                plan.systems.dedup();
            }
            Task::Run { operator, offer, inputs } => plan.steps.push(Step {
                variant: self.offers.by_operator[*operator][*offer].variant.map(str::to_owned),
                time_ms: Some(time_ms),
                interval_ms,
                path_order: self.path_order(*operator, point)?,
                memory_bytes: item.charge.memory.map(|memory| memory.factor),
                error: item.charge.error.map(|error| error.factor),
                ..self.step(*operator, system, inputs, bill)
            }),
            Task::Transfer { operator, from, reader } => plan.transfers.push(Transfer {
                operator: self.process.id(*operator).to_owned(),
                from: self.name(*from).to_owned(),
                to: system.to_owned(),
                reader: reader.map(|reader| self.process.id(reader).to_owned()),
                rows: bill.outputs[*operator].map_or(0.0, |(rows, _)| rows.factor),
                time_ms,
                interval_ms,
            }),
        }
        plan.extrapolations.extend(item.reaches.iter().filter(|reach| reach.excess.factor > 0.0).map(|reach| {
            Extrapolation {
                operator: item.task.work().1.map(|operator| self.process.id(operator).to_owned()),
                system: system.to_owned(),
                entry: self.entry_name(&item.task),
                size: reach.name.to_owned(),
                value: reach.value.factor,
                measured: reach.measured,
            }
        }));
        Ok(())
    }

    fn entry_name(&self, task: &Task) -> String {
        match *task {
            Task::Startup => "startup".to_owned(),
            Task::WholeRun(_) => "whole".to_owned(),
            Task::Transfer { from, .. } => format!("transfer/{}", self.name(from)),
            Task::Run { operator, offer, .. } => {
                entry_key(self.process.operators[operator].kind, self.offers.by_operator[operator][offer].variant)
            }
        }
    }

    fn path_order(&'p self, switch: usize, point: &[f64]) -> Result<Vec<usize>> {
        if self.process.operators[switch].kind != Kind::Switch {
            return Ok(Vec::new());
        }
        let probabilities = super::shapes::Sizer::new(self, Algebra::at(point))?.probabilities(switch);
        let mut order: Vec<usize> = (0..probabilities.len()).collect();
        order.sort_by(|&a, &b| probabilities[b].factor.total_cmp(&probabilities[a].factor));
        Ok(order)
    }

    /// Puts a step for each choice behind the input that it passes on.
    fn add_choices(&self, choices: &Choices, bill: &Bill, plan: &mut Plan) {
        if !matches!(choices.0.first(), Some(super::choices::Decision::Pick { .. })) {
            return;
        }
        let (layout, operators) = (self.layout(&choices.0), &self.process.operators);
        for &choice in
            self.process.order.iter().filter(|&&each| operators[each].kind == Kind::Choice && layout.is_needed[each])
        {
            let input = layout.occupants[operators[choice].inputs[layout.picks[choice]]];
            if let Some(at) = plan.steps.iter().position(|step| step.operator == self.process.id(input)) {
                let step = Step { time_ms: Some(0.0), ..self.step(choice, &plan.steps[at].system, &[input], bill) };
                plan.steps.insert(at + 1, step);
            }
        }
    }

    /// A hash of the decisions by name, so that it outlasts refits and any order of the files' lists.
    fn id(&self, choices: &Choices, plan: &Plan) -> String {
        let mut text = Vec::with_capacity(128);
        let mut hash = |parts: &mut dyn Iterator<Item = &str>| {
            text.clear();
            for part in parts {
                text.extend_from_slice(part.as_bytes());
                text.push(0);
            }
            xxhash_rust::xxh3::xxh3_64(&text)
        };
        let mut sum = u64::from(choices.whole_run().is_some());
        for step in &plan.steps {
            let own = [step.operator.as_str(), &step.system, step.variant.as_deref().unwrap_or("")];
            sum = sum.wrapping_add(hash(&mut own.into_iter().chain(step.inputs.iter().map(String::as_str))));
        }
        for transfer in &plan.transfers {
            sum = sum.wrapping_add(hash(&mut ["", &transfer.operator, &transfer.from, &transfer.to].into_iter()));
        }
        format!("{sum:016x}")
    }

    fn shares(&self, fit: &Uncertainty, bill: &Bill, counts: impl Fn(&Item) -> bool) -> Vec<Share> {
        let work: f64 = bill.items.iter().map(|item| item.charge.time.fixed).sum();
        let share = |item: &Item| Share { of_time: item.charge.time.fixed / work, spread: spread(fit, item) };
        bill.items.iter().filter(|item| work > 0.0 && counts(item)).map(share).collect()
    }

    /// For a fitted model, the chance that the first plan really costs less than `factor` times the second.
    pub(crate) fn chance(&self, own: &Bill, other: &Bill, factor: f64) -> Option<f64> {
        let fit = self.model.file().fit.as_ref()?;
        let apart = |one: &Bill, from: &Bill| {
            self.shares(fit, one, |item| {
                !from.items.iter().any(|twin| twin.system == item.system && twin.task == item.task)
            })
        };
        let ratio = own.cost(self.objective).fixed / (factor * other.cost(self.objective).fixed);
        Some(fit.chance(ratio, &apart(own, other), &apart(other, own)))
    }

    pub(crate) fn breakdown(&self, bill: &Bill) -> Vec<Expense> {
        let all: f64 = bill.items.iter().map(|item| item.charge.time.fixed).sum();
        let expense = |item: &Item| {
            let ((work, operator), time_ms) = (item.task.work(), item.charge.time.fixed);
            let operator = operator.map(|operator| self.process.id(operator).to_owned());
            Expense { work, operator, system: self.name(item.system).to_owned(), time_ms, share: time_ms / all }
        };
        let mut expenses: Vec<Expense> =
            bill.items.iter().filter(|item| item.charge.time.fixed > 0.0).map(expense).collect();
        expenses.sort_by(|a, b| b.time_ms.total_cmp(&a.time_ms));
        expenses
    }
}

/// An item's spread, widened by how far it lies beyond the data.
fn spread(fit: &Uncertainty, item: &Item) -> f64 {
    let beyond = item.reaches.iter().filter(|reach| reach.excess.factor > 0.0).map(|reach| {
        let (value, [least, most]) = (reach.value.factor, reach.measured);
        let floor = 1e-3 * most.abs().min(1e3);
        if value > most { value / most.max(floor) } else { least / value.max(floor) }
    });
    fit.widened(item.spread, beyond.fold(1.0, f64::max).min(1e30))
}

/// An entry's name in a model file.
pub(super) fn entry_key(kind: Kind, variant: Option<&str>) -> String {
    variant.map_or_else(|| kind.to_string(), |variant| format!("{kind}/{variant}"))
}
