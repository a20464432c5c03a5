//! Why a system is left out, and why no plan can run.

use super::frontier::Criterion;
use super::offers::is_tied_to;
use super::priced::entry_key;
use super::space::Space;
use super::startups::Tolls;
use super::{Problem, Systems, members};
use crate::algebra::{Algebra, is_possible};
use crate::answer::Exclusion;
use crate::error::{Code, Error, Result, figure, suggestion};
use crate::process::Kind;
use crate::question::Question;

impl Problem<'_> {
    fn hosts(&self, operator: usize) -> Systems {
        let fields = &self.process.operators[operator];
        if fields.kind == Kind::Choice { self.permitted[operator] } else { self.systems_offering(operator) }
    }

    fn wanted_entry(&self, operator: usize) -> String {
        let file = &self.process.file().operators[operator];
        entry_key(file.kind, file.variant.as_deref())
    }

    fn may_host(&self, operator: usize, system: usize) -> bool {
        self.permitted[operator] >> system & 1 == 1 && is_tied_to(self.process, operator, self.name(system))
    }

    /// The entries that a system lacks to run all that it may: first transfers, then operators.
    fn missing_entries(&self, system: usize, hosts: &[Systems]) -> Vec<String> {
        let is_here = |operator: usize| hosts[operator] >> system & 1 == 1;
        let mut missing = Vec::new();
        for (reader, operator) in self.process.operators.iter().enumerate().filter(|_| !self.question.relay) {
            for &input in &operator.inputs {
                let has = |from: usize, to: usize| self.model.transfer(from, to).is_some();
                if is_here(reader) && !is_here(input) && !members(hosts[input]).any(|from| has(from, system)) {
                    missing.extend(members(hosts[input]).next().map(|from| format!("transfer/{}", self.name(from))));
                } else if is_here(input) && !is_here(reader) && !members(hosts[reader]).any(|to| has(system, to)) {
                    missing.extend(
                        members(hosts[reader])
                            .next()
                            .map(|to| format!("transfer/{} on {}", self.name(system), self.name(to))),
                    );
                }
            }
        }
        let lacking = (0..hosts.len()).filter(|&operator| !is_here(operator) && self.may_host(operator, system));
        missing.extend(lacking.map(|operator| self.wanted_entry(operator)));
        let mut seen = rustc_hash::FxHashSet::default();
        missing.retain(|entry| seen.insert(entry.clone()));
        missing
    }

    /// The systems that the best plan could not have used, or not for everything.
    pub(crate) fn exclusions(&self, space: &Space, used: Systems) -> Vec<Exclusion> {
        let (graph, criterion) = (&space.steps, Criterion::new(&space.steps, &[1.0], space.lanes, Tolls::default()));
        let mut outgrown: Vec<Option<usize>> = vec![None; self.model.systems.len()];
        for branch in
            graph.branches.iter().zip(&criterion.own).filter(|(_, cost)| !is_possible(**cost)).map(|(branch, _)| branch)
        {
            for decision in graph.decisions_of(branch) {
                if let super::choices::Decision::Run { operator, offer, .. } = *decision {
                    let system = self.offers.by_operator[usize::from(operator)][usize::from(offer)].system;
                    outgrown[system].get_or_insert(operator.into());
                }
            }
        }
        let through = criterion.through(graph);
        let viable = graph.branches.iter().zip(through).filter(|(_, cost)| is_possible(*cost));
        let viable = viable.fold(0, |systems, (branch, _)| systems | branch.systems);
        let whole = self
            .offers
            .whole_runs
            .iter()
            .filter(|run| self.permits_whole(run))
            .fold(0, |systems, run| systems | run.systems);
        let hosts: Vec<Systems> = (0..self.process.operators.len()).map(|operator| self.hosts(operator)).collect();
        let exclusion = |system: usize| {
            let (name, is_viable) = (self.name(system), viable >> system & 1 == 1);
            let missing = self.missing_entries(system, &hosts);
            let too_large = outgrown[system].zip(self.model.systems[system].max_bytes);
            let mut reasons = Vec::from_iter(too_large.map(|(operator, limit)| {
                format!("`{}` exceeds max_bytes ({})", self.process.id(operator), figure(limit))
            }));
            reasons.extend((!missing.is_empty()).then(|| format!("no entry {}", missing.join(", "))));
            let reason = match &self.offers.barred[system] {
                Some(reason) => reason.clone(),
                None if !reasons.is_empty() => reasons.join("; "),
                None if is_viable || !(0..hosts.len()).any(|operator| self.may_host(operator, system)) => return None,
                None if outgrown[system].is_some() => "past the limits of its entries".to_owned(),
                None => "no entries `transfer` that connect it to the rest of the process".to_owned(),
            };
            Some(Exclusion { system: name.to_owned(), reason, partly: is_viable })
        };
        (0..self.model.systems.len()).filter(|system| (used | whole) >> system & 1 == 0).filter_map(exclusion).collect()
    }

    /// The error for a point where no plan can run.
    pub(crate) fn no_plan(&self) -> Error {
        self.cause().unwrap_or_else(|error| error)
    }

    fn cause(&self) -> Result<Error> {
        let refusal = |cause: String| Error::new(Code::NoPlan, format!("no plan can run: {cause}"));
        if let Some(deadline) = self.deadline_ms {
            let fastest = Problem { deadline_ms: None, objective: crate::Objective::Time, ..self.clone() }.best()?;
            return Ok(refusal(format!(
                "the fastest takes {} ms, past the deadline of {} ms",
                figure((fastest.time_ms * 1e4).round() / 1e4),
                figure(deadline)
            ))
            .at("deadline_ms"));
        }
        if let Some(most) = self.question.max_systems {
            let question = Question { max_systems: None, ..self.question.clone() };
            let unlimited = Problem { question: &question, ..self.clone() }.best()?;
            let systems = unlimited.systems.join(", ");
            return Ok(refusal(format!("none keeps to {most} system(s); the best without that limit uses {systems}"))
                .at("max_systems"));
        }
        if !self.offers.whole_runs.is_empty()
            && (0..self.permitted.len()).any(|operator| self.offers.by_operator[operator].is_empty())
        {
            return Ok(refusal("the model has only whole-run timings for this process, and the question rules out each placement that was timed".to_owned()));
        }
        let mut reached: Vec<Systems> = vec![0; self.process.operators.len()];
        let mut causes: Vec<Option<Error>> = vec![None; reached.len()];
        for &at in &self.process.order {
            let operator = &self.process.operators[at];
            if operator.kind == Kind::Choice {
                reached[at] = operator.inputs.iter().fold(0, |all, &input| all | reached[input]);
                causes[at] = causes[operator.inputs[0]].clone().filter(|_| reached[at] == 0);
            } else if let Some(earlier) = operator.inputs.iter().find_map(|&input| causes[input].clone()) {
                causes[at] = Some(earlier);
            } else {
                match self.reach(at, &reached)? {
                    Ok(systems) => reached[at] = systems,
                    Err((cause, field)) => causes[at] = Some(self.process.blame(refusal(cause), at, field)),
                }
            }
        }
        let of_sinks = self
            .process
            .order
            .iter()
            .filter(|&&at| !self.process.operators[at].is_read)
            .find_map(|&at| causes[at].clone());
        Ok(of_sinks.unwrap_or_else(|| refusal("no placement has a transfer for every reader of the shared outputs; add `transfer` entries or allow `relay`".to_owned())))
    }

    /// The systems where an operator can run and get its inputs, or the cause and the field if there are none.
    fn reach(&self, at: usize, reached: &[Systems]) -> Result<std::result::Result<Systems, (String, &'static str)>> {
        let (id, entry) = (self.process.id(at), self.wanted_entry(at));
        let names =
            |systems: Systems| members(systems).map(|system| self.name(system)).collect::<Vec<_>>().join(" or ");
        let mut hosts = self.hosts(at);
        if hosts == 0 {
            return Ok(Err(self.no_host(at)));
        }
        if !self.fits_somewhere(at)? {
            let limit = if self.process.operators[at].kind == Kind::Shed {
                "the capacity or the error allowed"
            } else {
                "max_bytes or another limit"
            };
            return Ok(Err((format!("`{id}` ({entry}) is past {limit} on {}", names(hosts)), "id")));
        }
        for &input in &self.process.operators[at].inputs {
            let step = |from: Systems| {
                let receives =
                    |&to: &usize| self.is_open(to) && members(from).any(|from| self.model.transfer(from, to).is_some());
                (0..self.model.systems.len()).filter(receives).fold(from, |all, to| all | 1 << to)
            };
            let fed = if self.question.relay { step(step(reached[input])) } else { step(reached[input]) };
            if hosts & fed == 0 {
                let origins: Vec<String> =
                    members(reached[input]).map(|from| format!("transfer/{}", self.name(from))).collect();
                let source = self.process.id(input);
                return Ok(Err((
                    format!(
                        "`{id}` on {} cannot get the output of `{source}`: no entry {}",
                        names(hosts),
                        origins.join(" or ")
                    ),
                    "inputs",
                )));
            }
            hosts &= fed;
        }
        Ok(Ok(hosts))
    }

    fn no_host(&self, operator: usize) -> (String, &'static str) {
        let (file, entry) = (&self.process.file().operators[operator], self.wanted_entry(operator));
        let offers = &self.offers.by_operator[operator];
        let known = || self.model.systems.iter().map(|system| system.name.as_str());
        if let Some(pinned) = self.question.pin.get(&file.id) {
            (format!("`{}` is pinned to {pinned}, which has no entry {entry}", file.id), "kind")
        } else if let Some(offer) = offers.first() {
            let reason = self.offers.barred[offer.system].as_deref().unwrap_or_default();
            (format!("every system that can run `{}` is out ({}: {reason})", file.id, self.name(offer.system)), "id")
        } else if let Some(tied) =
            file.systems.as_ref().filter(|tied| tied.iter().all(|name| self.model.system(name).is_err()))
        {
            (
                format!(
                    "`{}` must run on `{}`, which the model lacks; {}",
                    file.id,
                    tied[0],
                    suggestion(&tied[0], known())
                ),
                "systems",
            )
        } else {
            let among = file.systems.as_ref().map_or(String::new(), |tied| format!(" among {}", tied.join(", ")));
            (format!("no system{among} has an entry {entry} for `{}`", file.id), "kind")
        }
    }

    /// Whether some offer for the operator is within its limits.
    fn fits_somewhere(&self, operator: usize) -> Result<bool> {
        let mut sizer = super::shapes::Sizer::new(self, Algebra::at(&self.point))?;
        let mut shapes = vec![None; self.process.operators.len()];
        for &at in &self.process.order {
            let inputs = self.process.operators[at].inputs.iter().enumerate();
            let inputs: Vec<_> =
                inputs.filter_map(|(position, &input)| Some(sizer.as_input(shapes[input]?, at, position))).collect();
            let output = sizer.output(at, &inputs)?;
            shapes[at] = Some(output);
            if at == operator {
                let mut execution = sizer.execution(at, &inputs, output)?;
                for (_, offer) in self.open_offers(at) {
                    if is_possible(sizer.run(offer, &mut execution)?.walls.fixed) {
                        return Ok(true);
                    }
                }
                break;
            }
        }
        Ok(false)
    }
}
