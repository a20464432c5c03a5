//! From a plan that a caller gives back to its decisions.

use super::Problem;
use super::choices::{Choices, Decision};
use super::priced::entry_key;
use crate::answer::{Plan, Step};
use crate::error::{Code, Error, Result};
use crate::process::Kind;

impl Problem<'_> {
    pub(crate) fn choices_of(&self, plan: &Plan) -> Result<Choices> {
        let operators = &self.process.operators;
        let mut steps: Vec<Option<(usize, &Step)>> = vec![None; operators.len()];
        for (at, step) in plan.steps.iter().enumerate() {
            let place = |error: Error| error.at(format!("steps[{at}].operator"));
            if steps[self.process.operator(&step.operator).map_err(place)?].replace((at, step)).is_some() {
                return Err(place(Error::invalid(format!("`{}` has two steps", step.operator))));
            }
        }
        let fits = |places: &[&str]| {
            steps.iter().zip(places).all(|(step, place)| step.is_none_or(|(_, step)| step.system == *place))
        };
        let whole = self.offers.whole_runs.iter().position(|run| !plan.steps.is_empty() && fits(&run.places));
        let whole = whole.map(|run| Choices(vec![Decision::Whole(run as u8)]));
        match whole {
            Some(whole) if plan.whole_run => Ok(whole),
            // A refit may have replaced whole-run timings with those of single steps, or the other way round.
            _ => self.choices_of_steps(plan, &steps).or_else(|error| whole.ok_or(error)),
        }
    }

    fn choices_of_steps(&self, plan: &Plan, steps: &[Option<(usize, &Step)>]) -> Result<Choices> {
        let operators = &self.process.operators;
        let mut decisions = Vec::new();
        for (at, operator) in operators.iter().enumerate() {
            if operator.kind == Kind::Choice {
                decisions.push(Decision::Pick { operator: at as u16, input: self.pick(at, steps) as u16 });
            } else if let Some((position, step)) = steps[at] {
                let offer = self.offer_of(at, step).map_err(|error| error.at(format!("steps[{position}]")))?;
                let chain = operator.chain.map_or(&[][..], |chain| &self.process.chains[chain]);
                let place =
                    chain.iter().filter(|&&other| steps[other].is_some_and(|(earlier, _)| earlier < position)).count();
                decisions.push(Decision::Run { operator: at as u16, offer: offer as u16, place: place as u8 });
            }
        }
        let layout = self.layout(&decisions);
        if let Some(missing) = (0..operators.len())
            .find(|&at| layout.is_needed[at] && steps[at].is_none() && operators[at].kind != Kind::Choice)
        {
            return Err(Error::invalid(format!("the plan has no step for `{}`", self.process.id(missing))).at("steps"));
        }
        for (at, delivery) in self.offers.deliveries.iter().enumerate() {
            let Some((_, producer)) =
                steps[layout.occupants[delivery.producer]].filter(|_| layout.offers[delivery.producer].is_some())
            else {
                continue;
            };
            let receivers = self.receivers(&layout, at);
            let is_reader = |id: &String| receivers.iter().any(|receiver| self.process.id(receiver.0) == id);
            let mut relayed = 0u64;
            for (position, hop) in plan.transfers.iter().enumerate() {
                if hop.operator == producer.operator
                    && hop.from != producer.system
                    && hop.reader.as_ref().is_none_or(is_reader)
                {
                    let system = |name: &str| {
                        self.model.system(name).map_err(|error| error.at(format!("transfers[{position}]")))
                    };
                    let (via, to) = (system(&hop.from)?, system(&hop.to)?);
                    // Without its first hop, it is left over from before a step was moved by hand.
                    let is_fed = plan.transfers.iter().any(|first| {
                        (&first.operator, &first.from, &first.to) == (&hop.operator, &producer.system, &hop.from)
                    });
                    let is_direct = |first: &crate::answer::Transfer| {
                        (&first.operator, &first.from, &first.to) == (&hop.operator, &producer.system, &hop.to)
                            && first.reader.as_ref().is_none_or(is_reader)
                    };
                    if is_fed
                        && !plan.transfers.iter().any(is_direct)
                        && hop.to != producer.system
                        && via != to
                        && relayed >> to & 1 == 0
                    {
                        relayed |= 1 << to;
                        decisions.push(Decision::Relay { delivery: at as u32, to: to as u8, via: via as u8 });
                    }
                }
            }
        }
        self.plan_from(decisions).ok_or_else(|| Error::invalid("the plan has no steps").at("steps"))
    }

    /// The input that a choice's step names, or else the first one that has a step.
    fn pick(&self, choice: usize, steps: &[Option<(usize, &Step)>]) -> usize {
        let operators = &self.process.operators;
        let named = steps[choice].and_then(|(_, step)| self.process.operator(step.inputs.first()?).ok());
        let is_named = |&input: &usize| {
            named.is_some_and(|named| {
                named == input || (operators[named].chain.is_some() && operators[named].chain == operators[input].chain)
            })
        };
        let inputs = &operators[choice].inputs;
        inputs
            .iter()
            .position(is_named)
            .or_else(|| inputs.iter().position(|&input| steps[input].is_some()))
            .unwrap_or(0)
    }

    fn offer_of(&self, operator: usize, step: &Step) -> Result<usize> {
        let system = self.model.system(&step.system).map_err(|error| error.at("system"))?;
        let offers = self.offers.by_operator[operator].iter().enumerate().filter(|(_, offer)| offer.system == system);
        let mut fitting = offers.clone().filter(|(_, offer)| offer.variant == step.variant.as_deref());
        let file = &self.process.file().operators[operator];
        let cause = match (fitting.next(), offers.clone().next(), offers.count()) {
            (Some((position, _)), ..) => return Ok(position),
            (_, Some((position, _)), 1) if step.variant.is_none() => return Ok(position),
            (_, Some(_), _) if step.variant.is_none() => {
                return Err(Error::invalid(format!(
                    "{} has several variants for `{}`; name one",
                    step.system, file.id
                ))
                .at("variant"));
            }
            _ if !super::offers::is_tied_to(self.process, operator, &step.system) => {
                format!("the process does not let `{}` run on {}", file.id, step.system)
            }
            _ => format!(
                "{} has no entry {} for `{}`",
                step.system,
                entry_key(file.kind, step.variant.as_deref().or(file.variant.as_deref())),
                file.id
            ),
        };
        Err(Error::new(Code::NoPlan, format!("the plan cannot run: {cause}")))
    }
}
