//! What each system offers for each operator, and what the question rules out.

use serde_json::Value;

use super::Systems;
use super::delivery::{self, Delivery};
use crate::error::{Error, Result, Subject, non_negative};
use crate::model::{Entry, EntryFile, FREE, Model, System};
use crate::process::{Expression, Kind, Process};
use crate::question::Question;

/// The variant of a shed operator that passes everything on.
pub(crate) const NO_SHEDDING: &str = "none";

/// One way to run an operator.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offer<'a> {
    pub system: usize,
    pub variant: Option<&'a str>,
    pub entry: &'a Entry,
    pub scale: f64,
}

impl Offer<'_> {
    pub fn runs_lanes_at_once(&self, kind: Kind) -> bool {
        kind == Kind::Fork && self.variant == Some("parallel")
    }
}

/// A placement of the process that was timed as a whole.
#[derive(Debug)]
pub(crate) struct WholeRun<'a> {
    pub system: usize,
    pub file: &'a EntryFile,
    pub terms: Vec<(Expression, f64)>,
    /// By operator, the name of its system.
    pub places: Vec<&'a str>,
    pub systems: Systems,
}

/// The question's factors on a system's costs that are not an operator's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scales {
    pub all: f64,
    pub transfer: f64,
    pub startup: f64,
}

/// What stays the same at every point of a question.
#[derive(Debug)]
pub(crate) struct Offers<'a> {
    /// By operator, sorted by system and variant, whatever the question rules out.
    pub by_operator: Vec<Vec<Offer<'a>>>,
    pub whole_runs: Vec<WholeRun<'a>>,
    pub scales: Vec<Scales>,
    /// By system, why the question leaves it out.
    pub barred: Vec<Option<String>>,
    pub deliveries: Vec<Delivery>,
    /// By system, one system that stands for its type.
    pub types: Vec<usize>,
}

impl<'a> Offers<'a> {
    pub fn new(process: &'a Process, model: &'a Model, question: &Question) -> Result<Self> {
        let systems = &model.systems;
        let first_of_type = |system: &System| systems.iter().position(|each| each.system_type == system.system_type);
        let mut offers = Self {
            by_operator: (0..process.operators.len()).map(|operator| offers(process, model, operator)).collect(),
            whole_runs: whole_runs(process, model)?,
            scales: vec![Scales { all: 1.0, transfer: 1.0, startup: 1.0 }; systems.len()],
            barred: barred(model, question)?,
            deliveries: delivery::all(process),
            types: systems.iter().filter_map(first_of_type).collect(),
        };
        for (key, &factor) in &question.scale {
            non_negative(factor, || format!("scale.{key}"))?;
            offers.scale(key, factor, process, model).map_err(|error| error.at(format!("scale.{key}")))?;
        }
        Ok(offers)
    }

    fn scale(&mut self, key: &str, factor: f64, process: &Process, model: &Model) -> Result<()> {
        let ids = || process.file().operators.iter().map(|operator| operator.id.as_str());
        let split = key.split_once('/').and_then(|(system, part)| Some((model.system(system).ok()?, part)));
        let (system, part) = match (model.system(key), split) {
            (Ok(system), _) => (Some(system), None),
            (_, Some((system, part))) => (Some(system), Some(part)),
            _ if process.operator(key).is_ok() => (None, Some(key)),
            _ => {
                let known = model.systems.iter().map(|system| system.name.as_str()).chain(ids());
                return Err(Error::unknown("system or operator", key, known));
            }
        };
        let named = part.and_then(|part| process.operator(part).ok());
        let kind = part.and_then(|part| part.parse::<Kind>().ok()).filter(|_| named.is_none());
        if let (Some(system), None, None) = (system, named, kind) {
            let scales = &mut self.scales[system];
            match part {
                None => [&mut scales.all, &mut scales.transfer, &mut scales.startup]
                    .into_iter()
                    .for_each(|scale| *scale *= factor),
                Some("transfer") => scales.transfer *= factor,
                Some("startup") => scales.startup *= factor,
                Some(other) => {
                    return Err(Error::unknown("operator or kind", other, ids().chain(["transfer", "startup"])));
                }
            }
        }
        for (operator, offers) in self.by_operator.iter_mut().enumerate() {
            if part.is_none() || named == Some(operator) || kind == Some(process.operators[operator].kind) {
                let meant = offers.iter_mut().filter(|offer| system.is_none_or(|system| system == offer.system));
                meant.for_each(|offer| offer.scale *= factor);
            }
        }
        Ok(())
    }
}

/// Whether the process lets the operator run on the system.
pub(super) fn is_tied_to(process: &Process, operator: usize, system: &str) -> bool {
    process.file().operators[operator].systems.as_ref().is_none_or(|systems| systems.iter().any(|name| name == system))
}

fn offers<'a>(process: &'a Process, model: &'a Model, operator: usize) -> Vec<Offer<'a>> {
    let file = &process.file().operators[operator];
    let (kind, fixed) = (file.kind, file.variant.as_deref());
    if kind == Kind::Choice {
        return Vec::new();
    }
    // Few logs time a fork or a loop apart from what it steers, so these are free until some system prices them.
    let is_free = kind.is_control() && model.systems.iter().all(|system| system.entries.of(kind).next().is_none());
    let mut offers = Vec::new();
    for (position, system) in
        model.systems.iter().enumerate().filter(|(_, system)| is_tied_to(process, operator, &system.name))
    {
        let own = system.own_entries.get(process.name()).and_then(|operators| operators.get(&file.id));
        let entry =
            |variant: Option<&str>| own.and_then(|own| own.get(kind, variant)).or(system.entries.get(kind, variant));
        let first = offers.len();
        let mut offer = |variant, entry: Option<&'a Entry>| {
            offers.extend(entry.map(|entry| Offer { system: position, variant, entry, scale: 1.0 }));
        };
        match fixed {
            _ if is_free => offer(fixed, Some(&FREE)),
            _ if kind == Kind::Invoke => offer(fixed, entry(fixed)),
            Some(NO_SHEDDING) if kind == Kind::Shed => offer(fixed, Some(&FREE)),
            Some(_) => offer(fixed, entry(fixed).or(entry(None))),
            None => {
                let known = system.entries.of(kind).chain(own.into_iter().flat_map(|own| own.of(kind)));
                known.for_each(|(variant, _)| offer(variant, entry(variant)));
                if kind == Kind::Shed {
                    offer(Some(NO_SHEDDING), Some(&FREE));
                }
                offers[first..].sort_by_key(|offer| offer.variant);
            }
        }
    }
    offers.dedup_by_key(|offer| (offer.system, offer.variant));
    offers
}

fn whole_runs<'a>(process: &'a Process, model: &'a Model) -> Result<Vec<WholeRun<'a>>> {
    let mut runs = Vec::new();
    for (system, name) in model.systems.iter().map(|system| system.name.as_str()).enumerate() {
        let costs = model.file().systems[name].processes.get(process.name());
        let Some(file) = costs.and_then(|costs| costs.whole.as_ref()) else { continue };
        let parameters: Vec<&str> = process.parameters().keys().map(String::as_str).collect();
        let term = |(term, &coefficient): (&String, &f64)| {
            let parsed = Expression::parse(if term == "fixed" { "1" } else { term }, &parameters);
            let path = || format!("systems.{name}.processes.{}.whole.{term}", process.name());
            parsed.map(|term| (term, coefficient)).map_err(|error| error.at(path()).about(Subject::Model))
        };
        let place = |(at, operator): (usize, &'a crate::process::OperatorFile)| match &operator.systems {
            Some(tied) if !is_tied_to(process, at, name) => tied[0].as_str(),
            _ => name,
        };
        let places: Vec<&str> = process.file().operators.iter().enumerate().map(place).collect();
        let known = places.iter().filter_map(|place| model.systems.iter().position(|each| each.name == *place));
        let systems = known.fold(0, |systems, each| systems | 1 << each);
        if places.contains(&name) {
            runs.push(WholeRun {
                system,
                file,
                terms: file.terms.iter().map(term).collect::<Result<_>>()?,
                places,
                systems,
            });
        }
    }
    Ok(runs)
}

fn barred(model: &Model, question: &Question) -> Result<Vec<Option<String>>> {
    for (field, names) in [("without", &question.without[..]), ("only", question.only.as_deref().unwrap_or(&[]))] {
        for (at, name) in names.iter().enumerate() {
            model.system(name).map_err(|error| error.at(format!("{field}[{at}]")))?;
        }
    }
    let files = &model.file().systems;
    for property in question.require.keys().filter(|&property| property != "type") {
        if files.values().all(|system| !system.properties.contains_key(property)) {
            let mut known: Vec<&str> =
                files.values().flat_map(|system| system.properties.keys()).map(String::as_str).collect();
            known.sort_unstable();
            known.dedup();
            return Err(Error::unknown("property", property, known).at(format!("require.{property}")));
        }
    }
    let reason = |system: &System| {
        if question.without.contains(&system.name) {
            return Some("left out by `without`".to_owned());
        }
        if question.only.as_ref().is_some_and(|only| !only.contains(&system.name)) {
            return Some("not among the candidates".to_owned());
        }
        question.require.iter().find_map(|(property, wanted)| {
            let own_type = (property == "type").then(|| Value::from(system.system_type.as_str()));
            match files[&system.name].properties.get(property).or(own_type.as_ref()) {
                Some(value) if satisfies(value, wanted) => None,
                Some(value) => Some(format!("{property} is {value}, and {wanted} is required")),
                None => Some(format!("has no property {property}, and {wanted} is required")),
            }
        })
    };
    Ok(model.systems.iter().map(reason).collect())
}

/// A list of values satisfies each of its members.
fn satisfies(value: &Value, wanted: &Value) -> bool {
    match (value, wanted) {
        (Value::Number(value), Value::Number(wanted)) => value.as_f64() == wanted.as_f64(),
        (Value::Array(_), Value::Array(wanted)) => wanted.iter().all(|wanted| satisfies(value, wanted)),
        (Value::Array(values), _) => values.iter().any(|value| satisfies(value, wanted)),
        _ => value == wanted,
    }
}
