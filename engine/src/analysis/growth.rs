//! When growth reaches a break-even, a memory limit or a deadline.

use super::break_even::{Change, Line};
use crate::algebra::{Algebra, Curve};
use crate::answer::{Direction, Event, Forecast};
use crate::error::{Error, Result};
use crate::optimizer::Problem;
use crate::optimizer::choices::Choices;
use crate::optimizer::search::Search;
use crate::process::Scale;
use crate::question::Objective;

/// How far a forecast looks ahead.
const HORIZON_MONTHS: f64 = 120.0;

/// Each growing parameter's position, and the logarithm of its monthly factor.
struct Rates(Vec<(usize, f64)>);

impl Rates {
    /// With the months from now as the free variable.
    fn algebra(&self, point: &[f64]) -> Algebra {
        let mut algebra = Algebra::at(point);
        let months = algebra.free(0);
        for &(parameter, rate) in &self.0 {
            let factor = algebra.apply(Curve::Exp, months.scaled(rate));
            algebra.bind(parameter, factor.scaled(point[parameter]));
        }
        algebra
    }

    fn after(&self, point: &[f64], months: f64) -> Vec<f64> {
        let mut point = point.to_vec();
        self.0.iter().for_each(|&(parameter, rate)| point[parameter] *= (rate * months).exp());
        point
    }

    fn first_change(&self, problem: &Problem, until: f64) -> Result<Option<Change>> {
        Line::new(problem, self.algebra(&problem.point), Scale::Linear)?.first_change(0.0, until)
    }
}

impl Problem<'_> {
    fn rates(&self) -> Result<Rates> {
        let rate = |(name, &growth): (&String, &f64)| match self.process.parameter(name) {
            Ok(parameter) if growth > -1.0 && growth <= 100.0 => Ok((parameter, growth.ln_1p())),
            Ok(_) => Err(Error::invalid("growth per month lies above -1 and at most at 100; 0.1 is 10%")
                .at(format!("growth.{name}"))),
            Err(error) => Err(error.at(format!("growth.{name}"))),
        };
        self.question.growth.iter().map(rate).collect::<Result<_>>().map(Rates)
    }

    /// What the question's growth leads to within ten years, if `current` is the plan in use.
    pub(super) fn forecast(&self, current: &Choices) -> Result<Vec<Forecast>> {
        let rates = self.rates()?;
        if rates.0.is_empty() {
            return Ok(Vec::new());
        }
        // Beyond a trillionfold growth, a forecast means nothing, and sizes overflow.
        let horizon = rates.0.iter().fold(HORIZON_MONTHS, |horizon, (_, rate)| horizon.min(1e12f64.ln() / rate.abs()));
        let (open, fixed) =
            (self.without_plan(), Problem { objective: Objective::Time, ..self.with_choices(current.clone()) });
        let mut events = Vec::new();
        if let Some(Change { value, plan: Some(plan), .. }) = rates.first_change(&open, horizon)? {
            let (months, plan) =
                self.price_past(&plan, value, Direction::Above, &|months| rates.after(&self.point, months))?;
            events.push((Event::BreakEven, months, Some(plan)));
        }
        // The plan also stops where a size such as `1 - recent` turns negative, which is no limit of a system.
        let stop = rates.first_change(&fixed, horizon)?.map(|change| change.value);
        let mut limits = Vec::from_iter(
            stop.filter(|&months| self.bill_at(current, &rates.after(&self.point, months)).is_ok())
                .map(|months| (Event::MemoryLimit, months)),
        );
        if let Some(deadline) = self.deadline_ms {
            let is_late = self.bill_at(current, &self.point)?.time.fixed > deadline;
            let late = rates
                .first_change(&Problem { deadline_ms: Some(deadline), ..fixed.clone() }, horizon)?
                .map(|change| change.value);
            let late = if is_late {
                Some(0.0)
            } else {
                late.filter(|&late| stop.is_none_or(|stop| late < stop * (1.0 - 1e-6)))
            };
            limits.extend(late.map(|months| (Event::Deadline, months)));
        }
        for (event, months) in limits {
            let then = Problem { point: rates.after(&self.point, months), ..open.clone() };
            let plan = Search::at_point(&then)?.best(&[])?.map(|plan| then.price(&plan, &then.point)).transpose()?;
            events.push((event, months, plan));
        }
        events.sort_by(|a, b| a.1.total_cmp(&b.1));
        let forecast = |(event, months, plan)| {
            let point = rates.after(&self.point, months);
            let at = self
                .question
                .growth
                .keys()
                .zip(&rates.0)
                .map(|(name, &(parameter, _))| (name.clone(), point[parameter]))
                .collect();
            Forecast { event, months, at, plan }
        };
        Ok(events.into_iter().map(forecast).collect())
    }
}
