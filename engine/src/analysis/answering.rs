//! The full answer to a what-if question.

use super::excess;
use crate::answer::{Answer, Plan, SystemPlan};
use crate::error::{Error, Result};
use crate::optimizer::bill::Bill;
use crate::optimizer::choices::Choices;
use crate::optimizer::search::Search;
use crate::optimizer::{Problem, members};
use crate::question::{Count, Question};
use crate::{Model, Process};

/// The most alternatives that a question may ask for.
pub const MAX_ALTERNATIVES: usize = 100;
const USUAL_ALTERNATIVES: usize = 3;

/// Answers a what-if question.
pub fn ask(process: &Process, model: &Model, question: &Question) -> Result<Answer> {
    Problem::new(process, model, question)?.answer()
}

impl<'a> Problem<'a> {
    /// The best plan, and all that the question wants said about it.
    pub fn answer(&self) -> Result<Answer> {
        if !self.wants(self.question.break_evens) {
            return self.answer_at_point();
        }
        let break_evens = || self.without_plan().break_evens();
        if self.is_large() {
            let (answer, break_evens) = rayon::join(|| self.answer_at_point(), break_evens);
            return answer.and_then(|answer| Ok(Answer { break_evens: break_evens?, ..answer }));
        }
        self.answer_at_point().and_then(|answer| Ok(Answer { break_evens: break_evens()?, ..answer }))
    }

    /// Pricing a given plan needs no search, unless something about the others is asked for.
    fn wants(&self, asked: Option<bool>) -> bool {
        asked.unwrap_or(!self.question.best_only && self.given.is_none())
    }

    fn answer_at_point(&self) -> Result<Answer> {
        let question = self.question;
        let count = match question.alternatives {
            Some(Count::Number(count)) if count > MAX_ALTERNATIVES => {
                return Err(
                    Error::too_large(format!("ask for {MAX_ALTERNATIVES} alternatives at most")).at("alternatives")
                );
            }
            Some(Count::Number(count)) => count,
            Some(Count::Switch(is_on)) => usize::from(is_on) * USUAL_ALTERNATIVES,
            None => usize::from(self.wants(None)) * USUAL_ALTERNATIVES,
        };
        let open = self.without_plan();
        let search = (self.given.is_none() || count > 0).then(|| Search::at_point(&open)).transpose()?;
        let choices = match (&self.given, &search) {
            (None, Some(search)) => search.best(&[])?.ok_or_else(|| self.no_plan())?,
            _ => self.best_choices()?,
        };
        let bill = self.bill_at(&choices, &self.point)?;
        let best = self.describe(&choices, &bill, &self.point)?;
        let mut alternatives = Vec::new();
        if let Some(search) = search.as_ref().filter(|_| count > 0) {
            let others = search
                .ranked(&[], count + 1)?
                .into_iter()
                .filter(|(_, other)| self.identity(other) != self.identity(&choices));
            alternatives = others.take(count).map(|(_, other)| self.rival(&other, &bill)).collect::<Result<_>>()?;
        }
        let mut per_system = Vec::new();
        if self.wants(question.per_system) {
            for (system, plan) in open.stays()? {
                per_system.push(SystemPlan { system: self.name(system).to_owned(), plan: self.rival(&plan, &bill)? });
            }
            per_system.sort_by(|a, b| a.plan.cost(self.objective).total_cmp(&b.plan.cost(self.objective)));
        }
        Ok(Answer {
            at: self.at(),
            level: self.level,
            breakdown: if question.breakdown.unwrap_or(!question.best_only) {
                self.breakdown(&bill)
            } else {
                Vec::new()
            },
            break_evens: Vec::new(),
            forecast: self.forecast(&choices)?,
            excluded: search.map_or_else(Vec::new, |search| open.exclusions(&search.space, self.systems_of(&choices))),
            extrapolated: !best.extrapolations.is_empty(),
            runner_up_chance: alternatives.first().and_then(|runner_up: &Plan| runner_up.chance),
            best,
            alternatives,
            per_system,
        })
    }

    /// A plan priced, and compared with the best one's bill.
    fn rival(&self, choices: &Choices, best: &Bill) -> Result<Plan> {
        let bill = self.bill_at(choices, &self.point)?;
        let plan = self.describe(choices, &bill, &self.point)?;
        let is_other = bill.items.len() != best.items.len()
            || bill.items.iter().zip(&best.items).any(|(a, b)| (a.system, &a.task) != (b.system, &b.task));
        let chance = self.chance(&bill, best, 1.0).filter(|_| is_other);
        Ok(Plan { margin: excess(plan.cost(self.objective), best.cost(self.objective).fixed), chance, ..plan })
    }

    /// The same question, with every operator on `system` that can run there. Nothing, if none can.
    pub(super) fn staying_on(&self, system: usize) -> Option<Self> {
        let mut staying = self.clone();
        let whole = self.offers.whole_runs.iter().find(|run| run.system == system && self.permits_whole(run));
        let mut is_used = false;
        for (operator, permitted) in staying.permitted.iter_mut().enumerate() {
            if self.open_offers(operator).any(|(_, offer)| offer.system == system)
                || whole.is_some_and(|run| run.places[operator] == self.name(system))
            {
                (*permitted, is_used) = (1 << system, true);
            }
        }
        is_used.then_some(staying)
    }

    /// For each system, the best plan that stays on it, if one can run.
    fn stays(&self) -> Result<Vec<(usize, Choices)>> {
        let mut stays = Vec::new();
        for system in members(self.permitted.iter().fold(0, |all, permitted| all | permitted)) {
            let Some(staying) = self.staying_on(system) else { continue };
            let plan = Search::at_point(&staying)?.best(&[])?;
            stays.extend(plan.filter(|plan| self.systems_of(plan) >> system & 1 == 1).map(|plan| (system, plan)));
        }
        Ok(stays)
    }
}
