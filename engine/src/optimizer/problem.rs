//! A process, a model and a question, checked against each other.

use std::sync::Arc;

use indexmap::IndexMap;

use super::choices::Choices;
use super::offers::{Offer, Offers, WholeRun, is_tied_to};
use super::{Systems, members};
use crate::answer::Plan;
use crate::cancel::Cancel;
use crate::error::{Error, Result, non_negative};
use crate::model::Model;
use crate::process::{Kind, Process};
use crate::question::{Level, Objective, Question};

/// A question about a process and a model. Every search starts here.
///
/// ```
/// use breakeven_engine::{Model, Problem, Process, Question};
///
/// let process = Process::parse("
/// parameters: {orders: {min: 1, max: 1000000, scale: log, default: 100}}
/// operators: [{id: read, kind: receive, rows: orders}]")?;
/// let model = Model::parse("
/// systems:
///   script: {operators: {receive: {out: 0.011}}}
///   cluster: {startup_ms: 100, operators: {receive: {out: 0.001}}}")?;
/// let answer = Problem::new(&process, &model, &Question::default())?.answer()?;
/// assert_eq!(answer.best.systems, ["script"]);
/// assert_eq!(answer.break_evens[0].value.round(), 10_000.0);
/// # Ok::<(), breakeven_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem<'a> {
    pub(crate) process: &'a Process,
    pub(crate) model: &'a Model,
    pub(crate) question: &'a Question,
    pub(crate) offers: Arc<Offers<'a>>,
    pub(crate) point: Vec<f64>,
    /// By operator, the systems that the question leaves it.
    pub(crate) permitted: Vec<Systems>,
    /// The one plan that is asked about.
    pub(crate) given: Option<Choices>,
    pub(crate) level: Level,
    pub(crate) objective: Objective,
    pub(crate) deadline_ms: Option<f64>,
    /// By system, what a millisecond of its work counts in place of its price, when loads are balanced.
    pub(crate) shadow_prices: Option<Vec<f64>>,
    pub(crate) cancel: Cancel,
}

impl<'a> Problem<'a> {
    /// Checks the question's names and numbers.
    pub fn new(process: &'a Process, model: &'a Model, question: &'a Question) -> Result<Self> {
        check_options(model, question)?;
        let offers = Offers::new(process, model, question)?;
        let open = offers.barred.iter().enumerate().filter(|(_, reason)| reason.is_none());
        let open = open.fold(0, |open, (system, _)| open | 1 << system);
        let mut problem = Self {
            process,
            model,
            question,
            offers: Arc::new(offers),
            point: process.point(&question.at)?,
            permitted: vec![open; process.operators.len()],
            given: None,
            level: question.level,
            objective: question.objective,
            deadline_ms: question.deadline_ms,
            shadow_prices: None,
            cancel: Cancel::default(),
        };
        for (operator, system) in &question.pin {
            problem.pin(operator, system).map_err(|error| error.at(format!("pin.{operator}")))?;
        }
        if let Some(plan) = &question.plan {
            problem.given = Some(problem.choices_of(plan).map_err(|error| error.at("plan"))?);
        }
        Ok(problem)
    }

    fn pin(&mut self, id: &str, name: &str) -> Result<()> {
        let (operator, system) = (self.process.operator(id)?, self.model.system(name)?);
        let cause = if self.process.operators[operator].kind == Kind::Choice {
            format!("`{id}` is a choice and runs nowhere; pin its inputs")
        } else if !is_tied_to(self.process, operator, name) {
            format!("the process does not let `{id}` run on {name}; see its `systems`")
        } else if let Some(reason) = &self.offers.barred[system] {
            format!("`{id}` is pinned to {name}, which is out: {reason}")
        } else {
            self.permitted[operator] = 1 << system;
            return Ok(());
        };
        Err(Error::invalid(cause))
    }

    /// Lets `cancel` stop its searches.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// The process.
    pub fn process(&self) -> &'a Process {
        self.process
    }

    /// The model.
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// The question as it was asked.
    pub fn question(&self) -> &'a Question {
        self.question
    }

    /// The flag that stops its searches.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// The value of every parameter.
    pub fn at(&self) -> IndexMap<String, f64> {
        self.process.parameters().keys().cloned().zip(self.point.iter().copied()).collect()
    }

    /// The same question at another level.
    pub fn with_level(&self, level: Level) -> Self {
        Self { level, ..self.clone() }
    }

    /// The same question with other values for some parameters.
    pub fn with_values(&self, at: &IndexMap<String, f64>) -> Result<Self> {
        let mut all = self.at();
        all.extend(at.clone());
        Ok(Self { point: self.process.point(&all)?, ..self.clone() })
    }

    /// The same question about one plan: [`Self::best`] prices it, and a sweep gives its cost at every cell.
    pub fn with_plan(&self, plan: &Plan) -> Result<Self> {
        Ok(self.with_choices(self.choices_of(plan)?))
    }

    /// The same question about all plans.
    pub fn without_plan(&self) -> Self {
        Self { given: None, ..self.clone() }
    }

    /// What names a plan's choice at the question's level: its id, or its systems or types joined by ` + `.
    pub fn key(&self, plan: &Plan) -> String {
        match self.level {
            Level::Plan => plan.id.clone(),
            Level::System => plan.systems.join(" + "),
            Level::Type => {
                let declared = |name: &String| self.model.file().systems.get(name)?.system_type.as_deref();
                let mut types: Vec<&str> = plan.systems.iter().map(|name| declared(name).unwrap_or(name)).collect();
                types.sort_unstable();
                types.dedup();
                types.join(" + ")
            }
        }
    }

    pub(crate) fn with_choices(&self, choices: Choices) -> Self {
        Self { given: Some(choices), deadline_ms: None, ..self.clone() }
    }

    /// The question's point, with the parameters at the positions `free` moved to `values`.
    pub(crate) fn moved(&self, free: &[usize], values: &[f64]) -> Vec<f64> {
        let mut point = self.point.clone();
        free.iter().zip(values).for_each(|(&parameter, &value)| point[parameter] = value);
        point
    }

    /// What tells sets of systems apart at the question's level.
    pub(crate) fn label(&self, systems: Systems) -> Systems {
        match self.level {
            Level::Type => members(systems).fold(0, |types, system| types | 1 << self.offers.types[system]),
            Level::Plan | Level::System => systems,
        }
    }

    /// What tells plans apart at the question's level.
    pub(crate) fn identity(&self, choices: &Choices) -> u64 {
        if self.level == Level::Plan { choices.mark() } else { self.label(self.systems_of(choices)) }
    }

    pub(crate) fn max_systems(&self) -> usize {
        self.question.max_systems.unwrap_or(usize::MAX)
    }

    pub(crate) fn is_open(&self, system: usize) -> bool {
        self.offers.barred[system].is_none()
    }

    /// The offers that the question leaves an operator, with their positions among all of its offers.
    pub(crate) fn open_offers(&self, operator: usize) -> impl Iterator<Item = (usize, &Offer<'a>)> {
        let permitted = self.permitted[operator];
        self.offers.by_operator[operator]
            .iter()
            .enumerate()
            .filter(move |(_, offer)| permitted >> offer.system & 1 == 1)
    }

    /// The systems of those offers.
    pub(crate) fn systems_offering(&self, operator: usize) -> Systems {
        self.open_offers(operator).fold(0, |systems, (_, offer)| systems | 1 << offer.system)
    }

    pub(crate) fn permits_whole(&self, run: &WholeRun) -> bool {
        let permits = |(operator, place): (usize, &&str)| {
            self.model.system(place).map_or(true, |system| self.permitted[operator] >> system & 1 == 1)
        };
        run.places.iter().enumerate().all(permits) && run.systems.count_ones() as usize <= self.max_systems()
    }

    pub(crate) fn name(&self, system: usize) -> &'a str {
        &self.model.systems[system].name
    }
}

fn check_options(model: &Model, question: &Question) -> Result<()> {
    non_negative(question.deadline_ms.unwrap_or(0.0), || "deadline_ms".to_owned())?;
    let faults = [
        (question.max_systems == Some(0), "max_systems", "a plan uses at least 1 system"),
        (
            question.candidates.is_some() && question.only.is_none(),
            "candidates",
            "a catalog rule needs a server; ask one, or name the systems in `only`",
        ),
    ];
    if let Some((_, field, cause)) = faults.iter().find(|fault| fault.0) {
        return Err(Error::invalid(*cause).at(*field));
    }
    if question.objective == Objective::Money {
        model.require_prices().map_err(|error| error.at("objective"))?;
    }
    Ok(())
}
