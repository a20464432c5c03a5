//! The gate: keep a deployed plan, or move.

use super::{Check, DEFAULT_TOLERATED_REGRET, Verdict, excess};
use crate::answer::Plan;
use crate::error::{Code, Result, figure, non_negative};
use crate::optimizer::Problem;

/// Unless the best plan is at least this likely to be really better, it is a toss-up.
const CONFIDENCE: f64 = 0.9;

impl Problem<'_> {
    /// Holds a deployed plan against the best one. It needs no more than steps with an operator and a system.
    pub fn check(&self, deployed: &Plan, tolerated_regret: Option<f64>) -> Result<Check> {
        let tolerated_regret = tolerated_regret.unwrap_or(DEFAULT_TOLERATED_REGRET);
        non_negative(tolerated_regret, || "tolerated_regret".to_owned())?;
        let best_choices = self.without_plan().best_choices()?;
        let best_bill = self.bill_at(&best_choices, &self.point)?;
        let best = self.describe(&best_choices, &best_bill, &self.point)?;
        let priced = self.choices_of(deployed).map_err(|error| error.at("deployed")).and_then(|choices| {
            let bill = self.bill_at(&choices, &self.point)?;
            Ok((self.describe(&choices, &bill, &self.point)?, choices, bill))
        });
        let (deployed, choices, bill) = match priced {
            Ok(priced) => priced,
            Err(error) if error.code == Code::NoPlan => {
                let (verdict, reason) = (Verdict::Redeploy, error.message.replacen("the plan", "the deployed plan", 1));
                return Ok(Check {
                    verdict,
                    reason,
                    deployed: None,
                    best,
                    regret: None,
                    tolerated_regret,
                    saving_ms: None,
                    saving_money: None,
                });
            }
            Err(error) => return Err(error),
        };
        let regret = excess(deployed.cost(self.objective), best.cost(self.objective));
        let costs = regret.map_or_else(
            || "the best plan costs nothing".to_owned(),
            |regret| format!("the deployed plan costs {:.1}% more than the best", 100.0 * regret),
        );
        let guess = deployed.extrapolations.iter().chain(&best.extrapolations).next();
        let chance = self.chance(&best_bill, &bill, 1.0).filter(|&chance| chance < CONFIDENCE);
        let (verdict, reason) = if !self.permits(&choices) {
            (Verdict::Redeploy, "the deployed plan uses systems that the question rules out".to_owned())
        } else if let Some(guess) = guess {
            let (subject, [least, most]) =
                (guess.operator.as_ref().unwrap_or(&guess.entry), guess.measured.map(figure));
            let reach = format!(
                "`{subject}` on {} has {} = {}, and {least} to {most} was measured",
                guess.system,
                guess.size,
                figure((guess.value * 1e6).round() / 1e6)
            );
            (Verdict::Undecided, format!("{costs}, but that is beyond the data: {reach}"))
        } else if self.deadline_ms.is_some_and(|deadline| deployed.time_ms > deadline) {
            (Verdict::Redeploy, "the deployed plan misses the deadline, and the best plan meets it".to_owned())
        } else if choices == best_choices {
            (Verdict::Keep, "the deployed plan is the best".to_owned())
        } else if regret.is_some_and(|regret| regret <= tolerated_regret) {
            (Verdict::Keep, format!("{costs}, within the {:.1}% that is tolerated", 100.0 * tolerated_regret))
        } else if let Some(chance) = chance {
            (
                Verdict::Undecided,
                format!("{costs}, but it is a toss-up: the chance that moving pays is {:.0}%", 100.0 * chance),
            )
        } else {
            (Verdict::Redeploy, format!("{costs}, past the {:.1}% that is tolerated", 100.0 * tolerated_regret))
        };
        let (saving_ms, saving_money) =
            (Some(deployed.time_ms - best.time_ms), deployed.money.zip(best.money).map(|(old, new)| old - new));
        Ok(Check { verdict, reason, deployed: Some(deployed), best, regret, tolerated_regret, saving_ms, saving_money })
    }
}
